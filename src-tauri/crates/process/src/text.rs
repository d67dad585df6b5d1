//! Reading a small text file that anyone may have written.

use std::{
    fs::File,
    io::{self, Read},
    path::Path,
};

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
