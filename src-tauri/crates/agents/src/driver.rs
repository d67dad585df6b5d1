//! The one trait behind which all that is known of a vendor is kept.

use std::path::{Path, PathBuf};

use reins_gate::{PatchProgram, Ruling, ToolCall};
use reins_types::{
    agent::{ModeSwitch, Prompting},
    chat::Action,
    launch::{Shell, Wiring},
    session::Surface,
    trust::Reader,
};
use serde_json::Value;

use crate::{Adapter, HookInput, Setup, Vendor, hooks::proof::Probe, repository::Repository};

pub trait Driver: Send + Sync {
    fn vendor(&self) -> &'static Vendor;

    // Chats.

    /// The adapter for one process.
    fn chat(&self, setup: Setup) -> Box<dyn Adapter>;

    /// When a chat's process can take up another mode.
    fn mode_switch(&self) -> ModeSwitch;

    /// The folders that must exist before the agent can carry out an action that has been allowed.
    fn folders_needed(&self, _action: &Action) -> Vec<PathBuf> {
        Vec::new()
    }

    // The gate.

    fn prompting(&self, surface: Surface) -> Prompting;

    fn read_hook(&self, payload: &Value) -> HookInput;

    /// The output of the hook whose input was `payload`.
    fn reply_to_hook(&self, payload: &Value, ruling: &Ruling) -> Value;

    /// A call that never runs, from a tool's name in any letter case and its one argument.
    fn call_named(&self, tool: &str, subject: &str) -> ToolCall;

    /// A program that it adds to its shell, to apply patches.
    fn patch_program(&self) -> Option<PatchProgram> {
        None
    }

    /// What puts the gate's hook into a launch, and keeps the repository out of it or lets it in. `words` is the
    /// command that gives a hook's input to the host, and `shell` is this platform's.
    fn wiring(&self, surface: Surface, words: &[String], shell: Shell, repository: &Repository) -> Wiring;

    /// Whether the start-up files of the user's POSIX shell run before each of its hooks.
    fn runs_hooks_in_user_shell(&self) -> bool {
        false
    }

    /// What shows that the hook is in place in a terminal. `launch` is the words that follow the agent's command.
    fn probe(&self, launch: &[String], folder: &str) -> Probe;

    /// The options that have the agent run this program as Reins' MCP server, beside the user's own servers.
    fn mcp_options(&self, program: &str, args: &[String], exists: &dyn Fn(&Path) -> bool) -> Vec<String>;

    // Repositories.

    fn reader(&self) -> Reader;

    /// The instructions that the agent no longer loads once the repository is kept out. `folders` run from its top
    /// down to the session's, and `config` is the user's own configuration of the agent.
    fn instructions(
        &self,
        folders: &[&Path],
        config: &Value,
        read: &dyn Fn(&Path) -> Option<String>,
    ) -> String;

    // Terminals.

    /// Whether these Arguments leave it with an interface to paste into.
    fn is_interactive(&self, arguments: &[String]) -> bool;

    /// Whether the screen shows its prompt box, with no dialog of its start-up still to come.
    fn takes_input(&self, screen: &str) -> bool;

    /// The text to paste, so that the prompt means what it would on the command line.
    fn as_pasted(&self, prompt: &str) -> String {
        crate::terminal::as_pasted(prompt)
    }
}
