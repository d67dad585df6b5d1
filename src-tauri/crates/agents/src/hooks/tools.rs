//! Which tools can be left to the agent's mode. Some change things with no prompt in any mode, and a new version
//! may bring more, so Reins asks about each tool that is not known here to be safe to leave.

use reins_types::{
    PermissionMode,
    rules::{Decision, Reason, Verdict},
};
use serde_json::json;

use super::{Hooked, ToolCall};
use crate::json::Json;

/// Claude Code asks about these as its mode says.
const CLAUDE_PROMPTS: &str = "Bash PowerShell Monitor Read Write Edit MultiEdit NotebookEdit NotebookRead Glob Grep LS \
    LSP WebFetch WebSearch";
/// These only read, speak to the person, or change what ends with the session.
const CLAUDE_HARMLESS: &str = "ListMcpResourcesTool ReadMcpResourceTool ReadMcpResourceDirTool RefreshMcpTools \
    WaitForMcpServers ReportFindings CronList ScheduleWakeup ReadNotifications PushNotification SendUserMessage \
    ShowOnboardingRolePicker OfferChromeSetup ProposeSkills ProposeGoal StructuredOutput ListAgents SubagentHandback";
/// Codex's sandbox and approvals cover these.
const CODEX_PROMPTS: &str = "Bash PowerShell apply_patch view_image request_permissions";
const CODEX_HARMLESS: &str = "exec wait list_mcp_resources list_mcp_resource_templates read_mcp_resource tool_search \
    request_user_input_async send_message_to_user_async list_agent_models get_goal create_goal update_goal sleep \
    curr_time followup_task list_agents send_message send_input";
/// Codex puts a tool's namespace before its name.
const CODEX_NAMESPACES: [&str; 3] = ["collaboration", "multi_agent_v1", "clock"];

impl Hooked {
    /// Turns "the mode decides" into a question where the agent's mode would not ask. Like a guard, this gives way
    /// to a rule, a grant and Full access.
    pub fn guard(self, call: &ToolCall, mode: PermissionMode, verdict: Verdict) -> Verdict {
        let applies = verdict.decision == Decision::Agent && mode < PermissionMode::Bypass;
        match self.unprompted_effect(call).filter(|_| applies) {
            Some(effect) => {
                let by = Reason::Unreadable { why: format!("{} {effect}", call.name) };
                Verdict { decision: by.decision(), by, ..verdict }
            }
            None => verdict,
        }
    }

    /// The same for a tool that is given by name alone, and may be either agent's.
    pub fn guard_by_name(name: &str, mode: PermissionMode, verdict: Verdict) -> Verdict {
        let call = Self::Claude.call(&json!({ "tool_name": name }));
        match Self::Codex.unprompted_effect(&call) {
            Some(_) => Self::Claude.guard(&call, mode, verdict),
            None => verdict,
        }
    }

    fn unprompted_effect(self, call: &ToolCall) -> Option<&'static str> {
        let (name, input) = (call.name.as_str(), &call.input);
        let unless = |harmless: bool, effect| (!harmless).then_some(effect);
        let unknown = "is a tool that Reins does not know";
        // Both agents ask about an MCP server's tools.
        let listed = name.starts_with("mcp__") || call.is_bookkeeping();
        if self == Self::Codex {
            let bare = CODEX_NAMESPACES.iter().find_map(|space| name.strip_prefix(space));
            let bare = bare.map_or(name, |bare| bare.trim_start_matches(['_', '.']));
            return unless(listed || among(CODEX_PROMPTS, name) || among(CODEX_HARMLESS, bare), unknown);
        }
        let online = "can change what is in your Claude account";
        match name {
            "EnterWorktree" => Some("moves the agent to another worktree, and may make it and a branch"),
            "ExitWorktree" => unless(input["action"] == "keep", "deletes a worktree and its branch"),
            "Agent" | "Task" => {
                unless(input["isolation"].is_null(), "would work in a new worktree or in the cloud")
            }
            "Workflow" => Some("runs a script, whose agents can make worktrees"),
            "CronCreate" => unless(
                input["durable"].is_null() || input["durable"] == false,
                "saves a prompt in the project, for later sessions to run",
            ),
            "CronDelete" => Some("can delete a job that is saved in the project"),
            "SendMessage" => unless(is_subagent(input["to"].text()), "can instruct another session"),
            "RemoteTrigger" => {
                unless(among("list get list_runs get_run_log", input["action"].text()), online)
            }
            "Artifact" => {
                unless(among("list read list_types status list_assets", input["action"].text()), online)
            }
            "Projects" => {
                let reads =
                    "project_info project_read project_search project_memory_list project_memory_read";
                unless(among(reads, input["method"].text()), online)
            }
            _ => unless(listed || among(CLAUDE_PROMPTS, name) || among(CLAUDE_HARMLESS, name), unknown),
        }
    }
}

