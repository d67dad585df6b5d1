//! `reins task diff`: what the review shows, as a unified diff or a list.

use std::process::ExitCode;

use reins_client::Client;
use reins_types::{
    Result,
    commands::{ListChanges, ReadDiff},
    review::{Change, FileDiff, FileStatus},
    task::Task,
};
use serde_json::json;

use super::present;
use crate::output::{self, Format};

#[derive(clap::Args)]
pub struct Args {
    name: String,
    /// List the files, with the lines added and removed
    #[arg(long)]
    stat: bool,
}

pub async fn run(
    client: &Client,
    tasks: Vec<Task>,
    Args { name, stat }: Args,
    format: Format,
) -> Result<ExitCode> {
    let folder = present(tasks, &name)?.worktree;
    let changes = client.call(ListChanges { folder: folder.clone() }).await?;
    if format == Format::Json {
        let summary = |Change { path, from, kind, lines, uncommitted, .. }: &Change| {
            let (added, removed) = lines.map(|lines| (lines.added, lines.removed)).unzip();
            json!({ "path": path, "from": from, "kind": kind, "added": added, "removed": removed, "uncommitted": uncommitted })
        };
        output::json(&changes.files.iter().map(summary).collect());
    } else if stat {
        output::table(changes.files.into_iter().map(|Change { path, kind, lines, .. }| {
            let lines = lines.map(|lines| format!("+{} -{}", lines.added, lines.removed));
            [output::word(kind), lines.unwrap_or_default(), path]
        }));
    } else {
        for Change { path, from, kind, .. } in changes.files {
            let diff = client
                .call(ReadDiff { folder: folder.clone(), path: path.clone(), from: from.clone() })
                .await?;
            let [old, new] = [from.as_ref().unwrap_or(&path), &path].map(|path| output::one_line(path));
            let body = match diff {
                FileDiff::Text { hunks } => {
                    let side = |absent, name| if kind == absent { "/dev/null".to_owned() } else { name };
                    let old = side(FileStatus::Added, format!("a/{old}"));
                    format!("--- {old}\n+++ {}\n{hunks}", side(FileStatus::Deleted, format!("b/{new}")))
                }
                FileDiff::Binary => "Not shown: it is a binary file.\n".into(),
                FileDiff::TooLarge { limit_mb } => format!("Not shown: it is larger than {limit_mb} MB.\n"),
                FileDiff::NoLines => "No line differs.\n".into(),
                FileDiff::Repository => "Not shown: it is a repository of its own.\n".into(),
            };
            output::print(&format!("diff a/{old} b/{new}\n{body}"));
        }
    }
    if changes.unlisted > 0 {
        output::note(&format!("reins: {} more files have changed.", changes.unlisted));
    }
    Ok(ExitCode::SUCCESS)
}
