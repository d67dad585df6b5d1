//! Prepares Tauri's context, and embeds the UI again whenever it is rebuilt.

#[path = "../scripts/lib/page.rs"]
mod page;

fn main() -> std::io::Result<()> {
    const UI: &str = "../ui/dist";
    page::build_if_missing("..")?;
    // Tauri refuses to compile without the folder, which would stop checks that need no UI.
    std::fs::create_dir_all(UI)?;
    println!("cargo::rerun-if-changed={UI}");
    tauri_build::build();
    Ok(())
}
