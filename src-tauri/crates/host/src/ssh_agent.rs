//! Keeps a forwarded ssh agent within reach of programs that outlive the connection which brought it.
//!
//! sshd makes a new socket for each connection. So programs are given the path of a link, which leads to the socket
//! of the newest connection that is still open.

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
};

use parking_lot::Mutex;
use reins_process::{files::make_link, real_path};

const VARIABLE: &str = "SSH_AUTH_SOCK";
/// The longest path of a socket that every system takes.
const MAX_PATH: usize = 103;

pub struct SshAgent {
    link: PathBuf,
    /// Oldest first. A socket that two connections have offered is here twice.
    sockets: Mutex<Vec<PathBuf>>,
}

impl SshAgent {
    /// Puts the link into the environment, if that is one which sshd made and has an agent.
    pub fn take_over(environment: &mut BTreeMap<String, String>, data: &Path) -> Option<Self> {
        let (first, link) = (environment.get(VARIABLE)?.clone(), data.join("ssh-agent"));
        if cfg!(windows) || !environment.contains_key("SSH_CONNECTION") || link.as_os_str().len() > MAX_PATH {
            return None;
        }
        let agent = Self { link, sockets: Mutex::default() };
        agent.add(&first)?;
        environment.insert(VARIABLE.to_owned(), agent.link.display().to_string());
        Some(agent)
    }

    /// Returns what [`Self::remove`] takes.
    pub fn add(&self, socket: &str) -> Option<PathBuf> {
        // The path may itself be a link, which a start-up file has pointed at ours.
        let socket = real_path(socket).ok()?;
        self.sockets.lock().push(socket.clone());
        self.point().map(|()| socket)
    }

    pub fn remove(&self, socket: &Path) {
        let mut sockets = self.sockets.lock();
        sockets.iter().rposition(|known| known == socket).map(|at| sockets.remove(at));
        drop(sockets);
        self.point();
    }

    fn point(&self) -> Option<()> {
        let (sockets, next) = (self.sockets.lock(), self.link.with_extension("new"));
        let socket = sockets.iter().rfind(|socket| socket.exists())?;
        fs::remove_file(&next).ok();
        let linked = make_link(socket, &next).and_then(|()| fs::rename(&next, &self.link));
        linked.inspect_err(|error| tracing::warn!("Cannot link to the ssh agent: {error}")).ok()
    }
}
