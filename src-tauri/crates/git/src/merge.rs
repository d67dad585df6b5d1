//! Merging a worktree's commits into its base.
//!
//! The merge commit is made apart from any checkout, and the base is then only fast-forwarded. So a conflict, a
//! refusing hook or someone's unsaved work never leaves a merge half done. A checkout that fails is rolled back.

use std::{fs, io::Write, path::Path, process::Output};

use reins_types::{ErrorCode, Result};

use crate::{
    Git,
    changes::Uncommitted,
    files,
    paths::path_of,
    refs::head_ref,
    run::{failed, records, text},
};

const NOT_MERGED: &str = "Nothing was merged";

/// The result of a merge that was computed without touching any checkout.
pub(crate) struct MergedTree {
    pub tree: String,
    pub conflicts: Vec<String>,
}

#[derive(Clone, Copy)]
pub enum MergeStyle<'a> {
    /// Keeps the commits. It is a fast-forward where the base has not moved.
    Commits,
    /// Makes one commit with this message.
    Squash(&'a str),
}

impl Git {
    /// Returns the files in conflict. If there are any, nothing was changed. `landed` is as for [`Git::joined`].
    pub async fn merge_into(
        &self,
        base: &str,
        style: MergeStyle<'_>,
        landed: Option<&str>,
    ) -> Result<Vec<String>> {
        self.require_committed().await?;
        let tip = self.branch_commit(base).await?.ok_or_else(|| {
            ErrorCode::Invalid
                .with(format!("There is no local branch {base} to merge into. Push the task instead."))
        })?;
        let head = self.call(["rev-parse", "HEAD"]).text().await?;
        let nothing = || ErrorCode::Invalid.with(format!("There is nothing to merge: {base} has it all."));
        let onto = match style {
            MergeStyle::Commits => tip.clone(),
            MergeStyle::Squash(_) => self.squash_parent(base, &tip).await?,
        };
        let commit = match (self.divergence(&onto, &head).await?, style) {
            ((_, 0), _) => return Err(nothing()),
            ((0, _), MergeStyle::Commits) => head,
            _ => match (self.merged_tree(&self.joined(&onto, landed).await?, &head).await?, style) {
                (MergedTree { conflicts, .. }, _) if !conflicts.is_empty() => return Ok(conflicts),
                (MergedTree { tree, .. }, MergeStyle::Commits) => {
                    let branch = self.current_branch().await?.unwrap_or_else(|| head.clone());
                    self.merge_commit(&tree, &format!("Merge branch '{branch}' into {base}"), &[&onto, &head])
                        .await?
                }
                (MergedTree { tree, .. }, MergeStyle::Squash(message)) => {
                    if self.paths_between(&onto, &tree).await?.is_empty() {
                        return Err(nothing());
                    }
                    self.merge_commit(&tree, message.trim(), &[&onto]).await?
                }
            },
        };
        match self.checkouts_of(base).await?.into_iter().find(|folder| folder.is_dir()) {
            Some(folder) => {
                let careful = ["--ff-only", "--no-squash", "--no-autostash", "--no-overwrite-ignore"];
                let checkout = self.at(&folder);
                let forward = checkout.call(["merge", "--quiet"].into_iter().chain(careful)).arg(&commit);
                let failure =
                    format!("{NOT_MERGED}, and your files in {} are as they were.", folder.display());
                let forward = async {
                    let forwarded = forward.run_with_hooks(&failure).await;
                    // Git can report a failure after it has moved the branch. The merge is then complete, and must
                    // not be rolled back.
                    let moved = checkout.commit_of("HEAD").await?.as_ref() == Some(&commit);
                    if moved { Ok(()) } else { forwarded }
                };
                checkout.all_or_nothing(&self.paths_between(&tip, &commit).await?, forward).await?;
            }
            // Unlike `update-ref`, this also refuses a branch that is being rebased.
            None => {
                let quiet = ["--quiet", "--no-tags", "--no-write-fetch-head", "--no-recurse-submodules"];
                let forward = self.call(["fetch"].into_iter().chain(quiet)).arg(".");
                forward
                    .arg(format!("{commit}:{}", head_ref(base)))
                    .run_with_hooks(&format!("{NOT_MERGED}."))
                    .await?;
            }
        }
        Ok(vec![])
    }

