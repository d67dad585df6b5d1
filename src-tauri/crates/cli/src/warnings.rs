//! `--force`, for commands that the host may warn about instead of running.

use reins_client::Client;
use reins_types::{ErrorCode, Result, commands::Command};

use crate::output;

#[derive(clap::Args)]
pub struct Warnings {
    /// Go ahead despite warnings, such as that an agent is still at work
    #[arg(long, short)]
    force: bool,
}

impl Warnings {
    /// `command` takes the warnings that have been accepted.
    pub async fn call<C: Command>(
        &self,
        client: &Client,
        command: impl Fn(Option<String>) -> C,
    ) -> Result<C::Result> {
        match client.call(command(None)).await {
            Err(error) if error.code == ErrorCode::Unconfirmed && self.force => {
                output::note(&format!("reins: {error}"));
                client.call(command(Some(error.message))).await
            }
            Err(error) if error.code == ErrorCode::Unconfirmed => {
                Err(error.code.with(format!("{error}\nNothing was done. Add --force to go ahead.")))
            }
            outcome => outcome,
        }
    }
}
