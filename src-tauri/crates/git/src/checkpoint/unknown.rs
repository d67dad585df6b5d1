//! Paths that look changed in a way that they were not. A rewind would delete them, so they are left out.

use std::collections::{BTreeSet, HashMap};

use reins_types::Result;

use super::capture::PATHS_AT_ONCE;
use crate::{Git, paths::path_of, run::records};

impl Git {
    /// Where letter case is ignored, a file that was renamed to another case is found under both names.
    pub(super) async fn spelled_alike(&self, paths: &BTreeSet<String>) -> Result<Vec<String>> {
        let mut by_letters = HashMap::<String, Vec<String>>::new();
        paths.iter().for_each(|path| by_letters.entry(path.to_lowercase()).or_default().push(path.clone()));
        let alike = Vec::from_iter(by_letters.into_values().filter(|all| all.len() > 1).flatten());
        let setting = ["config", "--type=bool", "--default=false", "core.ignoreCase"];
        let ignores_case = !alike.is_empty() && self.call(setting).bytes().await?.starts_with(b"true");
        Ok(if ignores_case { alike } else { Vec::new() })
    }

    /// Those of the commit's submodules that hold any of these paths, each ending in a slash. Their files were there
    /// before they were added.
    pub(super) async fn submodules_above<'a>(
        &self,
        commit: &str,
        paths: impl Iterator<Item = &'a String>,
    ) -> Result<Vec<String>> {
        let above = paths.flat_map(|path| path.match_indices('/').map(|(at, _)| &path[..at]));
        let mut found = Vec::new();
        for some in Vec::from_iter(BTreeSet::from_iter(above)).chunks(PATHS_AT_ONCE) {
            let listing =
                self.call(["ls-tree", "-z", "-d", commit]).paths(some.iter().copied()).bytes().await?;
            let links = records(&listing).filter(|record| record.starts_with(b"160000 "));
            let paths = links.filter_map(|record| record.splitn(2, |byte| *byte == b'\t').nth(1));
            found.extend(paths.map(|path| path_of(path) + "/"));
        }
        Ok(found)
    }
}
