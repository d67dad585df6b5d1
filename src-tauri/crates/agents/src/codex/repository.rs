//! Tells Codex whether to trust a repository, and gives the model the instructions of one that is kept out.

use std::path::Path;

use reins_process::Environment;
use reins_types::launch::{Shell, Wiring};
use serde_json::{Value, json};

use super::CODEX;
use crate::{
    config::table,
    json::Json,
    repository::{
        INSTRUCTIONS_FILE, INSTRUCTIONS_VARIABLE, MAX_INSTRUCTION_BYTES, Repository, RepositoryUse,
        join_instructions, print_instructions, section,
    },
};

/// Codex's own default for `project_doc_max_bytes`.
const INSTRUCTION_BYTES: usize = 32 << 10;

pub fn admit(Repository { usage, folders }: &Repository, wiring: &mut Wiring) {
    let mut add = |option: &str, value: &str| wiring.options.push(format!("{option}={value}"));
    let projects = |level: &str| {
        let entry = |folder: &String| format!("{}={{trust_level=\"{level}\"}}", Value::from(folder.as_str()));
        format!("projects={{{}}}", folders.iter().map(entry).collect::<Vec<_>>().join(","))
    };
    match usage {
        RepositoryUse::Plain => {}
        RepositoryUse::Trusted { settings } => {
            add("--config", &projects("trusted"));
            // These widen a sandbox even where it is stated.
            if settings.iter().any(|key| key == "sandbox_workspace_write") {
                add("--config", "sandbox_workspace_write.writable_roots=[]");
                add("--config", "sandbox_workspace_write.network_access=false");
            }
        }
        RepositoryUse::KeptOut { instructions, .. } => {
            add("--config", &projects("untrusted"));
            if !instructions.is_empty() {
                wiring.set.push((INSTRUCTIONS_VARIABLE.into(), INSTRUCTIONS_FILE.into()));
            }
        }
    }
}

/// Codex has no option that adds instructions from a file, but gives its model what these hooks print. A resumed
/// conversation has them already. Keys are in order, as Codex hashes them.
pub fn instruction_hooks(repository: &Repository, shell: Shell) -> Vec<(&'static str, Value)> {
    let command = print_instructions(shell);
    let print = json!({ "additionalContextLimit": 0, "async": false, "command": command, "timeout": 60, "type": "command" });
    let hooks = [
        ("SessionStart", json!({ "hooks": [print], "matcher": "startup|clear|compact" })),
        ("SubagentStart", json!({ "hooks": [print] })),
    ];
    repository.instructions().map(|_| hooks.into()).unwrap_or_default()
}

pub fn instructions(folders: &[&Path], env: &Environment, read: &dyn Fn(&Path) -> Option<String>) -> String {
    let config = Value::from(table(&CODEX.config_folder(env).join("config.toml")).unwrap_or_default());
    let fallbacks = config["project_doc_fallback_filenames"].list().iter().filter_map(Value::as_str);
    let names = ["AGENTS.override.md", "AGENTS.md"].into_iter().chain(fallbacks);
    let first = |folder: &&Path| names.clone().find_map(|name| section(&folder.join(name), read));
    let limit = config["project_doc_max_bytes"].as_u64().and_then(|bytes| bytes.try_into().ok());
    let limit = limit.unwrap_or(INSTRUCTION_BYTES).min(MAX_INSTRUCTION_BYTES);
    join_instructions(&Vec::from_iter(folders.iter().filter_map(first)), limit)
}
