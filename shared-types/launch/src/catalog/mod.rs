//! Every agent that Reins knows, as data. This file is the vocabulary that the rows are written in; no other
//! part of composition names an agent or a flag.

mod checked;
mod claude;
mod codex;
mod copilot;
mod gemini;
mod listed;
mod opencode;
mod qwen;

use std::sync::LazyLock;

use reins_types::{
    PermissionMode,
    agent::{Acp, Footprint, Toolbox},
    rules::ToolNames,
    session::Surface,
};

/// Files that several agents read, or an agent that has no row.
const SHARED: Footprint =
    Footprint { notes: "agents.md", ..Footprint::config(".agents .mcp.json .vscode/mcp.json .windsurf") };

/// What the guards protect of every agent.
pub fn footprints() -> impl Iterator<Item = Footprint> {
    rows().map(|row| row.footprint).chain([SHARED])
}

pub fn footprint(agent: &str) -> Option<Footprint> {
    rows().find(|row| row.id == agent).map(|row| row.footprint)
}

/// The quirks of an agent that chats over the Agent Client Protocol. The user's own has none that we know of.
pub fn acp(agent: &str) -> Acp {
    rows().find(|row| row.id == agent).and_then(|row| row.acp).unwrap_or(Acp::unchecked(""))
}

pub fn toolbox(agent: &str) -> Toolbox {
    rows().find(|row| row.id == agent).map_or(Toolbox::EMPTY, |row| row.toolbox)
}

/// Every agent's tools that a rule may name.
pub fn tools() -> &'static [ToolNames] {
    static TOOLS: LazyLock<Vec<ToolNames>> =
        LazyLock::new(|| footprints().flat_map(|footprint| footprint.tools).copied().collect());
    &TOOLS
}

/// Text that the agent's screen shows once it takes a pasted prompt.
pub fn input_mark(agent: &str) -> Option<&'static str> {
    rows().find(|row| row.id == agent).map(|row| row.input_mark).filter(|mark| !mark.is_empty())
}

pub(super) fn rows() -> impl Iterator<Item = &'static Row> {
    [&claude::CLAUDE, &codex::CODEX, &gemini::GEMINI, &opencode::OPENCODE, &qwen::QWEN, &copilot::COPILOT]
        .into_iter()
        .chain(checked::ROWS)
        .chain(listed::ROWS)
}

const BOTH_SURFACES: &[Surface] = &[Surface::Chat, Surface::Terminal];

/// Lists of words are written with spaces between them, and `{}` is where a value goes.
#[derive(Debug, Clone, Copy)]
pub(super) struct Row {
    pub id: &'static str,
    pub name: &'static str,
    pub command: &'static str,
    pub aliases: &'static str,
    pub install: &'static str,
    pub sign_in: &'static str,
    /// The name of its driver.
    pub driver: Option<&'static str>,
    /// Where its driver puts the gate. It has a chat if that is among them, or if it has `acp`.
    pub gated: &'static [Surface],
    pub acp: Option<Acp>,
    pub toolbox: Toolbox,
    pub footprint: Footprint,
    /// What puts it in each mode: `NAME=value` variables, then options. Ask is offered even where it is absent.
    pub modes: &'static [(PermissionMode, &'static str)],
    /// Whether its Ask was seen to beat a looser configuration, by its flags or by the gate.
    pub asks: bool,
    /// The fields of [`reins_types::monitor::Habits`]. `state` is beyond the usual places.
    pub state: &'static str,
    pub mount_points: &'static str,
    pub search_threads: Option<&'static str>,
    pub wrapper: Option<(&'static str, &'static str)>,
    /// Options that go with Full access unless the user set them. They decide nothing.
    pub bypass_extras: &'static str,
    /// What it still refuses in Full access, as a sentence.
    pub bypass_caveat: Option<&'static str>,
    pub parser: Parser,
    /// Options of `modes` that are missing here are understood from their spelling there.
    pub options: &'static [Opt<'static>],
    /// Pairs of options that it rejects together.
    pub conflicts: &'static [(&'static str, &'static str)],
    /// Options that switch its hooks off, and the gate with them.
    pub hookless: &'static str,
    /// Whether it rejects an option given twice, unless that collects values.
    pub rejects_repeats: bool,
    /// Variables that set permissions, beyond those of `modes`. One that takes nothing is a switch.
    pub variables: &'static [Opt<'static>],
    /// Keys of a `Role::Override` option, and dotted paths in the `document`, that set permissions.
    pub keys: &'static [Opt<'static>],
    pub document: Option<Document>,
    /// Variables, then options, for every terminal.
    pub terminal: &'static str,
    /// Absent where the first prompt has to be pasted.
    pub prompt: Option<&'static str>,
    /// Text that its screen shows once it takes a pasted prompt.
    pub input_mark: &'static str,
    /// Words that it would take for a subcommand if they were the whole prompt.
    pub subcommands: &'static str,
    /// Subcommands that open an earlier conversation, and take the same options.
    pub resuming_subcommands: &'static str,
    pub choose_id: Option<&'static str>,
    pub resume: Option<&'static str>,
}

