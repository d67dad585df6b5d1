//! `reins trust`. It trusts only what it has shown, and only after `--yes` or a yes at the terminal.

use std::process::ExitCode;

use reins_client::Client;
use reins_types::{
    Result,
    commands::{GetTrust, RevokeTrust, TrustProject},
    session::SHELL,
    trust::{Content, REINS, Trust, TrustState},
};
use serde_json::json;

use crate::{output, target::Target};

#[derive(clap::Args)]
pub struct Args {
    /// Trust it without asking
    #[arg(long, short)]
    yes: bool,
    /// Take trust back
    #[arg(long, conflicts_with = "yes")]
    revoke: bool,
    /// Print {project, state, groups, behind}, and never ask
    #[arg(long)]
    json: bool,
}

pub async fn run(Args { yes, revoke, json }: Args, target: &Target) -> Result<ExitCode> {
    let (client, _) = target.connect().await?;
    let folder = target.folder(&client).await?;
    let mut trust = match revoke {
        true => client.call(RevokeTrust { folder: folder.clone() }).await?,
        false => client.call(GetTrust { folder: folder.clone() }).await?,
    };
    if !json && !revoke {
        show(&trust);
    }
    let attended = !json && output::is_attended();
    let open = !revoke && trust.content().any(|content| !content.trusted);
    if open && (yes || attended && output::confirm("Trust this project?").await) {
        let shown = trust.content().map(|content| content.id.clone()).collect();
        trust = client.call(TrustProject { folder, shown }).await?;
    }
    if json {
        output::json(&json!(trust));
        return Ok(ExitCode::SUCCESS);
    }

    let project = &trust.project;
    let how = if attended { "" } else { " To trust it, run `reins trust --yes`." };
    let how = target.reword(how);
    output::line(&match trust.state {
        _ if revoke => format!("{project} is no longer trusted."),
        TrustState::Empty => format!("{project} has nothing that needs your trust."),
        TrustState::Trusted => format!("{project} is trusted."),
        TrustState::Untrusted => format!("{project} is not trusted.{how}"),
        TrustState::Changed => format!("{project} has changed since you trusted it.{how}"),
    });
    for id in &trust.behind {
        output::line(&format!("The session {id} keeps what it has loaded until its agent restarts."));
    }
    Ok(ExitCode::SUCCESS)
}

fn show(trust: &Trust) {
    if trust.state != TrustState::Changed {
        return show_content(trust, |_| true);
    }
    output::line("New or changed since you trusted it:\n");
    show_content(trust, |content| !content.trusted);
    if trust.content().any(|content| content.trusted) {
        output::line("Already trusted:\n");
        show_content(trust, |content| content.trusted);
    }
}

fn show_content(trust: &Trust, wanted: fn(&Content) -> bool) {
    for group in trust.groups.iter().filter(|group| group.content.iter().any(wanted)) {
        output::line(&format!("{}. {}", group.title, group.effect));
        let mut last = String::new();
        for content in group.content.iter().filter(|content| wanted(content)) {
            let name = if content.name.is_empty() { String::new() } else { format!(": {}", content.name) };
            let new = if trust.state == TrustState::Changed && !content.trusted { " (new)" } else { "" };
            let heading = output::one_line(&format!("  {}{name}{new}", content.file));
            if heading != last {
                output::line(&heading);
            }
            last = heading;
            // The bar keeps a repository's text from passing for ours.
            let text = output::exact(&content.text.trim_end().replace("\r\n", "\n"));
            text.split('\n').for_each(|line| output::line(&format!("    | {line}")));
        }
        output::line("");
    }
}

/// One line, if the agent goes without some of what its repository ships.
pub async fn note_left_out(target: &Target, client: &Client, folder: &str, agent: &str) {
    if agent == SHELL {
        return;
    }
    let Ok(trust) = client.call(GetTrust { folder: folder.to_owned() }).await else { return };
    let concerns = |reader: &str| reader == REINS || reader == agent;
    if let Some(content) = trust.content().find(|content| !content.trusted && concerns(&content.reader)) {
        target.note(&format!(
            "reins: What this project would run or allow ({} for one) is off until you review it with `reins trust`.",
            output::one_line(&content.file)
        ));
    }
}
