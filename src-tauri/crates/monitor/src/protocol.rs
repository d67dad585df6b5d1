//! What the host and a session's monitor tell each other, as one line of JSON for each message. Both are the same
//! build, so there are no versions.

use std::{path::PathBuf, time::SystemTime};

use reins_gate::Operation;
use reins_types::{
    PermissionMode,
    monitor::Habits,
    rules::{Reason, RuleLists, RuleScope},
};
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[allow(clippy::large_enum_variant, reason = "a message is sent at once, and never kept")]
pub enum ToMonitor {
    /// The program does nothing until the first of these has arrived.
    Policy(Box<Policy>),
    /// A call has passed the agent's hook, and is about to run.
    Cleared {
        call: Operation,
        cwd: PathBuf,
        clearance: Clearance,
    },
    /// The calls that were cleared so far have all started.
    TurnEnded,
    Answer {
        id: u64,
        answer: Answer,
    },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum FromMonitor {
    Started,
    /// The program runs without the monitor. `why` is a sentence.
    Unavailable {
        why: String,
    },
    /// One of [`Policy::rule_files`] has changed, and a program waits for the new policy.
    RulesChanged,
    /// A program waits for [`ToMonitor::Answer`].
    Ask {
        id: u64,
        attempt: Attempt,
    },
    /// Whatever waited for this answer has ended.
    Withdrawn {
        id: u64,
    },
    /// For the log: something that was decided without asking.
    Decided {
        attempt: Attempt,
        outcome: Outcome,
    },
}

/// The paths are those of [`reins_gate::Context`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Policy {
    pub rules: Vec<RuleSet>,
    /// The files that the rules came from. The host watches none, so the monitor says when one has changed.
    pub rule_files: Vec<Stamp>,
    pub mode: PermissionMode,
    pub duty: Duty,
    pub workspace: PathBuf,
    pub home: PathBuf,
    pub own: Vec<PathBuf>,
    pub exempt: Vec<PathBuf>,
    pub git_folders: Vec<PathBuf>,
    pub agent_folders: Vec<(PathBuf, String)>,
    pub habits: Habits,
}

/// The rules of one file.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct RuleSet {
    pub scope: RuleScope,
    pub lists: RuleLists,
    /// As for [`reins_gate::Rules::starting_in`].
    pub folder: Option<PathBuf>,
}

/// Enough of a file to tell that it has changed, appeared or gone.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stamp {
    file: PathBuf,
    state: Option<(u64, Option<SystemTime>)>,
}

impl Stamp {
    pub fn of(file: PathBuf) -> Self {
        let state = file.metadata().ok().map(|about| (about.len(), about.modified().ok()));
        Self { file, state }
    }

    pub fn is_current(&self) -> bool {
        *self == Self::of(self.file.clone())
    }
}

/// What the monitor holds for this agent, beyond the rules for the programs that it starts.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Duty {
    /// Its tool calls meet the gate through a hook, and the host reports them with [`ToMonitor::Cleared`].
    BehindHook,
    /// It keeps its mode by itself. Its own commands, reads and edits meet the rules and guards here.
    Guards,
    /// As `Guards`, and the monitor also asks wherever the mode would.
    Mode,
}

/// Why a command was let through.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Clearance {
    /// The mode let it run.
    Unasked,
    /// An allow rule did.
    Rule,
    /// A person did, on a card that gave these reasons.
    Person { shown: Vec<Reason> },
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Answer {
    Allow,
    /// The message is for the model.
    Deny {
        message: String,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Outcome {
    Refused,
    /// A search or copy of a folder was refused one file, and went on.
    Skipped,
    /// A command or an edit of an agent without a hook went ahead.
    Passed,
    /// The program needs rights that it could not gain under the monitor, so it runs outside.
    RanOutside,
    /// The system does not show what this program does.
    Hidden,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Verb {
    Run,
    Read,
    Change,
    Remove,
    MakeFolder,
}

/// Something that a program tried to do.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Attempt {
    pub call: Operation,
    pub verb: Verb,
    pub cwd: PathBuf,
    pub by: Reason,
    /// The programs that led to it, from the agent's command down. Empty if it is the agent's own call.
    pub chain: Vec<String>,
}

impl Attempt {
    /// Such as "`make release` tried `git push origin main`".
    pub fn summary(&self) -> String {
        let files = |verb: &str, paths: &[String]| {
            let short = |path: &String| match std::path::Path::new(path).strip_prefix(&self.cwd) {
                Ok(rest) if !rest.as_os_str().is_empty() && self.cwd.parent().is_some() => {
                    rest.display().to_string()
                }
                Ok(_) | Err(_) => path.clone(),
            };
            format!("to {verb} {}", Vec::from_iter(paths.iter().map(short)).join(" and "))
        };
        let what = match &self.call {
            Operation::Command { command } => format!("`{}`", caption(command)),
            Operation::Read { paths } => files("read", paths),
            Operation::Edit { paths } if self.verb == Verb::Remove => files("remove", paths),
            Operation::Edit { paths } if self.verb == Verb::MakeFolder => files("make the folder", paths),
            Operation::Edit { paths } => files("change", paths),
            _ => "something".into(),
        };
        match &self.chain[..] {
            [] => format!("The agent tried {what}"),
            [only] => format!("`{only}` tried {what}"),
            [first, .., last] => format!("`{last}`, started by `{first}`, tried {what}"),
        }
    }
}

/// A command, cut down to one short line.
pub(crate) fn caption(command: &str) -> String {
    const MAX_CHARS: usize = 120;
    let mut chars = command.trim().chars().map(|c| if c.is_control() { ' ' } else { c });
    let start = String::from_iter(chars.by_ref().take(MAX_CHARS));
    if chars.next().is_some() { start + "…" } else { start }
}

pub(crate) fn line(message: &impl Serialize) -> Vec<u8> {
    let mut line = serde_json::to_vec(message).unwrap_or_default();
    line.push(b'\n');
    line
}
