//! Fetching, and bringing a task up to date. No lock is held while a remote is waited for.

use std::time::Duration;

use reins_git::{Git, Upstream};
use reins_types::{
    Error, ErrorCode, Result,
    pull_request::PullRequestState,
    review::{Merge, Update},
    task::{Task, TaskId},
};

use super::{
    Tasks,
    finish::outcome,
    landing::{base_of, tip_of},
    review::require_accepted,
};

/// Where the person waits for something else, such as a new task.
pub const BRIEF_FETCH: Duration = Duration::from_secs(4);
/// Where fetching is what they asked for.
pub const FULL_FETCH: Duration = Duration::from_secs(30);

#[derive(Clone, Copy)]
pub enum UpdateMethod<'a> {
    Merge,
    /// With the warnings that the person has accepted.
    Rebase(Option<&'a str>),
}

/// What the remotes had for a task.
pub struct Fetched {
    task: TaskId,
    git: Git,
    /// The task's own branch there.
    own: Option<Upstream>,
    /// The commit of its pull request from a fork, if the author has pushed more.
    from_fork: Option<String>,
    /// Why a remote could not be asked.
    offline: Option<String>,
}

impl Tasks {
    pub async fn fetch_for_update(&self, id: &str) -> Result<Fetched> {
        let task = self.follow_branch(id).await?;
        let git = self.acting_in(&task.worktree).await?.git;
        let own = git.upstream_of(&task.branch).await?.filter(|upstream| upstream.branch == task.branch);
        // The remote may have deleted the task's branch, which is no fault.
        let fetch_own = async { git.fetch_branch(own.as_ref()?, FULL_FETCH).await.ok().and(own.clone()) };
        let (base, own, from_fork) = tokio::join!(
            fetch_upstream(&git, &task.base, FULL_FETCH),
            fetch_own,
            git.unseen_in_pull_request(&task.branch, FULL_FETCH)
        );
        let offline = base.as_ref().err().or(from_fork.as_ref().err());
        let offline = offline.map(|error| went_on(error, "The update used what was fetched earlier."));
        // The base may now have the task's work.
        self.changes(&task.worktree).await?;
        Ok(Fetched { task: task.id, git, own, from_fork: from_fork.ok().flatten(), offline })
    }

    /// Reins starts the merge, since an agent's sandbox may let it edit files but not write to git's own.
    pub async fn update(&self, fetched: Fetched, method: UpdateMethod<'_>) -> Result<Update> {
        let Fetched { task: id, git, own, from_fork, offline } = fetched;
        // The person has not seen these commits, and a hook may run what they say.
        let git = if from_fork.is_some() { git.without_hooks() } else { git };
        let _lock = self.lock_checkout(&self.db.task(&id)?.worktree).await;
        let task = self.db.task(&id)?;
        if let UpdateMethod::Rebase(accepted) = method {
            let dropped = git.rebase_warnings(&base_of(&git, &task).await?).await?;
            require_accepted(&[self.all_writers(&task, &git).await?, dropped].concat(), accepted)?;
        }
        let (mut done, mut unseen) = (Vec::new(), from_fork.map(|tip| ("the pull request".to_owned(), tip)));
        if let Some(own) = own
            && let Some(tip) = git.unseen_work(&task.branch, &own).await?
            && is_task_branch(&git, &task, &tip).await?
        {
            unseen = Some((own.name().to_owned(), tip));
        }
        if let Some((name, tip)) = unseen {
            match take(&git, method, &name, [&tip, &tip]).await? {
                (Merge::Merged, summary) => done.push(summary),
                (merge, summary) => return Ok(Update { merge, summary, offline }),
            }
        }
        let tip = tip_of(&git, &task, "HEAD").await?;
        let since = already_in(&git, &task, &tip).await?;
        let (name, caveat) = source(&git, &task, &tip).await?;
        // If all of the task's commits were squashed into the base, a rebase leaves it with none.
        let is_all_squashed = since != tip && git.commit_of("HEAD").await?.as_ref() == Some(&since);
        let method = if is_all_squashed { UpdateMethod::Rebase(None) } else { method };
        let (merge, summary) = take(&git, method, &name, [&tip, &since]).await?;
        done.extend([summary].into_iter().chain(caveat));
        Ok(Update { merge, summary: done.join(" "), offline })
    }
}

