//! What Claude Code lets us see of itself in a terminal: its mode in the footer, and its conversation in the
//! record that it keeps for each of its processes.

use std::{
    fs::{self, File},
    io::{BufRead, BufReader, Read},
    path::PathBuf,
};

use reins_process::Tree;
use reins_types::{PermissionMode, session::Timestamp};
use serde::Deserialize;

use super::observe::{Report, Seen};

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

pub struct Claude {
    pub config: PathBuf,
    pub started: Timestamp,
    /// `/clear` and `/resume` move it on from the one that we chose.
    pub conversation: Option<String>,
    pub resumable: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ProcessRecord {
    session_id: String,
    started_at: Timestamp,
}

impl Claude {
    pub fn look(&mut self, tree: &Tree, screen: &str) -> Seen {
        // Parents come first, so a Claude that this one has started is never taken for it.
        let current = tree.processes().into_iter().find_map(|pid| self.conversation_of(pid));
        if current.is_some() && current != self.conversation {
            (self.conversation, self.resumable) = (current, false);
        }
        self.resumable = self.resumable || self.conversation.as_ref().is_some_and(|id| self.has_messages(id));
        let conversation = self.conversation.as_ref().map(|id| self.resumable.then(|| id.clone()));
        Seen { conversation, report: footer(screen), ..Seen::default() }
    }

    fn conversation_of(&self, pid: u32) -> Option<String> {
        let text = fs::read(self.config.join(format!("sessions/{pid}.json"))).ok()?;
        let record: ProcessRecord = serde_json::from_slice(&text).ok()?;
        // A killed Claude leaves its record, and process ids come round again.
        (record.started_at >= self.started).then_some(record.session_id)
    }

    fn has_messages(&self, id: &str) -> bool {
        let projects = fs::read_dir(self.config.join("projects")).into_iter().flatten().flatten();
        projects.filter_map(|project| File::open(project.path().join(format!("{id}.jsonl"))).ok()).any(
            |file| {
                let mut lines = BufReader::new(file.take(TRANSCRIPT_HEAD)).lines().map_while(Result::ok);
                lines.any(|line| line.contains(r#""type":"user""#))
            },
        )
    }
}

/// Only what is under the prompt box counts: above it, the model can write anything.
fn footer(screen: &str) -> Option<Report> {
    let (above, below) = screen.rsplit_once("\n──")?;
    let prompt_box = above.rsplit_once("\n──")?.1;
    prompt_box.lines().nth(1).filter(|line| line.starts_with(['❯', '!']))?;
    below.lines().rev().map(str::trim_start).find_map(|line| {
        if line.starts_with(PLANNING) {
            return Some(Report::Planning);
        }
        let (_, mode) = FOOTERS.iter().find(|(footer, _)| line.starts_with(footer))?;
        Some(Report::Mode { mode: *mode, caveat: None })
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
            Some(Report::Mode { mode: PermissionMode::Bypass, caveat: None })
        );
    }
}
