//! Decides what becomes of a program's call. The rules and guards are the gate's: this only chooses which of them
//! bind which program, and remembers what people have allowed.
//!
//! `commands` judges the programs that start and `files` what they open or change. Both go by the [`Program`] that
//! makes the call, which knows what kind it is and whether it is the agent or part of one of its commands.

mod answers;
mod cleared;
mod commands;
mod edits;
mod files;
mod git;
mod index;
mod kinds;
mod launch;
mod links;
mod policy;
mod program;
mod reads;

use std::{
    ffi::OsString,
    path::{Path, PathBuf},
    sync::Arc,
    time::{Duration, Instant},
};

use parking_lot::{Condvar, Mutex};

use answers::Memory;
pub use answers::{Answers, Question, Stop};
pub use launch::{Launch, Relation, Rights};
pub use links::{LastLink, has_no_links};
pub use policy::Compiled;
pub use program::Program;

use crate::{FromMonitor, ToMonitor};

/// After this long without new rules, the last ones go on holding.
const HOST_PATIENCE: Duration = Duration::from_secs(2);

/// A file, by the host's paths.
#[derive(Debug, Clone)]
pub struct Target {
    /// Without links, but for one at its end that the call does not follow.
    pub real: PathBuf,
    /// Its other names: the path before links were followed, and those by which rules know it.
    pub named: Vec<PathBuf>,
    /// The program's own text for it, unless that starts from a folder which the program has opened.
    pub given: Option<OsString>,
}

impl Target {
    pub fn at(real: PathBuf) -> Self {
        Self { real, named: Vec::new(), given: None }
    }

    fn spellings(&self) -> impl Iterator<Item = &Path> {
        [self.real.as_path()].into_iter().chain(self.named.iter().map(PathBuf::as_path))
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Change {
    Write,
    /// Fails if the name is taken.
    Create,
    /// The same, for its owner alone, which is how temporary files are made.
    CreatePrivate,
    MakeFolder,
    Remove,
    SetMode,
    /// A mode that takes rights from the owner. On a folder, that reaches all within it.
    Restrict,
}

#[derive(Debug)]
pub enum Access {
    Read(Target),
    /// Opened for both reading and writing.
    Update(Target),
    Change(Target, Change),
    Rename(Target, Target),
    Swap(Target, Target),
    /// A second name for a file.
    Link(Target, Target),
}

impl Access {
    pub fn files(&mut self) -> impl Iterator<Item = &mut Target> {
        let (first, second) = match self {
            Self::Read(file) | Self::Update(file) | Self::Change(file, _) => (file, None),
            Self::Rename(from, to) | Self::Swap(from, to) | Self::Link(from, to) => (from, Some(to)),
        };
        [first].into_iter().chain(second)
    }
}

/// What can be looked up about the process that makes a call.
pub trait Process {
    fn id(&self) -> i32;
    fn thread_name(&self) -> String;
    fn cwd(&self) -> PathBuf;
    fn arguments(&self) -> Vec<String>;
}

/// All that the monitor remembers of a session, apart from its programs.
#[derive(Default)]
pub struct Session {
    /// `Some(None)` if the host has gone without sending one.
    policy: Mutex<Option<Option<Arc<Compiled>>>>,
    policy_sent: Condvar,
    /// When the files of rules were last seen to be unchanged.
    looked_at: Mutex<Option<Instant>>,
    cleared: Mutex<cleared::Cleared>,
    edits: Mutex<edits::Edits>,
    /// For the calls that are part of no command.
    memory: Arc<Memory>,
}

impl Session {
    pub fn apply(&self, message: ToMonitor) {
        match message {
            ToMonitor::Policy(policy) => {
                let compiled = Compiled::new(*policy).map(Arc::new);
                *self.policy.lock() = Some(compiled);
                self.policy_sent.notify_all();
            }
            ToMonitor::Cleared { call, cwd, clearance } => self.cleared.lock().add(call, &cwd, &clearance),
            ToMonitor::TurnEnded => *self.cleared.lock() = cleared::Cleared::default(),
            ToMonitor::Answer { .. } => {}
        }
    }

    pub fn has_policy(&self) -> bool {
        self.policy.lock().is_some()
    }

    pub fn give_up_waiting(&self) {
        self.policy.lock().get_or_insert(None);
        self.policy_sent.notify_all();
    }

    /// The policy, once the host has replaced it if a file of rules has changed. With `every`, the files are not
    /// looked at again within that time.
    pub fn current_policy(&self, every: Duration, tell_host: impl FnOnce()) -> Result<Arc<Compiled>, Stop> {
        let (old, now) = (self.policy()?, Instant::now());
        if self.looked_at.lock().is_some_and(|last| now - last < every) {
            return Ok(old);
        }
        if !old.is_current() {
            tell_host();
            let is_old =
                |policy: &mut Option<Option<_>>| policy.iter().flatten().any(|it| Arc::ptr_eq(it, &old));
            self.policy_sent.wait_while_for(&mut self.policy.lock(), is_old, HOST_PATIENCE);
        }
        *self.looked_at.lock() = Some(now);
        self.policy()
    }

    /// Waits for the first. Without one, everything is refused.
    pub fn policy(&self) -> Result<Arc<Compiled>, Stop> {
        let mut policy = self.policy.lock();
        self.policy_sent.wait_while(&mut policy, |policy| policy.is_none());
        policy.clone().flatten().ok_or(Stop::Refuse(None))
    }
}

/// One call of one program, with all that is needed to judge it.
pub struct Asker<'a> {
    pub session: &'a Session,
    pub policy: &'a Compiled,
    pub program: &'a Program,
    pub process: &'a dyn Process,
    pub answers: &'a Answers,
    pub report: &'a dyn Fn(FromMonitor),
}

/// Whether `word` is in a list of words with spaces between them.
fn among(list: &str, word: &str) -> bool {
    list.split(' ').any(|member| member == word)
}

fn file_name(path: &Path) -> std::borrow::Cow<'_, str> {
    path.file_name().unwrap_or_default().to_string_lossy()
}
