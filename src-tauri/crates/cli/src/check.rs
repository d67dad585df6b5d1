//! `reins check`.

use std::process::ExitCode;

use reins_types::{PermissionMode, Result, commands::CheckCall, rules::parse_rule};
use serde_json::json;

use crate::{output, target::Target};

#[derive(clap::Args)]
pub struct Args {
    #[arg(long, value_name = "M", help = crate::mode::help("the project's mode, or else Agent Permissions"))]
    mode: Option<PermissionMode>,
    /// Print {decision, by, reason, parts, notes}
    #[arg(long)]
    json: bool,
    /// As rules name it: Bash, Read, Edit, WebFetch, mcp__server__tool
    tool: String,
    /// The command, path or address
    #[arg(trailing_var_arg = true)]
    subject: Vec<String>,
}

pub async fn run(Args { mode, json, tool, subject }: Args, target: &Target) -> Result<ExitCode> {
    if let Err(problem) = parse_rule(&tool, reins_launch::tools()) {
        output::note(&format!("reins: {problem}"));
    }
    let (client, _) = target.connect().await?;
    let folder = target.folder(&client).await?;
    let checked = client.call(CheckCall { folder, mode, tool, subject: subject.join(" ") }).await?;
    checked.problems.iter().for_each(|problem| output::note(&format!("reins: {problem}")));
    let verdict = checked.verdict;
    if json {
        let part = |part: &reins_types::rules::Part| json!({ "text": part.text, "decision": part.decision, "by": part.by.label() });
        let parts: Vec<_> = verdict.parts.iter().map(part).collect();
        output::json(&json!({
            "decision": verdict.decision, "by": verdict.by.label(), "reason": verdict.sentence(), "parts": parts,
            "notes": checked.notes,
        }));
    } else {
        output::line(&format!("{}: {}", output::word(verdict.decision), verdict.sentence()));
        let rows = verdict.parts.iter().map(|part| {
            [format!("  {}", output::word(part.decision)), part.by.label().to_owned(), part.text.clone()]
        });
        output::table(rows.filter(|_| verdict.parts.len() > 1));
        checked.notes.iter().for_each(|note| output::line(&output::one_line(note)));
    }
    Ok(ExitCode::SUCCESS)
}
