//! A project's `.reins/rules.toml`: which files apply in a folder, which of their rules count, and edits to them.

use std::{
    collections::{BTreeSet, HashMap},
    path::{Path, PathBuf},
    sync::Arc,
};

use parking_lot::Mutex;
use reins_gate::Rules;
use reins_types::{
    ErrorCode, Result,
    rules::{ProjectRules, RuleChange, RuleKind, RuleLists, RuleScope},
    settings::SettingsChange,
};

use crate::{
    db::Fact,
    files, folders,
    services::Services,
    settings::{self, Reading, SettingsFile},
    trust,
};

const FILE: &str = ".reins/rules.toml";

#[derive(Default)]
pub struct ProjectRulesCache(Mutex<HashMap<PathBuf, Cached>>);

type Cached = (SettingsFile, Option<Arc<Loaded>>);

impl ProjectRulesCache {
    /// For when trust has changed.
    pub fn forget(&self) {
        self.0.lock().values_mut().for_each(|(_, loaded)| *loaded = None);
    }
}

pub struct Loaded {
    pub reading: Arc<Reading>,
    pub state: ProjectRules,
    /// Its deny and ask rules, which count in any project.
    pub restricting: Rules,
    /// Those of its allow rules that are trusted.
    pub allowing: Rules,
}

impl Loaded {
    pub fn restrictions(&self) -> impl Iterator<Item = &str> {
        self.state.rules.deny.iter().chain(&self.state.rules.ask).map(|rule| rule.trim())
    }
}

impl Services {
    /// The file that edits go to: the nearest, or else a new one at the top of the repository.
    pub fn project_rules(&self, folder: &str) -> Arc<Loaded> {
        self.all_project_rules(folder).swap_remove(0)
    }

    /// The files of this folder and of those above it in its repository, nearest first. The top's is always there.
    pub fn all_project_rules(&self, folder: &str) -> Vec<Arc<Loaded>> {
        let folder = self.origin(folder);
        let top = folders::repository(Path::new(&folder));
        let inner = Path::new(&folder).ancestors().take_while(|above| *above != top);
        let files = inner.map(|above| above.join(FILE)).filter(|file| file.symlink_metadata().is_ok());
        files.chain([top.join(FILE)]).map(|file| self.rules_in(file)).collect()
    }

    /// Every file whose deny and ask rules hold in this folder: those in it and above it, past the top of a nested
    /// repository, both on a worktree's own branch and in its main checkout.
    pub fn restricting_files(&self, folder: &str) -> Vec<Arc<Loaded>> {
        let (origin, twin) = (self.origin(folder), trust::in_main_checkout(Path::new(folder)));
        let starts = [Path::new(folder), Path::new(&origin)].into_iter().chain(twin.as_deref());
        let files: BTreeSet<_> = starts.flat_map(Path::ancestors).map(|above| above.join(FILE)).collect();
        // A file that was read before may be absent only while an editor saves it.
        let is_known = |file: &PathBuf| {
            file.symlink_metadata().is_ok()
                || file.parent().is_some_and(Path::is_symlink)
                || self.project_rules.0.lock().contains_key(file)
        };
        files.into_iter().filter(is_known).map(|file| self.rules_in(file)).collect()
    }

    fn rules_in(&self, path: PathBuf) -> Arc<Loaded> {
        let name = path.display().to_string();
        let owner = path.ancestors().nth(2).unwrap_or(&path).to_owned();
        let mut cache = self.project_rules.0.lock();
        let (file, loaded) =
            cache.entry(path).or_insert_with_key(|path| (SettingsFile::new(path.clone()), None));
        let reading = file.read(&self.db, Fact::LastGoodRules(&name));
        if let Some(loaded) = loaded.as_ref().filter(|loaded| Arc::ptr_eq(&loaded.reading, &reading)) {
            return loaded.clone();
        }
        let state =
            ProjectRules { file: name, rules: reading.settings().permission, broken: reading.broken.clone() };
        // Each rule was checked as it was read.
        let compile = |lists| Rules::compile(&lists, RuleScope::Project).unwrap_or_default();
        let restricting = compile(RuleLists { allow: vec![], ..state.rules.clone() }).starting_in(&owner);
        let allowing = compile(RuleLists { allow: self.trusted_rules(&state), ..RuleLists::default() });
        loaded.insert(Arc::new(Loaded { reading, state, restricting, allowing })).clone()
    }

    pub fn change_rules(&self, scope: RuleScope, folder: &str, changes: &[RuleChange]) -> Result<()> {
        let changes: Vec<_> =
            changes.iter().map(|change| SettingsChange::Rule { change: change.clone() }).collect();
        match scope {
            RuleScope::User => self.settings.change(&changes).map(drop),
            RuleScope::Project => self.change_project_rules(folder, &changes),
        }
    }

    fn change_project_rules(&self, folder: &str, changes: &[SettingsChange]) -> Result<()> {
        let loaded = self.project_rules(folder);
        let before = loaded.reading.editable()?;
        let (after, file) = (settings::edit(before, changes)?, Path::new(&loaded.state.file));
        let own = changes.iter().filter_map(|change| match change {
            SettingsChange::Rule { change: RuleChange::Add { kind: RuleKind::Allow, rule } } => Some(&**rule),
            _ => None,
        });
        let own: Vec<_> = own.collect();
        if after == before {
            return self.trust_own_rules(file, &own);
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
        self.trust_own_rules(file, &own)
    }
}
