//! Codex's notifications: which change our state, which become items, and which are routine.

use reins_types::{
    chat::{Body, Level, Todo, TodoStatus},
    usage::LimitWindow,
};
use serde_json::Value;

use super::{CodexChat, actions, items::Phase};
use crate::{Output, json::Json, vendor::sentence};

/// Methods, or families of them, that say nothing a chat shows.
const ROUTINE: &[&str] = &[
    "account/",
    "app/",
    "autoApprovalReview/",
    "command/exec/",
    "deprecationNotice",
    "externalAgentConfig/",
    "fs/",
    "fuzzyFileSearch/",
    "guardianWarning",
    "item/autoApprovalReview/started",
    "item/commandExecution/terminalInteraction",
    "item/fileChange/",
    "item/mcpToolCall/progress",
    "item/plan/delta",
    "mcpServer/",
    "model/",
    "modelProvider/",
    "process/",
    "project/",
    "rawResponse",
    "remoteControl/",
    "thread/archived",
    "thread/attachment/",
    "thread/closed",
    "thread/compacted",
    "thread/deleted",
    "thread/environment/",
    "thread/goal/",
    "thread/name/",
    "thread/prediction/",
    "thread/project/",
    "thread/queue/",
    "thread/readState/",
    "thread/realtime/",
    "thread/reverted",
    "thread/sample/",
    "thread/search/",
    "thread/section/",
    "thread/started",
    "thread/status/",
    "thread/unarchived",
    "turn/diff/",
    "turn/moderationMetadata",
    "windowsSandbox/",
];

impl CodexChat {
    pub(super) fn notification(&mut self, method: &str, params: &Value) {
        let thread = params["threadId"].text();
        let parent = self.parent(thread);
        match method {
            "turn/started" => self.turn_started(thread, &params["turn"]),
            "turn/completed" => self.turn_completed(thread, &params["turn"]),
            "item/started" => self.item(thread, &params["item"], Phase::Started),
            "item/completed" => self.item(thread, &params["item"], Phase::Completed),
            "item/agentMessage/delta" => {
                self.stream(params, params["delta"].text(), |text| Body::Text { text })
            }
            "item/reasoning/summaryTextDelta" | "item/reasoning/textDelta" => {
                self.stream(params, params["delta"].text(), |text| Body::Thinking { text });
            }
            "item/reasoning/summaryPartAdded" => {
                let gap = if params["summaryIndex"].count() > 0 { "\n\n" } else { "" };
                self.stream(params, gap, |text| Body::Thinking { text });
            }
            "item/commandExecution/outputDelta" => self.command_output(params),
            "turn/plan/updated" => {
                let todos = params["plan"].list().iter().map(todo).collect();
                self.out.item(&format!("{}#todos", params["turnId"].text()), parent, Body::Todos { todos });
            }
            "hook/started" if params["run"]["eventName"] == "permissionRequest" => self.escalating(thread),
            // It comes once the calls of a model's reply have given their results.
            "thread/tokenUsage/updated" => {
                self.show_unreported(thread);
                self.leave_running(thread);
                self.count_tokens(thread, &params["tokenUsage"]);
            }
            "thread/settings/updated" if thread == self.thread => {
                self.settings_updated(&params["threadSettings"])
            }
            "serverRequest/resolved" => self.withdraw(&params["requestId"]),
            "hook/completed" if self.stop_if_hook_broke(&params["run"]) => {}
            "account/rateLimits/updated" => self.limits_updated(&params["rateLimits"]),
            "skills/changed" => self.read_skills(),
            // One that is not retried comes again with the end of its turn.
            "error" if params["willRetry"] == true => {
                let error = &params["error"];
                let text = format!("{} {}", error["message"].text(), error["additionalDetails"].text());
                let body = Body::Notice { level: Level::Warning, text: text.trim().to_owned() };
                self.out.item(&format!("{}#retry", params["turnId"].text()), parent, body);
            }
            "error" | "hook/started" | "thread/settings/updated" => {}
            _ => match notice(method, params) {
                Some(text) => {
                    self.out.notice(parent.clone(), Level::Warning, text);
                    if method == "item/autoApprovalReview/completed" && params["review"]["status"] == "denied"
                    {
                        let (call, why) = (
                            params["targetItemId"].some_text(),
                            sentence(params["review"]["rationale"].text()),
                        );
                        self.out.push(Output::ReviewerDenied { call, parent, why });
                    }
                }
                None if ROUTINE.iter().any(|routine| method.starts_with(routine)) => {}
                None => self.out.unknown(parent, method, params),
            },
        }
    }

