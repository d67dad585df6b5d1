//! `reins import`. It writes only what it has shown, and only after `--yes` or a yes at the terminal.

use std::{path::PathBuf, process::ExitCode};

use reins_types::{
    ErrorCode, Result,
    commands::{ImportOrca, PreviewOrca},
    import::{ImportPreview, ImportRequest, ImportedAgent, ImportedDefault, orca_folders},
};
use serde_json::json;

use crate::{connect, output};

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    source: Source,
}

#[derive(clap::Subcommand)]
enum Source {
    /// Preview, then import, agents' arguments, environment, commands and modes. Orca's files are only read
    Orca {
        /// Orca's folder [default: $ORCA_USER_DATA_PATH, or where Orca keeps it]
        dir: Option<PathBuf>,
        /// Import without asking
        #[arg(long, short)]
        yes: bool,
        /// Print {file, changes, imported, shared, chats, agents, kept, problems}, and never ask
        #[arg(long)]
        json: bool,
    },
}

pub async fn run(Args { source: Source::Orca { dir, yes, json } }: Args) -> Result<ExitCode> {
    let request = ImportRequest { folders: folders(dir)?, answered: false };
    let (client, _) = connect::host().await?;
    let preview = client.call(PreviewOrca { request: request.clone() }).await?;
    if !json {
        show(&preview);
    }
    let attended = !json && output::is_attended();
    let imported = preview.changes && (yes || attended && output::confirm("Import this?").await);
    if imported {
        client.call(ImportOrca { request, shown: preview.clone() }).await?;
    }
    if json {
        let mut report = json!(preview);
        report["imported"] = imported.into();
        output::json(&report);
    } else {
        output::line(match (preview.changes, imported, attended) {
            (false, ..) => "Nothing to import: no setting would change.",
            (true, true, _) => "Imported.",
            (true, false, true) => "Nothing was imported.",
            (true, false, false) => "Nothing was imported. To import this, run the command again with --yes.",
        });
    }
    Ok(ExitCode::SUCCESS)
}

/// The host may have been started with another environment and in another folder.
fn folders(dir: Option<PathBuf>) -> Result<Vec<String>> {
    let variables =
        std::env::vars_os().map(|(name, value)| (name.display().to_string(), value.display().to_string()));
    let usual = || orca_folders(&variables.collect()).into_iter().map(PathBuf::from).collect();
    let absolute = |folder: PathBuf| match std::path::absolute(&folder) {
        Ok(folder) => Ok(folder.display().to_string()),
        Err(error) => Err(ErrorCode::Invalid.with(format!("Cannot find {folder:?}: {error}."))),
    };
    dir.map_or_else(usual, |dir| vec![dir]).into_iter().map(absolute).collect()
}

const SHIPPED: &str = " (only because Orca ships with it)";

fn show(preview: &ImportPreview) {
    output::line(&format!("From {}\n\nAfter the import:", preview.file));
    show_default("Agent Permissions", preview.shared);
    show_default("Permissions for new chats", preview.chats);

    // Most agents have nothing but a mode, so those share a line for each.
    let mut groups: Vec<(String, Vec<&str>)> = Vec::new();
    for agent in &preview.agents {
        let (mode, texts) = (mode(agent), texts(agent));
        if !texts.is_empty() {
            output::line(&format!("\n  {}: {mode}", agent.name));
            texts.iter().for_each(|text| output::line(&format!("    {}", text.replace('\n', "\n      "))));
        } else if let Some((_, names)) = groups.iter_mut().find(|(listed, _)| *listed == mode) {
            names.push(&agent.name);
        } else {
            groups.push((mode, vec![&agent.name]));
        }
    }
    for (mode, names) in groups {
        output::line(&format!("\n  {mode}:"));
        names.chunks(6).for_each(|names| output::line(&format!("    {}", names.join(", "))));
    }
    for (title, sentences) in
        [("Kept as you set it in Reins", &preview.kept), ("Not imported", &preview.problems)]
    {
        if !sentences.is_empty() {
            output::line(&format!("\n{title}:\n  {}", sentences.join("\n  ")));
        }
    }
    output::line("");
}

fn show_default(name: &str, ImportedDefault { mode, changed, shipped_default }: ImportedDefault) {
    let mode = mode.map_or("same as Agent Permissions", |mode| mode.label());
    let remark = match (shipped_default, changed) {
        (true, _) => SHIPPED,
        (false, true) => "",
        (false, false) => " (unchanged)",
    };
    output::line(&format!("  {name}: {mode}{remark}"));
}

fn mode(agent: &ImportedAgent) -> String {
    match agent.mode {
        None => "Cannot start until its settings in Reins are fixed".into(),
        Some(mode) if agent.shipped_default => format!("{}{SHIPPED}", mode.label()),
        Some(mode) if !agent.enforced => format!("{} (the agent's own default applies)", mode.label()),
        Some(mode) => mode.label().into(),
    }
}

fn texts(agent: &ImportedAgent) -> Vec<String> {
    let variables: Vec<_> = agent.variables.iter().map(|name| format!("{name}=...")).collect();
    let variables = (!variables.is_empty()).then(|| variables.join(" "));
    let fields = [("Command", &agent.command), ("Arguments", &agent.args), ("Environment", &variables)];
    fields.into_iter().filter_map(|(label, text)| Some(format!("{label}: {}", text.as_ref()?))).collect()
}
