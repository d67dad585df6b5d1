//! Reading and writing the small text files that people also edit by hand.

use std::{
    io::{self, Write},
    path::Path,
};

pub use reins_process::read_text;
use reins_process::real_path;
use reins_types::{ErrorCode, Result};

/// Replaces the file whole or not at all. A new one is for its owner only.
pub fn save(path: &Path, text: &str) -> Result<()> {
    // The rename would replace a link into someone's dotfiles with a plain file.
    let target = real_path(path).unwrap_or_else(|_| path.to_owned());
    let write = || {
        // The rename would also replace a read-only file.
        if target.metadata().is_ok_and(|about| about.permissions().readonly()) {
            return Err(io::Error::other("it is read-only"));
        }
        let mut file = reins_process::files::replace(&target)?;
        file.write_all(text.as_bytes())?;
        file.commit()
    };
    write().map_err(|error| ErrorCode::System.with(format!("Cannot write {}: {error}.", path.display())))
}
