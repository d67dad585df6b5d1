//! Prepares Tauri's context, and embeds the UI again whenever it is rebuilt.

fn main() -> std::io::Result<()> {
    const UI: &str = "../ui/dist";
    // Tauri refuses to compile without the folder, which would stop checks that need no UI.
    std::fs::create_dir_all(UI)?;
    println!("cargo::rerun-if-changed={UI}");
    tauri_build::build();
    Ok(())
}
