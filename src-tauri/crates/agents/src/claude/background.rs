//! Claude Code's background tasks. A command's call stays running for as long as its task does, and its output has to
//! be asked for.

use std::collections::HashMap;

use reins_types::chat::{Action, Body, Level, ToolStatus};
use serde_json::{Value, json};

use super::{ClaudeChat, ControlRequest};
use crate::{Output, json::Json, vendor::sentence};

#[derive(Default)]
pub struct Background {
    /// The ids of the tasks that are at work, apart from Claude Code's own.
    tasks: Vec<String>,
    /// By the id of its call, until its last output has been read.
    commands: HashMap<String, Command>,
}

struct Command {
    task: String,
    parent: Option<String>,
    action: Action,
    status: ToolStatus,
    output: String,
}

impl Background {
    pub fn listed(&mut self, tasks: &[Value]) {
        let shown = tasks.iter().filter(|task| task["ambient"] != true);
        self.tasks = shown.filter_map(|task| task["task_id"].some_text()).collect();
    }
}

impl ClaudeChat {
    pub(super) fn background_calls(&self) -> Vec<String> {
        self.background.tasks.iter().filter_map(|task| self.transcript.tasks.get(task).cloned()).collect()
    }

    fn task_of(&self, call: &str) -> Option<String> {
        let is_its = |task: &&String| self.transcript.tasks.get(*task).is_some_and(|it| it == call);
        self.background.tasks.iter().find(is_its).cloned()
    }

    /// For a call that has given its result. Returns whether it goes on all the same.
    pub(super) fn keep_running(&mut self, call: &str, parent: &Option<String>, action: &Action) -> bool {
        let Some(task) = self.task_of(call) else { return false };
        let (parent, action, status) = (parent.clone(), action.clone(), ToolStatus::Running);
        let command = Command { task, parent, action, status, output: String::new() };
        self.background.commands.insert(call.to_owned(), command);
        true
    }

    /// Returns whether the task was that of a call which was kept running.
    pub(super) fn background_ended(&mut self, task: &Value, status: ToolStatus) -> bool {
        let call = task["tool_use_id"].text();
        self.background.tasks.retain(|id| task["task_id"] != *id);
        let Some(command) = self.background.commands.get_mut(call) else { return false };
        command.status = status;
        self.show_command(call);
        self.read_output(call);
        true
    }

    pub(super) fn read_output(&mut self, call: &str) {
        let Some(Command { task, status, .. }) = self.background.commands.get(call) else {
            return self.out.push(Output::Refreshed { key: call.to_owned() });
        };
        let request = json!({ "subtype": "get_task_output", "task_id": task });
        self.send_request(ControlRequest::ReadOutput(call.to_owned(), *status), request);
    }

    /// `status` is the command's when it was asked.
    pub(super) fn output_read(&mut self, call: String, status: ToolStatus, read: Result<&Value, &str>) {
        if let Some(command) = self.background.commands.get_mut(&call) {
            let output = match read {
                Ok(read) if read["truncated"] == true => format!("[…]\n{}", read["output"].text()),
                Ok(read) => read["output"].text().to_owned(),
                Err(_) if !command.output.is_empty() => command.output.clone(),
                Err(error) => format!("Claude Code did not give the output: {}", sentence(error)),
            };
            if std::mem::replace(&mut command.output, output) != command.output {
                self.show_command(&call);
            }
        }
        if status != ToolStatus::Running {
            self.background.commands.remove(&call);
        }
        self.out.push(Output::Refreshed { key: call });
    }

    fn show_command(&mut self, call: &str) {
        if let Some(Command { parent, action, status, output, .. }) = self.background.commands.get(call) {
            let body = Body::Tool { action: action.clone(), status: *status, output: output.clone() };
            self.out.item(call, parent.clone(), body);
        }
    }

    pub(super) fn stop_task(&mut self, call: &str) {
        if let Some(task) = self.task_of(call) {
            let request = json!({ "subtype": "stop_task", "task_id": task });
            self.send_request(ControlRequest::StopOne(task), request);
        }
    }

    pub(super) fn task_not_stopped(&mut self, task: &String, error: &str) {
        if self.background.tasks.contains(task) {
            self.out.notice(None, Level::Error, format!("Claude Code did not stop it: {}", sentence(error)));
        }
    }
}
