//! Archiving a worktree, and restoring it as it was.
//!
//! Its folder and its git folder are moved, not copied, so every kind of work goes along: staged, untracked,
//! ignored, or inside a submodule. Refs keep its commits and staged files from git's clean-up. Only then is space
//! won back, by deleting what can be made again. Either direction can be cut short and run again.

use std::{
    collections::BTreeSet,
    fs,
    path::{Path, PathBuf},
};

use reins_types::{ErrorCode, Result};

use crate::{
    Git,
    files::{self, cannot, exists},
    first_free, is_worktree,
    names::free_branch,
    off_thread,
    refs::head_ref,
    run::Invocation,
    worktree::registered,
};

const FILES: &str = "files";
/// The file that lists the files which were deleted from the archive because git has them.
const THINNED: &str = "thinned";
/// A temporary folder, used while archiving or restoring.
const SCRATCH: &str = "scratch";
/// Where a merge, rebase or pick that is under way names the commits that it needs in order to go on or to abort.
const PENDING: [&str; 10] = [
    "MERGE_HEAD",
    "MERGE_AUTOSTASH",
    "CHERRY_PICK_HEAD",
    "REVERT_HEAD",
    "REBASE_HEAD",
    "ORIG_HEAD",
    "rebase-merge/autostash",
    "rebase-merge/orig-head",
    "rebase-apply/autostash",
    "rebase-apply/orig-head",
];

/// One worktree, and where its files are kept while it is archived.
pub struct WorktreeArchive {
    /// In the repository's own checkout.
    pub git: Git,
    pub id: String,
    pub worktree: PathBuf,
    /// On the same disk as `worktree`.
    pub place: PathBuf,
}

pub struct Restored {
    pub branch: String,
    /// No files were kept, so they were checked out anew.
    pub fresh: bool,
}

impl WorktreeArchive {
    pub fn has_repository(&self) -> bool {
        self.git.folder.join(".git").exists()
    }

    /// The commit that is checked out, which git knows even if the folder is gone.
    pub async fn head(&self) -> Result<Option<String>> {
        let Some(own) = registered(&self.git.common_folder().await?, &self.worktree) else { return Ok(None) };
        self.ask(&own, ["rev-parse", "--quiet", "--verify", "HEAD"]).maybe().await
    }

    pub async fn archive_worktree(&self, branch: &str) -> Result<()> {
        if !self.has_repository() {
            return self.move_files();
        }
        let head = self.head().await?.or(self.git.branch_commit(branch).await?);
        if let Some(head) = &head {
            // A damaged nested repository must not make the task impossible to remove. Its files are kept anyway.
            self.git.keep_nested_commits(&self.worktree, head).await.ok();
        }
        self.keep("head", head).await?;
        let common = self.git.common_folder().await?;
        let own = registered(&common, &self.worktree);
        if let Some(own) = &own {
            self.keep_pending(own).await?;
        }
        let mut reclaimable = None;
        if is_worktree(&self.worktree) {
            reclaimable = self.git.at(&self.worktree).reclaimable(self.place.join(SCRATCH)).await.ok();
        }
        self.move_files()?;
        own.map_or(Ok(()), |own| files::rename(&own, &self.kept_git_folder(&common)))?;
        let (top, list) = (self.place.join(FILES), self.place.join(THINNED));
        off_thread(move || reclaimable.into_iter().for_each(|reclaimable| reclaimable.delete(&top, &list)))
            .await
    }

    /// Also repairs a worktree that was deleted or broken by hand. If all of its commits are gone, it begins at
    /// `start`.
    pub async fn restore_worktree(&self, branch: &str, start: &str) -> Result<Restored> {
        let common = self.git.common_folder().await?;
        let kept = self.git.commit_of(&self.name("head")).await?;
        let fallback = kept.clone().or(self.git.branch_commit(branch).await?);
        let fallback = fallback.unwrap_or_else(|| start.to_owned());
        let fresh = self.return_files()?;
        self.link(&common, branch, &fallback).await?;

        let inside = self.git.at(&self.worktree);
        self.git.share_keys(&inside).await?;
        let commit = kept.or(inside.commit_of("HEAD").await?).unwrap_or(fallback);
        let branch = inside.attach(&commit).await?.unwrap_or_else(|| branch.to_owned());
        if fresh {
            inside.call(["checkout-index", "--index", "--quiet", "--all"]).bytes().await?;
        } else if let Ok(thinned) = fs::read(self.place.join(THINNED)) {
            inside.check_out_absent(thinned).await?;
        }
        self.delete().await?;
        Ok(Restored { branch, fresh })
    }

    /// Deletes all that was kept.
    pub async fn delete(&self) -> Result<()> {
        let mut kept = vec![self.place.clone()];
        if self.has_repository() {
            let deletions = ["for-each-ref", "--format=delete %(refname)", &self.name("")];
            let deletions = self.git.call(deletions).bytes().await?;
            self.git.call(["update-ref", "--stdin"]).input(&deletions)?.bytes().await?;
            kept.push(self.kept_git_folder(&self.git.common_folder().await?));
        }
        off_thread(move || kept.iter().try_for_each(|folder| files::remove(folder))).await?
    }

    fn name(&self, part: &str) -> String {
        format!("refs/reins/removed/{}/{part}", self.id)
    }

    fn kept_git_folder(&self, common: &Path) -> PathBuf {
        common.join("reins-removed").join(&self.id)
    }

