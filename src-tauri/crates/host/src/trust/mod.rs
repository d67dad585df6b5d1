//! Repository trust. What a repository would run or allow is off until the person has seen exactly that.
//!
//! [`scan`] finds the content, with each driver knowing its agent's files. Trust is the set of
//! digests that the person has accepted for a checkout, so new content is never covered by an earlier answer, and
//! going back to a branch that was trusted asks nothing. [`repository_access`] turns that into a launch.

mod agent_scan;
mod repository_access;
mod scan;
#[cfg(test)]
mod tests;
mod watch;

use std::{
    collections::HashMap,
    panic::resume_unwind,
    path::{Path, PathBuf},
    sync::Arc,
};

use parking_lot::Mutex;
use reins_gate::Rules;
use reins_store::{Author, Db};
use reins_types::{
    ErrorCode, Result,
    rules::{ProjectRules, RuleLists, RuleScope},
    trust::{ContentGroup, ContentKind, REINS, Trust, TrustState},
};

use crate::{
    checkout::{self, Checkout},
    environment::Environment,
    project_file::tidy_command,
    projects::Projects,
    rule_files::{RuleFile, RuleFiles},
};
pub use repository_access::{AgentRules, RepositoryAccess, allowed_by_user};
use scan::Scan;

pub struct TrustStore {
    pub db: Arc<Db>,
    pub environment: Arc<Environment>,
    pub rule_files: Arc<RuleFiles>,
    pub projects: Arc<Projects>,
    pub cache: Cache,
}

#[derive(Default)]
pub struct Cache {
    /// For each folder, those below it that have skills of their own. Finding them takes a walk of the whole tree.
    nested_folders: Mutex<HashMap<String, Vec<PathBuf>>>,
    /// By the path of each rules file, as it was last read.
    allow_rules: Mutex<HashMap<String, AllowRules>>,
}

/// A project's rules file, and those of its allow rules that are trusted.
#[derive(Clone)]
pub struct AllowRules {
    pub file: Arc<RuleFile>,
    pub trusted: Arc<Rules>,
    /// The trusted rules, as written.
    pub texts: Arc<[String]>,
}

impl TrustStore {
    /// Whether nothing that the folder would run or allow is still waiting for the person's trust.
    pub async fn is_trusted(&self, folder: &str) -> bool {
        self.scan(folder).await.content.iter().all(|content| content.trusted)
    }

    /// Fails unless the person has trusted this script, and the files that the project's commands name as they are
    /// in the folder. So a branch cannot change those unseen.
    pub async fn require_trusted_script(&self, folder: &str, name: &str, command: &str) -> Result<()> {
        let mut content = self.scan(folder).await.content;
        content.retain(|it| it.reader == REINS && it.kind != ContentKind::Allow);
        let is_shown =
            content.iter().any(|it| it.kind == ContentKind::Setup && tidy_command(&it.text) == command);
        let file = match content.iter().find(|it| !it.trusted) {
            None if is_shown => return Ok(()),
            unseen => unseen.map_or(".reins/project.toml", |it| &it.file),
        };
        Err(ErrorCode::Untrusted.with(format!(
            "The script {name} was not run, because you have not trusted {file} as it is now."
        )))
    }

    pub async fn trust_of(&self, folder: &str) -> Result<Trust> {
        let Scan { checkout, mut content, .. } = self.scan_deeply(folder).await;
        let project = checkout.key();
        let state = if content.is_empty() {
            TrustState::Empty
        } else if content.iter().all(|content| content.trusted) {
            TrustState::Trusted
        } else if self.db.trusted(&project)?.values().any(|own| !own) {
            TrustState::Changed
        } else {
            TrustState::Untrusted
        };
        content.sort_by_key(|content| content.kind);
        let groups = content.chunk_by(|a, b| a.kind == b.kind).map(|content| {
            let (title, effect) = content[0].kind.describe();
            ContentGroup { title: title.into(), effect: effect.into(), content: content.to_vec() }
        });
        Ok(Trust { project, state, groups: groups.collect(), behind: vec![] })
    }

    /// `shown` holds the ids of the content that the person saw.
    pub async fn trust(&self, folder: &str, mut shown: Vec<String>) -> Result<()> {
        self.rule_files.worktrees.require_no_stranger(folder)?;
        let Scan { checkout, content, .. } = self.scan_deeply(folder).await;
        shown.sort();
        if let Some(unseen) = content.iter().find(|it| !it.trusted && shown.binary_search(&it.id).is_err()) {
            return Err(ErrorCode::Invalid.with(format!(
                "{} changed after it was shown, so nothing was trusted. Look again.",
                unseen.file
            )));
        }
        self.db.add_trusted(&checkout.key(), content.into_iter().map(|content| content.id), Author::Other)?;
        self.trust_changed()
    }

