//! Reading and writing the small text files that people also edit by hand.

use std::{
    fs::File,
    io::{self, Read, Write},
    path::Path,
};

use reins_process::real_path;
use reins_types::{ErrorCode, Result};

/// Refuses a file past the limit without reading all of it, and a pipe or device, which could block for ever.
pub fn read_text(path: &Path, max_bytes: usize) -> io::Result<String> {
    let about = path.metadata()?;
    if !about.is_file() {
        return Err(io::Error::other("it is not a file"));
    }
    let mut bytes = Vec::with_capacity(about.len().min(max_bytes as u64) as usize + 1);
    File::open(path)?.take(max_bytes as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > max_bytes {
        return Err(io::Error::other(format!("it is larger than the limit of {} KB", max_bytes >> 10)));
    }
    String::from_utf8(bytes).map_err(|error| {
        let line = error.as_bytes()[..error.utf8_error().valid_up_to()].split(|byte| *byte == b'\n').count();
        io::Error::new(io::ErrorKind::InvalidData, format!("line {line} is not UTF-8"))
    })
}

/// Replaces the file whole or not at all. A new one is for its owner only.
pub fn save(path: &Path, text: &str) -> Result<()> {
    // The rename would replace a link into someone's dotfiles with a plain file.
    let target = real_path(path).unwrap_or_else(|_| path.to_owned());
    let write = || {
        // The rename would not mind that either.
        if target.metadata().is_ok_and(|about| about.permissions().readonly()) {
            return Err(io::Error::other("it is read-only"));
        }
        let mut file = reins_process::files::replace(&target)?;
        file.write_all(text.as_bytes())?;
        file.commit()
    };
    write().map_err(|error| ErrorCode::System.with(format!("Cannot write {}: {error}.", path.display())))
}
