//! The requests of a session's workers, and those that hold its own agent unseen.

use reins_client::{Client, Incoming, Update};
use reins_types::{
    Result,
    commands::WatchInbox,
    inbox::{InboxEvent, InboxItem},
};

use crate::connect;

pub struct Requests {
    session: String,
    /// Whether the session's own count, or only its workers'.
    own: bool,
    open: Vec<InboxItem>,
    /// A connection of its own, so that a flood of output is never in their way.
    connection: (Client, Incoming),
}

impl Requests {
    pub async fn watch(session: &str, own: bool) -> Result<Self> {
        let connection = connect::host().await?;
        connection.0.call(WatchInbox { stream: 0 }).await?;
        Ok(Self { session: session.to_owned(), own, open: vec![], connection })
    }

    /// The oldest one, once that is another than before. Cancel-safe.
    pub async fn changed(&mut self) -> Result<Option<InboxItem>> {
        let before = self.open.first().map(InboxItem::id);
        while self.open.first().map(InboxItem::id) == before {
            match self.connection.1.next().await? {
                Update::Event(InboxEvent::Snapshot { items }) => self.open = items,
                Update::Event(InboxEvent::Asked { item }) => self.open.push(item),
                Update::Event(InboxEvent::Ended { session, position }) => {
                    self.open.retain(|item| item.session != session || item.position != position);
                }
                Update::Bytes(_) => {}
            }
            let own = |item: &InboxItem| self.own && item.session == self.session && !item.mirrored;
            self.open.retain(|item| own(item) || item.above.contains(&self.session));
        }
        Ok(self.open.first().cloned())
    }
}
