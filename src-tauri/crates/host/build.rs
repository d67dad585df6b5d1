//! A release build embeds the page, so it has to be made again when the page is.

#[path = "../../../scripts/lib/page.rs"]
mod page;

fn main() -> std::io::Result<()> {
    println!(
        "cargo::rerun-if-changed={}",
        if page::is_release() { "../../../ui/packed" } else { "build.rs" }
    );
    page::build_if_missing("../../..")
}
