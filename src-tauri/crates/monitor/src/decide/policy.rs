//! The host's policy, ready for use: which calls need no look at all, and the way to the gate for the others.

use std::{
    collections::{BTreeMap, BTreeSet},
    env,
    os::unix::ffi::OsStrExt,
    path::{Path, PathBuf},
    sync::OnceLock,
};

use aho_corasick::{AhoCorasick, AhoCorasickKind};
use reins_gate::{Context, Disk, Entry, Files, Grants, Operation, Rules, Search};
use reins_types::{
    PermissionMode,
    monitor::Habits,
    rules::{Anchor, RuleKind, Verdict},
};

use super::{
    Access, Change, Target,
    index::{Family, Index, Indexed},
    links::{Links, real, within},
};
use crate::{Duty, Policy, Stamp};

/// What every program reads in order to run.
const SYSTEM: [&str; 13] = [
    "/usr",
    "/lib",
    "/lib32",
    "/lib64",
    "/bin",
    "/sbin",
    "/nix/store",
    "/etc/ssl",
    "/etc/pki",
    "/etc/ld.so.cache",
    "/proc",
    "/sys",
    "/dev",
];

pub struct Compiled {
    /// Its rules have moved to the indexes, and its paths have no links in them.
    given: Policy,
    strict: [Index; 3],
    allow: [Index; 3],
    pub links: Links,
    secret_marks: AhoCorasick,
    agent_state: Vec<PathBuf>,
    /// The temporary folders and the caches.
    scratch: Vec<PathBuf>,
    variables: OnceLock<BTreeMap<String, String>>,
}

/// A path in the form that an [`Index`] searches.
fn haystack(file: &Target) -> Vec<u8> {
    let mut text = Vec::with_capacity(file.real.as_os_str().len() + 1);
    for path in file.spellings() {
        text.extend(path.as_os_str().as_bytes());
        text.push(b'/');
    }
    text
}

/// `None` for a place that starts with a variable which is not set.
fn expand(place: &str, policy: &Policy) -> Option<PathBuf> {
    let (first, rest) = place.split_once('/').unwrap_or((place, ""));
    let start = match first.strip_prefix('$') {
        Some(variable) => Some(PathBuf::from(env::var_os(variable)?)).filter(|path| path.is_absolute())?,
        None if first == "~" => policy.home.clone(),
        // A link in a cloned repository must not make some other folder free.
        None => return Some(policy.workspace.join(place)),
    };
    Some(real(&start.join(rest)))
}

impl Compiled {
    /// `None` if a rule is malformed.
    pub fn new(mut given: Policy) -> Option<Self> {
        let rules = std::mem::take(&mut given.rules);
        let Policy { workspace, home, own, exempt, git_folders, .. } = &mut given;
        for path in [workspace, home].into_iter().chain([own, exempt, git_folders].into_iter().flatten()) {
            *path = real(path);
        }
        let named = ["TMPDIR", "XDG_CACHE_HOME", "XDG_RUNTIME_DIR"]
            .into_iter()
            .filter_map(env::var_os)
            .map(PathBuf::from);
        let usual = ["/tmp".into(), given.home.join(".cache"), given.home.join(".npm")];
        let mut places = BTreeSet::from_iter(reins_gate::secrets_at_home().map(|name| given.home.join(name)));
        let strict = Index::build(&rules, &[RuleKind::Deny, RuleKind::Ask], |pattern, folder| {
            let root = (pattern.anchor == Anchor::Slash).then_some(Path::new("/"));
            let stem = |start| reins_gate::stem(pattern.anchor, &pattern.segments, start, &given.home);
            places.extend([given.workspace.as_path()].into_iter().chain(folder).chain(root).map(stem));
        })?;
        Some(Self {
            strict,
            allow: Index::build(&rules, &[RuleKind::Allow], |_, _| {})?,
            links: Links::new(places),
            scratch: named.filter(|path| path.is_absolute()).chain(usual).map(|path| real(&path)).collect(),
            secret_marks: AhoCorasick::builder()
                .ascii_case_insensitive(true)
                .kind(Some(AhoCorasickKind::ContiguousNFA))
                .prefilter(false)
                .build(reins_gate::secret_marks(reins_agents::known_agents()))
                .ok()?,
            agent_state: given.habits.state.iter().filter_map(|place| expand(place, &given)).collect(),
            given,
            variables: OnceLock::new(),
        })
    }

