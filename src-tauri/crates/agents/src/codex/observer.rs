//! What Codex lets us see of itself in a terminal. From a conversation's first turn, its process holds that
//! conversation's log open: which is how two in one folder are told apart. The log gives each turn's policy.

use std::{
    fs::File,
    io::{BufRead, BufReader, Read},
    path::{Path, PathBuf},
};

use reins_process::open_files;
use reins_types::{Error, PermissionMode, session::Timestamp};
use serde_json::Value;

use super::CODEX;
use crate::{
    json::Json,
    log_meter::{LogMeter, MAX_READ, Request, lines_after},
    terminal::{Observation, Observer, ShownMode},
};

pub struct CodexObserver {
    folder: PathBuf,
    started: Timestamp,
    /// The log in use, and how much of it has been read.
    log: Option<(PathBuf, u64)>,
    /// Those that it had open when last seen, its subagents' too.
    open_logs: Vec<PathBuf>,
    meter: LogMeter,
}

impl Observer for CodexObserver {
    fn look(&mut self, processes: &[u32], _screen: &str) -> Observation {
        // Codex starts its hooks in this folder, and without them blocks every call.
        let fault = self.folder.read_dir().err().map(|error| self.hook_broke(&error.to_string()));
        // Parents come first, so a Codex that this one has started is never taken for it.
        let found = processes.iter().map(|pid| logs_of(*pid)).find_map(|logs| Some((newest(&logs)?, logs)));
        let (newest, logs) = found.unzip();
        // A log that has been closed since may have gained its last rows.
        let closed = std::mem::replace(&mut self.open_logs, logs.unwrap_or_default());
        let used = self.meter.read(closed.into_iter().chain(self.open_logs.clone()));
        let Some((path, id)) = newest else { return Observation { fault, used, ..Observation::default() } };
        let read = self.log.take().filter(|(known, _)| *known == path).map_or(0, |(_, read)| read);
        let (read, seen) = self.read_on(&path, read).unwrap_or((read, Observation::default()));
        self.log = Some((path, read));
        Observation { conversation: Some(Some(id)), fault: fault.or(seen.fault), used, ..seen }
    }
}

impl CodexObserver {
    pub fn new(folder: PathBuf, started: Timestamp) -> Self {
        Self {
            folder,
            started,
            log: None,
            open_logs: Vec::new(),
            meter: LogMeter::new(started, "token_count", request_in),
        }
    }

    fn read_on(&self, path: &Path, from: u64) -> Option<(u64, Observation)> {
        let (end, text) = lines_after(path, from)?;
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
        Some((end, Observation { mode, turn_failure, fault, ..Observation::default() }))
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

/// Codex repeats a count when only its limits have changed, so the total so far tells requests apart.
fn request_in(row: &Value) -> Option<Request> {
    let info = &row["payload"]["info"];
    let last = Some(&info["last_token_usage"]).filter(|_| row["payload"]["type"] == "token_count")?;
    let (input, output) = (last["input_tokens"].as_u64()?, last["output_tokens"].count());
    Some(Request { id: info["total_token_usage"].to_string(), input, output })
}

fn logs_of(pid: u32) -> Vec<PathBuf> {
    let is_log = |path: &PathBuf| {
        path.file_name().and_then(|name| name.to_str()).is_some_and(|name| name.starts_with("rollout-"))
    };
    open_files(pid).into_iter().filter(is_log).collect()
}

/// The conversation's log that was written to last, with its id.
fn newest(logs: &[PathBuf]) -> Option<(PathBuf, String)> {
    let logs = logs.iter().filter_map(|path| {
        let file = File::open(path).ok()?;
        let written = file.metadata().ok()?.modified().ok()?;
        let first = BufReader::new(file.take(MAX_READ)).lines().next()?.ok()?;
        let about = serde_json::from_str::<Value>(&first).ok()?["payload"].take();
        // A subagent's or reviewer's source is an object that names its parent.
        let id = about["id"].as_str().filter(|_| about["source"].is_string())?;
        Some((written, path.clone(), id.to_owned()))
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
