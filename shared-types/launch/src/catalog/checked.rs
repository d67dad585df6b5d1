//! Terminal agents whose rows were checked against their programs.

use reins_types::{
    PermissionMode::{AcceptEdits, Ask, Auto, Bypass},
    agent::{Acp, Footprint, ToolKind, Toolbox},
    session::Surface,
};

use super::{Opt, Parser, Rank, Role, Row, Takes};

pub(super) static ROWS: &[Row] = &[VIBE, PI];

pub(super) const YOLO: Opt =
    Opt::new("--yolo|-y", Takes::Nothing, Role::Means { choices: "mode=yolo", rank: Rank::Flag });

pub(super) const fn mode_option(names: &'static str, values: &'static str) -> Opt<'static> {
    Opt::new(names, Takes::One, Role::Chooses { aspect: "mode", values, rank: Rank::Flag })
}

/// Loosens permissions in a way that is none of the four modes.
pub(super) const fn loosens(names: &'static str, takes: Takes) -> Opt<'static> {
    Opt::new(names, takes, Role::Chooses { aspect: "other", values: "", rank: Rank::Flag })
}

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
    acp: Some(Acp::unchecked("vibe-acp")),
    ..Row::new("mistral-vibe", "Mistral Vibe", "vibe")
};

/// Version 1.11.0. It never asks, so the gate keeps all of its modes.
const PI: Row = Row {
    install: "npm install -g @earendil-works/pi-coding-agent",
    driver: Some("pi"),
    gated: &[Surface::Terminal],
    toolbox: Toolbox {
        tools: &[
            (ToolKind::Command, "bash"),
            (ToolKind::PowerShell, "powershell"),
            (ToolKind::Read, "read"),
            (ToolKind::Edit, "write edit"),
            (ToolKind::Search, "grep"),
            (ToolKind::List, "find ls"),
        ],
        ..Toolbox::EMPTY
    },
    options: &[
        Opt::new("--extension|-e", Takes::Repeated, Role::Plain),
        Opt::new("--approve|-a --no-approve", Takes::Nothing, Role::Plain),
    ],
    prompt: Some("{}"),
    input_mark: "────",
    resume: Some("--session {}"),
    footprint: Footprint { credentials: ".pi/agent/auth.json", ..Footprint::config(".pi") },
    state: "$PI_CODING_AGENT_DIR",
    ..Row::new("pi", "Pi", "pi")
};
