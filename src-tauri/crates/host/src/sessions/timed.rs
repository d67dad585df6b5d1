//! Full access that ends by itself. It also ends with the host, so no stored session is ever left in it.

use std::time::Duration;

use reins_types::{
    ErrorCode, PermissionMode, Result,
    log::Decider,
    session::{GateState, Timed},
};

use super::{Entry, Live};

const MAX_MINUTES: u32 = 24 * 60;

impl Live {
    /// With no minutes, it lasts until the end of the next turn.
    pub async fn allow_full_access(&self, minutes: Option<u32>) -> Result<()> {
        if minutes.is_some_and(|minutes| !(1..=MAX_MINUTES).contains(&minutes)) {
            return Err(ErrorCode::Invalid.with(format!("Give from 1 to {MAX_MINUTES} minutes.")));
        }
        let services = self.entry().services.clone();
        let state =
            self.entry().session().mode.filter(|state| state.gate == GateState::On).ok_or_else(|| {
                ErrorCode::Invalid
                    .with("Only a session with the gate in force can be given Full access for a time.")
            })?;
        let before = state.chosen.known().filter(|mode| *mode != PermissionMode::Bypass);
        let then = state.timed.map(|timed| timed.then).or(before).unwrap_or(PermissionMode::Ask);
        let lasts = minutes.map(|minutes| Duration::from_secs(u64::from(minutes) * 60));
        let until = minutes.map(|minutes| (services.now)() + i64::from(minutes) * 60_000);

        let live = self.clone();
        if let Some(lasts) = lasts {
            tokio::spawn(async move {
                // The margin covers the difference between this timer and the clock.
                tokio::time::sleep(lasts + Duration::from_millis(20)).await;
                live.entry().fall_back_if_due().and_then(|()| live.refresh()).ok();
            });
        }
        self.set_mode(PermissionMode::Bypass, Some(Timed { until, then, turn_begun: false })).await
    }
}

impl Entry {
    /// Timers stand still while a laptop sleeps, so this is also asked before every call and message.
    pub fn fall_back_if_due(&self) -> Result<()> {
        if let (Some(parent), Some(sessions)) = (self.session().parent, self.sessions()) {
            sessions.get(&parent)?.entry().fall_back_if_due()?;
        }
        let now = (self.services.now)();
        self.fall_back_if(|timed| timed.until.is_some_and(|until| until <= now))
    }

    pub fn turn_started(&self) -> Result<()> {
        self.observe(|record| {
            if let Some(timed) = record.session.mode.as_mut().and_then(|mode| mode.timed.as_mut()) {
                timed.turn_begun = true;
            }
        })?;
        self.session().task.map(|task| self.services.reopen_task(&task)).transpose().map(drop)
    }

    pub fn turn_ended(&self) -> Result<()> {
        self.fall_back_if(|timed| timed.until.is_none() && timed.turn_begun)
    }

    pub fn fall_back_if(&self, over: impl Fn(&Timed) -> bool) -> Result<()> {
        match self.session().mode.and_then(|mode| mode.timed).filter(over) {
            Some(timed) => self.change_mode(timed.then, None, Decider::Reins, "timed Full access ended"),
            None => Ok(()),
        }
    }
}
