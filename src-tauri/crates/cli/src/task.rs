//! `reins task`: the tasks of the current folder's repository. Each command prints the worktree's path, for `cd`.

use std::{path::Path, process::ExitCode};

use reins_client::Client;
use reins_types::{
    ErrorCode, PermissionMode, Result,
    commands::{
        self, AwaitSetup, CommitChanges, CreateTask, DeleteTask, FindRepository, ListTasks, MergeTask,
        RemoveTask, RestoreTask,
    },
    review::Merge,
    task::{Task, TaskState},
};
use serde_json::json;

use crate::{
    output::{self, Format},
    target::Target,
};

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
    /// Print JSON
    #[arg(long, global = true, action = clap::ArgAction::SetTrue, value_parser = output::json_flag())]
    json: Format,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Make a branch and a worktree, and set it up
    New {
        name: String,
        /// The branch to start from and merge into [default: the one that is checked out]
        #[arg(long)]
        base: Option<String>,
        #[arg(long, help = format!("The mode of its sessions: {}", crate::mode::values()))]
        mode: Option<PermissionMode>,
    },
    /// Commit all of a task's changes, untracked files too
    Commit {
        name: String,
        #[arg(long, short, allow_hyphen_values = true)]
        message: String,
        #[command(flatten)]
        warnings: Warnings,
    },
    /// Merge a task's commits into its base
    Merge {
        name: String,
        #[command(flatten)]
        warnings: Warnings,
    },
    /// Stop a task's sessions and put its worktree away
    Rm {
        name: String,
        /// Even with uncommitted or unmerged work, which is kept for `restore`
        #[arg(long, short)]
        force: bool,
    },
    /// Bring back a removed task, or one whose folder was deleted
    Restore { name: String },
    /// Delete a removed task's files and sessions for good
    Delete { name: String },
    /// List this repository's tasks, newest first
    Ls,
}

#[derive(clap::Args)]
struct Warnings {
    /// Go ahead despite warnings, such as that an agent is still at work
    #[arg(long, short)]
    force: bool,
}

impl Warnings {
    /// `command` takes the warnings that have been accepted.
    async fn call<C: commands::Command>(
        &self,
        client: &Client,
        command: impl Fn(Option<String>) -> C,
    ) -> Result<C::Result> {
        match client.call(command(None)).await {
            Err(error) if error.code == ErrorCode::Unconfirmed && self.force => {
                output::note(&format!("reins: {error}"));
                client.call(command(Some(error.message))).await
            }
            Err(error) if error.code == ErrorCode::Unconfirmed => {
                Err(error.code.with(format!("{error}\nNothing was done. Add --force to go ahead.")))
            }
            outcome => outcome,
        }
    }
}

pub async fn run(Args { command, json: format }: Args, target: &Target) -> Result<ExitCode> {
    let (client, _) = target.connect().await?;
    let folder = target.folder(&client).await?;
    let top = client.call(FindRepository { folder: folder.clone() }).await?;
    let tasks = of_repository(client.call(ListTasks {}).await?, Path::new(&folder), top);
    let task = match command {
        Command::New { name, base, mode } => {
            let create = CreateTask { folder, name: Some(name), prompt: None, base, mode };
            set_up(&client, client.call(create).await?).await?
        }
        Command::Commit { name, message, warnings } => {
            let task = named(tasks, &name, "task", |state| state != TaskState::Removed)?;
            let commit = |accepted| CommitChanges {
                folder: task.worktree.clone(),
                message: message.clone(),
                accepted,
            };
            warnings.call(&client, commit).await?;
            task
        }
        Command::Merge { name, warnings } => {
            let task = named(tasks, &name, "task", |state| state != TaskState::Removed)?;
            let merge = |accepted| MergeTask { task: task.id.clone(), message: None, accepted };
            if let Merge::Conflicts { files, .. } = warnings.call(&client, merge).await? {
                let (base, files) = (&task.base, files.join("\n"));
                return Err(ErrorCode::GitFailed.with(format!(
                    "Nothing was merged. Merge {base} into the task, and resolve the conflicts in:\n{files}"
                )));
            }
            task
        }
        Command::Rm { name, force } => {
            let task = named(tasks, &name, "task", |state| state != TaskState::Removed)?.id;
            client.call(RemoveTask { task, force }).await.map_err(|mut error| {
                if error.code == ErrorCode::Unmerged {
                    error.message +=
                        " Merge that work, or add --force, which keeps it for `reins task restore`.";
                }
                error
            })?
        }
        Command::Restore { name } => {
            let away = |state| matches!(state, TaskState::Removed | TaskState::Missing);
            let task = named(tasks, &name, "removed task", away)?.id;
            set_up(&client, client.call(RestoreTask { task }).await?).await?
        }
        Command::Delete { name } => {
            let task = named(tasks, &name, "removed task", |state| state == TaskState::Removed)?;
            client.call(DeleteTask { task: task.id.clone() }).await?;
            task
        }
        Command::Ls => return Ok(list(&tasks, format, target)),
    };
    if format == Format::Json {
        output::json(&json!({ "path": task.worktree, "branch": task.branch }));
    } else {
        output::line(&task.worktree);
    }
    Ok(ExitCode::SUCCESS)
}

fn of_repository(mut tasks: Vec<Task>, folder: &Path, top: String) -> Vec<Task> {
    let own =
        tasks.iter().find(|task| folder.starts_with(&task.worktree)).map(|task| task.repository.clone());
    let repository = own.unwrap_or(top);
    tasks.retain(|task| task.repository == repository);
    tasks
}

/// By name, or else by branch or id. Among removed namesakes, the one that was removed last.
fn named(mut tasks: Vec<Task>, name: &str, kind: &str, fits: impl Fn(TaskState) -> bool) -> Result<Task> {
    let name = name.trim();
    tasks
        .retain(|task| fits(task.state) && [&task.name, &task.branch, &task.id].iter().any(|it| *it == name));
    tasks.into_iter().max_by_key(|task| (task.name == name, task.removed)).ok_or_else(|| {
        ErrorCode::NotFound
            .with(format!("This repository has no {kind} named {name}. `reins task ls` lists them."))
    })
}

async fn set_up(client: &Client, task: Task) -> Result<Task> {
    if task.state == TaskState::SettingUp {
        output::note("Setting up…");
    }
    let task = client.call(AwaitSetup { task: task.id }).await?;
    if let Some(setup) = &task.setup {
        output::note(format!("reins: {}\n{}", setup.summary, setup.output).trim_end());
    }
    Ok(task)
}

fn list(tasks: &[Task], format: Format, target: &Target) -> ExitCode {
    if format == Format::Json {
        let summary = |Task { id, name, worktree, branch, base, state, mode, .. }: &Task| json!({ "id": id, "name": name, "path": worktree, "branch": branch, "base": base, "state": state, "mode": mode });
        output::json(&tasks.iter().map(summary).collect());
    } else if tasks.is_empty() {
        target.note("No tasks here yet. Make one with `reins task new NAME`.");
    } else {
        let header = ["NAME", "BRANCH", "BASE", "STATE", "PATH"].map(str::to_owned);
        let rows = tasks
            .iter()
            .cloned()
            .map(|task| [task.name, task.branch, task.base, output::word(task.state), task.worktree]);
        output::table(std::iter::once(header).chain(rows));
    }
    ExitCode::SUCCESS
}
