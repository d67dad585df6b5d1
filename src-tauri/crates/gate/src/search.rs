//! A search that prints lines from all over a folder: which files it opens, and what it looks for.

use std::path::{Path, PathBuf};

use ignore::{DirEntry, WalkBuilder, overrides::OverrideBuilder, types::TypesBuilder};
use regex::bytes::Regex;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{analysis::among, glob};

/// They hold none of the person's own secrets, and are large or repeat the words of the project.
const PASSED_OVER: &str = ".git node_modules site-packages";
/// Secrets are mostly near the top, so these levels come first in case the rest is too large.
const TOP_LEVELS: usize = 3;

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Search {
    /// As the `regex` crate reads it. Absent: any line may be printed.
    pub pattern: Option<String>,
    pub hidden: bool,
    /// Whether it opens the files that git ignores.
    pub ignored: bool,
    pub follows_links: bool,
    /// As ripgrep's `--glob` and `--type` take them.
    pub globs: Vec<String>,
    pub types: Vec<String>,
    /// Patterns for the names of files, and not of folders, that it leaves out.
    pub skipped: Vec<String>,
}

impl Search {
    /// From the input of Claude Code's Grep. `None` if it prints only names or counts.
    pub(crate) fn of_tool(input: &Value) -> Option<Self> {
        let flags =
            [("-i", "(?i)"), ("multiline", "(?s)")].into_iter().filter(|(field, _)| input[field] == true);
        let flags = String::from_iter(flags.map(|(_, flag)| flag));
        let words = input["glob"].as_str().unwrap_or_default().split_whitespace();
        let globs = words.flat_map(|word| word.split(|letter| letter == ',' && !word.contains('{')));
        (input["output_mode"] == "content").then(|| Self {
            pattern: input["pattern"].as_str().map(|pattern| flags + pattern),
            hidden: true,
            globs: globs.map(String::from).collect(),
            types: input["type"].as_str().map(String::from).into_iter().collect(),
            ..Self::default()
        })
    }

    /// `None` where nothing can be ruled out.
    pub(crate) fn matcher(&self) -> Option<Regex> {
        Regex::new(&format!("(?m-u){}", self.pattern.as_ref()?)).ok()
    }

    /// The files that it would open. Each entry that is looked at comes off `left`.
    pub(crate) fn walk(&self, folder: &Path, cwd: &Path, left: &mut usize) -> Vec<PathBuf> {
        let mut walk = WalkBuilder::new(folder);
        walk.standard_filters(!self.ignored).hidden(!self.hidden).follow_links(self.follows_links);
        walk.filter_entry(|entry| !among(PASSED_OVER, &entry.file_name().to_string_lossy()));
        // A filter that cannot be read narrows nothing.
        let mut globs = OverrideBuilder::new(cwd);
        if self.globs.iter().all(|glob| globs.add(glob).is_ok()) {
            globs.build().map(|globs| walk.overrides(globs)).ok();
        }
        if !self.types.is_empty() {
            let mut types = TypesBuilder::new();
            self.types.iter().fold(types.add_defaults(), |types, name| types.select(name));
            types.build().map(|types| walk.types(types)).ok();
        }
        let top = walk.max_depth(Some(TOP_LEVELS)).build().flatten();
        let rest = walk.max_depth(None).build().flatten().filter(|entry| entry.depth() > TOP_LEVELS);
        let entries = top.chain(rest).take(*left).inspect(|_| *left -= 1);
        let files = entries.filter(|entry| entry.file_type().is_some_and(|kind| kind.is_file()));
        let is_skipped = |name: &str| self.skipped.iter().any(|pattern| glob::matches(pattern, name, false));
        files
            .filter(|file| !is_skipped(&file.file_name().to_string_lossy()))
            .map(DirEntry::into_path)
            .collect()
    }
}
