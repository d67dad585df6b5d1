//! Messages that join the turn under way. One stays in the queue until the agent says that the model has it, so a
//! stop, a crash or a turn that ends first loses none.

use reins_agents::{Outgoing, Steering};
use reins_session::{Attendance, Machine};
use reins_types::{Result, chat::Body};

use super::{images, process::Process, queue::Queue, state::State};

impl State {
    /// Gives the agent each message that is meant for its next step, if it can take one now.
    pub fn steer(&mut self) -> Result<()> {
        while let Some(id) = self.shared.now.iter().find(|id| !self.shared.given.contains(id)).cloned() {
            let agent = self.process.as_ref().and_then(Process::ready_agent);
            let is_open = agent.is_some_and(|agent| agent.adapter.steering() == Steering::Open);
            let message = self.shared.queue.iter().find(|message| message.id == id);
            // A slash command needs a turn of its own, and what was sent after it waits too.
            let Some(message) = message.filter(|it| is_open && !it.is_command()).cloned() else { break };
            if !self.record.read(Machine::is_confirmed) {
                break;
            }
            let images = images::of(&self.context.db, self.record.id(), &message)?;
            self.shared.given.push(id.clone());
            let outgoing = Outgoing { text: &message.text, images: &images, verbatim: message.verbatim };
            self.ask_adapter(|adapter| adapter.steer(&id, outgoing))?;
        }
        Ok(())
    }

    pub fn steered(&mut self, id: &str) -> Result<()> {
        let Some(at) = self.shared.queue.iter().position(|message| message.id == id) else { return Ok(()) };
        let mut rest = self.shared.clone();
        let (message, db) = (rest.dequeue(at), self.context.db.clone());
        let attendance = if message.unattended { Attendance::Unattended } else { Attendance::Attended };
        let position = self
            .transcript()
            .push_with(None, Body::User { message }, || db.put_chat_state(self.record.id(), &rest))?;
        self.shared = rest;
        if self.turn().is_some() {
            self.joined.push(id.to_owned());
            self.context.checkpoints.message_joined(self.record.id(), position);
            return Ok(());
        }
        // It came too late for its turn, and the agent has begun another with it.
        self.spoken_since_stop = true;
        self.record.observe(|_, machine| machine.deliver(id.to_owned(), attendance))
    }

    /// The message goes on waiting in the queue.
    pub fn not_steered(&mut self, id: &str) {
        self.shared.given.retain(|given| given != id);
        self.shared.now.retain(|now| now != id);
    }
}
