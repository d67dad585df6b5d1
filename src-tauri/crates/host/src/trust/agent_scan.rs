//! Lets each driver tell a [`Scan`] what its agent would run or allow.

use std::path::{Path, PathBuf};

use reins_agents::{DRIVERS, config::ProjectScan};
use reins_types::{rules::RuleKind, trust::ContentKind};
use serde_json::{Map, Value};

use super::scan::{Scan, Source, carry};

/// The search for nested folders stops here, so that a home folder opened as a project stays quick.
const MAX_FOLDERS: usize = 20_000;

pub struct AgentScan<'a> {
    pub scan: &'a mut Scan,
    pub reader: &'static str,
}

impl ProjectScan for AgentScan<'_> {
    fn text(&mut self, path: &Path) -> Option<String> {
        self.scan.text(Source { reader: self.reader, path })
    }

    fn table(&mut self, path: &Path) -> Map<String, Value> {
        self.scan.table(Source { reader: self.reader, path })
    }

    fn files_in(&mut self, path: &Path) -> Vec<PathBuf> {
        self.scan.files_in(Source { reader: self.reader, path })
    }

    fn add(&mut self, path: &Path, kind: ContentKind, name: &str, value: &Value) {
        self.scan.add(Source { reader: self.reader, path }, kind, name, value);
    }

    fn restrict(&mut self, kind: RuleKind, rule: &str) {
        carry(self.scan.rules.entry(self.reader).or_default(), kind, rule);
    }
}

/// The folders below this one that hold something which an agent loads once it works there. Agents pass over the
/// folders that git ignores, and their own.
pub fn nested_folders(folder: &Path) -> Vec<PathBuf> {
    let wanted = || DRIVERS.iter().filter_map(|driver| driver.nested_folder()).map(Path::new);
    let is_searched = move |entry: &ignore::DirEntry| {
        let name = entry.file_name();
        entry.file_type().is_some_and(|kind| kind.is_dir())
            && name != ".git"
            && !wanted().any(|it| it.starts_with(name))
    };
    let mut walk = ignore::WalkBuilder::new(folder);
    let walk = walk.hidden(false).ignore(false).filter_entry(is_searched).build();
    let below = walk.flatten().skip(1).take(MAX_FOLDERS).map(ignore::DirEntry::into_path);
    let mut found: Vec<_> = below.filter(|below| wanted().any(|it| below.join(it).is_dir())).collect();
    found.sort();
    found
}
