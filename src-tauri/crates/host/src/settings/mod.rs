//! The settings in force. The file is read before every use, so a launch never sees a stale mode. While it
//! is broken, the last good settings stay in force and nothing is written.

mod read;
#[cfg(test)]
mod tests;
mod watch;
mod write;

use std::{
    io,
    path::{Path, PathBuf},
    sync::Arc,
};

use parking_lot::Mutex;
use reins_types::{
    ErrorCode, Result,
    app::AppEvent,
    launch,
    settings::{Settings, SettingsChange, SettingsState},
};

use crate::{
    db::{Db, Fact},
    feed::Feed,
    files,
};

const MAX_FILE: usize = 8 << 20;

pub struct SettingsStore {
    file: PathBuf,
    db: Arc<Db>,
    app: Feed<AppEvent>,
    loaded: Mutex<Option<Loaded>>,
    changed: tokio::sync::watch::Sender<()>,
}

struct Loaded {
    /// The file's text, or why it cannot be read.
    text: Result<String, String>,
    state: Arc<SettingsState>,
}

impl SettingsStore {
    pub fn new(file: PathBuf, db: Arc<Db>, app: Feed<AppEvent>) -> Self {
        Self { file, db, app, loaded: Mutex::default(), changed: Default::default() }
    }

    pub fn changes(&self) -> tokio::sync::watch::Receiver<()> {
        self.changed.subscribe()
    }

    /// Tells every window if the file has changed.
    pub fn current(&self) -> Arc<SettingsState> {
        self.load(&mut self.loaded.lock()).state.clone()
    }

    pub fn change(&self, changes: &[SettingsChange]) -> Result<Arc<SettingsState>> {
        let mut guard = self.loaded.lock();
        let loaded = self.load(&mut guard);
        let (Ok(before), None) = (&loaded.text, &loaded.state.broken) else {
            let problem = loaded.state.broken.as_deref().unwrap_or_default();
            return Err(ErrorCode::SettingsBroken.with(format!("Nothing was saved. {problem}")));
        };
        let mut after = write::apply(before, changes)?;
        for agent in changes.iter().filter_map(agent_with_typed_text) {
            after = write::apply(&after, &launch::lift_bypass(&self.reread(&after)?, agent))?;
        }
        if after != *before {
            self.reread(&after)?;
            files::save(&self.file, &after)?;
        }
        Ok(self.load(&mut guard).state.clone())
    }

    /// Never lets us write a file that we would then refuse.
    fn reread(&self, text: &str) -> Result<Settings> {
        if text.len() > MAX_FILE {
            return Err(ErrorCode::TooLarge
                .with(format!("Nothing was saved: settings may hold at most {} MB.", MAX_FILE >> 20)));
        }
        let read = read::read(text).map(|(settings, _)| settings);
        read.map_err(|problem| ErrorCode::Invalid.with(format!("Nothing was saved: {}.", problem.cause)))
    }

    fn load<'a>(&self, slot: &'a mut Option<Loaded>) -> &'a Loaded {
        let text = read_file(&self.file).map_err(|error| error.to_string());
        let previous = slot.take();
        match previous {
            Some(loaded) if loaded.text == text => slot.insert(loaded),
            _ => {
                let state = self.interpret(&text, previous.as_ref().map(|loaded| &loaded.state.settings));
                self.app.publish(&AppEvent::Settings { settings: state.clone() });
                self.changed.send_replace(());
                slot.insert(Loaded { text, state: Arc::new(state) })
            }
        }
    }

    fn interpret(&self, text: &Result<String, String>, in_force: Option<&Settings>) -> SettingsState {
        let file = self.file.display().to_string();
        let located = |problem: read::Problem| format!("{file}, line {}: {}.", problem.line, problem.cause);
        let last_good = in_force.cloned().or_else(|| self.db.fact(Fact::LastGoodSettings).ok().flatten());
        let read = match text {
            Ok(text) => read::read(text).map_err(located),
            Err(cause) => Err(format!("Cannot read {file}: {cause}.")),
        };
        match read {
            Ok((settings, warnings)) => {
                if last_good.as_ref() != Some(&settings)
                    && let Err(error) = self.db.set_fact(Fact::LastGoodSettings, &settings)
                {
                    tracing::warn!("{error}");
                }
                let warnings = warnings.into_iter().map(located).collect();
                SettingsState { settings, file, broken: None, warnings }
            }
            Err(problem) => {
                let kept =
                    if last_good.is_some() { "the last good settings stay" } else { "Ask for approval is" };
                let broken = Some(format!("{problem} Fix the file; until then, {kept} in force."));
                SettingsState { settings: last_good.unwrap_or_default(), file, broken, warnings: vec![] }
            }
        }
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

/// No file is an empty one, but a link that leads nowhere is an error: its settings are only out of reach.
fn read_file(path: &Path) -> io::Result<String> {
    match files::read_text(path, MAX_FILE) {
        Err(error) if error.kind() == io::ErrorKind::NotFound && !path.is_symlink() => Ok(String::new()),
        read => read,
    }
}
