//! The sentences that every driver says about its agent: what went wrong, and what to do about it.

use reins_types::{Error, ErrorCode, PermissionMode, settings::Settings};

pub struct Vendor {
    pub name: &'static str,
    /// The name of its driver, and the id of its agent in the catalog.
    pub id: &'static str,
    /// The oldest version in which the gate holds.
    pub minimum_version: &'static str,
}

impl Vendor {
    pub fn signed_out(&self) -> Error {
        let name = self.name;
        let listed = reins_launch::agent(&Settings::default(), self.id).ok();
        let login = listed.and_then(|agent| agent.sign_in).unwrap_or_else(|| self.id.to_owned());
        ErrorCode::SignedOut.with(format!(
            "{name} is not signed in, or its key was refused. Run `{login}` in a terminal, then send \
             your message again."
        ))
    }

    pub fn usage_limit(&self, detail: &str) -> Error {
        ErrorCode::UsageLimit.with(format!(
            "{} has reached a usage limit: {} Wait for it to reset, or pick another model, then send \
             your message again.",
            self.name,
            sentence(detail)
        ))
    }

    pub fn turn_failed(&self, detail: &str) -> Error {
        ErrorCode::AgentFailed.with(format!(
            "{} could not finish: {} Send a message to try again.",
            self.name,
            sentence(detail)
        ))
    }

    /// For a terminal's turn that ended on this error of the agent's, which may be a service's whole JSON reply.
    pub fn terminal_turn_failed(&self, said: &str) -> Error {
        let reply: serde_json::Value = serde_json::from_str(said).unwrap_or_default();
        self.turn_failed(reply["error"]["message"].as_str().unwrap_or(said))
    }

    /// For a session that is stopped because its agent, in this folder, cannot run the gate's hook.
    pub fn hook_broke(&self, folder: &str, cause: &str) -> Error {
        ErrorCode::AgentFailed.with(format!(
            "{} was stopped because it cannot run the hook that checks its calls: {} Check that its folder, \
             {folder}, has not been moved or deleted, and that your shell starts without printing.",
            self.name,
            sentence(cause)
        ))
    }

    /// Why the gate is not in place.
    pub fn hook_not_loaded(&self) -> String {
        format!(
            "{} did not load Reins' hook. Check that its settings and its Command leave hooks and plugins on, and that \
             it is version {} or newer.",
            self.name, self.minimum_version
        )
    }

    pub fn start_failed(&self, detail: &str) -> Error {
        let name = self.name;
        ErrorCode::AgentFailed.with(format!(
            "{name} could not start this chat: {} Check that {name} is up to date and runs in a \
             terminal, then try again.",
            sentence(detail)
        ))
    }

    /// For a launch that is refused. `cause` follows the agent's name.
    pub fn needs_trust(&self, cause: &str) -> Error {
        ErrorCode::AgentFailed.with(format!(
            "{} {cause}, so it was not started. Review the project first: choose Review… in its notice, or run \
             `reins trust` in its folder.",
            self.name
        ))
    }

    pub fn conversation_lost(&self) -> Error {
        ErrorCode::ConversationLost.with(format!("{} no longer has this conversation.", self.name))
    }

    pub fn cannot_ask(&self, detail: &str) -> Error {
        let name = self.name;
        ErrorCode::AgentFailed.with(format!(
            "{name} was stopped because it would not run in {}: {} Check {name}'s own and managed settings.",
            PermissionMode::Ask,
            sentence(detail)
        ))
    }
}

/// The note on a chat that runs in Ask though another mode was chosen.
pub fn fallback_note(wanted: PermissionMode, reason: &str) -> String {
    format!("{wanted} is not available, so this chat runs in {}. {}", PermissionMode::Ask, sentence(reason))
}

pub fn sentence(text: &str) -> String {
    match text.trim() {
        "" => "It gave no reason.".to_owned(),
        text if text.ends_with(['.', '!', '?']) => text.to_owned(),
        text => format!("{text}."),
    }
}
