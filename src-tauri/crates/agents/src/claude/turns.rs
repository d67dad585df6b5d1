//! A turn from its message to its result. Each ends exactly once.

use reins_types::{
    Error,
    chat::{Image, Level, TurnOutcome},
};
use serde_json::{Value, json};

use super::{CLAUDE, ClaudeChat, ControlRequest, models::Typed, planning};
use crate::{Adapter, Outgoing, Output, json::Json};

#[derive(Default)]
pub struct Turn {
    /// Claude Code has taken the message up. Before that an interrupt would miss it.
    begun: bool,
    /// It began with a message of ours.
    sent: bool,
    /// The word after the slash command that the message began with, in lower case.
    argument: String,
    /// The ids of its first and last rows in Claude Code's own transcript.
    first_row: Option<String>,
    last_row: Option<String>,
    /// The ids of its own calls that have no result yet.
    pub calls: Vec<String>,
    /// Claude Code reports what becomes of each message.
    pub is_followed: bool,
    pub stopping: bool,
    /// The kind of the API error that the main conversation last met.
    pub api_error: Option<String>,
    /// Why we gave the turn up.
    pub abandoned: Option<Error>,
}

impl Turn {
    pub fn of_message(row: &str) -> Self {
        Self { sent: true, first_row: Some(row.to_owned()), ..Self::default() }
    }
}

impl ClaudeChat {
    pub(super) fn send(&mut self, message: Outgoing) {
        self.stopped = false;
        let plans = std::mem::take(&mut self.plans_next);
        match planning::task_in(message) {
            Some(text) => self.plan(Outgoing { text, ..message }),
            None if plans => self.plan(message),
            None => self.begin_turn(message),
        }
    }

    pub(super) fn begin_turn(&mut self, message: Outgoing) {
        let (text, id) = (message.text, uuid::Uuid::new_v4().to_string());
        let argument = text.split_whitespace().nth(1).filter(|_| text.trim_start().starts_with('/'));
        self.turn =
            Some(Turn { argument: argument.unwrap_or_default().to_lowercase(), ..Turn::of_message(&id) });
        self.write_message(&id, message);
    }

    pub(super) fn write_message(&mut self, id: &str, Outgoing { text, images, verbatim }: Outgoing) {
        let content = if images.is_empty() {
            json!(text)
        } else {
            let image = |image: &Image| {
                let source =
                    json!({ "type": "base64", "media_type": image.media_type, "data": image.base64 });
                json!({ "type": "image", "source": source })
            };
            // The API refuses a blank text block.
            let text = (!text.trim().is_empty()).then(|| json!({ "type": "text", "text": text }));
            images.iter().map(image).chain(text).collect()
        };
        let message = json!({ "role": "user", "content": content });
        let mut line = json!({ "type": "user", "uuid": id, "message": message, "parent_tool_use_id": null, "session_id": "" });
        if verbatim {
            // Otherwise Claude Code attaches the file that an `@path` names, and no hook hears of it.
            line["client_composed"] = true.into();
        }
        self.out.write(line);
    }

    pub(super) fn interrupt(&mut self) {
        let Some(turn) = &mut self.turn else { return };
        (turn.stopping, self.stopped) = (true, true);
        if !turn.begun {
            return;
        }
        // An interrupt ends subagents, and leaves commands. A subagent stopped by name would be reported in a new turn.
        for task in self.background_commands.clone() {
            self.send_request(ControlRequest::StopTask, json!({ "subtype": "stop_task", "task_id": task }));
        }
        // The report of a task that has ended would otherwise stay queued, and begin the next turn.
        self.send_request(
            ControlRequest::Interrupt,
            json!({ "subtype": "interrupt", "cancel_queued": true }),
        );
    }

    pub(super) fn turn_begun(&mut self) {
        if self.stopped && self.turn.is_none() {
            return self.out.push(Output::Quit);
        }
        let turn = self.turn.get_or_insert_with(|| {
            self.out.push(Output::TurnStarted);
            Turn::default()
        });
        if !std::mem::replace(&mut turn.begun, true) && turn.stopping {
            self.interrupt();
        }
    }

    /// Called once the model is being asked: by then the prompt is on disk, whatever becomes of the turn.
    pub(super) fn conversation_seen(&mut self, message: &Value) {
        let id = message["session_id"].text();
        if !id.is_empty() && self.conversation.as_deref() != Some(id) {
            self.conversation = Some(id.to_owned());
            self.out.push(Output::Conversation(id.to_owned()));
        }
    }

    /// Notes a reply or a tool's result as the turn's last row so far, unless it is a subagent's.
    pub(super) fn row_seen(&mut self, message: &Value) {
        if let Some(turn) = self.turn.as_mut().filter(|_| message["parent_tool_use_id"].is_null()) {
            turn.last_row = message["uuid"].some_text();
        }
    }

    pub(super) fn conversation_reset(&mut self) {
        self.todos = Default::default();
        self.meter.cleared();
        self.out.notice(
            None,
            Level::Info,
            "The conversation was cleared. Claude no longer sees what is above.",
        );
    }

    pub(super) fn result(&mut self, result: &Value) {
        let errors = || result["errors"].list().iter().map(Json::text).collect::<Vec<_>>().join(" ");
        let detail = result["result"].some_text().unwrap_or_else(errors);
        // On resuming, it notes the tasks that ended with the last process in an empty turn, ahead of ours.
        let is_note = result["origin"]["kind"] == "task-notification" && result["num_turns"] == 0;
        if is_note && self.turn.as_ref().is_none_or(|turn| turn.sent) {
            return self.turn.iter_mut().for_each(|turn| turn.begun = false);
        }
        if !self.ready {
            let lost = ["No conversation found", "No message found"].iter().any(|it| detail.contains(it));
            let error = if lost { CLAUDE.conversation_lost() } else { CLAUDE.start_failed(&detail) };
            return self.out.push(Output::Fatal(error));
        }
        self.out.push(Output::Usage(self.meter.turn_ended(result, &self.models.current)));
        let Some(mut turn) = self.turn.take() else { return };
        self.transcript.turn_ended();
        self.todos.turn_ended();
        match result["local_command"].text() {
            "clear" => {
                turn.last_row = Some(String::new());
                self.conversation_seen(result);
            }
            "model" => self.read_choice(Typed::Model(turn.argument)),
            "effort" => self.read_choice(Typed::Effort(turn.argument)),
            // A turn that was refused before any request, as for want of a key, has saved its prompt too.
            _ if turn.api_error.is_some() => self.conversation_seen(result),
            _ => {}
        }
        let outcome = if let Some(error) = turn.abandoned {
            TurnOutcome::Failed { error }
        } else if result["terminal_reason"].text().starts_with("aborted") {
            TurnOutcome::Interrupted
        } else if result["is_error"] == false {
            TurnOutcome::Completed
        } else if turn.stopping {
            TurnOutcome::Interrupted
        } else {
            let error = match turn.api_error.as_deref() {
                Some("authentication_failed") => CLAUDE.signed_out(),
                Some("rate_limit" | "billing_error") => CLAUDE.usage_limit(&detail),
                _ => CLAUDE.turn_failed(&detail),
            };
            TurnOutcome::Failed { error }
        };
        self.settle_after_turn();
        self.out.push(Output::TurnIds { start: turn.first_row, end: turn.last_row });
        self.out.push(Output::TurnEnded(outcome));
        // No request calls off a wake-up that it has scheduled, and a task may have begun during the stop.
        if self.stopped && self.has_background_work() {
            self.out.push(Output::Quit);
        }
    }
}
