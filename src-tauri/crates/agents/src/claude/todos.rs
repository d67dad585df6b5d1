//! The to-do list. `TodoWrite` gives all of it; the `Task` tools change one entry at a time.

use reins_types::chat::{Body, Todo, TodoStatus};
use serde_json::Value;

use super::ClaudeChat;
use crate::json::Json;

#[derive(Default)]
pub struct Todos {
    tasks: Vec<(String, Todo)>,
    /// A turn shows the list once, and keeps that item current.
    key: Option<String>,
}

impl Todos {
    pub fn turn_ended(&mut self) {
        self.key = None;
    }

    fn update(&mut self, input: &Value) {
        let id = input["taskId"].text();
        if input["status"] == "deleted" {
            return self.tasks.retain(|(known, _)| known != id);
        }
        // After a resume, Claude Code has tasks that we never saw made.
        if !self.tasks.iter().any(|(known, _)| known == id) {
            self.tasks
                .push((id.to_owned(), Todo { text: format!("Task {id}"), status: TodoStatus::Pending }));
        }
        for (_, todo) in self.tasks.iter_mut().filter(|(known, _)| known == id) {
            todo.text = input["subject"].some_text().unwrap_or_else(|| todo.text.clone());
            todo.status = input.get("status").map_or(todo.status, status);
        }
    }
}

fn status(status: &Value) -> TodoStatus {
    match status.text() {
        "completed" => TodoStatus::Done,
        "in_progress" => TodoStatus::Active,
        _ => TodoStatus::Pending,
    }
}

fn task(task: &Value) -> (String, Todo) {
    (task["id"].text().into(), Todo { text: task["subject"].text().into(), status: status(&task["status"]) })
}

impl ClaudeChat {
    pub(super) fn update_todos(
        &mut self,
        tool: &str,
        input: &Value,
        details: &Value,
        parent: Option<String>,
    ) {
        match tool {
            "TodoWrite" => {
                let todo = |todo: &Value| Todo {
                    text: todo["content"].text().into(),
                    status: status(&todo["status"]),
                };
                let todos = input["todos"].list().iter().map(todo);
                // With this tool, each subagent has a list of its own.
                if let Some(call) = &parent {
                    return self.out.item(
                        &format!("{call}#todos"),
                        parent,
                        Body::Todos { todos: todos.collect() },
                    );
                }
                self.todos.tasks = todos.map(|todo| (String::new(), todo)).collect();
            }
            "TaskCreate" if details["task"].is_object() => self.todos.tasks.push(task(&details["task"])),
            "TaskUpdate" if details["success"] != false => self.todos.update(input),
            "TaskList" if details["tasks"].is_array() => {
                self.todos.tasks = details["tasks"].list().iter().map(task).collect();
            }
            _ => return,
        }
        let key = self.todos.key.get_or_insert_with(|| self.out.key());
        let todos = self.todos.tasks.iter().map(|(_, todo)| todo.clone()).collect();
        self.out.item(key, None, Body::Todos { todos });
    }
}
