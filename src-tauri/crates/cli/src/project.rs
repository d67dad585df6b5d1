//! `reins project`: the list of projects. Its commands act on the project that holds the current folder.

use std::{path::Path, process::ExitCode};

use reins_types::{
    ErrorCode, Result,
    commands::{ListProjects, ListTasks, RemoveProject, RenameProject},
};
use serde_json::json;

use crate::{
    output::{self, Format},
    target::Target,
    warnings::Warnings,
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
    /// List the projects
    Ls,
    /// Give this folder's project a name. An empty one gives it its folder's again
    Rename { name: String },
    /// Remove a project, and delete its sessions and tasks. Its own folder is not touched
    Rm {
        /// Its name or path [default: this folder's]
        project: Option<String>,
        #[command(flatten)]
        warnings: Warnings,
    },
}

pub async fn run(Args { command, json: format }: Args, target: &Target) -> Result<ExitCode> {
    let (client, _) = target.connect().await?;
    let projects = client.call(ListProjects {}).await?;
    let here = async || -> Result<String> {
        let (folder, tasks) = (target.folder(&client).await?, client.call(ListTasks {}).await?);
        let holds = |top: &str| Path::new(&folder).starts_with(top);
        let of_task = tasks.iter().find(|task| holds(&task.worktree)).map(|task| &task.project);
        let around = projects.iter().map(|project| &project.path).filter(|path| holds(path));
        let found = of_task.or(around.max_by_key(|path| path.len())).cloned();
        found.ok_or_else(|| {
            ErrorCode::NotFound.with(format!("{folder} is in no project. `reins project ls` lists them."))
        })
    };
    match command {
        Command::Ls if format == Format::Json => output::json(&json!(projects)),
        Command::Ls => output::table(projects.into_iter().map(|project| [project.name, project.path])),
        Command::Rename { name } => client.call(RenameProject { path: here().await?, name }).await?,
        Command::Rm { project, warnings } => {
            let path = match project {
                None => here().await?,
                Some(wanted) => {
                    match Vec::from_iter(projects.iter().filter(|it| it.name == wanted || it.path == wanted))
                        [..]
                    {
                        [project] => project.path.clone(),
                        _ => {
                            return Err(ErrorCode::NotFound.with(format!(
                                "No single project is called {wanted}. Give its path from `reins project ls`."
                            )));
                        }
                    }
                }
            };
            warnings.call(&client, |accepted| RemoveProject { path: path.clone(), accepted }).await?;
        }
    }
    Ok(ExitCode::SUCCESS)
}
