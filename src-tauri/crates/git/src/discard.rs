//! Discarding a file's changes, and undoing that. Whatever is overwritten or removed has been copied first.

use std::path::{Path, PathBuf};

use reins_types::{ErrorCode, Result};
use serde::{Deserialize, Serialize};

use crate::{
    Git, files, off_thread,
    paths::{on_disk, path_of},
};

/// What [`Git::restore_saved`] needs, besides the copies that [`Git::save`] made.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Saved {
    pub paths: Vec<String>,
    /// The paths' entries in the index, which hold what was staged or in conflict.
    entries: Vec<String>,
    /// `HEAD` and `MERGE_HEAD`. The entries mean nothing once these have moved.
    heads: Vec<String>,
}

impl Git {
    /// The paths that discarding a change takes: two for a rename. `base` is as for [`Git::changes`].
    pub async fn paths_to_discard(&self, base: Option<&str>, path: &str) -> Result<Vec<String>> {
        self.place_of(path)?;
        let change = self.changes(base).await?.files.into_iter().find(|change| change.path == path);
        let change =
            change.ok_or_else(|| ErrorCode::NotFound.with(format!("{path} has no changes to discard.")))?;
        Ok(change.from.into_iter().chain([change.path]).collect())
    }

    /// Copies the paths' files into a folder.
    pub async fn save(&self, paths: Vec<String>, copies: &Path) -> Result<Saved> {
        let moves = self.places_and_copies(&paths, copies)?;
        off_thread(move || {
            let mut present = moves.iter().filter(|(place, _)| files::exists(place));
            present.try_for_each(|(place, copy)| files::copy(place, copy))
        })
        .await??;
        let (entries, heads) = tokio::try_join!(self.index_entries(&paths), self.heads())?;
        Ok(Saved { paths, entries, heads })
    }

    /// Resets the saved paths to their content at the fork point with `base`.
    pub async fn discard(&self, base: Option<&str>, Saved { paths, .. }: &Saved) -> Result<()> {
        let point = self.fork_point(base).await?;
        let discard = async {
            self.call(["reset", "--quiet", &point]).paths(paths.iter().map(String::as_str)).bytes().await?;
            for path in paths {
                if self.call(["ls-files"]).paths([path.as_str()]).bytes().await?.is_empty() {
                    files::remove(&self.place_of(path)?)?;
                } else {
                    self.call(["checkout-index", "--force", "--index", "--"])
                        .arg(on_disk(path))
                        .bytes()
                        .await?;
                }
            }
            Ok(())
        };
        self.all_or_nothing(paths, discard).await
    }

    /// Puts back what [`Git::save`] copied. A file that was staged or in conflict is so again.
    pub async fn restore_saved(&self, Saved { paths, entries, heads }: &Saved, copies: &Path) -> Result<()> {
        let moves = self.places_and_copies(paths, copies)?;
        let restore_saved = async {
            off_thread(move || {
                moves.iter().try_for_each(|(place, copy)| {
                    files::remove(place)?;
                    if files::exists(copy) { files::copy(copy, place) } else { Ok(()) }
                })
            })
            .await??;
            if *heads == self.heads().await? && self.has_objects(entries).await? {
                return self.set_index_entries(paths, entries).await;
            }
            self.call(["reset", "--quiet"]).paths(paths.iter().map(String::as_str)).bytes().await.map(drop)
        };
        self.all_or_nothing(paths, restore_saved).await
    }

    /// A value that changes whenever the content of one of the files does.
    pub async fn fingerprint(&self, paths: &[String]) -> Result<Vec<String>> {
        let mut prints = Vec::new();
        for path in paths {
            let place = self.folder.join(on_disk(path));
            prints.push(match place.read_link() {
                Ok(target) => format!("link to {}", path_of(target.as_os_str().as_encoded_bytes())),
                Err(_) if place.is_file() => {
                    self.call(["hash-object", "--no-filters", "--"]).arg(place).text().await?
                }
                Err(_) => "no file".to_owned(),
            });
        }
        Ok(prints)
    }

    /// Git may have pruned what was only staged.
    async fn has_objects(&self, entries: &[String]) -> Result<bool> {
        let ids = entries.iter().filter_map(|entry| entry.split(' ').nth(1));
        let ids: String = ids.map(|id| format!("{id}\n")).collect();
        let found = self.call(["cat-file", "--batch-check"]).input(ids.as_bytes())?.text().await?;
        Ok(!found.contains("missing"))
    }

    fn places_and_copies(&self, paths: &[String], copies: &Path) -> Result<Vec<(PathBuf, PathBuf)>> {
        paths.iter().map(|path| Ok((self.place_of(path)?, copies.join(on_disk(path))))).collect()
    }

    /// Where a file or link of this path is, or can be put.
    pub(crate) fn place_of(&self, path: &str) -> Result<PathBuf> {
        let place = files::unlinked(&self.folder, &files::checked(path)?);
        place.filter(|place| place.is_symlink() || !place.is_dir()).ok_or_else(|| {
            ErrorCode::Invalid.with(format!(
                "{path} is a folder now, or a file or link stands in the way to it. Move that away first."
            ))
        })
    }
}
