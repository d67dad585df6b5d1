//! Rebasing the checked-out branch, and telling its own earlier commits on the remote from other people's.

use reins_types::{ErrorCode, Result};

use crate::{Git, Upstream, paths::path_of, refs::head_ref, run::records};

impl Git {
    /// Puts the commits that follow `since` on top of `onto`. Returns the files in conflict. If there are any, or it
    /// fails, the branch and its files are as they were.
    pub async fn rebase(&self, onto: &str, since: &str) -> Result<Vec<String>> {
        // So the rebase that is aborted below is never somebody else's.
        if self.current_branch().await?.is_none() {
            return Err(ErrorCode::Invalid.with(
                "No branch is checked out. Finish the rebase that is under way, or switch to a branch.",
            ));
        }
        self.require_committed().await?;
        if self.is_ancestor(onto, "HEAD").await? {
            return Ok(vec![]);
        }
        let written = [
            self.paths_written("HEAD", onto).await?,
            self.paths_written_by(&["HEAD", "--not", since]).await?,
        ];
        self.require_no_ignored(&written.concat()).await?;
        let plain = ["--no-autostash", "--no-autosquash", "--no-fork-point", "--onto", onto, since];
        let rebase =
            self.call(["-c", "rebase.updateRefs=false", "rebase", "--quiet"].into_iter().chain(plain));
        let Err(error) = rebase.run_with_hooks("Nothing was rebased.").await else {
            return self.follow_submodules("The task was rebased").await.map(|()| vec![]);
        };
        let conflicts = self.conflicted().await?;
        if self.current_branch().await?.is_none() {
            let stuck = "The rebase stopped, and is still under way. End it with `git rebase --abort`.";
            self.call(["rebase", "--abort"]).run_with_hooks(stuck).await?;
        }
        if conflicts.is_empty() { Err(error) } else { Ok(conflicts) }
    }

    /// A rebase leaves out merge commits, and with them whatever was changed in one, as by an amend.
    pub async fn rebase_warnings(&self, since: &str) -> Result<Vec<String>> {
        let merges = self.call(["rev-list", "--first-parent", "--merges", "HEAD", "--not", since, "--"]);
        let mut warnings = Vec::new();
        for merge in merges.text().await?.lines() {
            let show = ["show", "--remerge-diff", "--no-show-signature", "--format=", "--name-only", "-z"];
            let changed = self.call(show).arg(merge).arg("--").bytes().await?;
            warnings.extend(records(&changed).map(path_of).map(|path| {
                format!("{path} was edited in the merge commit {merge:.7}, and a rebase drops that edit.")
            }));
        }
        Ok(warnings)
    }

    /// The upstream's commit, if it has work that the branch never had, such as a reviewer's.
    pub async fn unseen_work(&self, branch: &str, upstream: &Upstream) -> Result<Option<String>> {
        match self.commit_of(&upstream.tracking).await? {
            Some(tip) if !self.once_had(branch, &tip).await? => Ok(Some(tip)),
            _ => Ok(None),
        }
    }

    /// Whether the commit is in the branch now, or was before the branch was rewritten.
    pub(crate) async fn once_had(&self, branch: &str, commit: &str) -> Result<bool> {
        if self.commit_of(commit).await?.is_none() {
            return Ok(false);
        }
        let name = head_ref(branch);
        let earlier = self.call(["rev-list", "--walk-reflogs", &name, "--"]).text().await?;
        let without: String = earlier.lines().chain([&*name]).map(|tip| format!("^{tip}\n")).collect();
        let beyond =
            self.call(["rev-list", "--max-count=1", "--stdin", commit, "--"]).input(without.as_bytes())?;
        Ok(beyond.text().await?.is_empty())
    }
}
