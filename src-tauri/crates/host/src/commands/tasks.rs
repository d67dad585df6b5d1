//! Tasks, and the review of changes.

use reins_types::{
    Result,
    commands::*,
    review::{Changes, FileDiff},
    task::{Bases, Task},
};

use crate::connection::Connection;

impl Connection {
    pub async fn list_tasks(&self, _: ListTasks) -> Result<Vec<Task>> {
        self.host.services.list_tasks()
    }

    pub async fn list_bases(&self, ListBases { folder }: ListBases) -> Result<Bases> {
        self.host.services.bases(&folder).await
    }

    pub async fn create_task(&self, params: CreateTask) -> Result<Task> {
        self.host.services.create_task(params).await
    }

    pub async fn list_changes(&self, ListChanges { folder }: ListChanges) -> Result<Changes> {
        self.host.services.changes(&folder).await
    }

    pub async fn read_diff(&self, ReadDiff { folder, path, from }: ReadDiff) -> Result<FileDiff> {
        self.host.services.file_diff(&folder, &path, from.as_deref()).await
    }
}
