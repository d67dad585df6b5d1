//! Claude Code's and Codex's chat protocols, each as a state machine without I/O.
//!
//! The host starts the process, feeds an [`Adapter`] its lines and the person's wishes, and carries out the
//! [`Output`]s. An adapter lives as long as one process.

mod adapter;
mod claude;
mod codex;
pub mod diff;
mod form;
pub mod hooks;
mod json;
mod mcp;
mod outbox;
pub mod repository;
pub mod terminal;
mod vendor;

use std::path::PathBuf;

pub use adapter::*;
use reins_types::{ErrorCode, Result, chat::Action};
pub use vendor::denial;

/// The adapter for one process of an agent's chat.
pub fn adapter(agent_id: &str, setup: Setup) -> Result<Box<dyn Adapter>> {
    match agent_id {
        "claude" => Ok(Box::new(claude::Claude::new(setup))),
        "codex" => Ok(Box::new(codex::Codex::new(setup))),
        _ => Err(ErrorCode::Invalid.with(format!("{agent_id} has no chat. Open it in a terminal instead."))),
    }
}

/// The folders that must exist before the agent can carry out an action that has been allowed.
pub fn folders_needed(agent_id: &str, action: &Action) -> Vec<PathBuf> {
    match agent_id {
        "codex" => codex::folders_needed(action),
        _ => Vec::new(),
    }
}
