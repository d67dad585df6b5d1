//! What a task is compared with, and whether its work has reached its base.
//!
//! A base is a local branch, but work often lands on the remote first. So the base's upstream counts too.

use reins_types::Result;

use crate::{Git, merge::MergedTree, refs::head_ref, remote::LocalBranch, run::records};

/// How many of the base's commits are tried as the one that brought a task's changes.
const MAX_TRIED: usize = 20;
const MAX_PATHS: usize = 50;
/// How far a server's clock may be behind this machine's.
const CLOCK_SLACK: i64 = 24 * 60 * 60;

impl Git {
    /// The base's commit, or its upstream's where the base is merely behind. If the two have diverged, it is the one
    /// that has more of `head`.
    pub async fn base_tip(&self, base: &str, head: &str) -> Result<Option<String>> {
        let Some(LocalBranch { commit: ours, upstream, is_level }) = self.local_branch(base).await? else {
            return self.commit_of(base).await;
        };
        let Some(upstream) = upstream.filter(|_| !is_level) else { return Ok(Some(ours)) };
        let Some(theirs) = self.commit_of(&upstream.tracking).await? else { return Ok(Some(ours)) };
        let follows_upstream = match self.divergence(&theirs, &ours).await? {
            (0, _) => false,
            (_, 0) => true,
            _ => self.divergence(&theirs, head).await?.1 < self.divergence(&ours, head).await?.1,
        };
        Ok(Some(if follows_upstream { theirs } else { ours }))
    }

    /// After a squash, the base has the changes of `landed` but not that commit. What follows it is then compared
    /// with it, until the branch is updated from the base.
    pub async fn compared_with(&self, base: String, landed: Option<&str>, head: &str) -> Result<String> {
        let Some(landed) = landed else { return Ok(base) };
        // The commit may have been pruned.
        if !self.is_ancestor(landed, head).await.unwrap_or(false) || self.is_ancestor(landed, &base).await? {
            return Ok(base);
        }
        let is_updated = match self.merge_base(&base, head).await? {
            Some(fork) => !self.is_ancestor(&fork, landed).await?,
            None => true,
        };
        Ok(if is_updated || self.is_merging().await? { base } else { landed.to_owned() })
    }

    /// What to merge with in place of a commit that got the changes of `landed` by a squash. It has the same files,
    /// and `landed` as a second parent, so that git does not take later edits of those lines for conflicts.
    pub async fn joined(&self, commit: &str, landed: Option<&str>) -> Result<String> {
        let since = self.compared_with(commit.to_owned(), landed, "HEAD").await?;
        if since == commit || self.unmerged(commit, &since).await? > 0 {
            return Ok(commit.to_owned());
        }
        let (tree, message) = (format!("{commit}^{{tree}}"), "Merge the commits that were squashed");
        self.call(["commit-tree", self.signing().await?, "-p", commit, "-p", &since, "-m", message, &tree])
            .text()
            .await
    }

    /// The newest commit of the checked-out branch's own work that the base has, by a merge, a squash or a rebase.
    /// The branch began at `start`.
    pub async fn landed_in(&self, base: &str, start: &str) -> Result<Option<String>> {
        let (Some(head), Some(branch)) = (self.commit_of("HEAD").await?, self.current_branch().await?) else {
            return Ok(None);
        };
        let (behind, ahead) = self.divergence(base, &head).await?;
        if ahead == 0 {
            return if head == start { Ok(None) } else { self.merged_work(base, &branch, head).await };
        }
        // More may have been committed since the push that was merged.
        let pushed = self.commit_of("@{upstream}").await.ok().flatten().filter(|pushed| *pushed != head);
        for commit in [head].into_iter().chain(pushed).filter(|_| behind > 0) {
            if self.is_ancestor(&commit, "HEAD").await? && self.was_squashed(base, &commit).await? {
                return Ok(Some(commit));
            }
        }
        Ok(None)
    }

    /// The base has all of `head`, as it also would if the branch had only been updated from it.
    async fn merged_work(&self, base: &str, branch: &str, head: String) -> Result<Option<String>> {
        let line = ["rev-list", "--first-parent", "--parents", base, "--not", &head, "--"];
        let line = self.call(line).text().await?;
        if line.lines().any(|commits| commits.split(' ').skip(2).any(|merged| merged == head)) {
            return Ok(Some(head));
        }
        let log =
            ["log", "--walk-reflogs", "--no-show-signature", "--format=%H %gs", &head_ref(branch), "--"];
        let log = self.call(log).text().await?;
        let mut entries = log.lines().filter_map(|entry| entry.split_once(' '));
        match entries.find(|(_, action)| action.starts_with("commit")) {
            Some((commit, _)) if self.is_ancestor(commit, base).await? => Ok(Some(commit.to_owned())),
            _ => Ok(None),
        }
    }

    /// How many commits of `head` the base lacks. None, if it got their changes by a squash or rebase.
    pub async fn unmerged(&self, base: &str, head: &str) -> Result<u32> {
        let (_, ahead) = self.divergence(base, head).await?;
        let has_all =
            ahead == 0 || self.has_all_of(base, head).await? || self.was_squashed(base, head).await?;
        Ok(if has_all { 0 } else { ahead })
    }

    /// The base may have changed the same lines again since, so its earlier commits are tried too.
    async fn was_squashed(&self, base: &str, head: &str) -> Result<bool> {
        let Some(fork) = self.merge_base(base, head).await? else { return Ok(false) };
        let changed = self.call(["diff-tree", "-r", "--name-only", "-z", &fork, head, "--"]).bytes().await?;
        let paths = Vec::from_iter(records(&changed).take(MAX_PATHS).map(crate::paths::path_of));
        if paths.is_empty() {
            return Ok(false);
        }
        let made = self.call(["rev-list", "--max-count=1", "--no-commit-header", "--format=%at", head, "--"]);
        let since = format!("--max-age={}", (made.text().await?.parse().unwrap_or(0) - CLOCK_SLACK).max(0));
        let touching = self.call(["rev-list", "--first-parent", "--reverse", &since, base, "--not", &fork]);
        let touching = touching.paths(paths.iter().map(String::as_str)).text().await?;
        for commit in
            touching.lines().next().map(|_| base).into_iter().chain(touching.lines().take(MAX_TRIED))
        {
            if self.has_all_of(commit, head).await? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// A merge alone would miss that `head` has taken back a part of what the commit got by a squash.
    async fn has_all_of(&self, commit: &str, head: &str) -> Result<bool> {
        if !self.adds_nothing(commit, head).await? {
            return Ok(false);
        }
        let earlier = self.call(["rev-list", "--first-parent", "--skip=1", head, "--not", commit, "--"]);
        for earlier in earlier.text().await?.lines().take(MAX_TRIED) {
            if !self.adds_nothing(commit, earlier).await? {
                continue;
            }
            let join =
                ["-c", "user.name=Reins", "-c", "user.email=reins@localhost", "commit-tree", "--no-gpg-sign"];
            let join = self.call(join.into_iter().chain(["-p", commit, "-p", earlier, "-m", "Trial"]));
            if !self.adds_nothing(&join.arg(format!("{commit}^{{tree}}")).text().await?, head).await? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Whether merging `head` would leave the commit's files as they are.
    async fn adds_nothing(&self, commit: &str, head: &str) -> Result<bool> {
        let Ok(MergedTree { tree, conflicts }) = self.merged_tree(commit, head).await else {
            return Ok(false);
        };
        Ok(conflicts.is_empty()
            && tree == self.call(["rev-parse", &format!("{commit}^{{tree}}")]).text().await?)
    }
}
