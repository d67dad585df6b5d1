//! A tool call of any agent. Hooks, protocol requests and workers all come to the gate as one of these.

use reins_types::{
    PermissionMode,
    chat::{Action, Field, Request},
    rules::{Decision, Reason, Verdict},
};
use serde_json::{Value, json};
use sha2::{Digest as _, Sha256};

use crate::Operation;

/// The SHA-256 of a tool's name and its input. An approval covers the call with this digest, and no other.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Digest([u8; 32]);

impl Digest {
    fn of(tool: &str, mut input: Value) -> Self {
        input.sort_all_objects();
        Self(Sha256::digest(Value::Array(vec![tool.into(), input]).to_string()).into())
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct ToolCall {
    /// Absent from a hook's prompt.
    pub id: Option<String>,
    /// The id of the call that this one is a part of, as when an agent finds a patch in a command.
    pub part_of: Option<String>,
    pub tool: String,
    /// A call, and the agent's own prompt about it, have the same digest.
    pub digest: Digest,
    /// Where it runs. Empty for the session's own folder.
    pub folder: String,
    /// The id of the subagent that makes it.
    pub subagent: Option<String>,
    /// What the rules judge.
    pub operation: Operation,
    /// What a person is shown.
    pub action: Action,
    pub kind: CallKind,
    /// It may load a skill or a subagent's definition, with the hooks and allowed tools that those carry.
    pub loads_skill: bool,
    /// It asks to leave the agent's own sandbox, which a rule for its command does not allow.
    pub leaves_sandbox: bool,
    /// What allowing it would do that its action does not show.
    pub caveats: Vec<String>,
    /// Why the agent's mode cannot be left to ask about it, in words that follow the tool's name.
    pub unprompted: Option<String>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum CallKind {
    Work,
    /// No mode asks about it: it changes only the agent's own notes, or starts a subagent, whose calls come to the
    /// gate one by one.
    Bookkeeping,
    /// It reaches the person in every mode.
    Question(Request),
    /// One of Reins' own MCP tools.
    Own,
}

impl ToolCall {
    pub fn new(tool: &str, input: Value, operation: Operation, action: Action) -> Self {
        Self {
            id: None,
            part_of: None,
            tool: tool.to_owned(),
            digest: Digest::of(tool, input),
            folder: String::new(),
            subagent: None,
            operation,
            action,
            kind: CallKind::Work,
            loads_skill: false,
            leaves_sandbox: false,
            caveats: Vec::new(),
            unprompted: None,
        }
    }

    /// A call of one of Reins' MCP tools. To leave a member out means the same as null or false, and so has the
    /// same digest.
    pub fn own(tool: &str, mut input: Value) -> Self {
        let action = Action::Other { name: tool.into(), fields: Field::members_of(&input) };
        if let Some(members) = input.as_object_mut() {
            members.retain(|_, value| !matches!(value, Value::Null | Value::Bool(false)));
        }
        Self { kind: CallKind::Own, ..Self::new(tool, input, Operation::Other { name: tool.into() }, action) }
    }

    /// For a protocol request about no call that the hook saw, so that it meets the rules too.
    pub fn of_request(request: &Request) -> Self {
        let action = match request {
            Request::Approval { action, .. } => action,
            Request::Questions { .. } | Request::PlanReview { .. } => {
                return Self::question("Question", json!(request), request.clone());
            }
        };
        let mut folder = String::new();
        let (tool, operation) = match action.clone() {
            Action::Command { command, cwd, .. } => {
                folder = cwd.unwrap_or_default();
                ("Bash".into(), Operation::Command { command })
            }
            Action::Edit { changes } => {
                let paths = changes.into_iter().flat_map(|change| [Some(change.path), change.moved_to]);
                ("Edit".into(), Operation::Edit { paths: paths.flatten().collect() })
            }
            Action::Read { path } => ("Read".into(), Operation::Read { paths: vec![path] }),
            Action::Search { path, .. } => {
                let path = path.unwrap_or_else(|| ".".into());
                ("Search".into(), Operation::Search { path, filter: None, lines: None })
            }
            Action::Fetch { url } => ("WebFetch".into(), Operation::Fetch { url }),
            Action::Subagent { .. } => ("Agent".into(), Operation::subagent(None)),
            Action::Other { name, .. } => (name.clone(), Operation::Other { name }),
        };
        Self { folder, ..Self::new(&tool, json!(action), operation, action.clone()) }
    }

    /// A call of a tool that puts this request to the person.
    pub fn question(tool: &str, input: Value, request: Request) -> Self {
        let action = Action::Other { name: tool.into(), fields: Field::members_of(&input) };
        let call = Self::new(tool, input, Operation::Question { name: tool.into() }, action);
        Self { kind: CallKind::Question(request), ..call }
    }

    /// Turns "the mode decides" into a question where the agent's mode would not ask. Like a guard, this gives way
    /// to a rule, a grant and Full access.
    pub fn guard(&self, mode: PermissionMode, verdict: Verdict) -> Verdict {
        let applies = verdict.decision == Decision::Agent && mode < PermissionMode::Bypass;
        match self.unprompted.as_ref().filter(|_| applies) {
            Some(effect) => {
                let by = Reason::Unreadable { why: format!("{} {effect}", self.tool) };
                Verdict { decision: by.decision(), by, ..verdict }
            }
            None => verdict,
        }
    }
}
