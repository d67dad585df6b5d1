//! Reading and writing the small text files that people also edit by hand.

use std::{
    io::{self, Write},
    path::Path,
};

use reins_git::Rewrite;
pub use reins_process::read_text;
use reins_process::real_path;
use reins_types::{Error, ErrorCode, Result};

/// Replaces the file whole or not at all. A new one is for its owner only.
pub fn save(path: &Path, text: &str) -> Result<()> {
    // The rename would replace a link into someone's dotfiles with a plain file.
    let target = real_path(path).unwrap_or_else(|_| path.to_owned());
    prepare(&target, text.as_bytes()).and_then(|commit| commit()).map_err(|error| unwritten(path, &error))
}

/// As [`save`], unless the file no longer holds the old bytes. It looks at the last moment before the rename.
pub fn rewrite(Rewrite { file, old, new }: &Rewrite) -> Result<()> {
    let commit = prepare(file, new).map_err(|error| unwritten(file, &error))?;
    if !std::fs::read(file).is_ok_and(|now| now == *old) {
        return Err(changed_meanwhile(file));
    }
    commit().map_err(|error| unwritten(file, &error))
}

pub fn changed_meanwhile(path: &Path) -> Error {
    ErrorCode::Invalid.with(format!("{} has changed on disk, so nothing was written.", path.display()))
}

/// Writes the bytes beside the file. The function that it returns puts them in its place.
fn prepare(target: &Path, bytes: &[u8]) -> io::Result<impl FnOnce() -> io::Result<()>> {
    // The rename would replace a read-only file.
    if target.metadata().is_ok_and(|about| about.permissions().readonly()) {
        return Err(io::Error::other("it is read-only"));
    }
    let mut file = reins_process::files::replace(target)?;
    file.write_all(bytes)?;
    file.sync_data()?;
    Ok(move || file.commit())
}

fn unwritten(path: &Path, error: &io::Error) -> Error {
    ErrorCode::System.with(format!("Cannot write {}: {error}.", path.display()))
}
