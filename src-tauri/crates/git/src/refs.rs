//! Branches and commits, by name.

use std::collections::HashSet;

use reins_types::{ErrorCode, Result, task::Bases};

use crate::{Git, remote::REMOTES};

const HEADS: &str = "refs/heads/";
const MAX_OFFERED: usize = 200;

pub(crate) fn head_ref(branch: &str) -> String {
    format!("{HEADS}{branch}")
}

fn short(commit: &str) -> String {
    commit.chars().take(12).collect()
}

impl Git {
    pub async fn commit_of(&self, name: &str) -> Result<Option<String>> {
        let commit = format!("{name}^{{commit}}");
        self.call(["rev-parse", "--quiet", "--verify", "--end-of-options", &commit]).maybe().await
    }

    pub async fn branch_commit(&self, branch: &str) -> Result<Option<String>> {
        self.commit_of(&head_ref(branch)).await
    }

    /// A name that means the same in every worktree, which `HEAD` or `@~2` would not.
    pub async fn lasting_name(&self, base: &str, commit: &str) -> Result<String> {
        if self.branches().await?.iter().any(|branch| branch == base) {
            return Ok(base.to_owned());
        }
        let full = self
            .call(["rev-parse", "--verify", "--symbolic-full-name", "--end-of-options", base])
            .text()
            .await?;
        Ok(full.splitn(3, '/').nth(2).map_or_else(|| short(commit), str::to_owned))
    }

    /// `base` is a commit. Git itself refuses to delete a branch that is checked out.
    pub async fn delete_if_merged(&self, branch: &str, base: &str) -> Result<()> {
        if let Some(tip) = self.branch_commit(branch).await?
            && self.unmerged(base, &tip).await? == 0
        {
            self.call(["branch", "--delete", "--force", "--", branch]).bytes().await?;
        }
        Ok(())
    }

    pub async fn rename_branch(&self, old: &str, new: &str) -> Result<()> {
        self.call(["branch", "--move", "--", old, new]).bytes().await.map(drop)
    }

    /// A commit is its own ancestor.
    pub async fn is_ancestor(&self, older: &str, newer: &str) -> Result<bool> {
        Ok(self.call(["merge-base", "--is-ancestor", older, newer]).maybe().await?.is_some())
    }

    pub async fn merge_base(&self, one: &str, other: &str) -> Result<Option<String>> {
        self.call(["merge-base", one, other]).maybe().await
    }

    pub(crate) async fn is_merging(&self) -> Result<bool> {
        Ok(self.commit_of("MERGE_HEAD").await?.is_some())
    }

    /// A branch comes before a tag of the same name, though git has it the other way round.
    pub async fn base_commit(&self, base: &str) -> Result<Option<String>> {
        match self.branch_commit(base).await? {
            None => self.commit_of(base).await,
            found => Ok(found),
        }
    }

    pub async fn current_branch(&self) -> Result<Option<String>> {
        let name = self.call(["symbolic-ref", "--quiet", "HEAD"]).maybe().await?;
        Ok(name.and_then(|name| name.strip_prefix(HEADS).map(str::to_owned)))
    }

    /// Whether `git branch -m` gave the branch its name, and it once had `old`.
    pub async fn was_renamed(&self, old: &str, branch: &str) -> Result<bool> {
        let log = ["log", "--walk-reflogs", "--no-show-signature", "--format=%gs", &head_ref(branch), "--"];
        let renamed = format!("Branch: renamed {} to ", head_ref(old));
        let has_entry = |log: String| log.lines().any(|entry| entry.starts_with(&renamed));
        Ok(self.branch_commit(old).await?.is_none() && self.call(log).text().await.is_ok_and(has_entry))
    }

    pub(crate) async fn branches(&self) -> Result<Vec<String>> {
        let list = ["for-each-ref", "--sort=-committerdate", "--format=%(refname:lstrip=2)", HEADS];
        Ok(self.call(list).text().await?.lines().map(str::to_owned).collect())
    }

    pub async fn bases(&self) -> Result<Bases> {
        let (head, branch, branches, existing) = tokio::try_join!(
            self.commit_of("HEAD"),
            self.current_branch(),
            self.branches(),
            self.free_branches()
        )?;
        let head = head.ok_or_else(|| {
            ErrorCode::Invalid.with(format!(
                "{} has no commit yet for a task to start from. Make a first commit, or work in place.",
                self.folder.display()
            ))
        })?;
        Ok(Bases { current: branch.unwrap_or_else(|| short(&head)), branches, existing })
    }

    /// The branches that no checkout has, with those that only a remote has. The most recently changed come first.
    async fn free_branches(&self) -> Result<Vec<String>> {
        let format = "--format=%(refname) %(symref)%(worktreepath)";
        let listed =
            self.call(["for-each-ref", "--sort=-committerdate", format, HEADS, REMOTES]).text().await?;
        let rows = || listed.lines().filter_map(|row| row.split_once(' '));
        let local: HashSet<_> = rows().filter_map(|(name, _)| name.strip_prefix(HEADS)).collect();
        let is_only_remote =
            |name: &&str| name.split_once('/').is_some_and(|(_, name)| !local.contains(name));
        let free = rows().filter(|(_, held)| held.is_empty()).filter_map(|(name, _)| {
            name.strip_prefix(HEADS).or_else(|| name.strip_prefix(REMOTES).filter(is_only_remote))
        });
        Ok(free.take(MAX_OFFERED).map(str::to_owned).collect())
    }

    /// The commits that only `base` has, and those that only `head` has.
    pub async fn divergence(&self, base: &str, head: &str) -> Result<(u32, u32)> {
        let counts = self
            .call(["rev-list", "--left-right", "--count", &format!("{base}...{head}"), "--"])
            .text()
            .await?;
        let mut counts = counts.split('\t').map(|count| count.parse().unwrap_or_default());
        Ok((counts.next().unwrap_or_default(), counts.next().unwrap_or_default()))
    }

    /// What the checkout is compared with: where it left the base, or else its last commit, or else nothing.
    pub(crate) async fn fork_point(&self, base: Option<&str>) -> Result<String> {
        let point = match base {
            Some(base) => {
                // During a merge, the changes that come from the base must not be listed as the task's.
                let merging = self.is_merging().await?.then_some("MERGE_HEAD");
                self.call(["merge-base", base, "HEAD"].into_iter().chain(merging)).maybe().await?
            }
            None => self.commit_of("HEAD").await?,
        };
        match point {
            Some(point) => Ok(point),
            None => self.call(["hash-object", "-t", "tree", "--stdin"]).text().await,
        }
    }
}
