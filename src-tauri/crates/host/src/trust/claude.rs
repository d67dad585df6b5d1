//! The files of a project that Claude Code acts on.

use std::path::{Path, PathBuf};

use reins_types::{
    rules::RuleKind,
    trust::{ContentKind, Reader},
};
use serde_json::Value;

use super::scan::{Scan, Source, carry, one_or_many};

/// Settings that run nothing and allow nothing.
const HARMLESS: &str = "$schema alwaysThinkingEnabled attribution companyAnnouncements disableAutoMode \
    disabledMcpjsonServers effortLevel includeCoAuthoredBy includeGitInstructions language model outputStyle \
    respectGitignore showTurnDuration spinnerTipsEnabled spinnerVerbs theme verbose";
/// Every launch states its mode, which outranks `defaultMode`.
const HARMLESS_PERMISSIONS: [&str; 3] = ["defaultMode", "disableAutoMode", "disableBypassPermissionsMode"];
const LOCAL_SETTINGS: &str = ".claude/settings.local.json";
const SKILL_FOLDERS: [&str; 3] = [".claude/skills", ".claude/commands", ".claude/agents"];
/// A folder of skills can hold a whole plugin.
const PLUGIN_FILES: [&str; 5] = ["plugin.json", "hooks.json", "monitors.json", ".mcp.json", ".lsp.json"];
/// Keys of a skill's front matter, in lower case and without punctuation.
const POWERS: [&str; 4] = ["hooks", "allowedtools", "permissionmode", "mcpservers"];
/// The search for nested skills stops here, so that a home folder opened as a project stays quick.
const MAX_FOLDERS: usize = 20_000;

fn source(path: &Path) -> Source<'_> {
    Source { reader: Reader::Claude, path }
}

pub fn scan(scan: &mut Scan, folder: &Path) {
    settings(scan, &folder.join(".claude/settings.json"));
    settings(scan, &folder.join(LOCAL_SETTINGS));
    whole(scan, &folder.join(".claude/scheduled_tasks.json"), ContentKind::Setting);
    SKILL_FOLDERS.iter().for_each(|name| skills(scan, &folder.join(name)));
}

/// In a linked worktree it also reads the main checkout's local settings, and its skills for want of others.
pub fn scan_main_checkout(scan: &mut Scan, main: &Path, worktree: &Path) {
    settings(scan, &main.join(LOCAL_SETTINGS));
    for name in SKILL_FOLDERS.iter().filter(|name| !worktree.join(name).is_dir()) {
        skills(scan, &main.join(name));
    }
}

pub fn servers(scan: &mut Scan, path: &Path) {
    for (key, value) in scan.table(source(path)) {
        match key.as_str() {
            "mcpServers" => scan.servers(source(path), &value),
            "$schema" => {}
            _ => scan.add(source(path), ContentKind::Server, &key, &value),
        }
    }
}

fn settings(scan: &mut Scan, path: &Path) {
    let source = source(path);
    for (key, value) in scan.table(source) {
        match (key.as_str(), &value) {
            ("hooks", _) => scan.hooks(source, &value),
            ("permissions", Value::Object(all)) => {
                all.iter().for_each(|(key, value)| permission(scan, source, key, value));
            }
            _ if HARMLESS.split_whitespace().any(|harmless| harmless == key) => {}
            _ => scan.add(source, ContentKind::Setting, &key, &value),
        }
    }
}

fn permission(scan: &mut Scan, source: Source, key: &str, value: &Value) {
    let rules = one_or_many(value).iter();
    match RuleKind::ALL.into_iter().find(|kind| kind.value() == key) {
        Some(RuleKind::Allow) => rules.for_each(|rule| scan.add(source, ContentKind::Allow, "", rule)),
        Some(kind @ (RuleKind::Deny | RuleKind::Ask)) => {
            rules.filter_map(Value::as_str).for_each(|rule| carry(&mut scan.claude_rules, kind, rule));
        }
        None if HARMLESS_PERMISSIONS.contains(&key) => {}
        None => scan.add(source, ContentKind::Setting, &format!("permissions.{key}"), value),
    }
}

fn whole(scan: &mut Scan, path: &Path, kind: ContentKind) {
    let table = scan.table(source(path));
    scan.add(source(path), kind, "", &table.into());
}

pub fn skills(scan: &mut Scan, folder: &Path) {
    for path in scan.files_in(source(folder)) {
        if PLUGIN_FILES.iter().any(|name| path.ends_with(name)) {
            whole(scan, &path, ContentKind::Skill);
        } else if path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("md"))
            && let Some(text) = scan.text(source(&path))
        {
            scan.add(source(&path), ContentKind::Skill, "", &powers(&text).into());
        }
    }
}

/// The parts of a skill that do more than instruct: front matter that grants, and commands that run as it loads.
pub fn powers(text: &str) -> String {
    let front = text.trim_start().strip_prefix("---").map(|rest| rest.split("\n---").next().unwrap_or(rest));
    let until = |at: usize, opening: &str, closing: &str| {
        let rest = &text[at + opening.len()..];
        format!("Runs: {}", rest.split(closing).next().unwrap_or(rest).trim())
    };
    let starts_word =
        |at: usize| text[..at].chars().next_back().is_none_or(|it| it.is_whitespace() || it == '\u{feff}');
    let inline =
        text.match_indices("!`").filter(|(at, _)| starts_word(*at)).map(|(at, mark)| until(at, mark, "`"));
    let blocks = text.match_indices("```!").map(|(at, mark)| until(at, mark, "```"));
    let granting = front.filter(|front| grants(front)).map(|front| front.trim_matches('\n').to_owned());
    granting.into_iter().chain(inline).chain(blocks).collect::<Vec<_>>().join("\n")
}

/// YAML can spell a key in many ways, so only front matter whose every key is a plain word can be cleared.
fn grants(front: &str) -> bool {
    let indent = |line: &str| line.len() - line.trim_start().len();
    let lines =
        front.split(['\n', '\r']).filter(|line| !line.trim().is_empty() && !line.trim().starts_with('#'));
    let outermost = lines.clone().map(indent).min().unwrap_or_default();
    let mut entries = lines.filter(|line| indent(line) == outermost).map(str::trim);
    entries.any(|line| {
        let key = line.split_once(':').map_or("", |(key, _)| key.trim_end());
        let plain = !key.is_empty() && key.chars().all(|it| it.is_ascii_alphanumeric() || "-_".contains(it));
        !line.starts_with("- ") && (!plain || POWERS.contains(&&*key.replace(['-', '_'], "").to_lowercase()))
    })
}

/// The folders below this one whose skills Claude Code picks up once it works there. It passes over ignored ones.
pub fn nested_skills(folder: &Path) -> Vec<PathBuf> {
    let is_searched = |entry: &ignore::DirEntry| {
        entry.file_type().is_some_and(|kind| kind.is_dir())
            && ![".git", ".claude"].iter().any(|name| entry.file_name() == *name)
    };
    let mut walk = ignore::WalkBuilder::new(folder);
    let walk = walk.hidden(false).ignore(false).filter_entry(is_searched).build();
    let below = walk.flatten().skip(1).take(MAX_FOLDERS).map(ignore::DirEntry::into_path);
    let mut found: Vec<_> = below.filter(|below| below.join(".claude/skills").is_dir()).collect();
    found.sort();
    found
}
