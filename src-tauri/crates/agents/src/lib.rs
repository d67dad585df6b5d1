//! All that Reins knows of each vendor's agent. A vendor is one folder behind the [`Driver`] trait, and a row of the
//! catalog names its driver.
//!
//! For a chat, the host starts the process, feeds an [`Adapter`] its lines and the person's wishes, and carries out
//! the [`Output`]s. An adapter is a state machine without I/O, and lives as long as one process.

mod acp;
mod adapter;
pub mod checkup;
mod claude;
mod codex;
pub mod config;
pub mod diff;
mod driver;
mod form;
mod generic;
pub mod hooks;
mod json;
mod log_meter;
mod outbox;
pub mod past;
mod patch;
mod planning;
pub mod repository;
pub mod sign_in;
pub mod terminal;
mod vendor;

use std::{path::PathBuf, sync::LazyLock};

pub use adapter::*;
pub use driver::{Driver, WiringSetup};
pub use hooks::{HookEvent, HookInput};
use reins_gate::{KnownAgents, Operation, ToolCall};
use reins_types::{chat::Action, session::Surface};
pub use vendor::Vendor;

/// In the order in which their content is shown for trust.
pub static DRIVERS: [&dyn Driver; 7] = [
    &claude::ClaudeDriver,
    &codex::CodexDriver,
    &&generic::gemini::GEMINI,
    &&generic::opencode::OPENCODE,
    &&generic::qwen::QWEN,
    &&generic::copilot::COPILOT,
    &&generic::pi::PI,
];
static UNCHECKED: &dyn Driver = &&generic::UNCHECKED;

/// The driver that the agent's row of the catalog names.
pub fn driver(agent_id: &str) -> Option<&'static dyn Driver> {
    let name = reins_launch::driver_name(agent_id)?;
    DRIVERS.into_iter().find(|driver| driver.vendor().id == name)
}

/// What the gate needs to know of all agents, for its `Context`.
pub fn known_agents() -> &'static KnownAgents {
    static KNOWN: LazyLock<KnownAgents> = LazyLock::new(|| {
        let patch_programs = DRIVERS.iter().filter_map(|driver| driver.patch_program()).collect();
        KnownAgents::new(&Vec::from_iter(reins_launch::footprints()), patch_programs)
    });
    &KNOWN
}

/// The same for one session. The chat of an agent that has no driver speaks the Agent Client Protocol.
pub fn session_driver(agent_id: &str, surface: Surface) -> Option<&'static dyn Driver> {
    driver(agent_id).or((surface == Surface::Chat).then_some(UNCHECKED))
}

/// The adapter for one process of a chat.
pub fn adapter(setup: Setup) -> Box<dyn Adapter> {
    driver(&setup.agent).unwrap_or(UNCHECKED).chat(setup)
}

/// The folders that must exist before the agent can carry out an action that has been allowed.
pub fn folders_needed(agent_id: &str, action: &Action) -> Vec<PathBuf> {
    driver(agent_id).map(|driver| driver.folders_needed(action)).unwrap_or_default()
}

/// A call to try against the rules, from the name of any agent's tool and its one argument: a command, a path, a URL
/// or a name.
pub fn call_named(tool: &str, subject: &str) -> ToolCall {
    let calls = DRIVERS.into_iter().map(|driver| driver.call_named(tool, subject));
    // The driver whose tool it is can tell what the call does, or at least does not call it unknown.
    let known = calls.min_by_key(|call| {
        let is_unknown = call.unprompted.as_deref() == Some(hooks::UNKNOWN_TOOL);
        (matches!(call.operation, Operation::Other { .. }), is_unknown)
    });
    known.unwrap_or_else(|| hooks::unknown_call(tool, &serde_json::Value::Null))
}
