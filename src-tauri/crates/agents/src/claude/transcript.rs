//! Turns Claude's text, thinking, tool calls and subagents into items.

use std::{
    collections::{HashMap, VecDeque},
    hash::BuildHasher,
};

use reins_types::chat::{Action, Body, Level, ToolStatus};
use serde_json::Value;

use super::{ClaudeChat, tools};
use crate::{Output, json::Json, vendor::sentence};

/// How the result of an interrupted call opens. A subagent's can come after the turn has ended.
const STOPPED: &str = "The user doesn't want to proceed";

/// Compacting replays the messages that it keeps, which are the last few.
const REMEMBERED: usize = 1000;

#[derive(Default)]
pub struct Transcript {
    /// The key of the block being streamed, by the subagent's call that it belongs to.
    streaming: HashMap<Option<String>, String>,
    /// Hashes of the last messages' ids.
    seen: VecDeque<u64>,
    calls: HashMap<String, OpenCall>,
    /// The call that started each task, by the task's id.
    pub tasks: HashMap<String, String>,
    /// The key of the notice about retries.
    pub retry: Option<String>,
}

struct OpenCall {
    name: String,
    input: Value,
    parent: Option<String>,
    denied: bool,
}

impl Transcript {
    pub fn turn_ended(&mut self) {
        self.streaming.remove(&None);
    }

    fn is_replayed(&mut self, id: &str) -> bool {
        let id = self.calls.hasher().hash_one(id);
        let replayed = self.seen.contains(&id);
        self.seen.push_front(id);
        self.seen.truncate(REMEMBERED);
        replayed
    }

    pub fn deny(&mut self, call: &str) {
        if let Some(call) = self.calls.get_mut(call) {
            call.denied = true;
        }
    }

    /// The subagent's call that a request or denial belongs to.
    pub fn parent_of(&self, message: &Value) -> Option<String> {
        match self.calls.get(message["tool_use_id"].text()) {
            Some(call) => call.parent.clone(),
            None => self.tasks.get(message["agent_id"].text()).cloned(),
        }
    }
}

impl ClaudeChat {
    pub(super) fn stream_event(&mut self, message: &Value) {
        let parent = message["parent_tool_use_id"].some_text();
        let event = &message["event"];
        let (text, body): (_, fn(String) -> Body) =
            match (event["type"].text(), event["delta"]["type"].text()) {
                ("message_start", _) if parent.is_none() => return self.conversation_seen(message),
                ("content_block_start", _) => return drop(self.transcript.streaming.remove(&parent)),
                (_, "text_delta") => (event["delta"]["text"].some_text(), |text| Body::Text { text }),
                (_, "thinking_delta") => {
                    (event["delta"]["thinking"].some_text(), |text| Body::Thinking { text })
                }
                _ => return,
            };
        let Some(text) = text else { return };
        if let Some(key) = self.transcript.streaming.get(&parent) {
            return self.out.push(Output::Append { key: key.clone(), text });
        }
        let key = self.out.key();
        self.out.item(&key, parent.clone(), body(text));
        self.transcript.streaming.insert(parent, key);
    }

    pub(super) fn assistant(&mut self, message: &Value) {
        if message["uuid"].some_text().is_some_and(|uuid| self.transcript.is_replayed(&uuid)) {
            return;
        }
        let parent = message["parent_tool_use_id"].some_text();
        let content = &message["message"]["content"];
        if let Some(error) = message["error"].some_text() {
            return match &mut self.turn {
                // The turn's result says the same again.
                Some(turn) if parent.is_none() => turn.api_error = Some(error),
                _ => self.out.notice(parent, Level::Error, content.content()),
            };
        }
        if parent.is_none() && message["message"]["model"] != "<synthetic>" {
            self.conversation_seen(message);
            self.row_seen(message);
            self.meter.replied(&message["message"]["usage"]);
        }
        for block in content.list() {
            let body = match block["type"].text() {
                "text" => block["text"].some_text().map(|text| Body::Text { text }),
                "thinking" => block["thinking"].some_text().map(|text| Body::Thinking { text }),
                "redacted_thinking" => None,
                "tool_use" => {
                    self.tool_use(block, parent.clone());
                    None
                }
                other => {
                    self.out.unknown(parent.clone(), other, block);
                    None
                }
            };
            if let Some(body) = body {
                let key = self.transcript.streaming.remove(&parent).unwrap_or_else(|| self.out.key());
                self.out.item(&key, parent.clone(), body);
            }
        }
    }

