//! The tool calls that the agent reports. Each update gives only the members that have changed.

use std::collections::HashMap;

use reins_gate::CallKind;
use reins_types::{
    agent::{ToolKind, ToolNameIn},
    chat::{Action, Body, Level, ToolStatus},
};
use serde_json::{Map, Value};

use super::{AcpChat, calls};
use crate::{Output, json::Json};

#[derive(Default)]
pub struct Tools {
    /// By the agent's id for the call.
    calls: HashMap<String, Tool>,
    /// The key of the call that started each subagent, by the subagent's id.
    subagents: HashMap<String, String>,
    /// The keys of the subagents' calls that are running, oldest first.
    running_subagents: Vec<String>,
    /// The reasons for the hook's denials of calls that it gave no id.
    pub denials: Vec<String>,
    pub has_gone_to_background: bool,
}

#[derive(Default)]
pub struct Tool {
    key: String,
    /// Empty if the agent does not tell.
    pub name: String,
    pub members: Map<String, Value>,
    parent: Option<String>,
    /// What the gate has said of it, if anything.
    pub is_allowed: Option<bool>,
    /// What the transcript has of it.
    shown: Option<(Action, ToolStatus, String)>,
    is_over: bool,
}

impl Tools {
    /// An agent that does not say which call started a subagent is taken to start them in order.
    pub fn subagent_call(&self, subagent: &str) -> Option<String> {
        let is_free = |key: &&String| !self.subagents.values().any(|taken| taken == *key);
        let running = || self.running_subagents.iter();
        self.subagents.get(subagent).or_else(|| running().find(is_free)).or(running().next_back()).cloned()
    }

    pub fn parent_of(&mut self, update: &Value) -> Option<String> {
        let meta = update["_meta"].as_object()?;
        if let Some(call) = meta.get("parentToolCallId") {
            return Some(self.calls.get(call.text())?.key.clone());
        }
        let subagent = meta.values().find_map(|vendors| vendors["agentId"].as_str())?;
        let key = self.subagent_call(subagent)?;
        self.subagents.insert(subagent.into(), key.clone());
        Some(key)
    }

    pub fn get(&self, id: &str) -> Option<&Tool> {
        self.calls.get(id).filter(|tool| !tool.is_over)
    }
}

impl AcpChat {
    /// Some models give every call the same id, so one that comes again after its end names a new call.
    pub(super) fn tool(&mut self, id: &str) -> &mut Tool {
        let tool = self.tools.calls.entry(id.into()).or_default();
        if tool.is_over || tool.key.is_empty() {
            *tool = Tool { key: self.out.key(), ..Tool::default() };
        }
        tool
    }

    /// Takes in the members of an update, or of a request's call.
    pub(super) fn merge(&mut self, update: &Value) {
        let (id, parent, name_in) =
            (update["toolCallId"].text(), self.tools.parent_of(update), self.quirks.tool_name);
        let tool = self.tool(id);
        let name = match name_in {
            ToolNameIn::Nothing => "",
            ToolNameIn::Meta => update["_meta"]["toolName"].text(),
            ToolNameIn::FirstTitle if update["sessionUpdate"] == "tool_call" => update["title"].text(),
            ToolNameIn::FirstTitle => "",
            ToolNameIn::Id => id.split("__").next().unwrap_or(id),
        };
        if !name.is_empty() {
            tool.name = name.into();
        }
        tool.parent = tool.parent.take().or(parent);
        for (member, value) in update.as_object().into_iter().flatten().filter(|(_, value)| !value.is_null())
        {
            // The content first describes the call, and then the result takes its place.
            if member == "content" {
                tool.members.entry("first_content").or_insert_with(|| value.clone());
            }
            let is_diff = member == "content" && value.list().iter().any(|part| part["type"] == "diff");
            if is_diff {
                tool.members.entry("diffs").or_insert_with(|| value.clone());
            }
            tool.members.insert(member.clone(), value.clone());
        }
    }

    pub(super) fn tool_update(&mut self, update: &Value) {
        let id = update["toolCallId"].text();
        let is_new = update["sessionUpdate"] == "tool_call";
        if !is_new && self.tools.calls.get(id).is_some_and(|tool| tool.is_over) {
            return;
        }
        if is_new {
            self.note_progress();
        }
        self.merge(update);
        self.show_tool(id);
        if is_new && update["status"] == "in_progress" {
            self.require_request(id);
        }
    }

