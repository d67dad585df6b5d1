//! Follows each command from the gate's ruling to its end, since Codex leaves two things unsaid.
//!
//! It makes no item of a command that its sandbox blocks at once, or that its own rules refuse. And it runs an
//! allowed command in the sandbox unless the model asked otherwise, which a hook can neither see nor change.

use reins_gate::{Allowed, Ruling, ToolCall};
use reins_types::{
    PermissionMode,
    chat::{Action, Body, ToolStatus},
};

use super::CodexChat;
use crate::Output;

const UNREPORTED: &str =
    "Codex's sandbox blocked this command, or Codex refused it. Codex does not pass on its output.";

pub struct AllowedCommand {
    id: String,
    pub thread: String,
    action: Action,
    /// Codex has made an item of it.
    reported: bool,
    /// The person allowed it, and it has not asked to leave the read-only sandbox.
    sandboxed: bool,
}

impl CodexChat {
    pub(super) fn command_ruled(&mut self, call: &ToolCall, ruling: &Ruling) {
        // A command that turns out to be a patch is shown as one.
        self.commands.retain(|command| call.part_of.as_ref() != Some(&command.id));
        let (Some(id), Action::Command { .. }) = (&call.id, &call.action) else { return };
        let sandboxed = match ruling {
            Ruling::Deny(_) => return,
            Ruling::Allow(by) => *by == Allowed::ByPerson && self.modes.policy.mode() == PermissionMode::Ask,
            Ruling::Pass | Ruling::AskInTerminal | Ruling::Replies(_) => false,
        };
        let thread = call.subagent.as_ref().unwrap_or(&self.thread).clone();
        self.commands.push(AllowedCommand {
            id: id.clone(),
            thread,
            action: call.action.clone(),
            reported: false,
            sandboxed,
        });
    }

    /// A call of this thread asks for more than the sandbox. Codex does not say which, so it could be any.
    pub(super) fn escalating(&mut self, thread: &str) {
        for command in self.commands.iter_mut().filter(|command| command.thread == thread) {
            command.sandboxed = false;
        }
    }

    pub(super) fn command_reported(&mut self, id: &str, status: ToolStatus) {
        let Some(at) = self.commands.iter().position(|command| command.id == id) else { return };
        if status == ToolStatus::Running {
            self.commands[at].reported = true;
        } else if self.commands.remove(at).sandboxed && status == ToolStatus::Failed {
            self.out.push(Output::FailedInSandbox { call: id.to_owned() });
        }
    }

    /// Gives a row to each of the thread's commands that has none. Should Codex report one later, that replaces it.
    pub(super) fn show_unreported(&mut self, thread: &str) {
        let parent = self.parent(thread);
        for command in self.commands.extract_if(.., |command| command.thread == thread && !command.reported) {
            let (status, output) =
                if self.stopped { (ToolStatus::Stopped, "") } else { (ToolStatus::Failed, UNREPORTED) };
            let body = Body::Tool { action: command.action, status, output: output.to_owned() };
            self.out.item(&command.id, parent.clone(), body);
            if command.sandboxed && status == ToolStatus::Failed {
                self.out.push(Output::FailedInSandbox { call: command.id.clone() });
            }
            self.out.push(Output::CallFinished { id: command.id });
        }
    }
}
