//! Turns Codex's items into ours. A subagent is a thread of its own, shown under the call that started it.

use reins_gate::{Ruling, ToolCall};
use reins_types::chat::{Action, Body, Level, ToolStatus, TurnOutcome};
use serde_json::Value;

use super::{CodexChat, actions};
use crate::{Adapter, Output, json::Json};

/// An item that has been shown and is not finished.
#[derive(Default)]
pub struct Running {
    pub thread: String,
    /// `None` for streamed text.
    pub action: Option<Action>,
    /// Codex reports a killed command as failed, and may do so during the next turn.
    pub killed: bool,
    /// Codex's id for a command's process.
    pub process: Option<String>,
    /// The model no longer waits for it.
    pub is_left: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Phase {
    Started,
    Completed,
}

pub struct Subagent {
    pub key: String,
    parent: Option<String>,
    action: Action,
    /// The last thing that it said.
    report: String,
}

impl CodexChat {
    pub(super) fn item(&mut self, thread: &str, item: &Value, phase: Phase) {
        let done = phase == Phase::Completed;
        let (id, parent) = (item["id"].text(), self.parent(thread));
        let killed = done && self.running.remove(id).is_some_and(|call| call.killed);
        // Codex writes a thread to disk with its first message.
        if done && thread == self.thread && self.conversation.is_none() {
            self.conversation = Some(self.thread.clone());
            self.out.push(Output::Conversation(self.thread.clone()));
        }
        if let Some((action, output)) = actions::tool(item) {
            let status = match item["status"].text() {
                _ if !done => ToolStatus::Running,
                "declined" => ToolStatus::Denied,
                "failed" if killed => ToolStatus::Stopped,
                "failed" => ToolStatus::Failed,
                _ => ToolStatus::Done,
            };
            self.command_reported(id, status);
            if done {
                self.out.push(Output::CallFinished { id: id.to_owned() });
            } else {
                self.running.insert(
                    id.to_owned(),
                    Running {
                        thread: thread.to_owned(),
                        action: Some(action.clone()),
                        killed: self.stopped,
                        process: item["processId"].some_text(),
                        is_left: false,
                    },
                );
            }
            return self.out.item(id, parent, Body::Tool { action, status, output });
        }
        match item["type"].text() {
            kind @ ("enteredReviewMode" | "exitedReviewMode") => {
                if let Some(turn) = &mut self.turn {
                    turn.reviewing = kind == "enteredReviewMode";
                }
            }
            "subAgentActivity" => {
                let name = item["agentPath"].text().rsplit('/').next().unwrap_or_default();
                self.subagent_seen(item["agentThreadId"].text(), id, parent, name, "");
            }
            "collabAgentToolCall" => {
                let prompt = item["prompt"].text();
                for thread in item["receiverThreadIds"].list() {
                    self.subagent_seen(thread.text(), id, parent.clone(), "Subagent", prompt);
                }
            }
            _ if !done => {}
            "agentMessage" => self.agent_message(thread, item, parent),
            "reasoning" => {
                let parts = Some(item["summary"].list()).filter(|parts| !parts.is_empty());
                let parts = parts.unwrap_or(item["content"].list());
                let text = parts.iter().map(Json::text).collect::<Vec<_>>().join("\n\n");
                if !text.is_empty() {
                    self.out.item(id, parent, Body::Thinking { text });
                }
            }
            "plan" => {
                let text = item["text"].text().to_owned();
                match &mut self.turn {
                    Some(turn) if self.planning && thread == self.thread => turn.plan = Some(text),
                    _ => self.out.item(id, parent, Body::Plan { text }),
                }
            }
            "contextCompaction" => self.out.notice(parent, Level::Info, "The conversation was compacted."),
            "userMessage" if thread == self.thread => self.message_seen(item),
            "userMessage" | "hookPrompt" | "sleep" => {}
            other => self.out.unknown(parent, &format!("item/{other}"), item),
        }
    }

    /// Codex makes no item of a call that a hook has refused.
    pub(super) fn ruled(&mut self, call: &ToolCall, ruling: &Ruling) {
        if let Ruling::Deny(_) = ruling {
            let body =
                Body::Tool { action: call.action.clone(), status: ToolStatus::Denied, output: String::new() };
            let key = call.id.clone().unwrap_or_else(|| self.out.key());
            self.out.item(&key, self.parent_of(call), body);
        }
        self.command_ruled(call, ruling);
    }

    fn agent_message(&mut self, thread: &str, item: &Value, parent: Option<String>) {
        if !item["questions"].list().is_empty() {
            return self.ask_without_waiting(item["questions"].list(), parent);
        }
        let Some(text) = item["text"].some_text().filter(|_| !self.is_reviewing()) else { return };
        if let Some(subagent) = self.threads.get_mut(thread).and_then(|thread| thread.subagent.as_mut()) {
            subagent.report.clone_from(&text);
        }
        self.out.item(item["id"].text(), parent, Body::Text { text });
    }

    fn is_reviewing(&self) -> bool {
        self.turn.as_ref().is_some_and(|turn| turn.reviewing)
    }

    /// An item appears with its first words, since many reasoning items never have any.
    pub(super) fn stream(&mut self, params: &Value, text: &str, body: fn(String) -> Body) {
        let (key, thread) = (params["itemId"].text(), params["threadId"].text());
        if text.is_empty() {
            return;
        }
        if self.running.contains_key(key) {
            return self.out.push(Output::Append { key: key.to_owned(), text: text.to_owned() });
        }
        let body = body(text.to_owned());
        if !(self.is_reviewing() && matches!(body, Body::Text { .. })) {
            self.running.insert(key.to_owned(), Running { thread: thread.to_owned(), ..Running::default() });
            self.out.item(key, self.parent(thread), body);
        }
    }

    pub(super) fn command_output(&mut self, params: &Value) {
        let key = params["itemId"].text();
        if self.running.contains_key(key) {
            self.out.push(Output::Append { key: key.to_owned(), text: params["delta"].text().to_owned() });
        }
    }

    /// After a resume, the first sight of a subagent may be a message to it.
    fn subagent_seen(&mut self, thread: &str, call: &str, parent: Option<String>, name: &str, prompt: &str) {
        let state = self.threads.entry(thread.to_owned()).or_default();
        if thread != self.thread && state.subagent.is_none() {
            let action = Action::Subagent { description: name.to_owned(), prompt: prompt.to_owned() };
            state.subagent =
                Some(Subagent { key: format!("{call}#{thread}"), parent, action, report: String::new() });
            self.subagent_working(thread);
        }
    }

    pub(super) fn subagent_working(&mut self, thread: &str) {
        self.show_subagent(thread, ToolStatus::Running, None);
    }

    pub(super) fn subagent_ended(&mut self, thread: &str, outcome: TurnOutcome) {
        match outcome {
            TurnOutcome::Completed => self.show_subagent(thread, ToolStatus::Done, None),
            TurnOutcome::Interrupted => self.show_subagent(thread, ToolStatus::Stopped, None),
            TurnOutcome::Failed { error } => {
                self.show_subagent(thread, ToolStatus::Failed, Some(error.message))
            }
        }
    }

    fn show_subagent(&mut self, thread: &str, status: ToolStatus, error: Option<String>) {
        let Some(subagent) = self.threads.get_mut(thread).and_then(|thread| thread.subagent.as_mut()) else {
            return;
        };
        let output = error.unwrap_or(std::mem::take(&mut subagent.report));
        let body = Body::Tool { action: subagent.action.clone(), status, output };
        self.out.item(&subagent.key, subagent.parent.clone(), body);
    }
}
