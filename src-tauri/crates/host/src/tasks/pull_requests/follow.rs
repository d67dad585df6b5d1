//! Keeps pull requests current in the background, with one request for many.
//!
//! All of them are read when somebody looks at a window, and at most every two minutes. In between, only those with
//! something under way are read, and only while somebody can be told of it. Otherwise no timer runs.

use std::{
    collections::BTreeMap,
    sync::Arc,
    time::{Duration, Instant},
};

use reins_github::{
    Link,
    pace::{self, GRACE, LOOK, SEARCH},
};
use reins_types::{
    ErrorCode, Result,
    pull_request::PullRequest,
    task::{Task, TaskState},
};

use super::{PullRequests, link_of, pushes::RemoteRefs};

/// Git writes refs in bursts.
const SETTLE: Duration = Duration::from_millis(200);
/// After so many rounds that fail, a command stops waiting for checks.
const PATIENCE: u32 = 3;

impl PullRequests {
    /// Somebody is looking at a window. Returns once all pull requests have been read, or at once if that was done
    /// lately.
    pub async fn look(&self) -> Result<()> {
        let tasks = self.live_tasks().await?;
        let is_due = {
            let looked = &mut self.state.lock().looked;
            let is_due = !tasks.is_empty() && looked.is_none_or(|looked| looked.elapsed() >= LOOK);
            *looked = if is_due { Some(Instant::now()) } else { *looked };
            is_due
        };
        if is_due {
            self.note_pushes(&tasks).await;
            self.refresh(&tasks).await;
        }
        self.wake.notify_one();
        Ok(())
    }

    /// Returns once the checks of the task's last push have ended, or none has appeared for a minute.
    pub async fn await_checks(&self, id: &str) -> Result<PullRequest> {
        let (mut rounds, mut failures) = (self.rounds.subscribe(), 0);
        self.expect_news(id);
        let mut known = self.require(id).await?.pull_request;
        while self.pause_for(id, 0).is_some() && rounds.changed().await.is_ok() {
            known = self.tasks.db.task(id)?.pull_request.unwrap_or(known);
            failures = if known.stale.is_some() { failures + 1 } else { 0 };
            if let Some(cause) = known.stale.clone().filter(|_| failures >= PATIENCE) {
                return Err(ErrorCode::ForgeUnavailable.with(cause));
            }
        }
        Ok(known)
    }

    /// Runs for as long as the host does.
    pub async fn follow(self: Arc<Self>) {
        let (mut refs, mut last_round, mut failures) = (RemoteRefs::default(), None::<Instant>, 0);
        // Nothing is watched until a client has shown an interest.
        self.wake.notified().await;
        loop {
            let tasks = self.live_tasks().await.unwrap_or_default();
            refs = self.watch_pushes(&tasks, refs).await;
            self.state.lock().followed.retain(|id, _| tasks.iter().any(|task| task.id == *id));
            let due = tasks.iter().filter_map(|task| {
                let since = *self.state.lock().followed.get(&task.id)?;
                Some(last_round.map_or(since, |last| last.max(since)) + self.pause_for(&task.id, failures)?)
            });
            let due = due.min().filter(|_| self.has_audience());
            // No round will come. A command may still wait for one, if a window read the last of its checks.
            if due.is_none() {
                self.rounds.send_replace(());
            }
            let sleep = tokio::time::sleep_until(due.unwrap_or_else(Instant::now).into());
            tokio::select! {
                () = self.wake.notified() => continue,
                () = refs.touched.notified() => {
                    tokio::time::sleep(SETTLE).await;
                    let tasks = self.live_tasks().await.unwrap_or_default();
                    self.note_pushes(&tasks).await.iter().for_each(|task| self.expect_news(&task.id));
                    continue;
                }
                () = sleep, if due.is_some() => {}
            }
            let mut tasks = self.live_tasks().await.unwrap_or_default();
            tasks.retain(|task| self.has_audience() && self.pause_for(&task.id, 0).is_some());
            self.note_pushes(&tasks).await;
            failures = if self.refresh(&tasks).await { 0 } else { failures + 1 };
            last_round = Some(Instant::now());
            self.rounds.send_replace(());
        }
    }

