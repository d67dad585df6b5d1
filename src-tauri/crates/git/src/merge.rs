//! Merging a worktree's commits into its base.
//!
//! The merge commit is made apart from any checkout, and the base is then only fast-forwarded, which git does whole
//! or not at all. So a conflict, a refusing hook or someone's unsaved work never leaves a merge half done.

use std::{fs, io::Write, path::Path, process::Output};

use reins_types::{ErrorCode, Result};

use crate::{
    Git,
    changes::{Dirt, path_of},
    files,
    refs::head_ref,
    run::{failed, records, text},
};

const NOT_MERGED: &str = "Nothing was merged";

impl Git {
    /// Returns the files in conflict. If there are any, nothing was changed.
    pub async fn merge_into(&self, base: &str) -> Result<Vec<String>> {
        self.require_committed().await?;
        let tip = self.branch_commit(base).await?.ok_or_else(|| {
            ErrorCode::Invalid
                .with(format!("There is no local branch {base} to merge into. Push the task instead."))
        })?;
        let head = self.call(["rev-parse", "HEAD"]).text().await?;
        let commit = match self.divergence(&tip, &head).await? {
            (_, 0) => {
                return Err(ErrorCode::Invalid.with(format!("There is nothing to merge: {base} has it all.")));
            }
            (0, _) => head,
            _ => match self.merged_tree(&tip, &head).await? {
                Ok(tree) => self.merge_commit(&tree, base, [&tip, &head]).await?,
                Err(conflicts) => return Ok(conflicts),
            },
        };
        match self.checkouts_of(base).await?.into_iter().find(|folder| folder.is_dir()) {
            Some(folder) => {
                let careful = ["--ff-only", "--no-squash", "--no-autostash", "--no-overwrite-ignore"];
                let forward =
                    self.at(&folder).call(["merge", "--quiet"].into_iter().chain(careful)).arg(commit);
                let failure =
                    format!("{NOT_MERGED}, and your files in {} are as they were.", folder.display());
                forward.act(&failure).await?;
            }
            // Unlike `update-ref`, this also refuses a branch that is being rebased.
            None => {
                let quiet = ["--quiet", "--no-tags", "--no-write-fetch-head", "--no-recurse-submodules"];
                let forward = self.call(["fetch"].into_iter().chain(quiet)).arg(".");
                forward.arg(format!("{commit}:{}", head_ref(base))).act(&format!("{NOT_MERGED}.")).await?;
            }
        }
        Ok(vec![])
    }

    /// Copies the commits that the submodules were moved to into another checkout's. A worktree has clones of its
    /// own, so a commit made in one is nowhere else, and would go with the task.
    pub async fn share_submodule_commits(&self, base: &str, checkout: &Path) -> Result<()> {
        let point = self.fork_point(Some(base)).await?;
        let diff =
            self.call(["diff-tree", "-r", "-z", "--ignore-submodules=none", &point, "HEAD"]).bytes().await?;
        for [modes, path] in records(&diff).map(text).collect::<Vec<_>>().as_chunks().0 {
            let [_, "160000", _, commit, _] = modes.split(' ').collect::<Vec<_>>()[..] else { continue };
            let (from, to) = (self.folder.join(path), checkout.join(path));
            if from.join(".git").exists() && to.join(".git").exists() {
                let fetch = self.at(to).call(["fetch", "--quiet", "--no-tags", "--no-recurse-submodules"]);
                let fetch = fetch.arg(from).arg(format!("{commit}:refs/reins/merged/{commit}"));
                fetch.act(&format!("{NOT_MERGED}: the commits in {path} could not be copied.")).await?;
            }
        }
        Ok(())
    }

