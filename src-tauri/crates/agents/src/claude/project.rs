//! The files of a project that Claude Code acts on.

use std::path::Path;

use reins_types::{rules::RuleKind, trust::ContentKind};
use serde_json::Value;

use super::skills::powers;
use crate::config::{ProjectFolder, ProjectScan, one_or_many};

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

pub const NESTED_SKILLS: &str = ".claude/skills";

pub fn scan(scan: &mut dyn ProjectScan, folder: ProjectFolder) {
    match folder {
        ProjectFolder::Within(folder) => {
            servers(scan, &folder.join(".mcp.json"));
            own_folder(scan, folder);
        }
        ProjectFolder::Outside(folder) => servers(scan, &folder.join(".mcp.json")),
        ProjectFolder::MainCheckout { main, worktree } => main_checkout(scan, main, worktree),
        ProjectFolder::Below(folder) => skills(scan, &folder.join(NESTED_SKILLS)),
    }
}

fn own_folder(scan: &mut dyn ProjectScan, folder: &Path) {
    settings(scan, &folder.join(".claude/settings.json"));
    settings(scan, &folder.join(LOCAL_SETTINGS));
    whole(scan, &folder.join(".claude/scheduled_tasks.json"), ContentKind::Setting);
    SKILL_FOLDERS.iter().for_each(|name| skills(scan, &folder.join(name)));
}

/// In a linked worktree it also reads the main checkout's local settings, and its skills for want of others.
fn main_checkout(scan: &mut dyn ProjectScan, main: &Path, worktree: &Path) {
    settings(scan, &main.join(LOCAL_SETTINGS));
    for name in SKILL_FOLDERS.iter().filter(|name| !worktree.join(name).is_dir()) {
        skills(scan, &main.join(name));
    }
}

fn servers(scan: &mut dyn ProjectScan, path: &Path) {
    for (key, value) in scan.table(path) {
        match key.as_str() {
            "mcpServers" => scan.servers(path, &value),
            "$schema" => {}
            _ => scan.add(path, ContentKind::Server, &key, &value),
        }
    }
}

fn settings(scan: &mut dyn ProjectScan, path: &Path) {
    for (key, value) in scan.table(path) {
        match (key.as_str(), &value) {
            ("hooks", _) => scan.hooks(path, &value),
            ("permissions", Value::Object(all)) => {
                all.iter().for_each(|(key, value)| permission(scan, path, key, value));
            }
            _ if HARMLESS.split_whitespace().any(|harmless| harmless == key) => {}
            _ => scan.add(path, ContentKind::Setting, &key, &value),
        }
    }
}

fn permission(scan: &mut dyn ProjectScan, path: &Path, key: &str, value: &Value) {
    let rules = one_or_many(value).iter();
    match RuleKind::ALL.into_iter().find(|kind| kind.value() == key) {
        Some(RuleKind::Allow) => rules.for_each(|rule| scan.add(path, ContentKind::Allow, "", rule)),
        Some(kind @ (RuleKind::Deny | RuleKind::Ask)) => {
            rules.filter_map(Value::as_str).for_each(|rule| scan.restrict(kind, rule));
        }
        None if HARMLESS_PERMISSIONS.contains(&key) => {}
        None => scan.add(path, ContentKind::Setting, &format!("permissions.{key}"), value),
    }
}

fn whole(scan: &mut dyn ProjectScan, path: &Path, kind: ContentKind) {
    let table = scan.table(path);
    scan.add(path, kind, "", &table.into());
}

fn skills(scan: &mut dyn ProjectScan, folder: &Path) {
    for path in scan.files_in(folder) {
        if PLUGIN_FILES.iter().any(|name| path.ends_with(name)) {
            whole(scan, &path, ContentKind::Skill);
        } else if path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("md"))
            && let Some(text) = scan.text(&path)
        {
            scan.add(&path, ContentKind::Skill, "", &powers(&text).into());
        }
    }
}
