//! `reins explain`.

use std::process::ExitCode;

use reins_types::{
    PermissionMode, Result,
    commands::ExplainLaunch,
    launch::{LaunchRequest, Shell},
};
use serde_json::json;

use crate::{connect, output};

#[derive(clap::Args)]
pub struct Args {
    /// The agent, installed or not
    agent: String,
    /// ask, accept-edits, auto or bypass [default: from settings]
    #[arg(long, value_name = "M")]
    mode: Option<PermissionMode>,
    /// Stands in for the configured Arguments
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    args: Option<String>,
    /// How Arguments are read: posix, powershell or cmd
    #[arg(long, value_name = "S", value_parser = shell)]
    shell: Option<Shell>,
    /// A first prompt
    #[arg(long, value_name = "P", allow_hyphen_values = true)]
    prompt: Option<String>,
    /// Print {mode, source, args, argv, env}
    #[arg(long)]
    json: bool,
}

fn shell(name: &str) -> serde_json::Result<Shell> {
    serde_json::from_value(name.to_lowercase().into())
}

pub async fn run(Args { agent, mode, args, shell, prompt, json }: Args) -> Result<ExitCode> {
    let folder = Some(connect::current_folder()?);
    let (client, _) = connect::host().await?;
    connect::warn_about_settings(&client).await?;
    let request = LaunchRequest { agent, mode, args, shell, prompt, folder, ..Default::default() };
    let launch = client.call(ExplainLaunch { request }).await?;
    if json {
        output::json(&json!({
            "mode": launch.mode, "source": launch.source, "args": launch.args, "argv": launch.argv, "env": launch.env,
        }));
    } else {
        output::line(&format!(
            "{}, set by {}\n{:?}",
            launch.mode.label(),
            launch.source.label(),
            launch.argv
        ));
    }
    Ok(ExitCode::SUCCESS)
}