    async fn keep(&self, part: &str, object: Option<String>) -> Result<()> {
        let Some(object) = object else { return Ok(()) };
        self.git.call(["update-ref", &self.name(part), &object]).bytes().await.map(drop)
    }

    /// Makes refs for the commits in [`PENDING`]. Once the git folder has moved, git would otherwise prune them.
    async fn keep_pending(&self, own: &Path) -> Result<()> {
        for name in PENDING {
            // With reftable, some of these are no files.
            let written = fs::read_to_string(own.join(name)).unwrap_or_default();
            let commit = format!("{}^{{commit}}", written.lines().next().unwrap_or(name));
            let found = self.ask(own, ["rev-parse", "--quiet", "--verify", "--end-of-options", &commit]);
            self.keep(name, found.maybe().await?).await?;
        }
        // A damaged index has nothing to keep.
        self.keep("staged", self.staged_tree(own).await.ok()).await
    }

    async fn staged_tree(&self, own: &Path) -> Result<String> {
        if let Ok(tree) = self.ask(own, ["write-tree"]).text().await {
            return Ok(tree);
        }
        // An index with conflicts has no tree, so one is made that merely lists its files' contents.
        let entries = self.ask(own, ["ls-files", "--stage"]).text().await?;
        let files = entries.lines().filter(|entry| !entry.starts_with("160000"));
        let blobs: BTreeSet<_> = files.filter_map(|entry| entry.split(' ').nth(1)).collect();
        let list: Vec<_> = blobs.iter().map(|blob| format!("100644 blob {blob}\t{blob}\n")).collect();
        self.git.call(["mktree", "--missing"]).input(list.concat().as_bytes())?.text().await
    }

    /// A call about the worktree with this git folder, which works even if its files are gone.
    fn ask<'a>(&self, own: &Path, words: impl IntoIterator<Item = &'a str>) -> Invocation {
        words.into_iter().fold(self.git.call(["--git-dir"]).arg(own), Invocation::arg)
    }

    fn move_files(&self) -> Result<()> {
        if exists(&self.worktree) { files::rename(&self.worktree, &self.place.join(FILES)) } else { Ok(()) }
    }

    /// Moves the archived files back. Returns true if the archive had none.
    fn return_files(&self) -> Result<bool> {
        let (kept, worktree) = (self.place.join(FILES), &self.worktree);
        let in_the_way = exists(worktree) && exists(&kept);
        if in_the_way || worktree.is_symlink() || worktree.join(".git").is_dir() {
            return Err(ErrorCode::Invalid.with(format!(
                "Something else is at {} now. Move it away, and restore the task again.",
                worktree.display()
            )));
        }
        if kept.symlink_metadata().is_ok_and(|found| found.is_dir()) {
            files::rename(&kept, worktree)?;
        }
        fs::create_dir_all(worktree).map_err(cannot("create", worktree))?;
        let entries = fs::read_dir(worktree).map_err(cannot("read", worktree))?;
        Ok(entries.flatten().all(|entry| entry.file_name() == ".git") && !exists(&self.place.join(THINNED)))
    }

    /// Links the worktree and its git folder to each other. If the git folder is lost, makes a new one at `commit`.
    async fn link(&self, common: &Path, branch: &str, commit: &str) -> Result<()> {
        let (kept, all) = (self.kept_git_folder(common), common.join("worktrees"));
        let name = self.worktree.file_name().unwrap_or_default().to_string_lossy();
        let own = match registered(common, &self.worktree) {
            Some(own) => own,
            None if exists(&kept) => {
                let own = all.join(first_free(&name, |name| exists(&all.join(name))));
                files::rename(&kept, &own)?;
                own
            }
            None => {
                // Only git can make a correct git folder for this repository, and `git worktree add` needs an empty
                // folder.
                let empty = self.git.at(self.place.join(SCRATCH).join(&*name));
                files::remove(empty.folder())?;
                let add = self.git.call(["worktree", "add", "--force", "--no-checkout", "--detach"]);
                add.arg(empty.folder()).arg(commit).bytes().await?;
                empty.call(["read-tree", "HEAD"]).bytes().await?;
                empty.call(["symbolic-ref", "HEAD", &head_ref(branch)]).bytes().await?;
                empty.own_folder().await?
            }
        };
        let write =
            |file: PathBuf, line: String| fs::write(&file, line + "\n").map_err(cannot("write", &file));
        let link = self.worktree.join(".git");
        write(own.join("gitdir"), link.display().to_string())?;
        files::remove(&link)?;
        write(link, format!("gitdir: {}", own.display()))
    }
}

impl Git {
    /// Makes sure that the checked-out branch is at `commit`. If it has moved or is checked out elsewhere, makes a
    /// new branch.
    async fn attach(&self, commit: &str) -> Result<Option<String>> {
        let Some(branch) = self.current_branch().await? else { return Ok(None) };
        let is_at = self.commit_of("HEAD").await?.as_deref() == Some(commit);
        if is_at && self.checkouts_of(&branch).await?.len() == 1 {
            return Ok(Some(branch));
        }
        let branch = free_branch(&branch, &self.branches().await?);
        self.call(["update-ref", &head_ref(&branch), commit, ""]).bytes().await?;
        self.call(["symbolic-ref", "HEAD", &head_ref(&branch)]).bytes().await?;
        Ok(Some(branch))
    }
}
