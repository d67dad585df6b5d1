//! `/plan`, which in Claude Code itself belongs to the terminal.

use reins_types::chat::{Level, TurnOutcome};
use serde_json::{Value, json};

use super::{CLAUDE, ClaudeChat, ControlRequest, turns::Turn};
pub use crate::planning::{NAME, Task, command, task_in};
use crate::{Outgoing, Output};

impl ClaudeChat {
    /// The task waits until Claude Code has said that it is planning.
    pub(super) fn plan(&mut self, Outgoing { text, images, verbatim }: Outgoing) {
        if text.is_empty() && images.is_empty() && self.is_planning() {
            self.stop_planning();
            self.out.notice(None, Level::Info, "Planning is off.");
            return self.out.push(Output::TurnEnded(TurnOutcome::Completed));
        }
        self.turn = Some(Turn::default());
        let request = json!({ "subtype": "set_permission_mode", "mode": NAME });
        self.send_request(
            ControlRequest::Plan(Task { text: text.to_owned(), images: images.to_vec(), verbatim }),
            request,
        );
    }

    pub(super) fn plan_answered(
        &mut self,
        Task { text, images, verbatim }: &Task,
        answer: Result<&Value, &str>,
    ) {
        let Some(turn) = self.turn.take() else { return };
        let is_planning = answer.is_ok_and(|answer| answer["mode"] == NAME);
        if is_planning {
            self.mode_seen(NAME);
        }
        let outcome = if !is_planning {
            TurnOutcome::Failed { error: CLAUDE.turn_failed(answer.err().unwrap_or("It would not plan")) }
        } else if turn.stopping {
            TurnOutcome::Interrupted
        } else if text.is_empty() && images.is_empty() {
            self.out.notice(None, Level::Info, "Claude will plan before it changes anything.");
            TurnOutcome::Completed
        } else {
            return self.begin_turn(Outgoing { text, images, verbatim: *verbatim });
        };
        self.out.push(Output::TurnEnded(outcome));
    }
}
