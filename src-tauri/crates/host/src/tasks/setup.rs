//! Getting a new worktree ready: chosen ignored files, submodules, then the project's command if it is trusted.
//! Whatever goes wrong is shown with the task, which is still usable.

use std::{path::Path, sync::Arc, time::Duration};

use reins_process::Piped;
use reins_types::{
    ErrorCode, Result,
    task::{ProjectFile, Setup, SetupStatus, Task, TaskState},
};
use tokio::io::AsyncReadExt;
use tokio_util::sync::CancellationToken;

use super::Tasks;
use crate::{
    project_file,
    worktrees::{RunningSetup, setup_report as report},
};

const OUTPUT_TAIL: usize = 8 << 10;
/// Output is shown no more often than this.
const PACE: Duration = Duration::from_millis(200);
/// Without `--init`, git takes only the submodules that the project's own checkout has turned on.
const SUBMODULES: &str = "GIT_TERMINAL_PROMPT=0 git submodule update --recursive";

impl Tasks {
    /// Returns once the files are copied. The commands go on in the background.
    pub async fn set_up_task(self: &Arc<Self>, id: &str) -> Result<Task> {
        let task = self.db.task(id)?;
        self.worktrees.require_worktree(&task)?;
        task.require_no_stranger()?;
        let (ProjectFile { setup, copy, .. }, unread) = match project_file::read(&task.project) {
            Ok(file) => (file, None),
            Err(error) => (ProjectFile::default(), Some(error)),
        };
        let git = self.git(&task.project).await;
        let mut problems = Vec::from_iter(unread.map(|error| report(SetupStatus::Failed, error.message)));
        match git.copy_ignored(&copy, Path::new(&task.folder)).await {
            Ok(unmatched) => problems.extend(unmatched.iter().map(|glob| {
                report(
                    SetupStatus::Incomplete,
                    format!("Nothing was copied for {glob}: no ignored file matches."),
                )
            })),
            Err(error) => problems.push(report(SetupStatus::Failed, error.message)),
        }

        let mut commands = Vec::new();
        // Updating would take a submodule off the commits that were made in it.
        if Path::new(&task.worktree).join(".gitmodules").exists()
            && !git.at(&task.worktree).has_moved_submodule().await
        {
            commands.push(("Fetching submodules", SUBMODULES.to_owned()));
        }
        match setup {
            Some(command) if self.trust.is_trusted(&task.project).await => {
                // The task's branch may have its own version of a file that the command names. Whoever trusts a fork's
                // code has agreed to that.
                match self.trust.require_trusted_script(&task.folder, "setup", &command).await {
                    Err(error) if task.fork.is_none() => problems
                        .push(Setup { output: command, ..report(SetupStatus::Untrusted, error.message) }),
                    _ => commands.push(("Setting up", command)),
                }
            }
            Some(command) => {
                let summary = "The project's set-up command was not run, because you had not trusted it.";
                problems.push(Setup { output: command, ..report(SetupStatus::Untrusted, summary) });
            }
            None => {}
        }
        if self.worktrees.setups.lock().contains_key(id) {
            return self.db.task(id);
        }
        if commands.is_empty() {
            return self.worktrees.update(id, |task| task.setup = combine(problems));
        }

        let running = RunningSetup::default();
        let setup = Some(report(SetupStatus::Running, "Setting up"));
        let task =
            self.worktrees.update(id, |task| (task.state, task.setup) = (TaskState::SettingUp, setup))?;
        self.worktrees.setups.lock().insert(task.id.clone(), running.clone());
        let (tasks, hold, started) = (self.clone(), self.activity.hold(), task.clone());
        tokio::spawn(async move {
            for (doing, command) in commands {
                problems.extend(tasks.run_step(&task, doing, &command, &running.stop).await.err());
            }
            tasks.worktrees.setups.lock().remove(&task.id);
            if let Err(error) = tasks.worktrees.end_setup(&task.id, combine(problems)) {
                tracing::warn!("Task {}: {error}", task.id);
            }
            running.ended.cancel();
            drop(hold);
        });
        Ok(started)
    }

    /// For a restored task. The command is not run unasked, since it may overwrite files that were edited since.
    pub(super) fn offer_setup(&self, task: &Task) -> Result<Task> {
        let summary = "Caches such as node_modules were not kept, and the set-up has not been run again.";
        let command = project_file::read(&task.project).ok().and_then(|file| file.setup);
        let offer = command.map(|output| Setup { output, ..report(SetupStatus::Incomplete, summary) });
        self.worktrees.update(&task.id, |task| task.setup = offer)
    }

    pub(super) async fn run_step(
        &self,
        task: &Task,
        doing: &str,
        command: &str,
        stop: &CancellationToken,
    ) -> Result<(), Setup> {
        if stop.is_cancelled() {
            return Ok(());
        }
        let failed = |cause: String| report(SetupStatus::Failed, format!("{doing} failed: {cause}"));
        let Piped { mut stdout, tree, .. } =
            self.start_step(task, command).await.map_err(|error| failed(error.message))?;
        // It runs code from a branch that an agent may have written, so it is trusted like one.
        self.callers.add_agent(&task.id, &tree);

        let mut tail = format!("$ {command}\n").into_bytes();
        let read = async {
            loop {
                let output = String::from_utf8_lossy(&tail).into_owned();
                let setup = Setup { output, ..report(SetupStatus::Running, doing) };
                self.worktrees.update(&task.id, |task| task.setup = Some(setup)).ok();
                let (mut due, mut unshown) = (Box::pin(tokio::time::sleep(PACE)), false);
                loop {
                    tail.reserve(OUTPUT_TAIL);
                    tokio::select! {
                        read = stdout.read_buf(&mut tail) => match read {
                            Ok(1..) => unshown = true,
                            Ok(0) | Err(_) => return tree.exited().await,
                        },
                        () = &mut due, if unshown => break,
                    }
                    tail.drain(..tail.len().saturating_sub(OUTPUT_TAIL));
                }
            }
        };
        let code = stop.run_until_cancelled(read).await;
        tree.stop().await;
        let cause = match code {
            Some(Some(0)) | None => return Ok(()),
            Some(Some(code)) => format!("the command exited with code {code}."),
            Some(None) => "the command was killed.".to_owned(),
        };
        Err(Setup { output: String::from_utf8_lossy(&tail).into_owned(), ..failed(cause) })
    }

    async fn start_step(&self, task: &Task, command: &str) -> Result<Piped> {
        let spec = self.launcher.command(&task.folder, format!("exec 2>&1 </dev/null\n{command}")).await;
        reins_process::spawn_piped(&spec).map_err(|error| ErrorCode::System.with(error.to_string()))
    }
}

/// One report of all that went wrong. Its status is that of the problem which most needs the person.
fn combine(problems: Vec<Setup>) -> Option<Setup> {
    let order = [SetupStatus::Untrusted, SetupStatus::Failed, SetupStatus::Incomplete];
    let status = order.into_iter().find(|status| problems.iter().any(|problem| problem.status == *status))?;
    let (summaries, mut outputs): (Vec<_>, Vec<_>) =
        problems.into_iter().map(|problem| (problem.summary, problem.output)).unzip();
    outputs.retain(|output| !output.is_empty());
    Some(Setup { status, summary: summaries.join(" "), output: outputs.join("\n") })
}
