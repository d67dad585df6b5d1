//! Counts the reasons for the host to stay up: clients, running sessions, an open web port, paired devices
//! and the database's upkeep.

use tokio::sync::watch;

#[derive(Clone, Default)]
pub struct Activity(watch::Sender<usize>);

/// Keeps the host up until it is dropped.
pub struct Hold(watch::Sender<usize>);

impl Activity {
    pub fn hold(&self) -> Hold {
        self.0.send_modify(|holds| *holds += 1);
        Hold(self.0.clone())
    }

    pub async fn idle(&self) {
        self.0.subscribe().wait_for(|holds| *holds == 0).await.ok();
    }
}

impl Drop for Hold {
    fn drop(&mut self) {
        self.0.send_modify(|holds| *holds -= 1);
    }
}
