//! Where a chat stands with its messages, for those who wait on it without watching it.

use reins_types::{Result, chat::Body, session::Status, worker::Progress};

use super::{Chat, queue::Queue};
use crate::feed::Subscription;

/// The notices that end a turn which was cut short.
pub const STOPPED: &str = "Stopped.";
pub const HOST_STOPPED: &str = "Reins was stopped during this turn. Send a message to go on.";
pub const CUT_SHORT: [&str; 2] = [STOPPED, HOST_STOPPED];

impl Chat {
    pub fn is_at_work(&self) -> bool {
        self.state.lock().is_at_work()
    }

    pub fn events(&self) -> Subscription {
        self.record.transcript().feed.subscribe()
    }

    /// Also gives the agent's last words since the last message.
    pub async fn progress(&self) -> Result<(Progress, String)> {
        let (progress, unanswered, rewound) = {
            let state = self.state.lock();
            let unanswered =
                state.shared.ahead() > 0 || !state.shared.queue.is_empty() && !state.spoken_since_stop;
            let failed = state.error.as_ref().is_some_and(|error| error.message != HOST_STOPPED);
            let progress = match state.is_at_work() {
                true if self.record.session().status == Status::NeedsYou => Progress::NeedsYou,
                true => Progress::Working,
                false if failed => Progress::Failed,
                false if unanswered => Progress::Interrupted,
                false => Progress::Completed,
            };
            (progress, unanswered, state.shared.rewound.clone())
        };
        // What was said before a message that is still queued is no answer to it.
        if unanswered {
            return Ok((progress, String::new()));
        }
        let turn = self.record.transcript().since_last_message(rewound).await?;
        let said =
            turn.iter().find_map(|body| if let Body::Text { text } = body { Some(text) } else { None });
        let ends_it =
            |body: &Body| matches!(body, Body::Notice { text, .. } if CUT_SHORT.contains(&text.as_str()));
        let cut_short = progress == Progress::Completed && turn.iter().any(ends_it);
        Ok((if cut_short { Progress::Interrupted } else { progress }, said.cloned().unwrap_or_default()))
    }
}
