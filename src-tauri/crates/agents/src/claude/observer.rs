//! What Claude Code lets us see of itself in a terminal: its mode in the footer, and its conversation in the
//! record that it keeps for each of its processes.

use std::{
    fs::{self, File},
    io::{BufRead, BufReader, Read},
    path::PathBuf,
};

use reins_process::Spec;
use reins_types::{PermissionMode, session::Timestamp};
use serde_json::Value;

use super::{CLAUDE, usage::prompt_tokens};
use crate::{
    json::Json,
    log_meter::{LogMeter, Request},
    past::{entries, is_log},
    terminal::{Observation, Observer, ShownMode},
};

const FOOTERS: [(&str, PermissionMode); 5] = [
    ("⏸ manual mode on", PermissionMode::Ask),
    ("⏵⏵ don't ask on", PermissionMode::Ask),
    ("⏵⏵ accept edits on", PermissionMode::AcceptEdits),
    ("⏵⏵ auto mode on", PermissionMode::Auto),
    ("⏵⏵ bypass permissions on", PermissionMode::Bypass),
];
const PLANNING: &str = "⏸ plan mode on";
/// A transcript's first message comes well within this.
const TRANSCRIPT_HEAD: u64 = 4 << 20;

pub struct ClaudeObserver {
    config: PathBuf,
    started: Timestamp,
    /// `/clear` and `/resume` move it on from the one that we chose.
    conversation: Option<String>,
    /// That conversation's transcript, once it has a message.
    transcript: Option<PathBuf>,
    meter: LogMeter,
}

impl Observer for ClaudeObserver {
    fn look(&mut self, processes: &[u32], screen: &str) -> Observation {
        // Parents come first, so a Claude that this one has started is never taken for it.
        let record = processes.iter().find_map(|pid| self.record_of(*pid)).unwrap_or_default();
        let current = record["sessionId"].some_text();
        let idle_since = record["statusUpdatedAt"].as_i64().filter(|_| record["status"] == "idle");
        if current.is_some() && current != self.conversation {
            (self.conversation, self.transcript) = (current, None);
        }
        self.transcript = self.transcript.take().or_else(|| self.transcript_of(self.conversation.as_ref()?));
        let conversation = self.conversation.as_ref().map(|id| self.transcript.as_ref().map(|_| id.clone()));
        let logs = self.transcript.iter().flat_map(|own| {
            entries(&own.with_extension("").join("subagents")).filter(|it| is_log(it)).chain([own.clone()])
        });
        let used = self.meter.read(logs);
        Observation { conversation, idle_since, used, mode: footer(screen), ..Observation::default() }
    }
}

impl ClaudeObserver {
    pub fn new(spec: &Spec, conversation: Option<String>, started: Timestamp) -> Self {
        Self {
            config: spec.cwd.join(CLAUDE.config_folder(&spec.env)),
            started,
            conversation,
            transcript: None,
            meter: LogMeter::new(started, r#""usage":"#, request_in),
        }
    }

    fn record_of(&self, pid: u32) -> Option<Value> {
        let text = fs::read(self.config.join(format!("sessions/{pid}.json"))).ok()?;
        let record: Value = serde_json::from_slice(&text).ok()?;
        // A killed Claude leaves its record, and process ids come round again.
        (record["startedAt"].as_i64()? >= self.started).then_some(record)
    }

    fn transcript_of(&self, id: &str) -> Option<PathBuf> {
        entries(&self.config.join("projects")).map(|project| project.join(format!("{id}.jsonl"))).find(
            |path| {
                let Ok(file) = File::open(path) else { return false };
                let mut lines = BufReader::new(file.take(TRANSCRIPT_HEAD)).lines().map_while(Result::ok);
                lines.any(|line| line.contains(r#""type":"user""#))
            },
        )
    }
}

fn request_in(row: &Value) -> Option<Request> {
    let (id, usage) = (row["message"]["id"].some_text()?, &row["message"]["usage"]);
    Some(Request { id, input: prompt_tokens(usage), output: usage["output_tokens"].count() })
}

/// Only what is under the prompt box counts: above it, the model can write anything.
fn footer(screen: &str) -> Option<ShownMode> {
    let (above, below) = screen.rsplit_once("\n──")?;
    let prompt_box = above.rsplit_once("\n──")?.1;
    prompt_box.lines().nth(1).filter(|line| line.starts_with(['❯', '!']))?;
    below.lines().rev().map(str::trim_start).find_map(|line| {
        if line.starts_with(PLANNING) {
            return Some(ShownMode::Planning);
        }
        let (_, mode) = FOOTERS.iter().find(|(footer, _)| line.starts_with(footer))?;
        Some(ShownMode::Mode { mode: *mode, caveat: None })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_footer_that_the_model_wrote_is_not_believed() {
        let forged = "Claude\n  ────\n  ❯\n  ────\n  ⏸ manual mode on";
        assert_eq!(footer(forged), None);
        assert_eq!(footer(&format!("{forged}\n────\n Bash command\n ⏸ manual mode on")), None);
        assert_eq!(
            footer(&format!("{forged}\n────\n❯\n────\n  ⏵⏵ bypass permissions on (shift+tab to cycle)")),
            Some(ShownMode::Mode { mode: PermissionMode::Bypass, caveat: None })
        );
    }
}
