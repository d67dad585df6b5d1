//! One driver for every agent that needs no protocol of its own. Its chat is [`crate::acp`], its tools are a table in
//! its row of the catalog, and its folder here says how the gate gets into it.

pub mod calls;
pub mod copilot;
mod driver;
pub mod gemini;
pub mod opencode;
pub mod pi;
mod project;
pub mod qwen;

use std::time::Duration;

use reins_gate::Ruling;
use reins_types::{PermissionMode, Result, launch::Wiring};
use serde_json::{Value, json};

use crate::{
    Vendor, WiringSetup,
    checkup::Checkup,
    config::{ProjectFolder, ProjectScan},
    hooks::format,
    repository::SharedContent,
    sign_in::SignInCheck,
};

pub struct GenericDriver {
    pub vendor: Vendor,
    /// Puts the gate into a launch, and keeps the repository out of it or lets it in.
    pub wiring: fn(&WiringSetup) -> Result<Wiring>,
    /// The options that name Reins' MCP server, given its program and arguments.
    pub mcp_options: fn(&str, &[String]) -> Vec<String>,
    pub proof: GateProof,
    /// Its hook sees a call before it asks about that call, and gives it the same id.
    pub hook_comes_first: bool,
    /// See [`reins_types::agent::Prompting::hook_patience`].
    pub hook_patience: Option<Duration>,
    /// Its modes, as its hook's input names them.
    pub hook_modes: &'static [(&'static str, PermissionMode)],
    /// The shell that runs its hooks, outside Windows.
    pub hook_shell: Option<&'static str>,
    /// Puts its hook's input into the form that [`format`] reads.
    pub read_hook: fn(&Value) -> Value,
    /// From that form, and the ruling.
    pub reply_to_hook: fn(&Value, &Ruling) -> Value,
    /// A tool's name and input, from the name that the protocol gave and the call's members.
    pub read_reported: fn(&str, &Value) -> (String, Value),
    pub scan_project: fn(&mut dyn ProjectScan, ProjectFolder),
    pub shared_content: Option<SharedContent>,
    /// The files of instructions that it is given in a repository that is kept out. In each folder the first of each
    /// list counts.
    pub instruction_files: &'static [&'static [&'static str]],
    pub sign_in_check: Option<fn(&str) -> SignInCheck>,
    pub checkup: Option<&'static Checkup>,
}

/// What shows, at each start, that the gate is in place.
#[derive(Clone, Copy)]
pub enum GateProof {
    NoGate,
    /// It has no hook, and is made to ask about every call. It is stopped if one starts unasked.
    Requests,
    /// Its hook reports the start of a session.
    Announces,
    /// In a chat, it answers `command` with a line that has all of `words`. In a terminal its hook first speaks with a
    /// prompt, by the time that the screen shows `working_mark`.
    HookList {
        command: &'static str,
        words: &'static [&'static str],
        working_mark: &'static str,
    },
}

impl GenericDriver {
    const fn new(vendor: Vendor) -> Self {
        Self {
            vendor,
            wiring: |_| Ok(Wiring::default()),
            mcp_options: |_, _| Vec::new(),
            proof: GateProof::NoGate,
            hook_comes_first: false,
            hook_patience: None,
            hook_modes: &[],
            hook_shell: None,
            read_hook: Value::clone,
            reply_to_hook: reply,
            read_reported: |name, members| (name.to_owned(), members["rawInput"].clone()),
            scan_project: |_, _| (),
            shared_content: None,
            instruction_files: &[],
            sign_in_check: None,
            checkup: None,
        }
    }
}

/// For the chat of an agent whose row names no driver.
pub static UNCHECKED: GenericDriver =
    GenericDriver::new(Vendor { name: "The agent", id: "", minimum_version: "0.0.0" });

fn reply(payload: &Value, ruling: &Ruling) -> Value {
    match (format::event_name(payload), ruling) {
        (format::BEFORE_TOOL, Ruling::Allow(_)) => format::before_tool_reply("allow", "Allowed in Reins"),
        (format::BEFORE_TOOL, Ruling::AskInTerminal) => {
            format::before_tool_reply("ask", "Reins asked about this, and has had no answer yet.")
        }
        _ => format::reply(payload, ruling),
    }
}

/// A plugin in JavaScript: what all of them share, and then the agent's own part.
fn script(setup: &WiringSetup, own: &str) -> String {
    let constants =
        format!("const HOOK = {};\nconst SURFACE = {};\n", json!(setup.hook), json!(setup.surface));
    [&constants, include_str!("hook.js"), own].join("\n")
}
