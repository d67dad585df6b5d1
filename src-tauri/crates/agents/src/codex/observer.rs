//! What Codex lets us see of itself in a terminal. From a conversation's first turn, its process holds that
//! conversation's log open: which is how two in one folder are told apart. The log gives each turn's policy.

use std::{
    fs::File,
    io::{BufRead, BufReader, Read, Seek, SeekFrom},
    path::{Path, PathBuf},
};

use reins_process::open_files;
use reins_types::{Error, PermissionMode, session::Timestamp};
use serde_json::Value;

use super::CODEX;
use crate::{
    json::Json,
    terminal::{Observation, Observer, ShownMode},
};

/// The most that is read of a log at a time, from its end.
const MAX_READ: u64 = 4 << 20;

pub struct CodexObserver {
    folder: PathBuf,
    started: Timestamp,
    /// The log in use, and how much of it has been read.
    log: Option<(PathBuf, u64)>,
}

impl Observer for CodexObserver {
    fn look(&mut self, processes: &[u32], _screen: &str) -> Observation {
        // Codex starts its hooks in this folder, and without them blocks every call.
        let fault = self.folder.read_dir().err().map(|error| self.hook_broke(&error.to_string()));
        // Parents come first, so a Codex that this one has started is never taken for it.
        let Some((path, id)) = processes.iter().copied().find_map(newest_log) else {
            return Observation { fault, ..Observation::default() };
        };
        let read = self.log.take().filter(|(known, _)| *known == path).map_or(0, |(_, read)| read);
        let (read, seen) = self.read_on(&path, read).unwrap_or((read, Observation::default()));
        self.log = Some((path, read));
        Observation { conversation: Some(Some(id)), fault: fault.or(seen.fault), ..seen }
    }
}

impl CodexObserver {
    pub fn new(folder: PathBuf, started: Timestamp) -> Self {
        Self { folder, started, log: None }
    }

    fn read_on(&self, path: &Path, from: u64) -> Option<(u64, Observation)> {
        let mut file = File::open(path).ok()?;
        let from = from.max(file.metadata().ok()?.len().saturating_sub(MAX_READ));
        file.seek(SeekFrom::Start(from)).ok()?;
        let mut added = Vec::new();
        file.take(MAX_READ).read_to_end(&mut added).ok()?;
        added.truncate(added.iter().rposition(|byte| *byte == b'\n')? + 1);

        let text = String::from_utf8_lossy(&added);
        let last = |kinds: &[&str]| {
            let mentions = |line: &&str| kinds.iter().any(|kind| line.contains(kind));
            let is_kind = |kind: &Value| kinds.iter().any(|wanted| kind == wanted);
            let mut entries =
                text.lines().rev().filter(mentions).filter_map(|line| serde_json::from_str(line).ok());
            let mut entry: Value =
                entries.find(|it: &Value| is_kind(&it["type"]) || is_kind(&it["payload"]["type"]))?;
            Some(entry["payload"].take()).filter(|turn| self.is_of_this_run(turn))
        };
        let mode = last(&["turn_context"]).and_then(|turn| shown_mode(&turn));
        let turn_failure = last(&["task_started", "task_complete"])
            .and_then(|turn| Some(CODEX.terminal_turn_failed(turn["error"]["message"].as_str()?)));
        let blocked = text.lines().filter(|line| line.contains(HOOK_FAILED));
        let fault = (blocked.filter_map(|line| serde_json::from_str::<Value>(line).ok()))
            .filter(|entry| is_hook_failure(&entry["payload"]))
            .find(|entry| {
                self.is_of_this_run(&entry["payload"]["internal_chat_message_metadata_passthrough"])
            })
            .map(|_| self.hook_broke("The hook failed to start or to answer"));
        Some((from + added.len() as u64, Observation { mode, turn_failure, fault, ..Observation::default() }))
    }

    /// A resumed log also holds the turns of earlier runs, in other modes.
    fn is_of_this_run(&self, turn: &Value) -> bool {
        began(turn).is_some_and(|time| time >= self.started)
    }

    fn hook_broke(&self, cause: &str) -> Error {
        CODEX.hook_broke(&self.folder.to_string_lossy(), cause)
    }
}

/// How Codex words a call that it blocked because a hook could not be run.
const HOOK_FAILED: &str = " blocked by PreToolUse hook: PreToolUse hook failed.";

/// Whether this item of a Codex conversation's log is the result of such a call.
fn is_hook_failure(item: &Value) -> bool {
    let is_notice = |line: &str| {
        let rest = line.strip_prefix("Command").or_else(|| line.strip_prefix("Tool call"));
        rest.is_some_and(|rest| rest.starts_with(HOOK_FAILED))
    };
    item["output"].content().lines().any(is_notice)
}

/// The log that this process wrote to last, with its conversation's id.
fn newest_log(pid: u32) -> Option<(PathBuf, String)> {
    let is_log = |path: &PathBuf| {
        path.file_name().and_then(|name| name.to_str()).is_some_and(|name| name.starts_with("rollout-"))
    };
    let logs = open_files(pid).into_iter().filter(is_log).filter_map(|path| {
        let file = File::open(&path).ok()?;
        let written = file.metadata().ok()?.modified().ok()?;
        let first = BufReader::new(file.take(MAX_READ)).lines().next()?.ok()?;
        let about = serde_json::from_str::<Value>(&first).ok()?["payload"].take();
        // A subagent's or reviewer's source is an object that names its parent.
        let id = about["id"].as_str().filter(|_| about["source"].is_string())?;
        Some((written, path, id.to_owned()))
    });
    logs.max().map(|(_, path, id)| (path, id))
}

/// A turn's id holds the time at which it began.
fn began(turn: &Value) -> Option<Timestamp> {
    let (seconds, nanos) = uuid::Uuid::parse_str(turn["turn_id"].as_str()?).ok()?.get_timestamp()?.to_unix();
    (seconds * 1000 + u64::from(nanos) / 1_000_000).try_into().ok()
}

fn shown_mode(turn: &Value) -> Option<ShownMode> {
    let sandbox = &turn["sandbox_policy"];
    let person_reviews = turn["approvals_reviewer"].as_str().is_none_or(|reviewer| reviewer == "user");
    let mode = match (sandbox["type"].as_str()?, person_reviews) {
        ("read-only", true) => PermissionMode::Ask,
        ("workspace-write", true) => PermissionMode::AcceptEdits,
        ("read-only" | "workspace-write", false) => PermissionMode::Auto,
        _ => PermissionMode::Bypass,
    };
    let roots = sandbox["writable_roots"].as_array().into_iter().flatten().filter_map(Value::as_str);
    let extras: Vec<_> = roots.chain((sandbox["network_access"] == true).then_some("the network")).collect();
    let caveat = (!extras.is_empty()).then(|| {
        format!("Codex's own configuration also lets commands reach {} unasked.", extras.join(", "))
    });
    Some(ShownMode::Mode { mode, caveat })
}
