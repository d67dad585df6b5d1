//! Reaching another machine's host through the system's OpenSSH, which runs `reins relay` there. The person's own
//! ssh configuration decides how, and no option here makes it check less.

mod config;
mod failure;
mod forward;

use std::{
    io,
    process::{Command, Stdio},
    time::Duration,
};

use reins_types::{ErrorCode, Result};
use serde::{Deserialize, Serialize};
use tokio::{
    io::{AsyncBufRead, AsyncBufReadExt, AsyncReadExt, BufReader},
    process::ChildStderr,
    time::timeout,
};

use crate::{Client, Incoming};
pub use config::configured_names;
pub use forward::Forward;

/// The hidden subcommand of `reins` that joins its standard input and output to the host.
pub const RELAY_ARGUMENT: &str = "relay";
/// What the relay prints before the first frame. Whatever comes earlier is a start-up file's.
pub const RELAY_LINE: &str = "reins relay: ready\n";

/// A command that ssh runs gets a bare PATH.
const PLACES: &str =
    "reins ~/.cargo/bin/reins ~/.local/bin/reins ~/bin/reins /usr/local/bin/reins /opt/homebrew/bin/reins";
const OPTIONS: [&str; 5] = [
    "ConnectTimeout=15",
    "ServerAliveInterval=5",
    "ServerAliveCountMax=3",
    // Turns off options meant for the person's own logins. They would break this connection, or it would break
    // them.
    "RemoteCommand=none",
    "ControlMaster=no",
];
/// The same goes for their forwarded ports.
const NO_FORWARDING: [&str; 2] = ["-o", "ClearAllForwardings=yes"];
const TIMEOUT: Duration = Duration::from_secs(45);
/// A proxy command can keep ssh's standard error open after ssh itself has ended.
const STDERR_GRACE: Duration = Duration::from_secs(1);
const MAX_BANNER: u64 = 1 << 20;
const MAX_SAID: usize = 8 << 10;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Remote {
    name: String,
    /// Runs `reins` there. The person's own text, for their login shell.
    command: Option<String>,
}

/// Whether ssh may ask for a password or a passphrase, or about a new host key.
#[derive(Clone, Copy)]
pub enum Prompts {
    Never,
    /// What ssh says meanwhile is handed to this function.
    AtTerminal(fn(&str)),
}

