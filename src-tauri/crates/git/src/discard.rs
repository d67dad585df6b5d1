//! Discarding a file's changes. Whatever is overwritten or removed has been copied first.

use std::path::{Path, PathBuf};

use reins_types::{ErrorCode, Result};

use crate::{Git, files, off_thread};

impl Git {
    /// Makes the paths what they were where the changes began. `base` is as for [`Git::changes`].
    pub async fn discard(&self, base: Option<&str>, paths: &[&str], copies: &Path) -> Result<()> {
        let point = self.fork_point(base).await?;
        let places = self.set_aside(paths, copies).await?;
        self.call(["reset", "--quiet", &point]).paths(paths.iter().copied()).bytes().await?;
        for (path, place) in paths.iter().zip(places) {
            if self.call(["ls-files"]).paths([*path]).bytes().await?.is_empty() {
                files::remove(&place)?;
            } else {
                self.call(["checkout-index", "--force", "--index", "--", path]).bytes().await?;
            }
        }
        Ok(())
    }

    /// Puts back the files that [`Git::discard`] copied to `saved`.
    pub async fn undo_discard(&self, paths: &[&str], saved: &Path, copies: &Path) -> Result<()> {
        let places = self.set_aside(paths, copies).await?;
        let moves: Vec<_> = paths.iter().map(|path| saved.join(path)).zip(places).collect();
        off_thread(move || {
            moves.iter().try_for_each(|(copy, place)| {
                files::remove(place)?;
                if files::exists(copy) { files::copy(copy, place) } else { Ok(()) }
            })
        })
        .await??;
        self.call(["reset", "--quiet"]).paths(paths.iter().copied()).bytes().await.map(drop)
    }

    /// Returns where each path is.
    async fn set_aside(&self, paths: &[&str], copies: &Path) -> Result<Vec<PathBuf>> {
        let mut moves = Vec::new();
        for path in paths {
            let place = files::unlinked(&self.folder, files::checked(path)?);
            let place = place.filter(|place| place.is_symlink() || !place.is_dir()).ok_or_else(|| {
                ErrorCode::Invalid.with(format!(
                    "{path} is a folder now, or a file or link stands in the way to it. Move that away first."
                ))
            })?;
            moves.push((place, copies.join(path)));
        }
        std::fs::create_dir_all(copies).map_err(files::cannot("create", copies))?;
        off_thread(move || {
            for (place, copy) in moves.iter().filter(|(place, _)| files::exists(place)) {
                files::copy(place, copy)?;
            }
            Ok(moves.into_iter().map(|(place, _)| place).collect())
        })
        .await?
    }
}
