//! How much of a repository one process of an agent is given, and whether that is still right.

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
    sync::Arc,
};

use reins_agents::{
    Driver,
    config::MAX_FILE,
    repository::{Repository, RepositoryUse},
};
use reins_gate::{Rules, ToolCall};
use reins_process::real_path;
use reins_types::{
    Result,
    rules::{RuleKind, RuleLists, RuleScope},
    trust::{Content, ContentKind},
};

use super::{
    TrustStore,
    scan::{Scan, Source, carry},
    watch,
};
use crate::{checkout::Checkout, environment::Variables, files, folders};

#[derive(Clone)]
pub struct RepositoryAccess {
    agent: &'static dyn Driver,
    folder: String,
    loaded_content: LoadedContent,
    /// The deny and ask rules of a repository that is kept out, which the gate applies in the agent's place.
    pub carried: Arc<Rules>,
    /// As they were when the process started.
    pub rules: Arc<AgentRules>,
    /// The project's scripts that the process may run at any time, each with the agent whose file names it.
    scripts: BTreeSet<(&'static str, PathBuf)>,
}

/// The deny and ask rules in an agent's own settings, as far as Reins can read them.
pub struct AgentRules {
    pub user: Rules,
    pub project: Rules,
}

impl AgentRules {
    fn of(scan: &Scan, agent: &'static dyn Driver, env: &Variables) -> Self {
        let mut user = RuleLists::default();
        let restricting = agent.user_rules(env).into_iter().filter(|(kind, _)| *kind != RuleKind::Allow);
        restricting.for_each(|(kind, rule)| carry(&mut user, kind, &rule));
        let compile = |lists, scope| Rules::compile(lists, scope, reins_launch::tools()).unwrap_or_default();
        Self {
            user: compile(&user, RuleScope::User),
            project: compile(&rules_of(scan, agent), RuleScope::Project),
        }
    }
}

/// What the agent's own configuration lets through unasked, in every mode.
pub fn allowed_by_user(agent: &str, env: &Variables) -> Vec<String> {
    let rules = reins_agents::driver(agent).into_iter().flat_map(|driver| driver.user_rules(env));
    rules.filter(|(kind, _)| *kind == RuleKind::Allow).map(|(_, rule)| rule).collect()
}

#[derive(Clone, PartialEq)]
enum LoadedContent {
    /// With the ids of its content, of which there may be none.
    Loaded(Vec<String>),
    KeptOut(RuleLists),
}

fn rules_of(scan: &Scan, agent: &dyn Driver) -> RuleLists {
    scan.rules.get(agent.vendor().id).cloned().unwrap_or_default()
}

fn content_of<'a>(scan: &'a Scan, agent: &'static dyn Driver) -> impl Iterator<Item = &'a Content> {
    scan.content.iter().filter(move |content| acts_on(agent, &content.reader, content.kind))
}

fn acts_on(agent: &dyn Driver, reader: &str, kind: ContentKind) -> bool {
    reader == agent.vendor().id
        || agent
            .shared_content()
            .is_some_and(|shared| shared.reader == reader && shared.kinds.contains(&kind))
}

impl LoadedContent {
    fn of(scan: &Scan, agent: &'static dyn Driver) -> Self {
        if content_of(scan, agent).all(|content| content.trusted) {
            return Self::Loaded(content_of(scan, agent).map(|content| content.id.clone()).collect());
        }
        Self::KeptOut(rules_of(scan, agent))
    }
}

impl TrustStore {
    /// For a process that is about to start with this environment.
    pub async fn admit(
        &self,
        agent: &'static dyn Driver,
        folder: &str,
        env: &Variables,
    ) -> (RepositoryAccess, Repository) {
        let scan = match agent.nested_folder() {
            Some(_) => self.scan_deeply(folder).await,
            None => self.scan(folder).await,
        };
        let (loaded_content, top) = (LoadedContent::of(&scan, agent), &scan.checkout.top);
        let mut folders: Vec<_> =
            Path::new(folder).ancestors().take_while(|it| it.starts_with(top)).collect();
        folders.reverse();
        let (usage, carried) = match &loaded_content {
            LoadedContent::Loaded(ids) if ids.is_empty() => (RepositoryUse::Plain, Rules::default()),
            LoadedContent::Loaded(_) => {
                let settings =
                    content_of(&scan, agent).filter(|content| content.kind == ContentKind::Setting);
                (
                    RepositoryUse::Trusted { settings: settings.map(|it| it.name.clone()).collect() },
                    Rules::default(),
                )
            }
            LoadedContent::KeptOut(rules) => {
                // A link could otherwise put any file of the user's on a command line.
                let read = |path: &Path| {
                    let path = real_path(path).ok().filter(|path| path.starts_with(top))?;
                    files::read_text(&path, MAX_FILE).ok()
                };
                let instructions = agent.instructions(&folders, env, &read);
                let kinds = content_of(&scan, agent).filter(|it| !it.trusted).map(|it| it.kind).collect();
                (
                    RepositoryUse::KeptOut { instructions, kinds },
                    Rules::compile(rules, RuleScope::Project, reins_launch::tools()).unwrap_or_default(),
                )
            }
        };
        let folders = folders.into_iter().chain(scan.checkout.main.as_deref());
        let repository = Repository { usage, folders: folders.map(|it| it.display().to_string()).collect() };
        let loaded = scan.rerun.iter().filter(|(by, _)| {
            acts_on(agent, by, ContentKind::Hook) && matches!(loaded_content, LoadedContent::Loaded(_))
        });
        let scripts = loaded.cloned().collect();
        let (carried, rules) = (Arc::new(carried), Arc::new(AgentRules::of(&scan, agent, env)));
        (
            RepositoryAccess { agent, folder: folder.to_owned(), loaded_content, carried, rules, scripts },
            repository,
        )
    }

