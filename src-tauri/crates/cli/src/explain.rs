//! `reins explain`: what a terminal launch in the current folder would be, and why. Nothing is started.

use std::process::ExitCode;

use reins_types::{
    PermissionMode, Result,
    commands::ExplainLaunch,
    launch::{Launch, LaunchRequest, Shell},
};
use serde_json::json;

use crate::{connect, output, target::Target};

#[derive(clap::Args)]
pub struct Args {
    /// The agent, installed or not
    agent: String,
    #[arg(long, value_name = "M", help = crate::mode::help("from settings"))]
    mode: Option<PermissionMode>,
    /// One of the agent's named accounts, or `default` [default: the project's]
    #[arg(long, value_name = "NAME")]
    account: Option<String>,
    /// Stands in for the configured Arguments
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    args: Option<String>,
    /// How Arguments are read and the command is shown: posix, powershell or cmd [default: from settings]
    #[arg(long, value_name = "S", value_parser = shell)]
    shell: Option<Shell>,
    /// A first prompt
    #[arg(long, value_name = "P", allow_hyphen_values = true)]
    prompt: Option<String>,
    /// Print {mode, source, args, argv, env}. Only this shows the values of variables
    #[arg(long)]
    json: bool,
}

fn shell(name: &str) -> Result<Shell, &'static str> {
    serde_json::from_value(name.to_lowercase().into()).map_err(|_| "Use posix, powershell or cmd.")
}

pub async fn run(
    Args { agent, account, mode, args, shell, prompt, json }: Args,
    target: &Target,
) -> Result<ExitCode> {
    let (client, _) = target.connect().await?;
    let folder = Some(target.folder(&client).await?);
    connect::warn_about_settings(&client).await?;
    let request = LaunchRequest { agent, account, mode, args, shell, prompt, folder, ..Default::default() };
    let launch = client.call(ExplainLaunch { request }).await?;
    if json {
        let Launch { mode, source, args, argv, env, .. } = launch;
        output::json(&json!({ "mode": mode, "source": source, "args": args, "argv": argv, "env": env }));
        return Ok(ExitCode::SUCCESS);
    }

    output::line(&launch.why());
    output::line(&reins_launch::render_masked(&launch));
    output::line(&launch.enforcement.sentence);
    launch.account.iter().for_each(|name| output::line(&format!("It uses the account {name}.")));
    if launch.paste.is_some() {
        output::line("The prompt is pasted once the agent is ready.");
    }
    Ok(ExitCode::SUCCESS)
}
