//! Totals of what turns have used, in removed sessions too. A fork's inherited turns have no usage, so each is counted once.

use reins_types::{
    Result,
    session::Timestamp,
    usage::{AgentLimits, UsageReport, UsageTotal},
};

use super::{Db, json_column};

const DAY: i64 = 24 * 3_600_000;

impl Db {
    /// Of today and the days before it, in a zone that is so many minutes ahead of UTC. For [`Db::in_background`].
    pub fn usage(&self, days: u32, ahead_minutes: i32, now: Timestamp) -> Result<UsageReport> {
        let ahead = i64::from(ahead_minutes) * 60_000;
        let since = ((now + ahead).div_euclid(DAY) + 1 - i64::from(days)) * DAY - ahead;
        let totals = |name: &str, group: &str, order: &str| {
            let sql = format!(
                "SELECT {name} AS label, count(*), sum(usage ->> 'input_tokens') AS input,
                        sum(usage ->> 'output_tokens') AS output, sum(usage ->> 'cost_usd')
                 FROM spending LEFT JOIN tasks ON tasks.id = spending.task
                 WHERE at >= ? GROUP BY {group} ORDER BY {order}"
            );
            self.all(&sql, [since], |row| {
                let count = |column| row.get(column).map(i64::unsigned_abs);
                let (name, turns, cost_usd) = (row.get(0)?, row.get(1)?, row.get(4)?);
                Ok(UsageTotal { name, turns, input_tokens: count(2)?, output_tokens: count(3)?, cost_usd })
            })
        };
        let mut limits: Vec<AgentLimits> =
            self.all("SELECT value FROM facts WHERE name GLOB 'limits *'", [], json_column)?;
        limits.retain_mut(|agent| {
            agent.windows.retain(|window| window.resets.is_none_or(|resets| resets > now));
            !agent.windows.is_empty()
        });
        limits.sort_by(|one, other| other.windows[0].used_percent.total_cmp(&one.windows[0].used_percent));
        let most = "input + output DESC";
        Ok(UsageReport {
            limits,
            days: totals(&format!("date((at + {ahead}) / 1000, 'unixepoch')"), "label", "label")?,
            agents: totals("agent", "label", most)?,
            tasks: totals("coalesce(tasks.task ->> 'name', name)", "coalesce(spending.task, name)", most)?,
        })
    }
}
