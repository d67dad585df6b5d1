//! A chat's side of a turn: its message leaving the queue, and what the transcript says of its end.

use reins_agents::Input;
use reins_session::{Attendance, Machine, Turn};
use reins_types::{
    Result,
    agent::Origin,
    chat::{Body, ChatEvent, Level, RequestOutcome, TurnOutcome, Usage},
};

use super::{images, process::Process, progress::STOPPED, queue::Queue, state::State};

const WITHOUT_TRANSCRIPT: &str =
    "A command goes without the conversation so far. The agent gets that with your next message.";
const RECENT_ENDS: usize = 16;

impl State {
    pub fn turn(&self) -> Option<Turn> {
        self.record.read(|machine| machine.turn().cloned())
    }

    pub fn deliver(&mut self) -> Result<()> {
        self.stop_awaiting_reset();
        let (db, id) = (self.context.db.clone(), self.record.id().clone());
        let mut rest = self.shared.clone();
        let message = rest.dequeue(0);
        let images = images::of(&db, &id, &message)?;
        let with_transcript = self.with_transcript(&message)?;
        let said = Body::User { message: message.clone() };
        self.transcript().push_with(None, said, || db.put_chat_state(&id, &rest))?;
        (self.shared, self.spoken_since_stop) = (rest, true);
        let attendance = if message.unattended { Attendance::Unattended } else { Attendance::Attended };
        self.record.observe(|_, machine| machine.deliver(message.id.clone(), attendance))?;
        self.keep_planning(&message)?;
        if with_transcript.is_none() && self.record.stored().origin == Some(Origin::Transcript) {
            self.notice(Level::Info, WITHOUT_TRANSCRIPT)?;
        }
        self.handing_over = with_transcript.is_some();
        // With no gate nothing can hold the turn's first call for its checkpoint, so the message waits instead.
        if !self.record.read(Machine::has_gate)
            && let Some(agent) = self.process.as_ref().and_then(Process::ready_agent)
        {
            let (checkpoints, folder) = (self.context.checkpoints.clone(), self.record.session().folder);
            agent.hold_input(async move { checkpoints.settled(&folder).await });
        }
        self.send_input(Input::Send(reins_agents::Outgoing {
            text: with_transcript.as_ref().unwrap_or(&message.text),
            images: &images,
            // A path in a tool's result must attach no file.
            verbatim: message.verbatim || self.handing_over,
        }))
    }

    /// `end` tells the machine, once the transcript has the turn's last item. It is called even if no turn is open.
    pub fn end_turn(
        &mut self,
        outcome: TurnOutcome,
        end: impl FnOnce(&mut Machine, TurnOutcome),
    ) -> Result<()> {
        let turn = self.turn();
        let noted = turn.as_ref().map_or(Ok(()), |turn| {
            let noted = self.note_end(&outcome).and(self.end_handover(&outcome));
            noted.and(self.store_usage(turn)).and(self.store_conversation(turn))
        });
        let ended = self.record.observe(|_, machine| end(machine, outcome.clone()));
        for message in turn.and_then(|turn| turn.message).into_iter().chain(std::mem::take(&mut self.joined))
        {
            // Whoever waits for this event finds the session's status already final.
            self.save().ok();
            let ended = ChatEvent::TurnEnded { message, outcome: outcome.clone() };
            self.transcript().feed.publish(&ended);
            if self.recent_ends.len() == RECENT_ENDS {
                self.recent_ends.pop_front();
            }
            self.recent_ends.push_back(ended);
        }
        noted.and(ended)
    }

    fn note_end(&mut self, outcome: &TurnOutcome) -> Result<()> {
        let (level, text) = match outcome {
            TurnOutcome::Completed => return self.transcript().flush(),
            TurnOutcome::Interrupted => (Level::Info, STOPPED.to_owned()),
            TurnOutcome::Failed { error } => {
                self.pause();
                self.error = Some(error.clone());
                (Level::Error, error.message.clone())
            }
        };
        // A subagent or a command can outlive the turn.
        let outliving = self.background_calls();
        self.transcript().close_open(&RequestOutcome::Cancelled, |item| {
            item.parent.is_none()
                && matches!(item.body, Body::Tool { .. })
                && outliving.iter().all(|(at, _)| *at != item.position)
        })?;
        self.notice(level, text)
    }

    /// One that still lacks the transcript is no place to fork from.
    fn store_conversation(&self, turn: &Turn) -> Result<()> {
        let stored = self.record.stored();
        let whole = stored.session.conversation.filter(|_| stored.origin.is_none());
        whole.map_or(Ok(()), |id| self.context.db.set_turn_conversation(self.record.id(), turn.number, &id))
    }

    /// The agent gives totals, so a turn has what was added since the last one ended.
    fn store_usage(&mut self, turn: &Turn) -> Result<()> {
        let Some(total) = self.shared.usage.clone() else { return Ok(()) };
        let before = std::mem::replace(&mut self.usage_stored, total.clone());
        let usage = Usage {
            input_tokens: total.input_tokens.saturating_sub(before.input_tokens),
            output_tokens: total.output_tokens.saturating_sub(before.output_tokens),
            cost_usd: total.cost_usd.map(|cost| (cost - before.cost_usd.unwrap_or_default()).max(0.0)),
            ..total
        };
        self.context.db.set_turn_usage(self.record.id(), turn.number, &usage)
    }

    pub fn interrupt(&mut self) -> Result<()> {
        self.hold_queue();
        let Some(turn) = self.turn() else { return self.stop_background_work() };
        self.enforce_later(move |machine| machine.turn() == Some(&turn));
        self.send_input(Input::Interrupt)?;
        // Such an agent may not stop while its hook is waiting.
        self.record.observe(|_, machine| {
            if machine.prompting().gate_keeps_mode {
                machine.withdraw_all();
            }
        })
    }

    /// An agent that is told of a stopped subagent begins a turn about it, so the process is ended instead.
    fn stop_background_work(&mut self) -> Result<()> {
        if !self.has_background_work() {
            return Ok(());
        }
        self.end_process();
        self.record.observe(|_, machine| machine.withdraw_all())?;
        self.notice(Level::Info, STOPPED)
    }
}
