//! The one trait behind which all that is known of a vendor is kept.

use std::path::{Path, PathBuf};

use reins_gate::{PatchProgram, Ruling, ToolCall};
use reins_process::{Environment, Spec};
use reins_types::{
    LaunchMode, Result,
    agent::{ModeSwitch, Prompting},
    chat::Action,
    launch::{Shell, Wiring},
    rules::RuleKind,
    session::{Surface, Timestamp},
    trust::OfferedRules,
};
use serde_json::Value;

use crate::{
    Adapter, HookInput, Setup, Vendor,
    checkup::Checkup,
    config::{ProjectFolder, ProjectScan},
    hooks::proof::TerminalProof,
    past::History,
    repository::{Repository, SharedContent},
    sign_in::SignInCheck,
    terminal::{Observer, PromptInput},
};

/// What a driver is given to put the gate into a launch.
pub struct WiringSetup<'a> {
    pub surface: Surface,
    pub mode: LaunchMode,
    pub folder: &'a Path,
    /// The user's Arguments.
    pub args: &'a [String],
    /// The person has chosen to go on if the gate is missing, so nothing may be loosened on the strength of it.
    pub gate_waived: bool,
    /// The command that gives a hook's input to the host.
    pub hook: &'a [String],
    /// This platform's.
    pub shell: Shell,
    pub repository: &'a Repository,
    /// The agent's environment.
    pub env: &'a Environment,
    pub save: &'a SaveFiles<'a>,
}

/// Puts files, by their names and texts, into a private folder that holds nothing else, and gives its path.
pub type SaveFiles<'a> = dyn Fn(&[(&str, String)]) -> Result<PathBuf> + 'a;

pub trait Driver: Send + Sync {
    fn vendor(&self) -> &'static Vendor;

    // Chats.

    /// The adapter for one process.
    fn chat(&self, setup: Setup) -> Box<dyn Adapter>;

    /// When a chat's process can take up another mode.
    fn mode_switch(&self) -> ModeSwitch;

    /// Whether its adapter takes [`Setup::fork`]. If not, a rewound or forked chat is given our transcript.
    fn can_fork(&self) -> bool {
        false
    }

    /// The conversations that it has stored, if they can be read. Only for a driver that can fork.
    fn history(&self) -> Option<&'static dyn History> {
        None
    }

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

    /// What puts the gate's hook into a launch, and keeps the repository out of it or lets it in. This may block.
    fn wiring(&self, setup: &WiringSetup) -> Result<Wiring>;

    /// The user's shells that it may run its hooks in, whose start-up files then run first. Each is a path, or a name
    /// on its PATH. This may block.
    fn hook_shells(&self) -> Vec<PathBuf> {
        Vec::new()
    }

    /// As [`ToolCall::unprompted`], for a call that loads a definition from the disk, where its input does not show
    /// all that it does. `folders` are those of the project that the agent reads. This may block.
    fn unprompted_by_definition(
        &self,
        _call: &ToolCall,
        _folders: &[PathBuf],
        _env: &Environment,
    ) -> Option<String> {
        None
    }

    /// What shows that the hook is in place in a terminal. `launch` is the words that follow the agent's command.
    fn terminal_proof(&self, launch: &[String], folder: &str) -> TerminalProof;

    /// The options that have the agent run this program as Reins' MCP server, beside the user's own servers.
    fn mcp_options(&self, program: &str, args: &[String], exists: &dyn Fn(&Path) -> bool) -> Vec<String>;

    // Its own settings. `env` is the agent's environment.

    /// Finds what it would run or allow in this folder of a project.
    fn scan_project(&self, scan: &mut dyn ProjectScan, folder: ProjectFolder);

    fn shared_content(&self) -> Option<SharedContent> {
        None
    }

    /// What it also loads from any folder below the session's, once it works there.
    fn nested_folder(&self) -> Option<&'static str> {
        None
    }

    /// The instructions that the agent no longer loads once the repository is kept out. `folders` run from its top
    /// down to the session's.
    fn instructions(
        &self,
        _folders: &[&Path],
        _env: &Environment,
        _read: &dyn Fn(&Path) -> Option<String>,
    ) -> String {
        String::new()
    }

    /// The rules in the user's own settings, as Reins writes them.
    fn user_rules(&self, _env: &Environment) -> Vec<(RuleKind, String)> {
        Vec::new()
    }

    /// Those rules, if they mean the same in Reins, and so can be copied in.
    fn offered_rules(&self, _env: &Environment) -> Option<OfferedRules> {
        None
    }

    /// For a program that runs in this folder.
    fn sign_in_check(&self, folder: &str) -> Option<SignInCheck>;

    /// How the doctor sets it up, if the doctor can try it.
    fn checkup(&self) -> Option<&'static Checkup>;

    // Terminals.

    /// For a program that is about to start. `conversation` is the one that its launch names.
    fn observer(
        &self,
        _spec: &Spec,
        _conversation: Option<String>,
        _started: Timestamp,
    ) -> Option<Box<dyn Observer>> {
        None
    }

    /// How it takes a first prompt, given the user's Arguments.
    fn prompt_input(&self, arguments: &[String]) -> PromptInput;

    /// Whether the screen shows its prompt box, with no dialog of its start-up still to come.
    fn takes_input(&self, screen: &str) -> bool;

    /// The text to paste, so that the prompt means what it would on the command line.
    fn as_pasted(&self, prompt: &str) -> String {
        crate::terminal::as_pasted(prompt)
    }
}
