//! One session's record. A choice is stored first, then told to the windows. What has happened to its process is told
//! even if it cannot be stored, so that a full disk does not leave a dead agent shown at work.

use std::sync::Arc;

use parking_lot::Mutex;
use reins_agents::hooks::proof::Proof;
use reins_types::{
    Error, ErrorCode, LaunchMode, ModeSource, PermissionMode, Result,
    app::AppEvent,
    log::Decider,
    session::{GateState, Session, SessionId, Status, Timed},
    text,
};

use super::Sessions;
use crate::{activity::Hold, db::Record, services::Services, workers::ceiling};

const MAX_TITLE: usize = 80;

pub struct Entry {
    pub id: SessionId,
    pub services: Arc<Services>,
    held: Mutex<Held>,
}

struct Held {
    record: Record,
    /// A straggling update must not bring a removed session back.
    removed: bool,
    /// The database lacks some of the record.
    unsaved: bool,
    /// While a request is open the session needs you, and `status` is what it would be otherwise.
    waiting: bool,
    status: Status,
    /// Timed Full access ends with the host, which therefore stays up for it.
    timed: Option<Hold>,
}

impl Entry {
    pub fn new(services: Arc<Services>, record: Record) -> Arc<Self> {
        let id = record.session.id.clone();
        let held = Held {
            status: record.session.status,
            record,
            removed: false,
            unsaved: false,
            waiting: false,
            timed: None,
        };
        Arc::new(Self { id, services, held: Mutex::new(held) })
    }

    pub fn record(&self) -> Record {
        self.held.lock().record.clone()
    }

    pub fn session(&self) -> Session {
        self.held.lock().record.session.clone()
    }

    pub fn sessions(&self) -> Option<Arc<Sessions>> {
        self.services.sessions.get()?.upgrade()
    }

    /// Its session, if the stored one is out of date.
    pub fn unsaved(&self) -> Option<Session> {
        let held = self.held.lock();
        held.unsaved.then(|| held.record.session.clone())
    }

    pub fn is_removed(&self) -> bool {
        self.held.lock().removed
    }

    /// Changes nothing if it fails.
    pub fn update(&self, change: impl FnOnce(&mut Record)) -> Result<()> {
        self.apply(change, false)
    }

    /// For what is so, whether or not it can be stored.
    pub fn observe(&self, change: impl FnOnce(&mut Record)) -> Result<()> {
        self.apply(change, true)
    }

    /// However its mode comes to be lower, its workers follow before this returns.
    fn apply(&self, change: impl FnOnce(&mut Record), regardless: bool) -> Result<()> {
        let limit = || ceiling(&self.held.lock().record.session);
        let (before, stored, now) = (limit(), self.store(change, regardless), limit());
        let lowered = self.sessions().filter(|_| now < before);
        lowered.map_or(Ok(()), |sessions| sessions.lower_workers(&self.id, now)).and(stored)
    }

    fn store(&self, change: impl FnOnce(&mut Record), regardless: bool) -> Result<()> {
        let held = &mut *self.held.lock();
        if held.removed {
            return Err(ErrorCode::NotFound.with("This session has been removed."));
        }
        let mut changed = held.record.clone();
        changed.session.status = held.status;
        change(&mut changed);
        changed.session.unread |=
            held.status == Status::Working && matches!(changed.session.status, Status::Done | Status::Failed);
        let status = changed.session.status;
        if held.waiting {
            changed.session.status = Status::NeedsYou;
        }
        let differs = changed != held.record;
        if differs {
            changed.session.updated = (self.services.now)();
        }
        let stored = if differs || held.unsaved { self.services.db.put_record(&changed) } else { Ok(()) };
        if stored.is_err() && !regardless {
            return stored;
        }
        (held.status, held.unsaved) = (status, stored.is_err());
        if !differs {
            return stored;
        }
        self.services.app.publish(&AppEvent::Session { session: changed.session.clone() });
        let before = std::mem::replace(&mut held.record, changed);
        stored.and(self.log_reported_mode(&before.session, &held.record.session))
    }

