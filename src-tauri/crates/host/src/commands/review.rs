//! A review's scopes, and the files in each.

use reins_git::Compared;
use reins_types::{
    Result,
    commands::*,
    comparison::{Comparison, ReviewScope, ScopeChoice, ScopeFiles},
    review::FileDiff,
    turn::{Turn, TurnFiles},
};

use super::Connection;
use crate::chat::images;

const MAX_TURNS: usize = 50;
/// One reply has so many files at most, and none after the one that brings it to so many bytes.
const MAX_FILES: usize = 8;
const MAX_BYTES: usize = 2 << 20;

impl Connection {
    pub async fn list_scopes(&self, ListScopes { folder }: ListScopes) -> Result<Vec<ScopeChoice>> {
        let mut turns = Vec::new();
        for session in self.host.records.list().await?.into_iter().filter(|session| session.folder == folder)
        {
            let id = session.id.clone();
            for Turn { number, ended, files, .. } in
                self.host.db.in_background(move |db| db.turns(&id)).await?
            {
                if matches!(files, Some(TurnFiles::Changed { count, left_out, .. }) if count + left_out > 0) {
                    let scope = ReviewScope::Turn { session: session.id.clone(), turn: number };
                    let (title, detail) = (format!("Turn {number}"), session.title.clone());
                    turns.push((ended, ScopeChoice { scope, title, detail }));
                }
            }
        }
        turns.sort_by_key(|(ended, _)| std::cmp::Reverse(*ended));
        let mut choices = self.host.tasks.commits(&folder).await?;
        choices.extend(turns.into_iter().take(MAX_TURNS).map(|(_, choice)| choice));
        Ok(choices)
    }

    pub async fn list_scope_files(
        &self,
        ListScopeFiles { folder, scope }: ListScopeFiles,
    ) -> Result<ScopeFiles> {
        match &scope {
            ReviewScope::Turn { session, turn } => self.host.timeline.changes(session, *turn).await,
            _ => self.host.tasks.scope_files(&folder, &scope).await,
        }
    }

    pub async fn compare_files(&self, params: CompareFiles) -> Result<Vec<Comparison>> {
        let CompareFiles { folder, scope, mut files } = params;
        files.truncate(MAX_FILES);
        let compared = match &scope {
            ReviewScope::Turn { session, turn } => self.host.timeline.compare(session, *turn, files).await?,
            _ => self.host.tasks.compare(&folder, &scope, &files).await?,
        };
        let (mut comparisons, mut bytes) = (Vec::new(), 0);
        for compared in compared {
            bytes += match &compared {
                Ok(Compared::Ready(Comparison::Lines { hunks, .. })) => hunks.len(),
                Ok(Compared::Binary(sides)) => sides.iter().flatten().map(Vec::len).sum(),
                _ => 0,
            };
            comparisons.push(compared.map_or_else(|error| Comparison::Failed { error }, with_images));
            if bytes > MAX_BYTES {
                break;
            }
        }
        Ok(comparisons)
    }

    pub async fn discard_hunk(&self, params: DiscardHunk) -> Result<String> {
        self.host.tasks.discard_hunk(params).await
    }
}

fn with_images(compared: Compared) -> Comparison {
    match compared {
        Compared::Ready(comparison) => comparison,
        Compared::Binary(sides) => match sides.map(|side| side.map(|bytes| images::from_bytes(&bytes))) {
            [Some(None), _] | [_, Some(None)] | [None, None] => Comparison::NoLines { why: FileDiff::Binary },
            [before, after] => Comparison::Images { before: before.flatten(), after: after.flatten() },
        },
    }
}
