//! Watches the open requests of a session's workers, and those of its own agent that its terminal does not show.

use reins_client::{Client, Incoming, Update};
use reins_types::{
    Result,
    commands::WatchInbox,
    inbox::{InboxEvent, InboxItem},
    wire::StreamId,
};

const STREAM: StreamId = 1;

/// Whose requests to watch.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    Workers,
    OwnAndWorkers,
}

pub struct Requests {
    session: String,
    scope: Scope,
    open: Vec<InboxItem>,
    incoming: Incoming,
}

impl Requests {
    pub async fn watch(client: &Client, session: &str, scope: Scope) -> Result<Self> {
        let incoming = client.own_queue(STREAM);
        client.call(WatchInbox { stream: STREAM }).await?;
        Ok(Self { session: session.to_owned(), scope, open: vec![], incoming })
    }

    /// Waits until the oldest open request is a different one, and returns it. Cancel-safe.
    pub async fn changed(&mut self) -> Result<Option<InboxItem>> {
        let before = self.open.first().map(InboxItem::id);
        while self.open.first().map(InboxItem::id) == before {
            match self.incoming.next().await? {
                Update::Event(InboxEvent::Snapshot { items }) => self.open = items,
                Update::Event(InboxEvent::Asked { item }) => self.open.push(item),
                Update::Event(InboxEvent::Ended { session, position }) => {
                    self.open.retain(|item| item.session != session || item.position != position);
                }
                Update::Bytes(_) => {}
            }
            let own = |item: &InboxItem| {
                self.scope == Scope::OwnAndWorkers && item.session == self.session && !item.mirrored
            };
            self.open.retain(|item| own(item) || item.above.contains(&self.session));
        }
        Ok(self.open.first().cloned())
    }
}
