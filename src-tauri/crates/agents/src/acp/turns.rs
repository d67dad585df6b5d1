//! Starting, stopping and ending a turn. The protocol's rejection carries no words, and most agents end their prompt on
//! one. So a turn may take several prompts: the next tells the model why it was denied.

use reins_types::{
    ErrorCode,
    agent::UsageCovers,
    chat::{Level, TurnOutcome},
};
use serde_json::{Value, json};

use super::{AcpChat, RpcRequest};
use crate::{Outgoing, Output, json::Json};

#[derive(Default)]
pub struct Turn {
    pub is_stopping: bool,
    /// The reasons for denials that the model has not been given.
    pub untold: Vec<String>,
    /// The agent has said or done nothing since the last denial.
    pub ended_by_denial: bool,
    /// A message that is the turn's error, unless more follows it.
    pub error: Option<String>,
}

impl AcpChat {
    pub(super) fn send(&mut self, Outgoing { text, images, verbatim }: Outgoing) {
        if !images.is_empty() && !self.handshake.takes_images {
            let refusal =
                format!("{} takes no images. Send the message without them.", self.driver.vendor.name);
            return self
                .out
                .push(Output::TurnEnded(TurnOutcome::Failed { error: ErrorCode::Invalid.with(refusal) }));
        }
        // Agents trim a message before they look for a command in it.
        let escape = if verbatim && text.trim_start().starts_with(['/', '$', '!']) { "\\" } else { "" };
        let words = (!text.is_empty()).then(|| json!({ "type": "text", "text": format!("{escape}{text}") }));
        let images =
            images.iter().map(|it| json!({ "type": "image", "mimeType": it.media_type, "data": it.base64 }));
        self.has_spoken = true;
        self.prompt(words.into_iter().chain(images).collect());
    }

    fn prompt(&mut self, blocks: Vec<Value>) {
        self.turn = Some(Turn::default());
        self.streams.clear();
        self.send_request(RpcRequest::Prompt, "session/prompt", json!({ "prompt": blocks }));
    }

    pub(super) fn interrupt(&mut self) {
        let Some(turn) = &mut self.turn else { return };
        turn.is_stopping = true;
        self.out.write(
            json!({ "jsonrpc": "2.0", "method": "session/cancel", "params": { "sessionId": self.session } }),
        );
        self.cancel_requests();
    }

    /// The agent has said or done something. Only then has it surely stored the conversation.
    pub(super) fn note_progress(&mut self) {
        if self.setup.conversation.as_ref() != Some(&self.session) {
            self.setup.conversation = Some(self.session.clone());
            self.out.push(Output::Conversation(self.session.clone()));
        }
        let Some(turn) = &mut self.turn else { return };
        turn.ended_by_denial = false;
        if let Some(text) = turn.error.take() {
            self.stream_text(None, &text);
        }
    }

    pub(super) fn prompt_ended(&mut self, outcome: Result<&Value, &Value>) {
        let Some(turn) = self.turn.take() else { return };
        let result = outcome.unwrap_or(&Value::Null);
        self.count_tokens(&result["usage"]);
        let has_news = turn.ended_by_denial || turn.untold.iter().any(|why| *why != reins_gate::denial(None));
        let outcome = match (outcome, result["stopReason"].text(), turn.error) {
            _ if turn.is_stopping => TurnOutcome::Interrupted,
            (Err(error), ..) => TurnOutcome::Failed { error: self.turn_error(error) },
            (Ok(_), _, Some(text)) => {
                let text = text.trim_start_matches(self.quirks.error_notice.unwrap_or_default());
                TurnOutcome::Failed { error: self.turn_error(&json!({ "message": text })) }
            }
            (Ok(_), "end_turn" | "cancelled", None) if has_news => {
                return self.prompt(vec![json!({ "type": "text", "text": turn.untold.join("\n") })]);
            }
            (Ok(_), "cancelled", None) => TurnOutcome::Interrupted,
            (Ok(_), reason, None) => {
                self.explain_stop(reason);
                TurnOutcome::Completed
            }
        };
        self.cancel_requests();
        self.forget_finished_tools();
        self.streams.clear();
        let must_quit = turn.is_stopping && self.tools.has_gone_to_background;
        self.out.push(Output::TurnEnded(outcome));
        if must_quit {
            self.out.push(Output::Quit);
        }
    }

    fn explain_stop(&mut self, reason: &str) {
        let why = match reason {
            "max_tokens" => "reached the most that its model may write. Send a message to go on.",
            "max_turn_requests" => "reached its limit of steps for one turn. Send a message to go on.",
            "refusal" => "refused to go on. Put your message another way.",
            _ => return,
        };
        self.out.notice(None, Level::Warning, format!("{} {why}", self.driver.vendor.name));
    }

    pub(super) fn count_tokens(&mut self, usage: &Value) {
        if !usage.is_object() {
            return;
        }
        let before = match self.quirks.usage {
            UsageCovers::Turn => self.usage.clone(),
            UsageCovers::Process => self.setup.usage.clone(),
        };
        self.usage.input_tokens = before.input_tokens.saturating_add(usage["inputTokens"].count());
        self.usage.output_tokens = before.output_tokens.saturating_add(usage["outputTokens"].count());
        self.out.push(Output::Usage(self.usage.clone()));
    }
}
