//! A task's pull request on GitHub, and the issues and pull requests that a task can start from.

use serde::{Deserialize, Serialize};

use crate::session::Timestamp;

/// As GitHub last reported it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct PullRequest {
    pub number: u32,
    pub url: String,
    pub title: String,
    pub state: PullRequestState,
    /// The branch that it would be merged into.
    pub base: String,
    /// Its last commit.
    pub head: String,
    /// When Reins first saw that commit there. Checks take a moment to appear.
    pub head_seen: Timestamp,
    /// Absent where none has been reported.
    pub checks: Option<Checks>,
    pub review: Option<ReviewDecision>,
    /// Unresolved threads, and reviews that ask for something.
    pub comments: u32,
    pub obstacle: Option<MergeObstacle>,
    /// Why the last attempt to read it failed, so that the rest may be out of date.
    pub stale: Option<String>,
}

impl PullRequest {
    pub fn is_open(&self) -> bool {
        matches!(self.state, PullRequestState::Draft | PullRequestState::Open)
    }

    pub fn has_running_checks(&self) -> bool {
        self.checks.as_ref().is_some_and(|checks| checks.running > 0)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum PullRequestState {
    Draft,
    Open,
    Merged,
    Closed,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Checks {
    pub passed: u32,
    pub failed: u32,
    pub running: u32,
    /// Such as "1 of 4 checks failed".
    pub summary: String,
    /// When Reins saw the last of them end, which is when it notifies. Absent if they had ended before it looked.
    pub finished: Option<Timestamp>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum ReviewDecision {
    Approved,
    ChangesRequested,
    ReviewRequired,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum MergeObstacle {
    Conflicts,
    /// The repository wants it to have all of its base first.
    Behind,
    /// By the base's protection rules.
    Blocked,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct PullRequestDetails {
    pub pull_request: PullRequest,
    /// Failed ones first, then running ones.
    pub checks: Vec<CheckResult>,
    pub comments: Vec<ReviewThread>,
    /// Those that the repository allows, with the person's usual one first.
    pub methods: Vec<MergeMethod>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct CheckResult {
    pub name: String,
    pub state: CheckState,
    pub url: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum CheckState {
    Failed,
    Running,
    Passed,
    Skipped,
}

/// An unresolved thread, or a review's own text.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ReviewThread {
    /// Such as `src/cart.ts:3-5`. Absent for a review's own text.
    pub place: Option<String>,
    /// The lines of the diff that it is about.
    pub lines: String,
    pub comments: Vec<ThreadComment>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ThreadComment {
    pub author: String,
    pub text: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum MergeMethod {
    Merge,
    Squash,
    Rebase,
}

/// What an agent can be asked to deal with.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Feedback {
    FailedChecks,
    Comments,
}

/// What a new pull request would be, before the person has edited it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Proposal {
    /// `owner/name`.
    pub repository: String,
    pub base: String,
    pub title: String,
    /// One for each of the repository's templates, or else one from the commits.
    pub bodies: Vec<ProposedBody>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ProposedBody {
    /// The template's file name.
    pub template: Option<String>,
    pub text: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct PullRequestText {
    pub title: String,
    pub body: String,
}

/// The issue or pull request that a link leads to.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Linked {
    pub source: TaskSource,
    pub comments: u32,
    /// For a pull request from somebody else's fork: who owns that.
    pub fork: Option<String>,
    /// A first message for an agent, with the text and the comments as quoted data.
    pub prompt: String,
}

/// What a task was started from.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct TaskSource {
    pub kind: SourceKind,
    pub number: u32,
    pub title: String,
    pub url: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum SourceKind {
    Issue,
    PullRequest,
}

/// Where the code of a task comes from, if it began at a pull request from a fork, or at a task that did.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct TaskFork {
    pub owner: String,
    /// What Push goes to. Absent if the fork has been deleted.
    pub url: Option<String>,
    pub branch: String,
    /// Until the person says so, the project's trust does not reach into the task, and Reins runs nothing there.
    pub trusted: bool,
}
