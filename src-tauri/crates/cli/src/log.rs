//! `reins log`.

use std::process::ExitCode;

use reins_types::{
    Result,
    commands::ReadLog,
    log::{LogEntry, LogFilter, LogOutcome},
};

use crate::{output, target::Target};

#[derive(clap::Args)]
pub struct Args {
    /// Only this session
    #[arg(long, value_name = "ID")]
    session: Option<String>,
    /// Only allowed, denied, left-to-mode, waiting, in-terminal, cancelled, expired or mode-changed
    #[arg(long, value_parser = outcome)]
    outcome: Option<LogOutcome>,
    /// Only entries whose tool, subject or rule holds this text
    #[arg(long, value_name = "TEXT")]
    find: Option<String>,
    /// How many of the newest entries; 0 for all
    #[arg(long, short = 'n', value_name = "N", default_value_t = 200)]
    limit: usize,
    /// Print one JSON array
    #[arg(long)]
    json: bool,
}

fn outcome(name: &str) -> serde_json::Result<LogOutcome> {
    serde_json::from_value(name.to_lowercase().replace('-', "_").into())
}

/// Oldest first, so that the newest is nearest the prompt.
pub async fn run(args: Args, target: &Target) -> Result<ExitCode> {
    let (client, _) = target.connect().await?;
    let wanted = if args.limit == 0 { usize::MAX } else { args.limit };
    let mut entries: Vec<LogEntry> = Vec::new();
    while entries.len() < wanted {
        let filter = LogFilter {
            session: args.session.clone(),
            outcome: args.outcome,
            text: args.find.clone(),
            before: entries.last().map(|entry| entry.id),
            limit: Some((wanted - entries.len()).try_into().unwrap_or(u32::MAX)),
            ..Default::default()
        };
        let page = client.call(ReadLog { filter }).await?;
        if page.is_empty() {
            break;
        }
        entries.extend(page);
    }
    entries.reverse();
    if args.json {
        output::json(&serde_json::json!(entries));
    } else if entries.is_empty() {
        output::note("No decisions match.");
    } else {
        let header = ["WHEN", "SESSION", "MODE", "OUTCOME", "BY", "ACTION"].map(str::to_owned);
        output::table(std::iter::once(header).chain(entries.iter().map(row)));
    }
    Ok(ExitCode::SUCCESS)
}

fn row(entry: &LogEntry) -> [String; 6] {
    let decider = output::word(entry.decider);
    [
        output::moment(entry.at),
        entry.session.clone(),
        output::word(entry.mode),
        output::word(entry.outcome),
        if entry.by.is_empty() { decider } else { format!("{decider} ({})", entry.by) },
        format!("{} {}", entry.tool, entry.subject),
    ]
}
