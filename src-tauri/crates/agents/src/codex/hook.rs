//! What Codex's hooks tell the gate.

use reins_types::chat::TurnOutcome;
use serde_json::Value;

use super::calls;
use crate::{HookEvent, HookInput, hooks::format, json::Json};

pub const INTERRUPTED: &str = "Interrupt";

/// The mode is never exact, since Codex says "default" for every policy that can ask.
pub fn read(payload: &Value) -> HookInput {
    let mut input = format::read(payload, |tool, input| calls::read(tool, input, payload["cwd"].text()));
    if format::event_name(payload) == INTERRUPTED {
        input.event = HookEvent::TurnEnded(TurnOutcome::Interrupted);
    }
    if let HookEvent::BeforeTool(call) | HookEvent::Prompt(call) = &mut input.event {
        call.part_of = payload["parent_tool_use_id"].some_text();
    }
    input.turn_id = payload["turn_id"].some_text();
    input
}
