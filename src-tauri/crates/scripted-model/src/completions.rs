//! OpenAI's chat completions API, as Pi, Qwen Code and Copilot use it. A reply comes in one piece, after its holds.

use serde_json::{Value, json};

use crate::{
    Model, Purpose, Received, Step, Verdict,
    script::{Chunk, DENIAL, list, offered_call, texts},
};

/// The one tool of a request that wants its answer as JSON.
const ANSWER_TOOL: &str = "respond_in_schema";

pub fn read(body: Value) -> Received {
    let from =
        |role: &'static str| list(&body["messages"]).iter().filter(move |message| message["role"] == role);
    let prompts = from("user").flat_map(|message| texts(&message["content"])).collect();
    let results = from("tool").map(|message| texts(&message["content"]).join("\n")).collect();
    let purpose = match list(&body["tools"]) {
        [] => Purpose::Side,
        [only] if only["function"]["parameters"]["properties"].get("shouldBlock").is_some() => {
            Purpose::Review
        }
        [only] if only["function"]["name"] == ANSWER_TOOL => Purpose::Side,
        _ => Purpose::Turn,
    };
    Received { purpose, prompts, results, body }
}

/// Qwen Code's reviewer asks for a verdict, and for the reason too if that is a refusal.
pub fn review(request: &Value, verdict: Verdict) -> Step {
    let mut input = json!({ "shouldBlock": verdict == Verdict::Deny });
    if request["tools"][0]["function"]["parameters"]["properties"].get("reason").is_some() {
        (input["thinking"], input["reason"]) = ("".into(), DENIAL.into());
    }
    Step::Tool { name: ANSWER_TOOL.into(), input }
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
    for step in steps {
        if let Step::Think { text } = step {
            message["reasoning_content"] = text.as_str().into();
        }
    }
    let tools = list(&request["tools"]).iter().map(|tool| &tool["function"]);
    let tools = Vec::from_iter(tools.map(|tool| (&tool["name"], &tool["parameters"])));
    let calls = steps.iter().filter_map(|step| offered_call(&tools, step)).enumerate().map(
        |(index, (name, input))| {
            let function = json!({ "name": name, "arguments": input.to_string() });
            json!({ "index": index, "id": model.id("call"), "type": "function", "function": function })
        },
    );
    match Vec::from_iter(calls) {
        calls if calls.is_empty() => (message, "stop"),
        calls => {
            message["tool_calls"] = calls.into();
            (message, "tool_calls")
        }
    }
}
