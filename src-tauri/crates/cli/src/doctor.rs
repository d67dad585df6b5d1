//! `reins doctor`, and the hidden command in which the host has one agent examined.

use std::process::ExitCode;

use reins_doctor::Subject;
use reins_types::{
    ErrorCode, Result,
    commands::RunDoctor,
    doctor::{AgentReport, Finding},
    launch::Shell,
};
use serde_json::json;

use crate::{connect, output, serve, target::Target};

#[derive(clap::Args)]
pub struct Args {
    /// Print {holds, agents}
    #[arg(long)]
    json: bool,
}

#[derive(clap::Args)]
pub struct Examine {
    agent: String,
    #[arg(required = true)]
    command: Vec<String>,
}

pub async fn run(args: Args, target: &Target) -> Result<ExitCode> {
    let (client, _) = target.connect().await?;
    connect::warn_about_settings(&client).await?;
    if !args.json {
        output::note("Trying your agents against a scripted model, in a throwaway home…");
    }
    let report = client.call(RunDoctor {}).await?;
    if args.json {
        output::json(&json!(report));
    } else {
        report.agents.iter().for_each(show);
    }
    match report.holds {
        true => Ok(ExitCode::SUCCESS),
        false => Err(ErrorCode::AgentFailed
            .with("Not every promise holds. Check the agent's Command and version, and update Reins.")),
    }
}

fn show(agent: &AgentReport) {
    if let Some(missing) = &agent.missing {
        return output::line(&format!("\n{missing}"));
    }
    let version = agent.version.as_deref().unwrap_or("of unknown version");
    output::line(&format!(
        "\n{} {version}: {}",
        agent.name,
        reins_launch::join(Shell::Posix, &agent.command)
    ));
    // Many cells often fail for one reason, which is printed once, as a note.
    let mut notes = Vec::new();
    let mut cell = |finding: &Finding| {
        let (word, why) = match finding {
            Finding::Holds => return "holds".to_owned(),
            Finding::Fails { why } => ("FAILS", why),
            Finding::Skipped { why } => ("skipped", why),
        };
        if !notes.contains(why) {
            notes.push(why.clone());
        }
        format!("{word} ({})", notes.iter().take_while(|note| *note != why).count() + 1)
    };
    let rows =
        agent.checks.iter().map(|check| [check.promise.clone(), cell(&check.chat), cell(&check.terminal)]);
    output::table(std::iter::once(["PROMISE", "CHAT", "TERMINAL"].map(String::from)).chain(rows));
    for (index, note) in notes.iter().enumerate() {
        output::line(&format!("({}) {note}", index + 1));
    }
}

pub async fn examine(Examine { agent, command }: Examine) -> Result<ExitCode> {
    let subject = Subject {
        agent: reins_launch::agent(&Default::default(), &agent)?,
        command,
        path: std::env::var("PATH").unwrap_or_default(),
        folder: connect::current_folder()?.into(),
        executable: connect::executable()?,
        now: serve::now,
    };
    output::json(&json!(reins_doctor::examine(subject).await?));
    Ok(ExitCode::SUCCESS)
}