impl Row {
    pub const fn new(id: &'static str, name: &'static str, command: &'static str) -> Self {
        Self {
            id,
            name,
            command,
            aliases: "",
            install: "",
            sign_in: "",
            driver: None,
            gated: &[],
            acp: None,
            toolbox: Toolbox::EMPTY,
            footprint: Footprint::config(""),
            input_mark: "",
            modes: &[],
            asks: false,
            state: "",
            mount_points: "",
            search_threads: None,
            wrapper: None,
            bypass_extras: "",
            bypass_caveat: None,
            parser: Parser::Unknown,
            options: &[],
            conflicts: &[],
            rejects_repeats: false,
            hookless: "",
            variables: &[],
            keys: &[],
            document: None,
            terminal: "",
            prompt: None,
            subcommands: "auth config help install login logout mcp uninstall update upgrade",
            resuming_subcommands: "",
            choose_id: None,
            resume: None,
        }
    }
}

/// The library that reads the agent's command line. Each has habits that change what a word means.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Parser {
    /// A required value is the next word, even one that looks like an option.
    Commander,
    /// A value never looks like an option, and a flag takes none.
    Clap,
    /// Also knows `--camelCase`, `--no-flag` and `--flag false`, and reads each letter of `-abc` as an option.
    Yargs,
    /// Also knows an option by any prefix that is unique.
    Argparse,
    Unknown,
}

/// JSON settings that the agent takes for one launch. The user's and ours become one document.
#[derive(Debug, Clone, Copy)]
pub(super) struct Document {
    /// An option with `Role::Document`, or a variable.
    pub carrier: &'static str,
    /// What we add to a terminal in these modes.
    pub terminal: &'static [(PermissionMode, &'static str)],
}

/// Options that are read alike.
#[derive(Debug, Clone, Copy)]
pub(super) struct Opt<'a> {
    /// Spaces separate options, and `|` the spellings of one. The first spelling is its name.
    pub names: &'a str,
    pub takes: Takes,
    pub role: Role<'a>,
}

impl<'a> Opt<'a> {
    pub const fn new(names: &'a str, takes: Takes, role: Role<'a>) -> Self {
        Self { names, takes, role }
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Takes {
    Nothing,
    One,
    /// One value each time, any number of times.
    Repeated,
    /// The next word, unless it looks like an option.
    Optional,
    /// One value, and then every word up to the next option.
    List,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Role<'a> {
    Plain,
    /// Sets one aspect of permissions to its value. `values` are all that the agent accepts, if we know them,
    /// with `|` between those that mean the same, and `…` for any ending.
    Chooses {
        aspect: &'a str,
        values: &'a str,
        rank: Rank,
    },
    /// Stands for these `aspect=value` choices.
    Means {
        choices: &'a str,
        rank: Rank,
    },
    /// `key=value`, which sets permissions where the key is among the row's.
    Override,
    /// Loads a file that may set anything. Every stated option beats it, so it can stay in any launch.
    Profile,
    Document,
    /// The user's own allow rule, which holds in every mode.
    Allows,
    /// Picks the conversation, which is ours to pick on a resume and in a chat.
    Conversation,
    /// Would take a chat's protocol or its questions away from us.
    TerminalOnly,
    /// People still type it, and the agent exits on it.
    Removed,
}

/// In a conflict the higher rank wins, and then the later option.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Rank {
    /// Competes with the agent's own configuration, so it cannot be relied on to tighten.
    Setting,
    StrongSetting,
    Flag,
    StrongFlag,
}