    pub fn is_current(&self) -> bool {
        self.given.rule_files.iter().all(Stamp::is_current)
    }

    pub(super) const fn mode(&self) -> PermissionMode {
        self.given.mode
    }

    pub(super) const fn duty(&self) -> Duty {
        self.given.duty
    }

    pub(super) const fn habits(&self) -> &Habits {
        &self.given.habits
    }

    /// Whether the access is free for every program. Nearly all are, and this is all that they cost.
    pub fn is_routine(&self, access: &Access) -> bool {
        let reads = |file: &Target| !self.is_ruled(Family::Read, file) && !self.is_sensitive(file);
        // Whether one of the agent's own edits asks, or is logged, depends on who makes it.
        let edits = |file: &Target| {
            self.duty() == Duty::BehindHook && !self.is_ruled(Family::Edit, file) && !self.may_be_reins(file)
        };
        match access {
            Access::Read(file) => reads(file),
            Access::Update(file) => reads(file) && edits(file),
            Access::Change(file, change) => {
                edits(file) && !(*change == Change::Restrict && self.may_hold_ruled(file))
            }
            Access::Rename(from, to) | Access::Swap(from, to) | Access::Link(from, to) => {
                [from, to].into_iter().all(|file| reads(file) && edits(file) && !self.may_hold_ruled(file))
            }
        }
    }

    pub(super) fn is_ruled(&self, family: Family, file: &Target) -> bool {
        let index = &self.strict[family as usize];
        !index.is_empty() && index.may_match(&haystack(file))
    }

    /// Whether the secrets guard could apply to it, or it is Reins' own.
    pub(super) fn is_sensitive(&self, file: &Target) -> bool {
        let guards = match self.mode() {
            PermissionMode::Ask | PermissionMode::AcceptEdits | PermissionMode::Auto => true,
            PermissionMode::Bypass => false,
        };
        self.is_own(&file.real)
            || guards && file.spellings().any(|path| self.secret_marks.is_match(path.as_os_str().as_bytes()))
    }

    pub(super) fn is_own(&self, path: &Path) -> bool {
        let inside = |folders: &[PathBuf]| folders.iter().any(|folder| within(path, folder));
        inside(&self.given.own) && !inside(&self.given.exempt)
    }

    pub(super) fn may_be_reins(&self, file: &Target) -> bool {
        self.is_own(&file.real) || file.spellings().flatten().any(|name| name.eq_ignore_ascii_case(".reins"))
    }

    /// Whether it is a folder with something inside that a rule could be about, or that is Reins' own.
    pub(super) fn may_hold_ruled(&self, file: &Target) -> bool {
        let has_rules =
            [Family::Read, Family::Edit].iter().any(|family| !self.strict[*family as usize].is_empty());
        let mut protected = self.given.own.iter().chain([&self.given.workspace]);
        (has_rules || protected.any(|path| within(path, &file.real)))
            && Disk.entry(&file.real) == Some(Entry::Folder)
    }

    pub(super) fn in_workspace(&self, path: &Path) -> bool {
        within(path, &self.given.workspace)
    }

    /// Git's folder for a linked worktree lies outside the workspace.
    pub(super) fn in_repository(&self, path: &Path) -> bool {
        self.in_workspace(path) || self.given.git_folders.iter().any(|folder| within(path, folder))
    }

    pub(super) fn in_system(&self, path: &Path) -> bool {
        SYSTEM.iter().any(|folder| self.in_only(path, Path::new(folder)))
    }

    pub(super) fn in_scratch(&self, path: &Path) -> bool {
        let devices = ["/dev", "/proc"].map(Path::new);
        self.scratch.iter().map(PathBuf::as_path).chain(devices).any(|folder| self.in_only(path, folder))
    }

