//! Tells a caller inside an agent's session from a person, by where its process stands and not by anything
//! that it says. Such a caller can neither approve itself nor raise its mode.

use std::{collections::HashMap, net::SocketAddr, sync::Arc};

use parking_lot::Mutex;
use reins_process::Tree;
use reins_types::{commands::Access, session::SessionId};

#[derive(Default)]
pub struct Callers(Arc<Mutex<HashMap<SessionId, Tree>>>);

#[derive(Clone)]
pub struct Caller {
    pub access: Access,
    /// The agent's session that it is inside.
    pub session: Option<SessionId>,
}

impl Caller {
    pub const PERSON: Self = Self { access: Access::Control, session: None };
}

impl Callers {
    /// Until the tree ends, everything in it speaks as this session's agent.
    pub fn enclose(&self, session: &str, tree: &Tree) {
        let (agents, session, tree) = (self.0.clone(), session.to_owned(), tree.clone());
        agents.lock().insert(session.clone(), tree.clone());
        tokio::spawn(async move {
            tree.exited().await;
            agents.lock().retain(|id, current| *id != session || current.pid() != tree.pid());
        });
    }

    pub fn tree(&self, session: &str) -> Option<Tree> {
        self.0.lock().get(session).cloned()
    }

    /// A process that is already gone may have handed its socket to an agent, and is trusted like one.
    pub fn of_process(&self, pid: Option<i32>) -> Caller {
        let agents = self.0.lock();
        if agents.is_empty() {
            return Caller::PERSON;
        }
        let Some(line) = pid.and_then(reins_process::ancestry) else {
            return Caller { access: Access::Agent, session: None };
        };
        let inside = agents.iter().find(|(_, tree)| line.contains(&tree.pid().cast_signed()));
        inside.map_or(Caller::PERSON, |(session, _)| Caller {
            access: Access::Agent,
            session: Some(session.clone()),
        })
    }

    /// Whether an agent's process is at the other end of a loopback connection.
    pub fn is_agent_at(&self, peer: SocketAddr) -> bool {
        let processes: Vec<_> = self.0.lock().values().flat_map(Tree::processes).collect();
        !processes.is_empty() && reins_process::has_connection_from(&processes, peer)
    }
}
