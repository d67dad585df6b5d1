//! What pull requests need of git: where the remotes are, what has been pushed, and a fork's branch.

use std::time::Duration;

use reins_types::{ErrorCode, Result};

use crate::{
    Git, Upstream,
    refs::head_ref,
    remote::{REMOTES, explained},
};

pub struct Remote {
    pub name: String,
    /// As it is configured.
    pub url: String,
    /// After `insteadOf`, which may turn a short form into a host, or a host into a mirror.
    pub rewritten: String,
}

/// A branch as a remote was last seen to have it.
#[derive(Clone, PartialEq)]
pub struct PushedBranch {
    pub remote: String,
    pub branch: String,
    pub commit: String,
}

impl Git {
    /// With no hook at all. Even one in git's own folder may run what the checkout's files tell it to.
    pub fn without_hooks(self) -> Self {
        Self { runs_hooks: false, ..self }
    }

    /// In the order in which `gh` takes them for the one that pull requests go to: the choice of
    /// `gh repo set-default`, then `upstream`, `github` and `origin`.
    pub async fn ranked_remotes(&self) -> Result<Vec<Remote>> {
        let listed =
            self.call(["config", "--get-regexp", r"^remote\..*\.(url|gh-resolved)$"]).maybe().await?;
        let listed = listed.unwrap_or_default();
        let setting =
            |key: String| listed.lines().find_map(|line| line.strip_prefix(&key)?.strip_prefix(' '));
        let mut remotes = Vec::new();
        for name in self.remotes().await? {
            let Some(url) = setting(format!("remote.{name}.url")) else { continue };
            let rewritten = self.call(["remote", "get-url", "--", &name]).text().await?;
            remotes.push(Remote { name, url: url.to_owned(), rewritten });
        }
        remotes.sort_by_key(|Remote { name, .. }| {
            let is_chosen = setting(format!("remote.{name}.gh-resolved")) == Some("base");
            std::cmp::Reverse((
                is_chosen,
                ["origin", "github", "upstream"].iter().position(|usual| usual == name),
            ))
        });
        Ok(remotes)
    }

    /// Those of the branches that any remote is known to have. It does not use the network.
    pub async fn pushed_branches(&self, branches: &[&str]) -> Result<Vec<PushedBranch>> {
        let list = self.call(["for-each-ref", "--format=%(objectname) %(refname:lstrip=2)"]);
        let list = branches.iter().fold(list, |list, branch| list.arg(format!("{REMOTES}*/{branch}")));
        let read = |line: &str| {
            let (commit, name) = line.split_once(' ')?;
            let (remote, branch) = name.split_once('/').filter(|(_, branch)| branches.contains(branch))?;
            Some(PushedBranch { remote: remote.into(), branch: branch.into(), commit: commit.into() })
        };
        Ok(list.text().await?.lines().filter_map(read).collect())
    }

    /// For a branch that the remote has deleted.
    pub async fn forget_pushed(&self, PushedBranch { remote, branch, .. }: &PushedBranch) -> Result<()> {
        self.call(["update-ref", "-d", &format!("{REMOTES}{remote}/{branch}")]).bytes().await.map(drop)
    }

    /// The messages of the commits that the base lacks, oldest first, without merges.
    pub async fn messages_since(&self, base: &str) -> Result<Vec<String>> {
        let list = ["rev-list", "--reverse", "--no-merges", "--no-commit-header", "--format=%B%x00"];
        let listed = self.call(list.into_iter().chain(["HEAD", "--not", base, "--"])).text().await?;
        Ok(listed.split_terminator('\0').map(|message| message.trim().to_owned()).collect())
    }

    /// Makes a branch of a remote's ref that is no branch there, such as `refs/pull/12/head`.
    pub async fn branch_from_ref(
        &self,
        branch: &str,
        remote: &str,
        name: &str,
        limit: Duration,
    ) -> Result<()> {
        self.fetch(remote, &format!("{name}:{}", head_ref(branch)), limit).await?;
        for (key, value) in [("remote", remote), ("merge", name)] {
            self.call(["config", "--", &format!("branch.{branch}.{key}"), value]).bytes().await?;
        }
        Ok(())
    }

    /// Fetches the pull request that [`Self::branch_from_ref`] made the branch of. Returns its commit, if it has work
    /// that the branch never had.
    pub async fn unseen_in_pull_request(&self, branch: &str, limit: Duration) -> Result<Option<String>> {
        let setting =
            async |key| self.call(["config", "--get", "--", &format!("branch.{branch}.{key}")]).maybe().await;
        let name = setting("merge").await?.filter(|name| name.starts_with("refs/pull/"));
        let Some((remote, name)) = setting("remote").await?.zip(name) else { return Ok(None) };
        // Among the remote's branches, it would be offered as a base like any other.
        let tracking = name.replacen("refs/", &format!("refs/reins/{remote}/"), 1);
        self.fetch(&remote, &format!("+{name}:{tracking}"), limit).await?;
        self.unseen_work(branch, &Upstream { tracking, ..Upstream::new(&remote, branch) }).await
    }

    /// Notes in the branch's own settings whose code it holds. That follows a rename, and outlasts the branch's task.
    pub async fn set_fork_owner(&self, branch: &str, owner: &str) -> Result<()> {
        self.call(["config", "--", &fork_key(branch), owner]).bytes().await.map(drop)
    }

    pub async fn fork_owner(&self, branch: &str) -> Result<Option<String>> {
        self.call(["config", "--get", "--", &fork_key(branch)]).maybe().await
    }

    /// Git itself refuses if it is checked out.
    pub async fn delete_branch(&self, branch: &str) -> Result<()> {
        self.call(["branch", "--delete", "--force", "--", branch]).bytes().await.map(drop)
    }

    /// As [`Self::push_warnings`], for [`Self::push_to_fork`].
    pub async fn fork_warnings(
        &self,
        url: &str,
        branch: &str,
        owner: &str,
        base: &str,
    ) -> Result<Vec<String>> {
        let failure = not_pushed(branch, owner);
        let Some(tip) = self.tip_at(url, branch, &failure).await? else {
            return Err(ErrorCode::NotFound.with(format!("{failure} That branch has been deleted.")));
        };
        if !self.is_ancestor(&tip, "HEAD").await.unwrap_or(false) {
            return Err(ErrorCode::GitFailed.with(format!(
                "{failure} It has commits that the task lacks. Bring them in with Update, and push again."
            )));
        }
        self.hidden_files(&tip, base).await
    }

    /// Pushes what is checked out to a branch of somebody else's, and so never by force.
    pub async fn push_to_fork(&self, url: &str, branch: &str, owner: &str) -> Result<()> {
        let push = self.call(["push", "--quiet", "--", url, &format!("HEAD:{}", head_ref(branch))]);
        push.run_with_hooks(&not_pushed(branch, owner)).await.map_err(explained)
    }
}

fn not_pushed(branch: &str, owner: &str) -> String {
    format!("Nothing was pushed to {branch} in {owner}'s fork.")
}

fn fork_key(branch: &str) -> String {
    format!("branch.{branch}.reins-fork")
}
