//! Types a message into an agent's terminal. It succeeds only once the message has gone in, so that whoever
//! sent it can keep it otherwise.

use std::{sync::Arc, time::Duration};

use reins_session::Machine;
use reins_terminal::NotPasted;
use reins_types::{
    ErrorCode, Result,
    session::{SHELL, Status},
};
use tokio::time::timeout;

use super::{TerminalSession, ended};

/// Long enough for an agent to start.
const READY_WITHIN: Duration = Duration::from_secs(30);
const TAKEN_WITHIN: Duration = Duration::from_secs(15);

impl TerminalSession {
    pub async fn send_message(self: &Arc<Self>, text: String) -> Result<()> {
        if self.record.session().agent == SHELL {
            return Err(
                ErrorCode::Invalid.with("A shell would run this message as commands. Send it to an agent.")
            );
        }
        let _turn = self.sending.lock().await;
        self.start().await?;
        let terminal = self.current.borrow().as_ref().ok_or_else(ended)?.terminal.clone();
        let asks = || self.record.session().status == Status::NeedsYou;
        terminal.paste(&text, READY_WITHIN, asks).await.map_err(|why| {
            ErrorCode::Invalid.with(match why {
                NotPasted::Ended => "The agent ended before it had the message. Send it again.",
                NotPasted::Asking => "The agent is waiting for an answer. Give it that first.",
                NotPasted::Draft => {
                    "The agent's terminal has unsent text or an open menu, so nothing was sent. Send or clear that first."
                }
                NotPasted::Busy => {
                    "The agent is busy, so nothing was sent. Send it again once it has finished."
                }
                NotPasted::Ignored => {
                    "The agent did not take the message. Its terminal may be showing a question or a menu."
                }
            })
        })?;

        // An agent with our hook says when a prompt begins its turn. Of others, the screen is all that we know.
        if self.record.read(Machine::has_gate) {
            timeout(TAKEN_WITHIN, self.turn_started.notified()).await.map_err(|_| {
                ErrorCode::Invalid
                    .with("The message was typed, but the agent has not started on it. See its terminal.")
            })?;
        }
        Ok(())
    }
}
