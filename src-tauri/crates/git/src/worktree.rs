//! Making a worktree, and telling whether a folder still is one.

use std::{
    fs,
    path::{Path, PathBuf},
};

use reins_types::Result;

use crate::{Git, names::free_branch, refs::head_ref};

/// A linked worktree's own git folder, if the two still name each other.
pub(crate) fn git_folder(worktree: &Path) -> Option<PathBuf> {
    let link = worktree.join(".git");
    let plain = worktree.symlink_metadata().ok()?.is_dir() && link.symlink_metadata().ok()?.is_file();
    let text = fs::read_to_string(plain.then_some(&link)?).ok()?;
    let folder = worktree.join(text.strip_prefix("gitdir:")?.trim()).canonicalize().ok()?;
    (worktree_link(&folder)?.canonicalize().ok()? == link.canonicalize().ok()?).then_some(folder)
}

/// The `.git` file that a worktree's git folder belongs to.
pub(crate) fn worktree_link(git_folder: &Path) -> Option<PathBuf> {
    Some(git_folder.join(fs::read_to_string(git_folder.join("gitdir")).ok()?.trim_end_matches('\n')))
}

pub fn is_worktree(folder: &Path) -> bool {
    git_folder(folder).is_some()
}

impl Git {
    /// Checks out a new branch in a folder that does not exist yet, and returns the name that the branch got.
    /// A failure leaves neither behind.
    pub async fn add_worktree(&self, folder: &Path, wanted: &str, commit: &str) -> Result<String> {
        let branch = free_branch(wanted, &self.branches().await?);
        self.call(["branch", "--no-track", &branch, commit]).act("The task's branch was not made.").await?;
        let add = self.call(["worktree", "add", "--quiet"]).arg(folder).arg(&branch);
        if let Err(error) = add.act("The task was not made: git or its post-checkout hook failed.").await {
            self.call(["worktree", "remove", "--force"]).arg(folder).output().await?;
            self.call(["update-ref", "-d", &head_ref(&branch), commit]).output().await?;
            return Err(error);
        }
        Ok(branch)
    }
}
