//! The settings in force. The file is read before every use, so a launch never sees a stale mode. While it
//! is broken, the last good settings stay in force and nothing is written.

mod read;
mod rules;
#[cfg(test)]
mod tests;
mod watch;
mod write;

use std::{
    io,
    path::{Path, PathBuf},
    sync::Arc,
    time::{Duration, Instant},
};

use parking_lot::Mutex;
use reins_gate::Rules;
use reins_types::{
    ErrorCode, Result,
    app::AppEvent,
    launch,
    rules::RuleScope,
    settings::{Settings, SettingsChange, SettingsState},
};

use crate::{
    db::{Db, Fact},
    feed::Feed,
    files,
};
pub use write::apply as edit;

/// How long an editor may leave the file empty or absent while it saves.
const SAVING: Duration = Duration::from_millis(200);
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
    rules: Arc<Rules>,
    /// The file is broken and was never seen whole.
    unknown: bool,
    emptied: Option<Instant>,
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

    /// The user's rules, and why they may not be all of them.
    pub fn rules(&self) -> (Arc<Rules>, Option<String>) {
        let mut guard = self.loaded.lock();
        let loaded = self.load(&mut guard);
        (loaded.rules.clone(), loaded.state.broken.clone().filter(|_| loaded.unknown))
    }

    /// Waits out an editor's save, so that a call in that moment does not meet an empty list of rules.
    pub async fn settle(&self) {
        let emptied = self.load(&mut self.loaded.lock()).emptied;
        if let Some(at) = emptied.filter(|at| at.elapsed() < SAVING) {
            tokio::time::sleep(SAVING.saturating_sub(at.elapsed())).await;
        }
    }

    fn load<'a>(&self, slot: &'a mut Option<Loaded>) -> &'a Loaded {
        let text = read_file(&self.file).map_err(|error| error.to_string());
        match slot.take() {
            Some(loaded) if loaded.text == text => slot.insert(loaded),
            previous => {
                let loaded = self.interpret(text, previous);
                self.app.publish(&AppEvent::Settings { settings: (*loaded.state).clone() });
                self.changed.send_replace(());
                slot.insert(loaded)
            }
        }
    }

    fn interpret(&self, text: Result<String, String>, previous: Option<Loaded>) -> Loaded {
        let file = self.file.display().to_string();
        let empty = text.as_ref().is_ok_and(String::is_empty);
        let stored: Option<Settings> = self.db.fact(Fact::LastGoodSettings).ok().flatten().flatten();
        let (state, unknown) = match interpret(&file, &text) {
            Ok((settings, warnings)) => {
                let good = Some(&settings).filter(|_| !empty);
                if stored.as_ref() != good
                    && let Err(error) = self.db.set_fact(Fact::LastGoodSettings, &good)
                {
                    tracing::warn!("{error}");
                }
                (SettingsState { settings, file, broken: None, warnings }, false)
            }
            Err(problem) => {
                let unknown = stored.is_none();
                let kept = if unknown { "Ask for approval is" } else { "the last good settings stay" };
                let broken = Some(format!("{problem} Fix the file; until then, {kept} in force."));
                (
                    SettingsState { settings: stored.unwrap_or_default(), file, broken, warnings: vec![] },
                    unknown,
                )
            }
        };
        // Each rule was checked as it was read.
        let rules = Rules::compile(&state.settings.permission, RuleScope::User).unwrap_or_default();
        let emptied = previous.filter(|_| empty).map(|_| Instant::now());
        Loaded { text, state: Arc::new(state), rules: Arc::new(rules), unknown, emptied }
    }
}

/// What a settings or rules file holds, with its warnings, or what breaks it. Each names the file and line.
pub fn interpret(file: &str, text: &Result<String, String>) -> Result<(Settings, Vec<String>), String> {
    let located = |problem: read::Problem| format!("{file}, line {}: {}.", problem.line, problem.cause);
    let text = text.as_ref().map_err(|cause| format!("Cannot read {file}: {cause}."))?;
    let (settings, warnings) = read::read(text).map_err(located)?;
    Ok((settings, warnings.into_iter().map(located).collect()))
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
pub fn read_file(path: &Path) -> io::Result<String> {
    match files::read_text(path, MAX_FILE) {
        Err(error) if error.kind() == io::ErrorKind::NotFound && !path.is_symlink() => Ok(String::new()),
        read => read,
    }
}
