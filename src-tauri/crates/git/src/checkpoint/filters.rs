//! A checkpoint runs none of the programs that git's configuration names. It is taken unasked and outside the monitor,
//! so a filter that an agent had set up would run past every rule.

use std::{collections::BTreeSet, sync::Arc};

use reins_types::{ErrorCode, Result};

use crate::{
    Git,
    paths::{bytes_of, path_of},
};

const OFF: [(&str, &str); 4] = [("clean", ""), ("smudge", ""), ("process", ""), ("required", "false")];

/// A git that runs no filter, and fetches nothing that a partial clone lacks.
pub(super) struct Unfiltered {
    pub git: Git,
    drivers: BTreeSet<String>,
}

impl Unfiltered {
    pub async fn of(git: &Git) -> Result<Self> {
        let keys =
            git.call(["config", "-z", "--name-only", "--get-regexp", r"^filter\."]).output().await?.stdout;
        let keys = String::from_utf8(keys)
            .map_err(|_| ErrorCode::GitFailed.with("The name of a git filter is not UTF-8."))?;
        let driver = |key: &str| Some(key.strip_prefix("filter.")?.rsplit_once('.')?.0.to_owned());
        let drivers: BTreeSet<_> = keys.split('\0').filter_map(driver).collect();

        // A name may hold `=`, which `-c` cannot spell.
        let mut variables = (*git.variables).clone();
        let mut count =
            variables.get("GIT_CONFIG_COUNT").and_then(|count| count.parse().ok()).unwrap_or(0_usize);
        for (driver, (key, value)) in drivers.iter().flat_map(|driver| OFF.map(|off| (driver, off))) {
            variables.insert(format!("GIT_CONFIG_KEY_{count}"), format!("filter.{driver}.{key}"));
            variables.insert(format!("GIT_CONFIG_VALUE_{count}"), value.into());
            count += 1;
        }
        variables.insert("GIT_CONFIG_COUNT".into(), count.to_string());
        variables.insert("GIT_ALLOW_PROTOCOL".into(), "none".into());
        Ok(Self { git: Git { variables: Arc::new(variables), runs_hooks: false, ..git.clone() }, drivers })
    }

    /// Those of the paths whose committed bytes only a filter could turn into the file, as with Git LFS.
    pub async fn filtered(&self, paths: &[String]) -> Result<BTreeSet<String>> {
        if self.drivers.is_empty() {
            return Ok(BTreeSet::new());
        }
        let input: Vec<u8> = paths.iter().flat_map(|path| bytes_of(path).into_iter().chain([0])).collect();
        let listing = self.git.call(["check-attr", "-z", "--stdin", "filter"]).input(&input)?.bytes().await?;
        let fields: Vec<_> = listing.split(|byte| *byte == 0).collect();
        let has_driver = |row: &&[&[u8]]| self.drivers.iter().any(|driver| driver.as_bytes() == row[2]);
        Ok(fields.chunks_exact(3).filter(has_driver).map(|row| path_of(row[0])).collect())
    }
}
