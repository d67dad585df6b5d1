//! How an agent's program behaves, in words that drivers and sessions share. None of this is on the wire.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::{PermissionMode, rules::ToolNames};

/// What rules and guards know of an agent, from its row of the catalog. Paths are in lower case, below the home folder
/// or any other, with spaces between them.
#[derive(Debug, Clone, Copy)]
pub struct Footprint {
    /// The tools that a rule may name.
    pub tools: &'static [ToolNames],
    /// Its settings, which are guarded against changes.
    pub config: &'static str,
    /// What is no setting, though it is within an agent's folder: plans, memory, instructions. `*` is any one name.
    pub notes: &'static str,
    /// Its sign-in, which is guarded as a secret.
    pub credentials: &'static str,
    /// The variable that moves its folder, and the name that the folder otherwise has in the home folder.
    pub folder: Option<(&'static str, &'static str)>,
}

impl Footprint {
    pub const fn config(config: &'static str) -> Self {
        Self { tools: &[], config, notes: "", credentials: "", folder: None }
    }
}

/// What the agent says of its mode. The host stops a turn that runs looser than was chosen.
#[derive(Debug, Clone, PartialEq)]
pub struct ModeReport {
    /// The mode in force. A policy that fits none is reported as the next looser one.
    pub mode: PermissionMode,
    /// The agent is in its read-only planning mode, and will return to `mode`.
    pub planning: bool,
    /// False while a change of mode or model is still under way. The host holds messages until it is true.
    pub settled: bool,
    /// Why `mode` is not the one last set.
    pub note: Option<String>,
    /// Modes that this process has turned out to lack.
    pub unavailable: Vec<PermissionMode>,
}

impl ModeReport {
    pub const fn settled(mode: PermissionMode) -> Self {
        Self { mode, planning: false, settled: true, note: None, unavailable: Vec::new() }
    }
}

/// When a running agent can take up another mode.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ModeSwitch {
    AtOnce,
    BetweenTurns,
    /// As in every terminal.
    ByRestart,
}

/// How an agent asks for permission.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Prompting {
    /// Its prompts come over the chat's protocol.
    pub over_protocol: bool,
    /// Its own prompt stays on screen while the prompt hook waits. Otherwise the hook takes the prompt's place.
    pub stays_on_screen: bool,
    /// It takes "allow" from the pre-tool hook, and then prompts only for reasons of its own.
    pub hears_allow: bool,
    /// Its own modes do not mean what ours do, so the gate asks wherever the mode would, and allows the rest. Only
    /// Approve for me is left to the agent.
    pub gate_keeps_mode: bool,
    /// How long its hook may wait for an answer, if the agent would otherwise give up on it and run the call.
    pub hook_patience: Option<Duration>,
}

/// What a hook's input says of the agent's mode at that moment.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct CurrentMode {
    /// Absent unless the input tells one mode from every other.
    pub exact: Option<PermissionMode>,
    pub planning: bool,
}

/// How an agent chats over the Agent Client Protocol, from its row of the catalog.
#[derive(Debug, Clone, Copy)]
pub struct Acp {
    /// The program, and the words that make it speak the protocol.
    pub command: &'static str,
    /// Whether this was tried on the real program, and not only read in its documentation.
    pub checked: bool,
    /// The id of its own mode that asks the most. Reins states it, and answers the requests by the session's mode.
    pub asking_mode: Option<&'static str>,
    /// The id of its own mode in which its reviewer decides.
    pub reviewer_mode: Option<&'static str>,
    /// How a message begins that only announces a mode. The mode's id follows.
    pub mode_notice: Option<&'static str>,
    /// How a message begins that is the error of a turn, which the agent then ends as usual.
    pub error_notice: Option<&'static str>,
    pub tool_name: ToolNameIn,
    pub usage: UsageCovers,
    /// Whether it starts the MCP servers that the protocol names.
    pub takes_servers: bool,
    /// Whether its command for the protocol takes `--model`. If not, that model is chosen over the protocol.
    pub takes_model_option: bool,
}

impl Acp {
    pub const fn unchecked(command: &'static str) -> Self {
        Self {
            command,
            checked: false,
            asking_mode: None,
            reviewer_mode: None,
            mode_notice: None,
            error_notice: None,
            tool_name: ToolNameIn::Nothing,
            usage: UsageCovers::Turn,
            takes_servers: true,
            takes_model_option: true,
        }
    }
}

/// Where an agent puts a tool's name, for which the protocol has no place.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ToolNameIn {
    Nothing,
    /// `_meta.toolName`.
    Meta,
    /// The title that the call is first given.
    FirstTitle,
    /// The call's id, up to two underscores.
    Id,
}

/// What the tokens that an agent reports at the end of a turn were spent on.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum UsageCovers {
    Turn,
    /// All turns of its process so far.
    Process,
}

/// The tools of an agent whose driver reads them by this table.
#[derive(Debug, Clone, Copy)]
pub struct Toolbox {
    /// With spaces between the names.
    pub tools: &'static [(ToolKind, &'static str)],
    /// The folders below the home folder in which it keeps plans, memory and long outputs. No mode asks about them.
    pub own_folders: &'static str,
    /// The member of a command's input that says where it runs.
    pub folder_member: Option<&'static str>,
    /// What stands between the server and the tool in the name of an MCP tool, where that is not `mcp__server__tool`.
    pub mcp_separator: Option<char>,
}

impl Toolbox {
    pub const EMPTY: Self = Self { tools: &[], own_folders: "", folder_member: None, mcp_separator: None };

    pub fn kind_of(&self, tool: &str) -> Option<ToolKind> {
        let has = |names: &str| names.split_whitespace().any(|name| name == tool);
        self.tools.iter().find(|(_, names)| has(names)).map(|(kind, _)| *kind)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ToolKind {
    Command,
    PowerShell,
    Read,
    /// Writes a whole file, or replaces a piece of one.
    Edit,
    /// Takes a text between `*** Begin Patch` and `*** End Patch`.
    Patch,
    Search,
    /// Looks at the names of files.
    List,
    Fetch,
    WebSearch,
    Subagent,
    Todos,
    Questions,
    PlanReview,
    /// Only reads the agent's own state, speaks to the person, or changes what ends with the session.
    Harmless,
    /// Does something else, which every mode but Full access asks about.
    Other,
}

/// What a chat's next conversation starts from.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Origin {
    Fork(ForkPoint),
    /// Our own transcript, which goes ahead of the next message.
    Transcript,
}

/// A place in the agent's own history, by its own ids.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ForkPoint {
    pub conversation: String,
    /// The last thing that is kept.
    pub through: String,
}
