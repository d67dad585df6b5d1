//! How much of an item is sent to a viewer.

use reins_types::{
    ErrorCode, Result,
    chat::{Body, Item, Level, Request},
};
use serde::Serialize;

/// A larger item is kept, and a notice is shown in its place.
const MAX_SHOWN: usize = 16 << 20;
/// How much of each end of a long tool output is sent unasked.
const CLIP: usize = 8 << 10;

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