    /// Whether `path` is in `folder`, other than by being in a workspace or a home folder that is kept there.
    fn in_only(&self, path: &Path, folder: &Path) -> bool {
        let kept_there = |place: &PathBuf| within(place, folder) && within(path, place);
        within(path, folder) && ![&self.given.workspace, &self.given.home].into_iter().any(kept_there)
    }

    pub(super) fn in_agent_state(&self, path: &Path) -> bool {
        self.agent_state.iter().any(|state| match state.as_os_str().as_bytes().strip_suffix(b"*") {
            Some(start) => path.as_os_str().as_bytes().starts_with(start),
            None => within(path, state),
        })
    }

    /// Whether the agent's state is kept below this folder, which it may have to make first.
    pub(super) fn leads_to_agent_state(&self, folder: &Path) -> bool {
        self.agent_state.iter().any(|state| within(state, folder))
    }

    /// Whether a shell runs it as it starts.
    pub(super) fn is_shell_startup(&self, path: &Path) -> bool {
        const FILES: &str = ".profile .bashrc .bash_profile .bash_login .bash_logout .bash_aliases .zshrc .zshenv \
            .zprofile .zlogin .cshrc .tcshrc .kshrc .config/fish";
        path.strip_prefix(&self.given.home)
            .is_ok_and(|rest| FILES.split(' ').any(|file| rest.starts_with(file)))
    }

    pub(super) fn strict_rules(
        &self,
        family: Family,
        text: &[u8],
    ) -> impl Iterator<Item = &Indexed> + use<'_> {
        self.strict[family as usize].candidates(text)
    }

    pub(super) fn allow_rules(
        &self,
        family: Family,
        text: &[u8],
    ) -> impl Iterator<Item = &Indexed> + use<'_> {
        self.allow[family as usize].candidates(text)
    }

    /// The rules about files that could match, of which the deny and ask ones must also pass `binds`.
    pub(super) fn file_rules(
        &self,
        family: Family,
        file: &Target,
        binds: impl Fn(&Indexed) -> bool,
    ) -> Vec<&Rules> {
        let text = haystack(file);
        let strict = self.strict_rules(family, &text).filter(|rule| binds(rule));
        strict.chain(self.allow_rules(family, &text)).map(Indexed::rules).collect()
    }

    pub(super) fn judge(&self, call: &Operation, rules: &[&Rules], cwd: &Path, files: &dyn Files) -> Verdict {
        let Policy { mode, workspace, home, own, exempt, git_folders, agent_folders, .. } = &self.given;
        // The supervisor was started with the agent's environment.
        let variables = self.variables.get_or_init(|| {
            let text = |(name, value): (std::ffi::OsString, std::ffi::OsString)| {
                name.into_string().ok().zip(value.into_string().ok())
            };
            env::vars_os().filter_map(text).collect()
        });
        let agents = reins_agents::known_agents();
        let context = Context {
            mode: *mode,
            cwd,
            workspace,
            home,
            own,
            exempt,
            git_folders,
            agent_folders,
            variables,
            aliases: &BTreeMap::new(),
            agents,
            files,
            is_monitored: false,
        };
        reins_gate::judge(call, rules, &Grants::default(), &context)
    }
}

/// The disk, without the guessing at what a search will open: the monitor sees that for itself.
pub struct Unwalked<'a> {
    /// A path whose last name is not to be followed, even if it is a link.
    pub leaf: Option<&'a Path>,
}

impl Files for Unwalked<'_> {
    fn entry(&self, path: &Path) -> Option<Entry> {
        match Disk.entry(path)? {
            Entry::Link(_) if self.leaf == Some(path) => Some(Entry::File),
            entry => Some(entry),
        }
    }

    fn names(&self, folder: &Path, limit: usize) -> Vec<String> {
        Disk.names(folder, limit)
    }

    fn searched(&self, _: &Path, _: &Path, _: &Search, _: &mut usize) -> Vec<PathBuf> {
        Vec::new()
    }

    fn bytes(&self, file: &Path, limit: u64) -> Option<Vec<u8>> {
        Disk.bytes(file, limit)
    }
}
