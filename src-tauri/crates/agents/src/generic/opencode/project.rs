//! The files of a project that OpenCode acts on, and what keeps them out of a launch.

use std::path::Path;

use reins_types::{Result, launch::Wiring, rules::RuleKind, trust::ContentKind};
use serde_json::{Value, json};

use super::OPENCODE;
use crate::{
    WiringSetup,
    claude::skills::front_matter,
    config::{ProjectFolder, ProjectScan, merge},
    generic::project::{has_ending, plugins, setting, whole},
    json::Json,
    repository::RepositoryUse,
};

/// Settings that run nothing and allow nothing.
const HARMLESS: &str = "$schema autoupdate compaction keybinds model small_model theme username watcher";
/// The same for the front matter of an agent or a command.
const HARMLESS_FRONT: &str = "agent color description hidden mode model name steps subtask temperature top_p";
const FILES: [&str; 4] = ["opencode.json", "opencode.jsonc", "tui.json", "tui.jsonc"];
/// OpenCode writes this into `.opencode/package.json` by itself.
const OWN_PACKAGE: &str = "dependencies.@opencode-ai/plugin";

/// Its terminal also loads plugins from the folders above a repository.
pub fn scan(scan: &mut dyn ProjectScan, folder: ProjectFolder) {
    let (ProjectFolder::Within(folder) | ProjectFolder::Outside(folder)) = folder else { return };
    FILES.iter().for_each(|name| settings(scan, &folder.join(name)));
    let own = folder.join(".opencode");
    if !own.is_dir() {
        return;
    }
    FILES.iter().for_each(|name| settings(scan, &own.join(name)));
    ["plugin", "plugins", "tool", "tools"].iter().for_each(|name| plugins(scan, &own.join(name)));
    for name in ["agent", "agents", "command", "commands", "mode", "modes"] {
        definitions(scan, &own.join(name));
    }
    // It installs these packages at each start.
    let packages = own.join("package.json");
    scan.table(&packages).iter().for_each(|(key, value)| setting(scan, &packages, key, value, OWN_PACKAGE));
    whole(scan, &own.join(".npmrc"), ContentKind::Setting);
}

fn settings(scan: &mut dyn ProjectScan, file: &Path) {
    for (key, value) in scan.table(file) {
        // It puts any file or variable in the place of these.
        let is_plain = !["{file:", "{env:"].iter().any(|mark| value.to_string().contains(mark));
        let is_inside =
            |path: &Value| !path.text().starts_with(['/', '\\', '~']) && !path.text().contains(':');
        match key.as_str() {
            "mcp" => scan.servers(file, &value),
            "plugin" | "plugins" => scan.add(file, ContentKind::Plugin, &key, &value),
            "formatter" | "lsp" if value != false => scan.add(file, ContentKind::Hook, &key, &value),
            "formatter" | "lsp" => {}
            "permission" => permissions(scan, file, &value),
            "instructions" if value.list().iter().all(|it| is_inside(it) && !it.text().contains("..")) => {}
            _ => setting(scan, file, &key, &value, if is_plain { HARMLESS } else { "" }),
        }
    }
}

/// An action stands for all tools, for one tool, or for one pattern of a tool.
fn permissions(scan: &mut dyn ProjectScan, file: &Path, all: &Value) {
    let members = |value: &Value| {
        value.as_object().cloned().unwrap_or_else(|| [("*".into(), value.clone())].into_iter().collect())
    };
    for (tool, patterns) in members(all) {
        for (pattern, action) in members(&patterns) {
            let kind = RuleKind::ALL.into_iter().find(|kind| action == kind.value());
            let ours = match tool.as_str() {
                "bash" => "Bash",
                "edit" => "Edit",
                "read" => "Read",
                "task" => "Agent",
                "webfetch" => "WebFetch",
                "websearch" => "WebSearch",
                _ => "",
            };
            match kind {
                Some(RuleKind::Allow) | None => {
                    scan.add(file, ContentKind::Allow, &tool, &json!({ pattern: action }));
                }
                Some(RuleKind::Deny | RuleKind::Ask) if ours.is_empty() => {}
                Some(kind) if pattern == "*" => scan.restrict(kind, ours),
                Some(kind) => scan.restrict(kind, &format!("{ours}({pattern})")),
            }
        }
    }
}

/// Its front matter can hold permissions and any option of a provider, and a command runs wherever its mark stands.
fn definitions(scan: &mut dyn ProjectScan, folder: &Path) {
    for file in scan.files_in(folder).iter().filter(|file| has_ending(file, "md")) {
        let Some(text) = scan.text(file) else { continue };
        let is_harmless = |line: &str| {
            let key = line.split_once(':').map(|(key, _)| key);
            line.trim().is_empty() || HARMLESS_FRONT.split(' ').any(|harmless| Some(harmless) == key)
        };
        if text.contains("!`")
            || !front_matter(&text).unwrap_or_default().split(['\n', '\r']).all(is_harmless)
        {
            scan.add(file, ContentKind::Skill, "", &text.trim().into());
        }
    }
}

/// Its switch keeps a project's servers, formatters, agents and rules off. But a second reader of its configuration
/// ignores the switch: that one imports plugins, and takes up other settings.
pub fn admit(setup: &WiringSetup, settings: &mut Value, wiring: &mut Wiring) -> Result<()> {
    use ContentKind::{Plugin, Setting, Unreadable};
    let RepositoryUse::KeptOut { kinds, .. } = &setup.repository.usage else { return Ok(()) };
    if kinds.iter().any(|kind| [Plugin, Setting, Unreadable].contains(kind)) {
        return Err(OPENCODE
            .vendor
            .needs_trust("cannot be kept from loading this project's plugins and settings"));
    }
    wiring.set.push(("OPENCODE_DISABLE_PROJECT_CONFIG".into(), "1".into()));
    if let Some(text) = setup.repository.instructions() {
        const FILE: &str = "instructions.md";
        let file = (setup.save)(&[(FILE, text.to_owned())])?.join(FILE);
        merge(settings, json!({ "instructions": [file.display().to_string()] }));
    }
    Ok(())
}
