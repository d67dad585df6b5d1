//! Merging a pull request, noticing that it has been merged, and tidying up after it.

use reins_github::Status;
use reins_types::{
    ErrorCode, Result,
    commands::MergePullRequest,
    pull_request::{MergeMethod, MergeObstacle, PullRequest, PullRequestState, ReviewDecision},
    task::{Task, TaskState},
};

use super::{PullRequests, create::base_there, link_of};
use crate::tasks::{
    count,
    remove::UnmergedWork,
    review::require_accepted,
    update::{BRIEF_FETCH, fetch_upstream},
};

impl PullRequests {
    pub async fn mark_ready(&self, id: &str) -> Result<PullRequest> {
        let status = self.require(id).await?;
        if status.pull_request.state != PullRequestState::Draft {
            return Ok(status.pull_request);
        }
        self.gh().await.mark_ready(&status).await?;
        Ok(self.require(id).await?.pull_request)
    }

    pub async fn merge(&self, params: MergePullRequest) -> Result<PullRequest> {
        let MergePullRequest { task: id, method, head, accepted } = params;
        let _lock = self.tasks.lock_checkout(format!("pull request {id}")).await;
        let status = self.require(&id).await?;
        let (known, task) = (&status.pull_request, self.tasks.db.task(&id)?);
        if known.state == PullRequestState::Merged {
            return Ok(status.pull_request);
        }
        let method = require_mergeable(&status, method, head.as_deref())?;
        require_accepted(
            &[warnings(known), self.work_left_out(&task, known).await?].concat(),
            accepted.as_deref(),
        )?;
        self.gh().await.merge(&status, method).await?;
        // It is merged, even if GitHub cannot be asked again or is slow to say so.
        let merged = PullRequest { state: PullRequestState::Merged, obstacle: None, ..status.pull_request };
        self.store(&id, merged, std::time::Instant::now()).await
    }

    /// Removes the task, and deletes its branch here and on GitHub. Returns what was done.
    pub async fn tidy(&self, id: &str) -> Result<String> {
        let known = self.require(id).await?.pull_request;
        if known.state != PullRequestState::Merged {
            return Err(ErrorCode::Invalid.with(format!("#{} has not been merged.", known.number)));
        }
        let task = self.tasks.db.task(id)?;
        self.note_merge(&task, &known).await?;
        let task = self.tasks.remove_task(id, UnmergedWork::Refuse).await?;
        let deleted = match link_of(&task).filter(|_| !task.keeps_remote_branch) {
            Some(link) => self.gh().await.delete_branch(&link).await,
            None => Ok(None),
        };
        let pushed = self.state.lock().pushed.remove(id);
        if let (Ok(Some(_)), Some(pushed)) = (&deleted, pushed) {
            self.tasks.git(&task.repository).await.forget_pushed(&pushed).await.ok();
        }
        let done = match deleted {
            Ok(Some(branch)) => format!("Removed the task, and deleted {branch} on GitHub."),
            Ok(None) => "Removed the task.".to_owned(),
            Err(error) => format!("Removed the task. Its branch stays on GitHub. {error}"),
        };
        Ok([done].into_iter().chain(task.notice).collect::<Vec<_>>().join("\n"))
    }

    /// Fetches the base, and records how much of the task's work has reached it. Git alone cannot always tell that
    /// after a squash.
    pub(super) async fn note_merge(&self, task: &Task, merged: &PullRequest) -> Result<()> {
        if matches!(task.state, TaskState::Removed | TaskState::Missing) {
            return Ok(());
        }
        let git = self.tasks.acting_in(&task.worktree).await?.git;
        fetch_upstream(&git, &task.base, BRIEF_FETCH).await.ok();
        if git.commit_of(&merged.head).await?.is_none() {
            let remote = &self.on_github(&git).await?[0].0.name;
            git.fetch(remote, &format!("refs/pull/{}/head", merged.number), BRIEF_FETCH).await.ok();
        }
        let landed = git.merge_base(&merged.head, "HEAD").await.ok().flatten().filter(|it| *it != task.start);
        if landed.is_none() || base_there(&git, task).await? != merged.base {
            return Ok(());
        }
        let task = self.tasks.worktrees.update(&task.id, |task| task.landed = landed)?;
        let changes = self.tasks.changes(&task.worktree).await?;
        if changes.ahead == 0 && changes.uncommitted == 0 { self.tasks.mark_merged(&task) } else { Ok(()) }
    }

    async fn work_left_out(&self, task: &Task, known: &PullRequest) -> Result<Vec<String>> {
        let git = self.tasks.reviewed(&task.worktree).await?.git;
        let files = git.uncommitted().await?;
        let mut warnings = self.tasks.writers(task)?;
        warnings.extend((files > 0).then(|| format!("The task has {}.", count(files, "uncommitted file"))));
        let (unseen, unpushed) = match git.commit_of(&known.head).await? {
            Some(head) => git.divergence(&head, "HEAD").await?,
            None => (1, 0),
        };
        let unpushed = (unpushed > 0).then(|| count(unpushed as usize, "commit"));
        warnings
            .extend(unpushed.map(|commits| format!("The task has {commits} that the pull request lacks.")));
        warnings.extend(
            (unseen > 0).then(|| format!("The pull request is at {:.7}, which the task lacks.", known.head)),
        );
        Ok(warnings)
    }
}

/// Returns the method to use. `shown` is the commit that the person saw.
fn require_mergeable(
    status: &Status,
    method: Option<MergeMethod>,
    shown: Option<&str>,
) -> Result<MergeMethod> {
    let PullRequest { number, state, base, head, obstacle, .. } = &status.pull_request;
    let method = method.or(status.methods.first().copied()).filter(|method| status.methods.contains(method));
    let problem = match (state, obstacle, method) {
        (PullRequestState::Closed, ..) => format!("#{number} has been closed."),
        (PullRequestState::Draft, ..) => format!("#{number} is a draft. Mark it as ready first."),
        (_, Some(MergeObstacle::Conflicts), _) => {
            format!("#{number} conflicts with {base}. Update the task, and push.")
        }
        _ if shown.is_some_and(|shown| shown != head) => {
            format!("#{number} has had new commits since it was shown.")
        }
        (.., None) => "The repository does not allow that way of merging.".to_owned(),
        (.., Some(method)) => return Ok(method),
    };
    Err(ErrorCode::Invalid.with(format!("{problem} Nothing was merged.")))
}

/// An administrator's merge goes through whatever the base's rules say, so Reins says it first.
fn warnings(known: &PullRequest) -> Vec<String> {
    let checks = known.checks.as_ref().filter(|checks| checks.failed + checks.running > 0);
    let review = match known.review {
        Some(ReviewDecision::ChangesRequested) => Some("A reviewer has asked for changes."),
        Some(ReviewDecision::ReviewRequired) => Some("It has not had the review that it needs."),
        Some(ReviewDecision::Approved) | None => None,
    };
    let obstacle = match known.obstacle {
        Some(MergeObstacle::Behind) => {
            Some(format!("It lacks commits of {} that it is required to have.", known.base))
        }
        Some(MergeObstacle::Blocked) => Some(format!("The rules of {} are not met.", known.base)),
        Some(MergeObstacle::Conflicts) | None => None,
    };
    let checks = checks.map(|checks| format!("{}.", checks.summary));
    [checks, review.map(str::to_owned), obstacle, known.stale.clone()].into_iter().flatten().collect()
}
