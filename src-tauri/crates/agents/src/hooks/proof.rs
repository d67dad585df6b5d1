//! Seeing that the gate's hook is in place, from each agent's own list of hooks. A chat asks its own process.
//! A terminal's cannot be asked, so a [`Probe`] starts another with the same options, and gives it no prompt.

use serde_json::{Value, json};

use super::{
    Hooked,
    wiring::{DECIDING, UNCHECKED, codex_key},
};
use crate::{codex, json::Json};

/// Why the hook is not in place, if it is not.
pub type Proof = Result<(), String>;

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

    /// `None` until the line that settles it.
    pub fn read(&self, line: &str) -> Option<Proof> {
        let message: Value = serde_json::from_str(line).ok()?;
        match self.agent {
            Hooked::Claude => {
                let reply = &message["response"];
                (reply["request_id"] == CLAUDE_LISTING).then(|| claude_command(&reply["response"]))
            }
            Hooked::Codex => (message["id"] == CODEX_LISTING).then(|| codex_command(&message["result"])),
        }
    }
}

pub(crate) const CLAUDE_LISTING: &str = "get_hooks_listing";
pub(crate) const CODEX_LISTING: &str = "hooks/list";
const TOO_OLD: &str = "This version cannot confirm its hooks. Update it.";
const MANAGED: &str = "A managed policy allows no hooks but its own.";

/// For a hook that a chat takes over its own protocol. Claude Code says that it applied one even in bare mode.
pub(crate) fn claude_callback(taken: bool, listing: &Value) -> Proof {
    if !taken || !listing.is_object() {
        return Err(TOO_OLD.into());
    }
    claude_settings(listing)
}

fn claude_command(listing: &Value) -> Proof {
    let Some(hooks) = listing["hooks"].as_array() else { return Err(TOO_OLD.into()) };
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

pub(crate) fn codex_command(listing: &Value) -> Proof {
    let Some(hooks) = listing["data"][0]["hooks"].as_array() else { return Err(TOO_OLD.into()) };
    match hooks.iter().find(|hook| hook["key"] == codex_key(DECIDING)) {
        None => Err(format!("{MANAGED} Or its Arguments switch them off.")),
        Some(hook)
            if hook["enabled"] == true
                && hook["trustStatus"] == "trusted"
                && hook["command"].text().contains(UNCHECKED) =>
        {
            Ok(())
        }
        Some(_) => {
            Err("It does not trust the hook. Check its Arguments for hook settings, or update Reins.".into())
        }
    }
}
