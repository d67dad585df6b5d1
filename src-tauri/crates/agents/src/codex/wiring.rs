//! Puts the gate's hooks and Reins' MCP server into a launch of Codex.

use reins_types::{
    launch::{Shell, Wiring},
    session::Surface,
    worker::SERVER,
};
use serde_json::{Map, Value, json};
use sha2::{Digest, Sha256};

use super::repository::instruction_hooks;
use crate::{
    hooks::{
        command::Hook,
        format::{BEFORE_TOOL, INTERRUPTED, PROMPT, TURN_ENDED, TURN_STARTED},
        wiring::{AGENT_TIMEOUT, Purpose, handler},
    },
    repository::Repository,
};

pub fn hooks(surface: Surface, words: &[String], shell: Shell, repository: &Repository) -> Wiring {
    let mut events = vec![(BEFORE_TOOL, Purpose::Decides), (PROMPT, Purpose::Prompts)];
    let limits: &[&str] = match surface {
        // Text typed into a running shell meets no hook. A terminal's launch always has this.
        Surface::Chat => &["--disable", "unified_exec_tty"],
        Surface::Terminal => {
            events.extend([TURN_STARTED, TURN_ENDED, INTERRUPTED].map(|event| (event, Purpose::Reports)));
            // Its config could widen the workspace past the person or its reviewer. A chat states this with its thread.
            &[
                "-c",
                "sandbox_workspace_write.writable_roots=[]",
                "-c",
                "sandbox_workspace_write.network_access=false",
            ]
        }
    };
    let hook = Hook { words, shell };
    let gate =
        events.into_iter().map(|(event, purpose)| (event, json!({ "hooks": [handler(purpose, hook)] })));
    let mut options = trusted_hooks(gate.chain(instruction_hooks(repository, shell)));
    options.extend(limits.iter().map(|word| word.to_string()));
    Wiring { options, ..Wiring::default() }
}

/// Codex approves each call of the server, since the host asks where asking is due.
pub fn mcp_options(program: &str, args: &[String]) -> Vec<String> {
    let (program, args) = (json!(program), json!(args));
    let server = format!(
        "command={program},args={args},default_tools_approval_mode=\"approve\",tool_timeout_sec={AGENT_TIMEOUT}"
    );
    vec!["-c".to_owned(), format!("mcp_servers.{SERVER}={{{server}}}")]
}

/// Codex silently skips a hook unless it is also given the hash under which it would have been trusted.
fn trusted_hooks(groups: impl Iterator<Item = (&'static str, Value)>) -> Vec<String> {
    let (mut options, mut trust) = (vec!["--enable".to_owned(), "hooks".to_owned()], Vec::new());
    for (event, group) in groups {
        options.extend(["-c".to_owned(), format!("hooks.{event}=[{}]", inline_toml(&group))]);
        let mut identity = Map::from_iter([("event_name".to_owned(), snake_case(event).into())]);
        identity.extend(group.as_object().cloned().unwrap_or_default());
        let hash = Sha256::digest(Value::from(identity).to_string());
        let hash: String = hash.iter().map(|byte| format!("{byte:02x}")).collect();
        let key = Value::from(hook_key(event));
        trust.push(format!("{key}={{enabled=true,trusted_hash=\"sha256:{hash}\"}}"));
    }
    options.extend(["-c".to_owned(), format!("hooks.state={{{}}}", trust.join(","))]);
    options
}

/// For values whose keys are plain words.
fn inline_toml(value: &Value) -> String {
    match value {
        Value::Object(members) => {
            let members = members.iter().map(|(key, value)| format!("{key}={}", inline_toml(value)));
            format!("{{{}}}", Vec::from_iter(members).join(","))
        }
        Value::Array(items) => format!("[{}]", Vec::from_iter(items.iter().map(inline_toml)).join(",")),
        plain => plain.to_string(),
    }
}

/// The key under which Codex lists our hook for this event.
pub fn hook_key(event: &str) -> String {
    let source =
        if cfg!(windows) { r"C:\<session-flags>\config.toml" } else { "/<session-flags>/config.toml" };
    format!("{source}:{}:0:0", snake_case(event))
}

fn snake_case(name: &str) -> String {
    let words = name
        .chars()
        .flat_map(|letter| letter.is_uppercase().then_some('_').into_iter().chain(letter.to_lowercase()));
    words.collect::<String>().trim_start_matches('_').to_owned()
}
