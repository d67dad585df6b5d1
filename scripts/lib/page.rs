//! For build scripts: builds the page when Cargo is run by itself, as by `cargo install`.

use std::{fs, io, path::Path, process::Command};

/// Cargo sets these for a build script, and they would mislead the Cargo that builds the page's wasm.
const CARGOS_OWN: [&str; 6] =
    ["CARGO", "CARGO_ENCODED_RUSTFLAGS", "RUSTC", "RUSTC_WORKSPACE_WRAPPER", "RUSTDOC", "LD_LIBRARY_PATH"];

pub fn is_release() -> bool {
    std::env::var("PROFILE").is_ok_and(|profile| profile == "release")
}

/// `root` is the top of the repository. Checks and tests need no page, so only a release gets one.
pub fn build_if_missing(root: &str) -> io::Result<()> {
    let root = Path::new(root);
    if !is_release() || root.join("ui/packed/index.html").exists() {
        return Ok(());
    }
    // On Windows this is Git's shell. The `bash` there may be WSL's.
    let mut build = Command::new("sh");
    build.args(["-c", "scripts/build-ui"]).current_dir(root).stdout(io::stderr());
    if !CARGOS_OWN.iter().fold(&mut build, |build, name| build.env_remove(name)).status()?.success() {
        return Err(io::Error::other("The page could not be built. The lines above say why."));
    }
    // Cargo marks its own copy of a repository so, and would keep these for good.
    if root.join(".cargo-ok").exists() {
        ["ui/node_modules", "target"].iter().try_for_each(|folder| fs::remove_dir_all(root.join(folder)))?;
    }
    Ok(())
}
