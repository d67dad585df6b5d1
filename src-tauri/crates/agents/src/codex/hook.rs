//! What Codex's hooks tell the gate.

use std::path::PathBuf;

use reins_types::chat::TurnOutcome;
use serde_json::Value;

use super::calls;
use crate::{HookEvent, HookInput, hooks::format, json::Json};

/// Codex ignores `$SHELL`. It takes the account's shell if it knows that kind. It falls back to the system's usual one
/// otherwise, and also if it cannot look the account up, as may happen with one on a network.
pub fn shells(account: Option<PathBuf>) -> Vec<PathBuf> {
    let is_known = |shell: &PathBuf| ["bash", "zsh", "sh"].iter().any(|name| shell.ends_with(name));
    let usual = if cfg!(target_os = "macos") { "zsh" } else { "bash" };
    let account = account.filter(is_known);
    let fallback = cfg!(unix) && !account.as_ref().is_some_and(|shell| shell.ends_with(usual));
    account.into_iter().chain(fallback.then(|| usual.into())).collect()
}

/// The mode is never exact, since Codex says "default" for every policy that can ask.
pub fn read(payload: &Value) -> HookInput {
    let mut input = format::read(payload, |tool, input| calls::read(tool, input, payload["cwd"].text()));
    if format::event_name(payload) == format::INTERRUPTED {
        input.event = HookEvent::TurnEnded(TurnOutcome::Interrupted);
    }
    if let HookEvent::BeforeTool(call) | HookEvent::Prompt(call) = &mut input.event {
        call.part_of = payload["parent_tool_use_id"].some_text();
    }
    input.turn_id = payload["turn_id"].some_text();
    input
}