    /// The task may hold commits of the base's upstream that the base lacks. They must not be squashed with its own.
    async fn squash_parent(&self, base: &str, tip: &str) -> Result<String> {
        let newest = self.base_tip(base, "HEAD").await?.unwrap_or_else(|| tip.to_owned());
        match self.merge_base(&newest, "HEAD").await? {
            Some(fork) if self.is_ancestor(tip, &fork).await? => Ok(fork),
            Some(fork) if !self.is_ancestor(&fork, tip).await? => Err(ErrorCode::Invalid.with(format!(
                "{NOT_MERGED}: {base} has diverged from its upstream, whose commits the task holds. Pull {base} first."
            ))),
            _ => Ok(tip.to_owned()),
        }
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
                // Without the last option, git skips the ref of a shallow clone's commit and reports success.
                let fetch = ["fetch", "--quiet", "--no-tags", "--no-recurse-submodules", "--update-shallow"];
                let fetch = self.at(to).call(fetch);
                let fetch = fetch.arg(from).arg(format!("{commit}:refs/reins/merged/{commit}"));
                fetch
                    .run_with_hooks(&format!("{NOT_MERGED}: the commits in {path} could not be copied."))
                    .await?;
            }
        }
        Ok(())
    }

    /// Merges the base's commit into this checkout. Conflicts are left in the files to be resolved, and returned.
    /// So are those of a merge that is already under way.
    pub async fn update_from(&self, base: &str, commit: &str) -> Result<Vec<String>> {
        let waiting = self.conflicted().await?;
        if !waiting.is_empty() && self.is_merging().await? {
            return Ok(waiting);
        }
        self.require_committed().await?;
        if let Some(fork) = self.merge_base("HEAD", commit).await? {
            self.require_no_ignored(&self.paths_written(&fork, commit).await?).await?;
        }
        let message = format!("Merge branch '{base}'");
        let merge = async {
            let merge = self.call(["merge", "--quiet", "--ff", "--no-squash", "--message", &message, commit]);
            let merged = merge.run_with_hooks(&format!("{NOT_MERGED}.")).await;
            // Once a merge is under way, git has written all of its files. A rollback would then only erase what
            // was edited while a hook ran.
            if self.is_merging().await? { Ok(merged.err()) } else { merged.map(|()| None) }
        };
        let stopped = self.all_or_nothing(&self.paths_between("HEAD", commit).await?, merge).await?;
        let conflicts = self.conflicted().await?;
        if let Some(error) = stopped.filter(|_| conflicts.is_empty()) {
            if self.call(["merge", "--abort"]).output().await?.status.success() {
                return Err(error);
            }
            let kept = "The merge was not committed, and is still under way since its files have been edited";
            return Err(error.code.with(error.message.replacen(NOT_MERGED, kept, 1)));
        }
        self.follow_submodules("The base was merged").await?;
        Ok(conflicts)
    }

    /// A merge leaves submodules where they were, and the next commit would record them there.
    pub(crate) async fn follow_submodules(&self, done: &str) -> Result<()> {
        // A checkout that may run no hook has none fetched, and its `.gitmodules` could name any server.
        if !self.runs_hooks || !self.folder.join(".gitmodules").exists() {
            return Ok(());
        }
        let update = self.call(["submodule", "update", "--checkout", "--recursive"]);
        update
            .run_with_hooks(&format!(
                "{done}, but the submodules did not follow. Update them before you commit."
            ))
            .await
    }

    pub async fn uncommitted(&self) -> Result<usize> {
        Ok(self.dirty_paths().await?.len())
    }

    pub(crate) async fn conflicted(&self) -> Result<Vec<String>> {
        let dirty_paths = self.dirty_paths().await?.into_iter();
        let mut paths: Vec<_> = dirty_paths
            .filter(|(_, dirty_paths)| *dirty_paths == Uncommitted::Conflicted)
            .map(|(path, _)| path)
            .collect();
        paths.sort();
        Ok(paths)
    }

    pub async fn require_committed(&self) -> Result<()> {
        if self.can_commit().await? {
            return Err(
                ErrorCode::Invalid.with("The task has uncommitted changes. Commit or discard them first.")
            );
        }
        Ok(())
    }

    async fn paths_between(&self, from: &str, to: &str) -> Result<Vec<String>> {
        let listed = self.call(["diff-tree", "-r", "--name-only", "-z", from, to, "--"]).bytes().await?;
        Ok(records(&listed).map(path_of).collect())
    }

    /// As [`Self::paths_between`], without those that are deleted.
    pub(crate) async fn paths_written(&self, from: &str, to: &str) -> Result<Vec<String>> {
        let diff = self.call(["diff-tree", "-r", "--name-only", "-z", "--diff-filter=d", from, to, "--"]);
        Ok(records(&diff.bytes().await?).map(path_of).collect())
    }

    /// The paths that any of these commits writes. They are given as for `git rev-list`.
    pub(crate) async fn paths_written_by(&self, commits: &[&str]) -> Result<Vec<String>> {
        let commits = self.call(["rev-list"].iter().chain(commits).copied()).arg("--").bytes().await?;
        let diff = ["diff-tree", "--stdin", "-r", "-z", "--name-only", "--no-commit-id", "--diff-filter=d"];
        Ok(records(&self.call(diff).input(&commits)?.bytes().await?).map(path_of).collect())
    }

    pub(crate) async fn merged_tree(&self, ours: &str, theirs: &str) -> Result<MergedTree> {
        let merge =
            self.call(["merge-tree", "--write-tree", "--name-only", "--no-messages", "-z", ours, theirs]);
        let Output { status, stdout, stderr } = merge.output().await?;
        let mut records = records(&stdout);
        match (status.code(), records.next().map(text), records.map(path_of).collect::<Vec<_>>()) {
            (Some(1), Some(tree), files) if files.is_empty() => {
                Ok(MergedTree { tree, conflicts: vec![".".into()] })
            }
            (Some(0 | 1), Some(tree), conflicts) => Ok(MergedTree { tree, conflicts }),
            (Some(129), ..) => Err(ErrorCode::GitFailed.with("Merging needs git 2.38 or newer. Upgrade it.")),
            _ => Err(failed(&stderr)),
        }
    }

    /// The option with which `commit-tree` signs as `commit` would.
    pub(crate) async fn signing(&self) -> Result<&'static str> {
        let signs = self.call(["config", "--type=bool", "commit.gpgSign"]).maybe().await?;
        Ok(if signs.as_deref() == Some("true") { "--gpg-sign" } else { "--no-gpg-sign" })
    }

    /// Runs the hooks, and signs, as `git merge` would.
    async fn merge_commit(&self, tree: &str, message: &str, parents: &[&str]) -> Result<String> {
        let written =
            tempfile::NamedTempFile::new().and_then(|mut file| writeln!(file, "{message}").map(|()| file));
        let file = written.map_err(files::cannot("write", "a temporary file".as_ref()))?;
        let hook = |name| self.call(["hook", "run", "--ignore-missing", name, "--"]);
        hook("pre-merge-commit")
            .run_with_hooks(&format!("{NOT_MERGED}: the pre-merge-commit hook refused."))
            .await?;
        hook("commit-msg")
            .arg(file.path())
            .run_with_hooks(&format!("{NOT_MERGED}: the commit-msg hook refused."))
            .await?;
        let message = fs::read(file.path()).map_err(files::cannot("read", file.path()))?;
        let sign = self.signing().await?;
        let parents = parents.iter().flat_map(|parent| ["-p", parent]);
        self.call(["commit-tree", sign, tree].into_iter().chain(parents)).input(&message)?.text().await
    }
}
