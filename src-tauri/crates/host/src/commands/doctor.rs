//! The host's part of the doctor: it finds each agent as a launch would, and has a process of its own examine it.
//! That process is told the agent's command and PATH, and nothing else of the user's.

use std::path::Path;

use futures_util::{StreamExt, TryStreamExt, stream};
use reins_types::{
    ErrorCode, PermissionMode, Result,
    commands::{Access, RunDoctor},
    doctor::{AgentReport, DoctorReport},
    launch::{AgentInfo, LaunchRequest},
};
use tokio::io::AsyncReadExt;

use super::Connection;
use crate::{environment::Variables, launcher::stderr_tail};

/// The hidden subcommand of `reins` that examines one agent in its current folder. The agent's id and command follow.
pub const EXAMINE_ARGUMENT: &str = "examine";

/// More agents than this would starve each other on a small machine, and seem to hang.
const AT_ONCE: usize = 2;

impl Connection {
    pub async fn run_doctor(&self, _: RunDoctor) -> Result<DoctorReport> {
        let agents = reins_launch::agents(&self.host.settings.current().settings);
        let is_known =
            |agent: &AgentInfo| reins_agents::driver(&agent.id).is_some_and(|it| it.checkup().is_some());
        let reports = agents.into_iter().filter(is_known).map(|agent| self.examine(agent));
        stream::iter(Vec::from_iter(reports)).buffered(AT_ONCE).try_collect().await.map(DoctorReport::of)
    }

    async fn examine(&self, agent: AgentInfo) -> Result<AgentReport> {
        let host = &self.host;
        let failed = |cause: &dyn std::fmt::Display| {
            ErrorCode::System.with(format!("The doctor could not examine {}: {cause}", agent.name))
        };
        let folder =
            tempfile::Builder::new().prefix("reins-doctor-").tempdir().map_err(|error| failed(&error))?;
        let request = LaunchRequest {
            agent: agent.id.clone(),
            mode: Some(PermissionMode::Ask),
            args: Some(String::new()),
            folder: Some(folder.path().display().to_string()),
            ..Default::default()
        };
        let prepared = match host.launcher.prepare(&request).await {
            Err(error) if error.code == ErrorCode::AgentMissing => {
                let missing = Some(error.message);
                return Ok(AgentReport { agent: agent.id, name: agent.name, missing, ..Default::default() });
            }
            prepared => prepared?,
        };
        let found = prepared.spec("", prepared.launch.command.clone())?;
        let program = |path: &Path| path.display().to_string();
        let words = [EXAMINE_ARGUMENT.to_owned(), agent.id.clone(), "--".to_owned(), program(&found.program)];
        let spec = reins_process::Spec {
            program: host.launcher.executable.clone(),
            args: words.into_iter().chain(found.args).collect(),
            env: found.env.into_iter().filter(|(name, _)| name == "PATH").collect::<Variables>(),
            ..found
        };

        let mut examiner = reins_process::spawn_piped(&spec).map_err(|error| failed(&error))?;
        let mut report = Vec::new();
        let finished =
            async { tokio::join!(examiner.stdout.read_to_end(&mut report), stderr_tail(examiner.stderr)) };
        let said = self.left.run_until_cancelled(finished).await.map(|(_, said)| said).unwrap_or_default();
        // The folder goes only once nothing can write to it.
        examiner.tree.stop().await;
        let mut report: AgentReport = serde_json::from_slice(&report).map_err(|_| failed(&said.trim()))?;
        if self.caller.access < Access::Owner {
            // A wrapper's words may set variables.
            report.command.truncate(1);
        }
        Ok(report)
    }
}
