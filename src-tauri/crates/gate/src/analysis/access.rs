//! Turns a command's words into file accesses, from each folder that it may run in.

use std::path::{Path, PathBuf};

use super::{
    Access, Action, Arg, Meets, Need, Use,
    walk::{Step, Walker},
};
use crate::{Entry, Search, limits::MAX_PATH_BYTES, paths};

impl Walker<'_> {
    pub fn touch(&mut self, file: &Arg, kind: Use, need: Need) -> Step {
        let needs_rule = need == Need::Rule;
        self.sweep_found(file, kind)?;
        for path in self.paths(file)? {
            if file.varies && needs_rule || !paths::is_stream(&path) {
                let access = Access { path, kind, deep: false, needs_rule, varies: file.varies };
                self.emit(Action::File(access, self.owner.filter(|_| !needs_rule)))?;
            }
        }
        Ok(())
    }

    /// For a file, or a folder with all that is in it.
    pub fn change_whole(&mut self, file: &Arg) -> Step {
        self.sweep_found(file, Use::Write)?;
        for path in self.paths(file)?.into_iter().filter(|path| !paths::is_stream(path)) {
            let access =
                Access { path, kind: Use::Write, deep: true, needs_rule: false, varies: file.varies };
            self.emit(Action::File(access, self.owner))?;
        }
        self.sweep(file, &Search::everything(), Use::Write, Meets::RulesOnly)
    }

    pub fn paths(&mut self, file: &Arg) -> Step<Vec<PathBuf>> {
        let mut found = Vec::new();
        if file.text.is_empty() || file.text.len() > MAX_PATH_BYTES {
            return Ok(found);
        }
        let from_anywhere = file.text.starts_with(['/', '~']) && !file.text.starts_with("~+");
        for folder in self.folders.iter().take(if from_anywhere { 1 } else { usize::MAX }) {
            let matched = match &file.pattern {
                Some(pattern) => paths::matching(pattern, folder, self.context, &mut self.entries)?,
                None => Vec::new(),
            };
            // The shell passes on a pattern that matches nothing.
            found.extend(matched.is_empty().then(|| paths::absolute(&file.text, folder, self.context.home)));
            found.extend(matched);
        }
        self.bytes.spend(found.iter().map(|path| path.as_os_str().len()).sum())?;
        Ok(found)
    }

    pub fn is(&self, file: &Arg, wanted: &Entry) -> bool {
        let path = |folder: &PathBuf| paths::absolute(&file.text, folder, self.context.home);
        file.text.len() <= MAX_PATH_BYTES
            && self
                .folders
                .iter()
                .any(|folder| paths::target(&path(folder), self.context.files).as_ref() == Some(wanted))
    }

    /// Whether a word is more likely a file than a subcommand, a branch or a sentence.
    pub fn looks_like_file(&self, word: &Arg) -> bool {
        let by_form = word.text.contains(['/', '.', '~']) && !word.text.contains(char::is_whitespace);
        by_form || word.pattern.is_some() || self.is(word, &Entry::File)
    }

    /// Running a program by its path is no access to that file, but it may be a script in git's own folder.
    pub fn touch_program(&mut self, program: &Arg) -> Step {
        if program.text.split('/').any(|name| name == ".git") {
            self.touch(program, Use::Named, Need::Nothing)
        } else {
            Ok(())
        }
    }

    /// For a program that is not known: each word, or value in a word, that could be a file.
    pub fn named(&mut self, args: &[Arg]) -> Step {
        let excludes = |option: &str| {
            option.starts_with('-')
                && ["exclude", "ignore", "skip"].iter().any(|sense| option.contains(sense))
        };
        let mut is_pattern = false;
        for arg in args {
            let (key, value) = arg.text.split_once('=').unwrap_or((&arg.text, ""));
            let skipped =
                is_pattern || excludes(key) || arg.text.contains("://") && !arg.text.contains("file://");
            is_pattern = excludes(key) && value.is_empty() && !key.contains("-no-");
            if skipped {
                continue;
            }
            if !arg.text.starts_with('-') && (arg.found.is_some() || self.looks_like_file(arg)) {
                self.touch(arg, Use::Named, Need::Nothing)?;
            }
            if arg.text.contains(['=', '@', ':', ',']) && !arg.text.contains(char::is_whitespace) {
                for piece in arg.text.split(['=', '@', ':', ',']).filter(|piece| piece.contains(['/', '.'])) {
                    self.touch(&arg.part(piece), Use::Named, Need::Nothing)?;
                }
            }
        }
        Ok(())
    }
}

/// The names that a search's filter asks for by name, such as `.env` for `**/.env*`.
pub(crate) fn searched(folder: &Path, filter: &str) -> Vec<PathBuf> {
    let choices = filter.split([',', '{', '}', ' ']).filter(|_| !filter.starts_with('!'));
    let names = choices.take(16).map(|choice| choice.replace("**/", "").replace('*', ""));
    let named = names.filter(|name| !name.is_empty() && name.len() < 256);
    named.map(|name| folder.join(name.trim_start_matches('/').trim_end_matches('.'))).collect()
}
