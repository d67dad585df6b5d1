//! A session's items: all of a chat, or a terminal's requests.
//! A whole item is stored before it is shown; streamed text is stored at the next flush. So is the end of a call or a
//! request, if the disk does not take it at once. Reading writes nothing, so a chat still opens on a full disk.

mod reader;
mod size;

use std::{
    collections::{HashMap, hash_map::Entry},
    sync::{
        Arc,
        atomic::{AtomicU32, Ordering::Relaxed},
    },
};

use parking_lot::Mutex;
use reins_store::Db;
use reins_types::{
    Result,
    chat::{Body, ChatEvent, Item, RequestOutcome, ToolStatus},
    rewind::Span,
};

use crate::{feed::Feed, revisions::Revisions};
use reader::TranscriptReader;
pub use size::{clip, require_showable, sent_size};

/// Streaming into one item stops here. Its final form still replaces it.
const MAX_STREAMED: usize = 4 << 20;

pub struct Transcript {
    db: Arc<Db>,
    session: String,
    pub feed: Feed<ChatEvent>,
    count: AtomicU32,
    unsaved: Mutex<HashMap<u32, Item>>,
    revisions: Mutex<Revisions>,
}

pub enum CatchUp {
    /// The items that changed since the viewer's revision.
    Changes(Vec<Item>),
    /// For a viewer that is new, or has missed too much.
    LastPage(Vec<Item>),
}

impl Transcript {
    pub fn open(db: Arc<Db>, session: &str) -> Result<Self> {
        let count = db.item_count(session)?.into();
        Ok(Self {
            count,
            db,
            session: session.to_owned(),
            feed: Feed::default(),
            unsaved: Mutex::default(),
            revisions: Mutex::new(Revisions::new()),
        })
    }

    pub fn count(&self) -> u32 {
        self.count.load(Relaxed)
    }

    pub fn is_empty(&self) -> bool {
        self.count() == 0
    }

    pub fn has_unsaved(&self) -> bool {
        !self.unsaved.lock().is_empty()
    }

    /// Returns its position.
    pub fn push(&self, parent: Option<u32>, body: Body) -> Result<u32> {
        self.push_with(parent, body, || Ok(()))
    }

    /// Stores the item together with the writes of `also`, or none of it.
    pub fn push_with(
        &self,
        parent: Option<u32>,
        body: Body,
        also: impl FnOnce() -> Result<()>,
    ) -> Result<u32> {
        let position = self.count();
        self.put_with(Item { position, parent, body, clipped: false }, also).map(|()| position)
    }

    pub fn put(&self, item: Item) -> Result<()> {
        self.put_with(item, || Ok(()))
    }

    fn put_with(&self, item: Item, also: impl FnOnce() -> Result<()>) -> Result<()> {
        self.db.atomically(|| also().and_then(|()| self.db.put_item(&self.session, &item)))?;
        self.show_stored(item);
        Ok(())
    }

    /// For an item that the caller has stored. A new one must come next.
    pub fn show_stored(&self, item: Item) {
        self.count.fetch_max(item.position + 1, Relaxed);
        self.unsaved.lock().remove(&item.position);
        self.show(item);
    }

    /// For a change to an item that the disk has not taken. It is stored at the next flush. A new item is dropped.
    pub fn show_unsaved(&self, item: Item) {
        if item.position < self.count() {
            self.unsaved.lock().insert(item.position, item.clone());
            self.show(item);
        }
    }

    fn show(&self, item: Item) {
        self.revisions.lock().record(item.position);
        self.feed.publish(&ChatEvent::Item { item: clip(item) });
    }

    pub fn append(&self, position: u32, text: String) -> Result<()> {
        let mut unsaved = self.unsaved.lock();
        let item = match unsaved.entry(position) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => entry.insert(self.db.item(&self.session, position)?),
        };
        if let Some(streamed) = item.body.streamed_mut().filter(|streamed| streamed.len() < MAX_STREAMED) {
            streamed.push_str(&text);
            self.revisions.lock().record(position);
            self.feed.publish(&ChatEvent::Append { position, text });
        }
        Ok(())
    }

    pub fn flush(&self) -> Result<()> {
        let mut unsaved = self.unsaved.lock();
        unsaved.values().try_for_each(|item| self.db.put_item(&self.session, item))?;
        unsaved.clear();
        Ok(())
    }

    /// Reads on the event loop, so it is not for an item that may be large.
    pub fn item(&self, position: u32) -> Result<Item> {
        self.db.item(&self.session, position).map(|item| self.latest(item))
    }

    pub async fn whole_item(&self, position: u32) -> Result<Item> {
        self.read(move |reader| reader.item(position)).await
    }

    fn latest(&self, stored: Item) -> Item {
        self.unsaved.lock().get(&stored.position).cloned().unwrap_or(stored)
    }

    /// What the agent and Reins have added since the last message, newest first. It looks back one page at most.
    pub async fn since_last_message(&self, rewound: Vec<Span>) -> Result<Vec<Body>> {
        let count = self.count();
        self.read(move |reader| reader.since_last_message(count, &rewound)).await
    }

    pub fn revision(&self) -> u64 {
        self.revisions.lock().latest()
    }

    /// For a viewer that has the revision `since`. The last page reaches back as far as `include`.
    pub async fn catch_up(&self, since: Option<u64>, include: Option<u32>) -> Result<CatchUp> {
        let (count, changed) =
            (self.count(), since.and_then(|since| self.revisions.lock().changed_since(since)));
        self.read(move |reader| {
            match changed.map(|changed| reader.within_a_page(&changed)).transpose()?.flatten() {
                Some(items) => Ok(CatchUp::Changes(items)),
                None => reader.page(count, include).map(CatchUp::LastPage),
            }
        })
        .await
    }

    pub async fn page_before(&self, position: u32) -> Result<Vec<Item>> {
        self.read(move |reader| reader.page(position, None)).await
    }

    /// Reads on another thread, and sees the transcript as it is when this is first polled.
    async fn read<T: Send + 'static>(
        &self,
        read: impl FnOnce(TranscriptReader) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let (session, unsaved) = (self.session.clone(), self.unsaved.lock().clone());
        self.db.read_as_of_now(move |db| read(TranscriptReader { db, session, unsaved })).await
    }

    /// Ends the running tool calls and open requests that `over` picks.
    pub fn close_open(&self, ending: &RequestOutcome, over: impl Fn(&Item) -> bool) -> Result<()> {
        let open = self.db.open_items(&self.session)?.into_iter().map(|item| self.latest(item));
        for mut item in open.filter(|item| item.body.is_open() && over(item)) {
            match &mut item.body {
                Body::Tool { status, .. } => *status = ToolStatus::Stopped,
                Body::Request { outcome, .. } => *outcome = Some(ending.clone()),
                _ => continue,
            }
            self.show_unsaved(item);
        }
        self.flush()
    }
}
