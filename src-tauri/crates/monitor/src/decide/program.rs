//! What the monitor knows of a running program: what kind it is, what led to it, and what a person has allowed it.

use std::sync::{
    Arc,
    atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
};

use parking_lot::Mutex;
use reins_types::rules::Reason;

use super::{
    answers::{Memory, shows},
    cleared::squeezed,
    kinds::Kind,
    launch::{Launch, Source},
};
use crate::{Clearance, protocol::caption};

/// How many of the programs that led to a call are named, beside the first.
const MAX_CHAIN: usize = 4;

/// One of the agent's shell commands, shared by all the programs that it starts.
pub struct Command {
    pub id: u64,
    pub text: String,
    pub clearance: Clearance,
    pub author: Author,
    pub memory: Arc<Memory>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Author {
    Model,
    /// As far as can be told: a hook, or a shell that looks at the environment.
    Agent,
}

#[derive(Clone)]
pub enum Side {
    /// The agent itself, with the name that it was started by.
    Agent(Arc<str>),
    /// A program that the agent runs without a shell, such as its search tool or an MCP server.
    Helper,
    Command(Arc<Command>),
}

#[derive(Clone)]
pub struct Program {
    pub kind: Kind,
    pub side: Side,
    /// It is a shell or an interpreter that runs no file.
    pub is_inline: bool,
    /// The command's own text calls for it. The programs that a Makefile or a test runner starts are not direct.
    pub is_direct: bool,
    /// Its files come from `xargs` or the like.
    pub is_fed: bool,
    /// It is git, at work on a command for which it starts more of itself.
    pub is_composite_git: bool,
    /// How many programs lie between it and its command's shell, which has 0.
    pub depth: usize,
    is_confined: bool,
    /// Captions, from the command down to this program.
    chain: Vec<Arc<str>>,
    /// It has not yet reached any network, so no model can have told it anything.
    is_starting: Arc<AtomicBool>,
    /// The reasons on the cards that a person has allowed, for it or for a program above it.
    shown: Arc<Mutex<Vec<Reason>>>,
}

impl Command {
    pub fn new(text: String, clearance: Clearance, author: Author) -> Self {
        static LAST_ID: AtomicU64 = AtomicU64::new(0);
        Self { id: LAST_ID.fetch_add(1, Relaxed), text, clearance, author, memory: Arc::default() }
    }

    pub fn names(&self, word: &str) -> bool {
        self.text.split(|c: char| c.is_whitespace() || "/;&|()<>`'\"=".contains(c)).any(|own| own == word)
    }
}

impl Program {
    fn new(kind: Kind, side: Side) -> Self {
        Self {
            kind,
            is_starting: Arc::new(AtomicBool::new(matches!(side, Side::Agent(_)))),
            side,
            is_inline: false,
            is_direct: false,
            is_fed: false,
            is_composite_git: false,
            depth: 0,
            is_confined: false,
            chain: Vec::new(),
            shown: Arc::default(),
        }
    }

    pub fn agent(launch: &Launch) -> Self {
        let agent = Self::new(launch.kind(), Side::Agent(launch.name.as_str().into()));
        Self { is_inline: launch.script().is_some(), ..agent }
    }

    /// A process whose origin is lost. Nothing has been allowed it.
    pub fn stranger() -> Self {
        let text = "a background process";
        let command = Command::new(text.into(), Clearance::Unasked, Author::Model);
        Self {
            chain: vec![text.into()],
            depth: 2,
            is_confined: true,
            ..Self::new(Kind::Other, Side::Command(command.into()))
        }
    }

    /// The program that `launch` starts, on this one's side or on a new one.
    pub fn child(&self, launch: &Launch, side: Side) -> Self {
        let kind = launch.kind();
        let source = launch.source(kind);
        let mut child = Self {
            is_inline: matches!(source, Some(Source::Argument(_) | Source::Input)),
            is_fed: self.is_fed || self.kind == Kind::Feeder,
            is_composite_git: kind == Kind::Git && launch.git().is_composite(),
            is_confined: self.is_confined,
            ..Self::new(kind, side)
        };
        let mut shown = self.shown.lock().clone();
        match (&child.side, self.command()) {
            (Side::Agent(_), _) => shown.clear(),
            (Side::Command(command), None) => {
                (child.is_direct, child.chain) = (true, vec![caption(&command.text).into()]);
                if let Clearance::Person { shown: on_card } = &command.clearance {
                    shown.clone_from(on_card);
                }
            }
            (Side::Command(_) | Side::Helper, command) => {
                let passes_on = matches!(self.kind, Kind::Wrapper | Kind::Feeder)
                    || self.kind == Kind::Shell && self.is_inline;
                child.is_direct = command.is_some_and(|command| match source {
                    Some(Source::Argument(code)) if squeezed(&command.text).contains(&squeezed(code)) => true,
                    Some(Source::Argument(_)) => self.is_direct && passes_on,
                    _ => command.names(&launch.name),
                });
                child.depth = self.depth + 1;
                child.chain.clone_from(&self.chain);
                let own: Arc<str> = caption(&launch.command()).into();
                // A shell in between says nothing that its programs do not, and nor does the agent's own sandbox.
                let is_sandbox = command.is_none()
                    && (kind == Kind::Wrapper
                        || self.chain.is_empty() && self.depth > 0 && kind == Kind::Other);
                if launch.script().is_none() && !is_sandbox && child.chain.last() != Some(&own) {
                    child.chain.push(own);
                }
                if child.chain.len() > MAX_CHAIN + 1 {
                    child.chain.remove(1);
                }
            }
        }
        Self { shown: Arc::new(Mutex::new(shown)), ..child }
    }

    pub fn confined(&self) -> Self {
        Self { is_confined: true, ..self.clone() }
    }

    pub fn is_confined(&self) -> bool {
        self.is_confined
    }

    pub fn command(&self) -> Option<&Command> {
        match &self.side {
            Side::Command(command) => Some(command),
            Side::Agent(_) | Side::Helper => None,
        }
    }

    pub fn is_agent(&self) -> bool {
        matches!(self.side, Side::Agent(_))
    }

    /// The agent, or one of its helpers.
    pub fn is_agents_side(&self) -> bool {
        self.command().is_none()
    }

    pub fn may_launch_agent(&self) -> bool {
        self.is_agent() && matches!(self.kind, Kind::Launcher | Kind::Wrapper | Kind::Shell)
    }

    pub fn holds_keys(&self) -> bool {
        self.kind == Kind::KeyHolder
    }

    pub fn is_starting(&self) -> bool {
        self.is_starting.load(Relaxed)
    }

    pub fn note_connection(&self) {
        self.is_starting.store(false, Relaxed);
    }

    pub fn chain(&self) -> Vec<String> {
        self.chain.iter().map(ToString::to_string).collect()
    }

    pub fn caption(&self) -> &str {
        self.chain.last().map_or("the agent", |caption| caption)
    }

    pub fn was_shown(&self, reason: &Reason) -> bool {
        self.shown.lock().iter().any(|shown| shows(shown, reason))
    }

    pub fn allow(&self, reasons: impl IntoIterator<Item = Reason>) {
        let mut shown = self.shown.lock();
        for reason in reasons {
            if !shown.contains(&reason) {
                shown.push(reason);
            }
        }
    }
}
