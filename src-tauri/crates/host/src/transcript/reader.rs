//! Reads a transcript as it was at one moment, off the event loop.

use std::collections::HashMap;

use reins_store::Db;
use reins_types::{
    Result,
    chat::{Body, Item},
    rewind::{Span, is_within},
};

use super::{clip, sent_size};

const PAGE: usize = 100;
/// A page ends early at this size. With the limit on one item, that keeps it within a frame.
const PAGE_BYTES: usize = 4 << 20;

pub struct TranscriptReader<'a> {
    pub db: &'a Db,
    pub session: String,
    /// By position, the items that are newer than what is stored.
    pub unsaved: HashMap<u32, Item>,
}

impl TranscriptReader<'_> {
    pub fn item(&self, position: u32) -> Result<Item> {
        self.unsaved.get(&position).cloned().map_or_else(|| self.db.item(&self.session, position), Ok)
    }

    /// The items at these positions, unless they have more than a page's bytes.
    pub fn within_a_page(&self, positions: &[u32]) -> Result<Option<Vec<Item>>> {
        let (mut items, mut bytes) = (Vec::new(), 0);
        for position in positions {
            let item = clip(self.item(*position)?);
            bytes += sent_size(&item);
            if bytes > PAGE_BYTES {
                return Ok(None);
            }
            items.push(item);
        }
        Ok(Some(items))
    }

    /// The page that ends before a position, and reaches back as far as `include`.
    pub fn page(&self, before: u32, include: Option<u32>) -> Result<Vec<Item>> {
        let (mut items, mut bytes) = (Vec::new(), 0);
        self.items_before(before, |item| {
            let short_of_it = include.is_some_and(|include| item.position > include);
            bytes += sent_size(&item);
            items.push(item);
            short_of_it || items.len() < PAGE && bytes < PAGE_BYTES
        })?;
        items.reverse();
        Ok(items)
    }

    pub fn since_last_message(&self, count: u32, rewound: &[Span]) -> Result<Vec<Body>> {
        let (mut bodies, mut seen) = (Vec::new(), 0);
        self.items_before(count, |Item { parent, body, position, .. }| {
            if parent.is_none() && !is_within(rewound, position) {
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

    /// As [`Db::items_before`], with each item as a viewer would get it.
    fn items_before(&self, before: u32, mut take: impl FnMut(Item) -> bool) -> Result<()> {
        self.db.items_before(&self.session, before, |stored| {
            take(clip(self.unsaved.get(&stored.position).cloned().unwrap_or(stored)))
        })
    }
}
