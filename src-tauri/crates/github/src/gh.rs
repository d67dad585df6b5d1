//! Running `gh`, with no terminal to ask on and a limit on its time, and telling which hosts it is meant for.

use std::{
    collections::BTreeMap,
    io,
    process::{Command, Output, Stdio},
    sync::Arc,
    time::Duration,
};

use reins_types::{Error, ErrorCode, Result};
use tokio::io::{AsyncReadExt, AsyncWriteExt};

use crate::{
    address::{GITHUB, RemoteUrl, Repository, Transport, canonical},
    pace::Quotas,
};

const TIMEOUT_SECONDS: u64 = 45;
/// Of a longer output, such as a job's log, only the end is kept.
const MAX_OUTPUT: usize = 16 << 20;

/// Each would colour the output, or add to it.
const UNSET: [&str; 4] = ["GH_FORCE_TTY", "CLICOLOR_FORCE", "GH_DEBUG", "DEBUG"];
const SET: [(&str, &str); 3] =
    [("GH_PROMPT_DISABLED", "1"), ("GH_NO_UPDATE_NOTIFIER", "1"), ("NO_COLOR", "1")];

#[derive(Clone)]
pub struct Gh {
    variables: Arc<BTreeMap<String, String>>,
    pub(crate) quotas: Arc<Quotas>,
}

impl Gh {
    /// `variables` is the whole environment. Each reply's account of the quota is noted in `quotas`.
    pub fn new(variables: Arc<BTreeMap<String, String>>, quotas: Arc<Quotas>) -> Self {
        Self { variables, quotas }
    }

    /// The repository on GitHub that a remote's URL names. The error says what it names instead.
    pub async fn repository_at(&self, url: &str) -> Result<Repository> {
        let Some(mut remote) = RemoteUrl::parse(url) else {
            return Err(unavailable("The remote is a folder, and Reins makes pull requests only on GitHub."));
        };
        if remote.transport == Transport::Ssh && remote.host != GITHUB && !self.knows(&remote.host).await {
            remote.host = self.behind_alias(&remote.host).await.unwrap_or(remote.host);
        }
        self.require_known(&remote.host).await?;
        remote
            .repository()
            .ok_or_else(|| unavailable(format!("The remote's URL names no OWNER/NAME on {}.", remote.host)))
    }

    /// `gh` sends `GH_ENTERPRISE_TOKEN` to whichever host it is pointed at, so a remote or a link alone must never
    /// choose one.
    pub(crate) async fn require_known(&self, host: &str) -> Result<()> {
        if self.knows(host).await {
            return Ok(());
        }
        Err(unavailable(format!(
            "{host} is not GitHub, which is the only forge that Reins works with. If it is a GitHub Enterprise \
             server, run `gh auth login --hostname {host}`."
        )))
    }

    async fn knows(&self, host: &str) -> bool {
        let signed_in = async || {
            let asked = self.run("gh", &["config", "get", "user", "--host", host], &[]).await;
            asked.is_ok_and(|output| output.status.success() && !output.stdout.trim_ascii().is_empty())
        };
        let named = self.variables.get("GH_HOST").is_some_and(|named| named.eq_ignore_ascii_case(host));
        host == GITHUB || named || signed_in().await
    }

    /// People with two accounts give each a name of its own in `~/.ssh/config`.
    async fn behind_alias(&self, alias: &str) -> Option<String> {
        let settings = self.run("ssh", &["-G", alias], &[]).await.ok()?.stdout;
        String::from_utf8_lossy(&settings)
            .lines()
            .find_map(|line| line.strip_prefix("hostname "))
            .map(canonical)
    }

    pub(crate) async fn api(&self, host: &str, words: &[&str], input: &[u8]) -> Result<Output> {
        self.run("gh", &[&["api", "--hostname", host], words].concat(), input).await
    }

    async fn run(&self, program: &str, words: &[&str], input: &[u8]) -> Result<Output> {
        let mut command = Command::new(program);
        let kept = self.variables.iter().filter(|(name, _)| !UNSET.contains(&name.as_str()));
        command.args(words).env_clear().envs(kept).envs(SET);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        reins_process::detach(&mut command);
        let mut child =
            tokio::process::Command::from(command).kill_on_drop(true).spawn().map_err(cannot_run)?;
        let (stdin, stdout, stderr) = (child.stdin.take(), child.stdout.take(), child.stderr.take());
        let write = async move {
            // It ends without reading when it is signed out.
            stdin?.write_all(input).await.ok()
        };
        let finish = async { tokio::join!(write, read_end(stdout), read_end(stderr), child.wait()) };
        match tokio::time::timeout(Duration::from_secs(TIMEOUT_SECONDS), finish).await {
            Ok((_, stdout, stderr, status)) => {
                Ok(Output { status: status.map_err(cannot_run)?, stdout, stderr })
            }
            Err(_) => {
                reins_process::end_detached(&child);
                Err(unavailable(format!("GitHub did not answer within {TIMEOUT_SECONDS} seconds.")))
            }
        }
    }
}

async fn read_end(from: Option<impl AsyncReadExt + Unpin>) -> Vec<u8> {
    let mut read = Vec::new();
    let Some(mut from) = from else { return read };
    while let Ok(1..) = from.read_buf(&mut read).await {
        if read.len() > MAX_OUTPUT {
            read.drain(..MAX_OUTPUT / 2);
        }
    }
    read
}

pub(crate) fn unavailable(message: impl Into<String>) -> Error {
    ErrorCode::ForgeUnavailable.with(message)
}

fn cannot_run(error: io::Error) -> Error {
    unavailable(match error.kind() {
        io::ErrorKind::NotFound => {
            "GitHub's `gh` is not installed. Get it from https://cli.github.com, and run `gh auth login`."
                .into()
        }
        _ => format!("Cannot run gh: {error}."),
    })
}
