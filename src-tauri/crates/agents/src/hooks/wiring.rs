//! One hook's entry in an agent's settings. Entries are given at launch, and never written to the agent's files.
//!
//! By default an agent runs the tool when a hook fails. So the deciding hook's [command](super::command) turns
//! every failure into a refusal, and `onFailure` has the agent block the call if that command cannot even start.

use std::time::Duration;

use serde_json::{Value, json};

use super::command::{Hook, OnFailure};

/// How long a request may wait for its answer.
pub const PATIENCE: Duration = Duration::from_secs(7 * 24 * 60 * 60);
pub(crate) const AGENT_TIMEOUT: u64 = PATIENCE.as_secs() + 600;
/// Some agents allow a hook that reports an interrupt no more.
const REPORT_TIMEOUT: u64 = 3;

#[derive(Clone, Copy)]
pub(crate) enum Purpose {
    /// Should it fail, the agent must not go on.
    Decides,
    /// Should it fail, the agent's own prompt takes over.
    Prompts,
    Reports,
}

/// Its keys are in order, for an agent that hashes them.
pub(crate) fn handler(purpose: Purpose, hook: Hook) -> Value {
    let (on_failure, timeout) = match purpose {
        Purpose::Decides => (OnFailure::Refuse, AGENT_TIMEOUT),
        Purpose::Prompts => (OnFailure::Continue, AGENT_TIMEOUT),
        Purpose::Reports => (OnFailure::Continue, REPORT_TIMEOUT),
    };
    let command = hook.command(on_failure);
    match on_failure {
        OnFailure::Refuse => {
            json!({ "async": false, "command": command, "onFailure": "block", "timeout": timeout, "type": "command" })
        }
        OnFailure::Continue => {
            json!({ "async": false, "command": command, "timeout": timeout, "type": "command" })
        }
    }
}
