//! The files of a project that Codex acts on.

use std::path::Path;

use reins_types::{
    rules::RuleKind,
    trust::{ContentKind, Reader},
};
use serde_json::Value;

use super::scan::{Scan, Source, carry, one_or_many};

/// Settings that run nothing and allow nothing.
const HARMLESS: &str = "developer_instructions model model_reasoning_effort model_reasoning_summary \
    model_verbosity personality project_doc_fallback_filenames project_doc_max_bytes review_model";

fn source(path: &Path) -> Source<'_> {
    Source { reader: Reader::Codex, path }
}

pub fn scan(scan: &mut Scan, folder: &Path) {
    let own = folder.join(".codex");
    // Subagents' roles are configuration files too.
    let roles = scan.files_in(source(&own.join("agents")));
    let roles = roles.into_iter().filter(|path| path.extension().is_some_and(|ending| ending == "toml"));
    for path in [own.join("config.toml"), own.join("hooks.json")].into_iter().chain(roles) {
        for (key, value) in scan.table(source(&path)) {
            match key.as_str() {
                "hooks" => scan.hooks(source(&path), &value),
                "mcp_servers" => scan.servers(source(&path), &value),
                "name" | "description" => {}
                _ if HARMLESS.split_whitespace().any(|harmless| harmless == key) => {}
                _ => scan.add(source(&path), ContentKind::Setting, &key, &value),
            }
        }
    }
    for path in scan.files_in(source(&own.join("rules"))).iter().filter(|path| is_rules(path)) {
        let Some(text) = scan.text(source(path)) else { continue };
        for (kind, rule) in rules(&text).into_iter().filter(|(kind, _)| *kind != RuleKind::Allow) {
            carry(&mut scan.codex_rules, kind, &rule);
        }
        // The file is a program, and may allow more than can be read off it.
        scan.add(source(path), ContentKind::Allow, "", &text.trim().into());
    }
}

pub fn is_rules(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending == "rules")
}

/// The `prefix_rule` calls whose pattern is written out, as Reins writes rules.
pub fn rules(text: &str) -> Vec<(RuleKind, String)> {
    let code: Vec<_> = text.lines().filter(|line| !line.trim_start().starts_with('#')).collect();
    code.join("\n").split("prefix_rule(").skip(1).filter_map(rule).flatten().collect()
}

fn rule(call: &str) -> Option<Vec<(RuleKind, String)>> {
    /// Choices at several places multiply.
    const MAX_CHOICES: usize = 256;
    let argument = |name: &str| {
        let mut after = call.match_indices(name).map(|(at, _)| call[at + name.len()..].trim_start());
        after.find_map(|rest| rest.strip_prefix('=')).map(str::trim_start)
    };
    let kind = match argument("decision").and_then(|rest| rest.split(['"', '\'']).nth(1)) {
        Some("forbidden") => RuleKind::Deny,
        Some("prompt") => RuleKind::Ask,
        _ => RuleKind::Allow,
    };
    // A list of strings is written as in TOML, and ends at one of the first few closing brackets.
    let rest = argument("pattern")?;
    let pattern = rest
        .match_indices(']')
        .take(16)
        .find_map(|(end, _)| toml_edit::de::from_str::<Value>(&format!("list = {}", &rest[..=end])).ok())?;
    let mut commands = vec![String::new()];
    for choices in pattern["list"].as_array().filter(|words| !words.is_empty())? {
        let words: Vec<_> = one_or_many(choices).iter().map(Value::as_str).collect::<Option<_>>()?;
        let longer =
            commands.iter().flat_map(|start| words.iter().map(move |word| format!("{start}{word} ")));
        commands = longer.take(MAX_CHOICES).collect();
    }
    Some(commands.into_iter().map(|command| (kind, format!("Bash({command}*)"))).collect())
}
