//! Claude Code's `system` messages: which change our state, which become notices, and which are routine.

use reins_types::chat::{Body, Level};
use serde_json::Value;

use super::{CLAUDE, ClaudeChat, usage};
use crate::{Output, json::Json, vendor::sentence};

/// A refreshed token cures a refusal at the first retry. Claude Code would go on trying for minutes.
const SIGN_IN_ATTEMPTS: u64 = 2;

/// Subtypes that say nothing a chat shows. Some are in the Agent SDK's code and not in its types.
const ROUTINE: &[&str] = &[
    "control_request_progress",
    "dev_intent",
    "elicitation_complete",
    "files_persisted",
    "hook_progress",
    "hook_response",
    "hook_started",
    "init",
    "memory_recall",
    "notification",
    "peer_message_hold",
    "per_turn_effort_changed",
    "permission_check_status",
    "plugin_install",
    "post_turn_summary",
    "session_metadata",
    "session_state_changed",
    "session_title_changed",
    "slack_tag_title",
    "subagent_file_changes",
    "task_list_statuses",
    "task_progress",
    "task_summary",
    "task_updated",
    "thinking_tokens",
    "turn_duration",
    "vcs_state_changed",
    "worker_shutting_down",
];

impl ClaudeChat {
    pub(super) fn system(&mut self, message: &Value) {
        if let Some(mode) = message["permissionMode"].as_str() {
            self.mode_seen(mode);
        }
        match message["subtype"].text() {
            "init" if self.ready => {
                self.turn_begun();
                self.model_seen(message["model"].text());
            }
            "status" => self.status(message),
            "api_retry" => self.retry(message),
            "permission_denied" => self.denied(message),
            "task_started" => self.task_started(message),
            "task_notification" => self.task_ended(message),
            "background_tasks_changed" => {
                self.background.listed(message["tasks"].list());
                self.tasks_at_work = !message["tasks"].list().is_empty();
                let commands =
                    message["tasks"].list().iter().filter(|task| task["task_type"] == "local_bash");
                self.background_commands = commands.filter_map(|task| task["task_id"].some_text()).collect();
                self.subagents_at_work =
                    message["tasks"].list().iter().any(|task| task["task_type"] == "local_agent");
            }
            "commands_changed" => self.list_commands(&message["commands"]),
            "compact_boundary" => {
                self.meter.context(message["compact_metadata"]["post_tokens"].as_u64());
                self.out.notice(None, Level::Info, "The conversation was compacted.");
            }
            "local_command_output" => {
                let key = self.out.key();
                self.out.item(&key, None, Body::Text { text: message["content"].text().into() });
            }
            "informational" => {
                let level = if message["level"] == "warning" { Level::Warning } else { Level::Info };
                self.out.notice(None, level, message["content"].text());
            }
            "model_fallback" | "model_refusal_fallback" => {
                let (used, wanted) = (message["fallback_model"].text(), message["original_model"].text());
                let text = message["content"]
                    .some_text()
                    .unwrap_or_else(|| format!("Claude Code used {used} in place of {wanted}."));
                self.out.notice(None, Level::Warning, text);
            }
            "model_refusal_no_fallback" | "instruction_size_warning" => {
                self.out.notice(None, Level::Warning, message["content"].text());
            }
            "mirror_error" => {
                let why = sentence(message["error"].text());
                self.out.notice(
                    None,
                    Level::Warning,
                    format!("Claude Code could not copy part of this conversation to its store: {why}"),
                );
            }
            "session_writes_lost" => {
                let text = "The disk was full, so Claude Code could not save all of this conversation or its own settings.";
                self.out.notice(None, Level::Warning, text);
            }
            "notification" if matches!(message["priority"].text(), "high" | "immediate") => {
                self.out.notice(None, Level::Warning, message["text"].text());
            }
            routine if ROUTINE.contains(&routine) => {}
            other => self.out.unknown(None, &format!("system/{other}"), message),
        }
    }

    fn status(&mut self, message: &Value) {
        if message["status"] == "requesting" {
            self.conversation_seen(message);
        }
        // `/compact` does its work before the turn's `init`.
        if message["status"] == "compacting" && self.turn.is_some() {
            self.turn_begun();
        }
        if let Some(error) = message["compact_error"].as_str() {
            self.out.notice(
                None,
                Level::Warning,
                format!("The conversation was not compacted: {}", sentence(error)),
            );
        }
    }

    fn retry(&mut self, retry: &Value) {
        let attempt = retry["attempt"].count();
        if retry["error"] == "authentication_failed"
            && attempt >= SIGN_IN_ATTEMPTS
            && let Some(turn) = &mut self.turn
        {
            turn.abandoned = Some(CLAUDE.signed_out());
            return self.interrupt();
        }
        let cause = match retry["error_status"].as_u64() {
            _ if retry["usage_limit"].is_object() => "A usage limit was reached".to_owned(),
            Some(status) => format!("The model's service answered with error {status}"),
            None => "The model's service could not be reached".to_owned(),
        };
        let seconds = retry["retry_delay_ms"].as_f64().unwrap_or_default() / 1000.0;
        let text = format!(
            "{cause}. Retry {attempt} of {} in {:.0} s.",
            retry["max_retries"].count(),
            seconds.ceil()
        );
        // One notice follows a whole run of retries.
        let key = self.transcript.retry.take().filter(|_| attempt > 1).unwrap_or_else(|| self.out.key());
        self.out.item(&key, None, Body::Notice { level: Level::Warning, text });
        self.transcript.retry = Some(key);
    }

    pub(super) fn rate_limit(&mut self, limit: &Value) {
        let windows = usage::windows(limit);
        if !windows.is_empty() {
            self.out.push(Output::Limits(windows));
        }
        if limit["status"] == "allowed_warning" {
            let text = "This account is close to one of its usage limits. /usage shows which.".to_owned();
            self.out.item("#usage-limit", None, Body::Notice { level: Level::Warning, text });
        }
    }
}
