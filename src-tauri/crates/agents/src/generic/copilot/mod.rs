//! GitHub Copilot CLI, which gets the gate as a plugin's hooks.

mod checkup;
mod project;

use reins_gate::Ruling;
use reins_types::{
    Result,
    launch::{Shell, Wiring},
    session::Surface,
    trust::ContentKind as Kind,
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
        format::{BEFORE_TOOL, TURN_ENDED, TURN_STARTED},
        wiring::AGENT_TIMEOUT,
    },
    json::Json,
    repository::{RepositoryUse, SharedContent},
    sign_in::SignInCheck,
};

const PLUGIN: &str = "reins-gate";
/// In this spelling the hook is given Copilot's own names for its tools.
const DECIDES: &str = "preToolUse";
/// `disableAllHooks` in any of a project's settings files switches the gate off too.
const SETTINGS: [&str; 4] = [
    ".github/copilot/settings.json",
    ".github/copilot/settings.local.json",
    ".claude/settings.json",
    ".claude/settings.local.json",
];

pub static COPILOT: GenericDriver = GenericDriver {
    wiring,
    mcp_options: |command, args| {
        let server =
            json!({ "command": command, "args": args, "tools": ["*"], "timeout": AGENT_TIMEOUT * 1000 });
        vec![format!("--additional-mcp-config={}", json!({ "mcpServers": { SERVER: server } }))]
    },
    proof: GateProof::HookList { command: "/env", words: &[DECIDES, PLUGIN], working_mark: "Working esc" },
    hook_shell: Some("bash"),
    read_hook,
    reply_to_hook,
    scan_project: project::scan,
    sign_in_check: Some(|folder| SignInCheck::acp(&["--acp"], "session/load", folder)),
    // It reads `.claude` and `.mcp.json`, but not Claude's allow rules.
    shared_content: Some(SharedContent {
        reader: CLAUDE.id,
        kinds: &[Kind::Hook, Kind::Server, Kind::Skill, Kind::Setting, Kind::Script, Kind::Unreadable],
    }),
    checkup: Some(&checkup::CHECKUP),
    ..GenericDriver::new(Vendor { name: "GitHub Copilot", id: "copilot", minimum_version: "1.0.102" })
};

fn wiring(setup: &WiringSetup) -> Result<Wiring> {
    // It has no switch, and runs `.github/hooks` even in a folder that it does not trust.
    if let RepositoryUse::KeptOut { .. } = setup.repository.usage {
        return Err(COPILOT
            .vendor
            .needs_trust("cannot be kept from running this project's hooks and servers"));
    }
    let mut events = vec![(DECIDES, OnFailure::Refuse)];
    if setup.surface == Surface::Terminal {
        events.extend([TURN_STARTED, TURN_ENDED].map(|event| (event, OnFailure::Continue)));
    }
    let shell = if setup.shell == Shell::Posix { "bash" } else { "powershell" };
    let entry = |(event, on_failure)| {
        let command = Hook { words: setup.hook, shell: setup.shell }.command(on_failure);
        (event, json!([{ "type": "command", shell: command, "timeoutSec": AGENT_TIMEOUT }]))
    };
    let hooks = json!({ "version": 1, "hooks": Value::from_iter(events.into_iter().map(entry)) });
    let manifest = json!({ "name": PLUGIN, "version": "1.0.0", "hooks": "hooks.json" });
    let folder = (setup.save)(&[("plugin.json", manifest.to_string()), ("hooks.json", hooks.to_string())])?;

    let files = setup
        .repository
        .folders
        .iter()
        .flat_map(|folder| SETTINGS.map(|file| std::path::Path::new(folder).join(file)));
    let switch = files
        .into_iter()
        .find(|file| config::table(file).is_ok_and(|it| it.get("disableAllHooks") == Some(&true.into())));
    let obstacle = switch
        .map(|file| format!("{} switches all hooks off. Remove disableAllHooks there.", file.display()));
    let mut options = vec![format!("--plugin-dir={}", folder.display())];
    // Copilot would ask about a path or an address again, after the gate has allowed the call.
    if !setup.gate_waived && setup.mode.known().is_some_and(|mode| mode != reins_types::PermissionMode::Auto)
    {
        options.extend(["--allow-all-paths", "--allow-all-urls"].map(String::from));
    }
    Ok(Wiring { options, obstacle, ..Wiring::default() })
}

fn read_hook(payload: &Value) -> Value {
    let Some(tool) = payload["toolName"].as_str() else { return payload.clone() };
    // The input may come as JSON within a string. A patch is a string of its own.
    let input = &payload["toolArgs"];
    let input =
        serde_json::from_str::<Value>(input.text()).ok().filter(Value::is_object).unwrap_or(input.clone());
    json!({
        "hook_event_name": BEFORE_TOOL, "tool_name": tool, "tool_input": input, "cwd": payload["cwd"],
        "agent_id": payload["agentId"],
    })
}

fn reply_to_hook(payload: &Value, ruling: &Ruling) -> Value {
    match ruling {
        _ if payload["hook_event_name"] != BEFORE_TOOL => json!({}),
        Ruling::Allow(_) => json!({ "permissionDecision": "allow" }),
        Ruling::Deny(reason) => json!({ "permissionDecision": "deny", "permissionDecisionReason": reason }),
        Ruling::AskInTerminal => json!({ "permissionDecision": "ask" }),
        Ruling::Pass | Ruling::Replies(_) => json!({}),
    }
}
