//! GitHub Copilot CLI's row.

use reins_types::{
    PermissionMode::{AcceptEdits, Auto, Bypass},
    agent::{Acp, Footprint, ToolKind, Toolbox, UsageCovers},
};

use super::{BOTH_SURFACES, Opt, Parser, Rank, Role, Row, Takes, checked::loosens};

/// Version 1.0.102. It asks by default, but no flag beats a setting that allows everything, so only the gate makes its Ask sure.
pub(super) const COPILOT: Row = Row {
    install: "npm install -g @github/copilot",
    sign_in: "copilot login",
    driver: Some("copilot"),
    gated: BOTH_SURFACES,
    acp: Some(Acp {
        checked: true,
        asking_mode: Some("https://agentclientprotocol.com/protocol/session-modes#agent"),
        error_notice: Some("Error: "),
        usage: UsageCovers::Process,
        takes_servers: false,
        ..Acp::unchecked("copilot --acp")
    }),
    toolbox: Toolbox {
        tools: &[
            (ToolKind::Command, "bash"),
            (ToolKind::PowerShell, "powershell"),
            (ToolKind::Read, "view"),
            (ToolKind::Edit, "create edit"),
            (ToolKind::Patch, "apply_patch"),
            (ToolKind::Search, "grep rg"),
            (ToolKind::List, "glob"),
            (ToolKind::Fetch, "web_fetch"),
            (ToolKind::WebSearch, "web_search"),
            (ToolKind::Subagent, "task"),
            (
                ToolKind::Harmless,
                "read_bash stop_bash list_bash read_powershell stop_powershell list_powershell read_agent \
                 list_agents write_agent sql skill ask_user report_intent update_todo task_complete exit_plan_mode \
                 fetch_copilot_cli_documentation",
            ),
        ],
        own_folders: ".copilot/session-state",
        folder_member: None,
        mcp_separator: Some('-'),
    },
    modes: &[
        (AcceptEdits, "--allow-tool=write"),
        (Auto, "--assisted-approval --experimental"),
        (Bypass, "--yolo"),
    ],
    asks: true,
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
        Opt::new("--add-dir --agent --mode --model --name|-n", Takes::One, Role::Plain),
        Opt::new("--plugin-dir --additional-mcp-config", Takes::Repeated, Role::Plain),
        Opt::new("--interactive|-i --prompt|-p", Takes::One, Role::TerminalOnly),
        Opt::new("--experimental", Takes::Nothing, Role::Plain),
    ],
    variables: &[loosens("COPILOT_ALLOW_ALL COPILOT_ASSISTED_APPROVAL", Takes::Nothing)],
    prompt: Some("--interactive={}"),
    input_mark: "? help",
    choose_id: Some("--session-id={}"),
    resume: Some("--resume={}"),
    footprint: Footprint {
        notes: "session-state",
        ..Footprint::config(".copilot .github/copilot .github/hooks")
    },
    state: "$COPILOT_HOME",
    ..Row::new("copilot", "GitHub Copilot", "copilot")
};
