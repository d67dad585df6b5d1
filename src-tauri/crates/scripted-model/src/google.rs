//! Google's Gemini API, as the Gemini CLI uses it. A reply comes in one piece, after its holds.

use serde_json::{Value, json};

use crate::{
    Purpose, Received, Step,
    script::{list, texts},
};

pub fn read(body: Value) -> Received {
    let from_user = || list(&body["contents"]).iter().filter(|message| message["role"] == "user");
    let prompts = from_user().flat_map(|message| texts(&message["parts"])).collect();
    let results = from_user()
        .flat_map(|message| list(&message["parts"]))
        .filter_map(|part| Some(part.get("functionResponse")?["response"].to_string()))
        .collect();
    let purpose = if list(&body["tools"]).is_empty() { Purpose::Side } else { Purpose::Turn };
    Received { purpose, prompts, results, body }
}

pub fn error(status: u16, message: &str) -> Value {
    json!({ "error": { "code": status, "message": message } })
}

pub fn whole(steps: &[Step]) -> Value {
    let parts: Vec<_> = steps.iter().filter_map(part).collect();
    json!({
        "candidates": [{ "content": { "role": "model", "parts": parts }, "finishReason": "STOP" }],
        "usageMetadata": { "promptTokenCount": 100, "candidatesTokenCount": 20, "totalTokenCount": 120 },
    })
}

fn part(step: &Step) -> Option<Value> {
    let call = |name: &str, args| json!({ "functionCall": { "name": name, "args": args } });
    Some(match step {
        Step::Say { text, .. } => json!({ "text": text }),
        Step::Think { text } => json!({ "text": text, "thought": true }),
        Step::Run { command, .. } => call("run_shell_command", json!({ "command": command })),
        Step::Write { path, content } => call("write_file", json!({ "file_path": path, "content": content })),
        Step::Edit { path, old, new } => call(
            "replace",
            json!({ "file_path": path, "instruction": "Edit", "old_string": old, "new_string": new }),
        ),
        Step::Tool { name, input } => call(name, input.clone()),
        Step::Hold { .. } | Step::Fail { .. } => return None,
    })
}
