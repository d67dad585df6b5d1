//! OpenAI's Responses API, as Codex uses it.
//!
//! Codex offers some models its tools directly, and the others one `exec` tool that calls them from
//! JavaScript. A step takes whichever route the request offers.

use axum::http::HeaderMap;
use serde_json::{Value, json};

use crate::{
    Model, Purpose, Received, Step, Verdict,
    script::{Chunk, DENIAL, list, pieces, texts},
};

pub fn read(body: Value, headers: &HeaderMap) -> Received {
    let input = list(&body["input"]);
    let prompts =
        input.iter().filter(|item| item["role"] == "user").flat_map(|item| texts(&item["content"])).collect();
    let results = input.iter().filter_map(|item| item.get("output")).map(|o| texts(o).join("\n")).collect();
    let purpose = if headers.get("x-openai-subagent").is_some_and(|name| name == "guardian") {
        Purpose::Review
    } else if offered(&body).is_empty() || body["text"]["format"]["schema"].is_object() {
        Purpose::Side
    } else {
        Purpose::Turn
    };
    Received { purpose, prompts, results, body }
}

pub fn error(message: &str) -> Value {
    json!({ "error": { "type": "scripted_error", "message": message } })
}

pub fn review(verdict: Verdict) -> Value {
    match verdict {
        Verdict::Allow => json!({ "outcome": "allow" }),
        Verdict::Deny => json!({ "outcome": "deny", "risk_level": "high", "rationale": DENIAL }),
    }
}

pub fn stream(model: &Model, request: &Value, steps: &[Step]) -> Vec<Chunk> {
    let id = model.id("resp");
    let mut chunks = vec![Chunk::Event(json!({ "type": "response.created", "response": { "id": id } }))];
    for step in steps {
        let (opening, item) = output(model, request, step);
        chunks.extend(opening.into_iter().map(Chunk::Event));
        if let Step::Hold { name } | Step::Say { hold: Some(name), .. } = step {
            chunks.push(Chunk::Hold(name.clone()));
        }
        chunks.extend(
            item.map(|item| Chunk::Event(json!({ "type": "response.output_item.done", "item": item }))),
        );
    }
    let usage = json!({ "input_tokens": 100, "output_tokens": 20, "total_tokens": 120 });
    let end = json!({ "type": "response.completed", "response": { "id": id, "usage": usage } });
    chunks.push(Chunk::Event(end));
    chunks
}

/// The events that stream a step, and its finished item.
fn output(model: &Model, request: &Value, step: &Step) -> (Vec<Value>, Option<Value>) {
    let added = |item: Value| json!({ "type": "response.output_item.added", "item": item });
    let call = |name, input| (Vec::new(), Some(call(model, request, name, input)));
    match step {
        Step::Say { text, .. } => {
            let id = model.id("msg");
            let item =
                |content| json!({ "type": "message", "role": "assistant", "id": id, "content": content });
            let mut events = vec![added(item(json!([])))];
            events.extend(
                pieces(text).into_iter().map(
                    |piece| json!({ "type": "response.output_text.delta", "item_id": id, "delta": piece }),
                ),
            );
            (events, Some(item(json!([{ "type": "output_text", "text": text }]))))
        }
        Step::Think { text } => {
            let id = model.id("rs");
            let item = |summary| json!({ "type": "reasoning", "id": id, "summary": summary });
            let kind = "response.reasoning_summary_text.delta";
            let delta = |piece| json!({ "type": kind, "item_id": id, "summary_index": 0, "delta": piece });
            let mut events = vec![added(item(json!([])))];
            events.extend(pieces(text).into_iter().map(delta));
            (events, Some(item(json!([{ "type": "summary_text", "text": text }]))))
        }
        Step::Run { command, escalate } => {
            // A login shell would replace the PATH that the agent was given.
            let mut input = json!({ "cmd": command, "login": false });
            if *escalate {
                input["sandbox_permissions"] = "require_escalated".into();
                input["justification"] = "This has to run outside the sandbox.".into();
            }
            call("exec_command", input)
        }
        Step::Write { path, content } => {
            call("apply_patch", patch(&format!("*** Add File: {path}\n{}", marked('+', content))))
        }
        Step::Edit { path, old, new } => {
            let hunk = marked('-', old) + &marked('+', new);
            call("apply_patch", patch(&format!("*** Update File: {path}\n@@\n{hunk}")))
        }
        Step::Tool { name, input } => call(name, input.clone()),
        Step::Hold { .. } | Step::Fail { .. } => (Vec::new(), None),
    }
}

fn patch(change: &str) -> Value {
    format!("*** Begin Patch\n{change}*** End Patch\n").into()
}

fn marked(mark: char, text: &str) -> String {
    text.lines().map(|line| format!("{mark}{line}\n")).collect()
}

/// Text is the input of a free-form tool; anything else is a function's arguments.
fn call(model: &Model, request: &Value, name: &str, input: Value) -> Value {
    let offered = offered(request);
    let find = |name: &str| offered.iter().find(|tool| tool.name == name);
    let (tool, input) = match (find(name), find("exec")) {
        (None, _) if let Some((namespace, name)) = name.split_once('.') => {
            (Tool { namespace: Some(namespace), name }, input)
        }
        (None, Some(exec)) => (*exec, format!("text(await tools.{name}({input}))").into()),
        (tool, _) => (tool.copied().unwrap_or(Tool { namespace: None, name }), input),
    };
    let mut item = match input {
        Value::String(input) => json!({ "type": "custom_tool_call", "input": input }),
        arguments => json!({ "type": "function_call", "arguments": arguments.to_string() }),
    };
    item["call_id"] = model.id("call").into();
    item["name"] = tool.name.into();
    if let Some(namespace) = tool.namespace {
        item["namespace"] = namespace.into();
    }
    item
}

#[derive(Clone, Copy)]
struct Tool<'a> {
    namespace: Option<&'a str>,
    name: &'a str,
}

/// Tools are listed on the request or on an item of its input, alone or in namespaces.
fn offered(request: &Value) -> Vec<Tool<'_>> {
    let lists = [request].into_iter().chain(list(&request["input"]));
    let mut tools = Vec::new();
    for entry in lists.flat_map(|holder| list(&holder["tools"])) {
        let (namespace, members) = match entry["tools"].as_array() {
            Some(members) => (entry["name"].as_str(), members.as_slice()),
            None => (None, std::slice::from_ref(entry)),
        };
        tools
            .extend(members.iter().filter_map(|tool| Some(Tool { namespace, name: tool["name"].as_str()? })));
    }
    tools
}