fn among(list: &str, name: &str) -> bool {
    list.split_whitespace().any(|listed| listed == name)
}

/// A subagent's id is an "a" and 16 hexadecimal digits. A name could also be another session's.
fn is_subagent(recipient: &str) -> bool {
    let is_id = |digits: &str| digits.len() == 16 && digits.bytes().all(|digit| digit.is_ascii_hexdigit());
    recipient.strip_prefix('a').is_some_and(is_id)
}

#[cfg(test)]
mod tests {
    use serde_json::Value;

    use super::*;

    fn asks(agent: Hooked, name: &str, input: &Value) -> [bool; 4] {
        use PermissionMode::*;
        let call = agent.call(&json!({ "tool_name": name, "tool_input": input }));
        let left = || Verdict { decision: Decision::Agent, by: Reason::Mode, parts: vec![] };
        [Ask, AcceptEdits, Auto, Bypass]
            .map(|mode| agent.guard(&call, mode, left()).decision == Decision::Ask)
    }

    #[test]
    fn what_lasts_or_is_unknown_asks_in_every_mode_but_full_access() {
        for (agent, name, input) in [
            (Hooked::Claude, "EnterWorktree", json!({})),
            (Hooked::Claude, "ExitWorktree", json!({ "action": "remove", "discard_changes": true })),
            (Hooked::Claude, "Agent", json!({ "isolation": "worktree" })),
            (Hooked::Claude, "CronCreate", json!({ "durable": "true" })),
            (Hooked::Claude, "RemoteTrigger", json!({ "action": "run" })),
            (Hooked::Claude, "Artifact", json!({ "file_path": "page.html" })),
            (Hooked::Claude, "Projects", json!({ "method": "project_delete" })),
            (Hooked::Claude, "SendMessage", json!({ "to": "another-session" })),
            (Hooked::Claude, "NextYearsTool", json!({})),
            (Hooked::Codex, "next_years_tool", json!({})),
            (Hooked::Codex, "deploy_agent", json!({})),
        ] {
            assert_eq!(asks(agent, name, &input), [true, true, true, false], "{name}");
        }
    }

    #[test]
    fn what_is_harmless_or_prompts_by_itself_is_left_to_the_mode() {
        for (agent, name, input) in [
            (Hooked::Claude, "Bash", json!({})),
            (Hooked::Claude, "Agent", json!({})),
            (Hooked::Claude, "ExitWorktree", json!({ "action": "keep" })),
            (Hooked::Claude, "CronCreate", json!({ "durable": false })),
            (Hooked::Claude, "SendMessage", json!({ "to": "a0123456789abcdef" })),
            (Hooked::Claude, "mcp__notes__save", json!({})),
            (Hooked::Codex, "collaborationspawn_agent", json!({})),
            (Hooked::Codex, "clocksleep", json!({})),
        ] {
            assert_eq!(asks(agent, name, &input), [false; 4], "{name}");
        }
    }
}
