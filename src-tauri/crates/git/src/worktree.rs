//! Making a worktree, and telling whether a folder still is one.

use std::{
    fs,
    path::{Path, PathBuf},
};

use reins_process::real_path;
use reins_types::Result;

use crate::{Git, names::free_branch, refs::head_ref};

/// A linked worktree's own git folder, if the two still name each other.
fn git_folder(worktree: &Path) -> Option<PathBuf> {
    let link = worktree.join(".git");
    let plain = worktree.symlink_metadata().ok()?.is_dir() && link.symlink_metadata().ok()?.is_file();
    let text = fs::read_to_string(plain.then_some(&link)?).ok()?;
    let folder = real_path(worktree.join(text.strip_prefix("gitdir:")?.trim())).ok()?;
    (real_path(worktree_link(&folder)?).ok()? == real_path(link).ok()?).then_some(folder)
}

/// The `.git` file that a worktree's git folder belongs to.
fn worktree_link(git_folder: &Path) -> Option<PathBuf> {
    Some(git_folder.join(fs::read_to_string(git_folder.join("gitdir")).ok()?.trim_end_matches('\n')))
}

/// The git folder that the repository has for a worktree, whether or not that still exists.
pub(crate) fn registered(common: &Path, worktree: &Path) -> Option<PathBuf> {
    let link = worktree.join(".git");
    let mut all =
        fs::read_dir(common.join("worktrees")).into_iter().flatten().flatten().map(|entry| entry.path());
    git_folder(worktree).or_else(|| all.find(|folder| worktree_link(folder).as_ref() == Some(&link)))
}

pub fn is_worktree(folder: &Path) -> bool {
    git_folder(folder).is_some()
}

impl Git {
    pub async fn own_folder(&self) -> Result<PathBuf> {
        Ok(self.call(["rev-parse", "--absolute-git-dir"]).text().await?.into())
    }

    /// The git folder that all of the repository's worktrees share.
    pub async fn common_folder(&self) -> Result<PathBuf> {
        Ok(self.call(["rev-parse", "--path-format=absolute", "--git-common-dir"]).text().await?.into())
    }

    /// Leaves out hooks that are kept among the checkout's files, as husky's are, where any agent can edit them.
    pub async fn without_editable_hooks(mut self) -> Result<Self> {
        let hooks = self.call(["rev-parse", "--path-format=absolute", "--git-path", "hooks"]).text().await?;
        let hooks = Path::new(&hooks);
        self.runs_hooks = !hooks.starts_with(&self.folder) || hooks.starts_with(self.common_folder().await?);
        Ok(self)
    }

    pub(crate) async fn checkouts_of(&self, branch: &str) -> Result<Vec<PathBuf>> {
        let list = self.call(["worktree", "list", "--porcelain", "-z"]).text().await?;
        let wanted = format!("branch {}", head_ref(branch));
        let found = list.split("\0\0").filter(|entry| entry.split('\0').any(|line| line == wanted));
        Ok(found
            .filter_map(|entry| Some(entry.split('\0').next()?.strip_prefix("worktree ")?.into()))
            .collect())
    }

    /// Checks out a new branch in a folder that does not exist yet, and returns the name that the branch got.
    /// A failure leaves neither behind.
    pub async fn add_worktree(&self, folder: &Path, wanted: &str, commit: &str) -> Result<String> {
        let mut taken = self.branches().await?;
        // A branch named `origin/main` would hide the remote's from every git command.
        taken.extend(self.call(["remote"]).text().await?.lines().map(str::to_owned));
        let branch = free_branch(wanted, &taken);
        self.call(["branch", "--no-track", &branch, commit]).act("The task's branch was not made.").await?;
        // Writing files waits on the disk, so more workers than cores still help.
        let add =
            self.call(["-c", "checkout.workers=8", "worktree", "add", "--quiet"]).arg(folder).arg(&branch);
        if let Err(error) = add.act("The task was not made: git or its post-checkout hook failed.").await {
            self.call(["worktree", "remove", "--force"]).arg(folder).output().await?;
            self.call(["update-ref", "-d", &head_ref(&branch), commit]).output().await?;
            return Err(error);
        }
        Ok(branch)
    }
}
