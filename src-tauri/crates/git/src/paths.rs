//! Paths as clients see them. Git's are bytes and the wire's are text, so a byte that is not UTF-8 is written as
//! U+FFFD and two hex digits: Latin-1 `café` is `caf�E9`. Slashes and all other ASCII stay as they are.

use std::path::PathBuf;

use reins_process::files::exact_path;

const ESCAPE: char = char::REPLACEMENT_CHARACTER;

pub fn path_of(bytes: &[u8]) -> String {
    let escaped = |bytes: &[u8]| String::from_iter(bytes.iter().map(|byte| format!("{ESCAPE}{byte:02X}")));
    let mut path = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        for letter in chunk.valid().chars() {
            match letter {
                ESCAPE => path += &escaped(ESCAPE.to_string().as_bytes()),
                _ => path.push(letter),
            }
        }
        path += &escaped(chunk.invalid());
    }
    path
}

/// The reverse of [`path_of`]. No escape stands for ASCII, so none can hide a `..` or a slash.
pub(crate) fn bytes_of(path: &str) -> Vec<u8> {
    let mut parts = path.split(ESCAPE);
    let mut bytes = Vec::from(parts.next().unwrap_or_default());
    for part in parts {
        let byte = part.get(..2).and_then(|digits| u8::from_str_radix(digits, 16).ok());
        match byte.filter(|byte| !byte.is_ascii()) {
            Some(byte) => bytes.extend([byte].into_iter().chain(part.bytes().skip(2))),
            None => bytes.extend(format!("{ESCAPE}{part}").bytes()),
        }
    }
    bytes
}

pub fn on_disk(path: &str) -> PathBuf {
    exact_path(&bytes_of(path))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_name_survives_the_wire_and_no_escape_leaves_a_folder() {
        for name in [&b"caf\xe9/\xff\xfe.txt"[..], "ログ".as_bytes(), "\u{fffd}E9".as_bytes()] {
            assert_eq!(bytes_of(&path_of(name)), name);
        }
        assert_eq!(path_of(b"caf\xe9.txt"), "caf\u{fffd}E9.txt");
        assert_eq!(bytes_of("\u{fffd}2E\u{fffd}2E"), "\u{fffd}2E\u{fffd}2E".as_bytes());
    }
}
