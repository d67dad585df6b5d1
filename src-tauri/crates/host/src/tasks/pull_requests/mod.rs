//! Tasks' pull requests on GitHub. What was last heard of one is kept in its task, so every client shows it without
//! a request of its own, and it outlasts the host.

mod create;
mod finish;
mod follow;
mod forks;
mod linked;
mod progress;
mod pushes;

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
    time::Instant,
};

use parking_lot::Mutex;
use reins_git::{Git, PushedBranch, Remote};
use reins_github::{Gh, Link, Repository, Status, comments_prompt, pace::Quotas};
use reins_types::{
    Error, ErrorCode, Result,
    app::AppEvent,
    pull_request::{Feedback, PullRequest, PullRequestDetails, PullRequestState},
    task::{Task, TaskId},
};
use tokio::sync::{Notify, broadcast, watch};

use crate::{feed::Feed, tasks::Tasks};
pub use create::{drafted_text, drafting_request};
pub(super) use forks::stranger_on;

pub struct PullRequests {
    tasks: Arc<Tasks>,
    /// Whoever watches it can be told of checks.
    app: Feed<AppEvent>,
    quotas: Arc<Quotas>,
    state: Mutex<State>,
    /// Has the background loop work out anew what is due.
    wake: Notify,
    /// Fires after each of its rounds. Its receivers are commands that wait for checks.
    rounds: watch::Sender<()>,
    /// Tasks whose checks have just ended.
    pub finished: broadcast::Sender<Task>,
}

#[derive(Default)]
struct State {
    /// When somebody last had all of them read.
    looked: Option<Instant>,
    /// The tasks for which something is under way on GitHub, and since when.
    followed: HashMap<TaskId, Instant>,
    /// Each task's branch, as a remote was last seen to have it.
    pushed: HashMap<TaskId, PushedBranch>,
    /// The commit that a task has pushed to a fork, until GitHub reports it.
    pushed_to_fork: HashMap<TaskId, String>,
    /// When the request behind each stored state was sent. A slow answer must not replace a newer one.
    asked: HashMap<TaskId, Instant>,
    /// Finished checks that no window has announced yet.
    unannounced: HashSet<TaskId>,
}

impl PullRequests {
    pub fn new(tasks: Arc<Tasks>, app: Feed<AppEvent>) -> Arc<Self> {
        let (quotas, state, wake, rounds) = Default::default();
        Arc::new(Self { tasks, app, quotas, state, wake, rounds, finished: broadcast::Sender::new(64) })
    }

    /// Asks GitHub now. `None`: the task has no pull request.
    pub async fn details(&self, id: &str) -> Result<Option<PullRequestDetails>> {
        let Some(status) = self.read(id).await? else { return Ok(None) };
        let (checks, comments) = (status.checks(), self.gh().await.threads(&status).await?);
        Ok(Some(PullRequestDetails {
            checks,
            comments,
            pull_request: status.pull_request,
            methods: status.methods,
        }))
    }

    pub async fn feedback(&self, id: &str, about: Feedback) -> Result<String> {
        let (status, gh) = (self.require(id).await?, self.gh().await);
        match about {
            Feedback::FailedChecks => gh.failures_prompt(&status).await,
            Feedback::Comments => comments_prompt(&status.pull_request, &gh.threads(&status).await?),
        }
    }

    /// True for the first caller after the task's checks have ended.
    pub fn claim_announcement(&self, id: &str) -> bool {
        self.state.lock().unannounced.remove(id)
    }

    async fn require(&self, id: &str) -> Result<Status> {
        let name = self.tasks.db.task(id)?.name;
        self.read(id)
            .await?
            .ok_or_else(|| ErrorCode::NotFound.with(format!("The task {name} has no pull request.")))
    }

