//! The permission rules in the user's own settings for Claude Code.

use std::path::Path;

use reins_process::Environment;
use reins_types::{
    rules::{RuleKind, parse_rule_as},
    trust::{OfferedRule, OfferedRules},
};
use serde_json::Value;

use super::CLAUDE;
use crate::config::table;

pub fn read(env: &Environment) -> OfferedRules {
    let folder = CLAUDE.config_folder(env);
    let file = folder.join("settings.json");
    let settings = table(&file);
    let problem = settings
        .as_ref()
        .err()
        .map(|cause| format!("Cannot read {}: {cause}. Fix it, and look again.", file.display()));
    let settings = Value::from(settings.unwrap_or_default());
    let mut rules = Vec::new();
    for kind in RuleKind::ALL {
        for written in settings["permissions"][kind.value()].as_array().into_iter().flatten() {
            let rule =
                written.as_str().map_or_else(|| written.to_string(), |rule| anchored(rule.trim(), &folder));
            let problem =
                parse_rule_as(&rule, kind, reins_launch::tools()).err().map(|problem| problem.message);
            rules.push(OfferedRule { kind, rule, problem });
        }
    }
    OfferedRules { agent: CLAUDE.name.into(), file: file.display().to_string(), problem, rules }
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
