//! What puts the gate's hook into a launch. Nothing is written to the agents' own files.
//!
//! By default both agents run the tool when a hook fails. So the deciding hook's [command](super::command) turns
//! every failure into a refusal, and `onFailure` has the agent block the call if that command cannot even start.

use std::time::Duration;

use reins_types::{
    launch::{Shell, Wiring},
    session::Surface,
};
use serde_json::{Map, Value, json};
use sha2::{Digest, Sha256};

use super::{
    Hooked,
    command::{Hook, OnFailure},
};
use crate::repository::Repository;

/// How long a request may wait for its answer.
pub const PATIENCE: Duration = Duration::from_secs(7 * 24 * 60 * 60);
pub(crate) const AGENT_TIMEOUT: u64 = PATIENCE.as_secs() + 600;
/// For hooks that only report. Codex allows its Interrupt hook no more.
const REPORT_TIMEOUT: u64 = 3;

/// These switch Claude Code's hooks off. Settings given at launch outrank the shell and the user's own.
const CLAUDE_SWITCHES: [&str; 2] = ["CLAUDE_CODE_SIMPLE", "CLAUDE_CODE_SAFE_MODE"];
/// Otherwise one key moves a conversation into a daemon that sessions share, where its calls pass for another's.
const NO_DAEMON: (&str, &str) = ("CLAUDE_CODE_DISABLE_AGENT_VIEW", "1");

pub(crate) const DECIDING: &str = "PreToolUse";
const PROMPTING: &str = "PermissionRequest";
/// Claude Code reloads a repository's settings and skills as they change, unless this hook refuses.
pub(crate) const RELOADING: &str = "ConfigChange";
const TURNS: [&str; 3] = ["UserPromptSubmit", "Stop", "Interrupt"];
const CLAUDE_REPORTS: [&str; 4] = ["StopFailure", "PostToolUse", "PostToolUseFailure", "PermissionDenied"];

impl Hooked {
    /// Whether the start-up files of the user's POSIX shell run before each of its hooks.
    pub fn runs_hooks_in_user_shell(self) -> bool {
        cfg!(unix) && self == Self::Codex
    }

    /// `words` is the command that puts a hook's input to the host, and `shell` is this platform's.
    pub fn wiring(self, surface: Surface, words: &[String], shell: Shell, repository: &Repository) -> Wiring {
        // On Windows, Claude Code runs its hooks in Git Bash.
        let hook = Hook { words, shell: if self == Self::Claude { Shell::Posix } else { shell } };
        let events = [DECIDING, PROMPTING].into_iter();
        let mut wiring = match (self, surface) {
            // Its adapter takes the deciding hook over the chat's own protocol, with no process to start.
            (Self::Claude, Surface::Chat) => claude([RELOADING].into_iter(), hook),
            (Self::Claude, Surface::Terminal) => {
                claude(events.chain([RELOADING]).chain(TURNS).chain(CLAUDE_REPORTS), hook)
            }
            (Self::Codex, Surface::Chat) => {
                let mut wiring = codex(events, hook, repository);
                // Text typed into a running shell meets no hook. A terminal's launch always has this.
                wiring.options.extend(["--disable", "unified_exec_tty"].map(String::from));
                wiring
            }
            (Self::Codex, Surface::Terminal) => {
                let mut wiring = codex(events.chain(TURNS), hook, repository);
                // Its config could widen the workspace past its reviewer. A chat states this with its thread.
                for narrow in ["writable_roots=[]", "network_access=false"] {
                    wiring.options.extend(["-c".to_owned(), format!("sandbox_workspace_write.{narrow}")]);
                }
                wiring
            }
        };
        self.admit(repository, &mut wiring);
        wiring
    }
}

