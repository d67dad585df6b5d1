//! Reading a file to show it, and saving an edit of it. An edit replaces only the version that it was made on, and
//! keeps the file's line endings and byte order mark.

use std::{
    borrow::Cow,
    fs::File,
    io::Read,
    path::{Path, PathBuf},
};

use reins_git::{Rewrite, is_binary, version_of};
use reins_types::{ErrorCode, Result, workspace::FileEvent};

use super::{Workspace, unreadable};
use crate::{chat::images, files};

pub(super) const MAX_SHOWN: u64 = 8 << 20;
const MAX_EDITED: usize = 1 << 20;
const BOM: &[u8] = "\u{feff}".as_bytes();

impl Workspace {
    pub fn read(&self, path: &str) -> Result<FileEvent> {
        let (file, bytes) = self.bytes(path)?;
        if let Some(image) = images::from_bytes(&bytes) {
            return Ok(FileEvent::Image { image });
        }
        if is_binary(&bytes) {
            let size = size_in_words(bytes.len() as u64);
            return Err(
                ErrorCode::Invalid.with(format!("{path} is a binary file of {size}, with no text to show."))
            );
        }
        Ok(FileEvent::Text {
            text: text_of(&bytes).replace("\r\n", "\n"),
            version: version_of(&bytes),
            read_only: line_ending(&file, &bytes).err().map(str::to_owned),
        })
    }

    pub fn save(&self, path: &str, text: &str, version: &str) -> Result<()> {
        let (file, old) = self.bytes(path)?;
        let ending = line_ending(&file, &old).map_err(|why| ErrorCode::Invalid.with(why))?;
        let mark = if old.starts_with(BOM) { BOM } else { &[] };
        let new = [mark, text.replace("\r\n", "\n").replace('\n', ending).as_bytes()].concat();
        // The reply to an earlier attempt may have been lost.
        if new == old {
            return Ok(());
        }
        if version_of(&old) != version {
            return Err(files::changed_meanwhile(Path::new(path)));
        }
        files::rewrite(&Rewrite { file, old, new })
    }

    fn bytes(&self, path: &str) -> Result<(PathBuf, Vec<u8>)> {
        let file = self.resolve(path)?;
        let about = file.metadata().map_err(|error| unreadable(path, &error))?;
        // Opening a pipe would wait for ever.
        if !about.is_file() {
            return Err(ErrorCode::Invalid.with(format!("{path} is not a file.")));
        }
        let mut bytes = Vec::new();
        if about.len() <= MAX_SHOWN {
            let read = File::open(&file).and_then(|file| file.take(MAX_SHOWN + 1).read_to_end(&mut bytes));
            read.map_err(|error| unreadable(path, &error))?;
        }
        match about.len().max(bytes.len() as u64) {
            size if size > MAX_SHOWN => Err(ErrorCode::TooLarge.with(format!(
                "{path} is {}, and files are shown up to {} MB. Open it in your editor.",
                size_in_words(size),
                MAX_SHOWN >> 20
            ))),
            _ => Ok((file, bytes)),
        }
    }
}

/// Without the byte order mark, which an edit of the first line would move or delete.
pub(super) fn text_of(bytes: &[u8]) -> Cow<'_, str> {
    String::from_utf8_lossy(bytes.strip_prefix(BOM).unwrap_or(bytes))
}

/// What the file's lines end in, or why a text field could not give it back as it is.
fn line_ending(file: &Path, bytes: &[u8]) -> Result<&'static str, &'static str> {
    if bytes.len() > MAX_EDITED {
        return Err("A file over 1 MB is not edited here.");
    }
    if file.metadata().is_ok_and(|about| about.permissions().readonly()) {
        return Err("The file is read-only.");
    }
    let text = str::from_utf8(bytes).map_err(|_| "The file is not UTF-8, so it is not edited here.")?;
    match ["\r", "\n", "\r\n"].map(|ending| text.matches(ending).count()) {
        [0, ..] => Ok("\n"),
        [returns, feeds, both] if returns == both && feeds == both => Ok("\r\n"),
        _ => Err("The file has mixed line endings, so it is not edited here."),
    }
}

fn size_in_words(bytes: u64) -> String {
    match bytes {
        ..0x10_0000 => format!("{} KB", bytes.div_ceil(1 << 10)),
        _ => format!("{} MB", bytes.div_ceil(1 << 20)),
    }
}
