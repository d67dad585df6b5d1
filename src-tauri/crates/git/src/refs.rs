//! Branches and commits, by name.

use reins_types::{ErrorCode, Result, task::Bases};

use crate::Git;

const HEADS: &str = "refs/heads/";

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

    /// Git itself refuses to delete a branch that is checked out.
    pub async fn delete_if_merged(&self, branch: &str, base: &str) -> Result<()> {
        if let (Some(tip), Some(base)) = (self.branch_commit(branch).await?, self.base_commit(base).await?)
            && self.divergence(&base, &tip).await?.1 == 0
        {
            self.call(["branch", "--delete", "--force", "--", branch]).bytes().await?;
        }
        Ok(())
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
        let (head, branch, branches) =
            tokio::try_join!(self.commit_of("HEAD"), self.current_branch(), self.branches())?;
        let head = head.ok_or_else(|| {
            ErrorCode::Invalid.with(format!(
                "{} has no commit yet for a task to start from. Make a first commit, or work in place.",
                self.folder.display()
            ))
        })?;
        Ok(Bases { current: branch.unwrap_or_else(|| short(&head)), branches })
    }

    /// The commits that only `base` has, and those that only `head` has.
    pub(crate) async fn divergence(&self, base: &str, head: &str) -> Result<(u32, u32)> {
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
