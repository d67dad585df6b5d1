//! How much memory each running session uses. It is measured only when somebody asks.

use std::collections::BTreeMap;

use reins_types::session::SessionId;

use super::{LiveSession, Sessions};

impl Sessions {
    pub async fn memory(&self) -> BTreeMap<SessionId, u64> {
        let tree = |(id, live): (&SessionId, &LiveSession)| {
            let tree = match live {
                LiveSession::Chat(_) => self.gates.callers.tree(id),
                LiveSession::Terminal(terminal) => terminal.tree(),
            };
            Some((id.clone(), tree?))
        };
        let trees: Vec<_> = self.live.lock().iter().filter_map(tree).collect();
        let measure = || trees.into_iter().filter_map(|(id, tree)| Some((id, tree.memory()?))).collect();
        tokio::task::spawn_blocking(measure).await.unwrap_or_default()
    }
}
