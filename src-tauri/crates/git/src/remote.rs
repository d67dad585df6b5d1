//! Fetching, and saying in plain words why a remote failed.

use std::time::Duration;

use reins_types::{Error, ErrorCode, Result};

use crate::{Git, refs::head_ref};

pub(crate) const REMOTES: &str = "refs/remotes/";
const RACED: [&str; 2] = ["cannot lock ref", "incorrect old value"];
const NO_SUCH_BRANCH: &str = "couldn't find remote ref";

/// What git, ssh and forges write, in lower case, and what it means. The first match wins.
const CAUSES: [(&[&str], &str); 6] = [
    (
        &[
            "terminal prompts disabled",
            "could not read username",
            "could not read password",
            "authentication failed",
        ],
        "The remote wants a password, and git cannot ask for one here. Set up a credential helper.",
    ),
    (
        &["permission denied (", "too many authentication failures"],
        "The remote accepted no key, and ssh cannot ask for a password here. Add your key with `ssh-add`.",
    ),
    (
        &["host key verification failed"],
        "Its host key is unknown or has changed. Run `git fetch` in a terminal.",
    ),
    (
        &["protected branch", "repository rule violations", "branch is protected"],
        "The branch is protected. Push another branch, and open a pull request.",
    ),
    (
        &["(fetch first)", "(non-fast-forward)", "(stale info)"],
        "It has commits that this branch lacks. Bring them in with Update or `git pull`, and push again.",
    ),
    (
        &[
            "could not resolve host",
            "connection refused",
            "failed to connect",
            "network is unreachable",
            "timed out",
        ],
        "The remote cannot be reached.",
    ),
];

/// A branch of a remote.
#[derive(Debug, Clone, PartialEq)]
pub struct Upstream {
    pub remote: String,
    /// Its name there.
    pub branch: String,
    /// The full name of the ref that remembers it here.
    pub(crate) tracking: String,
}

impl Upstream {
    pub fn new(remote: &str, branch: &str) -> Self {
        Self { remote: remote.into(), branch: branch.into(), tracking: format!("{REMOTES}{remote}/{branch}") }
    }

    /// Such as `origin/main`.
    pub fn name(&self) -> &str {
        self.tracking.strip_prefix(REMOTES).unwrap_or(&self.tracking)
    }
}

impl Git {
    /// Fetches one refspec, and never asks for a password. It fails with `NotFound` if the remote has no such ref.
    pub async fn fetch(&self, remote: &str, refspec: &str, limit: Duration) -> Result<()> {
        let bare = ["--no-tags", "--no-prune", "--no-recurse-submodules", "--no-write-fetch-head"];
        let fetch = self.call(["fetch", "--quiet", "--no-auto-maintenance"].into_iter().chain(bare));
        let failure = format!("Could not fetch from {remote}.");
        let fetched = fetch.arg("--").arg(remote).arg(refspec).run_within(limit, &failure).await;
        fetched.map(drop).map_err(|error| match error.message.contains(NO_SUCH_BRANCH) {
            true => ErrorCode::NotFound.with(error.message.replacen('\n', " It has no such branch.\n", 1)),
            false => explained(error),
        })
    }

    pub async fn fetch_branch(&self, upstream: &Upstream, limit: Duration) -> Result<()> {
        let refspec = format!("+{}:{}", head_ref(&upstream.branch), upstream.tracking);
        match self.fetch(&upstream.remote, &refspec, limit).await {
            // Another fetch moved the ref meanwhile, as when two tasks are made at once.
            Err(error) if RACED.iter().any(|sign| error.message.contains(sign)) => {
                self.fetch(&upstream.remote, &refspec, limit).await
            }
            fetched => fetched,
        }
    }

    pub async fn remotes(&self) -> Result<Vec<String>> {
        Ok(self.call(["remote"]).text().await?.lines().map(str::to_owned).collect())
    }

    /// `origin`, or else the only one.
    pub async fn default_remote(&self) -> Result<Option<String>> {
        let remotes = self.remotes().await?;
        Ok(remotes.iter().find(|name| *name == "origin" || remotes.len() == 1).cloned())
    }