    fn tool_use(&mut self, block: &Value, parent: Option<String>) {
        let (id, name, input) = (block["id"].text(), block["name"].text(), &block["input"]);
        self.has_scheduled |= matches!(name, "CronCreate" | "ScheduleWakeup");
        if !tools::is_shown_otherwise(name) {
            let action = tools::action(name, input);
            self.out.item(
                id,
                parent.clone(),
                Body::Tool { action, status: ToolStatus::Running, output: String::new() },
            );
        }
        self.turn.iter_mut().filter(|_| parent.is_none()).for_each(|turn| turn.calls.push(id.to_owned()));
        let call = OpenCall { name: name.to_owned(), input: input.clone(), parent, denied: false };
        self.transcript.calls.insert(id.to_owned(), call);
    }

    pub(super) fn tool_results(&mut self, message: &Value) {
        let details = &message["tool_use_result"];
        for id in
            message["message"]["content"].list().iter().filter_map(|block| block["tool_use_id"].some_text())
        {
            self.turn.iter_mut().for_each(|turn| turn.calls.retain(|call| *call != id));
            self.out.push(Output::CallFinished { id });
            self.row_seen(message);
        }
        // A subagent in the background is still at work; its task reports its end.
        if details["status"] == "async_launched" {
            return;
        }
        let stopping = self.turn.as_ref().is_some_and(|turn| turn.stopping);
        for block in message["message"]["content"].list() {
            let id = block["tool_use_id"].text();
            let Some(call) = self.transcript.calls.remove(id) else { continue };
            let status = match block["is_error"] == true {
                false => ToolStatus::Done,
                true if call.denied => ToolStatus::Denied,
                true if stopping || block["content"].text().starts_with(STOPPED) => ToolStatus::Stopped,
                true => ToolStatus::Failed,
            };
            if tools::is_shown_otherwise(&call.name) && status != ToolStatus::Failed {
                if status == ToolStatus::Done {
                    self.update_todos(&call.name, &call.input, details, call.parent);
                }
                continue;
            }
            let action = tools::as_done(tools::action(&call.name, &call.input), details);
            if status == ToolStatus::Done && self.keep_running(id, &call.parent, &action) {
                continue;
            }
            let output = tools::output(&action, status, &block["content"], details);
            self.out.item(id, call.parent, Body::Tool { action, status, output });
        }
    }

    pub(super) fn task_started(&mut self, task: &Value) {
        if let Some(call) = task["tool_use_id"].some_text() {
            self.transcript.tasks.insert(task["task_id"].text().to_owned(), call);
        }
    }

    pub(super) fn task_ended(&mut self, task: &Value) {
        let id = task["tool_use_id"].text();

        let status = match task["status"].text() {
            "completed" => ToolStatus::Done,
            "stopped" => ToolStatus::Stopped,
            _ => ToolStatus::Failed,
        };
        let was_kept = self.background_ended(task, status);
        match self.transcript.calls.get(id) {
            Some(call) => {
                let action = tools::action(&call.name, &call.input);
                // A command in the foreground is a task too, but its own result follows.
                if !matches!(action, Action::Command { .. }) {
                    let output = tools::output(&action, status, &task["summary"], &Value::Null);
                    self.out.item(id, call.parent.clone(), Body::Tool { action, status, output });
                }
            }
            // The summary of a stopped one only names it.
            None if was_kept && status == ToolStatus::Stopped => {}
            None if task["skip_transcript"] == true || task["ambient"] == true => {}
            None => self.out.notice(None, Level::Info, task["summary"].text()),
        }
    }

    pub(super) fn denied(&mut self, denial: &Value) {
        self.transcript.deny(denial["tool_use_id"].text());
        let who = if denial["decision_reason_type"] == "classifier" {
            "Claude Code's reviewer"
        } else {
            "Claude Code"
        };
        let reason = denial["decision_reason"].as_str().unwrap_or(denial["message"].text());
        let text = format!("{who} denied {}: {}", denial["tool_name"].text(), sentence(reason));
        let parent = self.transcript.parent_of(denial);
        self.out.notice(parent.clone(), Level::Warning, text);
        if denial["decision_reason_type"] == "classifier" {
            self.out.push(Output::ReviewerDenied {
                call: denial["tool_use_id"].some_text(),
                parent,
                why: sentence(reason),
            });
        } else if let Some(call) = denial["tool_use_id"].some_text() {
            self.out.push(Output::AgentDenied { call, why: sentence(reason) });
        }
    }
}
