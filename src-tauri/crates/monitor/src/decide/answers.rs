//! Asking, refusing and logging, each once: a program that tries again gets the answer that it had.

use std::{
    collections::HashMap,
    sync::Arc,
    time::{Duration, Instant},
};

use parking_lot::Mutex;
use reins_gate::Operation;
use reins_types::rules::Reason;

use super::Asker;
use crate::{Answer, Attempt, FromMonitor, Outcome, Verb};

/// The agent lives on, so only an attempt that follows at once counts as a retry of its last.
const RETRY: Duration = Duration::from_millis(150);
/// A tool opens a file to learn its type, and again to read it.
const REREAD: Duration = Duration::from_secs(2);
const LOG_AGAIN: Duration = Duration::from_secs(30);
/// Within that time, so that a program that is refused a whole tree does not fill the log.
const MAX_LOGGED: usize = 20;
const MAX_REMEMBERED: usize = 1_000;

/// The answers that one call has waited for, by their questions' keys.
pub type Answers = HashMap<String, Answer>;

pub enum Stop {
    /// With a line for the program's error output.
    Refuse(Option<String>),
    Ask(Box<Question>),
}

pub struct Question {
    /// The same for the same attempt within one command.
    pub key: String,
    pub attempt: Attempt,
    memory: Arc<Memory>,
    raised: Instant,
}

impl Question {
    pub fn remember(&self, answer: &Answer) {
        bounded(&mut self.memory.answers.lock()).insert(self.key.clone(), (answer.clone(), Instant::now()));
    }

    /// The answer that another call has had to the same question, since this one was raised.
    pub fn answer_meanwhile(&self) -> Option<Answer> {
        let answers = self.memory.answers.lock();
        answers.get(&self.key).filter(|(_, at)| *at >= self.raised).map(|(answer, _)| answer.clone())
    }
}

#[derive(Default)]
pub struct Memory {
    answers: Mutex<HashMap<String, (Answer, Instant)>>,
    logged: Mutex<HashMap<String, Instant>>,
}

fn bounded<T>(map: &mut HashMap<String, T>) -> &mut HashMap<String, T> {
    if map.len() >= MAX_REMEMBERED {
        map.clear();
    }
    map
}

/// Whether a card that gave the first reason has also shown the second.
pub fn shows(shown: &Reason, reason: &Reason) -> bool {
    match (shown, reason) {
        (Reason::Rule { text, .. } | Reason::MayMatch { text, .. }, Reason::Rule { text: other, .. }) => {
            text == other
        }
        (Reason::Guard { guard, .. }, Reason::Guard { guard: other, .. }) => guard == other,
        (Reason::Reins { .. }, Reason::Reins { .. }) => true,
        _ => shown == reason,
    }
}

impl Asker<'_> {
    pub(super) fn attempt(&self, call: Operation, by: Reason) -> Attempt {
        let verb = match call {
            Operation::Read { .. } => Verb::Read,
            Operation::Edit { .. } => Verb::Change,
            _ => Verb::Run,
        };
        // JSON cannot carry a name that is not UTF-8.
        let cwd = self.process.cwd().to_string_lossy().into_owned().into();
        Attempt { call, verb, cwd, by, chain: self.program.chain() }
    }

    fn memory(&self) -> &Arc<Memory> {
        self.program.command().map_or(&self.session.memory, |command| &command.memory)
    }

    fn key(&self, attempt: &Attempt) -> String {
        let scope = match (self.program.command(), &attempt.call) {
            (Some(command), _) => command.id.to_string(),
            // Each command of the agent's is an action of its own, and starts in a process of its own.
            (None, Operation::Command { .. }) => format!("process {}", self.process.id()),
            (None, _) => String::new(),
        };
        let folder = matches!(attempt.call, Operation::Command { .. }).then_some(&attempt.cwd);
        format!("{scope} {:?} {folder:?} {}", attempt.call, attempt.by.label())
    }

    /// Logs it, and says whether that was news.
    fn log_once(&self, attempt: &Attempt, outcome: Outcome) -> bool {
        let (key, now) = (self.key(attempt), Instant::now());
        let mut logged = self.memory().logged.lock();
        logged.retain(|_, at| now - *at < LOG_AGAIN);
        let is_commands_own = self.program.is_agents_side() && attempt.verb == Verb::Run;
        let is_news = (logged.len() < MAX_LOGGED || is_commands_own) && logged.insert(key, now).is_none();
        if is_news {
            self.log(attempt.clone(), outcome);
        }
        is_news
    }

    pub(super) fn log(&self, attempt: Attempt, outcome: Outcome) {
        (self.report)(FromMonitor::Decided { attempt, outcome });
    }

    /// Logs something about the calling program itself.
    pub fn note_program(&self, outcome: Outcome) {
        let call = Operation::Command { command: self.program.caption().into() };
        self.log_once(&self.attempt(call, Reason::Harmless), outcome);
    }

    pub(super) fn refuse(&self, attempt: &Attempt) -> Stop {
        let (what, why) = (attempt.summary(), attempt.by.sentence());
        let line = format!("Denied by Reins. {what}. {why} Do not try another way to do the same.");
        Stop::Refuse(self.log_once(attempt, Outcome::Refused).then_some(line))
    }

    /// Keeps one file from a program that goes through many.
    pub(super) fn skip(&self, attempt: &Attempt) -> Stop {
        let line = format!("Reins left a file out. {} To read it, name it.", attempt.by.sentence());
        Stop::Refuse(self.log_once(attempt, Outcome::Skipped).then_some(line))
    }

    /// `Ok` once a person has allowed it.
    pub(super) fn ask(&self, attempt: Attempt) -> Result<(), Stop> {
        let key = self.key(&attempt);
        let remembered = self.memory().answers.lock();
        let answer = match (self.answers.get(&key), remembered.get(&key)) {
            (Some(answer), _) => answer.clone(),
            (None, Some((Answer::Allow, _))) if self.program.command().is_some() => return Ok(()),
            (None, Some((Answer::Allow, at)))
                if matches!(attempt.call, Operation::Read { .. }) && at.elapsed() < REREAD =>
            {
                return Ok(());
            }
            (None, Some((Answer::Deny { .. }, at)))
                if self.program.command().is_some() || at.elapsed() < RETRY =>
            {
                return Err(Stop::Refuse(None));
            }
            (None, _) => {
                let (memory, raised) = (self.memory().clone(), Instant::now());
                return Err(Stop::Ask(Box::new(Question { key, attempt, memory, raised })));
            }
        };
        match answer {
            Answer::Allow => Ok(()),
            Answer::Deny { message } => Err(Stop::Refuse(Some(format!("{}. {message}", attempt.summary())))),
        }
    }
}
