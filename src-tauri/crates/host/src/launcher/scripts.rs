//! The commands of a project's `.reins/project.toml`, ready to start.

use std::path::Path;

use reins_process::Spec;
use reins_types::Result;

use super::{Launcher, prepared::in_session};
use crate::project_file;

impl Launcher {
    /// For a terminal. Every start reads the script, and checks its trust, anew.
    pub async fn script(&self, session: &str, folder: &str, name: &str) -> Result<Spec> {
        self.worktrees.require_workplace(folder)?;
        let command = self.trusted_script(folder, name).await?;
        Ok(in_session(self.command(folder, command).await, session))
    }

    /// The command, as the project's own checkout has it.
    pub async fn trusted_script(&self, folder: &str, name: &str) -> Result<String> {
        let command = project_file::script(&self.worktrees.origin(folder), name)?;
        self.worktrees.require_no_stranger(folder)?;
        self.trust.require_trusted_script(folder, name, &command).await.map(|()| command)
    }

    /// A shell command, in the project's environment.
    pub async fn command(&self, folder: &str, command: String) -> Spec {
        let variables = self.variables_in(folder).await;
        let shell = reins_process::posix_shell(&variables);
        // Without `-e`, only the last line's failure would count.
        Spec { args: vec!["-ec".to_owned(), command], ..self.spec(shell, Path::new(folder), variables) }
    }
}
