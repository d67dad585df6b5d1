//! Before each turn a chat checks whether its agent still has the right share of the repository. In a repository
//! with many skills that takes a while, so the message waits in the queue and the event loop goes on.

use futures_util::FutureExt;
use tokio_util::sync::CancellationToken;

use super::{Chat, state::State};

pub enum TrustCheck {
    Due,
    Running { over: CancellationToken },
    Done { behind: bool },
}

impl Chat {
    /// Returns once no message is waiting for a check, so that what its sender does next finds the turn begun.
    pub async fn trust_checked(&self) {
        let running = self.state.lock().process.as_ref().and_then(|process| match &process.trust_check {
            TrustCheck::Running { over } => Some(over.clone()),
            TrustCheck::Due | TrustCheck::Done { .. } => None,
        });
        if let Some(over) = running {
            over.cancelled().await;
        }
    }
}

impl State {
    /// Whether the agent is behind, if a check has just ended. The answer holds only for the step that follows it.
    pub fn take_trust_check(&mut self) -> Option<bool> {
        let check = &mut self.process.as_mut()?.trust_check;
        let TrustCheck::Done { behind } = *check else { return None };
        *check = TrustCheck::Due;
        Some(behind)
    }

    /// Whether the agent is behind, if that is known at once. If not, the chat advances again when it is.
    pub fn check_trust(&mut self) -> Option<bool> {
        let process =
            self.process.as_mut().filter(|process| matches!(process.trust_check, TrustCheck::Due))?;
        let gate = self.gate.clone();
        let mut check = Box::pin(async move { gate.is_behind().await });
        if let Some(behind) = (&mut check).now_or_never() {
            return Some(behind);
        }
        let over = CancellationToken::new();
        process.trust_check = TrustCheck::Running { over: over.clone() };
        let over = over.drop_guard();
        let (chat, ended) = (self.chat.upgrade()?, process.ended.clone());
        tokio::spawn(async move {
            let behind = check.await;
            // The next process has a check of its own.
            if !ended.is_cancelled() {
                chat.react(|state| {
                    state.process.iter_mut().for_each(|it| it.trust_check = TrustCheck::Done { behind });
                    Ok(())
                });
            }
            drop(over);
        });
        None
    }
}
