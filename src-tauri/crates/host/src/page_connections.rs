//! Ends a page's earlier connection when it reconnects. Calls that the page gave up on may still arrive there, and
//! must not take effect after what the person has done since.

use std::collections::HashMap;

use parking_lot::Mutex;
use reins_types::wire::LinkId;
use tokio_util::sync::CancellationToken;

#[derive(Default)]
pub struct PageConnections(Mutex<HashMap<u64, (u32, CancellationToken)>>);

impl PageConnections {
    /// `left` is the connection's own token. Whichever of a page's connections is older is cancelled.
    pub fn claim(&self, LinkId { page, attempt }: LinkId, left: &CancellationToken) {
        let mut page_connections = self.0.lock();
        page_connections.retain(|_, (_, known)| known != left && !known.is_cancelled());
        if page_connections.get(&page).is_some_and(|(newest, _)| *newest > attempt) {
            left.cancel();
        } else if let Some((_, earlier)) = page_connections.insert(page, (attempt, left.clone())) {
            earlier.cancel();
        }
    }
}
