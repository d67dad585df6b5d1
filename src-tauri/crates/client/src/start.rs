//! Starting the host on demand. Any number of clients may try at once: the profile's lock picks one host.

use std::{path::Path, process::Stdio};

use reins_types::{ErrorCode, Result};
use tokio::io::{AsyncBufReadExt, BufReader};

use crate::{Client, Incoming, Profile};

/// The hidden subcommand of `reins` that runs an on-demand host.
pub const HOST_ARGUMENT: &str = "host";
/// What that host prints once the socket is served, by itself or by another. Any other line says why not.
pub const READY_LINE: &str = "ready";
/// The desktop app sets this for its own pages. The host, and so the person's programs, do not inherit it.
pub const QUIET_WEBKIT: &str = "WEBKIT_DISABLE_MEMORY_PRESSURE_MONITOR";

/// A host that we found, or that another client started, can exit before we reach it.
const ATTEMPTS: usize = 10;

impl Client {
    /// Connects, first starting the host from the `reins` program at `reins` if none is running.
    pub async fn connect_or_start(profile: &Profile, reins: &Path) -> Result<(Self, Incoming)> {
        for _ in 0..ATTEMPTS {
            if let Some(connection) = Self::connect(profile).await? {
                return Ok(connection);
            }
            start(profile, reins).await?;
        }
        let log = profile.log();
        Err(ErrorCode::Disconnected.with(format!("The Reins host does not answer. See {}.", log.display())))
    }
}

async fn start(profile: &Profile, reins: &Path) -> Result<()> {
    let failed = |error: std::io::Error| {
        ErrorCode::Disconnected.with(format!("Cannot start the Reins host, {}: {error}.", reins.display()))
    };
    profile.create_folders()?;
    let log = reins_process::files::append_to(&profile.log()).map_err(failed)?;
    let mut command = std::process::Command::new(reins);
    command.arg(HOST_ARGUMENT).current_dir("/").stdin(Stdio::null()).stdout(Stdio::piped()).stderr(log);
    command.env_remove(QUIET_WEBKIT);
    if let Some(root) = &profile.root {
        command.env(Profile::VARIABLE, root);
    }
    reins_process::detach(&mut command);
    let mut child = tokio::process::Command::from(command).spawn().map_err(failed)?;

    let mut line = String::new();
    if let Some(stdout) = child.stdout.take() {
        BufReader::new(stdout).read_line(&mut line).await.map_err(failed)?;
    }
    match line.trim() {
        READY_LINE => Ok(()),
        "" => Err(failed(std::io::Error::other(format!("it exited; see {}", profile.log().display())))),
        cause => Err(ErrorCode::Disconnected.with(cause)),
    }
}
