//! Both agents' hooks: what they tell the gate, and how its ruling is put to them. [`wiring`] has what
//! installs them in a launch, and [`proof`] how to see that they are in place.

pub mod command;
mod patch;
pub mod proof;
mod tools;
mod version;
pub mod wiring;

use reins_types::{
    Error, ErrorCode, PermissionMode,
    chat::{Action, Request},
};
use serde_json::{Value, json};

use crate::{
    claude, codex,
    json::Json,
    vendor::{Vendor, sentence},
};

/// Codex may put a namespace before these.
const CODEX_SUBAGENT_TOOLS: [&str; 5] =
    ["spawn_agent", "wait_agent", "interrupt_agent", "resume_agent", "close_agent"];

/// An agent whose every tool call can be put to the gate.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Hooked {
    Claude,
    Codex,
}

#[derive(Debug, Clone, PartialEq)]
pub struct HookInput {
    pub event: HookEvent,
    /// The mode that the agent is in at this moment, where its hook says so exactly.
    pub mode: Option<PermissionMode>,
    pub planning: bool,
    /// Why the turn ended, if it failed.
    pub failure: Option<Error>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum HookEvent {
    TurnStarted,
    BeforeTool(ToolCall),
    /// The agent is about to ask a person, or its reviewer, about a call that has passed `BeforeTool`.
    Prompt(ToolCall),
    AfterTool(ToolCall),
    ReviewerDenied(ToolCall),
    TurnEnded,
    /// The agent is about to take up a change to the repository's settings, or to any skill.
    Reloading,
    Other,
}

#[derive(Debug, Clone, PartialEq)]
pub struct ToolCall {
    /// Absent from a `Prompt`.
    pub id: Option<String>,
    /// The call that this one is a part of, as when Codex finds a patch in a command.
    pub within: Option<String>,
    pub name: String,
    pub input: Value,
    pub cwd: String,
    pub subagent: Option<String>,
    /// As a person is shown it.
    pub action: Action,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Ruling {
    /// No opinion: the agent's mode decides.
    Pass,
    /// `by_person` is false for a rule, which the agent's own safety checks and ask rules still outrank.
    Allow { by_person: bool },
    /// The person's answers to the agent's questions.
    Replies(Vec<Vec<String>>),
    /// With the reason, for the model.
    Deny(String),
}

impl Hooked {
    pub fn of(agent_id: &str) -> Option<Self> {
        match agent_id {
            "claude" => Some(Self::Claude),
            "codex" => Some(Self::Codex),
            _ => None,
        }
    }

    const fn vendor(self) -> Vendor {
        match self {
            Self::Claude => claude::CLAUDE,
            Self::Codex => codex::CODEX,
        }
    }

    pub fn read(self, payload: &Value) -> HookInput {
        let call = || self.call(payload);
        let event = match payload["hook_event_name"].text() {
            "UserPromptSubmit" => HookEvent::TurnStarted,
            "PreToolUse" => HookEvent::BeforeTool(call()),
            "PermissionRequest" => HookEvent::Prompt(call()),
            "PostToolUse" | "PostToolUseFailure" => HookEvent::AfterTool(call()),
            "PermissionDenied" => HookEvent::ReviewerDenied(call()),
            "Stop" | "StopFailure" | "Interrupt" => HookEvent::TurnEnded,
            wiring::RELOADING if !matches!(payload["source"].text(), "user_settings" | "policy_settings") => {
                HookEvent::Reloading
            }
            _ => HookEvent::Other,
        };
        let mode = payload["permission_mode"].text();
        // Codex says "default" for every policy that can ask.
        let exact = (self == Self::Claude).then(|| claude::mode_from_wire(mode)).flatten();
        let failure = (payload["hook_event_name"] == "StopFailure").then(|| {
            let said =
                ["last_assistant_message", "error_details", "error"].map(|field| payload[field].text());
            self.turn_failed(said.into_iter().find(|text| !text.is_empty()).unwrap_or_default())
        });
        HookInput { event, mode: exact, planning: mode == "plan", failure }
    }

    /// For a terminal's turn that ended on this error of the agent's, which may be a service's whole JSON reply.
    pub fn turn_failed(self, said: &str) -> Error {
        let reply: Value = serde_json::from_str(said).unwrap_or_default();
        self.vendor().turn_failed(reply["error"]["message"].as_str().unwrap_or(said))
    }

    /// For a session that is stopped because its agent, in this folder, cannot run the gate's hook.
    pub fn hook_broke(self, folder: &str, cause: &str) -> Error {
        ErrorCode::AgentFailed.with(format!(
            "{} was stopped because it cannot run the hook that checks its calls: {} Check that its folder, \
             {folder}, has not been moved or deleted, and that your shell starts without printing.",
            self.vendor().name,
            sentence(cause)
        ))
    }

