//! One file's diff.

use reins_types::{Result, review::FileDiff};

use crate::{Git, files, paths::on_disk};

pub(crate) const LIMIT_MB: u32 = 8;
const LIMIT: u64 = (LIMIT_MB as u64) << 20;
const PLAIN: [&str; 4] = ["--patch", "--unified=3", "--no-color", "--no-ext-diff"];

impl Git {
    /// `base` is as for [`Git::changes`], and `from` is the path that the file was renamed from.
    pub async fn file_diff(&self, base: Option<&str>, path: &str, from: Option<&str>) -> Result<FileDiff> {
        let found = files::unlinked(&self.folder, &files::checked(path)?)
            .and_then(|file| file.symlink_metadata().ok());
        let too_large = FileDiff::TooLarge { limit_mb: LIMIT_MB };
        if found.as_ref().is_some_and(|found| found.len() > LIMIT) {
            return Ok(too_large);
        }
        let untracked = self.call(["ls-files", "--others", "--exclude-standard"]).paths([path]).bytes();
        let (point, untracked) = tokio::try_join!(self.fork_point(base), untracked)?;
        let diff = match found.filter(|_| !untracked.is_empty()) {
            Some(found) if found.is_dir() && path.ends_with('/') => return Ok(FileDiff::Repository),
            // Git would compare with a file inside the folder that a link leads to.
            Some(found) if found.is_symlink() => {
                let target = self.folder.join(on_disk(path)).read_link().unwrap_or_default();
                return Ok(FileDiff::Text { hunks: format!("@@ -0,0 +1 @@\n+{}\n", target.display()) });
            }
            Some(found) if found.is_file() => {
                let words = ["diff", "--no-index", "--no-textconv"].into_iter().chain(PLAIN);
                self.call(words).arg("--").arg("/dev/null").arg(on_disk(&format!("./{path}")))
            }
            _ => {
                let words = ["diff-index", "-M"].into_iter().chain(PLAIN);
                self.call(words).arg(point).paths(from.into_iter().chain([path]))
            }
        };
        let Some(diff) = diff.capped(LIMIT).await? else { return Ok(too_large) };
        let diff = String::from_utf8_lossy(&diff);
        Ok(match diff.find("\n@@ ") {
            Some(at) => FileDiff::Text { hunks: diff[at + 1..].to_owned() },
            None if diff.contains("\nBinary files ") => FileDiff::Binary,
            None => FileDiff::NoLines,
        })
    }
}
