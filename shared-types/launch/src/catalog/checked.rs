//! Terminal agents whose rows were checked against their programs.

use reins_types::{
    PermissionMode::{AcceptEdits, Ask, Auto, Bypass},
    agent::Footprint,
};

use super::{Document, Opt, Parser, Rank, Role, Row, Takes};

pub(super) static ROWS: &[Row] = &[GEMINI, OPENCODE, QWEN, COPILOT, VIBE];

const YOLO: Opt =
    Opt::new("--yolo|-y", Takes::Nothing, Role::Means { choices: "mode=yolo", rank: Rank::Flag });

const fn mode_option(names: &'static str, values: &'static str) -> Opt<'static> {
    Opt::new(names, Takes::One, Role::Chooses { aspect: "mode", values, rank: Rank::Flag })
}

/// Loosens permissions in a way that is none of the four modes.
pub(super) const fn loosens(names: &'static str, takes: Takes) -> Opt<'static> {
    Opt::new(names, takes, Role::Chooses { aspect: "other", values: "", rank: Rank::Flag })
}

/// Version 0.72.0.
const GEMINI: Row = Row {
    install: "npm install -g @google/gemini-cli",
    modes: &[
        (Ask, "--approval-mode default"),
        (AcceptEdits, "--approval-mode auto_edit"),
        (Bypass, "--yolo"),
    ],
    asks: true,
    parser: Parser::Yargs,
    options: &[
        YOLO,
        mode_option("--approval-mode", "default auto_edit yolo plan"),
        Opt::new("--allowed-tools --policy --admin-policy", Takes::List, Role::Allows),
        Opt::new("--resume|-r", Takes::Optional, Role::Conversation),
        Opt::new("--session-id --session-file", Takes::One, Role::Conversation),
        Opt::new(
            "--model|-m --prompt|-p --prompt-interactive|-i --output-format|-o",
            Takes::One,
            Role::Plain,
        ),
        Opt::new(
            "--allowed-mcp-server-names --extensions|-e --include-directories",
            Takes::List,
            Role::Plain,
        ),
        Opt::new("--debug|-d --sandbox|-s --screen-reader --skip-trust", Takes::Nothing, Role::Plain),
    ],
    conflicts: &[("--yolo", "--approval-mode"), ("--approval-mode", "--approval-mode")],
    input_mark: "Type your message",
    choose_id: Some("--session-id {}"),
    resume: Some("--resume {}"),
    footprint: Footprint {
        notes: "gemini.md",
        credentials: ".gemini/oauth_creds.json",
        ..Footprint::config(".gemini")
    },
    wrapper: Some(("\"$_bgpids_file\"' EXIT\n", "\n)\n__code=")),
    ..Row::new("gemini", "Gemini", "gemini")
};

/// Version 1.19.5. It has no flag that asks, and a project's configuration can undo rules for its built-in agents,
/// so each mode is an agent of our own. These only tighten. Subagents would not inherit them, so there are none;
/// `*_*` is how the tools of MCP servers are named.
const OPENCODE: Row = Row {
    install: "npm install -g opencode-ai",
    sign_in: "opencode auth login",
    modes: &[(Ask, "--agent reins-ask"), (AcceptEdits, "--agent reins-accept-edits"), (Bypass, "--auto")],
    asks: true,
    parser: Parser::Yargs,
    options: &[
        Opt::new(
            "--auto|--yolo|--dangerously-skip-permissions",
            Takes::Nothing,
            Role::Means { choices: "approve=all", rank: Rank::StrongFlag },
        ),
        Opt::new("--agent", Takes::One, Role::Chooses { aspect: "mode", values: "", rank: Rank::Setting }),
        Opt::new("--continue|-c --fork", Takes::Nothing, Role::Conversation),
        Opt::new("--session|-s", Takes::One, Role::Conversation),
        Opt::new("--model|-m --prompt --port --hostname --log-level", Takes::One, Role::Plain),
        Opt::new("--print-logs --pure --mdns", Takes::Nothing, Role::Plain),
    ],
    conflicts: &[("--agent", "--agent")],
    variables: &[loosens("OPENCODE_PERMISSION", Takes::One)],
    keys: &[loosens("permission default_agent agent.reins-ask agent.reins-accept-edits", Takes::One)],
    document: Some(Document {
        carrier: "OPENCODE_CONFIG_CONTENT",
        terminal: &[
            (
                Ask,
                r#"{"agent":{"reins-ask":{"mode":"primary","permission":{
                "*_*":"ask","edit":"ask","bash":"ask","webfetch":"ask","task":"deny"}}}}"#,
            ),
            (
                AcceptEdits,
                r#"{"agent":{"reins-accept-edits":{"mode":"primary","permission":{
                "*_*":"ask","edit":{"*opencode.json*":"ask","*.opencode/*":"ask"},
                "bash":"ask","webfetch":"ask","task":"deny"}}}}"#,
            ),
        ],
    }),
    input_mark: "ctrl+p commands",
    resume: Some("--session {}"),
    footprint: Footprint::config(".opencode opencode.json opencode.jsonc .config/opencode"),
    state: ".git/opencode",
    search_threads: Some("fff-"),
    ..Row::new("opencode", "OpenCode", "opencode")
};

