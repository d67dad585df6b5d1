//! Anthropic's Messages API, as Claude Code and OpenCode use it.

use serde_json::{Map, Value, json};

use crate::{
    Model, Purpose, Received, Step, Verdict,
    script::{Chunk, DENIAL, list, offered_call, pieces, texts},
};

pub fn read(body: Value) -> Received {
    let from_user = || list(&body["messages"]).iter().filter(|message| message["role"] == "user");
    let prompts = from_user().flat_map(|message| texts(&message["content"])).collect();
    let results = from_user()
        .flat_map(|message| list(&message["content"]))
        .filter(|part| part["type"] == "tool_result")
        .map(|part| texts(&part["content"]).join("\n"))
        .collect();
    // Titles, summaries and checks of a model's name are offered none of the agent's own tools.
    let has_tools = list(&body["tools"]).iter().any(|tool| tool["input_schema"].is_object());
    let purpose = if has_tools { Purpose::Turn } else { Purpose::Side };
    Received { purpose, prompts, results, body }
}

pub fn error(status: u16, message: &str) -> Value {
    let kind = match status {
        401 => "authentication_error",
        429 => "rate_limit_error",
        500.. => "api_error",
        _ => "invalid_request_error",
    };
    json!({ "type": "error", "error": { "type": kind, "message": message } })
}

/// The reply to a request that did not ask for a stream.
pub fn whole(model: &Model, request: &Value, steps: &[Step]) -> Value {
    let content: Vec<_> = steps.iter().filter_map(|step| block(model, request, step)).collect();
    let mut message = message(model, request);
    message.extend(ending(model, request, &content));
    message.insert("content".into(), content.into());
    message.into()
}

pub fn stream(model: &Model, request: &Value, steps: &[Step]) -> Vec<Chunk> {
    let start = json!({ "type": "message_start", "message": message(model, request) });
    let mut chunks = vec![Chunk::Event(start)];
    let mut content = Vec::new();
    for step in steps {
        let index = content.len();
        let block = block(model, request, step);
        if let Some(block) = &block {
            let (empty, deltas) = split(block);
            let start = json!({ "type": "content_block_start", "index": index, "content_block": empty });
            chunks.push(Chunk::Event(start));
            chunks.extend(deltas.into_iter().map(|delta| {
                Chunk::Event(json!({ "type": "content_block_delta", "index": index, "delta": delta }))
            }));
        }
        if let Step::Hold { name } | Step::Say { hold: Some(name), .. } = step {
            chunks.push(Chunk::Hold(name.clone()));
        }
        if let Some(block) = block {
            chunks.push(Chunk::Event(json!({ "type": "content_block_stop", "index": index })));
            content.push(block);
        }
    }
    let delta = ending(model, request, &content);
    let end = json!({ "type": "message_delta", "delta": delta, "usage": { "output_tokens": 20 } });
    chunks.extend([end, json!({ "type": "message_stop" })].map(Chunk::Event));
    chunks
}

fn message(model: &Model, request: &Value) -> Map<String, Value> {
    Map::from_iter([
        ("id".into(), model.id("msg").into()),
        ("type".into(), "message".into()),
        ("role".into(), "assistant".into()),
        ("model".into(), request["model"].clone()),
        ("content".into(), json!([])),
        ("usage".into(), json!({ "input_tokens": 100, "output_tokens": 1 })),
    ])
}

fn block(model: &Model, request: &Value, step: &Step) -> Option<Value> {
    let call = |name: &str, input| json!({ "type": "tool_use", "id": model.id("toolu"), "name": name, "input": input });
    let tools =
        Vec::from_iter(list(&request["tools"]).iter().map(|tool| (&tool["name"], &tool["input_schema"])));
    if let Some((name, input)) = offered_call(&tools, step) {
        return Some(call(&name, input));
    }
    // Claude Code's own names, which a script may also use where they are not offered.
    Some(match step {
        Step::Say { text, .. } => json!({ "type": "text", "text": text }),
        Step::Think { text } => json!({ "type": "thinking", "thinking": text, "signature": "scripted" }),
        Step::Run { command, .. } => call("Bash", json!({ "command": command })),
        Step::Write { path, content } => call("Write", json!({ "file_path": path, "content": content })),
        Step::Edit { path, old, new } => {
            call("Edit", json!({ "file_path": path, "old_string": old, "new_string": new }))
        }
        Step::Tool { .. } | Step::Hold { .. } | Step::Fail { .. } => return None,
    })
}

/// A block as it opens, and the deltas that fill it.
fn split(block: &Value) -> (Value, Vec<Value>) {
    let deltas = |kind: &str, key: &str, text: &str| -> Vec<Value> {
        pieces(text).into_iter().map(|piece| json!({ "type": kind, key: piece })).collect()
    };
    if let Some(text) = block["text"].as_str() {
        (json!({ "type": "text", "text": "" }), deltas("text_delta", "text", text))
    } else if let Some(text) = block["thinking"].as_str() {
        let mut deltas = deltas("thinking_delta", "thinking", text);
        deltas.push(json!({ "type": "signature_delta", "signature": block["signature"] }));
        (json!({ "type": "thinking", "thinking": "", "signature": "" }), deltas)
    } else {
        let empty = json!({ "type": "tool_use", "id": block["id"], "name": block["name"], "input": {} });
        (empty, deltas("input_json_delta", "partial_json", &block["input"].to_string()))
    }
}

/// Why the message ends and, in auto mode, the reviewer's verdict on each of its calls.
fn ending(model: &Model, request: &Value, content: &[Value]) -> Map<String, Value> {
    let verdict = match model.verdict() {
        Verdict::Allow => json!({ "type": "evaluated", "outcome": "not_flagged" }),
        Verdict::Deny => json!({ "type": "evaluated", "outcome": "flagged", "explanation": DENIAL }),
    };
    let calls: Map<_, _> = content
        .iter()
        .filter_map(|block| block["id"].as_str())
        .map(|id| (id.into(), verdict.clone()))
        .collect();
    let reason = if calls.is_empty() { "end_turn" } else { "tool_use" };
    let mut ending = Map::from_iter([("stop_reason".into(), reason.into())]);
    if !list(&request["safeguards"]).is_empty() {
        let status = json!({ "type": "available", "tool_uses": calls });
        ending
            .insert("safeguard_results".into(), json!([{ "type": "dangerous_tool_use", "status": status }]));
    }
    ending
}