    fn call(self, payload: &Value) -> ToolCall {
        let (name, input, cwd) = (payload["tool_name"].text(), &payload["tool_input"], payload["cwd"].text());
        let action = match (self, name) {
            (Self::Codex, "apply_patch") => patch::action(input["command"].text(), cwd),
            (Self::Codex, "view_image") => Action::Read { path: input["path"].text().into() },
            _ => match claude::action(name, input) {
                Action::Command { command, description, .. } => {
                    Action::Command { command, description, cwd: Some(cwd.into()) }
                }
                action => action,
            },
        };
        // Codex calls its shell Bash everywhere.
        let name = if cfg!(windows) && self == Self::Codex && name == "Bash" { "PowerShell" } else { name };
        ToolCall {
            id: payload["tool_use_id"].some_text(),
            within: payload["parent_tool_use_id"].some_text().filter(|_| self == Self::Codex),
            name: name.to_owned(),
            input: input.clone(),
            cwd: cwd.to_owned(),
            subagent: payload["agent_id"].some_text(),
            action,
        }
    }

    /// The hook's output.
    pub fn reply(self, event: &HookEvent, ruling: &Ruling) -> Value {
        let before = |decision: &str, reason: &str| json!({ "hookEventName": "PreToolUse", "permissionDecision": decision, "permissionDecisionReason": reason });
        let prompt = |decision: Value| json!({ "hookEventName": "PermissionRequest", "decision": decision });
        let output = match (event, ruling) {
            (HookEvent::BeforeTool(_), Ruling::Deny(reason)) => before("deny", reason),
            // Codex takes no "allow" here. It is given one if it goes on to prompt.
            (HookEvent::BeforeTool(_), Ruling::Allow { .. }) if self == Self::Claude => {
                before("allow", "Allowed in Reins")
            }
            (HookEvent::Prompt(_), Ruling::Deny(reason)) => {
                prompt(json!({ "behavior": "deny", "message": reason }))
            }
            // Claude takes the approval of a plan only with the plan.
            (HookEvent::Prompt(call), Ruling::Allow { .. })
                if self == Self::Claude && call.is_for_the_person() =>
            {
                prompt(json!({ "behavior": "allow", "updatedInput": call.input }))
            }
            (HookEvent::Prompt(_), Ruling::Allow { .. }) => prompt(json!({ "behavior": "allow" })),
            (HookEvent::Prompt(call), Ruling::Replies(replies)) => {
                prompt(json!({ "behavior": "allow", "updatedInput": claude::answered(&call.input, replies) }))
            }
            (HookEvent::Reloading, Ruling::Deny(reason)) => {
                return json!({ "decision": "block", "reason": reason });
            }
            (_, Ruling::Pass | Ruling::Allow { .. } | Ruling::Replies(_) | Ruling::Deny(_)) => {
                return json!({});
            }
        };
        json!({ "hookSpecificOutput": output })
    }

    /// What a `Prompt` asks, if it is no approval of a call.
    pub fn question(self, call: &ToolCall) -> Option<Request> {
        (self == Self::Claude).then(|| claude::question(&call.name, &call.input)).flatten()
    }

    /// What allowing the call would do that its action does not show.
    pub fn caveats(self, call: &ToolCall) -> Vec<&'static str> {
        match self {
            Self::Claude => claude::caveats(&call.input).collect(),
            Self::Codex if matches!(&*call.name, "Bash" | "PowerShell") => {
                vec!["It may run outside Codex's sandbox."]
            }
            Self::Codex => vec![],
        }
    }

    /// Whether a turn that is under way follows a stricter mode.
    pub fn tightens_mid_turn(self) -> bool {
        self == Self::Claude
    }

    /// Whether its own prompt is on screen while the `Prompt` hook waits. Otherwise the hook takes its place.
    pub fn prompts_meanwhile(self) -> bool {
        self == Self::Claude
    }

    /// Whether a `Prompt` for a call that got this ruling may be answered without asking anybody.
    pub fn settles_prompt(self, ruling: &Ruling) -> bool {
        // Claude has already been told "allow", so it prompts only for a safety check or an ask rule of its own.
        matches!(ruling, Ruling::Allow { by_person } if *by_person || self == Self::Codex)
    }
}

impl ToolCall {
    /// To allow a command is not to let it out of Claude Code's own sandbox.
    pub fn wants_more(&self) -> bool {
        self.input["dangerouslyDisableSandbox"] == true || self.input["allowed_domains"].is_array()
    }

    /// It reaches the person in every mode, and no rule or grant may answer for them.
    pub fn is_for_the_person(&self) -> bool {
        matches!(self.name.as_str(), "AskUserQuestion" | "ExitPlanMode" | "request_user_input")
    }

    /// It may load a skill or a subagent's definition, with the hooks and allowed tools that those carry.
    pub fn loads_a_skill(&self) -> bool {
        matches!(self.name.as_str(), "Skill" | "Agent" | "Task")
    }

    /// No mode asks about it: it changes nothing but the agent's own notes, or starts a subagent, whose calls
    /// come to the gate one by one.
    pub fn is_bookkeeping(&self) -> bool {
        claude::is_shown_otherwise(&self.name)
            || self.is_for_the_person()
            || matches!(
                self.name.as_str(),
                "Agent" | "Task" | "TaskOutput" | "TaskStop" | "Skill" | "update_plan"
            )
            || (!self.name.starts_with("mcp__")
                && CODEX_SUBAGENT_TOOLS.iter().any(|tool| self.name.ends_with(tool)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_mcp_tool_is_never_taken_for_bookkeeping() {
        let is_bookkeeping = |name| Hooked::Codex.call(&json!({ "tool_name": name })).is_bookkeeping();
        assert!(is_bookkeeping("spawn_agent"));
        assert!(!is_bookkeeping("mcp__fleet__close_agent"));
    }
}
