//! Puts the gate's hooks and Reins' MCP server into a launch of Claude Code.

use std::path::Path;

use reins_types::{
    launch::{Shell, Wiring},
    session::Surface,
    worker::SERVER,
};
use serde_json::{Map, json};

use super::hook::RELOADING;
use crate::hooks::{
    command::Hook,
    format::{BEFORE_TOOL, INTERRUPTED, PROMPT, TURN_ENDED, TURN_FAILED, TURN_STARTED},
    wiring::{AGENT_TIMEOUT, Purpose, handler},
};

/// These switch Claude Code's hooks off. Settings given at launch outrank the shell and the user's own.
const SWITCHES: [&str; 2] = ["CLAUDE_CODE_SIMPLE", "CLAUDE_CODE_SAFE_MODE"];
/// Otherwise one key moves a conversation into a daemon that sessions share, where its calls pass for another's.
const NO_DAEMON: (&str, &str) = ("CLAUDE_CODE_DISABLE_AGENT_VIEW", "1");

/// Where one of these exists, it alone names Claude Code's servers, and a launch that brings another is refused.
const MANAGED_SERVERS: [&str; 2] =
    ["/etc/claude-code/managed-mcp.json", "/Library/Application Support/ClaudeCode/managed-mcp.json"];

const REPORTS: [&str; 7] = [
    TURN_STARTED,
    TURN_ENDED,
    INTERRUPTED,
    TURN_FAILED,
    "PostToolUse",
    "PostToolUseFailure",
    "PermissionDenied",
];

pub fn hooks(surface: Surface, words: &[String]) -> Wiring {
    // On Windows, Claude Code runs its hooks in Git Bash.
    let hook = Hook { words, shell: Shell::Posix };
    let mut events = vec![(RELOADING, Purpose::Decides)];
    // A chat's adapter takes the deciding hook over its own protocol, with no process to start.
    if surface == Surface::Terminal {
        events.extend([(BEFORE_TOOL, Purpose::Decides), (PROMPT, Purpose::Prompts)]);
        events.extend(REPORTS.map(|event| (event, Purpose::Reports)));
    }
    let entry = |(event, purpose): (&str, Purpose)| {
        let mut handler = handler(purpose, hook);
        // Given `args`, it uses no shell or shell prefix of the user's, whose output could hide an answer.
        if cfg!(unix) {
            handler["args"] = json!(["-c", handler["command"]]);
            handler["command"] = "/bin/sh".into();
        }
        (event.to_owned(), json!([{ "hooks": [handler] }]))
    };
    let off = SWITCHES.into_iter().map(|name| (name, "0"));
    let env: Map<_, _> =
        off.chain([NO_DAEMON]).map(|(name, value)| (name.to_owned(), value.into())).collect();
    let hooks: Map<_, _> = events.into_iter().map(entry).collect();
    Wiring {
        settings: json!({ "env": env, "hooks": hooks, "disableAllHooks": false }).to_string(),
        set: vec![(NO_DAEMON.0.into(), NO_DAEMON.1.into())],
        unset: SWITCHES.map(String::from).into(),
        ..Wiring::default()
    }
}

/// A call of the server may last as long as a request waits.
pub fn mcp_options(program: &str, args: &[String], exists: &dyn Fn(&Path) -> bool) -> Vec<String> {
    if MANAGED_SERVERS.iter().any(|file| exists(Path::new(file))) {
        return Vec::new();
    }
    let server = json!({ "command": program, "args": args, "timeout": AGENT_TIMEOUT * 1000 });
    let config = json!({ "mcpServers": { SERVER: server } });
    vec![format!("--mcp-config={config}")]
}
