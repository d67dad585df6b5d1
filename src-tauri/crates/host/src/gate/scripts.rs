//! An agent runs a hook's script as it is on disk at that moment, and asks nobody. So an agent that has loaded a
//! project's hooks is stopped as soon as one of their scripts becomes something that the person has not trusted.

use std::time::Duration;

use reins_process::Tree;
use reins_types::{
    ErrorCode, Result,
    chat::{Body, Level},
    session::Status,
};

use super::Gate;
use crate::{sessions::Live, trust::Admission};

/// For a command that is under way, which may be the very `git pull` that changed the script.
const FINISH_WITHIN: Duration = Duration::from_secs(2);

impl Gate {
    pub(super) fn watch_scripts(&self, tree: &Tree, admission: &Admission) {
        if !admission.has_scripts() {
            return;
        }
        let (entry, transcript) = (self.entry.clone(), self.transcript.clone());
        let (agent, tree, admission) = (tree.clone(), tree.clone(), admission.clone());
        let stop = async move {
            let script = admission.changed_script(&entry.services).await;
            agent.freeze();
            let text = format!(
                "{script}, which this project has the agent run, changed after you trusted it, so Reins stopped the \
                 agent. It goes on without the project's hooks until you review them."
            );
            let told = transcript.push(None, Body::Notice { level: Level::Warning, text: text.clone() });
            if let Err(error) = told.and(entry.services.publish_projects()) {
                tracing::warn!("{error}");
            }
            tokio::time::sleep(FINISH_WITHIN).await;
            (entry, text)
        };
        tokio::spawn(async move {
            let (entry, text) = tokio::select! {
                _ = tree.exited() => return,
                stopping = stop => stopping,
            };
            match entry.sessions().map(|sessions| sessions.get(&entry.id)) {
                Some(Ok(live)) => end(&live, text).await.unwrap_or_else(|error| tracing::warn!("{error}")),
                _ => tree.stop().await,
            }
        });
    }
}

async fn end(live: &Live, why: String) -> Result<()> {
    live.stop().await;
    match live {
        // Its transcript says why.
        Live::Chat(_) => Ok(()),
        Live::Terminal(_) => live.entry().observe(|record| {
            record.session.status = Status::Failed;
            record.session.error = Some(ErrorCode::AgentFailed.with(why));
        }),
    }
}