/// Version 0.24.4.
const QWEN: Row = Row {
    install: "npm install -g @qwen-code/qwen-code",
    modes: &[
        (Ask, "--approval-mode default"),
        (AcceptEdits, "--approval-mode auto-edit"),
        (Auto, "--approval-mode auto"),
        (Bypass, "--approval-mode yolo"),
    ],
    asks: true,
    parser: Parser::Yargs,
    options: &[
        YOLO,
        mode_option("--approval-mode", "default auto-edit auto yolo plan"),
        Opt::new("--allowed-tools", Takes::List, Role::Allows),
        Opt::new("--continue|-c", Takes::Nothing, Role::Conversation),
        Opt::new("--resume|-r", Takes::Optional, Role::Conversation),
        Opt::new("--session-id", Takes::One, Role::Conversation),
        Opt::new(
            "--model|-m --prompt|-p --prompt-interactive|-i --output-format|-o --system-prompt \
             --append-system-prompt",
            Takes::One,
            Role::Plain,
        ),
        Opt::new("--debug|-d --sandbox|-s --screen-reader", Takes::Nothing, Role::Plain),
    ],
    conflicts: GEMINI.conflicts,
    prompt: Some("--prompt-interactive={}"),
    choose_id: Some("--session-id {}"),
    resume: Some("--resume {}"),
    footprint: Footprint::config(".qwen"),
    ..Row::new("qwen-code", "Qwen Code", "qwen")
};

/// Version 1.0.102. It asks by default, but no flag beats a setting that allows everything.
const COPILOT: Row = Row {
    install: "npm install -g @github/copilot",
    sign_in: "copilot login",
    modes: &[
        (AcceptEdits, "--allow-tool=write"),
        (Auto, "--assisted-approval --experimental"),
        (Bypass, "--yolo"),
    ],
    parser: Parser::Clap,
    options: &[
        Opt::new(
            "--yolo|--allow-all",
            Takes::Nothing,
            Role::Means { choices: "mode=yolo", rank: Rank::Flag },
        ),
        Opt::new(
            "--allow-tool",
            Takes::List,
            Role::Chooses { aspect: "tools", values: "", rank: Rank::Flag },
        ),
        loosens("--allow-all-tools --allow-all-paths --allow-all-urls", Takes::Nothing),
        Opt::new("--allow-url", Takes::List, Role::Allows),
        Opt::new("--continue", Takes::Nothing, Role::Conversation),
        Opt::new("--resume|-r", Takes::Optional, Role::Conversation),
        Opt::new("--session-id", Takes::One, Role::Conversation),
        Opt::new(
            "--add-dir --agent --interactive|-i --mode --model --name|-n --prompt|-p",
            Takes::One,
            Role::Plain,
        ),
        Opt::new("--experimental", Takes::Nothing, Role::Plain),
    ],
    variables: &[loosens("COPILOT_ALLOW_ALL COPILOT_ASSISTED_APPROVAL", Takes::Nothing)],
    prompt: Some("--interactive={}"),
    choose_id: Some("--session-id={}"),
    resume: Some("--resume={}"),
    footprint: Footprint::config(".copilot"),
    asks_by_default: true,
    state: "$COPILOT_HOME",
    ..Row::new("copilot", "GitHub Copilot", "copilot")
};

/// Version 3.0.2.
const VIBE: Row = Row {
    aliases: "mistral-vibe",
    install: "uv tool install mistral-vibe",
    sign_in: "vibe --setup",
    modes: &[
        (Ask, "--agent ask"),
        (AcceptEdits, "--agent accept-edits"),
        (Auto, "--agent smart-approve"),
        (Bypass, "--agent auto-approve"),
    ],
    asks: true,
    parser: Parser::Clap,
    options: &[
        mode_option("--agent", ""),
        Opt::new(
            "--auto-approve|--yolo",
            Takes::Nothing,
            Role::Means { choices: "mode=auto-approve", rank: Rank::StrongFlag },
        ),
        Opt::new(
            "--smart-approve",
            Takes::Nothing,
            Role::Means { choices: "mode=smart-approve", rank: Rank::StrongFlag },
        ),
        Opt::new("--continue|-c", Takes::Nothing, Role::Conversation),
        Opt::new("--resume", Takes::Optional, Role::Conversation),
        Opt::new("--add-dir --workdir", Takes::One, Role::Plain),
    ],
    variables: &[loosens("VIBE_BYPASS_TOOL_PERMISSIONS", Takes::Nothing)],
    // Its setting of this name beats `--agent ask`. The variable beats the setting, and loses to Full access.
    terminal: "VIBE_BYPASS_TOOL_PERMISSIONS=false",
    prompt: Some("-- {}"),
    resume: Some("--resume {}"),
    ..Row::new("mistral-vibe", "Mistral Vibe", "vibe")
};
