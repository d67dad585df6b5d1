//! A plan's limits as the agent reports them, and going on by itself once a used-up one has been reset.

use std::{collections::BTreeSet, sync::Arc, time::Duration};

use reins_store::Fact;
use reins_types::{
    ErrorCode, Result,
    chat::{Level, Message},
    session::{Session, SessionId},
    usage::{AgentLimits, LimitWindow},
};

use super::{Chat, queue::Queue, state::State};
use crate::ids::new_id;

/// The service's clock may be behind ours.
const MARGIN_MS: i64 = 5_000;
/// A timer stands still while the machine sleeps, so the clock is read again after this long.
const LONGEST_SLEEP: Duration = Duration::from_secs(60);
const FORGOTTEN_AFTER_MS: i64 = 24 * 3_600_000;
const NOT_RESUMED: &str =
    "This chat did not go on by itself: Reins was not running for over a day after the reset.";
const GO_ON: &str = "The usage limit has been reset. Go on.";

impl State {
    pub fn limits_reported(&mut self, mut windows: Vec<LimitWindow>) {
        windows.sort_by(|one, other| other.used_percent.total_cmp(&one.used_percent));
        let used_up = windows.iter().filter(|window| window.used_percent >= 100.0);
        self.shared.resets = used_up.filter_map(|window| window.resets).max();
        self.shared.limits.clone_from(&windows);
        let Session { agent, account, .. } = self.record.session();
        let limits = AgentLimits { agent, account, reported: (self.context.now)(), windows };
        let fact = Fact::Limits(&limits.agent, limits.account.as_deref());
        self.record.warn(self.context.db.set_fact(fact, &limits));
    }

    pub fn is_at_limit(&self) -> bool {
        self.error.as_ref().is_some_and(|error| error.code == ErrorCode::UsageLimit)
    }

    /// Tells the agent to take up the turn that a limit ended, ahead of all that is queued.
    pub fn go_on(&mut self, text: &str) {
        let message =
            Message { id: new_id(), text: text.into(), images: vec![], unattended: false, verbatim: false };
        self.shared.enqueue(message);
        self.shared.resume();
        self.error = None;
    }

    pub fn stop_awaiting_reset(&mut self) {
        self.shared.awaits_reset = false;
        if let Some(timer) = self.reset_timer.take() {
            timer.abort();
            self.record.warn(self.change_awaiting(BTreeSet::remove));
        }
    }

    fn change_awaiting(&self, change: fn(&mut BTreeSet<SessionId>, &SessionId) -> bool) -> Result<()> {
        let mut awaiting = self.context.db.fact(Fact::AwaitingReset)?.unwrap_or_default();
        change(&mut awaiting, self.record.id());
        self.context.db.set_fact(Fact::AwaitingReset, &awaiting)
    }
}

impl Chat {
    /// The host stays up for it. Any message that goes before then, and any stop of the chat, calls it off.
    pub fn resume_at_reset(self: &Arc<Self>) -> Result<()> {
        self.act(|state| {
            let resets = state.shared.resets.filter(|_| state.is_at_limit()).ok_or_else(|| {
                ErrorCode::Invalid
                    .with("This chat is not at a usage limit whose reset its agent has reported.")
            })?;
            state.stop_awaiting_reset();
            state.change_awaiting(|all, id| all.insert(id.clone()))?;
            let (chat, hold) = (self.clone(), self.context.activity.hold());
            let timer = tokio::spawn(async move {
                while let Ok(left @ 1..) = u64::try_from(resets + MARGIN_MS - (chat.context.now)()) {
                    tokio::time::sleep(Duration::from_millis(left).min(LONGEST_SLEEP)).await;
                }
                chat.react(|state| {
                    state.stop_awaiting_reset();
                    state.go_on(GO_ON);
                    Ok(())
                });
                drop(hold);
            });
            (state.reset_timer, state.shared.awaits_reset) = (Some(timer.abort_handle()), true);
            Ok(())
        })
    }

    /// Another agent goes on with the work, which this one must not do again at its reset.
    pub fn handed_over(&self) -> Result<()> {
        self.act(|state| {
            let was_waiting = state.shared.awaits_reset;
            state.stop_awaiting_reset();
            let text = "This chat was handed over, so it will not go on by itself at the reset.";
            if was_waiting { state.notice(Level::Info, text) } else { Ok(()) }
        })
    }

    /// For a host that is about to stop: the wait is left to the next one.
    pub fn hand_on_reset(&self) {
        self.state.lock().reset_timer.take().inspect(|timer| timer.abort());
    }

    /// Takes up the wait of an earlier host, unless the person can no longer be expecting it.
    pub fn take_up_reset(self: &Arc<Self>) -> Result<()> {
        let resets = self.state.lock().shared.resets;
        if resets.is_some_and(|resets| (self.context.now)() - resets > FORGOTTEN_AFTER_MS) {
            return self.act(|state| state.notice(Level::Info, NOT_RESUMED));
        }
        self.resume_at_reset()
    }
}
