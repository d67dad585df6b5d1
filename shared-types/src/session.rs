//! A session as lists show it: one chat or one terminal, in one folder.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{
    Error, LaunchMode, ModeSource, PermissionMode,
    monitor::{Enforcement, MonitorState},
    settings::DEFAULT_ACCOUNT,
    task::TaskId,
};

pub type SessionId = String;

/// Milliseconds since the Unix epoch.
pub type Timestamp = i64;

/// Stands where an agent's id would, for a terminal that runs the user's shell.
pub const SHELL: &str = "shell";

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Surface {
    Chat,
    #[default]
    Terminal,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Session {
    pub id: SessionId,
    /// The absolute path of its project.
    pub project: String,
    pub task: Option<TaskId>,
    /// Where it runs: its project, or a folder in the worktree of its task.
    pub folder: String,
    /// The session whose agent started this one as its worker.
    pub parent: Option<SessionId>,
    pub agent: String,
    /// The named account that its agent runs with.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub account: Option<String>,
    pub surface: Surface,
    /// Absent for one that the person or an agent started.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub purpose: Option<Purpose>,
    /// Empty until the first prompt or the person names it.
    pub title: String,
    pub status: Status,
    /// A turn has ended since a window last showed it.
    pub unread: bool,
    /// When the turn that is under way began.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub turn_began: Option<Timestamp>,
    /// Why it failed.
    pub error: Option<Error>,
    /// Whether its process is alive.
    pub running: bool,
    /// Absent for a plain shell.
    pub mode: Option<ModeState>,
    /// The agent's own id for the conversation, once there is one to resume.
    pub conversation: Option<String>,
    pub created: Timestamp,
    pub updated: Timestamp,
}

impl Session {
    /// What a launch asks for to get the same account, whatever the project has chosen since.
    pub fn same_account(&self) -> Option<String> {
        self.account.clone().or_else(|| Some(DEFAULT_ACCOUNT.to_owned()))
    }

    /// Whether lists and windows show it.
    pub fn is_listed(&self) -> bool {
        self.purpose != Some(Purpose::Draft)
    }

    /// A turn has ended that the person has yet to look at. A worker's result goes to its parent instead.
    pub fn is_ready_to_review(&self) -> bool {
        let has_ended = matches!(self.status, Status::Done | Status::Failed);
        has_ended && self.unread && self.parent.is_none() && self.purpose.is_none()
    }
}

/// Why Reins started a session.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Purpose {
    /// A terminal that runs one of the project's scripts.
    Script { name: String },
    /// A chat that writes one text, and is then removed.
    Draft,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Starting,
    Working,
    NeedsYou,
    Done,
    Failed,
    /// Waiting for a first message, or a terminal whose program is running.
    #[serde(other)]
    Idle,
}

/// The mode that was chosen, beside the one that the agent says it is in.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(remote = "Self")]
pub struct ModeState {
    pub chosen: LaunchMode,
    /// What the agent reports, or else what it was or will be started in.
    #[serde(default = "unknown_mode")]
    pub in_force: LaunchMode,
    pub source: ModeSource,
    /// Absent while the agent is not running or has not said.
    pub reported: Option<PermissionMode>,
    /// The agent has put itself in its read-only planning mode.
    pub planning: bool,
    /// False where the mode is only the agent's own default.
    pub enforced: bool,
    /// Why the mode in force is not the one that was asked for.
    pub note: Option<String>,
    /// The modes that this session can be given.
    #[serde(deserialize_with = "crate::tolerant::modes")]
    pub offered: Vec<PermissionMode>,
    /// The modes that restart the agent if picked now, for this session or for its task.
    #[serde(default, deserialize_with = "crate::tolerant::modes")]
    pub restarts: Vec<PermissionMode>,
    pub gate: GateState,
    #[serde(default)]
    pub monitor: MonitorState,
    /// What `gate` and `monitor` amount to.
    #[serde(default)]
    pub enforcement: Enforcement,
    /// Why the monitor last refused one of the agent's own reads or edits, which its terminal cannot say.
    #[serde(default)]
    pub refusal: Option<String>,
    /// Set while Full access is only for a time.
    pub timed: Option<Timed>,
}

/// Whether rules and guards reach a session's tool calls.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum GateState {
    /// The hook was seen in place at the last start, or the agent has yet to start.
    On,
    /// The person chose to go on, though the hook is not verifiably in place.
    Off { reason: String },
    /// The agent has no hook for it.
    #[serde(other)]
    Absent,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Timed {
    /// Absent: until the end of the next turn.
    pub until: Option<Timestamp>,
    /// What it falls back to.
    pub then: PermissionMode,
    pub turn_begun: bool,
}

impl ModeState {
    /// For an agent that has no other mode and no gate, and has yet to start.
    pub fn new(chosen: LaunchMode, source: ModeSource) -> Self {
        Self {
            chosen,
            in_force: chosen,
            source,
            reported: None,
            planning: false,
            enforced: true,
            note: None,
            offered: vec![],
            restarts: vec![],
            gate: GateState::Absent,
            monitor: MonitorState::Absent,
            enforcement: MonitorState::Absent.enforcement(&GateState::Absent),
            refusal: None,
            timed: None,
        }
    }
}

impl Serialize for ModeState {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        Self::serialize(self, to)
    }
}

fn unknown_mode() -> LaunchMode {
    LaunchMode::Custom
}

/// Sessions of storage format 1 have no `in_force` and no `enforcement`.
impl<'de> Deserialize<'de> for ModeState {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let mut state = Self::deserialize(from)?;
        if state.in_force == unknown_mode() && state.enforcement == Enforcement::default() {
            state.in_force = state.reported.map_or(state.chosen, LaunchMode::Known);
        }
        state.enforcement = state.monitor.enforcement(&state.gate);
        Ok(state)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{from_value, json};

    use super::*;
    use crate::PermissionMode::{Ask, Auto};

    #[test]
    fn the_mode_in_force_is_worked_out_only_for_a_session_of_format_1() {
        let state = ModeState::new(LaunchMode::Known(Ask), ModeSource::Session);
        let state = ModeState { in_force: LaunchMode::Custom, ..state };
        assert_eq!(from_value::<ModeState>(json!(state)).unwrap(), state);

        for (reported, in_force) in [(None, Ask), (Some(Auto), Auto)] {
            let state = ModeState { reported, in_force: LaunchMode::Known(in_force), ..state.clone() };
            let mut old = json!(state);
            old.as_object_mut().unwrap().retain(|key, _| key != "in_force" && key != "enforcement");
            assert_eq!(from_value::<ModeState>(old).unwrap(), state);
        }
    }
}
