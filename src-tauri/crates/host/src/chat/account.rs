//! Moving a chat to another account of its agent. The conversation is in the old account's folder, which is only
//! read, so the agent is given the transcript.

use reins_types::{
    ErrorCode, Result, agent::Origin, chat::Level, launch::LaunchRequest, settings::DEFAULT_ACCOUNT,
};

use super::Chat;

#[derive(Clone, Copy, PartialEq)]
pub enum AtLimit {
    GoOn,
    Wait,
}

impl Chat {
    pub async fn set_account(&self, account: String, at_limit: AtLimit) -> Result<()> {
        let request = LaunchRequest { account: Some(account), ..self.record.stored().next_launch() };
        let account = self.context.launcher.prepare(&request).await?.launch.account;
        self.act(|state| {
            let stored = self.record.stored();
            if stored.session.account == account {
                return Ok(());
            }
            if state.is_at_work() || state.rewinding || state.has_background_work() {
                return Err(ErrorCode::Invalid.with("The agent is at work. Stop it, or wait for it, first."));
            }
            let has_history = stored.session.conversation.is_some() || stored.origin.is_some();
            self.record.update(|stored, _| {
                stored.session.account.clone_from(&account);
                (stored.session.conversation, stored.origin) =
                    (None, has_history.then_some(Origin::Transcript));
                Ok(())
            })?;
            state.end_process();
            state.stop_awaiting_reset();
            (state.shared.limits, state.shared.resets) = Default::default();
            if at_limit == AtLimit::GoOn && state.is_at_limit() {
                state.go_on("Go on.");
            }
            state.error = None;
            let name = account.as_deref().unwrap_or(DEFAULT_ACCOUNT);
            let given =
                if has_history { " The agent is given this transcript with the next message." } else { "" };
            state.notice(Level::Info, format!("This chat now uses the account “{name}”.{given}"))
        })
    }
}