    /// A change that nobody chose in Reins, such as a pick in the agent's own terminal.
    fn log_reported_mode(&self, before: &Session, now: &Session) -> Result<()> {
        let (Some(was), Some(is)) = (&before.mode, &now.mode) else { return Ok(()) };
        // A process that is only catching up with a choice has nothing to add to that choice's own entry.
        let catching_up = was.reported.is_none() || was.in_force() != was.chosen;
        if is.reported.is_none() || is.reported == was.reported || catching_up {
            return Ok(());
        }
        self.services.log_mode(now, is.in_force(), Decider::Mode, "the agent reported it")
    }

    pub fn is_timed(&self) -> bool {
        self.held.lock().timed.is_some()
    }

    pub fn set_waiting(&self, waiting: bool) -> Result<()> {
        self.held.lock().waiting = waiting;
        self.observe(|_| ())
    }

    pub fn remove(&self) -> Result<()> {
        self.services.db.remove_session(&self.id)?;
        let held = &mut *self.held.lock();
        (held.removed, held.timed) = (true, None);
        self.services.app.publish(&AppEvent::SessionRemoved { session: self.id.clone() });
        Ok(())
    }

    /// Records whether the gate's hook was seen in place. Without it, only the person's word lets the agent work.
    pub fn prove_gate(&self, proof: Proof) -> Result<()> {
        let record = self.record();
        let gate = match proof.map_err(|reason| self.services.secrets.hide(reason)) {
            Ok(()) => GateState::On,
            Err(reason) if record.gate_waived => GateState::Off { reason },
            Err(reason) => return Err(gate_missing(&reason)),
        };
        let lost = gate != GateState::On;
        self.update(|record| record.session.mode.iter_mut().for_each(|mode| mode.gate = gate.clone()))?;
        self.fall_back_if(|_| lost)
    }

    pub fn rename(&self, title: &str) -> Result<()> {
        self.update(|record| record.session.title = title_from(title))
    }

    /// Records the person's choice of mode, which every later start then states.
    pub fn choose_mode(&self, mode: PermissionMode, timed: Option<Timed>) -> Result<()> {
        if !self.session().mode.is_some_and(|state| state.offered.contains(&mode)) {
            return Err(ErrorCode::Invalid.with(format!("This session does not offer {mode}.")));
        }
        self.change_mode(mode, timed, Decider::Person, if timed.is_some() { "for a time" } else { "" })
    }

    pub fn change_mode(
        &self,
        mode: PermissionMode,
        timed: Option<Timed>,
        decider: Decider,
        by: &str,
    ) -> Result<()> {
        let chosen = LaunchMode::Known(mode);
        let changes = self.session().mode.is_some_and(|state| (state.chosen, state.timed) != (chosen, timed));
        // Reins only ever lowers a mode, and nobody would try that again.
        let regardless = decider == Decider::Reins;
        let change = |record: &mut Record| {
            (record.launch.mode, record.note) = (Some(mode), None);
            if let Some(state) = &mut record.session.mode {
                (state.chosen, state.source, state.note, state.timed) =
                    (chosen, ModeSource::Session, None, timed);
            }
        };
        let stored = self.apply(change, regardless);
        if stored.is_err() && !regardless {
            return stored;
        }
        self.held.lock().timed = timed.map(|_| self.services.activity.hold());
        stored.and(if changes {
            self.services.log_mode(&self.session(), chosen, decider, by)
        } else {
            Ok(())
        })
    }
}

pub fn gate_missing(reason: &str) -> Error {
    ErrorCode::GateMissing.with(format!(
        "Reins cannot put its gate in this agent, so your rules and the guards would not apply. {reason} \
         You can choose to go on without it (`--without-gate` on the command line)."
    ))
}

/// The first line that says something, cut to fit a list.
pub fn title_from(text: &str) -> String {
    let line = text.lines().map(str::trim).find(|line| !line.is_empty()).unwrap_or_default();
    let mut shown =
        line.chars().map(|letter| if letter == '\t' || text::disturbs(letter) { ' ' } else { letter });
    let title: String = shown.by_ref().take(MAX_TITLE).collect();
    if shown.next().is_some() { format!("{}…", title.trim_end()) } else { title }
}
