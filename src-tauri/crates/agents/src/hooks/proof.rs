//! Seeing that the gate's hook is in place, from each agent's own list of hooks. A chat asks its own process.
//! A terminal's cannot be asked, so a [`Probe`] starts another with the same options, and gives it no prompt.

use reins_types::{ErrorCode, Result};
use serde_json::{Value, json};

use super::{
    Hooked,
    command::UNCHECKED,
    wiring::{DECIDING, codex_key},
};
use crate::{codex, json::Json, vendor::sentence};

/// Why the hook is not in place, if it is not.
pub type Proof = std::result::Result<(), String>;

pub struct Probe {
    agent: Hooked,
    /// The words that follow the agent's command.
    pub arguments: Vec<String>,
    /// All that is written to the process.
    pub input: String,
}

impl Probe {
    /// `launch` is the words that follow the agent's command in the terminal.
    pub fn new(agent: Hooked, launch: &[String], folder: &str) -> Self {
        let (arguments, input) = match agent {
            Hooked::Claude => {
                let settings =
                    launch.windows(2).find(|pair| pair[0] == "--settings").into_iter().flatten().cloned();
                // With no other settings, none of the user's hooks or servers is started a second time.
                let own = "--output-format=stream-json --input-format=stream-json --verbose --setting-sources= \
                           --strict-mcp-config --no-session-persistence --permission-mode=default";
                let request = |subtype| json!({ "type": "control_request", "request_id": subtype, "request": { "subtype": subtype } });
                (
                    settings.chain(own.split(' ').map(String::from)).collect(),
                    [request("initialize"), request(CLAUDE_LISTING)],
                )
            }
            Hooked::Codex => {
                let client =
                    json!({ "clientInfo": { "name": "reins", "version": env!("CARGO_PKG_VERSION") } });
                let initialize = json!({ "id": "initialize", "method": "initialize", "params": client });
                let list =
                    json!({ "id": CODEX_LISTING, "method": CODEX_LISTING, "params": { "cwds": [folder] } });
                (codex::server_arguments(launch), [initialize, list])
            }
        };
        Self { agent, arguments, input: input.map(|line| format!("{line}\n")).concat() }
    }

    /// `None` until the line that settles it. An error is one that would stop the agent without the gate too.
    pub fn read(&self, line: &str) -> Option<Result<Proof>> {
        let message: Value = serde_json::from_str(line).ok()?;
        let (id, answer) = match self.agent {
            Hooked::Claude => (&message["response"]["request_id"], &message["response"]["response"]),
            Hooked::Codex => (&message["id"], &message["result"]),
        };
        match id.text() {
            "initialize" => self.agent.check_version(answer).err().map(|too_old| Ok(Err(too_old))),
            CLAUDE_LISTING => Some(Ok(claude_command(answer))),
            CODEX_LISTING => Some(codex_command(answer)),
            _ => None,
        }
    }
}

pub(crate) const CLAUDE_LISTING: &str = "get_hooks_listing";
pub(crate) const CODEX_LISTING: &str = "hooks/list";
const MANAGED: &str = "A managed policy allows no hooks but its own.";

/// Whether a chat's handshake took the hook, and will block a call when it fails.
pub(crate) fn claude_handshake(initialized: &Value) -> Proof {
    Hooked::Claude.check_version(initialized)?;
    let taken = initialized["hooks_applied"] == true && initialized["hook_on_failure_supported"] == true;
    if taken { Ok(()) } else { Err(Hooked::Claude.too_old()) }
}

/// For a hook that a chat takes over its own protocol. Claude Code says that it applied one even in bare mode.
pub(crate) fn claude_callback(taken: Proof, listing: &Value) -> Proof {
    taken?;
    if !listing.is_object() {
        return Err(Hooked::Claude.too_old());
    }
    claude_settings(listing)
}

fn claude_command(listing: &Value) -> Proof {
    let Some(hooks) = listing["hooks"].as_array() else { return Err(Hooked::Claude.too_old()) };
    claude_settings(listing)?;
    let ours = |hook: &Value| {
        hook["event"] == DECIDING
            && hook["source"] == "flagSettings"
            && hook["commandText"].text().contains(UNCHECKED)
    };
    if hooks.iter().any(|hook| ours(hook) && hook["disabled"] != true) {
        Ok(())
    } else if ["managedOnly", "disabledByPolicy", "pluginOnly"]
        .iter()
        .any(|flag| listing["policy"][flag] == true)
    {
        Err(MANAGED.into())
    } else if let Some(error) = listing["errors"].list().first() {
        Err(format!(
            "It refused the --settings in its Arguments: {}: {}.",
            error["path"].text(),
            error["message"].text()
        ))
    } else {
        Err("It does not list the hook. Check that its Command passes its arguments on.".into())
    }
}

fn claude_settings(listing: &Value) -> Proof {
    match listing["bareMode"].is_object() {
        true => Err("It is in bare mode, which runs no hooks. Check its Command and settings.".into()),
        false => Ok(()),
    }
}

/// Fails if Codex cannot read its configuration, and so lists nothing.
pub(crate) fn codex_command(listing: &Value) -> Result<Proof> {
    let listed = &listing["data"][0];
    let Some(hooks) = listed["hooks"].as_array() else { return Ok(Err(Hooked::Codex.too_old())) };
    let Some(hook) = hooks.iter().find(|hook| hook["key"] == codex_key(DECIDING)) else {
        return match listed["errors"].list().first() {
            Some(error) => Err(ErrorCode::AgentFailed.with(format!(
                "Codex cannot read its configuration: {} Correct that, then try again.",
                sentence(error["message"].text())
            ))),
            None => Ok(Err(format!("{MANAGED} Or its Arguments switch them off."))),
        };
    };
    // The trusted hash covers `onFailure`, so a Codex that would ignore that does not trust the hook.
    let in_place = hook["enabled"] == true
        && hook["trustStatus"] == "trusted"
        && hook["command"].text().contains(UNCHECKED);
    let untrusted = "It does not trust the hook. Check its Arguments for hook settings, or update Reins.";
    Ok(if in_place { Ok(()) } else { Err(untrusted.into()) })
}
