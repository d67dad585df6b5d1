//! Reads a call of one of Claude Code's tools for the gate, and knows which tools can be left to its mode.

use reins_gate::{CallKind, ToolCall};
use reins_types::chat::Action;
use serde_json::{Value, json};

use super::{operations, requests, tools};
use crate::{
    hooks::{UNKNOWN_TOOL, among},
    json::Json,
};

/// Claude Code asks about these as its mode says.
const PROMPTED: &str = "Bash PowerShell Monitor Read Write Edit MultiEdit NotebookEdit NotebookRead Glob Grep LS \
    LSP WebFetch WebSearch";
/// These only read, speak to the person, or change what ends with the session.
const HARMLESS: &str = "ListMcpResourcesTool ReadMcpResourceTool ReadMcpResourceDirTool RefreshMcpTools \
    WaitForMcpServers ReportFindings CronList ScheduleWakeup ReadNotifications PushNotification SendUserMessage \
    ShowOnboardingRolePicker OfferChromeSetup ProposeSkills ProposeGoal StructuredOutput ListAgents SubagentHandback";

pub const ISOLATED: &str = "would work in a new worktree or in the cloud";

pub fn read(tool: &str, input: &Value, folder: &str) -> ToolCall {
    if let Some(request) = requests::question(tool, input) {
        return ToolCall::question(tool, input.clone(), request);
    }
    let mut action = tools::action(tool, input);
    if let Action::Command { cwd, .. } = &mut action {
        *cwd = Some(folder.into());
    }
    ToolCall {
        kind: if is_bookkeeping(tool) { CallKind::Bookkeeping } else { CallKind::Work },
        loads_skill: among("Skill Agent Task", tool),
        leaves_sandbox: input["dangerouslyDisableSandbox"] == true || input["allowed_domains"].is_array(),
        caveats: requests::caveats(input).map(String::from).collect(),
        unprompted: unprompted_effect(tool, input).map(String::from),
        ..ToolCall::new(tool, input.clone(), operations::read(tool, input), action)
    }
}

pub fn named(tool: &str, subject: &str) -> ToolCall {
    let members = "command file_path notebook_path filePath path url subagent_type skill";
    let input = match tool.to_ascii_lowercase().as_str() {
        "webfetch" if !subject.contains("://") => {
            json!({ "url": format!("https://{}", subject.trim_start_matches("domain:")) })
        }
        "artifact" | "projects" | "workflow" => json!({}),
        _ => members.split(' ').map(|member| (member, subject)).collect(),
    };
    let call = read(tool, &input, "");
    // A name in another letter case is still that of a tool whose operation was read.
    let is_read = !matches!(call.operation, reins_gate::Operation::Other { .. });
    ToolCall { unprompted: call.unprompted.filter(|why| !(is_read && why == UNKNOWN_TOOL)), ..call }
}

fn is_bookkeeping(tool: &str) -> bool {
    tools::is_shown_otherwise(tool) || among("Agent Task TaskOutput TaskStop Skill", tool)
}

/// Some tools change things with no prompt in any mode.
fn unprompted_effect(name: &str, input: &Value) -> Option<&'static str> {
    let unless = |harmless: bool, effect| (!harmless).then_some(effect);
    // Claude Code asks about an MCP server's tools.
    let is_listed =
        name.starts_with("mcp__") || is_bookkeeping(name) || among(PROMPTED, name) || among(HARMLESS, name);
    let online = "can change what is in your Claude account";
    match name {
        "EnterWorktree" => Some("moves the agent to another worktree, and may make it and a branch"),
        "ExitWorktree" => unless(input["action"] == "keep", "deletes a worktree and its branch"),
        "Agent" | "Task" => unless(input["isolation"].is_null(), ISOLATED),
        "Workflow" => Some("runs a script, whose agents can make worktrees"),
        "CronCreate" => unless(
            input["durable"].is_null() || input["durable"] == false,
            "saves a prompt in the project, for later sessions to run",
        ),
        "CronDelete" => Some("can delete a job that is saved in the project"),
        "SendMessage" => unless(is_subagent(input["to"].text()), "can instruct another session"),
        "RemoteTrigger" => unless(among("list get list_runs get_run_log", input["action"].text()), online),
        "Artifact" => {
            unless(among("list read list_types status list_assets", input["action"].text()), online)
        }
        "Projects" => {
            let reads = "project_info project_read project_search project_memory_list project_memory_read";
            unless(among(reads, input["method"].text()), online)
        }
        _ => unless(is_listed, UNKNOWN_TOOL),
    }
}

/// A subagent's id is an "a" and 16 hexadecimal digits. A name could also be another session's.
fn is_subagent(recipient: &str) -> bool {
    let is_id = |digits: &str| digits.len() == 16 && digits.bytes().all(|digit| digit.is_ascii_hexdigit());
    recipient.strip_prefix('a').is_some_and(is_id)
}
