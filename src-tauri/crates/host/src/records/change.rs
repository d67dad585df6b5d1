//! Changing a session's record. A choice is shown only after it is stored. An event that has already happened, such
//! as an agent's exit, is shown even if it cannot be stored, so that a full disk does not leave a dead agent shown
//! at work.

use std::time::Duration;

use reins_session::{Effect, Machine, Pick};
use reins_store::StoredSession;
use reins_types::{
    ErrorCode, Result,
    session::{Status, Timestamp},
};
use tokio::task::AbortHandle;

use super::{Record, State, effects::Batch};
use crate::activity::Hold;

/// Covers the difference between a timer and the clock.
const TIMER_MARGIN: Duration = Duration::from_millis(20);

/// What becomes of a change that the database does not take.
#[derive(Clone, Copy, PartialEq)]
enum IfUnsaved {
    Undo,
    Keep,
}

/// Ends timed Full access. That also ends with the host, which therefore stays up for it.
pub(super) struct Timer {
    until: Option<Timestamp>,
    task: Option<AbortHandle>,
    _hold: Hold,
}

impl Drop for Timer {
    fn drop(&mut self) {
        self.task.iter().for_each(AbortHandle::abort);
    }
}

impl Record {
    /// Applies a choice or a ruling. If `change` fails or the result cannot be stored, nothing changes.
    pub fn update<T>(&self, change: impl FnOnce(&mut StoredSession, &mut Machine) -> Result<T>) -> Result<T> {
        self.apply(change, IfUnsaved::Undo)
    }

    /// Records an event that has already happened. If it cannot be stored, the change stays in memory and the error
    /// is returned.
    pub fn observe<T>(&self, change: impl FnOnce(&mut StoredSession, &mut Machine) -> T) -> Result<T> {
        self.apply(|stored, machine| Ok(change(stored, machine)), IfUnsaved::Keep)
    }

    pub fn pick(&self, pick: Pick) -> Result<()> {
        self.update(|_, machine| machine.pick(pick, (self.records.now)()))
    }

    /// Ends Full access whose time is up, here and in the sessions above.
    pub fn tick(&self) -> Result<()> {
        let (parent, timed) = {
            let state = self.shared.state.lock();
            (state.stored.session.parent.clone(), state.machine.timed())
        };
        parent.map_or(Ok(()), |parent| self.records.get(&parent)?.tick())?;
        timed.map_or(Ok(()), |_| self.observe(|_, machine| machine.tick((self.records.now)())))
    }

    /// If the change lowers the session's mode, its workers are lowered too before this returns.
    fn apply<T>(
        &self,
        change: impl FnOnce(&mut StoredSession, &mut Machine) -> Result<T>,
        if_unsaved: IfUnsaved,
    ) -> Result<T> {
        let mut state = self.shared.state.lock();
        if state.removed {
            return Err(ErrorCode::NotFound.with("This session has been removed."));
        }
        let (ceiling, undo) =
            (state.machine.ceiling(), (if_unsaved == IfUnsaved::Undo).then(|| state.machine.clone()));
        let mut stored = state.stored.clone();
        stored.session.status = state.status;
        let changed = change(&mut stored, &mut state.machine);
        let changed = changed.and_then(|value| self.commit(&mut state, stored, if_unsaved).map(|()| value));
        if let (Err(_), Some(machine)) = (&changed, undo) {
            state.machine = machine;
        }
        let lowered = Some(state.machine.ceiling()).filter(|now| *now < ceiling);
        drop(state);
        let followed = lowered.map_or(Ok(()), |ceiling| self.records.lower_workers(self.id(), ceiling));
        changed.and_then(|value| followed.map(|()| value))
    }

    fn commit(&self, state: &mut State, mut stored: StoredSession, if_unsaved: IfUnsaved) -> Result<()> {
        let (effects, status) = (state.machine.take_effects(), stored.session.status);
        let began = effects.iter().any(|effect| matches!(effect, Effect::TurnBegan(_)));
        let ended = state.status == Status::Working && matches!(status, Status::Done | Status::Failed);
        stored.session.unread |= ended;
        stored.session.turn_began = match state.machine.turn() {
            Some(_) if began => Some((self.records.now)()),
            turn => turn.and(stored.session.turn_began),
        };
        conclude(&mut stored, &state.machine);
        let differs = stored != state.stored;
        if !differs && !state.unsaved && effects.is_empty() {
            state.status = status;
            return Ok(());
        }
        if differs {
            stored.session.updated = (self.records.now)();
        }
        let mut batch = Batch::of(self, &stored.session, &state.entries, &effects);
        let saved = self.records.db.atomically(|| {
            (differs || state.unsaved).then(|| self.records.db.put_session(&stored)).transpose()?;
            batch.store()
        });
        if saved.is_err() && if_unsaved == IfUnsaved::Undo {
            return saved;
        }
        (state.stored, state.status, state.unsaved) = (stored, status, saved.is_err());
        batch.publish(state, &saved);
        if differs {
            self.records.announce(&state.stored.session);
        }
        if ended {
            state.announced = false;
            self.records.turn_ended.send(state.stored.session.clone()).ok();
        }
        self.set_timer(state);
        self.shared.changed.send_replace(());
        if effects.iter().any(|effect| matches!(effect, Effect::ModeChanged { .. })) {
            self.shared.mode_changed.notify_one();
        }
        if let Some(task) =
            state.stored.session.task.as_ref().filter(|_| began && state.stored.session.is_listed())
        {
            self.warn(self.records.worktrees.reopen(task).map(drop));
        }
        saved
    }

    fn set_timer(&self, state: &mut State) {
        let wanted = state.machine.timed().map(|timed| timed.until);
        if wanted == state.timer.as_ref().map(|timer| timer.until) {
            return;
        }
        let wait = |until: Timestamp| {
            let (record, left) = (self.clone(), u64::try_from(until - (self.records.now)()).unwrap_or(0));
            let task = tokio::spawn(async move {
                tokio::time::sleep(Duration::from_millis(left) + TIMER_MARGIN).await;
                record.warn(record.tick());
            });
            task.abort_handle()
        };
        state.timer =
            wanted.map(|until| Timer { until, task: until.map(wait), _hold: self.records.activity.hold() });
    }
}

/// Copies the machine's conclusions into what is stored and shown.
fn conclude(stored: &mut StoredSession, machine: &Machine) {
    let session = &mut stored.session;
    session.mode = machine.mode_state();
    if machine.requests().next().is_some() {
        session.status = Status::NeedsYou;
    }
    // Every later start states this mode, so that no change of a default can reach the session.
    stored.launch.mode = session.mode.as_ref().and_then(|mode| mode.chosen.known());
    stored.note = machine.mode_note().cloned();
    if stored.grants != *machine.grants() {
        stored.grants = machine.grants().clone();
    }
}
