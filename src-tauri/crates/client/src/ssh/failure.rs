//! Why ssh did not reach a relay. It has one exit code for all of its own failures, so its words tell them apart.

use reins_types::{Error, ErrorCode};

use super::{RELAY_ARGUMENT, Remote};

const SSH_FAILED: i32 = 255;
const LINES_QUOTED: usize = 2;
/// Follow-up errors that ssh prints after the line with the real cause.
const ECHOES: [&str; 3] = ["kex_exchange_identification", "UNKNOWN port", "stdio forwarding failed"];

/// No code: ssh had not ended, or was killed.
pub fn explain(Remote { name, command }: &Remote, code: Option<i32>, said: &str) -> Error {
    let tells = |line: &&str| !line.is_empty() && !ECHOES.iter().any(|echo| line.contains(echo));
    let lines: Vec<_> = said.lines().map(str::trim).filter(tells).collect();
    let last = lines[lines.len().saturating_sub(LINES_QUOTED)..].join(" ");
    let refusal = lines.iter().find(|line| {
        line.contains("Permission denied (") || line.contains("Too many authentication failures")
    });
    let (code, message) = match (code, refusal, command) {
        (Some(SSH_FAILED), ..) if said.contains("IDENTIFICATION HAS CHANGED") => (
            ErrorCode::Forbidden,
            format!(
                "The host key of {name} has changed, so it may be another machine. Run `ssh {name}` in a terminal \
                 for the details."
            ),
        ),
        (Some(SSH_FAILED), ..) if said.contains("Host key verification failed") => (
            ErrorCode::Forbidden,
            format!(
                "The host key of {name} is not known yet. Run `ssh {name}` in a terminal once, and check it."
            ),
        ),
        (Some(SSH_FAILED), Some(refusal), _) => (
            ErrorCode::Forbidden,
            format!("{name} refused your key. Authorize it there, or unlock it with ssh-add. {refusal}"),
        ),
        (Some(SSH_FAILED), ..) => (ErrorCode::Disconnected, format!("Cannot reach {name}. {last}")),
        (None, ..) => (ErrorCode::Disconnected, format!("{name} does not answer. {last}")),
        (Some(126 | 127), _, None) => (
            ErrorCode::NotFound,
            format!(
                "Reins is not installed on {name}. Put `reins` in ~/.local/bin there, or give the command that runs it."
            ),
        ),
        (Some(126 | 127), _, Some(command)) => {
            (ErrorCode::NotFound, format!("Reins is not installed on {name} as `{command}`. {last}"))
        }
        (Some(_), ..) if said.contains(&format!("subcommand '{RELAY_ARGUMENT}'")) => (
            ErrorCode::NotFound,
            format!("The Reins on {name} is too old to be reached over SSH. Update it."),
        ),
        (Some(code), ..) => {
            (ErrorCode::System, format!("Reins did not start on {name} (exit code {code}). {last}"))
        }
    };
    code.with(message.trim_end())
}
