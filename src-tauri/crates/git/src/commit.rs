//! Committing everything, and pushing it.

use std::{
    fs::File,
    io::{BufRead, BufReader},
    path::Path,
};

use reins_types::{ErrorCode, Result};

use crate::{Git, off_thread, refs::head_ref};

impl Git {
    /// Commits every change, untracked files too. After a failure, what is staged is what was staged before.
    pub async fn commit(&self, message: &str) -> Result<()> {
        let (top, conflicted) = (self.folder.clone(), self.conflicted().await?);
        let marked =
            off_thread(move || conflicted.into_iter().find(|path| has_markers(&top.join(path)))).await?;
        if let Some(path) = marked {
            return Err(
                ErrorCode::Invalid.with(format!("{path} still has conflict markers. Resolve them first."))
            );
        }
        // An index with conflicts has no tree.
        let staged = self.call(["write-tree"]).text().await.ok();
        let commit = async {
            self.call(["add", "--all"]).act("Nothing was committed.").await?;
            let commit = self.call(["commit", "--quiet", "--file=-"]).input(message.as_bytes())?;
            commit.act("Nothing was committed: git or one of its hooks refused.").await
        };
        let committed = commit.await;
        if let (Err(_), Some(staged)) = (&committed, staged) {
            self.call(["reset", "--quiet", &staged, "--", "."]).output().await?;
        }
        committed
    }

    /// Pushes the branch under its own name, never by force. Returns where it went.
    pub async fn push(&self) -> Result<String> {
        let branch = self.current_branch().await?.ok_or_else(|| {
            ErrorCode::Invalid
                .with("No branch is checked out, so there is none to push. Switch to one first.")
        })?;
        let name = head_ref(&branch);
        let format = "--format=%(push:remotename)\t%(upstream)";
        let configured = self.call(["for-each-ref", format, &name]).text().await?;
        let (preferred, upstream) = configured.split_once('\t').unwrap_or_default();
        let remotes = self.call(["remote"]).text().await?;
        let known =
            [preferred, "origin"].into_iter().find(|name| remotes.lines().any(|remote| remote == *name));
        let only = Some(remotes.as_str()).filter(|remotes| remotes.lines().count() == 1);
        let remote = known.or(only).ok_or_else(|| {
            ErrorCode::Invalid
                .with("There is no remote named origin to push to. Add one with `git remote add`.")
        })?;
        let words = ["push", "--quiet"].into_iter().chain(upstream.is_empty().then_some("--set-upstream"));
        let push = self.call(words).arg("--").arg(remote).arg(format!("{name}:{name}"));
        push.act(&format!("{branch} was not pushed to {remote}.")).await?;
        Ok(format!("{remote}/{branch}"))
    }
}

fn has_markers(file: &Path) -> bool {
    let Some(Ok(file)) = file.is_file().then(|| File::open(file)) else { return false };
    BufReader::new(file).split(b'\n').map_while(Result::ok).any(|line| line.starts_with(b"<<<<<<< "))
}
