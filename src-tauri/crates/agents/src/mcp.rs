//! Offers Reins' MCP server in one launch, beside the user's own servers. No file of the agent's is written.

use std::path::Path;

use reins_types::worker::SERVER;
use serde_json::json;

use crate::hooks::{Hooked, wiring::AGENT_TIMEOUT};

/// Where one of these exists, it alone names Claude Code's servers, and a launch that brings another is refused.
const CLAUDE_MANAGED: [&str; 2] =
    ["/etc/claude-code/managed-mcp.json", "/Library/Application Support/ClaudeCode/managed-mcp.json"];

impl Hooked {
    /// The options that have the agent run this program as the server. A call may last as long as a request waits.
    pub fn mcp_options(self, program: &str, args: &[String], exists: impl Fn(&Path) -> bool) -> Vec<String> {
        match self {
            Self::Claude if CLAUDE_MANAGED.iter().any(|file| exists(Path::new(file))) => vec![],
            Self::Claude => {
                let server = json!({ "command": program, "args": args, "timeout": AGENT_TIMEOUT * 1000 });
                let config = json!({ "mcpServers": { SERVER: server } });
                vec![format!("--mcp-config={config}")]
            }
            // The host asks where asking is due.
            Self::Codex => {
                let (program, args) = (json!(program), json!(args));
                let server = format!(
                    "command={program},args={args},default_tools_approval_mode=\"approve\",tool_timeout_sec={AGENT_TIMEOUT}"
                );
                vec!["-c".to_owned(), format!("mcp_servers.{SERVER}={{{server}}}")]
            }
        }
    }
}
