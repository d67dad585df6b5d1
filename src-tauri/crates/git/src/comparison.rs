//! Comparing whole files: the checkout's with a commit's, or a commit's with its parent's.

use std::fs;

use reins_types::{
    ErrorCode, Result,
    comparison::{ChangedPath, Comparison, ReviewScope, ScopeChoice, ScopeFiles},
    review::FileDiff,
};
use sha2::{Digest, Sha256};

use crate::{
    Git,
    changes::{MAX_LISTED, read_diff},
    diff::{LIMIT, TOO_LARGE},
    files, off_thread,
    paths::on_disk,
    words::changed_words,
};

const MAX_COMMITS: &str = "--max-count=50";

/// Two states of the files.
pub struct Sides {
    /// A commit or a tree.
    pub(crate) before: String,
    /// A commit, or else the files on disk.
    pub(crate) after: Option<String>,
}

pub enum Compared {
    Ready(Comparison),
    /// The bytes before and after, which may be images.
    Binary([Option<Vec<u8>>; 2]),
}

impl Compared {
    /// It takes a while for a long diff.
    pub(crate) fn lines(hunks: &[u8]) -> Self {
        let text = String::from_utf8_lossy(hunks).into_owned();
        Self::Ready(Comparison::Lines {
            words: changed_words(&text),
            hunks: text,
            version: version_of(hunks),
        })
    }

    pub(crate) fn no_lines(why: FileDiff) -> Self {
        Self::Ready(Comparison::NoLines { why })
    }
}

/// Differs whenever the bytes do.
pub fn version_of(bytes: &[u8]) -> String {
    format!("{:x}", Sha256::digest(bytes))
}

impl Git {
    /// `base` is as for [`Git::changes`].
    pub async fn sides_on_disk(&self, base: Option<&str>) -> Result<Sides> {
        Ok(Sides { before: self.fork_point(base).await?, after: None })
    }

    pub async fn sides_of_commit(&self, name: &str) -> Result<Sides> {
        let commit = self.commit_of(name).await?;
        let commit = commit
            .ok_or_else(|| ErrorCode::NotFound.with(format!("This repository has no commit {name}.")))?;
        let before = match self.commit_of(&format!("{commit}^")).await? {
            Some(parent) => parent,
            None => self.call(["hash-object", "-t", "tree", "--stdin"]).text().await?,
        };
        Ok(Sides { before, after: Some(commit) })
    }

    /// The newest commits of the checkout that `base` lacks.
    pub async fn commits(&self, base: Option<&str>) -> Result<Vec<ScopeChoice>> {
        let Some(head) = self.commit_of("HEAD").await? else { return Ok(vec![]) };
        let range = base.map_or(head.clone(), |base| format!("{base}..{head}"));
        let log = ["log", MAX_COMMITS, "--no-show-signature", "--format=%H%x00%h · %an%x00%s", &range, "--"];
        let read = |line: &str| {
            let mut fields = line.splitn(3, '\0').map(str::to_owned);
            let scope = ReviewScope::Commit { commit: fields.next()? };
            Some(ScopeChoice { scope, detail: fields.next()?, title: fields.next()? })
        };
        Ok(self.call(log).text().await?.lines().filter_map(read).collect())
    }

    pub async fn files_of_commit(&self, name: &str) -> Result<ScopeFiles> {
        let Sides { before, after } = self.sides_of_commit(name).await?;
        let diff = self.call(["diff-tree", "-r", "--raw", "--numstat", "-z", "-M", &before]);
        let mut files = read_diff(&diff.arg(after.unwrap_or_default()).arg("--").bytes().await?);
        files.sort_by(|a, b| a.path.cmp(&b.path));
        let unlisted = files.len().saturating_sub(MAX_LISTED) as u32;
        files.truncate(MAX_LISTED);
        Ok(ScopeFiles { files, unlisted, ..ScopeFiles::default() })
    }

    pub async fn compare(&self, sides: &Sides, ChangedPath { path, from }: &ChangedPath) -> Result<Compared> {
        match self.hunks(sides, path, from.as_deref(), LIMIT).await? {
            Ok(hunks) => return off_thread(move || Compared::lines(&hunks)).await,
            Err(FileDiff::Binary) => {}
            Err(why) => return Ok(Compared::no_lines(why)),
        }
        let before = self.blob(&sides.before, from.as_ref().unwrap_or(path)).await?;
        let after = match &sides.after {
            Some(commit) => self.blob(commit, path).await?,
            None => {
                let file = files::unlinked(&self.folder, &files::checked(path)?);
                let file = file.filter(|file| file.symlink_metadata().is_ok_and(|found| found.is_file()));
                off_thread(move || fs::read(file?).ok()).await?.map(Some)
            }
        };
        Ok(match (before, after) {
            (Some(None), _) | (_, Some(None)) => Compared::no_lines(TOO_LARGE),
            (before, after) => Compared::Binary([before.flatten(), after.flatten()]),
        })
    }

    /// `None` where the tree has no such file, and `Some(None)` for one past the limit.
    async fn blob(&self, tree: &str, path: &str) -> Result<Option<Option<Vec<u8>>>> {
        let name = on_disk(&format!("{tree}:{path}"));
        match self.call(["rev-parse", "--quiet", "--verify"]).arg(name).maybe().await? {
            Some(id) => Ok(Some(self.call(["cat-file", "blob", &id]).capped(LIMIT).await?)),
            None => Ok(None),
        }
    }
}
