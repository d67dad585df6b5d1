//! The files of a project that Copilot acts on, beside those that it shares with Claude Code.

use std::path::Path;

use reins_types::trust::ContentKind;

use crate::{
    config::{ProjectFolder, ProjectScan},
    generic::project::{definitions, has_ending, plugins, setting, whole},
};

/// Settings that run nothing and allow nothing.
const HARMLESS: &str = "$schema companyAnnouncements contextTier deniedUrls disabledMcpServers disabledSkills \
    effortLevel includeCoAuthoredBy model respectGitignore version";

pub fn scan(scan: &mut dyn ProjectScan, folder: ProjectFolder) {
    let ProjectFolder::Within(folder) = folder else { return };
    definitions(scan, &folder.join(".agents/skills"));
    let own = folder.join(".github");
    if !own.is_dir() {
        return;
    }
    let hooks = scan.files_in(&own.join("hooks")).into_iter().filter(|file| has_ending(file, "json"));
    let others = ["copilot/settings.json", "copilot/settings.local.json", "copilot/config.json", "mcp.json"];
    hooks.chain(others.map(|name| own.join(name))).for_each(|file| settings(scan, &file));
    whole(scan, &own.join("lsp.json"), ContentKind::Setting);
    plugins(scan, &own.join("extensions"));
    ["agents", "skills"].iter().for_each(|name| definitions(scan, &own.join(name)));
}

fn settings(scan: &mut dyn ProjectScan, file: &Path) {
    // A file of servers may list them at its top, under any name.
    let harmless = if file.ends_with("mcp.json") { "" } else { HARMLESS };
    for (key, value) in scan.table(file) {
        match key.as_str() {
            "hooks" => scan.hooks(file, &value),
            "mcpServers" => scan.servers(file, &value),
            _ => setting(scan, file, &key, &value, harmless),
        }
    }
}
