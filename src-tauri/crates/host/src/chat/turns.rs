//! A turn, from its message leaving the queue to its end, which comes exactly once.

use reins_agents::Input;
use reins_types::{
    Result,
    chat::{Body, ChatEvent, Level, RequestOutcome, TurnOutcome},
};

use super::{images, process::Process, progress::STOPPED, queue::Queue, state::State};
use crate::gate::Kind;

const RECENT_ENDS: usize = 16;

pub struct Turn {
    /// Absent for a turn that the agent began by itself.
    message: Option<String>,
    number: u64,
}

impl State {
    pub fn deliver(&mut self) -> Result<()> {
        let (db, id) = (self.entry.services.db.clone(), self.entry.id.clone());
        let mut rest = self.shared.clone();
        let message = rest.dequeue(0);
        let images: Vec<_> =
            message.images.iter().map(|image| images::read(&db, &id, image)).collect::<Result<_>>()?;
        let said = Body::User { message: message.clone() };
        self.transcript.push_with(None, said, || db.put_chat_state(&id, &rest))?;
        (self.shared, self.spoken_since_stop) = (rest, true);
        // It stays so after the turn, since a subagent can ask later.
        self.gate.set_unattended(message.unattended);
        self.gate.close_all(&RequestOutcome::Cancelled, |kind, _| kind == Kind::Overrule)?;
        self.begin_turn(Some(message.id));
        self.entry.turn_started()?;
        self.tell(Input::Send { text: &message.text, images: &images, verbatim: message.verbatim })
    }

    pub fn begin_turn(&mut self, message: Option<String>) {
        self.turns += 1;
        self.turn = Some(Turn { message, number: self.turns });
    }

    pub fn end_turn(&mut self, outcome: TurnOutcome) -> Result<()> {
        let Some(turn) = self.turn.take() else { return Ok(()) };
        self.gate.forget_retry();
        let recorded = self.entry.turn_ended().and(self.record_end(&outcome));
        if let Some(message) = turn.message {
            // Whoever waits for this event finds the session's status already final.
            self.save().ok();
            let ended = ChatEvent::TurnEnded { message, outcome };
            self.transcript.feed.publish(&ended);
            if self.recent_ends.len() == RECENT_ENDS {
                self.recent_ends.pop_front();
            }
            self.recent_ends.push_back(ended);
        }
        recorded
    }

    fn record_end(&mut self, outcome: &TurnOutcome) -> Result<()> {
        let (level, text) = match outcome {
            TurnOutcome::Completed => return self.transcript.index(),
            TurnOutcome::Interrupted => (Level::Info, STOPPED.to_owned()),
            TurnOutcome::Failed { error } => {
                self.pause();
                self.error = Some(error.clone());
                (Level::Error, error.message.clone())
            }
        };
        self.gate.close_all(&RequestOutcome::Cancelled, |kind, from_subagent| {
            kind == Kind::Held && !from_subagent
        })?;
        // A subagent can outlive the turn, and its adapter withdraws its own requests.
        self.transcript.close_open(&RequestOutcome::Cancelled, |item| {
            item.parent.is_none() && matches!(item.body, Body::Tool { .. })
        })?;
        self.notice(level, text)
    }

    pub fn interrupt(&mut self) -> Result<()> {
        self.hold_queue();
        let Some(number) = self.turn.as_ref().map(|turn| turn.number) else {
            return self.stop_background_work();
        };
        self.enforce_later(move |state| state.turn.as_ref().is_some_and(|turn| turn.number == number));
        self.tell(Input::Interrupt)
    }

    /// An agent that is told of a stopped subagent begins a turn about it, so the process is ended instead.
    fn stop_background_work(&mut self) -> Result<()> {
        let agent = self.process.as_ref().and_then(Process::listening);
        if !agent.is_some_and(|agent| agent.adapter.has_background_work()) {
            return Ok(());
        }
        self.end_process(false);
        self.gate.close_all(&RequestOutcome::Cancelled, |_, _| true)?;
        self.notice(Level::Info, STOPPED)
    }
}
