//! What Codex asks of a person, and their answers. No answer here ever saves a rule.

use std::collections::BTreeMap;

use reins_gate::denial;
use reins_types::chat::{Action, Answer, Level, Question, QuestionOption, Request};
use serde_json::{Map, Value, json};

use super::{CodexChat, RpcRequest, actions};
use crate::{Output, form::Form, json::Json};

#[derive(Default)]
pub struct Requests {
    open: BTreeMap<String, Open>,
}

enum Open {
    /// Codex waits for the reply to this id.
    Waiting {
        id: Value,
        reply: Reply,
        from_subagent: bool,
    },
    /// Questions that the model left and went on. Their answer is a message.
    Questions(Vec<String>),
    Plan,
}

enum Reply {
    Decision,
    Permissions(Value),
    /// The ids of the questions.
    Answers(Vec<String>),
    Form(Form),
    McpTool,
}

impl CodexChat {
    pub(super) fn request(&mut self, id: &Value, method: &str, params: &Value) {
        let reason = params["reason"].some_text();
        let approval = |action, reason, scope: Option<&str>| Request::Approval {
            action,
            reason,
            session_scope: scope.map(String::from),
            rules: vec![],
        };
        let announced = self.running.get(params["itemId"].text()).and_then(|call| call.action.clone());
        // Allowing a host, or more access, is not allowing the call.
        let is_plain =
            matches!(method, "item/commandExecution/requestApproval" | "item/fileChange/requestApproval")
                && params["networkApprovalContext"].is_null();
        let mut call = params["itemId"].some_text().filter(|_| is_plain);
        let (reply, request) = match (method, announced) {
            ("item/commandExecution/requestApproval", _) => (Reply::Decision, command_approval(params)),
            ("item/fileChange/requestApproval", Some(action)) => {
                // With a root, "for this session" would cover a whole folder.
                let scope = params["grantRoot"].is_null().then_some("changes to these files");
                (Reply::Decision, approval(action, reason, scope))
            }
            ("item/permissions/requestApproval", _) => {
                let action = Action::Other {
                    name: "More access for this turn".into(),
                    fields: params["permissions"].fields(),
                };
                (
                    Reply::Permissions(params["permissions"].clone()),
                    approval(action, reason, Some("this access")),
                )
            }
            ("item/tool/requestUserInput", _) => {
                let asked = params["questions"].list();
                let ids = asked.iter().map(|question| question["id"].text().to_owned()).collect();
                (Reply::Answers(ids), Request::Questions { questions: asked.iter().map(question).collect() })
            }
            ("mcpServer/elicitation/request", _)
                if params["_meta"]["codex_approval_kind"] == "mcp_tool_call" =>
            {
                let (server, meta) = (params["serverName"].text(), &params["_meta"]);
                let tool = meta["tool_name"].as_str();
                let action = actions::mcp(server, tool.unwrap_or_default(), &meta["tool_params"]);
                let running =
                    self.running.iter().find(|(_, running)| running.action.as_ref() == Some(&action));
                call = running.map(|(id, _)| id.clone());
                (Reply::McpTool, approval(action, params["message"].some_text(), None))
            }
            ("mcpServer/elicitation/request", _) if matches!(params["mode"].text(), "form" | "url") => {
                let (server, message) = (params["serverName"].text(), params["message"].text());
                let (form, request) =
                    Form::read(server, message, params["url"].some_text(), &params["requestedSchema"]);
                (Reply::Form(form), request)
            }
            // Also a change to files that were never named: nobody can judge that.
            _ => {
                self.out.unknown(None, &format!("Refused request: {method}"), params);
                let error = json!({ "code": -32601, "message": "Reins does not support this request." });
                return self.out.write(json!({ "id": id, "error": error }));
            }
        };
        let thread = params["threadId"].text();
        let open = Open::Waiting { id: id.clone(), reply, from_subagent: thread != self.thread };
        let (key, parent) = (key(id), self.parent(thread));
        self.requests.open.insert(key.clone(), open);
        self.out.push(Output::Ask { key, parent, request, call });
    }

    pub(super) fn ask_without_waiting(&mut self, asked: &[Value], parent: Option<String>) {
        let questions: Vec<_> = asked.iter().map(question).collect();
        let open = Open::Questions(questions.iter().map(|question| question.text.clone()).collect());
        let key = self.out.key();
        self.ask(key, parent, Request::Questions { questions }, open);
    }

    pub(super) fn ask_about_plan(&mut self, plan: String) {
        let key = self.out.key();
        self.ask(key, None, Request::PlanReview { plan }, Open::Plan);
    }

    fn ask(&mut self, key: String, parent: Option<String>, request: Request, open: Open) {
        self.requests.open.insert(key.clone(), open);
        self.out.push(Output::Ask { key, parent, request, call: None });
    }

    pub(super) fn withdraw(&mut self, id: &Value) {
        if let Some((key, _)) = self.requests.open.remove_entry(&key(id)) {
            self.out.push(Output::Withdraw { key });
        }
    }

    /// A new message takes the place of an answer that nothing is waiting for.
    pub(super) fn withdraw_unawaited(&mut self) {
        for (key, _) in self.requests.open.extract_if(.., |_, open| !matches!(open, Open::Waiting { .. })) {
            self.out.push(Output::Withdraw { key });
        }
    }

