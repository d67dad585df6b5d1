//! The rules in force in one folder at one moment, and all else that the pure policy needs to know of the disk.
//!
//! [`walks`] keeps searches of folders off the host's thread, [`worktrees`] follows an agent into another checkout,
//! [`agent_rules`] has the rules in an agent's own settings, [`overwrites`] what a change would destroy, and [`check`]
//! tries a call that never runs. [`monitor`] has the policy for a session's monitor, [`offers`] the rules that a request
//! proposes, [`project_checks`] the commands that a new project is offered rules for, and [`local`] the user's own
//! rules for one project.

mod agent_rules;
mod check;
mod local;
mod monitor;
mod offers;
mod overwrites;
mod project_checks;
mod walks;
mod worktrees;

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use reins_client::Profile;
use reins_gate::{Context, Disk, Files, Grants, Operation, Rules, ToolCall};
use reins_process::real_path;
use reins_types::{
    PermissionMode, Result,
    rules::{Decision, Reason, RuleChange, RuleKind, RuleLists, RuleScope, Verdict},
    settings::SettingsChange,
};

pub use self::offers::why_mode_asks;
use self::{local::LocalRules, walks::DiskView};
use crate::{
    environment::{Environment, Variables},
    folders,
    rule_files::{RuleFile, RuleFiles},
    settings::{self, Reading, SettingsStore},
    trust::{AllowRules, TrustStore},
    worktrees::Worktrees,
};

pub struct Policies {
    pub profile: Profile,
    pub settings: Arc<SettingsStore>,
    pub environment: Arc<Environment>,
    pub rule_files: Arc<RuleFiles>,
    pub trust: Arc<TrustStore>,
    pub worktrees: Arc<Worktrees>,
    /// Marked when the person saves rules in Reins, for the requests that wait.
    pub saved: tokio::sync::watch::Sender<()>,
}

#[derive(Clone)]
pub struct Policy {
    user: Arc<settings::LoadedSettings>,
    local: Vec<LocalRules>,
    /// It is in a task with a stranger's code that the person has not trusted.
    holds_stranger: bool,
    /// The project files whose deny and ask rules hold, and those whose allow rules may.
    restricting: Vec<Arc<RuleFile>>,
    allowing: Vec<AllowRules>,
    /// The deny and ask rules that the session has seen leave those files. They ask.
    removed: (Vec<String>, Arc<Rules>),
    /// The deny and ask rules of the agent's own files in a repository that is kept out.
    pub carried: Arc<Rules>,
    /// Those of the shell that reads the agent's commands.
    pub aliases: Arc<Variables>,
    /// Each file is judged again as it is opened.
    pub is_monitored: bool,
    workspace: PathBuf,
    home: PathBuf,
    own: Vec<PathBuf>,
    exempt: Vec<PathBuf>,
    git_folders: Vec<PathBuf>,
    agent_folders: Vec<(PathBuf, String)>,
    variables: Arc<Variables>,
}

impl Policies {
    /// `variables` is the environment that the call's commands would see.
    pub fn at(&self, folder: &str, variables: Arc<Variables>) -> Policy {
        let (profile, user) = (&self.profile, self.settings.load());
        let agent_folders = reins_launch::agent_folders(&user.state.settings, &self.environment.known());
        let (holds_stranger, top) =
            (self.worktrees.holds_stranger(folder), folders::repository(Path::new(folder)));
        // `Bash(npm test)` was allowed for the project's own code, not a stranger's or that of a repository inside it.
        let own_top = self.worktrees.origin(&top.to_string_lossy());
        let is_own = |path: &str| !holds_stranger && Path::new(path).starts_with(&own_top);
        let files = self.rule_files.in_repository(folder).into_iter().filter(|file| is_own(&file.state.file));
        Policy {
            agent_folders: agent_folders.into_iter().map(|(it, usual)| (it.into(), usual.into())).collect(),
            local: LocalRules::at(&user.state.settings, folder, &self.worktrees.origin(folder), is_own),
            holds_stranger,
            user,
            restricting: self.rule_files.restricting(folder),
            allowing: files.map(|file| self.trust.allow_rules(file)).collect(),
            removed: Default::default(),
            carried: Arc::default(),
            aliases: Arc::default(),
            is_monitored: false,
            workspace: folder.into(),
            home: self.environment.home().into(),
            own: vec![profile.config.clone(), profile.settings(), profile.data.clone()],
            exempt: vec![self.worktrees.root.clone(), profile.dropped_files()],
            git_folders: git_folders(top),
            variables,
        }
    }

