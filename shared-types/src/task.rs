//! A task: a branch with a worktree of its own, which holds any number of sessions.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{
    ErrorCode, PermissionMode, Result,
    pull_request::{PullRequest, TaskFork, TaskSource},
    review::LineCounts,
    session::{SessionId, Timestamp},
};

pub type TaskId = String;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Task {
    pub id: TaskId,
    /// The absolute path of its project.
    pub project: String,
    pub name: String,
    /// What its worktree has checked out, or last had.
    pub branch: String,
    /// The branch that was made for it, while another is checked out.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub left_branch: Option<String>,
    /// Its branch was there before it, and outlasts it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    #[cfg_attr(test, ts(as = "Option<bool>", optional))]
    pub keeps_branch: bool,
    /// The same for its branch on the remote.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    #[cfg_attr(test, ts(as = "Option<bool>", optional))]
    pub keeps_remote_branch: bool,
    /// What it is compared with, and merged into.
    pub base: String,
    /// The commit that it began at.
    pub start: String,
    /// The last of its commits whose changes are known to have reached the base, if only as part of a squash.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub landed: Option<String>,
    /// Its changed lines, as of its last turn or review. Absent where there are none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub lines: Option<LineCounts>,
    /// The link that the remote last printed for a push, which usually leads to a pull request.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub push_link: Option<String>,
    /// Its `$REINS_PORT`. The nine ports that follow are its own too.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub port: Option<u16>,
    /// What the person should know of its making or removal, such as that the remote could not be reached. The first
    /// line says what happened, and the rest is a program's output.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub notice: Option<String>,
    /// The top of the checkout that holds its project.
    pub repository: String,
    /// The top of its own checkout.
    pub worktree: String,
    /// Where its sessions run: the project's place in the worktree.
    pub folder: String,
    /// What its sessions get, unless they choose their own.
    pub mode: Option<PermissionMode>,
    pub state: TaskState,
    /// Absent once there is nothing to say about setting it up.
    pub setup: Option<Setup>,
    pub created: Timestamp,
    pub removed: Option<Timestamp>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub source: Option<TaskSource>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub fork: Option<TaskFork>,
    #[serde(
        default,
        deserialize_with = "crate::tolerant::optional",
        skip_serializing_if = "Option::is_none"
    )]
    #[cfg_attr(test, ts(optional))]
    pub pull_request: Option<PullRequest>,
}

impl Task {
    /// Its fork, if that is somebody else's and the person has not trusted its code.
    pub fn stranger(&self) -> Option<&TaskFork> {
        self.fork.as_ref().filter(|fork| !fork.trusted)
    }

    pub fn require_no_stranger(&self) -> Result<()> {
        let Some(TaskFork { owner, .. }) = self.stranger() else { return Ok(()) };
        Err(ErrorCode::Forbidden.with(format!(
            "The code of the task {} is from {owner}'s fork, so nothing is set up or run there. Read it, then trust \
             it in the task, or with `reins task trust NAME`.",
            self.name
        )))
    }

    /// The branch that was made for it, which is the only one that its removal may delete.
    pub fn own_branch(&self) -> &str {
        self.left_branch.as_deref().unwrap_or(&self.branch)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum TaskState {
    /// Its agents wait for this to end.
    SettingUp,
    Ready,
    /// All of its work is in the base. More work makes it ready again.
    Merged,
    /// Its folder is gone, or is no longer a worktree.
    Missing,
    /// Archived with its sessions, until it is restored.
    Removed,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Setup {
    pub status: SetupStatus,
    /// What is happening, or what went wrong.
    pub summary: String,
    /// The end of what its commands wrote.
    pub output: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum SetupStatus {
    Running,
    Failed,
    /// The project's command was not run, because the project is not trusted.
    Untrusted,
    /// Nothing failed, but the task may lack something.
    Incomplete,
}

/// A project's `.reins/project.toml`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ProjectFile {
    /// A shell command to run in each new task.
    pub setup: Option<String>,
    /// Paths or globs, from the project's folder, of the ignored files to copy into each new task.
    pub copy: Vec<String>,
    /// Shell commands by name, [`RUN`] and [`TEARDOWN`] among them. Saving changes only those that are given, and an
    /// empty command removes one.
    #[serde(default)]
    #[cfg_attr(test, ts(as = "Option<BTreeMap<String, String>>", optional))]
    pub scripts: BTreeMap<String, String>,
}

/// The script that starts the project's app.
pub const RUN: &str = "run";
/// The script that runs before a task is removed.
pub const TEARDOWN: &str = "teardown";

/// A TCP port that a session listens on.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Port {
    pub port: u16,
    /// Other machines can reach it, since it is not bound to loopback alone.
    pub exposed: bool,
    pub session: SessionId,
}

/// What a new task in a folder can start from.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Bases {
    /// What is checked out.
    pub current: String,
    /// Local branches, the most recently changed first.
    pub branches: Vec<String>,
    /// The branches that a task could work on, remote ones too.
    #[serde(default)]
    pub existing: Vec<String>,
}