    fn limits_updated(&mut self, limits: &Value) {
        let window = |window: &Value| {
            Some(LimitWindow {
                name: LimitWindow::name_of(window["windowDurationMins"].count()),
                used_percent: window["usedPercent"].as_f64()?,
                resets: window["resetsAt"].as_i64().map(|seconds| seconds.saturating_mul(1000)),
            })
        };
        let windows: Vec<_> =
            [&limits["primary"], &limits["secondary"]].into_iter().filter_map(window).collect();
        if !windows.is_empty() {
            self.out.push(Output::Limits(windows));
        }
    }

    fn count_tokens(&mut self, thread: &str, usage: &Value) {
        let read = |counts: &Value| (counts["inputTokens"].count(), counts["outputTokens"].count());
        let (total, last) = (read(&usage["total"]), read(&usage["last"]));
        let state = self.threads.entry(thread.to_owned()).or_default();
        // A resumed thread's totals include what earlier processes counted.
        let added = match state.counted.replace(total) {
            Some(before) => (total.0.saturating_sub(before.0), total.1.saturating_sub(before.1)),
            None if state.turn.is_some() => last,
            None => (0, 0),
        };
        self.usage.input_tokens = self.usage.input_tokens.saturating_add(added.0);
        self.usage.output_tokens = self.usage.output_tokens.saturating_add(added.1);
        if thread == self.thread {
            self.usage.context_tokens = usage["last"]["totalTokens"].as_u64();
            self.usage.context_window = usage["modelContextWindow"].as_u64();
        }
        self.out.push(Output::Usage(self.usage.clone()));
    }
}

/// What the person is told of a notification. Empty text is not shown.
fn notice(method: &str, params: &Value) -> Option<String> {
    Some(match method {
        "warning" => params["message"].text().to_owned(),
        "configWarning" => {
            let summary = params["summary"].text();
            // We keep the repository's settings off ourselves, and the bundled sandbox works as well as the
            // system's.
            let moot = summary.starts_with("Project-local config") || summary.contains("bundled bubblewrap");
            if moot {
                String::new()
            } else {
                format!("{summary} {}", params["details"].text()).trim().to_owned()
            }
        }
        "windows/worldWritableWarning" => {
            let folders: Vec<_> = params["samplePaths"].list().iter().map(Json::text).collect();
            format!(
                "Codex's sandbox cannot protect folders that everyone may write to. {}",
                folders.join(", ")
            )
        }
        "windowsSandbox/setupCompleted" if params["success"] == false => {
            format!("Codex could not set up its sandbox: {}", sentence(params["error"].text()))
        }
        "model/rerouted" => {
            format!("Codex used {} in place of {}.", params["toModel"].text(), params["fromModel"].text())
        }
        "mcpServer/startupStatus/updated" if params["status"] == "failed" => {
            format!(
                "The MCP server {} did not start: {}",
                params["name"].text(),
                sentence(params["error"].text())
            )
        }
        "hook/completed" => {
            let entries = params["run"]["entries"].list().iter().filter(|entry| entry["kind"] != "context");
            entries
                .map(|entry| format!("A hook said: {}", entry["text"].text()))
                .collect::<Vec<_>>()
                .join("\n")
        }
        "item/autoApprovalReview/completed" => {
            let (review, subject) = (&params["review"], actions::reviewed(&params["action"]));
            match review["status"].text() {
                "denied" => {
                    format!("Codex's reviewer denied {subject}: {}", sentence(review["rationale"].text()))
                }
                "timedOut" => format!("Codex's reviewer gave no verdict in time, so {subject} was denied."),
                _ => String::new(),
            }
        }
        _ => return None,
    })
}

fn todo(step: &Value) -> Todo {
    let status = match step["status"].text() {
        "completed" => TodoStatus::Done,
        "inProgress" => TodoStatus::Active,
        _ => TodoStatus::Pending,
    };
    Todo { text: step["step"].text().into(), status }
}