    /// An allow rule that the person saves to a project is trusted from the start.
    pub fn change_rules(&self, scope: RuleScope, folder: &str, changes: &[RuleChange]) -> Result<()> {
        let edits =
            Vec::from_iter(changes.iter().map(|change| SettingsChange::Rule { change: change.clone() }));
        let own = changes.iter().filter_map(|change| match change {
            RuleChange::Add { kind: RuleKind::Allow, rule } => Some(&**rule),
            _ => None,
        });
        match scope {
            RuleScope::User => drop(self.settings.change(&edits)?),
            RuleScope::Local => {
                let project = self.worktrees.origin(folder);
                let edit = |change| SettingsChange::ProjectRule { project: project.clone(), change };
                self.settings.change(&Vec::from_iter(changes.iter().cloned().map(edit)))?;
            }
            RuleScope::Project => {
                self.trust.trust_own_rules(&self.rule_files.change(folder, &edits)?, &Vec::from_iter(own))?
            }
        }
        self.saved.send_replace(());
        Ok(())
    }
}

impl Policy {
    /// The folder that the call runs in.
    pub fn folder_of(&self, call: &ToolCall) -> PathBuf {
        self.workspace.join(&call.folder)
    }

    /// Whether no rule or guard would stop, or ask about, an operation that searches no folder.
    pub fn passes(&self, operation: &Operation, mode: PermissionMode) -> bool {
        let verdict = self.judge_on(&Disk, operation, &self.workspace, mode, &Grants::default());
        matches!(self.ask_if_unreadable(verdict).decision, Decision::Allow | Decision::Agent)
    }

    fn rules(&self) -> impl Iterator<Item = &Rules> {
        [&self.user.rules, &*self.carried]
            .into_iter()
            .chain(self.local.iter().map(|local| &*local.compiled))
            .chain(self.restricting.iter().map(|file| &file.restricting))
            .chain(self.allowing.iter().map(|file| &*file.trusted))
            .chain([&*self.removed.1])
    }

    fn judge_on(
        &self,
        files: &dyn Files,
        call: &Operation,
        cwd: &Path,
        mode: PermissionMode,
        grants: &Grants,
    ) -> Verdict {
        let (removed, rules) = (&self.removed.0, Vec::from_iter(self.rules()));
        let context = Context { files, is_monitored: self.is_monitored, ..self.context(cwd, mode) };
        let mut verdict = reins_gate::judge(call, &rules, grants, &context);
        if let Reason::Rule { text, kind: RuleKind::Ask, scope: RuleScope::Project }
        | Reason::MayMatch { text, kind: RuleKind::Ask, scope: RuleScope::Project } = &verdict.by
            && removed.contains(text)
        {
            verdict.by = Reason::Removed { text: text.clone() };
        }
        verdict
    }

    /// What these rules alone make of a call, with no folder searched.
    fn glance(&self, rules: &[&Rules], call: &Operation, cwd: &Path, mode: PermissionMode) -> Verdict {
        let files = &DiskView::NoListing(&Default::default());
        reins_gate::judge(call, rules, &Grants::default(), &Context { files, ..self.context(cwd, mode) })
    }

    /// The project's deny and ask rules, as written.
    pub fn restrictions(&self) -> BTreeSet<String> {
        self.restricting.iter().flat_map(|file| file.restrictions()).map(String::from).collect()
    }

    pub fn ask_for_removed(&mut self, ask: Vec<String>) {
        let rules = Rules::compile(
            &RuleLists { ask: ask.clone(), ..RuleLists::default() },
            RuleScope::Project,
            reins_launch::tools(),
        );
        self.removed = (ask, Arc::new(rules.unwrap_or_default()));
    }

    /// While a file of rules cannot be read, any of them might deny the call.
    pub fn ask_if_unreadable(&self, verdict: Verdict) -> Verdict {
        let Some(why) = self.files().find_map(Reading::why_rules_unknown) else { return verdict };
        match verdict.decision {
            Decision::Allow | Decision::Agent if verdict.by != Reason::Grant => {
                let by = Reason::Unreadable { why: why.trim_end_matches('.').to_owned() };
                Verdict { decision: Decision::Ask, by, ..verdict }
            }
            Decision::Deny | Decision::Ask | Decision::Allow | Decision::Agent => verdict,
        }
    }

