//! What a script can make the model do, in terms that fit every vendor.

use serde::Deserialize;
use serde_json::{Map, Value, json};

/// What the model says when no reply is waiting.
pub const DONE: &str = "Done.";

/// The answer to one request.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Reply {
    pub steps: Vec<Step>,
    /// Keeps the reply for a conversation with this text in one of its prompts, such as a subagent's.
    pub when: Option<String>,
}

impl From<Step> for Reply {
    fn from(step: Step) -> Self {
        Self { steps: vec![step], when: None }
    }
}

#[derive(Debug, Clone, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
pub enum Step {
    /// Streamed in pieces. With `hold`, the message stays unfinished until that hold is released.
    Say {
        text: String,
        hold: Option<String>,
    },
    Think {
        text: String,
    },
    /// With `escalate`, Codex asks to leave its sandbox for the command.
    Run {
        command: String,
        #[serde(default)]
        escalate: bool,
    },
    Write {
        path: String,
        content: String,
    },
    /// `old` and `new` are whole lines. Claude Code wants the file read first.
    Edit {
        path: String,
        old: String,
        new: String,
    },
    /// A tool by the agent's own name for it. One that Codex has but does not list is `namespace.name`.
    Tool {
        name: String,
        input: Value,
    },
    /// The rest of the reply waits until this name is released.
    Hold {
        name: String,
    },
    /// The whole request is refused with this HTTP status, after any holds that come before.
    Fail {
        status: u16,
        message: String,
    },
}

impl Step {
    pub fn say(text: impl Into<String>) -> Self {
        Self::Say { text: text.into(), hold: None }
    }
}

/// What the agents' own reviewers decide about each action.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    #[default]
    Allow,
    Deny,
}

pub(crate) const DENIAL: &str = "The scripted reviewer denies this.";

/// One part of a streamed reply.
pub(crate) enum Chunk {
    Event(Value),
    Hold(String),
}

/// A step as a tool's name and input. Agents' tools differ in their names alone, so it takes whichever of `tools` fits.
/// Each of those is a name and a schema.
pub(crate) fn offered_call(tools: &[(&Value, &Value)], step: &Step) -> Option<(String, Value)> {
    let offered = |names: &str, fields: Value| {
        let (name, schema) = tools.iter().find(|(name, _)| names.split(' ').any(|wanted| *name == wanted))?;
        let known = fields.as_object()?.iter().filter(|(field, _)| schema["properties"].get(field).is_some());
        let input = Map::from_iter(known.map(|(field, value)| (field.clone(), value.clone())));
        Some((name.as_str()?.to_owned(), input.into()))
    };
    match step {
        Step::Run { command, .. } => offered(
            "bash run_shell_command shell",
            json!({ "command": command, "description": "Runs it", "is_background": false }),
        ),
        Step::Write { path, content } => offered(
            "write write_file create",
            json!({ "path": path, "file_path": path, "filePath": path, "content": content, "file_text": content }),
        ),
        Step::Edit { path, old, new } => offered(
            "edit edit_file replace",
            json!({
                "path": path, "file_path": path, "filePath": path, "old_string": old, "new_string": new,
                "oldString": old, "newString": new, "old_str": old, "new_str": new,
                "edits": [{ "oldText": old, "newText": new }],
            }),
        ),
        Step::Tool { name, input } => Some((name.clone(), input.clone())),
        Step::Say { .. } | Step::Think { .. } | Step::Hold { .. } | Step::Fail { .. } => None,
    }
}

/// Cuts text the way that a model streams it: a word at a time, in bounded numbers for a long text.
pub(crate) fn pieces(text: &str) -> Vec<String> {
    const MOST_PIECES: usize = 200;
    let words: Vec<_> = text.split_inclusive(' ').collect();
    words.chunks(words.len().div_ceil(MOST_PIECES).max(1)).map(<[_]>::concat).collect()
}

/// The text of a message's content, which both vendors give as a string or as a list of parts.
pub(crate) fn texts(content: &Value) -> Vec<String> {
    match content {
        Value::String(text) => vec![text.clone()],
        parts => list(parts).iter().filter_map(|part| part["text"].as_str()).map(Into::into).collect(),
    }
}

pub(crate) fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}
