//! What a project adds to the login shell's environment: its task's port, and what mise and direnv export.
//!
//! Those two are always run in the project's own checkout. They refuse a file that the person has not allowed there,
//! and a task's branch cannot bring one of its own.

use std::{collections::BTreeMap, path::Path, time::Duration};

use reins_process::{Piped, Spec};
use tokio::io::AsyncReadExt;

use super::{Launcher, find, stderr_tail};
use crate::environment::Variables;

const ANSWER_WITHIN: Duration = Duration::from_secs(60);
const MAX_OUTPUT: u64 = 4 << 20;

struct Tool {
    program: &'static str,
    /// They make it print a JSON object of variables, where null unsets one.
    arguments: [&'static str; 2],
    /// It is run only where the folder, or one above it, has one of these.
    files: &'static str,
    /// What it says of a file that has not been allowed.
    refusal: &'static str,
    /// The start of the variables with which its shell hook would undo the rest.
    bookkeeping: &'static str,
}

const TOOLS: [Tool; 2] = [
    Tool {
        program: "mise",
        arguments: ["env", "--json"],
        files: reins_gate::ENVIRONMENT_FILES,
        refusal: "not trusted",
        bookkeeping: "__MISE_",
    },
    Tool {
        program: "direnv",
        arguments: ["export", "json"],
        files: ".envrc",
        refusal: "is blocked",
        bookkeeping: "DIRENV_",
    },
];

impl Launcher {
    /// The login shell's environment, with `$REINS_PROJECT` and `$REINS_PORT` in a task.
    pub(super) async fn task_variables(&self, folder: &str) -> Variables {
        let mut variables = (*self.environment.login().await).clone();
        if let Ok(Some(task)) = self.worktrees.task_at(folder) {
            let port = match task.port {
                None => self.worktrees.assign_port(&task.id).await.ok().and_then(|task| task.port),
                port => port,
            };
            variables.extend(port.map(|port| ("REINS_PORT".to_owned(), port.to_string())));
            variables.insert("REINS_PROJECT".to_owned(), task.project);
        }
        variables
    }

    /// For an agent, a script or a hook in the folder. It goes without a tool that fails, and its task says so.
    pub async fn variables_in(&self, folder: &str) -> Variables {
        let (mut variables, origin) = (self.task_variables(folder).await, self.worktrees.origin(folder));
        // They often export secrets.
        if self.worktrees.holds_stranger(folder) {
            return variables;
        }
        for tool in &TOOLS {
            match self.exports(tool, &origin, &variables).await {
                Ok(exports) => {
                    for (name, value) in
                        exports.into_iter().filter(|(name, _)| !name.starts_with(tool.bookkeeping))
                    {
                        match value {
                            Some(value) => variables.insert(name, value),
                            None => variables.remove(&name),
                        };
                    }
                }
                Err(cause) => {
                    let failure =
                        format!("{} failed in {origin}, so its variables are not set.", tool.program);
                    tracing::warn!("{failure}");
                    if let Ok(Some(task)) = self.worktrees.task_at(folder) {
                        let notice = format!("{failure}\n{}", self.secrets.hide(cause).trim_end());
                        self.worktrees.update(&task.id, |task| task.notice = Some(notice)).ok();
                    }
                }
            }
        }
        variables
    }

    async fn exports(
        &self,
        tool: &'static Tool,
        folder: &str,
        variables: &Variables,
    ) -> Result<BTreeMap<String, Option<String>>, String> {
        let (login, home, place) =
            (self.environment.login().await, self.environment.home().to_owned(), folder.to_owned());
        let locate = move || {
            let mut folders = Path::new(&place).ancestors().take_while(|above| *above != Path::new(&home));
            let is_used =
                folders.any(|above| tool.files.split_whitespace().any(|file| above.join(file).exists()));
            is_used.then(|| find([&tool.program.to_owned()], &login, Path::new(&home))).flatten()
        };
        let Ok(Some(program)) = reins_git::off_thread(locate).await else { return Ok(BTreeMap::new()) };
        let mut variables = variables.clone();
        // Where `CI` is set, mise trusts every file. Starting an agent should not download tools either.
        variables.remove("CI");
        variables.insert("MISE_AUTO_INSTALL".into(), "false".into());
        let spec = self.spec(program, Path::new(folder), variables.clone());
        // The tools build on the PATH that they are given, which must not have our own folder twice.
        let spec = Spec { args: tool.arguments.map(String::from).into(), env: variables, ..spec };
        let Piped { stdin, stdout, stderr, tree } =
            reins_process::spawn_piped(&spec).map_err(|it| it.to_string())?;
        drop(stdin);
        let (mut stdout, mut printed) = (stdout.take(MAX_OUTPUT), Vec::new());
        let run =
            async { tokio::join!(stdout.read_to_end(&mut printed), stderr_tail(stderr), tree.exited()) };
        match tokio::time::timeout(ANSWER_WITHIN, run).await {
            Err(_) => Err(format!("It did not finish within {} seconds.", ANSWER_WITHIN.as_secs())),
            Ok((_, _, Some(0))) if printed.trim_ascii().is_empty() => Ok(BTreeMap::new()),
            Ok((_, _, Some(0))) => {
                serde_json::from_slice(&printed).map_err(|_| "It printed no variables.".into())
            }
            Ok((_, said, _)) if said.contains(tool.refusal) => Ok(BTreeMap::new()),
            Ok((_, said, _)) => Err(said),
        }
    }
}
