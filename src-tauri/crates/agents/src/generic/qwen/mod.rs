//! Qwen Code, which gets the gate as hooks in its system settings.
//!
//! It runs a call once a hook has taken 60 seconds, whatever the hook's timeout. So a chat is made to ask about every
//! tool over its protocol, which has no limit, and a hook that must ask by itself gives up in time.

mod checkup;
mod project;

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use reins_types::{
    LaunchMode, PermissionMode, Result,
    agent::ToolKind,
    launch::{Shell, Wiring},
    session::Surface,
    trust::ContentKind,
    worker::SERVER,
};
use serde_json::{Value, json};

use super::{GateProof, GenericDriver};
use crate::{
    Vendor, WiringSetup,
    claude::CLAUDE,
    config,
    hooks::{
        command::{Hook, OnFailure},
        format::{BEFORE_TOOL, PROMPT, SESSION_STARTED, TURN_ENDED, TURN_FAILED, TURN_STARTED},
        wiring::AGENT_TIMEOUT,
    },
    repository::SharedContent,
    sign_in::SignInCheck,
};

const ID: &str = "qwen-code";
const PATIENCE: Duration = Duration::from_secs(50);
/// When `reins hook` itself stops waiting, in case the host hangs.
const DEADLINE_SECONDS: &str = "55";
const SETTINGS: &str = "QWEN_CODE_SYSTEM_SETTINGS_PATH";
const DEFAULTS: &str = "QWEN_CODE_SYSTEM_DEFAULTS_PATH";
/// These switch its hooks off. A project's `.env` can set them, unless the launch has.
const SWITCHES: [&str; 2] = ["QWEN_CODE_SIMPLE", "QWEN_CODE_SAFE_MODE"];

pub static QWEN: GenericDriver = GenericDriver {
    wiring,
    mcp_options: |command, args| {
        let server = json!({ "command": command, "args": args, "timeout": AGENT_TIMEOUT * 1000 });
        vec![format!("--mcp-config={}", json!({ "mcpServers": { SERVER: server } }))]
    },
    proof: GateProof::Announces,
    hook_patience: Some(PATIENCE),
    hook_modes: &[
        ("default", PermissionMode::Ask),
        ("auto_edit", PermissionMode::AcceptEdits),
        ("auto", PermissionMode::Auto),
        ("yolo", PermissionMode::Bypass),
    ],
    hook_shell: Some("bash"),
    read_hook: |payload| {
        // Of a call's two ids, this is the one that the protocol has.
        let mut payload = payload.as_object().cloned().unwrap_or_default();
        payload.insert("tool_use_id".into(), payload.get("tool_call_id").cloned().unwrap_or_default());
        payload.into()
    },
    scan_project: project::scan,
    sign_in_check: Some(|folder| SignInCheck::acp(&["--acp", "--safe-mode"], "session/new", folder)),
    // It reads `.mcp.json`.
    shared_content: Some(SharedContent {
        reader: CLAUDE.id,
        kinds: &[ContentKind::Server, ContentKind::Script],
    }),
    instruction_files: &[&["QWEN.md"], &["AGENTS.md"]],
    checkup: Some(&checkup::CHECKUP),
    ..GenericDriver::new(Vendor { name: "Qwen Code", id: ID, minimum_version: "0.24.4" })
};

fn wiring(setup: &WiringSetup) -> Result<Wiring> {
    const FILE: &str = "settings.json";
    let variable = |name| setup.env.get(name).filter(|path| !path.is_empty()).map(PathBuf::from);
    // Our file takes the place of an administrator's, so it must hold all of that one too.
    let theirs = variable(SETTINGS).unwrap_or_else(|| Path::new(system_folder()).join(FILE));
    let mut settings = Value::from(config::table(&theirs).map_err(|why| {
        QWEN.vendor.start_failed(&format!("Its system settings, {}, cannot be read: {why}", theirs.display()))
    })?);
    let switched_off = (settings["disableAllHooks"] == true)
        .then(|| format!("{} switches all hooks off.", theirs.display()));
    if switched_off.is_none() {
        config::merge(
            &mut settings,
            json!({ "$version": 4, "disableAllHooks": false, "hooks": hooks(setup) }),
        );
    }
    if setup.surface == Surface::Chat && setup.mode != LaunchMode::Known(PermissionMode::Auto) {
        config::merge(&mut settings, json!({ "permissions": { "ask": tools_that_act() } }));
    }
    let admission = project::admit(setup, &mut settings)?;
    let ours = (setup.save)(&[(FILE, settings.to_string())])?.join(FILE);
    let defaults = variable(DEFAULTS).unwrap_or_else(|| theirs.with_file_name("system-defaults.json"));
    let paths =
        [(SETTINGS, ours), (DEFAULTS, defaults)].map(|(name, path)| (name, path.display().to_string()));
    let set = paths.into_iter().chain(SWITCHES.map(|name| (name, "0".into())));
    Ok(Wiring {
        set: set.map(|(name, value)| (name.into(), value)).chain(admission).collect(),
        obstacle: switched_off,
        ..Wiring::default()
    })
}

fn system_folder() -> &'static str {
    match std::env::consts::OS {
        "macos" => "/Library/Application Support/QwenCode",
        "windows" => r"C:\ProgramData\qwen-code",
        _ => "/etc/qwen-code",
    }
}

fn hooks(setup: &WiringSetup) -> Value {
    let reports: &[&str] = match setup.surface {
        // A subagent in the background has no other way to ask.
        Surface::Chat => &[PROMPT],
        Surface::Terminal => &[PROMPT, TURN_STARTED, TURN_ENDED, TURN_FAILED, "Notification"],
    };
    let words = [setup.hook, &[DEADLINE_SECONDS.into()]].concat();
    let entry = |event: &&'static str| {
        let hook = Hook { words: &words, shell: setup.shell };
        let command = if *event == BEFORE_TOOL {
            hook.command(OnFailure::Refuse)
        } else {
            hook.command_that_succeeds()
        };
        let shell = if setup.shell == Shell::Posix { "bash" } else { "powershell" };
        (
            *event,
            json!([{ "hooks": [{ "type": "command", "command": command, "shell": shell, "timeout": 120_000 }] }]),
        )
    };
    [BEFORE_TOOL, SESSION_STARTED].iter().chain(reports).map(entry).collect()
}

fn tools_that_act() -> Vec<&'static str> {
    let acts = |kind| {
        !matches!(kind, ToolKind::Harmless | ToolKind::Todos | ToolKind::Questions | ToolKind::PlanReview)
    };
    let tools = reins_launch::toolbox(ID).tools.iter().filter(|(kind, _)| acts(*kind));
    tools.flat_map(|(_, names)| names.split_whitespace()).collect()
}
