//! OpenCode's row.

use reins_types::{
    PermissionMode::{AcceptEdits, Ask, Bypass},
    agent::{Acp, Footprint, ToolKind, ToolNameIn, Toolbox},
};

use super::{BOTH_SURFACES, Document, Opt, Parser, Rank, Role, Row, Takes, checked::loosens};

/// Version 1.19.5. It has no flag that asks, so in a terminal each mode is an agent of our own, whose rules hold where
/// the gate is missing. Subagents would not inherit them, so there are then none; `*_*` is how MCP tools are named.
pub(super) const OPENCODE: Row = Row {
    install: "npm install -g opencode-ai",
    sign_in: "opencode auth login",
    driver: Some("opencode"),
    gated: BOTH_SURFACES,
    acp: Some(Acp {
        checked: true,
        tool_name: ToolNameIn::FirstTitle,
        takes_model_option: false,
        ..Acp::unchecked("opencode acp")
    }),
    toolbox: Toolbox {
        tools: &[
            (ToolKind::Command, "bash"),
            (ToolKind::Read, "read lsp"),
            (ToolKind::Edit, "write edit multiedit"),
            (ToolKind::Patch, "apply_patch"),
            (ToolKind::Search, "grep"),
            (ToolKind::List, "glob list"),
            (ToolKind::Fetch, "webfetch"),
            (ToolKind::WebSearch, "websearch codesearch"),
            (ToolKind::Subagent, "task"),
            (ToolKind::Todos, "todowrite"),
            (ToolKind::Harmless, "todoread skill question invalid plan_enter plan_exit"),
        ],
        own_folders: ".local/share/opencode/tool-output .local/share/opencode/plans",
        folder_member: Some("workdir"),
        // Its plugin gives them in the usual form.
        mcp_separator: None,
    },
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
        Opt::new("--model|-m --port --hostname --log-level", Takes::One, Role::Plain),
        Opt::new("--prompt", Takes::One, Role::TerminalOnly),
        Opt::new("--print-logs --pure --mdns", Takes::Nothing, Role::Plain),
    ],
    hookless: "--pure",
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
