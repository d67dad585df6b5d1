//! Qwen Code's row.

use reins_types::{
    PermissionMode::{AcceptEdits, Ask, Auto, Bypass},
    agent::{Acp, Footprint, ToolKind, ToolNameIn, Toolbox},
};

use super::{
    BOTH_SURFACES, Opt, Parser, Role, Row, Takes,
    checked::{YOLO, mode_option},
    gemini::GEMINI,
};

/// Version 0.24.4.
pub(super) const QWEN: Row = Row {
    install: "npm install -g @qwen-code/qwen-code",
    driver: Some("qwen-code"),
    gated: BOTH_SURFACES,
    acp: Some(Acp {
        checked: true,
        asking_mode: Some("default"),
        reviewer_mode: Some("auto"),
        tool_name: ToolNameIn::Meta,
        ..Acp::unchecked("qwen --acp --approval-mode default")
    }),
    toolbox: Toolbox {
        tools: &[
            (ToolKind::Command, "run_shell_command monitor"),
            (ToolKind::Read, "read_file zoom_image display_image lsp"),
            (ToolKind::Edit, "write_file edit notebook_edit"),
            (ToolKind::Search, "grep_search"),
            (ToolKind::List, "glob list_directory"),
            (ToolKind::Fetch, "web_fetch"),
            (ToolKind::WebSearch, "web_search"),
            (ToolKind::Subagent, "agent"),
            (ToolKind::Todos, "todo_write"),
            (ToolKind::Questions, "ask_user_question"),
            (ToolKind::PlanReview, "exit_plan_mode"),
            (
                ToolKind::Harmless,
                "enter_plan_mode skill tool_search list_agents cron_list task_create task_update task_list task_stop \
                 get_goal update_goal structured_output report_findings read_mcp_resource",
            ),
            (
                ToolKind::Other,
                "exec save_memory image_gen cron_create cron_delete loop_wakeup create_sub_session team_create \
                 team_delete send_message enter_worktree exit_worktree workflow artifact record_artifact",
            ),
        ],
        own_folders: ".qwen/projects .qwen/memories .qwen/plans .qwen/tmp",
        folder_member: Some("directory"),
        mcp_separator: None,
    },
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
        Opt::new("--model|-m --system-prompt --append-system-prompt --mcp-config", Takes::One, Role::Plain),
        Opt::new("--prompt|-p --prompt-interactive|-i --output-format|-o", Takes::One, Role::TerminalOnly),
        Opt::new("--debug|-d --sandbox|-s --screen-reader --bare --safe-mode", Takes::Nothing, Role::Plain),
    ],
    hookless: "--bare --safe-mode",
    input_mark: "Type your message",
    conflicts: GEMINI.conflicts,
    prompt: Some("--prompt-interactive={}"),
    choose_id: Some("--session-id {}"),
    resume: Some("--resume {}"),
    footprint: Footprint {
        notes: "qwen.md memories",
        credentials: ".qwen/oauth_creds.json",
        ..Footprint::config(".qwen")
    },
    ..Row::new("qwen-code", "Qwen Code", "qwen")
};
