//! The shell command that an agent runs as its hook, and how `reins hook` answers it.
//!
//! The agent runs it in the user's shell, whose start-up files may print, and then cannot read the reply. So a
//! denial is also an exit code, and a call goes on only if `reins hook` gave a whole reply.

use reins_types::launch::Shell;
use serde_json::Value;

/// How `reins hook` exits when its reply is a denial. Any other failure means that it checked nothing.
pub const DENIED: u8 = 3;
/// The exit code with which agents take a hook to refuse, for the reason on its standard error.
const REFUSE: u8 = 2;
/// What the model is told when the deciding hook fails.
pub(crate) const UNCHECKED: &str = "Reins could not check this call, so it is denied.";

/// The reason, if this reply to a hook is a denial.
pub fn denial_in(reply: &str) -> Option<String> {
    let reply: Value = serde_json::from_str(reply).ok()?;
    let output = &reply["hookSpecificOutput"];
    let forms = [
        (&output["permissionDecision"], &output["permissionDecisionReason"]),
        (&output["decision"]["behavior"], &output["decision"]["message"]),
        (&reply["decision"], &reply["reason"]),
        (&reply["permissionDecision"], &reply["permissionDecisionReason"]),
    ];
    let (_, reason) = forms.into_iter().find(|(decision, _)| *decision == "deny" || *decision == "block")?;
    Some(reason.as_str().unwrap_or("Denied by Reins.").to_owned())
}

/// What becomes of the agent's action if the hook gives no reply.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum OnFailure {
    Refuse,
    Continue,
}

#[derive(Clone, Copy)]
pub(crate) struct Hook<'a> {
    pub words: &'a [String],
    pub shell: Shell,
}

impl Hook<'_> {
    /// For a hook whose reply the agent reads only if it exits with 0, and whose failure lets nothing through.
    pub fn command_that_succeeds(self) -> String {
        let call = if self.shell == Shell::Posix { "" } else { "& " };
        format!("{call}{}; exit 0", reins_launch::join(self.shell, self.words))
    }

    pub fn command(self, on_failure: OnFailure) -> String {
        let hook = reins_launch::join(self.shell, self.words);
        match self.shell {
            Shell::Posix => {
                let failed = match on_failure {
                    OnFailure::Refuse => format!("echo '{UNCHECKED}' >&2; exit {REFUSE}"),
                    OnFailure::Continue => "exit 0".to_owned(),
                };
                format!(
                    "code=0; said=$({hook}) || code=$?; case $code$said in \
                     0'{{'*'}}') printf '%s' \"$said\";; \
                     {DENIED}'{{'*'}}') printf '%s' \"$said\"; exit {REFUSE};; \
                     *) {failed};; esac"
                )
            }
            Shell::Powershell | Shell::Cmd => {
                let failed = match on_failure {
                    OnFailure::Refuse => format!("[Console]::Error.WriteLine('{UNCHECKED}'); exit {REFUSE}"),
                    OnFailure::Continue => "exit 0".to_owned(),
                };
                format!(
                    "$said = & {hook}; switch -Wildcard ('' + $LASTEXITCODE + $said) {{ \
                     '0{{*}}' {{ [Console]::Out.Write($said); exit 0 }} \
                     '{DENIED}{{*}}' {{ [Console]::Out.Write($said); exit {REFUSE} }} }}; {failed}"
                )
            }
        }
    }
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
        command.args(options).arg(Hook { words: &words, shell }.command(OnFailure::Refuse));
        command.env_clear().env("PATH", std::env::var_os("PATH").unwrap()).env("HOME", home.path());
        command.env("POWERSHELL_TELEMETRY_OPTOUT", "1").env("POWERSHELL_UPDATECHECK", "Off");
        let mut child =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        child.stdin.take().unwrap().write_all(b"{}").ok();
        let output = child.wait_with_output().unwrap();
        let unchecked = String::from_utf8_lossy(&output.stderr).lines().any(|line| line.ends_with(UNCHECKED));
        (output.status.code(), String::from_utf8(output.stdout).unwrap(), unchecked)
    }

    #[test]
    fn in_both_shells_only_a_whole_reply_that_is_no_denial_lets_a_call_go_on() {
        for shell in [Shell::Posix, Shell::Powershell] {
            assert_eq!(run(shell, &["/bin/cat", "-"]), (Some(0), "{}".into(), false));
            assert_eq!(run(shell, &["/bin/sh", "-c", "cat; exit 3"]), (Some(2), "{}".into(), false));
            for broken in ["exit 0", "exit 3", "cat; exit 1", "echo hi", "printf {"] {
                assert_eq!(
                    run(shell, &["/bin/sh", "-c", broken]),
                    (Some(2), String::new(), true),
                    "{broken}"
                );
            }
            assert_eq!(run(shell, &["/no such/reins", "hook"]), (Some(2), String::new(), true));
        }
    }
}
