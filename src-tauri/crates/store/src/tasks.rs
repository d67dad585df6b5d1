//! Stored tasks.

use reins_types::{ErrorCode, Result, task::Task};

use super::{Db, Json, json_column};

impl Db {
    pub fn has_tasks(&self) -> Result<bool> {
        Ok(self.number("SELECT EXISTS (SELECT 1 FROM tasks)", [])? != 0)
    }

    /// Newest first, removed ones too. For [`Db::in_background`].
    pub fn tasks(&self) -> Result<Vec<Task>> {
        self.all("SELECT task FROM tasks ORDER BY rowid DESC", [], json_column)
    }

    pub fn task(&self, id: &str) -> Result<Task> {
        self.one("SELECT task FROM tasks WHERE id = ?", [id], json_column)?.ok_or_else(|| {
            ErrorCode::NotFound.with(format!("There is no task {id:?}. `reins task ls` lists them."))
        })
    }

    pub fn task_with_worktree(&self, worktree: &str) -> Result<Option<Task>> {
        self.one("SELECT task FROM tasks WHERE worktree = ?", [worktree], json_column)
    }

    pub fn delete_task(&self, id: &str) -> Result<()> {
        self.execute("DELETE FROM tasks WHERE id = ?", [id])
    }

    pub fn put_task(&self, task: &Task) -> Result<()> {
        self.execute(
            "INSERT INTO tasks VALUES (?1, ?2, ?3, ?4) ON CONFLICT (id) DO UPDATE SET task = ?4",
            (&task.id, &task.project, &task.worktree, Json(task)),
        )
    }
}
