//! Gemini CLI's row.

use reins_types::{
    PermissionMode::{AcceptEdits, Ask, Bypass},
    agent::{Acp, Footprint, ToolKind, ToolNameIn, Toolbox},
    session::Surface,
};

use super::{
    Opt, Parser, Role, Row, Takes,
    checked::{YOLO, mode_option},
};

/// Version 0.72.0. Its terminal has no way to take a hook for one launch.
pub(super) const GEMINI: Row = Row {
    install: "npm install -g @google/gemini-cli",
    driver: Some("gemini"),
    gated: &[Surface::Chat],
    acp: Some(Acp {
        checked: true,
        asking_mode: Some("default"),
        mode_notice: Some("[MODE_UPDATE] "),
        tool_name: ToolNameIn::Id,
        ..Acp::unchecked("gemini --acp --approval-mode default")
    }),
    toolbox: Toolbox {
        tools: &[
            (ToolKind::Command, "run_shell_command"),
            (ToolKind::Read, "read_file"),
            (ToolKind::Edit, "write_file replace"),
            (ToolKind::Search, "grep_search"),
            (ToolKind::List, "glob list_directory"),
            (ToolKind::Fetch, "web_fetch"),
            (ToolKind::WebSearch, "google_web_search"),
            (ToolKind::PlanReview, "exit_plan_mode"),
            (
                ToolKind::Harmless,
                "update_topic write_todos enter_plan_mode activate_skill list_background_processes \
                 read_background_output get_internal_docs",
            ),
        ],
        own_folders: ".gemini/tmp",
        folder_member: Some("dir_path"),
        mcp_separator: None,
    },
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
        Opt::new("--model|-m", Takes::One, Role::Plain),
        Opt::new("--prompt|-p --prompt-interactive|-i --output-format|-o", Takes::One, Role::TerminalOnly),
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
        notes: "gemini.md tmp",
        credentials: ".gemini/oauth_creds.json",
        ..Footprint::config(".gemini")
    },
    wrapper: Some(("\"$_bgpids_file\"' EXIT\n", "\n)\n__code=")),
    ..Row::new("gemini", "Gemini", "gemini")
};
