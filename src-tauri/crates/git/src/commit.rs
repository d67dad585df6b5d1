//! Committing everything, or chosen files.

use std::{collections::HashSet, io::Write, path::Path};

use reins_types::{ErrorCode, Result};

use crate::{Git, files, paths::bytes_of, run::Invocation};

impl Git {
    /// Whether there are changes to commit, or a merge to end.
    pub async fn can_commit(&self) -> Result<bool> {
        Ok(self.uncommitted().await? > 0 || self.is_merging().await?)
    }

    /// Commits every change, untracked files too. After a failure, what is staged or in conflict is as it was before.
    pub async fn commit(&self, message: &str) -> Result<()> {
        if !self.can_commit().await? {
            return Err(ErrorCode::Invalid.with("There is nothing to commit."));
        }
        let commit = self.call(["commit", "--quiet", "--file=-"]).input(message.as_bytes())?;
        self.stage_and_commit(self.call(["add", "--all"]), commit).await
    }

    /// As [`Self::commit`], for these files and folders alone. Whatever else is staged stays so.
    pub async fn commit_only(&self, message: &str, chosen: &[String]) -> Result<()> {
        if self.is_merging().await? {
            return Err(
                ErrorCode::Invalid.with("A merge is under way, so all of the files must be committed.")
            );
        }
        let dirty = self.dirty_paths().await?;
        let wanted: HashSet<_> = chosen.iter().map(Path::new).collect();
        let covered: HashSet<_> = dirty.keys().flat_map(|path| Path::new(path).ancestors()).collect();
        if let Some(path) = chosen.iter().find(|path| !covered.contains(Path::new(path))) {
            return Err(ErrorCode::Invalid.with(format!("Nothing was committed: {path} has no changes.")));
        }
        let is_chosen = |path: &&String| Path::new(path).ancestors().any(|above| wanted.contains(above));
        let paths = Vec::from_iter(dirty.keys().filter(is_chosen).map(|path| path.trim_end_matches('/')));
        if paths.is_empty() {
            return Err(ErrorCode::Invalid.with("Choose at least one file to commit."));
        }
        let list =
            |prefix: &str| bytes_of(&String::from_iter(paths.iter().map(|path| format!("{prefix}{path}\0"))));
        // Unlike `git add`, this takes a file whose deletion is staged already.
        let stage = self
            .call(["update-index", "--add", "--remove", "--replace", "-z", "--stdin"])
            .input(&list(""))?;
        let written = tempfile::NamedTempFile::new()
            .and_then(|mut file| file.write_all(message.as_bytes()).map(|()| file));
        let file = written.map_err(files::cannot("write", "a temporary file".as_ref()))?;
        let only = ["commit", "--quiet", "--only", "--pathspec-from-file=-", "--pathspec-file-nul", "--file"];
        self.stage_and_commit(stage, self.call(only).arg(file.path()).input(&list(":(literal)"))?).await
    }

    async fn stage_and_commit(&self, stage: Invocation, commit: Invocation) -> Result<()> {
        let paths: Vec<_> =
            self.dirty_paths().await?.into_keys().map(|path| path.trim_end_matches('/').into()).collect();
        let staged = self.index_entries(&paths).await?;
        let commit = async {
            stage.run_with_hooks("Nothing was committed.").await?;
            commit.run_with_hooks("Nothing was committed: git or one of its hooks refused.").await
        };
        let committed = commit.await;
        if committed.is_err() {
            self.set_index_entries(&paths, &staged).await.ok();
        }
        committed
    }

    /// The first lines of the latest commits' messages, newest first. With a base, only of those that it lacks.
    pub async fn subjects(&self, base: Option<&str>, limit: usize) -> Result<Vec<String>> {
        let limit = format!("--max-count={limit}");
        let list =
            ["rev-list", "--ignore-missing", "--no-merges", "--no-commit-header", "--format=%s", &limit];
        let list = self.call(list.into_iter().chain(["HEAD", "--not"]).chain(base)).arg("--");
        Ok(list.text().await?.lines().map(str::to_owned).collect())
    }
}
