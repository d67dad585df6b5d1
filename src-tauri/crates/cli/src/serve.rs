//! Running and stopping the host.

use std::{
    path::{Path, PathBuf},
    process::ExitCode,
    time::{SystemTime, UNIX_EPOCH},
};

use reins_client::{Client, Profile, READY_LINE};
use reins_host::{Options, Started};
use reins_types::{
    ErrorCode, Result,
    commands::{ServeWeb, StopHost},
    session::Timestamp,
};

use crate::{connect, output};

/// The size at which host.log starts again. What it held is kept beside it, as host.log.1.
const MAX_LOG: u64 = 1 << 20;

#[derive(clap::Args)]
pub struct Args {
    /// The port on 127.0.0.1; 0 picks a free one [default: the last one used, if it is free]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
}

pub async fn foreground(Args { port }: Args) -> Result<ExitCode> {
    loop {
        if let Some(host) = start(None).await? {
            output::line(&format!("Reins is at {}", host.serve_web(port)?));
            host.run().await;
            return Ok(ExitCode::SUCCESS);
        }
        if let Some((client, _)) = Client::connect(&Profile::current()?).await? {
            output::line(&format!("Reins is at {}", client.call(ServeWeb { port }).await?));
            output::note("A host was already running, and now serves this link. `reins stop` ends it.");
            return Ok(ExitCode::SUCCESS);
        }
    }
}

/// The client that started us reads one line.
pub async fn on_demand() -> Result<ExitCode> {
    let host =
        start(Some(Profile::current()?.log())).await.inspect_err(|error| output::line(&error.message))?;
    output::line(READY_LINE);
    if let Some(host) = host {
        host.run().await;
    }
    Ok(ExitCode::SUCCESS)
}

pub async fn stop() -> Result<ExitCode> {
    let Some((client, mut incoming)) = Client::connect_if_running(&Profile::current()?).await? else {
        output::note("Reins is not running.");
        return Ok(ExitCode::SUCCESS);
    };
    match client.call(StopHost {}).await {
        Err(error) if error.code != ErrorCode::Disconnected => return Err(error),
        // The connection closes when the host has exited.
        _ => while incoming.frame().await.is_some() {},
    }
    Ok(ExitCode::SUCCESS)
}

/// `log` is the file that standard error appends to.
async fn start(log: Option<PathBuf>) -> Result<Option<Started>> {
    let writer = move || {
        log.as_deref().map(cap);
        std::io::stderr()
    };
    tracing_subscriber::fmt().with_writer(writer).with_target(false).try_init().ok();
    reins_process::return_large_blocks();
    reins_host::start(Options {
        profile: Profile::current()?,
        executable: connect::executable()?,
        environment: reins_process::own_environment(),
        now,
    })
    .await
}

/// Copies a full log aside and empties it. A rename would not do, since standard error would follow the old file.
fn cap(log: &Path) -> std::io::Result<()> {
    if log.metadata()?.len() >= MAX_LOG {
        std::fs::copy(log, log.with_extension("log.1")).ok();
        std::fs::File::options().write(true).open(log)?.set_len(0)?;
    }
    Ok(())
}

pub fn now() -> Timestamp {
    let elapsed = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
    elapsed.as_millis().try_into().unwrap_or(Timestamp::MAX)
}
