//! Sees from Claude Code's version and its own list of hooks that the gate's hook is in place.

use reins_types::Result;
use serde_json::{Value, json};

use super::CLAUDE;
use crate::{
    hooks::{
        command::UNCHECKED,
        format::{BEFORE_TOOL, INTERRUPTED},
        proof::{MANAGED, Probe, Proof},
    },
    json::Json,
};

pub const LISTING: &str = "get_hooks_listing";

pub fn probe(launch: &[String]) -> Probe {
    let settings = launch.windows(2).find(|pair| pair[0] == "--settings").into_iter().flatten().cloned();
    // With no other settings, none of the user's hooks or servers is started a second time.
    let own = "--output-format=stream-json --input-format=stream-json --verbose --setting-sources= \
               --strict-mcp-config --no-session-persistence --permission-mode=default";
    let request = |subtype| json!({ "type": "control_request", "request_id": subtype, "request": { "subtype": subtype } });
    let arguments = settings.chain(own.split(' ').map(String::from)).collect();
    Probe {
        fit: drop_unknown_hook,
        ..Probe::new(arguments, &[request("initialize"), request(LISTING)], read_probe)
    }
}

/// A version without the hook for interrupts would open with a dialog that warns of it. There the observer sees that a
/// turn was interrupted.
fn drop_unknown_hook(message: &Value, launch: &mut [String]) {
    let listed = message["response"]["response"]["hooks"].list();
    if listed.iter().any(|hook| hook["event"] == INTERRUPTED) {
        return;
    }
    let at = launch.iter().position(|word| word == "--settings");
    if let Some(word) = at.and_then(|at| launch.get_mut(at + 1))
        && let Ok(mut settings) = serde_json::from_str::<Value>(word)
        && let Some(hooks) = settings.get_mut("hooks").and_then(Value::as_object_mut)
    {
        hooks.remove(INTERRUPTED);
        *word = settings.to_string();
    }
}

fn read_probe(message: &Value) -> Option<Result<Proof>> {
    let answer = &message["response"]["response"];
    match message["response"]["request_id"].text() {
        "initialize" => check_version(answer).err().map(|too_old| Ok(Err(too_old))),
        LISTING => Some(Ok(command(answer))),
        _ => None,
    }
}

fn check_version(initialized: &Value) -> Proof {
    CLAUDE.check_version(initialized["claude_code_version"].text())
}

/// Whether a chat's handshake took the hook, and will block a call when it fails.
pub fn handshake(initialized: &Value) -> Proof {
    check_version(initialized)?;
    let taken = initialized["hooks_applied"] == true && initialized["hook_on_failure_supported"] == true;
    if taken { Ok(()) } else { Err(CLAUDE.too_old()) }
}

/// For a hook that a chat takes over its own protocol. Claude Code says that it applied one even in bare mode.
pub fn callback(taken: Proof, listing: &Value) -> Proof {
    taken?;
    if !listing.is_object() {
        return Err(CLAUDE.too_old());
    }
    settings(listing)
}

fn command(listing: &Value) -> Proof {
    let Some(hooks) = listing["hooks"].as_array() else { return Err(CLAUDE.too_old()) };
    settings(listing)?;
    let ours = |hook: &Value| {
        hook["event"] == BEFORE_TOOL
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

fn settings(listing: &Value) -> Proof {
    match listing["bareMode"].is_object() {
        true => Err("It is in bare mode, which runs no hooks. Check its Command and settings.".into()),
        false => Ok(()),
    }
}
