//! Follows an agent in a terminal from outside: which conversation it has, and which mode it says it is in.
//! It looks only after output, so an idle terminal costs nothing.

use std::{path::PathBuf, sync::Arc};

use parking_lot::Mutex;
use reins_process::Spec;
use reins_terminal::Terminal;
use reins_types::{Error, PermissionMode, session::Timestamp};

use super::{claude::Claude, codex::Codex};

#[derive(Debug, Default)]
pub struct Seen {
    /// If known: the conversation, where there is one to resume.
    pub conversation: Option<Option<String>>,
    pub report: Option<Report>,
    /// The latest turn has just failed, and no hook says so.
    pub turn_failure: Option<Error>,
    /// Why the agent must be stopped.
    pub fault: Option<Error>,
}

#[derive(Debug, PartialEq)]
pub enum Report {
    Mode { mode: PermissionMode, caveat: Option<String> },
    Planning,
}

#[derive(Clone)]
pub struct Observer(Arc<Mutex<Agent>>);

enum Agent {
    Claude(Claude),
    Codex(Codex),
}

impl Observer {
    /// Absent for an agent that shows nothing of itself. `conversation` is the one that its launch names.
    pub fn new(agent: &str, spec: &Spec, conversation: Option<String>, started: Timestamp) -> Option<Self> {
        let agent = match agent {
            "claude" => {
                let in_home = || Some(PathBuf::from(spec.env.get("HOME")?).join(".claude"));
                let config =
                    spec.env.get("CLAUDE_CONFIG_DIR").map(|folder| spec.cwd.join(folder)).or_else(in_home)?;
                Agent::Claude(Claude { config, started, conversation, resumable: false })
            }
            "codex" => Agent::Codex(Codex::new(spec.cwd.clone(), started)),
            _ => return None,
        };
        Some(Self(Arc::new(Mutex::new(agent))))
    }

    pub async fn look(&self, terminal: &Terminal) -> Seen {
        let (agent, tree, screen) = (self.0.clone(), terminal.tree().clone(), terminal.screen_text());
        let look = move || match &mut *agent.lock() {
            Agent::Claude(claude) => claude.look(&tree, &screen),
            Agent::Codex(codex) => codex.look(&tree),
        };
        tokio::task::spawn_blocking(look).await.unwrap_or_default()
    }
}
