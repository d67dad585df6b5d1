//! `reins task commit`, `update`, `push` and `merge`.

use std::process::ExitCode;

use reins_client::Client;
use reins_types::{
    ErrorCode, Result,
    commands::{
        CommitChanges, CommitFiles, DraftCommit, DraftSquash, ListTasks, MergeTask, PushBranch, RebaseTask,
        SquashTask, UpdateFromBase,
    },
    review,
    task::Task,
};
use serde_json::json;

use super::present;
use crate::{
    output::{self, Format},
    warnings::Warnings,
};

#[derive(clap::Args)]
#[group(id = "text", multiple = false)]
struct Message {
    /// The commit's message
    #[arg(long, short, allow_hyphen_values = true)]
    message: Option<String>,
    /// Have an agent write the message [default: the task's latest]
    #[arg(long, value_name = "AGENT", num_args = 0..=1, require_equals = true)]
    draft: Option<Option<String>>,
}

#[derive(clap::Args)]
pub struct Commit {
    #[arg(requires = "text")]
    name: String,
    /// Only these files and folders, from the top of the task
    paths: Vec<String>,
    #[command(flatten)]
    message: Message,
    #[command(flatten)]
    warnings: Warnings,
}

#[derive(clap::Args)]
pub struct Update {
    name: String,
    /// Rebase instead of merging. With a conflict, nothing is changed
    #[arg(long)]
    rebase: bool,
    #[command(flatten)]
    warnings: Warnings,
}

#[derive(clap::Args)]
pub struct Push {
    name: String,
    #[command(flatten)]
    warnings: Warnings,
}

#[derive(clap::Args)]
#[command(mut_group("text", |group| group.requires("squash")))]
pub struct Merge {
    name: String,
    /// Give the base one commit with all of the task's changes, uncommitted ones too
    #[arg(long, requires = "text")]
    squash: bool,
    #[command(flatten)]
    message: Message,
    #[command(flatten)]
    warnings: Warnings,
}

impl Message {
    async fn text(self, draft: impl AsyncFnOnce(Option<String>) -> Result<String>) -> Result<String> {
        let Some(agent) = self.draft else { return Ok(self.message.unwrap_or_default()) };
        draft(agent).await.inspect(|text| output::note(text))
    }
}

pub async fn commit(client: &Client, tasks: Vec<Task>, args: Commit) -> Result<Task> {
    let Commit { name, paths, message, warnings } = args;
    let task = present(tasks, &name)?;
    let paths = Vec::from_iter(paths.iter().map(|path| path.trim_start_matches("./").to_owned()));
    let (folder, chosen) = (|| task.folder.clone(), Some(paths).filter(|paths| !paths.is_empty()));
    let draft =
        async |agent| client.call(DraftCommit { folder: folder(), paths: chosen.clone(), agent }).await;
    let text = message.text(draft).await?;
    match &chosen {
        Some(paths) => {
            let commit = |accepted| CommitFiles {
                folder: folder(),
                paths: paths.clone(),
                message: text.clone(),
                accepted,
            };
            warnings.call(client, commit).await?
        }
        None => {
            warnings
                .call(client, |accepted| CommitChanges { folder: folder(), message: text.clone(), accepted })
                .await?
        }
    }
    Ok(task)
}

pub async fn update(
    client: &Client,
    tasks: Vec<Task>,
    Update { name, rebase, warnings }: Update,
) -> Result<Task> {
    let task = present(tasks, &name)?;
    let review::Update { merge, summary, offline } = match rebase {
        true => warnings.call(client, |accepted| RebaseTask { task: task.id.clone(), accepted }).await?,
        false => client.call(UpdateFromBase { task: task.id.clone() }).await?,
    };
    offline.iter().for_each(|cause| output::note(&format!("reins: {cause}")));
    if let review::Merge::Conflicts { files, .. } = merge {
        let next =
            if rebase { "Update without --rebase to resolve them in" } else { "Resolve them, and commit" };
        return Err(ErrorCode::GitFailed.with(format!("{summary} {next}:\n{}", files.join("\n"))));
    }
    output::note(&summary);
    Ok(task)
}

pub async fn push(client: &Client, tasks: Vec<Task>, args: Push, format: Format) -> Result<ExitCode> {
    let Task { id, folder, .. } = present(tasks, &args.name)?;
    let to = args.warnings.call(client, |accepted| PushBranch { folder: folder.clone(), accepted }).await?;
    let Task { worktree, branch, push_link, .. } = present(client.call(ListTasks {}).await?, &id)?;
    if format == Format::Json {
        output::json(&json!({ "path": worktree, "branch": branch, "pushed": to, "link": push_link }));
    } else {
        output::note(&format!("Pushed to {to}."));
        push_link.iter().for_each(|link| output::line(link));
    }
    Ok(ExitCode::SUCCESS)
}

pub async fn merge(client: &Client, tasks: Vec<Task>, args: Merge) -> Result<Task> {
    let Merge { name, squash, message, warnings } = args;
    let task = present(tasks, &name)?;
    let id = || task.id.clone();
    let merge = if squash {
        let text = message.text(async |agent| client.call(DraftSquash { task: id(), agent }).await).await?;
        warnings.call(client, |accepted| SquashTask { task: id(), message: text.clone(), accepted }).await?
    } else {
        warnings.call(client, |accepted| MergeTask { task: id(), message: None, accepted }).await?
    };
    if let review::Merge::Conflicts { files, .. } = merge {
        return Err(ErrorCode::GitFailed.with(format!(
            "Nothing was merged. Run `reins task update` on the task, and resolve the conflicts in:\n{}",
            files.join("\n")
        )));
    }
    Ok(task)
}
