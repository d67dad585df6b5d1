//! Decides whether a local caller is an agent or the person, from its process ancestry and never from what it
//! claims. An agent can neither approve its own calls nor raise its mode.

use std::{
    collections::{HashMap, HashSet},
    net::{SocketAddr, UdpSocket},
    sync::Arc,
};

use parking_lot::Mutex;
use reins_process::{Lineage, Tree};
use reins_types::{commands::Access, device::DeviceId, session::SessionId};

#[derive(Default)]
pub struct Callers {
    agents: Trees,
    shells: Trees,
    /// The terminals that a paired device has started or typed in.
    lent: Mutex<HashSet<SessionId>>,
}

type Trees = Arc<Mutex<HashMap<SessionId, Tree>>>;

#[derive(Clone)]
pub struct Caller {
    pub access: Access,
    /// The agent's session that it is inside.
    pub session: Option<SessionId>,
    /// The paired device that it is.
    pub device: Option<DeviceId>,
}

impl Caller {
    pub const PERSON: Self = Self { access: Access::Owner, session: None, device: None };
}

impl Callers {
    /// Until the tree ends, everything in it speaks as this session's agent.
    pub fn add_agent(&self, session: &str, tree: &Tree) {
        register(&self.agents, session, tree);
    }

    /// Registers a plain shell. It is the only program started by the host whose calls count as the person's.
    pub fn add_shell(&self, session: &str, tree: &Tree) {
        register(&self.shells, session, tree);
    }

    /// Once a device has used a shell, calls from that shell get only a device's access. Otherwise the device could
    /// run `reins pair` there to gain more.
    pub fn note_use(&self, session: &str, caller: &Caller) {
        if caller.access < Access::Owner {
            self.lent.lock().insert(session.to_owned());
        }
    }

    pub fn tree(&self, session: &str) -> Option<Tree> {
        self.agents.lock().get(session).cloned()
    }

    /// A process that is already gone may have handed its socket to an agent, and is trusted like one. So is a
    /// git hook that the host runs, since an agent may have written it.
    pub fn of_process(&self, pid: Option<u32>) -> Caller {
        let agent = |session| Caller { access: Access::Agent, session, device: None };
        let Some(line) = pid.and_then(|pid| Lineage::of(pid, self.agents.lock().values())) else {
            return if self.agents.lock().is_empty() { Caller::PERSON } else { agent(None) };
        };
        let inside = |trees: &Trees| {
            let trees = trees.lock();
            trees.iter().find(|(_, tree)| line.is_in(tree)).map(|(id, _)| id.clone())
        };
        match (inside(&self.agents), inside(&self.shells)) {
            (None, Some(shell)) if self.lent.lock().contains(&shell) => {
                Caller { access: Access::Control, ..Caller::PERSON }
            }
            (None, shell) if shell.is_some() || !line.is_below_this_process() => Caller::PERSON,
            (session, _) => agent(session),
        }
    }

    /// Whether an agent's process is at the other end of a connection.
    pub fn is_agent_at(&self, peer: SocketAddr) -> bool {
        let processes: Vec<_> = self.agents.lock().values().flat_map(Tree::processes).collect();
        // Connections are told apart by their port, which means nothing if the address is another machine's.
        let is_ours = || peer.ip().is_loopback() || UdpSocket::bind((peer.ip(), 0)).is_ok();
        !processes.is_empty() && is_ours() && reins_process::has_connection_from(&processes, peer)
    }
}

fn register(trees: &Trees, session: &str, tree: &Tree) {
    let (trees, session, tree) = (trees.clone(), session.to_owned(), tree.clone());
    trees.lock().insert(session.clone(), tree.clone());
    tokio::spawn(async move {
        tree.exited().await;
        trees.lock().retain(|id, current| *id != session || current.pid() != tree.pid());
    });
}
