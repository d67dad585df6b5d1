//! The environment that agents inherit: the login shell's, so that an app started from a launcher finds what
//! a terminal would. The shell is asked once, and only those who need the answer wait for it.

use std::{collections::BTreeMap, sync::Arc};

use parking_lot::Mutex;
use reins_types::Result;
use tokio::sync::OnceCell;

use crate::folders;

pub type Variables = BTreeMap<String, String>;

pub struct Environment {
    inherited: Variables,
    probed: Mutex<Arc<OnceCell<Arc<Variables>>>>,
}

impl Environment {
    pub fn new(inherited: Variables) -> Self {
        Self { inherited, probed: Mutex::default() }
    }

    pub async fn login(&self) -> Arc<Variables> {
        let probed = self.probed.lock().clone();
        let probe = || async { Arc::new(reins_process::login_environment(&self.inherited).await) };
        probed.get_or_init(probe).await.clone()
    }

    /// Has the shell asked again, as after something was installed.
    pub fn forget(&self) {
        *self.probed.lock() = Arc::default();
    }

    /// As [`folders::resolve`], from the user's home.
    pub fn resolve_folder(&self, typed: &str) -> Result<String> {
        folders::resolve(self.home(), typed)
    }

    pub fn home(&self) -> &str {
        self.inherited.get("HOME").map_or("/", String::as_str)
    }
}