    /// Merges the base's commit into this checkout. Conflicts are left in the files to be resolved, and returned.
    pub async fn update_from(&self, base: &str, commit: &str) -> Result<Vec<String>> {
        self.require_committed().await?;
        let message = format!("Merge branch '{base}'");
        let merge = self.call(["merge", "--quiet", "--ff", "--no-squash", "--message", &message, commit]);
        let merged = merge.act(&format!("{NOT_MERGED}.")).await;
        let conflicts = self.conflicted().await?;
        if let Err(error) = merged
            && conflicts.is_empty()
        {
            self.call(["merge", "--abort"]).output().await?;
            return Err(error);
        }
        // A merge leaves submodules where they were, and the next commit would take the base's back there.
        if self.folder.join(".gitmodules").exists() {
            let update = self.call(["submodule", "update", "--checkout", "--recursive"]);
            update
                .act("The base was merged, but the submodules are behind. Update them before you commit.")
                .await?;
        }
        Ok(conflicts)
    }

    /// How many commits of `head` the base lacks. None, if it got their changes by a squash or rebase.
    pub async fn unmerged(&self, base: &str, head: &str) -> Result<u32> {
        let (_, ahead) = self.divergence(base, head).await?;
        if ahead > 0
            && let Ok(Ok(tree)) = self.merged_tree(base, head).await
            && tree == self.call(["rev-parse", &format!("{base}^{{tree}}")]).text().await?
        {
            return Ok(0);
        }
        Ok(ahead)
    }

    pub async fn uncommitted(&self) -> Result<usize> {
        Ok(self.dirt().await?.len())
    }

    pub(crate) async fn conflicted(&self) -> Result<Vec<String>> {
        let dirt = self.dirt().await?.into_iter();
        let mut paths: Vec<_> =
            dirt.filter(|(_, dirt)| *dirt == Dirt::Conflicted).map(|(path, _)| path).collect();
        paths.sort();
        Ok(paths)
    }

    async fn require_committed(&self) -> Result<()> {
        if self.uncommitted().await? > 0 || self.is_merging().await? {
            return Err(
                ErrorCode::Invalid.with("The task has uncommitted changes. Commit or discard them first.")
            );
        }
        Ok(())
    }

    /// The tree of a clean merge, or the files in conflict.
    async fn merged_tree(&self, ours: &str, theirs: &str) -> Result<Result<String, Vec<String>>> {
        let merge =
            self.call(["merge-tree", "--write-tree", "--name-only", "--no-messages", "-z", ours, theirs]);
        let Output { status, stdout, stderr } = merge.output().await?;
        let mut records = records(&stdout);
        match (status.code(), records.next(), records.map(path_of).collect::<Vec<_>>()) {
            (Some(0), Some(tree), _) => Ok(Ok(text(tree))),
            (Some(1), Some(_), files) if files.is_empty() => Ok(Err(vec![".".to_owned()])),
            (Some(1), Some(_), files) => Ok(Err(files)),
            (Some(129), ..) => Err(ErrorCode::GitFailed.with("Merging needs git 2.38 or newer. Upgrade it.")),
            _ => Err(failed(&stderr)),
        }
    }

    /// Runs the hooks, and signs, as `git merge` would.
    async fn merge_commit(&self, tree: &str, base: &str, [ours, theirs]: [&str; 2]) -> Result<String> {
        let branch = self.current_branch().await?.unwrap_or_else(|| theirs.to_owned());
        let written = tempfile::NamedTempFile::new()
            .and_then(|mut file| writeln!(file, "Merge branch '{branch}' into {base}").map(|()| file));
        let file = written.map_err(files::cannot("write", "a temporary file".as_ref()))?;
        let hook = |name| self.call(["hook", "run", "--ignore-missing", name, "--"]);
        hook("pre-merge-commit").act(&format!("{NOT_MERGED}: the pre-merge-commit hook refused.")).await?;
        hook("commit-msg")
            .arg(file.path())
            .act(&format!("{NOT_MERGED}: the commit-msg hook refused."))
            .await?;
        let message = fs::read(file.path()).map_err(files::cannot("read", file.path()))?;
        let signs = self.call(["config", "--type=bool", "commit.gpgSign"]).maybe().await?;
        let sign = if signs.as_deref() == Some("true") { "--gpg-sign" } else { "--no-gpg-sign" };
        self.call(["commit-tree", sign, "-p", ours, "-p", theirs, tree]).input(&message)?.text().await
    }
}
