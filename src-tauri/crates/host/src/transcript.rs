//! A session's items: all of a chat, or a terminal's requests.
//! A whole item is stored before it is shown; streamed text is stored at the next flush.

use std::{
    collections::{HashMap, hash_map::Entry},
    sync::{
        Arc,
        atomic::{AtomicU32, Ordering::Relaxed},
    },
};

use parking_lot::Mutex;
use reins_types::{
    Result,
    chat::{Body, ChatEvent, Item, RequestOutcome, ToolStatus},
};

use crate::{db::Db, feed::Feed, revisions::Revisions, search};

const PAGE: u32 = 100;
/// How much of each end of a long tool output is sent unasked.
const CLIP: usize = 8 << 10;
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

impl Transcript {
    pub fn open(db: Arc<Db>, session: &str) -> Result<Arc<Self>> {
        let count = db.item_count(session)?.into();
        Ok(Arc::new(Self {
            count,
            db,
            session: session.to_owned(),
            feed: Feed::default(),
            unsaved: Mutex::default(),
            revisions: Mutex::new(Revisions::new()),
        }))
    }

    fn count(&self) -> u32 {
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
        self.put(Item { position: self.count(), parent, body, clipped: false })?;
        Ok(self.count.fetch_add(1, Relaxed))
    }

    pub fn put(&self, item: Item) -> Result<()> {
        self.db.put_item(&self.session, &item)?;
        self.unsaved.lock().remove(&item.position);
        self.revisions.lock().record(item.position);
        self.feed.publish(&ChatEvent::Item { item: clip(item) });
        Ok(())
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

    /// Flushes, and does some of the indexing that the next search would otherwise wait for.
    pub fn index(&self) -> Result<()> {
        self.flush()?;
        search::index_some(&self.db).map(drop)
    }

    pub fn item(&self, position: u32) -> Result<Item> {
        self.flush()?;
        self.db.item(&self.session, position)
    }

    /// The last page, reaching back as far as `include`.
    pub fn tail(&self, include: Option<u32>) -> Result<Vec<Item>> {
        self.range(self.count().saturating_sub(PAGE).min(include.unwrap_or(u32::MAX)), self.count())
    }

    pub fn revision(&self) -> u64 {
        self.revisions.lock().latest()
    }

    /// `None` if that revision is too long ago, or not of this host.
    pub fn changed_since(&self, revision: u64) -> Result<Option<Vec<Item>>> {
        let changed = self.revisions.lock().changed_since(revision);
        changed
            .map(|changed| changed.into_iter().map(|position| self.item(position).map(clip)).collect())
            .transpose()
    }

    pub fn page_before(&self, before: u32) -> Result<Vec<Item>> {
        let before = before.min(self.count());
        self.range(before.saturating_sub(PAGE), before)
    }

    fn range(&self, from: u32, to: u32) -> Result<Vec<Item>> {
        self.flush()?;
        Ok(self.db.items(&self.session, from, to)?.into_iter().map(clip).collect())
    }

    /// Ends the running tool calls and open requests that `over` picks.
    pub fn close_open(&self, ending: &RequestOutcome, over: impl Fn(&Item) -> bool) -> Result<()> {
        self.flush()?;
        for mut item in self.db.open_items(&self.session)?.into_iter().filter(over) {
            match &mut item.body {
                Body::Tool { status, .. } => *status = ToolStatus::Stopped,
                Body::Request { outcome, .. } => *outcome = Some(ending.clone()),
                _ => continue,
            }
            self.put(item)?;
        }
        Ok(())
    }
}

/// Keeps only the two ends of a long tool output.
pub fn clip(mut item: Item) -> Item {
    if let Body::Tool { output, .. } = &mut item.body
        && output.len() > 3 * CLIP
    {
        let (head, tail) = (output.floor_char_boundary(CLIP), output.ceil_char_boundary(output.len() - CLIP));
        *output = format!("{}\n…\n{}", &output[..head], &output[tail..]);
        item.clipped = true;
    }
    item
}
