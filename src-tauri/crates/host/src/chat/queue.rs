//! The order of a chat's queued messages. A stop holds all that is queued until the person resumes it. A new
//! message goes ahead of the held ones, since it is often a correction.

use reins_types::{
    ErrorCode, Result,
    chat::{ChatState, Message, QueueChange},
};

use super::Chat;

pub trait Queue {
    /// Adds a message ahead of the held ones, and unpauses the rest of the queue.
    fn enqueue(&mut self, message: Message);
    fn dequeue(&mut self, at: usize) -> Message;
    /// It is held if it lands among the held ones, and no other message is held or released.
    fn move_to(&mut self, at: usize, to: usize);
    /// Puts it behind the others that are to join the turn under way.
    fn send_now(&mut self, at: usize);
    /// Sets aside all that is queued now.
    fn hold(&mut self);
    fn resume(&mut self);
    /// How many messages are not held.
    fn ahead(&self) -> usize;
}

impl Queue for ChatState {
    fn enqueue(&mut self, message: Message) {
        self.queue.insert(self.ahead(), message);
        self.paused = false;
    }

    fn dequeue(&mut self, at: usize) -> Message {
        if at >= self.ahead() {
            self.held -= 1;
        }
        let message = self.queue.remove(at);
        [&mut self.now, &mut self.given].into_iter().for_each(|ids| ids.retain(|id| *id != message.id));
        self.paused = !self.queue.is_empty() && (self.paused || self.ahead() == 0);
        message
    }

    fn move_to(&mut self, at: usize, to: usize) {
        let (was_held, was_paused) = (at >= self.ahead(), self.paused);
        let message = self.dequeue(at);
        let to = to.clamp(self.now.len(), self.queue.len());
        self.held += u32::from(to > self.ahead() || to == self.ahead() && was_held);
        self.queue.insert(to, message);
        self.paused = was_paused || self.ahead() == 0;
    }

    fn send_now(&mut self, at: usize) {
        let message = self.dequeue(at);
        self.now.push(message.id.clone());
        self.queue.insert(self.now.len() - 1, message);
        self.paused = false;
    }

    fn hold(&mut self) {
        self.now.clear();
        (self.held, self.paused) = (self.queue.len() as u32, !self.queue.is_empty());
    }

    fn resume(&mut self) {
        (self.held, self.paused) = (0, false);
    }

    fn ahead(&self) -> usize {
        self.queue.len().saturating_sub(self.held as usize)
    }
}

/// Where the message is in the queue, if it can still be changed.
fn place_of(state: &ChatState, id: &str) -> Result<usize> {
    if state.given.iter().any(|given| given == id) {
        return Err(
            ErrorCode::Invalid.with("The agent has that message already. Stop the turn to take it back.")
        );
    }
    let at = state.queue.iter().position(|queued| queued.id == id);
    at.ok_or_else(|| ErrorCode::NotFound.with("That message is no longer queued."))
}

impl Chat {
    pub fn unqueue(&self, message: &str) -> Result<()> {
        self.act(|state| place_of(&state.shared, message).map(|at| drop(state.shared.dequeue(at))))
    }

    pub fn change_queued(&self, message: &str, change: QueueChange) -> Result<()> {
        self.act(|state| {
            let (at, mut changed) = (place_of(&state.shared, message)?, state.shared.clone());
            let sends = change == QueueChange::SendNow;
            match change {
                QueueChange::Edit { text } => {
                    changed.queue[at].text = text;
                    super::check(&changed.queue[at]).and_then(|()| super::check_queue(&changed))?;
                }
                QueueChange::Move { to } => changed.move_to(at, to as usize),
                QueueChange::SendNow => changed.send_now(at),
            }
            self.context.db.put_chat_state(self.record.id(), &changed)?;
            state.shared = changed;
            state.error.take_if(|_| sends);
            Ok(())
        })
    }

    /// Sends the messages that waited for an agent which could not start, and none that are held.
    pub fn try_again(&self) -> Result<()> {
        self.act(|state| {
            state.shared.paused &= state.shared.ahead() == 0;
            state.error = None;
            Ok(())
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn say(state: &mut ChatState, text: &str) {
        let (id, text) = (text.to_owned(), text.to_owned());
        state.enqueue(Message { id, text, images: vec![], unattended: false, verbatim: false });
    }

    fn drain(state: &mut ChatState) -> Vec<String> {
        std::iter::from_fn(|| (!state.paused && !state.queue.is_empty()).then(|| state.dequeue(0).text))
            .collect()
    }

    fn stopped() -> ChatState {
        let mut state = ChatState::default();
        ["a", "b"].into_iter().for_each(|text| say(&mut state, text));
        state.hold();
        state
    }

    #[test]
    fn new_messages_pass_the_held_ones_in_order() {
        let mut state = stopped();
        ["c", "d"].into_iter().for_each(|text| say(&mut state, text));
        assert_eq!(drain(&mut state), ["c", "d"]);
        state.resume();
        assert_eq!(drain(&mut state), ["a", "b"]);
    }

    #[test]
    fn moving_or_sending_a_message_releases_no_other() {
        let mut state = stopped();
        state.move_to(1, 0);
        assert!(drain(&mut state).is_empty());
        ["c", "d", "e"].into_iter().for_each(|text| say(&mut state, text));
        state.move_to(0, 99);
        state.send_now(3);
        state.move_to(2, 0);
        assert_eq!((drain(&mut state), &state.now), (["a", "e", "d"].map(String::from).into(), &vec![]));
        state.resume();
        assert_eq!(drain(&mut state), ["b", "c"]);
    }

    #[test]
    fn removing_a_message_releases_no_other() {
        let mut state = stopped();
        say(&mut state, "c");
        state.dequeue(0);
        assert_eq!((state.paused, state.held), (true, 2));
        say(&mut state, "d");
        state.dequeue(1);
        assert_eq!(drain(&mut state), ["d"]);
        state.dequeue(0);
        assert_eq!(state, ChatState::default());
    }
}
