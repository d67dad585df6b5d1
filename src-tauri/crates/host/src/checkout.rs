//! The checkout that a folder is in, and the one whose trust it shares.

use std::path::{Path, PathBuf};

use reins_process::real_path;

use crate::{files, folders};

pub struct Checkout {
    /// The top of the repository, or the folder itself where there is none.
    pub top: PathBuf,
    /// For a linked worktree, its main checkout.
    pub main: Option<PathBuf>,
}

impl Checkout {
    pub fn of(folder: &Path) -> Self {
        let top = folders::repository(folder);
        Self { top: top.to_owned(), main: main_checkout(top) }
    }

    /// `file` is a `.reins/rules.toml`.
    pub fn of_rules(file: &Path) -> Self {
        Self::of(file.ancestors().nth(2).unwrap_or(file))
    }

    pub fn key(&self) -> String {
        self.main.as_ref().unwrap_or(&self.top).display().to_string()
    }

    /// The same for a file in a worktree as for its twin in the main checkout.
    pub fn name(&self, file: &Path) -> String {
        let mut tops = std::iter::once(&self.top).chain(&self.main);
        tops.find_map(|top| file.strip_prefix(top).ok()).unwrap_or(file).display().to_string()
    }
}

/// For a folder in a linked worktree, the same folder in the main checkout.
pub fn in_main_checkout(folder: &Path) -> Option<PathBuf> {
    let Checkout { top, main } = Checkout::of(folder);
    Some(main?.join(folder.strip_prefix(top).ok()?))
}

/// Anyone can write a `.git` file that names a trusted repository, so that repository must name this one back.
fn main_checkout(top: &Path) -> Option<PathBuf> {
    let named = |folder: &Path, file: &str, prefix: &str| {
        let text = files::read_text(&folder.join(file), 4096).ok()?;
        real_path(folder.join(text.strip_prefix(prefix)?.trim())).ok()
    };
    let own = named(top, ".git", "gitdir:")?;
    let common = own.parent().filter(|all| all.ends_with("worktrees"))?.parent()?;
    let main = if common.ends_with(".git") { common.parent()? } else { common };
    (named(&own, "gitdir", "")? == top.join(".git")).then(|| main.to_owned())
}