    pub(super) fn answer(&mut self, key: &str, answer: &Answer) {
        let note = match answer {
            Answer::Deny { note } => note.as_deref().filter(|note| !note.trim().is_empty()),
            Answer::AllowOnce
            | Answer::AllowAlways { .. }
            | Answer::AllowSession
            | Answer::Replies { .. } => None,
        };
        match (self.requests.open.remove(key), answer) {
            (Some(Open::Waiting { id, reply, from_subagent }), answer) => {
                let reply = json!({ "id": id, "result": self.result(reply, answer) });
                // Codex lets no client write to a subagent, so its note goes to the agent that directs it.
                let whose = if from_subagent { "A subagent of yours asked for permission. " } else { "" };
                match note {
                    Some(_) => self.add_note(&format!("{whose}{}", denial(note)), Some(reply)),
                    None => self.out.write(reply),
                }
            }
            (Some(Open::Questions(questions)), Answer::Replies { replies }) => {
                let pair = |(question, words): (&String, &Vec<String>)| {
                    format!("> {question}\n{}", words.join(", "))
                };
                self.send_answer(&questions.iter().zip(replies).map(pair).collect::<Vec<_>>().join("\n\n"));
            }
            (Some(Open::Plan), Answer::AllowOnce) => {
                self.planning = false;
                self.settle();
                self.send_answer("The plan is approved. Carry it out.");
            }
            // A note on a plan asks for another; one on questions can wait for the model's next step.
            (Some(Open::Plan), _) if note.is_some() => self.send_answer(&denial(note)),
            (Some(Open::Questions(_)), _) if note.is_some() => self.add_note(&denial(note), None),
            (None | Some(Open::Plan | Open::Questions(_)), _) => {}
        }
    }

    fn result(&mut self, reply: Reply, answer: &Answer) -> Value {
        match (reply, answer) {
            (Reply::Decision, Answer::AllowOnce | Answer::AllowAlways { .. }) => {
                json!({ "decision": "accept" })
            }
            (Reply::Decision, Answer::AllowSession) => json!({ "decision": "acceptForSession" }),
            (Reply::Decision, Answer::Deny { .. } | Answer::Replies { .. }) => {
                json!({ "decision": "decline" })
            }
            (Reply::Permissions(asked), Answer::AllowOnce | Answer::AllowAlways { .. }) => {
                json!({ "permissions": asked, "scope": "turn" })
            }
            (Reply::Permissions(asked), Answer::AllowSession) => {
                json!({ "permissions": asked, "scope": "session" })
            }
            (Reply::Permissions(_), Answer::Deny { .. } | Answer::Replies { .. }) => {
                json!({ "permissions": {}, "scope": "turn" })
            }
            (Reply::Answers(ids), Answer::Replies { replies }) => {
                let answers = ids.into_iter().zip(replies.iter().map(|words| json!({ "answers": words })));
                json!({ "answers": answers.collect::<Map<_, _>>() })
            }
            (
                Reply::Answers(_),
                Answer::AllowOnce | Answer::AllowAlways { .. } | Answer::AllowSession | Answer::Deny { .. },
            ) => {
                json!({ "answers": {} })
            }
            (Reply::Form(form), answer) => form.reply(answer),
            (Reply::McpTool, Answer::AllowOnce | Answer::AllowAlways { .. } | Answer::AllowSession) => {
                json!({ "action": "accept", "content": {} })
            }
            (Reply::McpTool, Answer::Deny { .. } | Answer::Replies { .. }) => {
                json!({ "action": "decline" })
            }
        }
    }

    /// A decision has no room for words, so they are added to the conversation just ahead of it.
    pub(super) fn add_note(&mut self, text: &str, denial: Option<Value>) {
        let item =
            json!({ "type": "message", "role": "user", "content": [{ "type": "input_text", "text": text }] });
        self.send_request(
            RpcRequest::Note(denial),
            "thread/inject_items",
            json!({ "threadId": self.thread, "items": [item] }),
        );
    }

    pub(super) fn note_given(&mut self, denial: Option<Value>, error: Option<&str>) {
        if let Some(denial) = denial {
            self.out.write(denial);
        }
        if let Some(error) = error {
            self.out.notice(
                None,
                Level::Warning,
                format!("Your words did not reach Codex ({error}). Send them as a message."),
            );
        }
    }
}

fn key(id: &Value) -> String {
    format!("request {id}")
}

fn command_approval(params: &Value) -> Request {
    let host = params["networkApprovalContext"]["host"].as_str();
    let more = &params["additionalPermissions"];
    let reasons = [
        params["reason"].some_text(),
        actions::unusual_shell(params["command"].text()).map(|shell| format!("It would be run by {shell}.")),
        host.map(|host| format!("It would reach {host}.")),
        (params["kind"] == "writeStdin")
            .then(|| "This would be typed into a program that is already running.".into()),
        more.is_object().then(|| format!("It would also get this access: {more}")),
    ];
    let reason = reasons.into_iter().flatten().collect::<Vec<_>>().join(" ");
    let scope = match params["kind"].as_str() {
        _ if host.is_some() => Some("this host"),
        None | Some("command") => Some("this exact command"),
        Some(_) => None,
    };
    Request::Approval {
        action: actions::command(params),
        reason: Some(reason).filter(|reason| !reason.is_empty()),
        session_scope: scope.map(String::from),
        rules: vec![],
    }
}

/// Reads both kinds: one that Codex waits for, and one with only a title and plain options.
pub fn question(question: &Value) -> Question {
    let option = |option: &Value| QuestionOption {
        label: option.get("label").unwrap_or(option).text().into(),
        description: option["description"].text().into(),
    };
    Question {
        header: question["header"].text().into(),
        text: question.get("question").unwrap_or(&question["title"]).text().into(),
        multiple: false,
        options: question["options"].list().iter().map(option).collect(),
    }
}
