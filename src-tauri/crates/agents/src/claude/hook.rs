//! What Claude Code's hooks tell the gate, and how a ruling is put to them.

use reins_gate::Ruling;
use reins_types::chat::TurnOutcome;
use serde_json::{Value, json};

use super::{CLAUDE, calls, modes, requests};
use crate::{
    HookEvent, HookInput,
    hooks::format::{self, BEFORE_TOOL, INTERRUPTED, PROMPT, TURN_FAILED},
    json::Json,
};

/// Claude Code reloads a repository's settings and skills as they change, unless this hook refuses.
pub const RELOADING: &str = "ConfigChange";

pub fn read(payload: &Value) -> HookInput {
    let mut input = format::read(payload, |tool, input| calls::read(tool, input, payload["cwd"].text()));
    let id = payload["tool_use_id"].text().to_owned();
    input.event = match format::event_name(payload) {
        "PostToolUseFailure" => HookEvent::AfterTool { id },
        "PermissionDenied" => HookEvent::ReviewerDenied { id },
        INTERRUPTED => HookEvent::TurnEnded(TurnOutcome::Interrupted),
        TURN_FAILED => {
            let said =
                ["last_assistant_message", "error_details", "error"].map(|field| payload[field].text());
            let said = said.into_iter().find(|text| !text.is_empty()).unwrap_or_default();
            HookEvent::TurnEnded(TurnOutcome::Failed { error: CLAUDE.terminal_turn_failed(said) })
        }
        RELOADING if !matches!(payload["source"].text(), "user_settings" | "policy_settings") => {
            HookEvent::Reloading
        }
        _ => input.event,
    };
    input.mode.exact = modes::from_wire(payload["permission_mode"].text());
    input.turn_id = payload["prompt_id"].some_text();
    input
}

pub fn reply(payload: &Value, ruling: &Ruling) -> Value {
    let (tool, input) = (payload["tool_name"].text(), &payload["tool_input"]);
    let allow_with =
        |input: &Value| format::prompt_reply(json!({ "behavior": "allow", "updatedInput": input }));
    match (format::event_name(payload), ruling) {
        (BEFORE_TOOL, Ruling::Allow(_)) => format::before_tool_reply("allow", "Allowed in Reins"),
        // Claude takes the approval of a plan only with the plan.
        (PROMPT, Ruling::Allow(_)) if requests::question(tool, input).is_some() => allow_with(input),
        (PROMPT, Ruling::Replies(replies)) => allow_with(&requests::answered(input, replies)),
        (RELOADING, Ruling::Deny(reason)) => json!({ "decision": "block", "reason": reason }),
        (
            _,
            Ruling::Pass | Ruling::AskInTerminal | Ruling::Allow(_) | Ruling::Replies(_) | Ruling::Deny(_),
        ) => format::reply(payload, ruling),
    }
}
