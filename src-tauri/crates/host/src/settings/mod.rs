//! The settings in force. Their [`file`] is read before every use, so a launch never sees a stale mode.

mod document;
mod file;
mod read;
mod rules;
#[cfg(test)]
#[cfg(unix)]
mod tests;
mod watch;
mod write;

use std::{path::PathBuf, sync::Arc};

use parking_lot::Mutex;
use reins_gate::Rules;
use reins_store::{Db, Fact};
use reins_types::{
    Result,
    app::AppEvent,
    monitor::MonitorSupport,
    rules::RuleScope,
    settings::{Settings, SettingsChange, SettingsState},
};

use crate::{feed::Feed, files};
pub use document::{edit_document, remove_key};
pub use file::{Reading, SettingsFile, read_file, reread};
pub use write::apply as edit;

pub struct SettingsStore {
    file: PathBuf,
    db: Arc<Db>,
    monitor_support: MonitorSupport,
    app: Feed<AppEvent>,
    loaded: Mutex<(SettingsFile, Option<Arc<LoadedSettings>>)>,
    changed: tokio::sync::watch::Sender<()>,
}

pub struct LoadedSettings {
    pub reading: Arc<Reading>,
    pub rules: Rules,
    pub state: Arc<SettingsState>,
}

impl SettingsStore {
    pub fn new(file: PathBuf, db: Arc<Db>, app: Feed<AppEvent>) -> Self {
        let loaded = Mutex::new((SettingsFile::new(file.clone()), None));
        let monitor_support = match reins_monitor::availability() {
            Ok(()) => MonitorSupport::Available,
            Err(reason) => MonitorSupport::Unavailable { reason },
        };
        Self { file, db, monitor_support, app, loaded, changed: Default::default() }
    }

    pub fn changes(&self) -> tokio::sync::watch::Receiver<()> {
        self.changed.subscribe()
    }

    pub fn current(&self) -> Arc<SettingsState> {
        self.load().state.clone()
    }

    pub fn change(&self, changes: &[SettingsChange]) -> Result<Arc<SettingsState>> {
        let loaded = self.load();
        let before = loaded.reading.editable()?;
        let mut after = write::apply(before, changes)?;
        for agent in changes.iter().filter_map(agent_with_typed_text) {
            after = write::apply(&after, &reins_launch::lift_bypass(&reread(&after)?, agent))?;
        }
        if after != before {
            reread(&after)?;
            files::save(&self.file, &after)?;
        }
        Ok(self.current())
    }

    /// Waits out an editor's save.
    pub async fn settle(&self) {
        if let Some(wait) = self.load().reading.saving() {
            tokio::time::sleep(wait).await;
        }
    }

    /// Tells every window if the file has changed.
    pub fn load(&self) -> Arc<LoadedSettings> {
        let (file, loaded) = &mut *self.loaded.lock();
        let reading = file.read(&self.db, Fact::LastGoodSettings);
        if let Some(loaded) = loaded.as_ref().filter(|loaded| Arc::ptr_eq(&loaded.reading, &reading)) {
            return loaded.clone();
        }
        let state = SettingsState {
            settings: Settings { monitor_support: self.monitor_support.clone(), ..reading.settings() },
            file: self.file.display().to_string(),
            broken: reading.broken.clone(),
            warnings: reading.warnings.clone(),
        };
        // Each rule was checked as it was read.
        let rules = Rules::compile(&state.settings.permission, RuleScope::User, reins_launch::tools())
            .unwrap_or_default();
        self.app.publish(&AppEvent::Settings { settings: state.clone() });
        self.changed.send_replace(());
        loaded.insert(Arc::new(LoadedSettings { reading, rules, state: Arc::new(state) })).clone()
    }
}

/// The agent whose Arguments, Command or variables a change saves.
fn agent_with_typed_text(change: &SettingsChange) -> Option<&str> {
    match change {
        SettingsChange::AgentArgs { agent, .. }
        | SettingsChange::AgentCommand { agent, .. }
        | SettingsChange::AgentVariable { agent, .. } => Some(agent),
        _ => None,
    }
}
