//! Messages during a turn. Claude Code passes one on with the next tool result, and otherwise begins a turn with it
//! that we did not ask for. So it is given one only while a call is running.

use serde_json::Value;

use super::{ClaudeChat, turns::Turn};
use crate::{Outgoing, Output, Steering, json::Json};

impl ClaudeChat {
    pub(super) fn can_steer(&self) -> Steering {
        let is_open = |turn: &Turn| turn.is_followed && !turn.stopping && !turn.calls.is_empty();
        if self.turn.as_ref().is_some_and(is_open) { Steering::Open } else { Steering::Later }
    }

    pub(super) fn send_into_turn(&mut self, id: &str, message: Outgoing) {
        let row = uuid::Uuid::new_v4().to_string();
        self.write_message(&row, message);
        self.steered.insert(row, id.to_owned());
    }

    /// What has become of a message of ours.
    pub(super) fn lifecycle(&mut self, report: &Value) {
        self.turn.iter_mut().for_each(|turn| turn.is_followed = true);
        let (row, state) = (report["command_uuid"].text(), report["state"].text());
        let Some(id) = (state != "queued").then(|| self.steered.remove(row)).flatten() else { return };
        if !matches!(state, "started" | "completed") {
            return self.out.push(Output::NotSteered { id });
        }
        self.turn.get_or_insert_with(|| Turn::of_message(row));
        self.out.push(Output::Steered { id });
    }
}
