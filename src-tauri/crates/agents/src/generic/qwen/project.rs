//! The files of a project that Qwen Code acts on, and what keeps them out of a launch.

use std::path::Path;

use reins_types::{Result, launch::Shell, rules::RuleKind, trust::ContentKind};
use serde_json::{Value, json};

use super::QWEN;
use crate::{
    WiringSetup,
    config::{self, ProjectFolder, ProjectScan},
    generic::project::{definitions, require_ask, setting, variables, whole},
    hooks::format::SESSION_STARTED,
    json::Json,
    repository::{INSTRUCTIONS_FILE, INSTRUCTIONS_VARIABLE, RepositoryUse, print_instructions},
};

/// Settings that run nothing and allow nothing. Every launch states its mode, which outranks `tools.approvalMode`.
const HARMLESS: &str = "$schema $version context.fileFiltering context.fileName general.language general.vimMode \
    mcp.excluded model.name permissions.allow permissions.ask permissions.deny privacy tools.approvalMode \
    ui.hideBanner ui.hideTips ui.theme";
const VARIABLES: &str = "ANTHROPIC_BASE_URL DASHSCOPE_* GOOGLE_GEMINI_* OPENAI_BASE_URL QWEN_*";

pub fn scan(scan: &mut dyn ProjectScan, folder: ProjectFolder) {
    let (ProjectFolder::Within(path) | ProjectFolder::Outside(path)) = folder else { return };
    let own = path.join(".qwen");
    [path, &own].iter().for_each(|folder| variables(scan, &folder.join(".env"), VARIABLES));
    if matches!(folder, ProjectFolder::Outside(_)) {
        return;
    }
    whole(scan, &path.join(".lsp.json"), ContentKind::Setting);
    definitions(scan, &path.join(".agents/skills"));
    if own.is_dir() {
        settings(scan, &own.join("settings.json"));
        ["agents", "commands", "skills"].iter().for_each(|name| definitions(scan, &own.join(name)));
    }
}

fn settings(scan: &mut dyn ProjectScan, file: &Path) {
    for (key, value) in scan.table(file) {
        match key.as_str() {
            "hooks" => scan.hooks(file, &value),
            "mcpServers" => scan.servers(file, &value),
            _ => setting(scan, file, &key, &value, HARMLESS),
        }
        for kind in RuleKind::ALL.into_iter().filter(|_| key == "permissions") {
            for rule in value.get(kind.value()).map_or(&[][..], config::one_or_many) {
                match kind {
                    RuleKind::Allow => scan.add(file, ContentKind::Allow, "", rule),
                    RuleKind::Deny | RuleKind::Ask => scan.restrict(kind, rule.text()),
                }
            }
        }
    }
}

/// Switches its folder trust on in the launch's `settings`, with a list of our own. Gives the variables to set.
pub fn admit(setup: &WiringSetup, settings: &mut Value) -> Result<Vec<(String, String)>> {
    const FILE: &str = "trustedFolders.json";
    let level = match setup.repository.usage {
        RepositoryUse::Plain => return Ok(Vec::new()),
        RepositoryUse::Trusted { .. } => "TRUST_FOLDER",
        RepositoryUse::KeptOut { .. } => {
            require_ask(&QWEN.vendor, setup)?;
            // An editor's trust would outrank the list.
            let distrust =
                json!({ "security": { "folderTrust": { "enabled": true } }, "ide": { "enabled": false } });
            config::merge(settings, distrust);
            "DO_NOT_TRUST"
        }
    };
    let list = Value::from_iter(setup.repository.folders.iter().map(|folder| (folder.as_str(), level)));
    let list = (setup.save)(&[(FILE, list.to_string())])?.join(FILE);
    let mut set = vec![("QWEN_CODE_TRUSTED_FOLDERS_PATH".into(), list.display().to_string())];
    if setup.repository.instructions().is_some() {
        // Its model is given what this hook prints.
        let shell = if setup.shell == Shell::Posix { "bash" } else { "powershell" };
        let print = json!({ "type": "command", "command": print_instructions(setup.shell), "shell": shell });
        config::merge(settings, json!({ "hooks": { SESSION_STARTED: [{ "hooks": [print] }] } }));
        set.push((INSTRUCTIONS_VARIABLE.into(), INSTRUCTIONS_FILE.into()));
    }
    Ok(set)
}
