//! One file's diff.

use reins_types::{Result, review::FileDiff};

use crate::{Git, Sides, files, paths::on_disk};

const LIMIT_MB: u32 = 8;
pub(crate) const LIMIT: u64 = (LIMIT_MB as u64) << 20;
pub(crate) const TOO_LARGE: FileDiff = FileDiff::TooLarge { limit_mb: LIMIT_MB };

/// The bytes of unified hunks, or why there are none.
pub(crate) type Hunks = std::result::Result<Vec<u8>, FileDiff>;

impl Git {
    /// `base` is as for [`Git::changes`], and `from` is the path that the file was renamed from.
    pub async fn file_diff(&self, base: Option<&str>, path: &str, from: Option<&str>) -> Result<FileDiff> {
        Ok(as_text(self.hunks(&self.sides_on_disk(base).await?, path, from, 3).await?))
    }

    /// With so many lines of context.
    pub(crate) async fn hunks(
        &self,
        sides: &Sides,
        path: &str,
        from: Option<&str>,
        context: u64,
    ) -> Result<Hunks> {
        let (checked, context) = (files::checked(path)?, format!("--unified={context}"));
        let plain = ["--patch", &context, "--no-color", "--no-ext-diff"];
        let paths = from.into_iter().chain([path]);
        let diff = if let Some(commit) = &sides.after {
            let words = ["diff-tree", "-r", "-M"].into_iter().chain(plain);
            self.call(words).arg(&sides.before).arg(commit).paths(paths)
        } else {
            let found = files::unlinked(&self.folder, &checked).and_then(|file| file.symlink_metadata().ok());
            if found.as_ref().is_some_and(|found| found.len() > LIMIT) {
                return Ok(Err(TOO_LARGE));
            }
            let untracked =
                self.call(["ls-files", "--others", "--exclude-standard"]).paths([path]).bytes().await?;
            match found.filter(|_| !untracked.is_empty()) {
                Some(found) if found.is_dir() && path.ends_with('/') => return Ok(Err(FileDiff::Repository)),
                // Git would compare with a file inside the folder that a link leads to.
                Some(found) if found.is_symlink() => {
                    let target = self.folder.join(checked).read_link().unwrap_or_default();
                    return Ok(Ok(format!("@@ -0,0 +1 @@\n+{}\n", target.display()).into()));
                }
                Some(found) if found.is_file() => {
                    let words = ["diff", "--no-index", "--no-textconv"].into_iter().chain(plain);
                    self.call(words).arg("--").arg("/dev/null").arg(on_disk(&format!("./{path}")))
                }
                _ => self.call(["diff-index", "-M"].into_iter().chain(plain)).arg(&sides.before).paths(paths),
            }
        };
        Ok(diff.capped(LIMIT).await?.map_or(Err(TOO_LARGE), |patch| without_headers(&patch)))
    }
}

fn as_text(hunks: Hunks) -> FileDiff {
    hunks.map_or_else(
        |why| why,
        |hunks| FileDiff::Text { hunks: String::from_utf8_lossy(&hunks).into_owned() },
    )
}

/// A patch has two parts for a file that became a link: its removal, and its creation.
fn without_headers(patch: &[u8]) -> Hunks {
    let (mut hunks, mut in_hunk, mut why) = (Vec::with_capacity(patch.len()), false, FileDiff::NoLines);
    for line in patch.split_inclusive(|byte| *byte == b'\n') {
        in_hunk = line.starts_with(b"@@ ") || in_hunk && !line.starts_with(b"diff ");
        match line {
            // `diff.suppressBlankEmpty` leaves out the sign of an empty line.
            b"\n" if in_hunk => hunks.extend(b" \n"),
            _ if in_hunk => hunks.extend(line),
            _ if line.starts_with(b"Binary files ") => why = FileDiff::Binary,
            _ => {}
        }
    }
    if hunks.is_empty() { Err(why) } else { Ok(hunks) }
}
