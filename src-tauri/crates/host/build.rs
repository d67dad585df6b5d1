//! A release build embeds the page, so it has to be made again when the page is.

fn main() {
    if std::env::var("PROFILE").is_ok_and(|profile| profile == "release") {
        println!("cargo::rerun-if-changed=../../../ui/packed");
    } else {
        println!("cargo::rerun-if-changed=build.rs");
    }
}
