//! Sees from Codex's version and its own list of hooks that the gate's hook is in place.

use reins_types::{ErrorCode, Result};
use serde_json::{Value, json};

use super::{CODEX, launch::Launch, wiring::hook_key};
use crate::{
    hooks::{
        command::UNCHECKED,
        format::BEFORE_TOOL,
        proof::{MANAGED, Probe, Proof},
    },
    json::Json,
    vendor::sentence,
};

pub const LISTING: &str = "hooks/list";

pub fn probe(launch: &[String], folder: &str) -> Probe {
    let client = json!({ "clientInfo": { "name": "reins", "version": env!("CARGO_PKG_VERSION") } });
    let initialize = json!({ "id": "initialize", "method": "initialize", "params": client });
    let list = json!({ "id": LISTING, "method": LISTING, "params": { "cwds": [folder] } });
    Probe::new(Launch::read(launch).arguments, &[initialize, list], read_probe)
}

fn read_probe(message: &Value) -> Option<Result<Proof>> {
    match message["id"].text() {
        "initialize" => check_version(&message["result"]).err().map(|too_old| Ok(Err(too_old))),
        LISTING => Some(command(&message["result"])),
        _ => None,
    }
}

/// The version is in the answer to `initialize`, as in "reins/0.177.4 (Debian 12.0.0; x86_64)".
pub fn check_version(initialized: &Value) -> Proof {
    CODEX.check_version(initialized["userAgent"].text().split(['/', ' ']).nth(1).unwrap_or_default())
}

/// Fails if Codex cannot read its configuration, and so lists nothing.
pub fn command(listing: &Value) -> Result<Proof> {
    let listed = &listing["data"][0];
    let Some(hooks) = listed["hooks"].as_array() else { return Ok(Err(CODEX.too_old())) };
    let Some(hook) = hooks.iter().find(|hook| hook["key"] == hook_key(BEFORE_TOOL)) else {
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
