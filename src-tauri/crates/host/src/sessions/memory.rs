//! How much memory each running session uses. It is measured only when somebody asks.

use std::collections::BTreeMap;

use reins_types::session::SessionId;

use super::{LiveSession, Sessions};

impl Sessions {
    pub async fn memory(&self) -> BTreeMap<SessionId, u64> {
        let tree = |live: &LiveSession| Some((live.record().id().clone(), self.tree_of(live)?));
        let trees = Vec::from_iter(self.loaded().iter().filter_map(tree));
        let measure = || trees.into_iter().filter_map(|(id, tree)| Some((id, tree.memory()?))).collect();
        reins_process::spawn_blocking(measure).await.unwrap_or_default()
    }
}
