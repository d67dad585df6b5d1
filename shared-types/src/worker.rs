//! Workers: chats that an agent has started, and what it is told of them.

use serde::{Deserialize, Serialize};

use crate::{session::Session, task::Task};

/// The name under which agents know Reins' MCP server.
pub const SERVER: &str = "reins";
/// Two of that server's tools, as hooks and rules name them.
pub const START_TOOL: &str = "mcp__reins__start_worker";
pub const MESSAGE_TOOL: &str = "mcp__reins__message_worker";

/// Whether a tool is that server's. None of them does more than the host allows, so no mode need ask.
pub fn is_own_tool(name: &str) -> bool {
    const READING: [&str; 3] =
        ["mcp__reins__wait_for_worker", "mcp__reins__list_workers", "mcp__reins__read_worker_diff"];
    [START_TOOL, MESSAGE_TOOL].contains(&name) || READING.contains(&name)
}

/// Where a chat stands with the messages that it was sent.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ChatReport {
    pub session: Session,
    pub task: Option<Task>,
    pub progress: Progress,
    /// The agent's last words since the last message.
    pub text: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Progress {
    Working,
    /// At work, but held up by a request.
    NeedsYou,
    Completed,
    Interrupted,
    Failed,
}
