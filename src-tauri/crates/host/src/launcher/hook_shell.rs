//! Refuses to start an agent whose hooks would be skipped by the user's shell. A start-up file that exits with 0
//! ends the shell before its command, and the agent takes that for a hook with no objection.

use std::{path::Path, time::Duration};

use reins_agents::Driver;
use reins_process::Spec;
use reins_types::{ErrorCode, Result};

use super::Launcher;
use crate::environment::Variables;

const ANSWER_WITHIN: Duration = Duration::from_secs(5);

impl Launcher {
    pub(super) async fn require_hook_shells(
        &self,
        driver: &'static dyn Driver,
        folder: &Path,
        env: &Variables,
    ) -> Result<()> {
        for shell in reins_process::spawn_blocking(|| driver.hook_shells()).await.unwrap_or_default() {
            self.require_hook_shell(&shell, folder, env).await?;
        }
        Ok(())
    }

    /// A shell that fails or hangs is let pass, since the agent then blocks its calls.
    async fn require_hook_shell(&self, shell: &Path, folder: &Path, env: &Variables) -> Result<()> {
        let args = ["-c", "exit 7"].map(String::from).into();
        let spec = Spec { args, ..self.spec(shell.into(), folder, env.clone()) };
        let Ok(piped) = reins_process::spawn_piped(&spec) else { return Ok(()) };
        drop(piped.stdin);
        match tokio::time::timeout(ANSWER_WITHIN, piped.tree.exited()).await {
            Ok(Some(0)) => Err(ErrorCode::AgentFailed.with(format!(
                "Your shell, {}, exits before it runs a command, so this agent's calls would not be checked. \
                 Look for an `exit` in its start-up files, such as .zshenv or the one that BASH_ENV names.",
                shell.display()
            ))),
            Ok(_) | Err(_) => Ok(()),
        }
    }
}
