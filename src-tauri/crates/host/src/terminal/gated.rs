//! Where a terminal meets its gate: through its hook the agent says what it is doing.

use std::sync::atomic::Ordering::Relaxed;

use reins_agents::{HookEvent, HookInput};
use reins_gate::Ruling;
use reins_session::Machine;
use reins_types::{Result, agent::ModeReport, chat::TurnOutcome, session::Status, text::title_from};

use super::TerminalSession;

impl TerminalSession {
    pub async fn hook(&self, input: &HookInput) -> Result<Ruling> {
        self.record.tick()?;
        self.current.borrow().iter().for_each(|run| run.hook_heard.cancel());
        match &input.event {
            HookEvent::TurnStarted => {
                self.work(Machine::prompt_entered, input)?;
                self.turn_started.notify_waiters();
            }
            HookEvent::BeforeTool(_) if !input.from_subagent => self.work(Machine::agent_working, input)?,
            HookEvent::TurnEnded(outcome) => self.end_turn(outcome.clone())?,
            HookEvent::Idle if self.record.read(|it| it.turn().is_some()) => {
                self.end_turn(TurnOutcome::Interrupted)?
            }
            _ => {}
        }
        // The screen may be hiding the mode. A subagent can have one of its own.
        if let Some(mode) = input.mode.exact.filter(|_| !input.from_subagent)
            && let Err(fault) = self.record.observe(|_, machine| machine.report(ModeReport::settled(mode)))?
        {
            self.current.borrow().iter().for_each(|run| run.fail(fault.clone()));
        }
        let (HookEvent::BeforeTool(call) | HookEvent::Prompt(call)) = &input.event else {
            return Ok(self.gate.hook(input, None).await);
        };
        self.record.before_call(call).await;
        let ruling = self.gate.hook(input, None).await;
        // Another session may have acted while the person was asked.
        self.record.before_call(call).await;
        Ok(ruling)
    }

    fn work(&self, begin: fn(&mut Machine), input: &HookInput) -> Result<()> {
        self.current.borrow().iter().for_each(|run| run.last_at_work.store((self.context.now)(), Relaxed));
        let begun = self.record.observe(|stored, machine| {
            let before = machine.turn().cloned();
            stored.session.running.then(|| {
                begin(machine);
                stored.session.conversation =
                    input.conversation.clone().or(stored.session.conversation.take());
                if let Some(prompt) = input.prompt.clone().filter(|_| stored.session.title.is_empty()) {
                    stored.session.title = title_from(&self.context.secrets.hide(prompt));
                }
                (stored.session.status, stored.session.error) = (Status::Working, None);
                machine.turn().filter(|turn| before.as_ref() != Some(turn)).map(|turn| turn.number)
            })?
        })?;
        let store = |(number, id)| self.context.db.set_turn_ids(self.record.id(), number, Some(id), None);
        begun.zip(input.turn_id.as_deref()).map_or(Ok(()), store)
    }

    /// The agent has finished a turn, or failed in it, and waits for the next prompt.
    pub(super) fn end_turn(&self, outcome: TurnOutcome) -> Result<()> {
        let (outcome, error) = match outcome {
            TurnOutcome::Failed { error } => {
                let error = self.context.secrets.hide_in_error(error);
                (TurnOutcome::Failed { error: error.clone() }, Some(error))
            }
            other => (other, None),
        };
        self.record.observe(|stored, machine| {
            machine.end_turn(outcome);
            if stored.session.running {
                stored.session.status = if error.is_some() { Status::Failed } else { Status::Done };
                stored.session.error = error;
            }
        })
    }

    /// Only a key counts, and not what the terminal sends by itself, such as a report that it has the focus.
    pub(super) fn note_input(&self, input: &[u8]) -> Result<()> {
        let answers = matches!(input, [b'\r' | b'1'..=b'9']) && self.record.oldest_request().is_some();
        let is_first = !self.record.read(Machine::has_typed) && reins_terminal::has_key(input);
        let moves_on = input == b"\r" && self.record.read(Machine::shows_refusal);
        if !answers && !is_first && !moves_on {
            return Ok(());
        }
        self.record.observe(|_, machine| {
            machine.typed();
            if answers {
                machine.answered_in_terminal();
            }
        })
    }
}
