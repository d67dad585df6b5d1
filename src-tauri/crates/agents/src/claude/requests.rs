//! What Claude Code asks of a person, and their answers.
//!
//! The gate remembers "for this session" and "always". Neither is ever sent as a rule or as one of Claude
//! Code's own suggestions: a `*` in a command would become a wildcard, and the suggestions write settings
//! files or switch the mode.

use std::collections::HashMap;

use reins_gate::{Ruling, ToolCall, denial};
use reins_types::chat::{Answer, Request};
use serde_json::{Map, Value, json};

use super::{ClaudeChat, hook, tools};
use crate::{
    Output,
    form::{self, Form},
    json::Json,
};

#[derive(Default)]
pub struct Requests {
    open: HashMap<String, Open>,
}

enum Open {
    Tool {
        call: String,
        input: Value,
    },
    Form(Form),
    /// With its input.
    Hook(Value),
}

impl ClaudeChat {
    pub(super) fn request(&mut self, message: &Value) {
        let (id, request) = (message["request_id"].text(), &message["request"]);
        match request["subtype"].text() {
            "can_use_tool" => self.can_use_tool(id, request),
            "hook_callback" => {
                self.requests.open.insert(id.to_owned(), Open::Hook(request["input"].clone()));
                self.out.push(Output::Hook { key: id.to_owned(), input: hook::read(&request["input"]) });
            }
            "elicitation" => {
                let (server, text) = (request["mcp_server_name"].text(), request["message"].text());
                let (form, request) =
                    Form::read(server, text, request["url"].some_text(), &request["requested_schema"]);
                self.requests.open.insert(id.to_owned(), Open::Form(form));
                self.out.push(Output::Ask { key: id.to_owned(), parent: None, request, call: None });
            }
            other => {
                self.out.unknown(None, &format!("Refused request: {other}"), request);
                let error = "Reins does not support this request.";
                let response =
                    json!({ "subtype": "error", "request_id": message["request_id"], "error": error });
                self.out.write(json!({ "type": "control_response", "response": response }));
            }
        }
    }

    fn can_use_tool(&mut self, id: &str, asked: &Value) {
        let (name, input, call) = (asked["tool_name"].text(), &asked["input"], asked["tool_use_id"].text());
        let each_time = asked["requires_user_interaction"] == true;
        let request = question(name, input).unwrap_or_else(|| Request::Approval {
            action: tools::action(name, input),
            reason: reason(asked),
            session_scope: None,
            rules: vec![],
        });
        self.requests.open.insert(id.to_owned(), Open::Tool { call: call.into(), input: input.clone() });
        let call =
            Some(call.to_owned()).filter(|_| !each_time || !matches!(request, Request::Approval { .. }));
        self.out.push(Output::Ask {
            key: id.to_owned(),
            parent: self.transcript.parent_of(asked),
            request,
            call,
        });
    }

    pub(super) fn ruled(&mut self, id: &str, call: &ToolCall, ruling: &Ruling) {
        let Some(Open::Hook(payload)) = self.requests.open.remove(id) else { return };
        if let (Ruling::Deny(_), Some(call)) = (ruling, &call.id) {
            self.transcript.deny(call);
        }
        self.respond(id, hook::reply(&payload, ruling));
    }

    pub(super) fn withdraw(&mut self, id: &str) {
        if self.requests.open.remove(id).is_some() {
            self.out.push(Output::Withdraw { key: id.to_owned() });
        }
    }

    pub(super) fn answer(&mut self, id: &str, answer: &Answer) {
        let response = match (self.requests.open.remove(id), answer) {
            (None | Some(Open::Hook(_)), _) => return,
            (Some(Open::Form(form)), answer) => form.reply(answer),
            (
                Some(Open::Tool { .. }),
                Answer::AllowOnce | Answer::AllowSession | Answer::AllowAlways { .. },
            ) => {
                json!({ "behavior": "allow" })
            }
            (Some(Open::Tool { call, .. }), Answer::Deny { note }) => {
                self.transcript.deny(&call);
                json!({ "behavior": "deny", "message": denial(note.as_deref()) })
            }
            (Some(Open::Tool { input, .. }), Answer::Replies { replies }) => {
                json!({ "behavior": "allow", "updatedInput": answered(&input, replies) })
            }
        };
        self.respond(id, response);
    }

    fn respond(&mut self, id: &str, response: Value) {
        let response = json!({ "subtype": "success", "request_id": id, "response": response });
        self.out.write(json!({ "type": "control_response", "response": response }));
    }
}

/// The request of a tool that is no action, but a question for the person.
pub fn question(tool: &str, input: &Value) -> Option<Request> {
    match tool {
        "AskUserQuestion" => Some(Request::Questions {
            questions: input["questions"].list().iter().map(form::question).collect(),
        }),
        "ExitPlanMode" => Some(Request::PlanReview {
            plan: input["plan"]
                .some_text()
                .unwrap_or_else(|| "Claude is ready to begin, and wrote no plan.".into()),
        }),
        _ => None,
    }
}

/// The input of `AskUserQuestion`, with the person's replies in it.
pub fn answered(input: &Value, replies: &[Vec<String>]) -> Value {
    let questions = input["questions"].list().iter().map(|question| question["question"].text().to_owned());
    let answers: Map<_, _> = questions.zip(replies.iter().map(|words| words.join(", ").into())).collect();
    json!({ "questions": input["questions"], "answers": answers })
}

/// What a call would do that its action does not show.
pub fn caveats(input: &Value) -> impl Iterator<Item = &'static str> {
    let unseen = [
        ("dangerouslyDisableSandbox", "It would run outside the sandbox."),
        ("replace_all", "Every occurrence in the file would be replaced."),
    ];
    unseen.into_iter().filter(|(name, _)| input[name] == true).map(|(_, text)| text)
}

fn reason(asked: &Value) -> Option<String> {
    let unchecked = (asked["auto_mode_unchecked"] == true).then_some("The reviewer could not check this.");
    // This one says no more than that it asks.
    let own = asked["decision_reason"].as_str().filter(|reason| *reason != "This command requires approval");
    let mut parts: Vec<_> = own.into_iter().chain(unchecked).collect();
    caveats(&asked["input"]).for_each(|caveat| parts.push(caveat));
    (!parts.is_empty()).then(|| parts.join(" "))
}
