//! The files of a project that Codex acts on.

use reins_types::{rules::RuleKind, trust::ContentKind};

use super::rules;
use crate::config::{ProjectFolder, ProjectScan};

/// Settings that run nothing and allow nothing.
const HARMLESS: &str = "developer_instructions model model_reasoning_effort model_reasoning_summary \
    model_verbosity personality project_doc_fallback_filenames project_doc_max_bytes review_model";

pub fn scan(scan: &mut dyn ProjectScan, folder: ProjectFolder) {
    let folder = match folder {
        ProjectFolder::Within(folder) | ProjectFolder::MainCheckout { main: folder, .. } => folder,
        ProjectFolder::Outside(_) | ProjectFolder::Below(_) => return,
    };
    let own = folder.join(".codex");
    // Subagents' roles are configuration files too.
    let roles = scan.files_in(&own.join("agents"));
    let roles = roles.into_iter().filter(|path| path.extension().is_some_and(|ending| ending == "toml"));
    for path in [own.join("config.toml"), own.join("hooks.json")].into_iter().chain(roles) {
        for (key, value) in scan.table(&path) {
            match key.as_str() {
                "hooks" => scan.hooks(&path, &value),
                "mcp_servers" => scan.servers(&path, &value),
                "name" | "description" => {}
                _ if HARMLESS.split_whitespace().any(|harmless| harmless == key) => {}
                _ => scan.add(&path, ContentKind::Setting, &key, &value),
            }
        }
    }
    for path in scan.files_in(&own.join("rules")).iter().filter(|path| rules::is_file(path)) {
        let Some(text) = scan.text(path) else { continue };
        for (kind, rule) in rules::read(&text).into_iter().filter(|(kind, _)| *kind != RuleKind::Allow) {
            scan.restrict(kind, &rule);
        }
        // The file is a program, and may allow more than can be read off it.
        scan.add(path, ContentKind::Allow, "", &text.trim().into());
    }
}
