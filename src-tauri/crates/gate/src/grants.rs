//! What a person allowed for the rest of a session: the same command in the same folder, the same files, the
//! same address or the same tool, and nothing wider.

use std::{collections::BTreeSet, path::PathBuf};

use serde::{Deserialize, Serialize};

use crate::{Context, Operation, paths};

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Grants(BTreeSet<Grant>);

/// Paths have their links resolved, so a link that is pointed elsewhere is not covered.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Grant {
    Command { command: String, folder: PathBuf },
    Read { path: PathBuf },
    Edit { path: PathBuf },
    Search { path: PathBuf, filter: Option<String> },
    List { path: PathBuf },
    Fetch { url: String },
    Tool { name: String, subject: Option<String> },
}

impl Grants {
    pub fn add(&mut self, call: &Operation, context: &Context) {
        self.0.extend(wanted(call, context).into_iter().flatten());
    }

    /// What `add` would cover, to follow "Allow". `None` if the call cannot be allowed for a session.
    pub fn scope(call: &Operation) -> Option<String> {
        let files = |verb, paths: &[String]| match paths.len() {
            1 => format!("{verb} this file"),
            count => format!("{verb} these {count} files"),
        };
        Some(match call {
            Operation::Command { .. } => "this exact command in this folder".into(),
            Operation::Read { paths } => files("reading", paths),
            Operation::Edit { paths } => files("editing", paths),
            Operation::Search { .. } => "searching this path".into(),
            Operation::List { .. } => "listing this folder".into(),
            Operation::Fetch { .. } => "fetching this address".into(),
            Operation::Tool { effects, only_effects: true, .. } => {
                effects.iter().filter_map(Self::scope).reduce(|all, more| format!("{all} and {more}"))?
            }
            Operation::Tool { name, subject: Some(subject), .. } => format!("{name} with {subject}"),
            Operation::Other { name } | Operation::Tool { name, .. } => format!("every use of {name}"),
            Operation::Question { .. } | Operation::Unreadable { .. } => return None,
        })
    }

    pub(crate) fn cover(&self, call: &Operation, context: &Context) -> bool {
        !self.0.is_empty()
            && wanted(call, context).is_some_and(|all| all.iter().all(|grant| self.0.contains(grant)))
    }
}

fn wanted(call: &Operation, context: &Context) -> Option<Vec<Grant>> {
    let real = |path: &str| paths::resolve(&paths::absolute(path, context.cwd, context.home), context.files);
    Some(match call {
        Operation::Command { command } => {
            vec![Grant::Command { command: command.clone(), folder: real(".") }]
        }
        Operation::Read { paths } => paths.iter().map(|path| Grant::Read { path: real(path) }).collect(),
        Operation::Edit { paths } => paths.iter().map(|path| Grant::Edit { path: real(path) }).collect(),
        Operation::Search { path, filter, .. } => {
            vec![Grant::Search { path: real(path), filter: filter.clone() }]
        }
        Operation::List { path } => vec![Grant::List { path: real(path) }],
        Operation::Fetch { url } => vec![Grant::Fetch { url: url.clone() }],
        Operation::Other { name } => vec![Grant::Tool { name: name.clone(), subject: None }],
        Operation::Tool { name, subject, effects, only_effects } => {
            let own = (!only_effects).then(|| Grant::Tool { name: name.clone(), subject: subject.clone() });
            effects.iter().filter_map(|effect| wanted(effect, context)).flatten().chain(own).collect()
        }
        Operation::Question { .. } | Operation::Unreadable { .. } => return None,
    })
    .filter(|grants: &Vec<Grant>| !grants.is_empty())
}