/// Fetches what the branch follows, if anything. That the remote no longer has it is no failure.
pub async fn fetch_upstream(git: &Git, branch: &str, limit: Duration) -> Result<()> {
    let Some(upstream) = git.upstream_of(branch).await? else { return Ok(()) };
    match git.fetch_branch(&upstream, limit).await {
        Err(error) if error.code == ErrorCode::NotFound => Ok(()),
        fetched => fetched,
    }
}

/// The error, with what was done despite it at the end of its first line.
pub(super) fn went_on(error: &Error, instead: &str) -> String {
    let (first, output) = error.message.split_once('\n').unwrap_or((&error.message, ""));
    format!("{first} {instead}\n{output}").trim_end().to_owned()
}

/// The commit up to which the task's work can be left to the base at `tip`. A pull request may have been merged where
/// the base has not followed yet, as with a fork of one's own, and a rebase must then keep its commits.
async fn already_in(git: &Git, task: &Task, tip: &str) -> Result<String> {
    let since = base_of(git, task).await?;
    let merged = task.pull_request.as_ref().filter(|known| known.state == PullRequestState::Merged);
    for commit in [&since].into_iter().chain(merged.map(|known| &known.head)) {
        if git.is_ancestor(&since, commit).await.unwrap_or(false) && git.unmerged(tip, commit).await? == 0 {
            return Ok(since.clone());
        }
    }
    Ok(tip.to_owned())
}

/// A remote branch that merely has the same name shares none of the task's commits.
async fn is_task_branch(git: &Git, task: &Task, tip: &str) -> Result<bool> {
    let Some(shared) = git.merge_base(tip, "HEAD").await? else { return Ok(false) };
    let follows = git.commit_of("@{upstream}").await.ok().flatten().as_deref() == Some(tip);
    Ok(follows || !git.is_ancestor(&shared, &tip_of(git, task, "HEAD").await?).await?)
}

/// The name of the branch that is at `tip`, and a word on the other one if the base and its upstream have diverged.
async fn source(git: &Git, task: &Task, tip: &str) -> Result<(String, Option<String>)> {
    let (base, ours) = (&task.base, git.branch_commit(&task.base).await?);
    let Some((ours, upstream)) = ours.zip(git.upstream_of(base).await?) else {
        return Ok((base.clone(), None));
    };
    let Some(theirs) = git.commit_of(upstream.name()).await? else { return Ok((base.clone(), None)) };
    let (taken, other, commit) =
        if theirs == tip { (upstream.name(), &**base, ours) } else { (&**base, upstream.name(), theirs) };
    let caveat = (!git.is_ancestor(&commit, tip).await?)
        .then(|| format!("{other} has diverged from {taken}, and was left out. Pull {base} to get both."));
    Ok((taken.to_owned(), caveat))
}

/// Brings in `tip`, which is the branch `name`. A rebase moves the commits that follow `since`.
async fn take(
    git: &Git,
    method: UpdateMethod<'_>,
    name: &str,
    [tip, since]: [&str; 2],
) -> Result<(Merge, String)> {
    let (behind, _) = git.divergence(tip, "HEAD").await?;
    if behind == 0 && git.commit_of("MERGE_HEAD").await?.is_none() {
        return Ok((Merge::Merged, format!("The task already has all of {name}.")));
    }
    let files = match method {
        UpdateMethod::Merge => git.update_from(name, &git.joined(tip, Some(since)).await?).await?,
        UpdateMethod::Rebase(_) => git.rebase(tip, since).await?,
    };
    let commits = super::count(behind as usize, "commit");
    let summary = match (method, files.is_empty()) {
        (UpdateMethod::Merge, true) => format!("Merged {commits} of {name} into the task."),
        (UpdateMethod::Rebase(_), true) => format!("Rebased the task on {name}, which had {commits} more."),
        (UpdateMethod::Merge, false) => format!("Updating from {name} left conflicts in the task's files."),
        (UpdateMethod::Rebase(_), false) => {
            format!("Rebasing on {name} met conflicts, so nothing was changed.")
        }
    };
    Ok((outcome(name, files), summary))
}
