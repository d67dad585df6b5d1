//! Writing to the decision log.

use reins_gate::{CallKind, ToolCall};
use reins_types::{
    LaunchMode, Result,
    chat::{Action, Request},
    log::{Decider, LogEntry, LogEvent, LogOutcome},
    session::{ModeState, Session, Timestamp},
};

use crate::services::Services;

/// A command that writes a file can hold all of it. The transcript has the rest.
const MAX_SUBJECT: usize = 8 << 10;
/// Old entries are dropped at the first entry after so many, and so never on the way to a window.
const PRUNE_EVERY: i64 = 256;

impl Services {
    /// Gives a new entry its id.
    pub fn log(&self, entry: &mut LogEntry) -> Result<()> {
        let logged = self.store_decision(entry, None)?;
        entry.id = logged.id;
        if entry.id % PRUNE_EVERY == 0 {
            self.db.drop_old_decisions(entry.at)?;
        }
        self.decisions.publish(&LogEvent::Entry { entry: logged });
        Ok(())
    }

    /// Gives the entry as stored, without secrets. `rule` is the allow rule that would have spared asking.
    pub(super) fn store_decision(&self, entry: &LogEntry, rule: Option<&str>) -> Result<LogEntry> {
        let hide = |text: &str| self.secrets.hide(text.to_owned());
        let clip = |text: &str| {
            let mut text = hide(text);
            if text.len() > MAX_SUBJECT {
                text.replace_range(text.floor_char_boundary(MAX_SUBJECT).., "…");
            }
            text
        };
        let logged = LogEntry {
            subject: clip(&entry.subject),
            by: hide(&entry.by),
            explanation: entry.explanation.as_deref().map(clip),
            note: entry.note.as_deref().map(clip),
            ..entry.clone()
        };
        let id = self.db.put_decision(&logged, rule.filter(|rule| hide(rule) == *rule))?;
        Ok(LogEntry { id, ..logged })
    }

    pub fn log_mode(&self, session: &Session, mode: LaunchMode, decider: Decider, by: &str) -> Result<()> {
        let changed = LogEntry {
            mode,
            decider,
            by: by.to_owned(),
            outcome: LogOutcome::ModeChanged,
            ..blank(session, (self.now)())
        };
        self.log(&mut { changed })
    }
}

pub fn of_call(session: &Session, at: Timestamp, call: &ToolCall) -> LogEntry {
    let (tool, subject) = match &call.action {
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
    };
    LogEntry { tool: tool.to_owned(), subject, ..blank(session, at) }
}

fn blank(session: &Session, at: Timestamp) -> LogEntry {
    LogEntry {
        id: 0,
        at,
        session: session.id.clone(),
        agent: session.agent.clone(),
        folder: session.folder.clone(),
        project: session.project.clone(),
        tool: String::new(),
        subject: String::new(),
        mode: session.mode.as_ref().map_or(LaunchMode::Custom, ModeState::in_force),
        outcome: LogOutcome::Waiting,
        decider: Decider::Mode,
        by: String::new(),
        explanation: None,
        note: None,
    }
}
