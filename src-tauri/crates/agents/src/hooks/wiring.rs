//! What puts the gate's hook into a launch. Nothing is written to the agents' own files.
//!
//! Both agents run the tool when a hook fails, unless it exits with 2 and gives a reason. So the deciding hook
//! turns every failure into that, and gives up by itself before the agent's timeout would let the call through.

use std::time::Duration;

use reins_types::{
    launch::{self, Shell, Wiring},
    session::Surface,
};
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
    /// `words` is the command that puts a hook's input to the host, and `shell` is this platform's.
    pub fn wiring(self, surface: Surface, words: &[String], shell: Shell) -> Wiring {
        // On Windows, Claude Code runs its hooks in Git Bash.
        let hook = Hook { words, shell: if self == Self::Claude { Shell::Posix } else { shell } };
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

#[derive(Clone, Copy)]
struct Hook<'a> {
    words: &'a [String],
    shell: Shell,
}

impl Hook<'_> {
    /// A command that exits with `code` if the hook fails in any way, and then says `reason`.
    fn or_exit(self, code: u8, reason: Option<&str>) -> String {
        let hook = launch::join(self.shell, self.words);
        let say = |how: fn(&str) -> String| reason.map(how).unwrap_or_default();
        match self.shell {
            Shell::Posix => {
                format!("{hook} || {{ {}exit {code}; }}", say(|reason| format!("echo '{reason}' >&2; ")))
            }
            // Windows PowerShell has no `||`, and would turn any code into 1.
            Shell::Powershell | Shell::Cmd => {
                let say = say(|reason| format!("[Console]::Error.WriteLine('{reason}'); "));
                format!("& {hook}; if (-not $?) {{ {say}exit {code} }}")
            }
        }
    }
}

/// Its keys are in order, as Codex hashes them.
fn handler(event: &str, hook: Hook) -> Value {
    let (command, timeout) = match event {
        DECIDING => (hook.or_exit(2, Some(UNCHECKED)), AGENT_TIMEOUT),
        RELOADING => (hook.or_exit(2, None), AGENT_TIMEOUT),
        // Should it fail, the agent's own prompt takes over.
        PROMPTING => (hook.or_exit(0, None), AGENT_TIMEOUT),
        _ => (hook.or_exit(0, None), REPORT_TIMEOUT),
    };
    json!({ "async": false, "command": command, "timeout": timeout, "type": "command" })
}

fn claude(events: impl Iterator<Item = &'static str>, hook: Hook) -> Wiring {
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
fn codex(events: impl Iterator<Item = &'static str>, hook: Hook) -> Wiring {
    let (mut options, mut trust) = (vec!["--enable".to_owned(), "hooks".to_owned()], Vec::new());
    for event in events {
        let (name, handler) = (snake_case(event), handler(event, hook));
        let hash = Sha256::digest(json!({ "event_name": name, "hooks": [handler] }).to_string());
        let hash: String = hash.iter().map(|byte| format!("{byte:02x}")).collect();
        let (command, timeout) = (&handler["command"], &handler["timeout"]);
        let definition =
            format!("hooks.{event}=[{{hooks=[{{type=\"command\",command={command},timeout={timeout}}}]}}]");
        options.extend(["-c".to_owned(), definition]);
        let key = Value::from(codex_key(&name));
        trust.push(format!("{key}={{enabled=true,trusted_hash=\"sha256:{hash}\"}}"));
    }
    options.extend(["-c".to_owned(), format!("hooks.state={{{}}}", trust.join(","))]);
    Wiring { options, ..Wiring::default() }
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

#[cfg(test)]
#[cfg(unix)]
mod tests {
    use std::{
        io::Write,
        process::{Command, Stdio},
    };

    use super::*;

    fn run(shell: Shell, words: &[&str]) -> (Option<i32>, String, bool) {
        let words = Vec::from_iter(words.iter().map(|word| word.to_string()));
        let (program, options): (_, &[_]) = match shell {
            Shell::Posix => ("sh", &["-c"]),
            Shell::Powershell | Shell::Cmd => ("pwsh", &["-NoProfile", "-Command"]),
        };
        let home = tempfile::tempdir().unwrap();
        let mut command = Command::new(program);
        command.args(options).arg(Hook { words: &words, shell }.or_exit(2, Some(UNCHECKED)));
        command.env_clear().env("PATH", std::env::var_os("PATH").unwrap()).env("HOME", home.path());
        command.env("POWERSHELL_TELEMETRY_OPTOUT", "1").env("POWERSHELL_UPDATECHECK", "Off");
        let mut child =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        child.stdin.take().unwrap().write_all(b"{}").ok();
        let output = child.wait_with_output().unwrap();
        let refused = String::from_utf8_lossy(&output.stderr).lines().any(|line| line.ends_with(UNCHECKED));
        (output.status.code(), String::from_utf8(output.stdout).unwrap(), refused)
    }

    #[test]
    fn in_both_shells_the_hook_gets_its_input_and_any_failure_refuses() {
        for shell in [Shell::Posix, Shell::Powershell] {
            assert_eq!(run(shell, &["/bin/cat", "-"]), (Some(0), "{}".into(), false));
            assert_eq!(run(shell, &["/bin/sh", "-c", "exit 1"]), (Some(2), String::new(), true));
            assert_eq!(run(shell, &["/no such/reins", "hook"]), (Some(2), String::new(), true));
        }
    }
}