    /// Finds the task's pull request if need be, reads it, and stores it.
    async fn read(&self, id: &str) -> Result<Option<Status>> {
        let task = self.tasks.db.task(id)?;
        self.note_pushes(std::slice::from_ref(&task)).await;
        let read = async {
            let found = match self.search_for(&task).await? {
                Some(search) => {
                    let found = self.gh().await.candidates(&[search.question()]).await?.pop().transpose()?;
                    search.pick(&found.unwrap_or_default())
                }
                None => None,
            };
            let Some(link) = found.or_else(|| link_of(&task)) else { return Ok(None) };
            self.read_link(id, &link).await.map(Some)
        };
        read.await.inspect_err(|error| self.note_failure(id, error))
    }

    async fn read_link(&self, id: &str, link: &Link) -> Result<Status> {
        let asked = Instant::now();
        let mut status = self.gh().await.status(link).await?;
        status.pull_request = self.store(id, status.pull_request, asked).await?;
        self.wake.notify_one();
        Ok(status)
    }

    /// Returns what the task then holds.
    async fn store(&self, id: &str, reported: PullRequest, asked: Instant) -> Result<PullRequest> {
        let before = self.tasks.db.task(id)?.pull_request;
        let (now, has_ended) = {
            let mut state = self.state.lock();
            if let Some(newer) =
                before.clone().filter(|_| state.asked.get(id).is_some_and(|last| *last > asked))
            {
                return Ok(newer);
            }
            state.asked.insert(id.to_owned(), asked);
            let (now, has_ended) = progress::next(before.as_ref(), reported, (self.tasks.now)());
            let is_new =
                before.as_ref().is_none_or(|before| before.head != now.head || !before.has_running_checks());
            if is_new && now.has_running_checks() {
                state.followed.insert(id.to_owned(), asked);
            }
            let is_young =
                state.followed.get(id).is_some_and(|since| since.elapsed() < reins_github::pace::GRACE);
            let pushed = state.pushed.get(id).map(|pushed| &pushed.commit).or(state.pushed_to_fork.get(id));
            let awaited = pushed.filter(|_| is_young).map(String::as_str);
            if progress::is_settled(&now, awaited, (self.tasks.now)()) {
                state.followed.remove(id);
                state.pushed_to_fork.remove(id);
            } else {
                state.followed.entry(id.to_owned()).or_insert(asked);
            }
            if has_ended {
                state.unannounced.insert(id.to_owned());
            }
            (now, has_ended)
        };
        let task = self.tasks.worktrees.update(id, |task| task.pull_request = Some(now.clone()))?;
        if now.state == PullRequestState::Merged
            && before.is_none_or(|before| before.state != now.state || before.url != now.url)
            && let Err(error) = self.note_merge(&task, &now).await
        {
            tracing::warn!("Task {id}: {error}");
        }
        if has_ended {
            self.finished.send(task).ok();
        }
        Ok(now)
    }

    fn note_failure(&self, id: &str, error: &Error) {
        let cause = error.message.lines().next().map(str::to_owned);
        let mark =
            |task: &mut Task| task.pull_request.iter_mut().for_each(|known| known.stale = cause.clone());
        self.tasks.worktrees.update(id, mark).ok();
    }

    async fn gh(&self) -> Gh {
        Gh::new(self.tasks.environment.login().await, self.quotas.clone())
    }

    /// The checkout's remotes that are on GitHub, with the one that pull requests go to first. With none, the error
    /// says why.
    async fn on_github(&self, git: &Git) -> Result<Vec<(Remote, Repository)>> {
        let (gh, mut found, mut refusal) = (self.gh().await, Vec::new(), None);
        for remote in git.ranked_remotes().await? {
            let repository = match gh.repository_at(&remote.url).await {
                Err(error) if remote.rewritten != remote.url => {
                    gh.repository_at(&remote.rewritten).await.or(Err(error))
                }
                read => read,
            };
            match repository {
                Ok(repository) => found.push((remote, repository)),
                Err(error) => refusal = refusal.or(Some(error)),
            }
        }
        let none = || ErrorCode::Invalid.with("The repository has no remote. Add one with `git remote add`.");
        if found.is_empty() { Err(refusal.unwrap_or_else(none)) } else { Ok(found) }
    }
}

fn link_of(task: &Task) -> Option<Link> {
    Link::parse(&task.pull_request.as_ref()?.url).ok()
}
