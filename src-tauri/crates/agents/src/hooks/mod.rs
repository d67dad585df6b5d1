//! What an agent's hook tells the gate, and the parts of a hook that drivers share. [`format`] is the JSON that
//! several vendors use, [`wiring`] and [`command`] install a hook, and [`proof`] sees that it is in place.

pub mod command;
pub(crate) mod format;
pub mod proof;
mod version;
pub mod wiring;

use reins_gate::{Operation, ToolCall};
use reins_types::{
    agent::CurrentMode,
    chat::{Action, TurnOutcome},
};
use serde_json::Value;

use crate::json::Json;

/// A new version of an agent may bring a tool that changes things unasked, so the gate asks about each unknown one.
pub(crate) const UNKNOWN_TOOL: &str = "is a tool that Reins does not know";

#[derive(Debug, Clone, PartialEq)]
pub struct HookInput {
    pub event: HookEvent,
    pub mode: CurrentMode,
    pub from_subagent: bool,
    /// The agent's own id for the turn, as its history marks the turn's rows.
    pub turn_id: Option<String>,
    /// The id under which a terminal can resume, where only the hook tells it.
    pub conversation: Option<String>,
    /// What the person typed, as a turn starts.
    pub prompt: Option<String>,
}

impl HookInput {
    pub fn of(event: HookEvent) -> Self {
        Self {
            event,
            mode: CurrentMode::default(),
            from_subagent: false,
            turn_id: None,
            conversation: None,
            prompt: None,
        }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub enum HookEvent {
    /// The agent has loaded the hook.
    Started,
    TurnStarted,
    BeforeTool(ToolCall),
    /// The agent is about to ask a person, or its reviewer, about a call that has passed `BeforeTool`.
    Prompt(ToolCall),
    AfterTool {
        id: String,
    },
    ReviewerDenied {
        id: String,
    },
    TurnEnded(TurnOutcome),
    /// The agent waits for a prompt, so a turn whose end it did not report was interrupted.
    Idle,
    /// The agent is about to take up a change to the repository's settings, or to any skill.
    Reloading,
    Other,
}

/// A call of a tool that the driver knows nothing about.
pub(crate) fn unknown_call(tool: &str, input: &Value) -> ToolCall {
    let action = Action::Other { name: tool.into(), fields: input.fields() };
    let call = ToolCall::new(tool, input.clone(), Operation::Other { name: tool.into() }, action);
    ToolCall { unprompted: Some(UNKNOWN_TOOL.into()), ..call }
}

/// Whether a list with spaces between its words has this one.
pub(crate) fn among(list: &str, name: &str) -> bool {
    list.split_whitespace().any(|listed| listed == name)
}