    /// `None`: the task is not followed, or has been for too long.
    fn pause_for(&self, id: &str, failures: u32) -> Option<Duration> {
        let followed = self.state.lock().followed.get(id)?.elapsed();
        match self.tasks.db.task(id).ok()?.pull_request {
            Some(known) if known.is_open() => pace::pause(followed, failures),
            _ => (followed < GRACE).then_some(SEARCH),
        }
    }

    fn has_audience(&self) -> bool {
        let has_devices = || self.tasks.db.push_targets().is_ok_and(|targets| !targets.is_empty());
        self.app.is_watched() || self.rounds.receiver_count() > 0 || has_devices()
    }

    async fn live_tasks(&self) -> Result<Vec<Task>> {
        let mut tasks = self.tasks.worktrees.list().await?;
        tasks.retain(|task| !matches!(task.state, TaskState::Removed | TaskState::Missing));
        Ok(tasks)
    }

    /// Returns whether every host answered. One whose quota is low is left alone.
    async fn refresh(&self, tasks: &[Task]) -> bool {
        let (mut links, mut answered) = (self.find_all(tasks).await, true);
        let known = tasks.iter().filter(|task| task.pull_request.as_ref().is_some_and(PullRequest::is_open));
        links.extend(known.filter_map(|task| Some((task, link_of(task)?))));
        for (host, batch) in by_host(links, |link| &link.repository.host) {
            let (asked, (tasks, links)): (_, (Vec<_>, Vec<_>)) = (Instant::now(), batch.into_iter().unzip());
            let statuses = match self.quotas.is_held(&host, asked) {
                true => Err(ErrorCode::ForgeUnavailable.with(HELD)),
                false => self.gh().await.statuses(&links).await,
            };
            answered &= statuses.is_ok();
            let failed_all = |error: reins_types::Error| tasks.iter().map(|_| Err(error.clone())).collect();
            for (task, status) in tasks.iter().zip(statuses.unwrap_or_else(failed_all)) {
                match status {
                    Ok(status) => drop(self.store(&task.id, status.pull_request, asked).await),
                    Err(error) => self.note_failure(&task.id, &error),
                }
            }
        }
        answered
    }

    /// The pull requests that were opened outside Reins. A failure goes unsaid, since there may be none.
    async fn find_all<'a>(&self, tasks: &'a [Task]) -> Vec<(&'a Task, Link)> {
        let (mut searches, mut found) = (Vec::new(), Vec::new());
        for task in tasks {
            searches.extend(self.search_for(task).await.ok().flatten().map(|search| (task, search)));
        }
        for (host, batch) in by_host(searches, |search| &search.target.host) {
            if self.quotas.is_held(&host, Instant::now()) {
                continue;
            }
            let questions = Vec::from_iter(batch.iter().map(|(_, search)| search.question()));
            let answers = self.gh().await.candidates(&questions).await.unwrap_or_default();
            for ((task, search), candidates) in batch.iter().zip(answers) {
                found.extend(search.pick(&candidates.unwrap_or_default()).map(|link| (*task, link)));
            }
        }
        found
    }
}

const HELD: &str =
    "Your GitHub account's quota of requests is low or spent, so Reins asks only when you refresh.";

fn by_host<T>(all: Vec<(&Task, T)>, host: impl Fn(&T) -> &String) -> BTreeMap<String, Vec<(&Task, T)>> {
    let mut grouped = BTreeMap::<_, Vec<_>>::new();
    for entry in all {
        grouped.entry(host(&entry.1).clone()).or_default().push(entry);
    }
    grouped
}
