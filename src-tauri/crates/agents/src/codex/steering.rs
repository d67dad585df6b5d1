//! Messages during a turn. Codex shows one as an item when it passes it to the model.

use serde_json::{Value, json};

use super::{
    CodexChat, RpcRequest,
    turns::{picture, words},
};
use crate::{Outgoing, Output, Steering, json::Json};

impl CodexChat {
    fn steerable_turn(&self) -> Option<&String> {
        self.turn.as_ref().filter(|turn| turn.has_message && !turn.reviewing && !self.stopped)?;
        self.threads.get(&self.thread)?.turn.as_ref()
    }

    pub(super) fn can_steer(&self) -> Steering {
        if self.steerable_turn().is_some() { Steering::Open } else { Steering::Later }
    }

    pub(super) fn send_into_turn(&mut self, id: &str, Outgoing { text, images, .. }: Outgoing) {
        let input: Vec<_> = [words(text)].into_iter().chain(images.iter().map(picture)).collect();
        let params =
            json!({ "threadId": self.thread, "expectedTurnId": self.steerable_turn(), "input": input });
        self.steered.push((id.to_owned(), text.to_owned()));
        self.send_request(RpcRequest::Message(id.to_owned()), "turn/steer", params);
    }

    pub(super) fn message_refused(&mut self, id: String) {
        if self.steered.extract_if(.., |(steered, _)| *steered == id).count() > 0 {
            self.out.push(Output::NotSteered { id });
        }
    }

    pub(super) fn message_seen(&mut self, item: &Value) {
        self.turn.iter_mut().for_each(|turn| turn.has_message = true);
        let said = item["content"][0]["text"].text();
        if let Some(at) = self.steered.iter().position(|(_, text)| text.trim() == said.trim()) {
            let (id, _) = self.steered.remove(at);
            self.out.push(Output::Steered { id });
        }
    }

    /// What a turn has not taken up by its end is dropped with it.
    pub(super) fn return_steered(&mut self) {
        for (id, _) in std::mem::take(&mut self.steered) {
            self.out.push(Output::NotSteered { id });
        }
    }
}
