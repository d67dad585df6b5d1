//! A project's `.reins/rules.toml`. Like settings, it is read before every use, and while it is broken its last
//! good rules stay in force and nothing is written.

use std::{
    collections::HashMap,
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

use crate::{db::Fact, files, folders, services::Services, settings};

const FILE: &str = ".reins/rules.toml";

#[derive(Default)]
pub struct ProjectRulesCache(Mutex<HashMap<PathBuf, Arc<Loaded>>>);

impl ProjectRulesCache {
    /// For when trust has changed.
    pub fn forget(&self) {
        self.0.lock().clear();
    }
}

pub struct Loaded {
    text: Result<String, String>,
    pub state: ProjectRules,
    /// The file is broken and was never seen whole, so its rules are unknown.
    pub unknown: bool,
    /// Deny and ask rules, which count in any project, and the allow rules that are trusted.
    pub counting: Rules,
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

    fn rules_in(&self, file: PathBuf) -> Arc<Loaded> {
        let text = settings::read_file(&file).map_err(|error| error.to_string());
        let mut cache = self.project_rules.0.lock();
        if let Some(loaded) = cache.get(&file).filter(|loaded| loaded.text == text) {
            return loaded.clone();
        }
        let loaded = Arc::new(self.load_project_rules(file.display().to_string(), text));
        cache.insert(file, loaded.clone());
        loaded
    }

    fn load_project_rules(&self, file: String, text: Result<String, String>) -> Loaded {
        let last_good: Option<RuleLists> = self.db.fact(Fact::LastGoodRules(&file)).ok().flatten();
        let (rules, broken, unknown) = match settings::interpret(&file, &text) {
            Ok((read, _)) => {
                if last_good.unwrap_or_default() != read.permission
                    && let Err(error) = self.db.set_fact(Fact::LastGoodRules(&file), &read.permission)
                {
                    tracing::warn!("{error}");
                }
                (read.permission, None, false)
            }
            Err(problem) => {
                let last_good = last_good.filter(|rules| *rules != RuleLists::default());
                let meanwhile =
                    if last_good.is_some() { "its last good rules stay in force" } else { "every call asks" };
                let broken = format!("{problem} Fix the file; until then, {meanwhile}.");
                (last_good.clone().unwrap_or_default(), Some(broken), last_good.is_none())
            }
        };
        let state = ProjectRules { file, rules, broken };
        let counting = RuleLists { allow: self.trusted_rules(&state), ..state.rules.clone() };
        let counting = Rules::compile(&counting, RuleScope::Project);
        Loaded { text, state, unknown: unknown || counting.is_err(), counting: counting.unwrap_or_default() }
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
        let (Ok(before), None) = (&loaded.text, &loaded.state.broken) else {
            let problem = loaded.state.broken.as_deref().unwrap_or_default();
            return Err(ErrorCode::SettingsBroken.with(format!("Nothing was saved. {problem}")));
        };
        let (after, file) = (settings::edit(before, changes)?, Path::new(&loaded.state.file));
        let own = changes.iter().filter_map(|change| match change {
            SettingsChange::Rule { change: RuleChange::Add { kind: RuleKind::Allow, rule } } => Some(&**rule),
            _ => None,
        });
        let own: Vec<_> = own.collect();
        if after == *before {
            return self.trust_own_rules(file, &own);
        }
        // A cloned repository could otherwise lead this write to any file of the user's.
        if file.ancestors().take(2).any(Path::is_symlink) {
            return Err(
                ErrorCode::Invalid.with(format!("{} is behind a link. Edit it by hand.", file.display()))
            );
        }
        file.parent().map(std::fs::create_dir_all);
        files::save(file, &after)?;
        self.trust_own_rules(file, &own)
    }
}
