//! A turn, from its start to its end, which comes exactly once. Permissions given for a turn end with it.

use reins_types::chat::{RequestOutcome, TurnOutcome};

use crate::{Effect, Machine, requests::Waiter};

#[derive(Debug, Clone, PartialEq)]
pub struct Turn {
    /// Counts from 1 within the session.
    pub number: u32,
    /// The id of the chat's message that began it. Absent in a terminal, and if the agent began it by itself.
    pub message: Option<String>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Attendance {
    #[default]
    Attended,
    /// Nobody is there to ask, so whatever would be asked is denied at once.
    Unattended,
}

impl Machine {
    pub fn turn(&self) -> Option<&Turn> {
        self.turn.as_ref()
    }

    pub fn attendance(&self) -> Attendance {
        self.attendance
    }

    /// A chat's message goes to the agent. Its attendance lasts past the turn, since a subagent can ask later.
    pub fn deliver(&mut self, message: String, attendance: Attendance) {
        self.attendance = attendance;
        self.end_requests(&RequestOutcome::Cancelled, |request| request.waiter == Waiter::Nobody);
        self.start_turn(Some(message));
    }

    /// A prompt was entered in a terminal. The end of the turn before may have gone unreported.
    pub fn prompt_entered(&mut self) {
        // A call that was declined at the agent's own prompt never came to its hook.
        self.recent.iter_mut().for_each(|recent| recent.awaits_hook = false);
        self.start_turn(None);
    }

    /// The agent is at work, perhaps by itself, as when a background task reports back.
    pub fn agent_working(&mut self) {
        if self.turn.is_none() {
            self.start_turn(None);
        }
    }

    fn start_turn(&mut self, message: Option<String>) {
        self.finish_turn(TurnOutcome::Completed);
        self.turns_begun += 1;
        let turn = self.turn.insert(Turn { number: self.turns_begun, message });
        self.effects.push(Effect::TurnBegan(turn.clone()));
        if let Some(timed) = self.mode.as_mut().and_then(|mode| mode.timed.as_mut()) {
            timed.turn_begun = true;
        }
    }

    /// A subagent can outlive the turn, so its requests and approvals stay.
    pub fn end_turn(&mut self, outcome: TurnOutcome) {
        let cut_short = outcome != TurnOutcome::Completed;
        self.end_requests(&RequestOutcome::Cancelled, |request| {
            let abandoned = match request.waiter {
                Waiter::Call => cut_short || request.during.is_some(),
                Waiter::CallAndOwnPrompt => true,
                // A chat's agent withdraws its own requests, and no call waits for an offer to overrule the
                // reviewer.
                Waiter::Protocol | Waiter::Nobody => false,
            };
            abandoned && !request.item.from_subagent
        });
        self.recent
            .iter_mut()
            .filter(|recent| recent.call().subagent.is_none())
            .for_each(|recent| recent.finish());
        if cut_short {
            self.overrules.clear();
        }
        self.finish_turn(outcome);
    }

    fn finish_turn(&mut self, outcome: TurnOutcome) {
        let Some(turn) = self.turn.take() else { return };
        self.retry = None;
        self.overrules.retain(|overrule| overrule.last_turn > turn.number);
        self.mode.iter_mut().for_each(|mode| mode.this_turn = None);
        self.effects.push(Effect::TurnEnded(turn, outcome));
        if self.timed().is_some_and(|timed| timed.until.is_none() && timed.turn_begun) {
            self.end_full_access();
        }
    }
}
