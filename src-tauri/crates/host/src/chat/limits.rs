//! A plan's limits as the agent reports them, and going on by itself once a used-up one has been reset.

use std::{sync::Arc, time::Duration};

use reins_store::Fact;
use reins_types::{
    ErrorCode, Result,
    chat::Message,
    session::Session,
    usage::{AgentLimits, LimitWindow},
};

use super::{Chat, queue::Queue, state::State};
use crate::ids::new_id;

/// The service's clock may be behind ours.
const MARGIN: Duration = Duration::from_secs(5);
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
        self.reset_timer.take().inspect(|timer| timer.abort());
    }
}

impl Chat {
    /// The host stays up for it. Any message that goes before then, and any stop, calls it off.
    pub fn resume_at_reset(self: &Arc<Self>) -> Result<()> {
        self.act(|state| {
            let resets = state.shared.resets.filter(|_| state.is_at_limit()).ok_or_else(|| {
                ErrorCode::Invalid
                    .with("This chat is not at a usage limit whose reset its agent has reported.")
            })?;
            let left = Duration::from_millis(u64::try_from(resets - (self.context.now)()).unwrap_or(0));
            let (chat, hold) = (self.clone(), self.context.activity.hold());
            state.stop_awaiting_reset();
            let timer = tokio::spawn(async move {
                tokio::time::sleep(left + MARGIN).await;
                chat.react(|state| {
                    state.go_on(GO_ON);
                    Ok(())
                });
                drop(hold);
            });
            (state.reset_timer, state.shared.awaits_reset) = (Some(timer.abort_handle()), true);
            Ok(())
        })
    }
}