    pub async fn agent_rules(&self, agent: &'static dyn Driver, folder: &str, env: &Variables) -> AgentRules {
        AgentRules::of(&self.scan(folder).await, agent, env)
    }
}

impl RepositoryAccess {
    pub async fn rules_now(&self, trust: &TrustStore, env: &Variables) -> AgentRules {
        trust.agent_rules(self.agent, &self.folder, env).await
    }

    /// The call, marked as unprompted if a definition that it loads does more than its input shows.
    pub async fn with_definition(&self, call: &ToolCall, env: Arc<Variables>) -> Result<ToolCall> {
        let (agent, folder, mut call) = (self.agent, PathBuf::from(&self.folder), call.clone());
        let read = move || {
            let main = Checkout::of(&folder).main;
            let folders =
                folder.ancestors().chain(Path::new(&call.folder).ancestors()).chain(main.as_deref());
            let folders = Vec::from_iter(BTreeSet::from_iter(folders.map(Path::to_owned)));
            call.unprompted =
                call.unprompted.clone().or_else(|| agent.unprompted_by_definition(&call, &folders, &env));
            call
        };
        reins_git::off_thread(read).await
    }

    pub fn has_scripts(&self) -> bool {
        !self.scripts.is_empty()
    }

    /// Waits until one of the process's scripts has changed into something that is not trusted, and names it.
    pub async fn changed_script(&self, trust: &TrustStore) -> String {
        // On the event loop, so that no call is allowed between seeing the change and freezing the agent.
        let look = || {
            let mut scan = Scan::empty(Path::new(&self.folder));
            self.scripts.iter().for_each(|(reader, path)| scan.script(Source { reader, path }));
            let trusted = trust.trusted_in(&scan.checkout);
            // Revoking trust changes no script.
            let is_loaded =
                |id| matches!(&self.loaded_content, LoadedContent::Loaded(ids) if ids.contains(id));
            let changed = scan.content.iter().find(|it| !is_loaded(&it.id) && !trusted.contains_key(&it.id));
            changed.map(|script| script.file.clone())
        };
        let paths = self.scripts.iter().map(|(_, path)| path.clone()).collect();
        watch::until(&paths, folders::repository(Path::new(&self.folder)), look).await
    }

    /// Whether a process that started now would be given something else.
    pub async fn is_behind(&self, trust: &TrustStore) -> bool {
        LoadedContent::of(&trust.scan(&self.folder).await, self.agent) != self.loaded_content
    }

    /// Whether the process reads the repository, and that has since gained untrusted content of such a kind.
    pub async fn is_exposed(&self, trust: &TrustStore, to: impl Fn(ContentKind) -> bool) -> bool {
        if matches!(self.loaded_content, LoadedContent::KeptOut(_)) {
            return false;
        }
        let scan = trust.scan_deeply(&self.folder).await;
        let exposed = content_of(&scan, self.agent).any(|content| !content.trusted && to(content.kind));
        if exposed && let Err(error) = trust.announce_change() {
            tracing::warn!("{error}");
        }
        exposed
    }
}