    pub fn grant(&self, grants: &mut Grants, call: &ToolCall) {
        grants.add(&call.operation, &self.context(&self.folder_of(call), PermissionMode::Ask));
    }

    /// Whether it is a command that is known only to read.
    pub fn only_reads(&self, call: &Operation, cwd: &Path) -> bool {
        // The guards have had their say, and the mode would not ask about a secret that a rule lets through.
        matches!(call, Operation::Command { .. })
            && self.glance(&[reins_gate::read_only_rules()], call, cwd, PermissionMode::Bypass).decision
                == Decision::Allow
    }

    /// Whether it reads or changes only files in these folders, which are below the home folder.
    pub fn stays_in(&self, folders: &str, call: &Operation, cwd: &Path) -> bool {
        let home = real_path(&self.home).unwrap_or_default();
        let within = |folder| Self { workspace: home.join(folder), ..self.clone() };
        folders
            .split_whitespace()
            .any(|folder| within(folder).is_silent_in(PermissionMode::AcceptEdits, call, cwd))
    }

    /// The strictest mode in which an agent would surely go ahead unasked.
    pub fn silent_from(&self, call: &Operation, cwd: &Path) -> PermissionMode {
        let silent = [PermissionMode::Ask, PermissionMode::AcceptEdits]
            .into_iter()
            .find(|mode| self.is_silent_in(*mode, call, cwd));
        silent.unwrap_or(PermissionMode::Bypass)
    }

    fn is_silent_in(&self, mode: PermissionMode, call: &Operation, cwd: &Path) -> bool {
        let inside = |path: &String| {
            let path = cwd.join(path);
            let existing = path.ancestors().find(|above| above.symlink_metadata().is_ok());
            let plain = !path
                .components()
                .any(|part| part == std::path::Component::ParentDir || part.as_os_str() == "~");
            plain
                && existing
                    .and_then(|above| real_path(above).ok())
                    .is_some_and(|real| real.starts_with(&self.workspace))
        };
        match call {
            Operation::Read { paths } => paths.iter().all(inside),
            Operation::Search { path, .. } | Operation::List { path } => inside(path),
            Operation::Edit { paths } => mode >= PermissionMode::AcceptEdits && paths.iter().all(inside),
            Operation::Tool { effects, only_effects, .. } => {
                *only_effects && effects.iter().all(|effect| self.is_silent_in(mode, effect, cwd))
            }
            Operation::Command { .. }
            | Operation::Fetch { .. }
            | Operation::Other { .. }
            | Operation::Question { .. }
            | Operation::Unreadable { .. } => false,
        }
    }

    /// How long to wait for an editor that is saving one of the files.
    pub fn saving(&self) -> Option<Duration> {
        self.files().filter_map(Reading::saving).max()
    }

    fn files(&self) -> impl Iterator<Item = &Reading> {
        std::iter::once(&*self.user.reading).chain(self.restricting.iter().map(|file| &*file.reading))
    }

    fn context<'a>(&'a self, cwd: &'a Path, mode: PermissionMode) -> Context<'a> {
        let Self { workspace, home, own, exempt, git_folders, variables, aliases, .. } = self;
        Context {
            mode,
            cwd,
            workspace,
            home,
            own,
            exempt,
            git_folders,
            agent_folders: &self.agent_folders,
            variables,
            aliases,
            agents: reins_agents::known_agents(),
            files: &Disk,
            is_monitored: false,
        }
    }
}

/// A linked worktree's `.git` is a file that names its git folder, where another names the common one.
fn git_folders(top: &Path) -> Vec<PathBuf> {
    let named = |folder: &Path, file: &str, prefix: &str| {
        let text = crate::files::read_text(&folder.join(file), 4096).ok()?;
        real_path(folder.join(text.strip_prefix(prefix)?.trim())).ok()
    };
    let own = named(top, ".git", "gitdir:");
    let common = own.as_ref().and_then(|own| named(own, "commondir", ""));
    own.into_iter().chain(common).collect()
}
