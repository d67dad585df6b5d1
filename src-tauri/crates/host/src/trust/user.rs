//! The rules in the person's own agent configuration. The files are only read.

use std::{
    io::ErrorKind,
    path::{Path, PathBuf},
};

use reins_agents::Driver;
use reins_types::{
    ErrorCode, Result,
    rules::{RuleKind, parse_rule_as},
    trust::{ClaudeRule, ClaudeRules, Reader},
};
use serde_json::{Map, Value};

use super::{codex, scan};
use crate::{environment::Variables, files};

/// `env` is the agent's environment, here and below.
fn config_folder(agent: Reader, env: &Variables) -> PathBuf {
    let (variable, name) = match agent {
        Reader::Claude => ("CLAUDE_CONFIG_DIR", ".claude"),
        Reader::Codex | Reader::Reins => ("CODEX_HOME", ".codex"),
    };
    let home = Path::new(env.get("HOME").map_or("/", String::as_str));
    env.get(variable).filter(|folder| !folder.is_empty()).map_or_else(|| home.join(name), PathBuf::from)
}

fn table(file: &Path) -> Result<Map<String, Value>, String> {
    match files::read_text(file, scan::MAX_FILE) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(Map::new()),
        text => scan::parse(file, &text.map_err(|error| error.to_string())?),
    }
}

pub fn codex_config(env: &Variables) -> Value {
    table(&config_folder(Reader::Codex, env).join("config.toml")).unwrap_or_default().into()
}

pub fn claude_rules(env: &Variables) -> Result<ClaudeRules> {
    let folder = config_folder(Reader::Claude, env);
    let file = folder.join("settings.json");
    let settings = Value::from(table(&file).map_err(|cause| {
        ErrorCode::Invalid.with(format!("Cannot read {}: {cause}. Fix it, and look again.", file.display()))
    })?);
    let mut rules = Vec::new();
    for kind in RuleKind::ALL {
        for written in settings["permissions"][kind.value()].as_array().into_iter().flatten() {
            let rule =
                written.as_str().map_or_else(|| written.to_string(), |rule| anchored(rule.trim(), &folder));
            let problem = parse_rule_as(&rule, kind).err().map(|problem| problem.message);
            rules.push(ClaudeRule { kind, rule, problem });
        }
    }
    Ok(ClaudeRules { file: file.display().to_string(), rules })
}

/// In that file, a path with one leading slash starts at the file's own folder. In ours it starts at the project.
fn anchored(rule: &str, folder: &Path) -> String {
    match rule.split_once("(/") {
        Some((tool @ ("Read" | "Edit" | "Write"), rest)) if !rest.starts_with('/') => {
            format!("{tool}(/{}/{rest}", folder.display())
        }
        _ => rule.to_owned(),
    }
}

/// What the agent's own configuration lets through unasked, in every mode.
pub fn allowed_by_user(agent: &str, env: &Variables) -> Vec<String> {
    let rules = reins_agents::driver(agent).into_iter().flat_map(|agent| rules(agent, env));
    rules.filter(|(kind, _)| *kind == RuleKind::Allow).map(|(_, rule)| rule).collect()
}

pub fn rules(agent: &'static dyn Driver, env: &Variables) -> Vec<(RuleKind, String)> {
    match agent.reader() {
        Reader::Claude => {
            claude_rules(env).into_iter().flat_map(|all| all.rules).map(|it| (it.kind, it.rule)).collect()
        }
        Reader::Codex | Reader::Reins => {
            let entries = config_folder(Reader::Codex, env).join("rules").read_dir().into_iter().flatten();
            let mut paths: Vec<_> = entries.flatten().map(|entry| entry.path()).collect();
            paths.sort();
            let texts = paths.iter().filter(|path| codex::is_rules(path));
            let texts = texts.filter_map(|path| files::read_text(path, scan::MAX_FILE).ok());
            texts.flat_map(|text| codex::rules(&text)).collect()
        }
    }
}
