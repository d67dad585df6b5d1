//! Writing to the decision log.

use std::sync::Arc;

use reins_gate::{CallKind, ToolCall};
use reins_session::{CallEntry, Cause};
use reins_store::Db;
use reins_types::{
    LaunchMode, Result,
    chat::{Action, Request},
    log::{Decider, LogEntry, LogEvent, LogOutcome},
    session::Session,
};

use crate::{clock::Clock, feed::Feed, secrets::Secrets};

/// A command that writes a file can hold all of it. The transcript has the rest.
const MAX_SUBJECT: usize = 8 << 10;

pub struct DecisionLog {
    pub db: Arc<Db>,
    pub secrets: Arc<Secrets>,
    pub now: Clock,
    pub feed: Feed<LogEvent>,
}

impl DecisionLog {
    pub fn of_mode(&self, session: &Session, mode: LaunchMode, cause: Cause) -> LogEntry {
        let (outcome, decider, by) = (LogOutcome::ModeChanged, cause.decider(), cause.label());
        LogEntry { mode, outcome, decider, by, ..self.blank(session) }
    }

    /// Without secrets, and cut to length.
    pub fn of_call(&self, session: &Session, entry: &CallEntry) -> LogEntry {
        let clip = |text: &str| {
            let mut text = self.secrets.hide(text.to_owned());
            if text.len() > MAX_SUBJECT {
                text.replace_range(text.floor_char_boundary(MAX_SUBJECT).., "…");
            }
            text
        };
        let (tool, subject) = describe(&entry.call);
        LogEntry {
            tool: tool.to_owned(),
            subject: clip(&subject),
            outcome: entry.outcome,
            decider: entry.decider,
            by: clip(&entry.by),
            explanation: entry.explanation.as_deref().map(clip),
            note: entry.note.as_deref().map(clip),
            ..self.blank(session)
        }
    }

    /// Gives a new entry its id. `rule` is the allow rule that would have spared asking.
    pub fn store(&self, entry: &mut LogEntry, rule: Option<&str>) -> Result<()> {
        entry.id = self
            .db
            .put_decision(entry, rule.filter(|rule| self.secrets.hide((*rule).to_owned()) == *rule))?;
        Ok(())
    }

    pub fn publish(&self, entry: LogEntry) {
        self.feed.publish(&LogEvent::Entry { entry });
    }

    fn blank(&self, session: &Session) -> LogEntry {
        LogEntry {
            id: 0,
            at: (self.now)(),
            session: session.id.clone(),
            agent: session.agent.clone(),
            folder: session.folder.clone(),
            project: session.project.clone(),
            tool: String::new(),
            subject: String::new(),
            mode: session.mode.as_ref().map_or(LaunchMode::Custom, |mode| mode.in_force),
            outcome: LogOutcome::Waiting,
            decider: Decider::Mode,
            by: String::new(),
            explanation: None,
            note: None,
        }
    }
}

/// The call's tool, as rules name it, and its command, paths or address.
pub fn describe(call: &ToolCall) -> (&str, String) {
    match &call.action {
        Action::Command { command, .. } => ("Bash", command.clone()),
        Action::Edit { changes } => {
            let paths =
                changes.iter().flat_map(|change| std::iter::once(&change.path).chain(&change.moved_to));
            ("Edit", paths.cloned().collect::<Vec<_>>().join(", "))
        }
        Action::Read { path } => ("Read", path.clone()),
        Action::Fetch { url } => ("WebFetch", url.clone()),
        Action::Search { query: text, .. } | Action::Subagent { description: text, .. } => {
            (&*call.tool, text.clone())
        }
        Action::Other { name, .. }
            if let CallKind::Question(Request::Questions { questions }) = call.kind.clone() =>
        {
            (&**name, Vec::from_iter(questions.into_iter().map(|question| question.text)).join(" "))
        }
        Action::Other { name, fields } => (
            &**name,
            fields
                .iter()
                .map(|field| format!("{}: {}", field.name, field.value))
                .collect::<Vec<_>>()
                .join(", "),
        ),
    }
}
