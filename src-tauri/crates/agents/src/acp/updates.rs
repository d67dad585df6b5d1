//! The agent's `session/update` notifications, as transcript items and as the chat's state.

use reins_types::chat::{Body, SlashCommand, Todo, TodoStatus};
use serde_json::Value;

use super::{AcpChat, RpcRequest};
use crate::{Output, json::Json};

/// An item that grows by pieces of text.
pub struct Stream {
    key: String,
    /// The kind of update and the id of the message, which all of its pieces share.
    source: (String, String),
}

const MESSAGE: &str = "agent_message_chunk";

impl AcpChat {
    pub(super) fn update(&mut self, update: &Value) {
        match update["sessionUpdate"].text() {
            "available_commands_update" => {
                self.list_commands(update["availableCommands"].list().iter().map(command).collect())
            }
            "config_option_update" => {
                self.read_models(update);
                self.options_changed(update)
            }
            "current_mode_update" => self.own_mode_changed(update["currentModeId"].text()),
            "usage_update" => {
                (self.usage.context_tokens, self.usage.context_window) =
                    (update["used"].as_u64(), update["size"].as_u64());
                if update["cost"]["currency"] == "USD" {
                    self.usage.cost_usd = update["cost"]["amount"].as_f64();
                }
                self.out.push(Output::Usage(self.usage.clone()));
            }
            MESSAGE if self.awaits(RpcRequest::ListHooks) => {
                self.handshake.hook_list.push_str(update["content"]["text"].text())
            }
            "user_message_chunk" | "session_info_update" => {}
            _ if !self.has_spoken => {}
            MESSAGE => self.message_piece(update),
            "agent_thought_chunk" => self.piece(update, |text| Body::Thinking { text }),
            "tool_call" | "tool_call_update" => self.tool_update(update),
            "plan" => self.show_todos(&update["entries"]),
            other => self.out.unknown(None, other, update),
        }
    }

    fn message_piece(&mut self, update: &Value) {
        self.count_tokens(&update["_meta"]["usage"]);
        let text = update["content"]["text"].text();
        if let Some(id) = self.quirks.mode_notice.and_then(|notice| text.strip_prefix(notice)) {
            return self.own_mode_changed(id.trim());
        }
        match &mut self.turn {
            Some(turn) if self.quirks.error_notice.is_some_and(|notice| text.starts_with(notice)) => {
                turn.error.get_or_insert_default().push_str(text)
            }
            _ => self.piece(update, |text| Body::Text { text }),
        }
    }

    fn piece(&mut self, update: &Value, body: fn(String) -> Body) {
        let text = Value::from(vec![update["content"].clone()]).content();
        if text.is_empty() {
            return;
        }
        self.note_progress();
        let parent = self.tools.parent_of(update);
        let source = (update["sessionUpdate"].text().to_owned(), update["messageId"].text().to_owned());
        self.stream(parent, source, text, body);
    }

    pub(super) fn stream_text(&mut self, parent: Option<String>, text: &str) {
        self.stream(parent, (MESSAGE.into(), String::new()), text.into(), |text| Body::Text { text });
    }

    fn stream(
        &mut self,
        parent: Option<String>,
        source: (String, String),
        text: String,
        body: fn(String) -> Body,
    ) {
        match self.streams.get(&parent).filter(|stream| stream.source == source) {
            Some(stream) => self.out.push(Output::Append { key: stream.key.clone(), text }),
            None => {
                let key = self.out.key();
                self.out.item(&key, parent.clone(), body(text));
                self.streams.insert(parent, Stream { key, source });
            }
        }
    }

    /// One list for each prompt, which later ones replace.
    pub(super) fn show_todos(&mut self, entries: &Value) {
        let todo = |entry: &Value| Todo {
            text: entry["content"].text().into(),
            status: match entry["status"].text() {
                "completed" | "cancelled" => TodoStatus::Done,
                "in_progress" => TodoStatus::Active,
                _ => TodoStatus::Pending,
            },
        };
        let todos = entries.list().iter().map(todo).collect();
        self.streams.remove(&None);
        self.out.item(&format!("#todos-{}", self.requests_sent), None, Body::Todos { todos });
    }
}

fn command(command: &Value) -> SlashCommand {
    SlashCommand {
        name: command["name"].text().into(),
        description: command["description"].text().into(),
        hint: command["input"]["hint"].some_text(),
    }
}
