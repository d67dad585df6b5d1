//! Follows an agent in a terminal from outside, through its driver. It looks only after output, so an idle terminal
//! costs nothing.

use std::sync::Arc;

use parking_lot::Mutex;
use reins_agents::terminal::{Observation, Observer};
use reins_terminal::Terminal;

pub struct SharedObserver(Arc<Mutex<Box<dyn Observer>>>);

impl SharedObserver {
    pub fn new(observer: Box<dyn Observer>) -> Self {
        Self(Arc::new(Mutex::new(observer)))
    }

    pub async fn look(&self, terminal: &Terminal) -> Observation {
        let (observer, tree, screen) = (self.0.clone(), terminal.tree().clone(), terminal.screen_text());
        let look = move || observer.lock().look(&tree.processes(), &screen);
        reins_process::spawn_blocking(look).await.unwrap_or_default()
    }
}
