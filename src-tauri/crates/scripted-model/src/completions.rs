//! OpenAI's chat completions API, as Pi, Qwen Code and Copilot use it. A reply comes in one piece, after its holds.
//!
//! These agents' tools differ in their names alone, so a step takes whichever the request offers.

use serde_json::{Map, Value, json};

use crate::{
    Model, Purpose, Received, Step,
    script::{Chunk, list, texts},
};

pub fn read(body: Value) -> Received {
    let from =
        |role: &'static str| list(&body["messages"]).iter().filter(move |message| message["role"] == role);
    let prompts = from("user").flat_map(|message| texts(&message["content"])).collect();
    let results = from("tool").map(|message| texts(&message["content"]).join("\n")).collect();
    let purpose = if list(&body["tools"]).is_empty() { Purpose::Side } else { Purpose::Turn };
    Received { purpose, prompts, results, body }
}

pub fn whole(model: &Model, request: &Value, steps: &[Step]) -> Value {
    let (message, reason) = message(model, request, steps);
    answer(request, "chat.completion", json!({ "index": 0, "message": message, "finish_reason": reason }))
}

pub fn stream(model: &Model, request: &Value, steps: &[Step]) -> Vec<Chunk> {
    let (message, reason) = message(model, request, steps);
    let choices = [
        json!({ "index": 0, "delta": message, "finish_reason": null }),
        json!({ "index": 0, "delta": {}, "finish_reason": reason }),
    ];
    choices.map(|choice| Chunk::Event(answer(request, "chat.completion.chunk", choice))).into()
}

fn answer(request: &Value, object: &str, choice: Value) -> Value {
    let usage = json!({ "prompt_tokens": 100, "completion_tokens": 20, "total_tokens": 120 });
    json!({ "id": "scripted", "object": object, "created": 1, "model": request["model"], "choices": [choice], "usage": usage })
}

/// The message, and why it ends.
fn message(model: &Model, request: &Value, steps: &[Step]) -> (Value, &'static str) {
    let said = steps
        .iter()
        .filter_map(|step| if let Step::Say { text, .. } = step { Some(text.as_str()) } else { None });
    let mut message = json!({ "role": "assistant", "content": String::from_iter(said) });
    let calls =
        steps.iter().filter_map(|step| call(request, step)).enumerate().map(|(index, (name, input))| {
            let function = json!({ "name": name, "arguments": input.to_string() });
            json!({ "index": index, "id": model.id("call"), "type": "function", "function": function })
        });
    match Vec::from_iter(calls) {
        calls if calls.is_empty() => (message, "stop"),
        calls => {
            message["tool_calls"] = calls.into();
            (message, "tool_calls")
        }
    }
}

fn call(request: &Value, step: &Step) -> Option<(String, Value)> {
    // The first of these tools that is offered, with those of the fields that it has.
    let offered = |names: [&str; 3], fields: Value| {
        let tools = list(&request["tools"]).iter().map(|tool| &tool["function"]);
        let tool = tools.into_iter().find(|tool| names.iter().any(|name| tool["name"] == *name))?;
        let known = fields
            .as_object()?
            .iter()
            .filter(|(name, _)| tool["parameters"]["properties"].get(name).is_some());
        let input = Map::from_iter(known.map(|(name, value)| (name.clone(), value.clone())));
        Some((tool["name"].as_str()?.to_owned(), input.into()))
    };
    match step {
        Step::Run { command, .. } => offered(
            ["bash", "run_shell_command", "shell"],
            json!({ "command": command, "description": "Runs it", "is_background": false }),
        ),
        Step::Write { path, content } => offered(
            ["write", "write_file", "create"],
            json!({ "path": path, "file_path": path, "content": content, "file_text": content }),
        ),
        Step::Edit { path, old, new } => offered(
            ["edit", "edit_file", "replace"],
            json!({
                "path": path, "file_path": path, "old_string": old, "new_string": new, "old_str": old, "new_str": new,
                "edits": [{ "oldText": old, "newText": new }],
            }),
        ),
        Step::Tool { name, input } => Some((name.clone(), input.clone())),
        Step::Say { .. } | Step::Think { .. } | Step::Hold { .. } | Step::Fail { .. } => None,
    }
}
