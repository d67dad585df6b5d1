//! What puts the gate's hook into a launch. Nothing is written to the agents' own files.
//!
//! Both agents run the tool when a hook fails, unless it exits with 2 and gives a reason. So the deciding hook
//! turns every failure into that, and gives up by itself before the agent's timeout would let the call through.

use std::time::Duration;

use reins_types::{launch::Wiring, session::Surface};
use serde_json::{Map, Value, json};
use sha2::{Digest, Sha256};

use super::Hooked;

/// How long a request may wait for its answer.
pub const PATIENCE: Duration = Duration::from_secs(7 * 24 * 60 * 60);
pub(crate) const AGENT_TIMEOUT: u64 = PATIENCE.as_secs() + 600;
/// For hooks that only report. Codex allows its Interrupt hook no more.
const REPORT_TIMEOUT: u64 = 3;

/// These switch Claude Code's hooks off. Settings given at launch outrank the shell and the user's own.
const CLAUDE_SWITCHES: [&str; 2] = ["CLAUDE_CODE_SIMPLE", "CLAUDE_CODE_SAFE_MODE"];

pub(crate) const DECIDING: &str = "PreToolUse";
/// What the model is told when the deciding hook fails.
pub(crate) const UNCHECKED: &str = "Reins could not check this call, so it is denied.";
const PROMPTING: &str = "PermissionRequest";
/// Claude Code reloads a repository's settings and skills as they change, unless this hook refuses.
pub(crate) const RELOADING: &str = "ConfigChange";
const TURNS: [&str; 3] = ["UserPromptSubmit", "Stop", "Interrupt"];
const CLAUDE_REPORTS: [&str; 4] = ["StopFailure", "PostToolUse", "PostToolUseFailure", "PermissionDenied"];

impl Hooked {
    /// `hook` is the POSIX command that puts a hook's input to the host.
    pub fn wiring(self, surface: Surface, hook: &str) -> Wiring {
        let events = [DECIDING, PROMPTING].into_iter();
        match (self, surface) {
            // Its adapter takes the deciding hook over the chat's own protocol, with no process to start.
            (Self::Claude, Surface::Chat) => claude([RELOADING].into_iter(), hook),
            (Self::Claude, Surface::Terminal) => {
                claude(events.chain([RELOADING]).chain(TURNS).chain(CLAUDE_REPORTS), hook)
            }
            (Self::Codex, Surface::Chat) => {
                let mut wiring = codex(events, hook);
                // Text typed into a running shell meets no hook. A terminal's launch always has this.
                wiring.options.extend(["--disable", "unified_exec_tty"].map(String::from));
                wiring
            }
            (Self::Codex, Surface::Terminal) => {
                let mut wiring = codex(events.chain(TURNS), hook);
                // Its config could widen the workspace past its reviewer. A chat states this with its thread.
                for narrow in ["writable_roots=[]", "network_access=false"] {
                    wiring.options.extend(["-c".to_owned(), format!("sandbox_workspace_write.{narrow}")]);
                }
                wiring
            }
        }
    }
}

/// Its keys are in order, as Codex hashes them.
fn handler(event: &str, hook: &str) -> Value {
    let (command, timeout) = match event {
        DECIDING => (format!("{hook} || {{ echo '{UNCHECKED}' >&2; exit 2; }}"), AGENT_TIMEOUT),
        RELOADING => (format!("{hook} || exit 2"), AGENT_TIMEOUT),
        // Should it fail, the agent's own prompt takes over.
        PROMPTING => (format!("{hook} || true"), AGENT_TIMEOUT),
        _ => (format!("{hook} || true"), REPORT_TIMEOUT),
    };
    json!({ "async": false, "command": command, "timeout": timeout, "type": "command" })
}

fn claude(events: impl Iterator<Item = &'static str>, hook: &str) -> Wiring {
    let entry = |event: &str| {
        let mut handler = handler(event, hook);
        if matches!(event, DECIDING | RELOADING) {
            handler["onFailure"] = "block".into();
        }
        (event.to_owned(), json!([{ "hooks": [handler] }]))
    };
    let env: Map<_, _> = CLAUDE_SWITCHES.into_iter().map(|name| (name.to_owned(), "0".into())).collect();
    let hooks: Map<_, _> = events.map(entry).collect();
    let settings = json!({ "env": env, "hooks": hooks, "disableAllHooks": false }).to_string();
    Wiring { settings, unset: CLAUDE_SWITCHES.map(String::from).into(), ..Wiring::default() }
}

/// Codex silently skips a hook unless it is also given the hash under which it would have been trusted.
fn codex(events: impl Iterator<Item = &'static str>, hook: &str) -> Wiring {
    let (mut options, mut trust) = (vec!["--enable".to_owned(), "hooks".to_owned()], Vec::new());
    for event in events {
        let (name, handler) = (snake_case(event), handler(event, hook));
        let hash = Sha256::digest(json!({ "event_name": name, "hooks": [handler] }).to_string());
        let hash: String = hash.iter().map(|byte| format!("{byte:02x}")).collect();
        let (command, timeout) = (&handler["command"], &handler["timeout"]);
        let definition =
            format!("hooks.{event}=[{{hooks=[{{type=\"command\",command={command},timeout={timeout}}}]}}]");
        options.extend(["-c".to_owned(), definition]);
        trust.push(format!("\"{}\"={{enabled=true,trusted_hash=\"sha256:{hash}\"}}", codex_key(&name)));
    }
    options.extend(["-c".to_owned(), format!("hooks.state={{{}}}", trust.join(","))]);
    Wiring { options, ..Wiring::default() }
}

pub(crate) fn codex_key(event: &str) -> String {
    format!("/<session-flags>/config.toml:{}:0:0", snake_case(event))
}

fn snake_case(name: &str) -> String {
    let words = name
        .chars()
        .flat_map(|letter| letter.is_uppercase().then_some('_').into_iter().chain(letter.to_lowercase()));
    words.collect::<String>().trim_start_matches('_').to_owned()
}
