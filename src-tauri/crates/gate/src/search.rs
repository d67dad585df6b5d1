//! A search, a listing or a copy of a whole folder: which files it opens, and what it looks for.

use std::path::{Path, PathBuf};

use ignore::{
    DirEntry, WalkBuilder,
    overrides::{Override, OverrideBuilder},
    types::TypesBuilder,
};
use regex::bytes::Regex;
use serde::{Deserialize, Serialize};

use crate::{analysis::among, glob, repository};

/// They hold none of the person's own secrets, and are large or repeat the words of the project.
pub(crate) const PASSED_OVER: &str = ".git node_modules site-packages";

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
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
    /// How many folders down it goes. The folder's own files are at 1.
    pub max_depth: Option<usize>,
    /// It finds only folders, and so no file until another program goes into them.
    pub folders_only: bool,
    /// It opens just the files that git tracks.
    pub tracked: bool,
    /// Those of the folders that are usually passed over that a rule is about.
    pub entered: Vec<String>,
}

impl Search {
    pub(crate) fn everything() -> Self {
        Self { hidden: true, ignored: true, ..Self::default() }
    }

    /// Everything but what these globs match.
    pub(crate) fn except(globs: impl Iterator<Item = String>) -> Self {
        Self { globs: globs.map(|glob| format!("!{glob}")).collect(), ..Self::everything() }
    }

    /// This one's files, as the search `next` meets them when it is given their names.
    pub(crate) fn holding(&self, next: &Self) -> Self {
        let own = Self { pattern: next.pattern.clone().or_else(|| self.pattern.clone()), ..self.clone() };
        if next.max_depth.is_some() {
            return own;
        }
        // `next` goes into the folders among them, and meets hidden files there that `ls` left out at the top.
        let inside =
            self.globs.iter().filter(|glob| !glob.starts_with('!')).map(|glob| format!("**/{glob}/**"));
        let top = (!self.hidden).then(|| "!/.*".to_owned());
        let globs = inside.chain(self.globs.iter().cloned()).chain(top).collect();
        Self { globs, hidden: true, max_depth: None, folders_only: false, ..own }
    }

    /// `None` where nothing can be ruled out.
    pub(crate) fn matcher(&self) -> Option<Regex> {
        Regex::new(&format!("(?m-u){}", self.pattern.as_ref()?)).ok()
    }

    /// The files that it would open. Each entry that is looked at comes off `left`.
    pub(crate) fn walk(&self, folder: &Path, cwd: &Path, left: &mut usize) -> Vec<PathBuf> {
        if self.folders_only {
            return Vec::new();
        }
        // A filter that cannot be read narrows nothing.
        let mut globs = OverrideBuilder::new(cwd);
        let is_read = self.globs.iter().all(|glob| globs.add(glob).is_ok());
        let globs = globs.build().ok().filter(|_| is_read).unwrap_or_else(Override::empty);
        let mut files = match self.tracked.then(|| repository::tracked_files(folder)).flatten() {
            Some(mut files) => {
                let is_left_out = |file: &Path| {
                    let mut paths = file.ancestors().take_while(|above| *above != folder);
                    paths.any(|path| globs.matched(path, path != file).is_ignore())
                };
                files.retain(|file| !is_left_out(file));
                files.truncate(*left);
                *left -= files.len();
                files
            }
            None => self.on_disk(folder, globs, left),
        };
        let is_skipped =
            |name: &str| self.skipped.iter().any(|pattern| glob::matches(pattern, name, glob::Case::Exact));
        files.retain(|file| !is_skipped(&file.file_name().unwrap_or_default().to_string_lossy()));
        files
    }

    fn on_disk(&self, folder: &Path, globs: Override, left: &mut usize) -> Vec<PathBuf> {
        let mut walk = WalkBuilder::new(folder);
        walk.standard_filters(!self.ignored).hidden(!self.hidden).follow_links(self.follows_links);
        let entered = self.entered.clone();
        walk.overrides(globs).max_depth(self.max_depth).filter_entry(move |entry| {
            let name = entry.file_name().to_string_lossy();
            !among(PASSED_OVER, &name) || entered.iter().any(|entered| *entered == name)
        });
        if !self.types.is_empty() {
            let mut types = TypesBuilder::new();
            self.types.iter().fold(types.add_defaults(), |types, name| types.select(name));
            types.build().map(|types| walk.types(types)).ok();
        }
        let entries = walk.build().flatten().take(*left).inspect(|_| *left -= 1);
        entries
            .filter(|entry| entry.file_type().is_some_and(|kind| kind.is_file()))
            .map(DirEntry::into_path)
            .collect()
    }
}
