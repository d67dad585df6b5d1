//! Asking the person, and waiting for the answer. A request is stored before it is shown.

use std::sync::Arc;

use reins_session::{Decided, OpenRequest, Placement, Question};
use reins_types::{
    ErrorCode, Result,
    chat::{Body, Request, RequestOutcome},
};
use tokio::{
    sync::oneshot,
    time::{Instant, timeout_at},
};

use super::Record;
use crate::transcript;

pub(super) struct Waiter {
    ended: oneshot::Sender<Decided>,
    /// A window has raised a notification for it.
    announced: bool,
}

impl Waiter {
    pub fn wake(self, decided: Decided) {
        self.ended.send(decided).ok();
    }
}

/// Dropping it withdraws the request.
pub struct Pending {
    record: Record,
    position: u32,
    ended: oneshot::Receiver<Decided>,
}

impl Pending {
    pub fn position(&self) -> u32 {
        self.position
    }

    pub async fn decided(mut self) -> Decided {
        (&mut self.ended).await.unwrap_or(Decided::Asked(RequestOutcome::Expired))
    }

    /// For a hook that cannot wait past this time. `None` if the request has then expired.
    pub async fn decided_by(mut self, deadline: Instant) -> Option<Decided> {
        if let Ok(Ok(decided)) = timeout_at(deadline, &mut self.ended).await {
            return Some(decided);
        }
        self.record.warn(self.record.observe(|_, machine| machine.hook_gave_up(self.position)));
        self.ended.try_recv().ok().filter(|decided| *decided != Decided::Asked(RequestOutcome::Expired))
    }
}

impl Drop for Pending {
    fn drop(&mut self) {
        if self.record.read(|machine| machine.request(self.position).is_some()) {
            self.record.warn(self.record.observe(|_, machine| machine.withdraw(self.position)));
        }
    }
}

impl Record {
    /// `parent` is the position of the subagent's call that it belongs to.
    pub fn ask(&self, question: Question, request: Request, parent: Option<u32>) -> Result<Pending> {
        transcript::require_showable(&request)?;
        let (position, above) = (self.transcript().count(), self.records.above(&self.session()));
        let placement =
            Placement { session: self.id().clone(), above, position, parent, asked: (self.records.now)() };
        let (sender, ended) = oneshot::channel();
        self.shared.state.lock().waiters.insert(position, Waiter { ended: sender, announced: false });
        self.update(|_, machine| {
            machine.ask(question, request, placement);
            Ok(())
        })?;
        Ok(Pending { record: self.clone(), position, ended })
    }

    /// Fails for a request that has ended, and says how.
    pub fn open_request(&self, position: u32) -> Result<Arc<OpenRequest>> {
        if let Some(open) = self.read(|machine| machine.request(position).cloned()) {
            return Ok(open);
        }
        Err(match self.transcript().item(position)?.body {
            Body::Request {
                outcome: Some(RequestOutcome::Answered { .. } | RequestOutcome::InTerminal),
                ..
            } => ErrorCode::AlreadyAnswered.with("This request was already answered."),
            Body::Request { .. } => {
                ErrorCode::AlreadyAnswered.with("This request has ended, so the answer was not used.")
            }
            _ => ErrorCode::NotFound.with("There is no such request. `reins inbox` lists them."),
        })
    }

    pub fn oldest_request(&self) -> Option<u32> {
        self.read(|machine| machine.requests().next().map(|open| open.item.position))
    }

    /// True for the first window that asks.
    pub fn claim_notification(&self, position: Option<u32>) -> bool {
        let state = &mut *self.shared.state.lock();
        let announced = match position {
            Some(position) => state.waiters.get_mut(&position).map(|waiter| &mut waiter.announced),
            None => Some(&mut state.announced),
        };
        announced.is_some_and(|announced| !std::mem::replace(announced, true))
    }

    /// Ends the calls and requests that are stored as open, for a session whose process, or whose host, has gone.
    pub fn expire_stored(&self) -> Result<()> {
        let logged = self.records.db.expire_decisions(self.id());
        logged.and(self.transcript().close_open(&RequestOutcome::Expired, |_| true))
    }
}
