//! The order of a chat's queued messages. A stop holds all that is queued until the person resumes it. A new
//! message goes ahead of the held ones, since it is often a correction.

use reins_types::{
    Result,
    chat::{ChatState, Message},
};

use super::Chat;

pub trait Queue {
    /// Adds a message ahead of the held ones, and unpauses the rest of the queue.
    fn enqueue(&mut self, message: Message);
    fn dequeue(&mut self, at: usize) -> Message;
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
        self.paused = !self.queue.is_empty() && (self.paused || self.ahead() == 0);
        message
    }

    fn hold(&mut self) {
        (self.held, self.paused) = (self.queue.len() as u32, !self.queue.is_empty());
    }

    fn resume(&mut self) {
        (self.held, self.paused) = (0, false);
    }

    fn ahead(&self) -> usize {
        self.queue.len().saturating_sub(self.held as usize)
    }
}

impl Chat {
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
