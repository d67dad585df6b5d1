//! A session's items: all of a chat, or a terminal's requests.
//! A whole item is stored before it is shown; streamed text is stored at the next flush. So is the end of a call or a
//! request, if the disk does not take it at once. Reading writes nothing, so a chat still opens on a full disk.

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
    ErrorCode, Result,
    chat::{Body, ChatEvent, Item, Level, Request, RequestOutcome, ToolStatus},
};
use serde::Serialize;

use crate::{feed::Feed, revisions::Revisions};

const PAGE: usize = 100;
/// A page ends early at this size. With [`MAX_SHOWN`], that keeps it within a frame.
const PAGE_BYTES: usize = 4 << 20;
/// A larger item is kept, and a notice is shown in its place.
const MAX_SHOWN: usize = 16 << 20;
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

    pub fn item(&self, position: u32) -> Result<Item> {
        self.db.item(&self.session, position).map(|item| self.latest(item))
    }

    fn latest(&self, stored: Item) -> Item {
        self.unsaved.lock().get(&stored.position).cloned().unwrap_or(stored)
    }

    /// What the agent and Reins have added since the last message, newest first. It looks back one page at most.
    pub fn since_last_message(&self) -> Result<Vec<Body>> {
        let (mut bodies, mut seen) = (Vec::new(), 0);
        self.db.items_before(&self.session, self.count(), |item| {
            let Item { parent, body, .. } = clip(self.latest(item));
            if parent.is_none() {
                if matches!(body, Body::User { .. }) {
                    return false;
                }
                bodies.push(body);
            }
            seen += 1;
            seen < PAGE
        })?;
        Ok(bodies)
    }

    pub fn revision(&self) -> u64 {
        self.revisions.lock().latest()
    }

    /// `None` if that revision is too long ago or not of this host, or if more than a page's bytes have changed.
    pub fn changed_since(&self, revision: u64) -> Result<Option<Vec<Item>>> {
        let Some(changed) = self.revisions.lock().changed_since(revision) else { return Ok(None) };
        let (mut items, mut bytes) = (Vec::new(), 0);
        for position in changed {
            let item = clip(self.item(position)?);
            bytes += sent_size(&item);
            if bytes > PAGE_BYTES {
                return Ok(None);
            }
            items.push(item);
        }
        Ok(Some(items))
    }

    /// The page that ends before a position and reaches back as far as `include`, as it is when this is first polled.
    pub async fn page(&self, before: u32, include: Option<u32>) -> Result<Vec<Item>> {
        let (session, mut unsaved) = (self.session.clone(), self.unsaved.lock().clone());
        let read = move |db: &Db| {
            let (mut items, mut bytes) = (Vec::new(), 0);
            db.items_before(&session, before, |item| {
                let item = clip(unsaved.remove(&item.position).unwrap_or(item));
                let short_of_it = include.is_some_and(|include| item.position > include);
                bytes += sent_size(&item);
                items.push(item);
                short_of_it || items.len() < PAGE && bytes < PAGE_BYTES
            })?;
            items.reverse();
            Ok(items)
        };
        self.db.read_as_of_now(read).await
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

/// Keeps only the two ends of a long tool output, and nothing of an item that is still too large to show.
pub fn clip(mut item: Item) -> Item {
    if let Body::Tool { output, .. } = &mut item.body
        && output.len() > 3 * CLIP
    {
        let (head, tail) = (output.floor_char_boundary(CLIP), output.ceil_char_boundary(output.len() - CLIP));
        *output = format!("{}\n…\n{}", &output[..head], &output[tail..]);
        item.clipped = true;
    }
    if sent_size(&item) > MAX_SHOWN {
        let text = format!("This is over {} MB, which is too large to show.", MAX_SHOWN >> 20);
        item.body = Body::Notice { level: Level::Warning, text };
    }
    item
}

/// Fails for a request that is too large to show in full, since nobody should approve what they cannot read.
pub fn require_showable(request: &Request) -> Result<()> {
    let limit = MAX_SHOWN / 2;
    if sent_size(request) <= limit {
        return Ok(());
    }
    Err(ErrorCode::TooLarge.with(format!("A request of over {} MB is too large to ask about.", limit >> 20)))
}

/// As it is sent.
pub fn sent_size(value: &impl Serialize) -> usize {
    struct Counter(usize);
    impl std::io::Write for Counter {
        fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
            self.0 += bytes.len();
            Ok(bytes.len())
        }
        fn flush(&mut self) -> std::io::Result<()> {
            Ok(())
        }
    }
    let mut counter = Counter(0);
    serde_json::to_writer(&mut counter, value).ok();
    counter.0
}
