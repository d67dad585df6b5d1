//! One session's record. Every change is stored first, then told to the windows.

use std::sync::Arc;

use parking_lot::Mutex;
use reins_types::{
    ErrorCode, LaunchMode, ModeSource, PermissionMode, Result,
    app::AppEvent,
    session::{Session, SessionId},
};

use crate::{db::Record, services::Services};

const MAX_TITLE: usize = 80;

pub struct Entry {
    pub id: SessionId,
    pub services: Arc<Services>,
    /// With whether the session still exists: a straggling update must not bring a removed one back.
    record: Mutex<(Record, bool)>,
}

impl Entry {
    pub fn new(services: Arc<Services>, record: Record) -> Self {
        Self { id: record.session.id.clone(), services, record: Mutex::new((record, true)) }
    }

    pub fn record(&self) -> Record {
        self.record.lock().0.clone()
    }

    pub fn session(&self) -> Session {
        self.record.lock().0.session.clone()
    }

    pub fn update(&self, change: impl FnOnce(&mut Record)) -> Result<()> {
        let mut guard = self.record.lock();
        let (record, true) = &mut *guard else {
            return Err(ErrorCode::NotFound.with("This session has been removed."));
        };
        let mut changed = record.clone();
        change(&mut changed);
        if changed != *record {
            changed.session.updated = (self.services.now)();
            self.services.db.put_record(&changed)?;
            self.services.app.publish(&AppEvent::Session { session: changed.session.clone() });
            *record = changed;
        }
        Ok(())
    }

    pub fn remove(&self) -> Result<()> {
        self.services.db.remove_session(&self.id)?;
        self.record.lock().1 = false;
        self.services.app.publish(&AppEvent::SessionRemoved { session: self.id.clone() });
        Ok(())
    }

    pub fn rename(&self, title: &str) -> Result<()> {
        self.update(|record| record.session.title = title_from(title))
    }

    /// Records the person's choice of mode, which every later start then states.
    pub fn choose_mode(&self, mode: PermissionMode) -> Result<()> {
        if !self.session().mode.is_some_and(|state| state.offered.contains(&mode)) {
            return Err(ErrorCode::Invalid.with(format!("This session does not offer {mode}.")));
        }
        self.update(|record| {
            record.launch.mode = Some(mode);
            record.note = None;
            if let Some(state) = &mut record.session.mode {
                (state.chosen, state.source, state.note) =
                    (LaunchMode::Known(mode), ModeSource::Session, None);
            }
        })
    }
}

/// The first line that says something, cut to fit a list.
pub fn title_from(text: &str) -> String {
    let line = text.lines().map(str::trim).find(|line| !line.is_empty()).unwrap_or_default();
    let mut shown = line.chars().map(|letter| if letter.is_control() { ' ' } else { letter });
    let title: String = shown.by_ref().take(MAX_TITLE).collect();
    if shown.next().is_some() { format!("{}…", title.trim_end()) } else { title }
}