    /// What a local branch follows, or the remote branch that a name such as `origin/main` stands for.
    pub async fn upstream_of(&self, name: &str) -> Result<Option<Upstream>> {
        if let Some(branch) = self.local_branch(name).await? {
            return Ok(branch.upstream);
        }
        let split =
            |remote: &String| Some(Upstream::new(remote, name.strip_prefix(remote)?.strip_prefix('/')?));
        Ok(self.remotes().await?.iter().filter_map(split).max_by_key(|upstream| upstream.remote.len()))
    }

    /// A branch that was never told what to follow is taken to follow its namesake on origin, if that is known.
    pub(crate) async fn local_branch(&self, name: &str) -> Result<Option<LocalBranch>> {
        let (own, namesake) = (head_ref(name), Upstream::new("origin", name));
        let format =
            "--format=%(refname) %(objectname) %(upstream) %(upstream:remoteref) %(upstream:remotename)";
        let listed = self.call(["for-each-ref", format, &own, &namesake.tracking]).text().await?;
        let row = |name: &str| listed.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(' '));
        let Some([commit, tracking, theirs, remote]) =
            row(&own).and_then(|row| <[&str; 4]>::try_from(Vec::from_iter(row.splitn(4, ' '))).ok())
        else {
            return Ok(None);
        };
        let followed = theirs.strip_prefix("refs/heads/").filter(|_| tracking.starts_with(REMOTES));
        let followed =
            followed.map(|branch| Upstream { tracking: tracking.into(), ..Upstream::new(remote, branch) });
        let known = row(&namesake.tracking);
        let upstream = followed.or_else(|| known.map(|_| namesake.clone()));
        let is_level =
            upstream.as_ref() == Some(&namesake) && known.is_some_and(|row| row.starts_with(commit));
        Ok(Some(LocalBranch { commit: commit.into(), upstream, is_level }))
    }

    /// Makes sure that there is a local branch for `name`, which may be one that only a remote has. A local one that
    /// is merely behind its upstream catches up. Fetch first. Returns the branch.
    pub async fn track(&self, name: &str, upstream: Option<&Upstream>) -> Result<String> {
        let exists = self.branch_commit(name).await?.is_some();
        let branch = upstream.filter(|_| !exists).map_or(name, |upstream| &upstream.branch);
        if let Some(folder) = self.checkouts_of(branch).await?.first() {
            return Err(ErrorCode::Invalid.with(format!(
                "{branch} is checked out in {}. Work there, or start a new branch from it.",
                folder.display()
            )));
        }
        let theirs = match upstream {
            Some(upstream) => self.commit_of(&upstream.tracking).await?,
            None => None,
        };
        match (self.branch_commit(branch).await?, upstream.zip(theirs)) {
            (None, None) => {
                return Err(
                    ErrorCode::NotFound.with(format!("There is no branch {name:?}, here or on a remote."))
                );
            }
            (None, Some((upstream, commit))) => {
                self.call(["branch", "--no-track", "--", branch, &commit]).bytes().await?;
                for (key, value) in [("remote", &upstream.remote), ("merge", &head_ref(branch))] {
                    self.call(["config", "--", &format!("branch.{branch}.{key}"), value]).bytes().await?;
                }
            }
            (Some(ours), Some((_, theirs))) if self.is_ancestor(&ours, &theirs).await? => {
                self.call(["update-ref", "-m", "Fast-forward", &head_ref(branch), &theirs, &ours])
                    .bytes()
                    .await?;
            }
            (Some(_), Some((upstream, theirs))) if !exists && !self.once_had(branch, &theirs).await? => {
                return Err(ErrorCode::Invalid.with(format!(
                    "Your branch {branch} has diverged from {}. Start from {branch} and update the task, or rename that branch.",
                    upstream.name()
                )));
            }
            (Some(_), _) => {}
        }
        Ok(branch.to_owned())
    }
}

pub(crate) struct LocalBranch {
    pub commit: String,
    pub upstream: Option<Upstream>,
    /// Its upstream is known to be at the same commit.
    pub is_level: bool,
}

/// Adds the cause to the error's first line, if git's output shows one.
pub(crate) fn explained(error: Error) -> Error {
    let Some((first, said)) = error.message.split_once('\n') else { return error };
    let lower = said.to_lowercase();
    match CAUSES.iter().find(|(signs, _)| signs.iter().any(|sign| lower.contains(sign))) {
        Some((_, cause)) => error.code.with(format!("{first} {cause}\n{said}")),
        None => error,
    }
}