    pub fn revoke_trust(&self, folder: &str) -> Result<()> {
        self.db.remove_trusted(&self.project_of(folder))?;
        self.trust_changed()
    }

    /// The checkout that the folder's trust is kept for.
    pub fn project_of(&self, folder: &str) -> String {
        Checkout::of(Path::new(folder)).key()
    }

    /// For allow rules that the person has just saved to this file. Nothing else in it gains by that.
    pub fn trust_own_rules(&self, file: &Path, rules: &[&str]) -> Result<()> {
        let checkout = Checkout::of_rules(file);
        let ids = rules.iter().map(|rule| scan::rule_id(&checkout.name(file), rule));
        self.db.add_trusted(&checkout.key(), ids, Author::User)?;
        self.trust_changed()
    }

    /// For a set-up or script that the person has just written. The scripts that it names gain nothing by that.
    pub async fn trust_own_setup(&self, project: &str, command: &str) -> Result<()> {
        let Scan { checkout, content, .. } = self.scan(project).await;
        let own = content.into_iter().filter(|it| it.kind == ContentKind::Setup && it.text == command);
        self.db.add_trusted(&checkout.key(), own.map(|content| content.id), Author::User)?;
        self.trust_changed()
    }

    pub fn allow_rules(&self, file: Arc<RuleFile>) -> AllowRules {
        let mut cache = self.cache.allow_rules.lock();
        if let Some(known) = cache.get(&file.state.file).filter(|known| Arc::ptr_eq(&known.file, &file)) {
            return known.clone();
        }
        let lists = RuleLists { allow: self.trusted_rules(&file.state), ..RuleLists::default() };
        let trusted =
            Arc::new(Rules::compile(&lists, RuleScope::Project, reins_launch::tools()).unwrap_or_default());
        cache
            .entry(file.state.file.clone())
            .insert_entry(AllowRules { file, trusted, texts: lists.allow.into() })
            .get()
            .clone()
    }

    /// The file's allow rules that count: all once all are trusted, and until then only the person's own.
    fn trusted_rules(&self, ProjectRules { file, rules, .. }: &ProjectRules) -> Vec<String> {
        let checkout = Checkout::of_rules(Path::new(file));
        let (name, trusted) = (checkout.name(Path::new(file)), self.trusted_in(&checkout));
        let own: Vec<_> = rules.allow.iter().map(|rule| trusted.get(&scan::rule_id(&name, rule))).collect();
        let all = own.iter().all(Option::is_some);
        let counting = rules.allow.iter().zip(own).filter(|(_, own)| all || *own == Some(&true));
        counting.map(|(rule, _)| rule.clone()).collect()
    }

    fn trust_changed(&self) -> Result<()> {
        self.cache.allow_rules.lock().clear();
        self.announce_change()
    }

    /// Has the windows ask for each project's trust again.
    pub fn announce_change(&self) -> Result<()> {
        self.projects.publish()
    }

    /// Nothing is trusted while the database cannot be read.
    fn trusted_in(&self, checkout: &Checkout) -> HashMap<String, bool> {
        self.db.trusted(&checkout.key()).inspect_err(|error| tracing::warn!("{error}")).unwrap_or_default()
    }

    /// Looks below the folder only where the last [`Self::scan_deeply`] found skills.
    async fn scan(&self, folder: &str) -> Scan {
        let nested = self.cache.nested_folders.lock().get(folder).cloned().unwrap_or_default();
        let (path, home) = (PathBuf::from(folder), PathBuf::from(self.environment.home()));
        let scanned = reins_process::spawn_blocking(move || Scan::of(&path, &home, &nested));
        // No scan can stand in for one that panicked: an empty one would count as trusted.
        let mut scan = scanned.await.unwrap_or_else(|error| resume_unwind(Box::new(error)));
        for project in self.rule_files.in_repository(folder) {
            let file = scan.checkout.name(Path::new(&project.state.file));
            for rule in &project.state.rules.allow {
                scan.push(scan::rule_id(&file, rule), REINS, ContentKind::Allow, &file, "", rule.clone());
            }
        }
        // What a trusted command runs in turn is not known, and in such a task a stranger wrote it.
        let is_strangers = self.rule_files.worktrees.holds_stranger(folder);
        let trusted = if is_strangers { HashMap::new() } else { self.trusted_in(&scan.checkout) };
        scan.content.iter_mut().for_each(|content| content.trusted = trusted.contains_key(&content.id));
        scan
    }

    async fn scan_deeply(&self, folder: &str) -> Scan {
        let below = PathBuf::from(folder);
        if let Ok(nested) = reins_process::spawn_blocking(move || agent_scan::nested_folders(&below)).await {
            self.cache.nested_folders.lock().insert(folder.to_owned(), nested);
        }
        self.scan(folder).await
    }
}
