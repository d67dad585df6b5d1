//! The content that the person has trusted, by checkout.

use std::collections::HashMap;

use reins_types::Result;

use super::Db;

/// Who wrote the content that is trusted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Author {
    User,
    Other,
}

impl Db {
    /// Each id, and whether the person wrote that content themselves.
    pub fn trusted(&self, project: &str) -> Result<HashMap<String, bool>> {
        let sql = "SELECT content, own FROM trusted WHERE project = ?";
        Ok(self.all(sql, [project], |row| Ok((row.get(0)?, row.get(1)?)))?.into_iter().collect())
    }

    pub fn add_trusted(
        &self,
        project: &str,
        mut ids: impl Iterator<Item = String>,
        author: Author,
    ) -> Result<()> {
        let own = author == Author::User;
        let sql = "INSERT INTO trusted VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET own = own OR excluded.own";
        self.atomically(|| ids.try_for_each(|id| self.execute(sql, (project, id, own))))
    }

    pub fn remove_trusted(&self, project: &str) -> Result<()> {
        self.execute("DELETE FROM trusted WHERE project = ?", [project])
    }
}
