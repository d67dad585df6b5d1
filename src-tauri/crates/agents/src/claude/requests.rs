//! What Claude Code asks of a person, and their answers.
//!
//! "For this session" is remembered here, and never sent as a rule or as one of Claude Code's own
//! suggestions: a `*` in a command would become a wildcard, and the suggestions write settings files or
//! switch the mode.

use std::collections::{HashMap, HashSet};

use reins_types::chat::{Answer, Question, QuestionOption, Request};
use serde_json::{Map, Value, json};

use super::{Claude, tools};
use crate::{Output, form::Form, json::Json, vendor::denial};

#[derive(Default)]
pub struct Requests {
    open: HashMap<String, Open>,
    grants: HashSet<String>,
}

enum Open {
    Tool { call: String, input: Value, grant: Option<String> },
    Form(Form),
}

impl Claude {
    pub(super) fn request(&mut self, message: &Value) {
        let (id, request) = (message["request_id"].text(), &message["request"]);
        match request["subtype"].text() {
            "can_use_tool" => self.can_use_tool(id, request),
            "elicitation" => {
                let (server, text) = (request["mcp_server_name"].text(), request["message"].text());
                let (form, request) =
                    Form::read(server, text, request["url"].some_text(), &request["requested_schema"]);
                self.ask(id, None, request, Open::Form(form));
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
        let (name, input) = (asked["tool_name"].text(), &asked["input"]);
        let mut grant = None;
        let request = match name {
            "AskUserQuestion" => {
                Request::Questions { questions: input["questions"].list().iter().map(question).collect() }
            }
            "ExitPlanMode" => Request::PlanReview {
                plan: input["plan"]
                    .some_text()
                    .unwrap_or_else(|| "Claude is ready to begin, and wrote no plan.".into()),
            },
            _ => {
                let each_time =
                    asked["suppress_always_allow_rule"] == true || asked["requires_user_interaction"] == true;
                let scope = session_scope(name, input).filter(|_| !each_time);
                if scope.as_ref().is_some_and(|(grant, _)| self.requests.grants.contains(grant)) {
                    return self.respond(id, json!({ "behavior": "allow" }));
                }
                let session_scope = scope.as_ref().map(|(_, covers)| (*covers).to_owned());
                grant = scope.map(|(grant, _)| grant);
                Request::Approval { action: tools::action(name, input), reason: reason(asked), session_scope }
            }
        };
        let open = Open::Tool { call: asked["tool_use_id"].text().into(), input: input.clone(), grant };
        self.ask(id, self.transcript.parent_of(asked), request, open);
    }

    fn ask(&mut self, id: &str, parent: Option<String>, request: Request, open: Open) {
        self.requests.open.insert(id.to_owned(), open);
        self.out.push(Output::Ask { key: id.to_owned(), parent, request });
    }

    pub(super) fn withdraw(&mut self, id: &str) {
        if self.requests.open.remove(id).is_some() {
            self.out.push(Output::Withdraw { key: id.to_owned() });
        }
    }

    pub(super) fn answer(&mut self, id: &str, answer: &Answer) {
        let response = match (self.requests.open.remove(id), answer) {
            (None, _) => return,
            (Some(Open::Form(form)), answer) => form.reply(answer),
            (Some(Open::Tool { .. }), Answer::AllowOnce) => json!({ "behavior": "allow" }),
            (Some(Open::Tool { grant, .. }), Answer::AllowSession) => {
                self.requests.grants.extend(grant);
                json!({ "behavior": "allow" })
            }
            (Some(Open::Tool { call, .. }), Answer::Deny { note }) => {
                self.transcript.deny(&call);
                json!({ "behavior": "deny", "message": denial(note.as_deref()) })
            }
            (Some(Open::Tool { input, .. }), Answer::Replies { replies }) => {
                let questions =
                    input["questions"].list().iter().map(|question| question["question"].text().to_owned());
                let answers: Map<_, _> =
                    questions.zip(replies.iter().map(|words| words.join(", ").into())).collect();
                json!({ "behavior": "allow", "updatedInput": { "questions": input["questions"], "answers": answers } })
            }
        };
        self.respond(id, response);
    }

    fn respond(&mut self, id: &str, response: Value) {
        let response = json!({ "subtype": "success", "request_id": id, "response": response });
        self.out.write(json!({ "type": "control_response", "response": response }));
    }
}

/// What later calls must have in common with this one to be allowed with it, and that in words.
fn session_scope(tool: &str, input: &Value) -> Option<(String, &'static str)> {
    let (same, covers) = match tool {
        "Bash" | "PowerShell" => {
            let reach = [&input["dangerouslyDisableSandbox"], &input["allowed_domains"]];
            (json!([tool, input["command"].as_str()?, reach]), "this exact command")
        }
        "Edit" | "Write" => (json!(["Edit", input["file_path"].as_str()?]), "changes to this file"),
        "Read" => (json!([tool, input["file_path"].as_str()?]), "reading this file"),
        "WebFetch" => (json!([tool, input["url"].as_str()?]), "this address"),
        "WebSearch" => (json!([tool]), "all web searches"),
        _ if tool.starts_with("mcp__") => (json!([tool]), "every call of this tool"),
        _ => return None,
    };
    Some((same.to_string(), covers))
}

/// Claude Code's own reason, and whatever the call would do that its action does not show.
fn reason(asked: &Value) -> Option<String> {
    let unseen = [
        (&asked["auto_mode_unchecked"], "The reviewer could not check this."),
        (&asked["input"]["dangerouslyDisableSandbox"], "It would run outside the sandbox."),
        (&asked["input"]["replace_all"], "Every occurrence in the file would be replaced."),
    ];
    let unseen = unseen.into_iter().filter(|(set, _)| **set == true).map(|(_, text)| text);
    let parts: Vec<_> = asked["decision_reason"].as_str().into_iter().chain(unseen).collect();
    (!parts.is_empty()).then(|| parts.join(" "))
}

fn question(question: &Value) -> Question {
    let option = |option: &Value| QuestionOption {
        label: option["label"].text().into(),
        description: option["description"].text().into(),
    };
    Question {
        header: question["header"].text().into(),
        text: question["question"].text().into(),
        multiple: question["multiSelect"] == true,
        options: question["options"].list().iter().map(option).collect(),
    }
}
