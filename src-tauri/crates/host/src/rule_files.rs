//! A project's `.reins/rules.toml`: which files apply in a folder, and edits to them.

use std::{
    collections::{BTreeSet, HashMap},
    path::{Path, PathBuf},
    sync::Arc,
};

use parking_lot::Mutex;
use reins_gate::Rules;
use reins_store::{Db, Fact};
use reins_types::{
    ErrorCode, Result,
    rules::{ProjectRules, RuleLists, RuleScope},
    settings::SettingsChange,
};

use crate::{
    checkout, files, folders,
    settings::{self, Reading, SettingsFile},
    worktrees::Worktrees,
};

const FILE: &str = ".reins/rules.toml";

pub struct RuleFiles {
    pub db: Arc<Db>,
    pub worktrees: Arc<Worktrees>,
    pub cache: Mutex<HashMap<PathBuf, Cached>>,
}

type Cached = (SettingsFile, Option<Arc<RuleFile>>);

pub struct RuleFile {
    pub reading: Arc<Reading>,
    pub state: ProjectRules,
    /// Its deny and ask rules, which count in any project.
    pub restricting: Rules,
}

impl RuleFile {
    pub fn restrictions(&self) -> impl Iterator<Item = &str> {
        self.state.rules.deny.iter().chain(&self.state.rules.ask).map(|rule| rule.trim())
    }
}

impl RuleFiles {
    /// The file that edits go to: the nearest, or else a new one at the top of the repository.
    pub fn nearest(&self, folder: &str) -> Arc<RuleFile> {
        self.in_repository(folder).swap_remove(0)
    }

    /// The files of this folder and of those above it in its repository, nearest first. The top's is always there.
    pub fn in_repository(&self, folder: &str) -> Vec<Arc<RuleFile>> {
        let folder = self.worktrees.origin(folder);
        let top = folders::repository(Path::new(&folder));
        let inner = Path::new(&folder).ancestors().take_while(|above| *above != top);
        let files = inner.map(|above| above.join(FILE)).filter(|file| file.symlink_metadata().is_ok());
        files.chain([top.join(FILE)]).map(|file| self.rules_in(file)).collect()
    }

    /// Every file whose deny and ask rules hold in this folder: those in it and above it, past the top of a nested
    /// repository, both on a worktree's own branch and in its main checkout.
    pub fn restricting(&self, folder: &str) -> Vec<Arc<RuleFile>> {
        // A file that was read before may be absent only while an editor saves it.
        let is_known = |file: &PathBuf| {
            file.symlink_metadata().is_ok()
                || file.parent().is_some_and(Path::is_symlink)
                || self.cache.lock().contains_key(file)
        };
        self.candidates(folder).into_iter().filter(is_known).map(|file| self.rules_in(file)).collect()
    }

    /// The paths that those files have, or would have.
    pub fn candidates(&self, folder: &str) -> BTreeSet<PathBuf> {
        let (origin, twin) = (self.worktrees.origin(folder), checkout::in_main_checkout(Path::new(folder)));
        let starts = [Path::new(folder), Path::new(&origin)].into_iter().chain(twin.as_deref());
        starts.flat_map(Path::ancestors).map(|above| above.join(FILE)).collect()
    }

    fn rules_in(&self, path: PathBuf) -> Arc<RuleFile> {
        let name = path.display().to_string();
        let owner = path.ancestors().nth(2).unwrap_or(&path).to_owned();
        let mut cache = self.cache.lock();
        let (file, loaded) =
            cache.entry(path).or_insert_with_key(|path| (SettingsFile::new(path.clone()), None));
        let reading = file.read(&self.db, Fact::LastGoodRules(&name));
        if let Some(loaded) = loaded.as_ref().filter(|loaded| Arc::ptr_eq(&loaded.reading, &reading)) {
            return loaded.clone();
        }
        let state =
            ProjectRules { file: name, rules: reading.settings().permission, broken: reading.broken.clone() };
        // Each rule was checked as it was read.
        let lists = RuleLists { allow: vec![], ..state.rules.clone() };
        let restricting = Rules::compile(&lists, RuleScope::Project, reins_launch::tools())
            .unwrap_or_default()
            .starting_in(&owner);
        loaded.insert(Arc::new(RuleFile { reading, state, restricting })).clone()
    }

    /// Edits the nearest file, and returns its path.
    pub fn change(&self, folder: &str, changes: &[SettingsChange]) -> Result<PathBuf> {
        let loaded = self.nearest(folder);
        let before = loaded.reading.editable()?;
        let (after, file) = (settings::edit(before, changes)?, Path::new(&loaded.state.file));
        if after == before {
            return Ok(file.to_owned());
        }
        // A cloned repository could otherwise lead this write to any file of the user's.
        if file.ancestors().take(2).any(Path::is_symlink) {
            return Err(
                ErrorCode::Invalid.with(format!("{} is behind a link. Edit it by hand.", file.display()))
            );
        }
        settings::reread(&after)?;
        file.parent().map(std::fs::create_dir_all);
        files::save(file, &after)?;
        Ok(file.to_owned())
    }
}
