//! Taking one hunk out of a file's changes. The rest of the file keeps its exact bytes.

use std::{fs, ops::Range, path::PathBuf};

use reins_types::{
    ErrorCode, Result,
    comparison::{ChangedPath, HunkRange},
};

use crate::{Git, comparison::version_of, diff::LIMIT, files::cannot, off_thread};

/// A file as it is, and as it is to become.
pub struct Rewrite {
    pub file: PathBuf,
    pub old: Vec<u8>,
    pub new: Vec<u8>,
}

impl Git {
    /// Changes nothing. `base` is as for [`Git::changes`].
    pub async fn without_hunk(
        &self,
        base: Option<&str>,
        changed: &ChangedPath,
        hunk: &HunkRange,
    ) -> Result<Rewrite> {
        let ChangedPath { path, from } = changed;
        let file = self.place_of(path)?;
        let hunks = self.hunks(&self.sides_on_disk(base).await?, path, from.as_deref(), LIMIT).await?;
        let hunks = hunks.ok().filter(|hunks| version_of(hunks) == hunk.version).ok_or_else(|| {
            ErrorCode::Invalid.with(format!("{path} has changed since it was shown. Nothing was discarded."))
        })?;
        let refusal = ErrorCode::Invalid.with(format!(
            "{path} can only be discarded whole, since it is no plain file or a git filter rewrites it."
        ));
        let range = hunk.start as usize..hunk.end as usize;
        off_thread(move || {
            if !file.symlink_metadata().is_ok_and(|found| found.is_file()) {
                return Err(refusal);
            }
            let old = fs::read(&file).map_err(cannot("read", &file))?;
            Ok(Rewrite { new: reverted(&old, &hunks, range).ok_or(refusal)?, old, file })
        })
        .await?
    }
}

/// `hunks` has the whole file as context. `None` unless its new side is `file`, line endings aside.
fn reverted(file: &[u8], hunks: &[u8], range: Range<usize>) -> Option<Vec<u8>> {
    let lines: Vec<_> = hunks.split_inclusive(|byte| *byte == b'\n').collect();
    let mut on_disk = file.split_inclusive(|byte| *byte == b'\n');
    // Git shows a file that it converts without its carriage returns.
    let converted = file.windows(2).any(|pair| pair == b"\r\n")
        && !lines.iter().any(|line| !line.starts_with(b"-") && line.ends_with(b"\r\n"));
    let mut new = Vec::with_capacity(file.len());
    let mut push = |line: &[u8]| {
        // What was the last line may not be so now.
        if new.last().is_some_and(|last| *last != b'\n') {
            new.push(b'\n');
        }
        new.extend(line);
    };
    for (index, line) in lines.iter().enumerate().skip(1) {
        let (sign, text) = line.split_first()?;
        match sign {
            b' ' | b'+' => {
                let kept = on_disk.next().filter(|kept| bare(kept) == bare(text))?;
                if *sign == b' ' || !range.contains(&index) {
                    push(kept);
                }
            }
            b'-' if !range.contains(&index) => {}
            b'-' if lines.get(index + 1).is_some_and(|next| next.starts_with(b"\\")) => {
                push(text.strip_suffix(b"\n")?);
            }
            b'-' if converted => push(&[bare(text), b"\r\n"].concat()),
            b'-' => push(text),
            b'\\' => {}
            _ => return None,
        }
    }
    on_disk.next().is_none().then_some(new)
}

fn bare(line: &[u8]) -> &[u8] {
    let line = line.strip_suffix(b"\n").unwrap_or(line);
    line.strip_suffix(b"\r").unwrap_or(line)
}
