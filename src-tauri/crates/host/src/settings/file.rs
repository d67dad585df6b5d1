//! A file that people also edit by hand: settings.toml, or a project's rules. It is read before every use. While it
//! is broken, what it last held stays in force and nothing is written.

use std::{
    io,
    path::{Path, PathBuf},
    sync::Arc,
    time::{Duration, Instant},
};

use reins_gate::Rules;
use reins_store::{Db, Fact};
use reins_types::{ErrorCode, Result, rules::RuleScope, settings::Settings};

use super::read;
use crate::files;

/// How long an editor may leave the file empty or absent while it saves.
const SAVING: Duration = Duration::from_millis(200);
const MAX_FILE: usize = 8 << 20;

pub struct SettingsFile {
    path: PathBuf,
    last: Option<Arc<Reading>>,
    /// What it held before it was last found empty.
    before_empty: Option<Settings>,
}

pub struct Reading {
    /// The file's text, or why it cannot be read.
    text: Result<String, String>,
    /// Absent for an empty file, which may be a save in progress and so is nothing to fall back on.
    good: Option<Settings>,
    pub warnings: Vec<String>,
    /// File, line and cause, and what holds meanwhile.
    pub broken: Option<String>,
    emptied: Option<Instant>,
}

impl SettingsFile {
    pub fn new(path: PathBuf) -> Self {
        Self { path, last: None, before_empty: None }
    }

    /// Gives the same [`Arc`] for as long as the text is the same. `fact` keeps the last good settings.
    pub fn read(&mut self, db: &Db, fact: Fact) -> Arc<Reading> {
        let text = read_file(&self.path).map_err(|error| error.to_string());
        if let Some(last) = self.last.as_ref().filter(|last| last.text == text) {
            return last.clone();
        }
        // An earlier version may have stored a rule that this one refuses.
        let is_valid = |stored: &Settings| {
            Rules::compile(&stored.permission, RuleScope::User, reins_launch::tools()).is_ok()
        };
        let stored = || db.fact::<Option<Settings>>(fact).ok().flatten().flatten().filter(is_valid);
        let empty = text.as_ref().is_ok_and(String::is_empty);
        let (good, warnings, broken) = match self.interpret(&text) {
            Ok((settings, warnings)) => (Some(settings).filter(|_| !empty), warnings, None),
            Err(problem) => {
                let good = match &self.last {
                    // It was empty only in the middle of this save.
                    Some(last) if last.saving().is_some() => self.before_empty.take(),
                    // The stored ones are older, and may be looser, if the database did not take the last.
                    Some(last) => last.good.clone(),
                    None => stored(),
                };
                let meanwhile = match (&good, fact) {
                    (None, _) => "every call asks",
                    (Some(_), Fact::LastGoodRules(_)) => "its last good rules stay in force",
                    (Some(_), _) => "the last good settings stay in force",
                };
                (good, vec![], Some(format!("{problem} Fix the file; until then, {meanwhile}.")))
            }
        };
        if stored() != good
            && let Err(error) = db.set_fact(fact, &good)
        {
            tracing::warn!("{error}");
        }
        self.before_empty = self.last.as_ref().filter(|_| empty).and_then(|last| last.good.clone());
        let emptied = (empty && self.last.is_some()).then(Instant::now);
        self.last.insert(Arc::new(Reading { text, good, warnings, broken, emptied })).clone()
    }

    /// What the text holds, with its warnings, or what breaks it. Each names the file and line.
    fn interpret(&self, text: &Result<String, String>) -> Result<(Settings, Vec<String>), String> {
        let file = self.path.display();
        let located = |problem: read::Problem| format!("{file}, line {}: {}.", problem.line, problem.cause);
        let text = text.as_ref().map_err(|cause| format!("Cannot read {file}: {cause}."))?;
        let (settings, warnings) = read::read(text).map_err(located)?;
        Ok((settings, warnings.into_iter().map(located).collect()))
    }
}

impl Reading {
    pub fn settings(&self) -> Settings {
        self.good.clone().unwrap_or_default()
    }

    /// Why its rules are unknown, if it is broken and was never seen whole.
    pub fn why_rules_unknown(&self) -> Option<&String> {
        self.broken.as_ref().filter(|_| self.good.is_none())
    }

    /// How long to wait for an editor to finish its save, so that a call does not meet an empty list of rules.
    pub fn saving(&self) -> Option<Duration> {
        SAVING.checked_sub(self.emptied?.elapsed())
    }

    /// The text to base a write on.
    pub fn editable(&self) -> Result<&str> {
        self.text.as_deref().ok().filter(|_| self.broken.is_none()).ok_or_else(|| {
            let problem = self.broken.as_deref().unwrap_or_default();
            ErrorCode::SettingsBroken.with(format!("Nothing was saved. {problem}"))
        })
    }
}

/// Reads a text that is about to be written, so that we never write a file that we would then refuse.
pub fn reread(text: &str) -> Result<Settings> {
    if text.len() > MAX_FILE {
        let limit = MAX_FILE >> 20;
        return Err(ErrorCode::TooLarge.with(format!("Nothing was saved: the file may hold {limit} MB.")));
    }
    let read = read::read(text).map(|(settings, _)| settings);
    read.map_err(|problem| ErrorCode::Invalid.with(format!("Nothing was saved: {}.", problem.cause)))
}

/// No file is an empty one, but a link that leads nowhere is an error: its settings are only out of reach.
pub fn read_file(path: &Path) -> io::Result<String> {
    match files::read_text(path, MAX_FILE) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            let dangles = |link: &Path| link.is_symlink() && !link.exists();
            match path.ancestors().take(2).any(dangles) {
                true => Err(io::Error::other("it is behind a link that leads nowhere")),
                false => Ok(String::new()),
            }
        }
        read => read,
    }
}
