//! Pushing a branch under its own name, never by force.

use std::collections::BTreeSet;

use reins_types::{ErrorCode, Result};

use crate::{Git, paths::path_of, refs::head_ref, run::records};

/// Where the checked-out branch would be pushed.
pub struct Destination {
    remote: String,
    branch: String,
    /// Empty if the branch follows no other yet.
    upstream: String,
}

impl Git {
    pub async fn destination(&self) -> Result<Destination> {
        let branch = self.current_branch().await?.ok_or_else(|| {
            ErrorCode::Invalid
                .with("No branch is checked out, so there is none to push. Switch to one first.")
        })?;
        let format = "--format=%(push:remotename)\t%(upstream)";
        let configured = self.call(["for-each-ref", format, &head_ref(&branch)]).text().await?;
        let (preferred, upstream) = configured.split_once('\t').unwrap_or_default();
        let remotes = self.call(["remote"]).text().await?;
        let known =
            [preferred, "origin"].into_iter().find(|name| remotes.lines().any(|remote| remote == *name));
        let only = Some(remotes.as_str()).filter(|remotes| remotes.lines().count() == 1);
        let remote = known.or(only).ok_or_else(|| {
            ErrorCode::Invalid
                .with("There is no remote named origin to push to. Add one with `git remote add`.")
        })?;
        Ok(Destination { remote: remote.to_owned(), branch, upstream: upstream.to_owned() })
    }

    /// Returns the remote branch's name.
    pub async fn push(&self, Destination { remote, branch, upstream }: &Destination) -> Result<String> {
        let name = head_ref(branch);
        let words = ["push", "--quiet"].into_iter().chain(upstream.is_empty().then_some("--set-upstream"));
        let push = self.call(words).arg("--").arg(remote).arg(format!("{name}:{name}"));
        push.run_with_hooks(&format!("{branch} was not pushed to {remote}.")).await?;
        Ok(format!("{remote}/{branch}"))
    }

    /// Warnings to show before a task is pushed. The task began at `start`, and is compared with `base`.
    pub async fn push_warnings(&self, to: &Destination, base: &str, start: &str) -> Result<Vec<String>> {
        let Destination { remote, branch, .. } = to;
        let (foreign, hidden) =
            tokio::try_join!(self.is_foreign(to, base, start), self.hidden_files(remote, base))?;
        let foreign = foreign.then(|| {
            format!(
                "{remote} already has a branch {branch}, which this task did not make. Pushing adds the task's \
                 commits to it. For a branch of its own, rename the task's with `git branch -m`."
            )
        });
        let hidden = hidden.iter().map(|path| {
            format!(
                "{path} is no longer among the changes, but a commit still holds it, and would be pushed."
            )
        });
        Ok(foreign.into_iter().chain(hidden).collect())
    }

    /// Whether the push would move a remote branch whose last commit is not one of the task's own.
    async fn is_foreign(
        &self,
        Destination { remote, branch, upstream }: &Destination,
        base: &str,
        start: &str,
    ) -> Result<bool> {
        let (name, url) = (head_ref(branch), self.call(["remote", "get-url", "--push", "--", remote]));
        let list = self.call(["ls-remote", "--"]).arg(url.text().await?).arg(&name);
        let listed = list.run_with_hooks_and_read(&format!("{branch} was not pushed to {remote}.")).await?;
        let tip = listed.lines().find_map(|line| line.strip_suffix(&name)?.strip_suffix('\t'));
        let Some(tip) = tip else { return Ok(false) };
        // The base's commits are not the task's own, unless the task pushed them before it was merged.
        let has_pushed = *upstream == format!("refs/remotes/{remote}/{branch}");
        let own = ["rev-list", "--first-parent", "HEAD", "--not", start].into_iter();
        let own = self.call(own.chain((!has_pushed).then_some(base))).arg("--").text().await?;
        // Git itself refuses to push over commits that the branch lacks.
        let forwards = self.call(["merge-base", "--is-ancestor", tip, "HEAD"]).output().await?;
        Ok(forwards.status.success() && !own.lines().any(|commit| commit == tip))
    }

    /// Files that unpushed commits wrote and that the review does not show, as after a discard.
    async fn hidden_files(&self, remote: &str, base: &str) -> Result<BTreeSet<String>> {
        let pushed = format!("--remotes={remote}");
        let unpushed = self.call(["rev-list", "HEAD", "--not", base, &pushed, "--"]).bytes().await?;
        let diff = ["diff-tree", "--stdin", "-r", "-z", "--name-only", "--no-commit-id", "--diff-filter=d"];
        let written = self.call(diff).input(&unpushed)?.bytes().await?;
        let shown = self.changed_since(&self.fork_point(Some(base)).await?).await?;
        Ok(records(&written).map(path_of).filter(|path| !shown.contains(path)).collect())
    }
}
