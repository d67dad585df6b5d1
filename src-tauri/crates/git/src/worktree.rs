//! Making a worktree, and telling whether a folder still is one.

use std::{
    fs,
    path::{Path, PathBuf},
};

use reins_process::real_path;
use reins_types::Result;

use crate::{Git, files, names::free_branch, off_thread, refs::head_ref};

/// Where git-crypt looks for its keys: in a worktree's own git folder, not the shared one.
const CRYPT_KEYS: &str = "git-crypt/keys";
const NOT_MADE: &str = "The task was not made: git or its post-checkout hook failed.";

/// A linked worktree's own git folder, if the two still name each other.
pub fn git_folder(worktree: &Path) -> Option<PathBuf> {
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

/// Whether a new worktree got all of its files. Git writes the index last.
pub fn is_checked_out(worktree: &Path) -> bool {
    git_folder(worktree).is_some_and(|folder| folder.join("index").exists())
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
        let hooks = self.hooks_folder().await?;
        let hooks = Path::new(&hooks);
        self.runs_hooks = !hooks.starts_with(&self.folder) || hooks.starts_with(self.common_folder().await?);
        Ok(self)
    }

    /// The main one, and every linked worktree.
    pub async fn checkouts(&self) -> Result<Vec<PathBuf>> {
        let list = self.call(["worktree", "list", "--porcelain", "-z"]).text().await?;
        Ok(list.split('\0').filter_map(|line| Some(line.strip_prefix("worktree ")?.into())).collect())
    }

    pub(crate) async fn checkouts_of(&self, branch: &str) -> Result<Vec<PathBuf>> {
        let list = self.call(["worktree", "list", "--porcelain", "-z"]).text().await?;
        let wanted = format!("branch {}", head_ref(branch));
        let found = list.split("\0\0").filter(|entry| entry.split('\0').any(|line| line == wanted));
        Ok(found
            .filter_map(|entry| Some(entry.split('\0').next()?.strip_prefix("worktree ")?.into()))
            .collect())
    }

    /// The name, or one like it that a new branch can have.
    pub async fn unused_branch(&self, wanted: &str) -> Result<String> {
        let mut taken = self.branches().await?;
        // A branch named `origin/main` would hide the remote's from every git command.
        taken.extend(self.remotes().await?);
        Ok(free_branch(wanted, &taken))
    }

    /// Checks out a new branch in a folder that does not exist yet. A failure leaves neither behind.
    pub async fn add_worktree(&self, folder: &Path, branch: &str, commit: &str) -> Result<()> {
        self.call(["branch", "--no-track", branch, commit])
            .run_with_hooks("The task's branch was not made.")
            .await?;
        let made = self.check_out(folder, branch, commit).await;
        if made.is_err() {
            self.undo_add_worktree(folder, branch, commit).await?;
        }
        made
    }

    /// As [`Self::add_worktree`], for a branch that exists. It stays, whatever happens.
    pub async fn open_worktree(&self, folder: &Path, branch: &str) -> Result<()> {
        let commit = self.branch_commit(branch).await?.unwrap_or_default();
        let made = self.check_out(folder, branch, &commit).await;
        if made.is_err() {
            self.undo_open_worktree(folder).await?;
        }
        made
    }

    /// Removes however much of a new worktree was made.
    pub async fn undo_open_worktree(&self, folder: &Path) -> Result<()> {
        let own = registered(&self.common_folder().await?, folder);
        let made: Vec<_> = [folder.to_owned()].into_iter().chain(own).collect();
        off_thread(move || made.iter().try_for_each(|folder| files::remove(folder))).await?
    }

    /// Removes its new branch too, unless that has moved or is in use.
    pub async fn undo_add_worktree(&self, folder: &Path, branch: &str, commit: &str) -> Result<()> {
        self.undo_open_worktree(folder).await?;
        if self.checkouts_of(branch).await?.is_empty() {
            self.call(["update-ref", "-d", &head_ref(branch), commit]).output().await?;
        }
        Ok(())
    }

    /// The steps of `git worktree add`, taken one by one so that the keys are in place before any file is read.
    async fn check_out(&self, folder: &Path, branch: &str, commit: &str) -> Result<()> {
        let add = self.call(["worktree", "add", "--quiet", "--no-checkout"]);
        add.arg(folder).arg(branch).run_with_hooks(NOT_MADE).await?;
        let inside = self.at(folder);
        self.share_keys(&inside).await?;
        // Writing files waits on the disk, so more workers than cores still help.
        let fill = ["-c", "checkout.workers=8", "reset", "--quiet", "--hard", "--no-recurse-submodules"];
        inside.call(fill).run_with_hooks(NOT_MADE).await?;
        // A relative `core.hooksPath` names a folder of this checkout, not one that the new branch brings.
        let hooks = format!("core.hooksPath={}", self.hooks_folder().await?);
        let no_commit = "0".repeat(commit.len());
        let hook = ["-c", &hooks, "hook", "run", "--ignore-missing", "post-checkout", "--"];
        inside.call(hook.into_iter().chain([&no_commit, commit, "1"])).run_with_hooks(NOT_MADE).await
    }

    /// Unlocks git-crypt's files in a worktree, if they are unlocked in this checkout.
    pub(crate) async fn share_keys(&self, worktree: &Self) -> Result<()> {
        let Ok(keys) = fs::read_dir(self.own_folder().await?.join(CRYPT_KEYS)) else { return Ok(()) };
        let folder = worktree.own_folder().await?.join(CRYPT_KEYS);
        let copies = keys.flatten().map(|key| (key.path(), folder.join(key.file_name())));
        copies.filter(|(_, copy)| !files::exists(copy)).try_for_each(|(key, copy)| files::copy(&key, &copy))
    }

    async fn hooks_folder(&self) -> Result<String> {
        self.call(["rev-parse", "--path-format=absolute", "--git-path", "hooks"]).text().await
    }
}
