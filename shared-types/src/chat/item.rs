//! The entries of a transcript.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Request, RequestOutcome};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Item {
    /// Counts from 0 within its chat, and never changes.
    pub position: u32,
    /// The position of the subagent's call that this belongs to.
    pub parent: Option<u32>,
    #[serde(deserialize_with = "crate::tolerant::body")]
    pub body: Body,
    /// A tool's output was cut short for sending; `whole_item` has all of it.
    pub clipped: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Body {
    User {
        message: Message,
    },
    /// The agent's markdown.
    Text {
        text: String,
    },
    Thinking {
        text: String,
    },
    Tool {
        action: Action,
        status: ToolStatus,
        output: String,
    },
    Todos {
        todos: Vec<Todo>,
    },
    /// A plan in markdown that needs no answer.
    Plan {
        text: String,
    },
    /// Open while it has no outcome.
    Request {
        request: Request,
        outcome: Option<RequestOutcome>,
    },
    Notice {
        level: Level,
        text: String,
    },
    /// Something that the agent sent and this build does not understand.
    Unknown {
        label: String,
        fields: Vec<Field>,
    },
}

impl Body {
    /// A running tool call, or an unanswered request.
    pub fn is_open(&self) -> bool {
        matches!(self, Self::Tool { status: ToolStatus::Running, .. } | Self::Request { outcome: None, .. })
    }

    /// The text that streamed pieces are added to.
    pub fn streamed_mut(&mut self) -> Option<&mut String> {
        match self {
            Self::Text { text } | Self::Thinking { text } | Self::Plan { text } => Some(text),
            Self::Tool { output, .. } => Some(output),
            Self::User { .. }
            | Self::Todos { .. }
            | Self::Request { .. }
            | Self::Notice { .. }
            | Self::Unknown { .. } => None,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Message {
    pub id: String,
    pub text: String,
    /// Ids from `add_image`.
    pub images: Vec<String>,
    /// Nobody is there to ask: whatever its turn would ask is denied.
    pub unattended: bool,
    /// An agent wrote some of it, so nothing in it is a slash command or attaches a file.
    #[serde(default)]
    pub verbatim: bool,
}

impl Message {
    /// One that begins with a path, such as `/etc/hosts`, is none.
    pub fn is_command(&self) -> bool {
        let name = self.text.split_whitespace().next().and_then(|word| word.strip_prefix('/'));
        !self.verbatim && name.is_some_and(|name| !name.contains('/'))
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Image {
    pub media_type: String,
    pub base64: String,
}

/// What a tool call does.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Action {
    Command { command: String, cwd: Option<String>, description: Option<String> },
    Edit { changes: Vec<FileChange> },
    Read { path: String },
    Search { query: String, path: Option<String> },
    Fetch { url: String },
    Subagent { description: String, prompt: String },
    Other { name: String, fields: Vec<Field> },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct FileChange {
    pub path: String,
    pub kind: ChangeKind,
    pub moved_to: Option<String>,
    /// Unified-diff hunks with no file header. A hunk whose place in the file is unknown opens with a bare `@@`.
    pub diff: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum ChangeKind {
    /// Creates the file, or replaces all of it.
    Write,
    Update,
    Delete,
}

/// A named value, as text.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Field {
    pub name: String,
    pub value: String,
}

impl Field {
    /// The members of a JSON object that are not null. Text is shown as it is, and anything else as JSON.
    pub fn members_of(object: &Value) -> Vec<Self> {
        let field = |name: &str, value: &Value| Self {
            name: name.to_owned(),
            value: value.as_str().map_or_else(|| value.to_string(), str::to_owned),
        };
        match object {
            Value::Null => Vec::new(),
            Value::Object(members) => members
                .iter()
                .filter(|(_, value)| !value.is_null())
                .map(|(name, value)| field(name, value))
                .collect(),
            other => vec![field("value", other)],
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum ToolStatus {
    Running,
    Done,
    Failed,
    Denied,
    /// Its turn or process ended first.
    #[serde(other)]
    Stopped,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Todo {
    pub text: String,
    pub status: TodoStatus,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum TodoStatus {
    Pending,
    Active,
    Done,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Level {
    Info,
    Warning,
    Error,
}
