//! The requests that hold an attached terminal's agent, and that its own screen does not show.

use reins_client::{Client, Incoming, Update};
use reins_types::{
    Result,
    commands::WatchInbox,
    inbox::{InboxEvent, InboxItem},
};

use crate::connect;

pub struct Requests {
    session: String,
    open: Vec<InboxItem>,
    /// A connection of its own, so that a flood of output is never in their way.
    connection: (Client, Incoming),
}

impl Requests {
    pub async fn watch(session: &str) -> Result<Self> {
        let connection = connect::host().await?;
        connection.0.call(WatchInbox { stream: 0 }).await?;
        Ok(Self { session: session.to_owned(), open: vec![], connection })
    }

    /// The oldest one, once that is another than before. Cancel-safe.
    pub async fn changed(&mut self) -> Result<Option<InboxItem>> {
        let before = self.open.first().map(|item| item.position);
        while self.open.first().map(|item| item.position) == before {
            match self.connection.1.next().await? {
                Update::Event(InboxEvent::Snapshot { items }) => self.open = items,
                Update::Event(InboxEvent::Asked { item }) => self.open.push(item),
                Update::Event(InboxEvent::Ended { session, position }) => {
                    self.open.retain(|item| item.session != session || item.position != position);
                }
                Update::Bytes(_) => {}
            }
            self.open.retain(|item| item.session == self.session && !item.mirrored);
        }
        Ok(self.open.first().cloned())
    }
}
