//! The environment that agents inherit: the login shell's, so that an app started from a launcher finds what
//! a terminal would. The shell is asked once, and only those who need the answer wait for it.

use std::{collections::BTreeMap, sync::Arc};

use parking_lot::Mutex;
use reins_types::Result;
use tokio::sync::OnceCell;

use crate::folders;

pub type Variables = BTreeMap<String, String>;

/// The aliases that an agent's commands may expand. The shell is asked once, by the first to want them.
#[derive(Default)]
pub struct ShellAliases {
    variables: Arc<Variables>,
    answer: OnceCell<Arc<Variables>>,
}

impl ShellAliases {
    pub fn new(variables: Arc<Variables>) -> Arc<Self> {
        Arc::new(Self { variables, answer: OnceCell::new() })
    }

    pub async fn get(&self) -> Arc<Variables> {
        let ask = || async { Arc::new(reins_process::shell_aliases(&self.variables).await) };
        self.answer.get_or_init(ask).await.clone()
    }

    /// None, until the shell has answered.
    pub fn known(&self) -> Arc<Variables> {
        self.answer.get().cloned().unwrap_or_default()
    }
}

pub struct Environment {
    inherited: Variables,
    probed: Mutex<Arc<OnceCell<Arc<Variables>>>>,
    aliases: Mutex<Option<Arc<ShellAliases>>>,
}

impl Environment {
    pub fn new(inherited: Variables) -> Self {
        Self { inherited, probed: Mutex::default(), aliases: Mutex::default() }
    }

    pub async fn login(&self) -> Arc<Variables> {
        let probed = self.probed.lock().clone();
        let probe = || async { Arc::new(reins_process::login_environment(&self.inherited).await) };
        probed.get_or_init(probe).await.clone()
    }

    /// The login shell's, or the host's own until that has answered.
    pub fn known(&self) -> Arc<Variables> {
        self.probed.lock().get().cloned().unwrap_or_else(|| Arc::new(self.inherited.clone()))
    }

    /// For calls that no session makes. A session asks for its own as its agent starts.
    pub async fn aliases(&self) -> Arc<Variables> {
        let variables = self.login().await;
        let aliases = self.aliases.lock().get_or_insert_with(|| ShellAliases::new(variables)).clone();
        aliases.get().await
    }

    /// Has the shell asked again, as after something was installed.
    pub fn forget(&self) {
        *self.probed.lock() = Arc::default();
        *self.aliases.lock() = None;
    }

    /// As [`folders::resolve`], from the user's home. This is a command's first look at its folder, so a disk that
    /// does not answer holds up that command alone.
    pub async fn resolve_folder(&self, typed: &str) -> Result<String> {
        let (home, typed) = (self.home().to_owned(), typed.to_owned());
        reins_git::off_thread(move || folders::resolve(&home, &typed)).await?
    }

    pub fn home(&self) -> &str {
        self.inherited.get("HOME").map_or("/", String::as_str)
    }
}
