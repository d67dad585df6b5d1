//! `reins task`: the tasks of the current folder's repository. Most commands print the worktree's path, for `cd`.

mod branch;
mod diff;
mod pull_request;
mod running;

use std::{path::Path, process::ExitCode};

use reins_client::Client;
use reins_types::{
    ErrorCode, PermissionMode, Result,
    commands::{
        AwaitSetup, ClearMerged, CreateLinkedTask, CreateTask, DeleteTask, FindRepository, ListTasks,
        RemoveTask, RenameTask, RestoreTask, TrustFork,
    },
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
        /// Work on this existing branch, which may be one that only the remote has
        #[arg(long)]
        branch: Option<String>,
        /// Start from this issue, or on this pull request's branch
        #[arg(long, value_name = "LINK", conflicts_with = "branch")]
        from: Option<String>,
        #[arg(long, help = format!("The mode of its sessions: {}", crate::mode::values()))]
        mode: Option<PermissionMode>,
    },
    /// Print all that a task has changed, committed or not
    Diff(diff::Args),
    /// Commit a task's changes, untracked files too
    Commit(branch::Commit),
    /// Fetch, and merge a task's base into it or rebase it
    Update(branch::Update),
    /// Push a task's branch. After a rebase, this replaces the task's own earlier commits there
    Push(branch::Push),
    /// Open a task's pull request on GitHub, or show it, wait for its checks and merge it
    Pr(pull_request::Args),
    /// Trust the code of a task from somebody else's fork, and set the task up
    Trust { name: String },
    /// Merge a task's commits into its base
    Merge(branch::Merge),
    /// Run one of the project's scripts in a task, and attach to it. Ctrl-\ detaches
    Run(running::Run),
    /// List the ports that a task's sessions listen on, as links. With --host, forward them until Ctrl-C
    Ports { name: String },
    /// Give a task another name, and its branch too if that has not been pushed
    Rename { name: String, new_name: String },
    /// Fetch, and remove every merged task with its branch
    Clear,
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

pub async fn run(Args { command, json: format }: Args, target: &Target) -> Result<ExitCode> {
    let (client, incoming) = target.connect().await?;
    let folder = target.folder(&client).await?;
    let top = client.call(FindRepository { folder: folder.clone() }).await?;
    let tasks = of_repository(client.call(ListTasks {}).await?, Path::new(&folder), top);
    let task = match command {
        Command::New { name, base, from: Some(link), mode, .. } => {
            let create = CreateLinkedTask { folder, link, name: Some(name), base, mode };
            set_up(&client, client.call(create).await.inspect(print_notice)?).await?
        }
        Command::New { name, base, branch, from: None, mode } => {
            let create = CreateTask { folder, name: Some(name), prompt: None, base, branch, mode };
            set_up(&client, client.call(create).await.inspect(print_notice)?).await?
        }
        Command::Diff(args) => return diff::run(&client, tasks, args, format).await,
        Command::Commit(args) => branch::commit(&client, tasks, args).await?,
        Command::Update(args) => branch::update(&client, tasks, args).await?,
        Command::Push(args) => return branch::push(&client, tasks, args, format).await,
        Command::Pr(args) => {
            return pull_request::run(&client, present(tasks, &args.name)?, args, format).await;
        }
        Command::Trust { name } => {
            set_up(&client, client.call(TrustFork { task: present(tasks, &name)?.id }).await?).await?
        }
        Command::Merge(args) => branch::merge(&client, tasks, args).await?,
        Command::Run(args) => {
            return running::run((client, incoming), (tasks, &folder), args, format, target).await;
        }
        Command::Ports { name } => {
            return running::ports(&client, present(tasks, &name)?, format, target).await;
        }
        Command::Rename { name, new_name } => {
            client.call(RenameTask { task: present(tasks, &name)?.id, name: new_name }).await?
        }
        Command::Clear => {
            let removed = client
                .call(ClearMerged { folder: tasks.first().map_or(folder, |task| task.repository.clone()) })
                .await?;
            removed.iter().for_each(print_notice);
            return Ok(list(&removed, format, || output::note("No task is merged.")));
        }
        Command::Rm { name, force } => {
            let task = present(tasks, &name)?.id;
            client.call(RemoveTask { task, force }).await.inspect(print_notice).map_err(|mut error| {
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
        Command::Ls => {
            return Ok(list(&tasks, format, || {
                target.note("No tasks here yet. Make one with `reins task new NAME`.")
            }));
        }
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

/// A task that has not been removed.
fn present(tasks: Vec<Task>, name: &str) -> Result<Task> {
    named(tasks, name, "task", |state| state != TaskState::Removed)
}

pub fn print_notice(task: &Task) {
    if let (Err(held_back), None) = (task.require_no_stranger(), task.removed) {
        output::note(&format!("reins: {held_back}"));
    }
    task.notice.iter().for_each(|notice| output::note(&format!("reins: {notice}")));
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

fn list(tasks: &[Task], format: Format, if_empty: impl Fn()) -> ExitCode {
    if format == Format::Json {
        let summary = |Task { id, name, worktree, branch, base, state, mode, port, .. }: &Task| json!({ "id": id, "name": name, "path": worktree, "branch": branch, "base": base, "state": state, "mode": mode, "port": port });
        output::json(&tasks.iter().map(summary).collect());
    } else if tasks.is_empty() {
        if_empty();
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
