//! `reins rewind`.

use std::process::ExitCode;

use reins_types::{
    Result,
    commands::{PreviewRewind, RewindSession},
    review::FileStatus,
    rewind::{Before, Rewind, RewindParts, RewindRequest},
};
use serde_json::json;

use crate::{
    connect,
    output::{self, Format},
    target::Target,
};

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("where").required(true).args(["before", "undo"]))]
pub struct Args {
    /// The session, as `reins ls` names it
    id: String,
    /// Go back to before your Nth message, counted from 1 as `reins show` does
    #[arg(long, value_name = "N")]
    before: Option<u32>,
    /// Only the files
    #[arg(long, conflicts_with_all = ["chat", "undo"])]
    files: bool,
    /// Only the conversation
    #[arg(long, conflicts_with = "undo")]
    chat: bool,
    /// Undo the last rewind
    #[arg(long)]
    undo: bool,
    /// Show what would happen, and change nothing
    #[arg(long)]
    dry_run: bool,
    /// Print {session, files, kept, left_out, dropped, restored, message, warnings}
    #[arg(long, action = clap::ArgAction::SetTrue, value_parser = output::json_flag())]
    json: Format,
}

pub async fn run(args: Args, target: &Target) -> Result<ExitCode> {
    let (client, _) = target.connect().await?;
    let session = connect::session(&client, &args.id).await?.id;
    let parts = match (args.files, args.chat) {
        (true, _) => RewindParts::Files,
        (_, true) => RewindParts::Chat,
        _ => RewindParts::Both,
    };
    let request = match args.before {
        Some(number) => RewindRequest::To { before: Before::Message { number }, parts },
        None => RewindRequest::Undo { number: None },
    };
    let rewind = match args.dry_run {
        true => client.call(PreviewRewind { session: session.clone(), request }).await?,
        false => client.call(RewindSession { session: session.clone(), request }).await?,
    };
    match args.json {
        Format::Json => output::json(&summary(&session, &rewind)),
        Format::Text => print(&rewind),
    }
    rewind.warnings.iter().for_each(|warning| output::note(&format!("reins: {warning}")));
    match (args.json, args.dry_run, args.undo) {
        (Format::Text, true, _) => output::note("Nothing was changed."),
        (Format::Text, false, false) => target.note(&format!("`reins rewind {session} --undo` undoes this.")),
        _ => {}
    }
    Ok(ExitCode::SUCCESS)
}

fn action(kind: FileStatus) -> &'static str {
    match kind {
        FileStatus::Added => "restore",
        FileStatus::Deleted => "delete",
        FileStatus::Modified | FileStatus::Renamed | FileStatus::Conflicted => "revert",
    }
}

fn summary(session: &str, rewind: &Rewind) -> serde_json::Value {
    let files: Vec<_> =
        rewind.files.iter().map(|file| json!({"path": file.path, "action": action(file.kind)})).collect();
    json!({
        "session": session,
        "files": files,
        "kept": rewind.kept,
        "left_out": rewind.left_out,
        "dropped": rewind.dropped,
        "restored": rewind.restored,
        "message": rewind.message.as_ref().map(|message| &message.text),
        "warnings": rewind.warnings,
    })
}

fn print(rewind: &Rewind) {
    let messages =
        [("drop", rewind.dropped), ("restore", rewind.restored)].into_iter().filter(|(_, count)| *count > 0);
    let messages =
        messages.map(|(verb, count)| (verb, format!("{count} message{}", if count == 1 { "" } else { "s" })));
    let files = rewind.files.iter().map(|file| (action(file.kind), file.path.clone()));
    let kept = rewind.kept.iter().map(|path| ("keep", format!("{path} (edited since)")));
    let left_out = rewind.left_out.iter().map(|path| ("keep", format!("{path} (left out of checkpoints)")));
    let rows: Vec<_> = messages.chain(files).chain(kept).chain(left_out).collect();
    if rows.is_empty() {
        output::note("No file differs.");
    }
    output::table(rows.into_iter().map(|(verb, what)| [verb.to_owned(), what]));
}
