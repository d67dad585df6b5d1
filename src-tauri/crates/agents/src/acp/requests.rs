//! The agent's requests for permission, and the gate's rulings on them and on the calls of its hook.
//!
//! An option of the kind `allow_always` is never picked: agents save it in their own settings, wider than it was asked.

use reins_gate::{Ruling, ToolCall};
use reins_types::chat::Level;
use serde_json::{Map, Value, json};

use super::AcpChat;
use crate::{HookEvent, HookInput, Output, json::Json};

const METHOD_NOT_FOUND: i64 = -32601;

pub struct OpenRequest {
    id: Value,
    options: Value,
}

impl AcpChat {
    pub(super) fn request(&mut self, id: &Value, method: &str, params: &Value) {
        if method != "session/request_permission" {
            // Agents try methods that were not offered, and extensions of their own, and do without.
            if !method.contains('/') || method.starts_with("session/") || method.starts_with("elicitation/") {
                self.out.unknown(None, &format!("Refused request: {method}"), params);
                let text = "The agent asked for something that a chat does not have, and was told so. If it cannot go on \
                            without that, open it in a terminal.";
                self.out.notice(None, Level::Warning, text);
            }
            let error =
                json!({ "code": METHOD_NOT_FOUND, "message": "Reins does not support this request." });
            return self.out.write(json!({ "jsonrpc": "2.0", "id": id, "error": error }));
        }
        let open = OpenRequest { id: id.clone(), options: params["options"].clone() };
        let call_id = params["toolCall"]["toolCallId"].text();
        if self.turn.as_ref().is_some_and(|turn| turn.is_stopping) {
            return self.respond(&open, None, Value::Null);
        }
        // The gate has allowed this call at its hook, and the agent may ask about it more than once.
        if self.driver.hook_comes_first
            && self.tools.get(call_id).is_some_and(|tool| tool.is_allowed == Some(true))
        {
            return self.respond(&open, Some("allow_once"), Value::Null);
        }
        self.note_progress();
        // What is judged and shown is the diff of this request, and not an earlier one.
        if params["toolCall"]["content"].list().iter().any(|part| part["type"] == "diff") {
            self.tool(call_id).members.remove("diffs");
        }
        self.merge(&params["toolCall"]);
        let Some(call) = self.tools.get(call_id).map(|tool| self.call_of(call_id, tool)) else {
            return self.respond(&open, None, Value::Null);
        };
        self.show_tool(call_id);
        let key = self.out.key();
        self.requests.insert(key.clone(), open);
        self.out.push(Output::Hook { key, input: HookInput::of(HookEvent::Prompt(call)) });
    }

    /// `key` is that of a request. Without one, the call came by the agent's hook, which has been answered.
    pub(super) fn ruled(&mut self, key: Option<&str>, call: &ToolCall, ruling: &Ruling) {
        let is_allowed = match ruling {
            Ruling::Allow(_) | Ruling::Replies(_) => Some(true),
            Ruling::Deny(_) => Some(false),
            Ruling::Pass | Ruling::AskInTerminal => None,
        };
        match (&call.id, ruling) {
            (Some(id), _) => self.tool(id).is_allowed = is_allowed,
            (None, Ruling::Deny(why)) => self.tools.denials.push(why.clone()),
            (None, _) => {}
        }
        let Some(open) = key.and_then(|key| self.requests.remove(key)) else { return };
        match ruling {
            Ruling::Allow(_) => self.respond(&open, Some("allow_once"), Value::Null),
            Ruling::Replies(replies) => {
                let answers =
                    replies.iter().enumerate().map(|(at, reply)| (at.to_string(), reply.join(", ").into()));
                self.respond(&open, Some("allow_once"), Map::from_iter(answers).into())
            }
            Ruling::Deny(why) => {
                if let Some(turn) = &mut self.turn {
                    turn.untold.push(why.clone());
                    turn.ended_by_denial = true;
                }
                self.respond(&open, Some("reject_once"), Value::Null)
            }
            Ruling::Pass | Ruling::AskInTerminal => self.respond(&open, None, Value::Null),
        }
    }

    pub(super) fn cancel_requests(&mut self) {
        for (key, open) in std::mem::take(&mut self.requests) {
            self.respond(&open, None, Value::Null);
            self.out.push(Output::Withdraw { key });
        }
    }

    /// With no option of this kind, the request is cancelled. Of several, the last is the one that gives least.
    fn respond(&mut self, open: &OpenRequest, kind: Option<&str>, answers: Value) {
        let option =
            open.options.list().iter().rfind(|option| kind.is_some_and(|kind| option["kind"] == kind));
        let mut result = match option {
            Some(option) => json!({ "outcome": { "outcome": "selected", "optionId": option["optionId"] } }),
            None => json!({ "outcome": { "outcome": "cancelled" } }),
        };
        if !answers.is_null() {
            result["answers"] = answers;
        }
        if option.is_none() && kind == Some("allow_once") {
            let text = format!(
                "{} offered no way to allow this only once, so it was cancelled. Do this step in its terminal.",
                self.driver.vendor.name
            );
            self.out.notice(None, Level::Warning, text);
        }
        self.out.write(json!({ "jsonrpc": "2.0", "id": open.id, "result": result }));
    }
}
