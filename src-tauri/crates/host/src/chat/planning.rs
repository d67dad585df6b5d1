//! Planning belongs to the conversation, though an agent keeps it only in its process. So one that has been restarted,
//! rewound or forked is told of it again, and does not begin to change files.

use reins_session::Machine;
use reins_types::{
    Result,
    chat::{Level, Message},
};

use super::state::State;

/// What follows `/plan`, if the message is that command.
pub fn task_in(message: &Message) -> Option<&str> {
    let rest = message.text.trim().strip_prefix("/plan").filter(|_| message.is_command())?;
    (rest.is_empty() || rest.starts_with(char::is_whitespace)).then(|| rest.trim_start())
}

impl State {
    /// Before the machine is told. A new process that does not plan has not left planning.
    pub fn planning_reported(&mut self, is_planning: bool) {
        if is_planning || self.record.read(Machine::is_planning) {
            self.shared.planning = is_planning;
        }
    }

    /// Returns whether the agent can.
    pub fn plan_from_next(&mut self) -> bool {
        let agent = self.process.as_mut().and_then(|process| process.agent.as_mut());
        agent.is_some_and(|agent| agent.adapter.plan_from_next())
    }

    /// For the turn that this message has just begun.
    pub fn keep_planning(&mut self, message: &Message) -> Result<()> {
        let Some(turn) = self.turn().filter(|_| self.shared.planning) else { return Ok(()) };
        self.context.db.set_turn_planning(self.record.id(), turn.number)?;
        if self.record.read(Machine::is_planning) || task_in(message).is_some() {
            Ok(())
        } else if self.plan_from_next() {
            self.notice(Level::Info, "This chat is still planning. /plan alone turns that off.")
        } else {
            self.shared.planning = false;
            self.notice(Level::Warning, "This chat was planning. This agent cannot, so it may change files.")
        }
    }
}
