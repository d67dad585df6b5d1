//! An agent runs a hook's script as it is on disk at that moment, and asks nobody. So an agent that has loaded a
//! project's hooks is stopped as soon as one of their scripts becomes something that the person has not trusted.

use std::time::Duration;

use reins_process::Tree;
use reins_types::chat::{Body, Level};

use super::Gate;
use crate::trust::RepositoryAccess;

/// For a command that is under way, which may be the very `git pull` that changed the script.
const FINISH_WITHIN: Duration = Duration::from_secs(2);

impl Gate {
    /// Waits until a hook's script changes to untrusted content. The agent is then frozen, and the caller must end
    /// it with the reason returned.
    pub async fn script_changed(&self, agent: &Tree) -> String {
        let Some(repository_access) = self.repository_access().filter(RepositoryAccess::has_scripts) else {
            return std::future::pending().await;
        };
        let script = repository_access.changed_script(&self.context.trust).await;
        agent.freeze();
        let text = format!(
            "{script}, which this project has the agent run, changed after you trusted it, so Reins stopped the \
             agent. It goes on without the project's hooks until you review them."
        );
        let told =
            self.record.transcript().push(None, Body::Notice { level: Level::Warning, text: text.clone() });
        self.record.warn(told.and(self.context.trust.announce_change()));
        tokio::time::sleep(FINISH_WITHIN).await;
        text
    }
}
