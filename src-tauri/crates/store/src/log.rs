//! The stored decision log.

use reins_types::{
    Result,
    log::{Decider, LogEntry, LogFilter, LogOutcome, MAX_ENTRIES, RETENTION_DAYS, SuggestedRule},
    session::Timestamp,
};
use rusqlite::{Row, named_params};

use super::{Db, Json};

const DEFAULT_PAGE: u32 = 200;
const MAX_PAGE: u32 = 5000;
/// Upkeep is asked to drop old entries each time that so many have been added.
const PRUNE_EVERY: i64 = 256;
const DAY: i64 = 24 * 60 * 60 * 1000;

impl Db {
    /// An entry whose id is 0 is new. Returns the id. `rule` is the allow rule that would have spared asking.
    pub fn put_decision(&self, entry: &LogEntry, rule: Option<&str>) -> Result<i64> {
        let row = rusqlite::params![
            entry.id,
            entry.at,
            entry.session,
            entry.agent,
            entry.folder,
            entry.tool,
            entry.subject,
            Json(entry.mode),
            Json(entry.outcome),
            Json(entry.decider),
            entry.by,
            rule,
            entry.project,
            entry.explanation,
            entry.note,
        ];
        let sql = "INSERT OR REPLACE INTO decisions VALUES (nullif(?, 0), ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)";
        let id = self.write(|db| db.prepare_cached(sql)?.insert(row))?;
        if id % PRUNE_EVERY == 0 {
            self.request_upkeep();
        }
        Ok(id)
    }

    /// Newest first.
    pub fn decisions(&self, filter: &LogFilter) -> Result<Vec<LogEntry>> {
        let escape = |text: &String| text.replace('\\', "\\\\").replace('%', "\\%").replace('_', "\\_");
        self.all(
            r"SELECT * FROM decisions WHERE id < :before
              AND (:session IS NULL OR substr(session, 1, length(:session)) = :session)
              AND (:folder IS NULL OR :folder IN (project, folder))
              AND (:outcome IS NULL OR outcome = :outcome)
              AND (:decider IS NULL OR decider = :decider)
              AND (:text IS NULL OR subject LIKE :text ESCAPE '\' OR tool LIKE :text ESCAPE '\' OR reason LIKE :text ESCAPE '\')
              ORDER BY id DESC LIMIT :limit",
            named_params! {
                ":before": filter.before.unwrap_or(i64::MAX),
                ":session": filter.session,
                ":folder": filter.folder,
                ":outcome": filter.outcome.map(Json),
                ":decider": filter.decider.map(Json),
                ":text": filter.text.as_ref().map(|text| format!("%{}%", escape(text))),
                ":limit": filter.limit.unwrap_or(DEFAULT_PAGE).min(MAX_PAGE),
            },
            read_entry,
        )
    }

    /// Rules for what was approved at least so many times and never denied, most approved first.
    pub fn often_approved(&self, times: u32) -> Result<Vec<SuggestedRule>> {
        self.all(
            "SELECT rule, sum(outcome = ?1) AS approvals, subject, max(id) FROM decisions WHERE rule IS NOT NULL
             GROUP BY rule HAVING approvals >= ?3 AND sum(outcome = ?2) = 0 ORDER BY approvals DESC LIMIT 50",
            (Json(LogOutcome::Allowed), Json(LogOutcome::Denied), times),
            |row| Ok(SuggestedRule { rule: row.get(0)?, approvals: row.get(1)?, example: row.get(2)? }),
        )
    }

    /// For a session whose host was killed.
    pub fn expire_decisions(&self, session: &str) -> Result<()> {
        self.execute(
            "UPDATE decisions INDEXED BY decisions_waiting SET outcome = ?, decider = ?
             WHERE session = ? AND outcome = '\"waiting\"'",
            (Json(LogOutcome::Expired), Json(Decider::Reins), session),
        )
    }

    /// Can take seconds, so it is for [`Db::in_background`].
    pub fn drop_old_decisions(&self, now: Timestamp) -> Result<()> {
        let first_kept = self.number(
            "SELECT max(newest + 1 - ?1, coalesce((SELECT id FROM decisions WHERE at >= ?2 ORDER BY id LIMIT 1), newest + 1))
             FROM (SELECT coalesce(max(id), 0) AS newest FROM decisions)",
            (MAX_ENTRIES, now - RETENTION_DAYS * DAY),
        )?;
        let sql =
            "DELETE FROM decisions WHERE id IN (SELECT id FROM decisions WHERE id < ? ORDER BY id LIMIT 32)";
        while self.write_slice(|| Ok(self.changes(sql, [first_kept])? > 0))? && !self.upkeep_is_stopped() {
            self.checkpoint_if_due()?;
        }
        Ok(())
    }
}

fn read_entry(row: &Row) -> rusqlite::Result<LogEntry> {
    let (id, at, session, agent, folder, tool, subject, Json(mode), Json(outcome), Json(decider), by) =
        row.try_into()?;
    let (project, explanation, note) = (row.get("project")?, row.get("explanation")?, row.get("note")?);
    Ok(LogEntry {
        id,
        at,
        session,
        agent,
        folder,
        project,
        tool,
        subject,
        mode,
        outcome,
        decider,
        by,
        explanation,
        note,
    })
}

#[cfg(test)]
mod tests {
    use reins_types::LaunchMode;

    use super::*;

    fn add(db: &Db, day: i64, subject: &str, outcome: LogOutcome, rule: Option<&str>) {
        let entry = LogEntry {
            id: 0,
            at: day * DAY,
            session: "abc".into(),
            agent: "claude".into(),
            folder: "/p".into(),
            project: "/p".into(),
            explanation: None,
            note: None,
            tool: "Bash".into(),
            subject: subject.into(),
            mode: LaunchMode::Custom,
            outcome,
            decider: Decider::Person,
            by: String::new(),
        };
        db.put_decision(&entry, rule).unwrap();
    }

    fn subjects(db: &Db, text: Option<&str>) -> Vec<String> {
        let filter = LogFilter { text: text.map(Into::into), ..Default::default() };
        db.decisions(&filter).unwrap().into_iter().map(|entry| entry.subject).collect()
    }

    #[test]
    fn entries_are_found_by_plain_text_and_kept_for_the_stated_time() {
        let folder = tempfile::tempdir().unwrap();
        let db = Db::open(&folder.path().join("db")).unwrap();
        add(&db, 1, "echo 100%", LogOutcome::Allowed, None);
        add(&db, 50, "Echo 1000", LogOutcome::Allowed, None);
        assert_eq!(subjects(&db, Some("ECHO")), ["Echo 1000", "echo 100%"]);
        assert_eq!(subjects(&db, Some("100%")), ["echo 100%"]);
        db.drop_old_decisions((RETENTION_DAYS + 2) * DAY).unwrap();
        assert_eq!(subjects(&db, None), ["Echo 1000"]);
        db.drop_old_decisions((RETENTION_DAYS + 51) * DAY).unwrap();
        assert!(subjects(&db, None).is_empty());
    }

    #[test]
    fn a_rule_is_suggested_for_what_is_often_approved_and_never_denied() {
        let folder = tempfile::tempdir().unwrap();
        let db = Db::open(&folder.path().join("db")).unwrap();
        for rule in ["often", "often", "doubted", "doubted", "once"] {
            add(&db, 1, "it", LogOutcome::Allowed, Some(rule));
        }
        add(&db, 1, "it", LogOutcome::Denied, Some("doubted"));
        let often = SuggestedRule { rule: "often".into(), approvals: 2, example: "it".into() };
        assert_eq!(db.often_approved(2).unwrap(), [often]);
    }
}
