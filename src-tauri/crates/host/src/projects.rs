//! The folders that the person has opened as projects.

use std::sync::Arc;

use reins_store::{Db, Fact};
use reins_types::{
    ErrorCode, Result,
    app::{AppEvent, Project},
};

use crate::{feed::Feed, folders::named};

/// For a project or a task, in characters.
pub const MAX_NAME: usize = 100;

pub struct Projects {
    pub db: Arc<Db>,
    pub app: Feed<AppEvent>,
}

impl Projects {
    pub fn list(&self) -> Result<Vec<Project>> {
        let project = |path: String| {
            let own = self.db.fact::<String>(Fact::ProjectName(&path))?.filter(|name| !name.is_empty());
            let Project { path, name } = named(path);
            Ok(Project { path, name: own.unwrap_or(name) })
        };
        self.db.projects()?.into_iter().map(project).collect()
    }

    pub fn require(&self, path: &str) -> Result<()> {
        match self.db.projects()?.iter().any(|known| known == path) {
            true => Ok(()),
            false => Err(ErrorCode::NotFound.with(format!("{path} is not one of your projects."))),
        }
    }

    /// An empty name gives it its folder's again.
    pub fn rename(&self, path: &str, name: &str) -> Result<()> {
        self.require(path)?;
        if name.chars().count() > MAX_NAME || name.contains(char::is_control) {
            return Err(ErrorCode::Invalid
                .with(format!("Give the project a name of up to {MAX_NAME} characters, on one line.")));
        }
        self.db.set_fact(Fact::ProjectName(path), &name.trim())?;
        self.publish()
    }

    pub fn add(&self, path: &str) -> Result<()> {
        self.db.add_project(path)?;
        self.publish()
    }

    pub fn remove(&self, path: &str) -> Result<()> {
        self.db.remove_project(path)?;
        self.db.set_fact(Fact::ProjectName(path), &"")?;
        self.publish()
    }

    pub fn publish(&self) -> Result<()> {
        self.app.publish(&AppEvent::Projects { projects: self.list()? });
        Ok(())
    }
}
