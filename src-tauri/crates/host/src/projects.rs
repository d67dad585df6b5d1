//! The folders that the person has opened as projects.

use std::sync::Arc;

use reins_store::Db;
use reins_types::{
    Result,
    app::{AppEvent, Project},
};

use crate::{feed::Feed, folders::named};

pub struct Projects {
    pub db: Arc<Db>,
    pub app: Feed<AppEvent>,
}

impl Projects {
    pub fn list(&self) -> Result<Vec<Project>> {
        Ok(self.db.projects()?.into_iter().map(named).collect())
    }

    pub fn add(&self, path: &str) -> Result<()> {
        self.db.add_project(path)?;
        self.publish()
    }

    pub fn remove(&self, path: &str) -> Result<()> {
        self.db.remove_project(path)?;
        self.publish()
    }

    pub fn publish(&self) -> Result<()> {
        self.app.publish(&AppEvent::Projects { projects: self.list()? });
        Ok(())
    }
}