impl Remote {
    pub fn new(name: &str, command: Option<&str>) -> Result<Self> {
        let command = command.map(str::trim).filter(|command| !command.is_empty());
        Ok(Self { name: checked(name.trim())?.to_owned(), command: command.map(str::to_owned) })
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// Starts that machine's host if none is running. Fails with `Disconnected` only where waiting may help.
    pub async fn connect(&self, prompts: Prompts) -> Result<(Client, Incoming)> {
        self.connect_with(prompts, &NO_FORWARDING).await
    }

    async fn connect_with(&self, prompts: Prompts, forwarding: &[&str]) -> Result<(Client, Incoming)> {
        let mut ssh = tokio::process::Command::from(self.ssh(prompts, forwarding)?);
        let cannot_run = |error| {
            ErrorCode::System
                .with(format!("Cannot run ssh ({error}). Install OpenSSH to reach {}.", self.name))
        };
        let mut ssh = ssh.kill_on_drop(true).spawn().map_err(cannot_run)?;
        let (Some(stdin), Some(stdout), Some(mut stderr)) =
            (ssh.stdin.take(), ssh.stdout.take(), ssh.stderr.take())
        else {
            return Err(cannot_run(io::Error::other("it has no pipes")));
        };

        let (mut stdout, mut said) = (BufReader::new(stdout), Vec::new());
        let time_limit = match prompts {
            Prompts::Never => TIMEOUT,
            Prompts::AtTerminal(_) => Duration::MAX,
        };
        let greeted = tokio::select! {
            greeted = timeout(time_limit, skip_banner(&mut stdout)) => greeted.unwrap_or(false),
            () = async { listen(&mut stderr, &mut said, prompts).await; std::future::pending().await } => false,
        };
        if !greeted {
            let ending = async { tokio::join!(ssh.wait(), listen(&mut stderr, &mut said, prompts)) };
            drop(timeout(STDERR_GRACE, ending).await);
            let code = ssh.try_wait().ok().flatten().and_then(|status| status.code());
            return Err(failure::explain(self, code, &String::from_utf8_lossy(&said)));
        }

        let lost = ErrorCode::Disconnected.with(format!("The link to {} was lost.", self.name));
        let (client, incoming) = Client::over(stdout, stdin, lost.clone());
        let closed = client.closed();
        tokio::spawn(async move {
            // Unread, a full pipe would stop ssh.
            tokio::spawn(async move { tokio::io::copy(&mut stderr, &mut tokio::io::sink()).await });
            closed.await;
            drop(ssh);
        });
        timeout(TIMEOUT, client.shake_hands()).await.map_err(|_| lost)??;
        Ok((client, incoming))
    }

    fn ssh(&self, prompts: Prompts, forwarding: &[&str]) -> Result<Command> {
        let mut ssh = Command::new("ssh");
        ssh.arg("-T").args(OPTIONS.iter().flat_map(|option| ["-o", option])).args(forwarding);
        match prompts {
            Prompts::Never => {
                // A jump host's ssh gets none of these options, so it is left with no terminal to ask on.
                ssh.args(["-o", "BatchMode=yes"]).env("SSH_ASKPASS_REQUIRE", "never");
                reins_process::detach(&mut ssh);
            }
            Prompts::AtTerminal(_) => reins_process::ignore_interrupts(&mut ssh),
        }
        // A saved name has not been through `new`.
        ssh.arg("--").arg(checked(&self.name)?).arg(self.relay());
        ssh.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        Ok(ssh)
    }

    /// Every login shell reads one pair of single quotes alike, as long as they hold no `!`, `\` or line break.
    fn relay(&self) -> String {
        match &self.command {
            Some(command) => format!("{command} {RELAY_ARGUMENT}"),
            None => format!(
                r#"sh -c 'for r in {PLACES}; do command -v "$r" >/dev/null && exec "$r" {RELAY_ARGUMENT}; done; exit 127'"#
            ),
        }
    }
}

/// A configuration can hand the host and user to a shell, so they hold nothing that one would read.
fn checked(name: &str) -> Result<&str> {
    let plain = |part: &str| {
        part.starts_with(|first| first != '-')
            && part.chars().all(|letter| letter.is_alphanumeric() || "._-:+".contains(letter))
    };
    if name.len() <= 255 && name.strip_prefix("ssh://").unwrap_or(name).split('@').all(plain) {
        return Ok(name);
    }
    Err(ErrorCode::Invalid.with(format!(
        "{name:?} is not a host's name. Give one such as build, me@example.com or ssh://example.com:2222, and put \
         options in ~/.ssh/config."
    )))
}

/// Whether the relay's line came.
async fn skip_banner(stdout: &mut (impl AsyncBufRead + Unpin)) -> bool {
    let (mut banner, mut line) = (stdout.take(MAX_BANNER), Vec::new());
    while banner.read_until(b'\n', &mut line).await.is_ok_and(|length| length > 0) {
        if line.ends_with(RELAY_LINE.as_bytes()) {
            return true;
        }
        line.clear();
    }
    false
}

/// Keeps the last of what ssh says, until it has no more. Cancel-safe.
async fn listen(stderr: &mut ChildStderr, said: &mut Vec<u8>, prompts: Prompts) {
    let mut piece = [0; 1024];
    while let Ok(length @ 1..) = stderr.read(&mut piece).await {
        if let Prompts::AtTerminal(show) = prompts {
            show(&String::from_utf8_lossy(&piece[..length]));
        }
        said.extend(&piece[..length]);
        said.drain(..said.len().saturating_sub(MAX_SAID));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_never_an_option_or_shell_text() {
        for name in ["build", " me@example.com ", "ssh://me@example.com:2222", "::1", "a@corp@gate_2"] {
            assert_eq!(Remote::new(name, None).unwrap().name(), name.trim());
        }
        let long = "a".repeat(256);
        for name in
            ["", "-oProxyCommand=x", "me@-oX", "ssh://-v", "a b", "a;b", "$(a)", "`a`", "a\nb", "me@", &long]
        {
            assert_eq!(Remote::new(name, None).unwrap_err().code, ErrorCode::Invalid, "{name}");
        }
        let saved: Remote = serde_json::from_str(r#"{"name": "-oProxyCommand=x"}"#).unwrap();
        assert!(saved.ssh(Prompts::Never, &[]).is_err());
    }

    #[tokio::test]
    async fn the_frames_begin_right_after_the_relays_line() {
        let output = [&b"Welcome\r\n\xff\0 with no line end"[..], RELAY_LINE.as_bytes(), b"\0\n"].concat();
        let mut rest = &output[..];
        assert!(skip_banner(&mut rest).await);
        assert_eq!(rest, b"\0\n");
        assert!(!skip_banner(&mut &b"Welcome\n"[..]).await);
        assert!(!skip_banner(&mut BufReader::new(tokio::io::repeat(b'y'))).await);
    }
}
