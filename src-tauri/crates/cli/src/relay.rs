//! `reins relay`, which ssh runs for a client on another machine. The host sees this process as its caller, so
//! inside an agent's session it is still only that agent.

use std::process::ExitCode;

use reins_client::{Profile, ssh::RELAY_LINE};
use reins_process::socket;
use reins_types::{ErrorCode, Result, commands::OfferSshAgent};
use tokio::io::{copy, stdin, stdout};

use crate::{connect, output};

pub async fn run() -> Result<ExitCode> {
    // This starts the host, and keeps it from exiting as idle before it has taken the second connection.
    let (held, _incoming) = connect::host().await?;
    if let Ok(socket) = std::env::var("SSH_AUTH_SOCK") {
        // An older host does not know this, and an agent's own relay may not do it.
        held.call(OfferSshAgent { socket }).await.ok();
    }
    let stream = socket::connect(&Profile::current()?.data).await;
    let failed = |error| ErrorCode::Disconnected.with(format!("Cannot reach the Reins host: {error}."));
    let (mut from_host, mut to_host) = stream.map_err(failed)?;
    output::print(RELAY_LINE);

    // The host answers the calls that it has, and then closes its side too.
    tokio::spawn(async move { copy(&mut stdin(), &mut to_host).await });
    copy(&mut from_host, &mut stdout()).await.map_err(failed)?;
    Ok(ExitCode::SUCCESS)
}
