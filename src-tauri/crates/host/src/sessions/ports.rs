//! The ports that sessions listen on.
//!
//! No system reports a new one. So they are looked for after a session has shown some sign of life, a few more times
//! as it falls quiet, and then not until the next sign.

use std::{path::Path, sync::Arc, time::Duration};

use futures_util::{
    FutureExt,
    future::{BoxFuture, select_all},
};
use reins_process::{Listener, Tree};
use reins_types::{
    session::{SHELL, Session},
    task::Port,
};
use tokio::time::{sleep, timeout};

use super::{LiveSession, Sessions};
use crate::streams::StreamSender;

/// The least time between two looks.
const REST: Duration = Duration::from_secs(1);
/// The seconds before each further look, while nothing happens.
const PAUSES: [u64; 4] = [1, 2, 4, 8];
/// Systems hand out the ports from here up. In an agent's tree they are its own plumbing, or that of tests.
const EPHEMERAL: u16 = 32_768;

impl Sessions {
    /// Of the sessions in the folder or below it, by number.
    pub async fn ports(&self, folder: &str) -> Vec<Port> {
        let tree = |live: &LiveSession| Some((live.record().session(), self.tree_of(live)?));
        let trees = Vec::from_iter(self.running_in(folder).iter().filter_map(tree));
        if trees.is_empty() {
            return Vec::new();
        }
        let look = move || Vec::from_iter(trees.iter().flat_map(|(session, tree)| ports_of(session, tree)));
        let mut ports = reins_process::spawn_blocking(look).await.unwrap_or_default();
        ports.sort_by_key(|port| (port.port, !port.exposed));
        ports.dedup_by_key(|port| port.port);
        ports
    }

    pub async fn show_ports(self: Arc<Self>, folder: String, mut stream_sender: StreamSender) -> Option<()> {
        let (mut shown, mut pauses) = (None, PAUSES.iter());
        loop {
            let signs = self.signs_of_life(&folder);
            // The first is the app's own feed.
            let pause = pauses.next().filter(|_| signs.len() > 1);
            let ports = self.ports(&folder).await;
            if shown.as_ref() != Some(&ports) {
                stream_sender.event(&ports).await?;
                shown = Some(ports);
            }
            let pause = pause.map_or(Duration::MAX, |seconds| Duration::from_secs(*seconds));
            if timeout(pause, select_all(signs)).await.is_ok() {
                pauses = PAUSES.iter();
                sleep(REST).await;
            }
        }
    }

    fn signs_of_life(&self, folder: &str) -> Vec<BoxFuture<'static, ()>> {
        let heard = |mut feed: crate::feed::Subscription| async move { drop(feed.recv().await) }.boxed();
        let of = |live: LiveSession| match live {
            LiveSession::Chat(chat) => Some(heard(chat.events())),
            LiveSession::Terminal(terminal) => {
                terminal.output().map(|mut output| async move { _ = output.changed().await }.boxed())
            }
        };
        let sessions = self.running_in(folder).into_iter().filter_map(of);
        [heard(self.records.app.subscribe())].into_iter().chain(sessions).collect()
    }

    fn running_in(&self, folder: &str) -> Vec<LiveSession> {
        let mut sessions = self.loaded();
        sessions.retain(|live| {
            let session = live.record().session();
            session.running && session.is_listed() && Path::new(&session.folder).starts_with(folder)
        });
        sessions
    }
}

fn ports_of(session: &Session, tree: &Tree) -> Vec<Port> {
    let processes = tree.processes();
    // The first process of an agent is the agent itself.
    let (skipped, below) = if session.agent == SHELL { (0, u16::MAX) } else { (1, EPHEMERAL - 1) };
    let listeners = reins_process::listening(processes.get(skipped..).unwrap_or_default()).into_iter();
    let shown = listeners.filter(|listener| listener.port <= below);
    shown.map(|Listener { port, exposed }| Port { port, exposed, session: session.id.clone() }).collect()
}