/// Its keys are in order, as Codex hashes them.
fn handler(event: &str, hook: Hook) -> Value {
    let (on_failure, timeout) = match event {
        DECIDING | RELOADING => (OnFailure::Refuse, AGENT_TIMEOUT),
        // Should it fail, the agent's own prompt takes over.
        PROMPTING => (OnFailure::Continue, AGENT_TIMEOUT),
        _ => (OnFailure::Continue, REPORT_TIMEOUT),
    };
    let command = hook.command(on_failure);
    match on_failure {
        OnFailure::Refuse => {
            json!({ "async": false, "command": command, "onFailure": "block", "timeout": timeout, "type": "command" })
        }
        OnFailure::Continue => {
            json!({ "async": false, "command": command, "timeout": timeout, "type": "command" })
        }
    }
}

fn claude(events: impl Iterator<Item = &'static str>, hook: Hook) -> Wiring {
    let entry = |event: &str| {
        let mut handler = handler(event, hook);
        // Given `args`, it uses no shell or shell prefix of the user's, whose output could hide an answer.
        if cfg!(unix) {
            handler["args"] = json!(["-c", handler["command"]]);
            handler["command"] = "/bin/sh".into();
        }
        (event.to_owned(), json!([{ "hooks": [handler] }]))
    };
    let off = CLAUDE_SWITCHES.into_iter().map(|name| (name, "0"));
    let env: Map<_, _> =
        off.chain([NO_DAEMON]).map(|(name, value)| (name.to_owned(), value.into())).collect();
    let hooks: Map<_, _> = events.map(entry).collect();
    Wiring {
        settings: json!({ "env": env, "hooks": hooks, "disableAllHooks": false }).to_string(),
        set: vec![(NO_DAEMON.0.into(), NO_DAEMON.1.into())],
        unset: CLAUDE_SWITCHES.map(String::from).into(),
        ..Wiring::default()
    }
}

/// Codex silently skips a hook unless it is also given the hash under which it would have been trusted.
fn codex(events: impl Iterator<Item = &'static str>, hook: Hook, repository: &Repository) -> Wiring {
    let (mut options, mut trust) = (vec!["--enable".to_owned(), "hooks".to_owned()], Vec::new());
    let gate = events.map(|event| (event, json!({ "hooks": [handler(event, hook)] })));
    for (event, group) in gate.chain(repository.codex_hooks(hook.shell)) {
        options.extend(["-c".to_owned(), format!("hooks.{event}=[{}]", inline_toml(&group))]);
        let mut identity = Map::from_iter([("event_name".to_owned(), snake_case(event).into())]);
        identity.extend(group.as_object().cloned().unwrap_or_default());
        let hash = Sha256::digest(Value::from(identity).to_string());
        let hash: String = hash.iter().map(|byte| format!("{byte:02x}")).collect();
        let key = Value::from(codex_key(event));
        trust.push(format!("{key}={{enabled=true,trusted_hash=\"sha256:{hash}\"}}"));
    }
    options.extend(["-c".to_owned(), format!("hooks.state={{{}}}", trust.join(","))]);
    Wiring { options, ..Wiring::default() }
}

/// For values whose keys are plain words.
fn inline_toml(value: &Value) -> String {
    match value {
        Value::Object(members) => {
            let members = members.iter().map(|(key, value)| format!("{key}={}", inline_toml(value)));
            format!("{{{}}}", Vec::from_iter(members).join(","))
        }
        Value::Array(items) => format!("[{}]", Vec::from_iter(items.iter().map(inline_toml)).join(",")),
        plain => plain.to_string(),
    }
}

pub(crate) fn codex_key(event: &str) -> String {
    let source =
        if cfg!(windows) { r"C:\<session-flags>\config.toml" } else { "/<session-flags>/config.toml" };
    format!("{source}:{}:0:0", snake_case(event))
}

fn snake_case(name: &str) -> String {
    let words = name
        .chars()
        .flat_map(|letter| letter.is_uppercase().then_some('_').into_iter().chain(letter.to_lowercase()));
    words.collect::<String>().trim_start_matches('_').to_owned()
}