    /// Stops an agent that has begun a call of which the gate should have heard.
    fn require_request(&mut self, id: &str) {
        let Some(tool) = self.tools.get(id).filter(|_| self.modes.expects_requests) else { return };
        if tool.is_allowed.is_none() && self.toolbox.kind_of(&tool.name).is_some_and(calls::is_work) {
            let cause = format!("It ran its tool {} without asking", tool.name);
            self.out.push(Output::Fatal(self.driver.vendor.cannot_ask(&cause)));
        }
    }

    pub(super) fn show_tool(&mut self, id: &str) {
        let Some(tool) = self.tools.get(id) else { return };
        let (call, members) = (self.call_of(id, tool), Value::from(tool.members.clone()));
        let (output, kind) = (calls::output(&members), self.toolbox.kind_of(&tool.name));
        let is_denied =
            tool.is_allowed == Some(false) || self.tools.denials.iter().any(|why| output.contains(why));
        let status = match members["status"].text() {
            "completed" => ToolStatus::Done,
            "failed" if is_denied => ToolStatus::Denied,
            "failed" => ToolStatus::Failed,
            _ => ToolStatus::Running,
        };
        let is_pending = members["status"] == "pending";
        let is_hidden = matches!(call.kind, CallKind::Question(_))
            || kind == Some(ToolKind::Todos)
            || is_pending
                && (members["_meta"]["phase"] == "preparing" || calls::is_unreadable(&call.operation));
        if kind == Some(ToolKind::Todos) && members["rawInput"]["todos"].is_array() {
            self.show_todos(&members["rawInput"]["todos"]);
        }
        if !is_hidden {
            let action = calls::shown_action(call.action, &members);
            // Before it runs, the content describes the call.
            self.show(id, action, status, if is_pending { String::new() } else { output });
        }
        self.tools.has_gone_to_background |= status == ToolStatus::Done && calls::is_in_background(&members);
        if status != ToolStatus::Running {
            let tool = self.tool(id);
            let key = tool.key.clone();
            *tool = Tool { key: key.clone(), is_over: true, ..Tool::default() };
            self.tools.running_subagents.retain(|running| *running != key);
            self.out.push(Output::CallFinished { id: id.into() });
        }
    }

    fn show(&mut self, id: &str, action: Action, status: ToolStatus, output: String) {
        let tool = self.tool(id);
        let (key, parent) = (tool.key.clone(), tool.parent.clone());
        let before = tool.shown.replace((action.clone(), status, output.clone()));
        if before.is_none() {
            self.streams.remove(&parent);
            self.tools
                .running_subagents
                .extend(matches!(action, Action::Subagent { .. }).then(|| key.clone()));
        }
        let same = before.filter(|before| (&before.0, before.1) == (&action, status));
        match same.as_ref().and_then(|(.., shown)| output.strip_prefix(shown.as_str())) {
            Some("") => {}
            Some(more) => self.out.push(Output::Append { key, text: more.into() }),
            None => self.out.item(&key, parent, Body::Tool { action, status, output }),
        }
    }

    /// Some agents do not pass on a subagent's requests. Where we know that of one, its plugin answers them.
    pub(super) fn explain_silence(&mut self) {
        if !self.quirks.checked && !self.tools.running_subagents.is_empty() {
            let text = "A subagent has been silent for minutes. It may be waiting for a permission that its agent \
                        does not pass on. If so, stop this turn, and tell the agent to work without subagents.";
            self.out.notice(None, Level::Warning, text);
        }
    }

    /// No allowance outlives its turn.
    pub(super) fn forget_finished_tools(&mut self) {
        let Tools { calls, subagents, running_subagents, denials, has_gone_to_background } = &mut self.tools;
        calls.retain(|_, tool| !tool.is_over && *has_gone_to_background);
        calls.values_mut().for_each(|tool| tool.is_allowed = None);
        running_subagents.retain(|key| calls.values().any(|tool| tool.key == *key));
        subagents.retain(|_, key| running_subagents.contains(key));
        denials.clear();
    }
}
