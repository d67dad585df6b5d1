//! The files of a project that Pi acts on, and what keeps them out of a launch.

use reins_types::launch::Wiring;

use crate::{
    config::{ProjectFolder, ProjectScan},
    generic::project::{plugins, setting},
    repository::{Repository, RepositoryUse},
};

/// Settings that run nothing and allow nothing.
const HARMLESS: &str = "$schema compaction defaultModel defaultProvider defaultThinkingLevel enabledModels \
    hideThinkingBlock quietStartup retry theme";

pub fn scan(scan: &mut dyn ProjectScan, folder: ProjectFolder) {
    let ProjectFolder::Within(folder) = folder else { return };
    let own = folder.join(".pi");
    if !own.is_dir() {
        return;
    }
    for file in ["settings.json", "mcp.json"].map(|name| own.join(name)) {
        for (key, value) in scan.table(&file) {
            match key.as_str() {
                "mcpServers" => scan.servers(&file, &value),
                _ => setting(scan, &file, &key, &value, HARMLESS),
            }
        }
    }
    plugins(scan, &own.join("extensions"));
}

/// Either option outranks what Pi has saved about the folder. It reads `AGENTS.md` under both.
pub fn admit(repository: &Repository, wiring: &mut Wiring) {
    match repository.usage {
        RepositoryUse::Plain => {}
        RepositoryUse::Trusted { .. } => wiring.options.push("--approve".into()),
        RepositoryUse::KeptOut { .. } => {
            wiring.options.push("--no-approve".into());
            wiring.outranks.push("--approve".into());
        }
    }
}
