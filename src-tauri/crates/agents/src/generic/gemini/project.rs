//! The files of a project that Gemini acts on, and what keeps them out of a launch.

use std::path::Path;

use reins_types::{Result, rules::RuleKind, trust::ContentKind};
use serde_json::Value;

use super::GEMINI;
use crate::{
    WiringSetup,
    config::{ProjectFolder, ProjectScan},
    generic::project::{definitions, has_ending, require_ask, setting, variables, whole},
    json::Json,
    repository::RepositoryUse,
};

/// Settings that run nothing and allow nothing.
const HARMLESS: &str = "$schema context.fileFiltering context.fileName general.vimMode mcp.excluded model.name \
    privacy tools.exclude ui.hideBanner ui.hideTips ui.theme";
const VARIABLES: &str =
    "CODE_ASSIST_* GEMINI_* GOOGLE_EXTERNAL_* GOOGLE_GEMINI_* GOOGLE_GENAI_* GOOGLE_VERTEX_*";

pub fn scan(scan: &mut dyn ProjectScan, folder: ProjectFolder) {
    let (ProjectFolder::Within(path) | ProjectFolder::Outside(path)) = folder else { return };
    let own = path.join(".gemini");
    [path, &own].iter().for_each(|folder| variables(scan, &folder.join(".env"), VARIABLES));
    if matches!(folder, ProjectFolder::Outside(_)) || !own.is_dir() {
        return;
    }
    settings(scan, &own.join("settings.json"));
    ["agents", "commands"].iter().for_each(|name| definitions(scan, &own.join(name)));
    for name in ["sandbox.bashrc", "sandbox.Dockerfile"] {
        whole(scan, &own.join(name), ContentKind::Script);
    }
    for file in scan.files_in(&own.join("policies")).iter().filter(|file| has_ending(file, "toml")) {
        let policy = Value::from(scan.table(file));
        let rules = policy["rule"].list().iter();
        rules
            .filter(|rule| rule["decision"] != "deny")
            .for_each(|it| scan.add(file, ContentKind::Allow, "", it));
    }
}

fn settings(scan: &mut dyn ProjectScan, file: &Path) {
    for (key, value) in scan.table(file) {
        match key.as_str() {
            "hooks" => scan.hooks(file, &value),
            "mcpServers" => scan.servers(file, &value),
            _ => setting(scan, file, &key, &value, HARMLESS),
        }
        for tool in value["exclude"].list().iter().filter(|_| key == "tools") {
            tool_rule(tool.text()).inspect(|rule| scan.restrict(RuleKind::Deny, rule));
        }
    }
}

/// An excluded tool, such as `run_shell_command(git push)`, as Reins writes it.
fn tool_rule(excluded: &str) -> Option<String> {
    match excluded.strip_suffix(')').and_then(|it| it.split_once('(')).unwrap_or((excluded, "")) {
        ("run_shell_command" | "ShellTool", "") => Some("Bash".into()),
        ("run_shell_command" | "ShellTool", start) => Some(format!("Bash({start} *)")),
        ("write_file" | "replace", _) => Some("Edit".into()),
        ("web_fetch", _) => Some("WebFetch".into()),
        ("google_web_search", _) => Some("WebSearch".into()),
        _ => None,
    }
}

/// The variable that overrules Gemini's own list of trusted folders. `--skip-trust` does not beat the restriction.
pub fn admit(setup: &WiringSetup) -> Result<(String, String)> {
    let name = match setup.repository.usage {
        RepositoryUse::Plain | RepositoryUse::Trusted { .. } => "GEMINI_CLI_TRUST_WORKSPACE",
        RepositoryUse::KeptOut { .. } => {
            require_ask(&GEMINI.vendor, setup)?;
            "GEMINI_RESTRICTED_MODE"
        }
    };
    Ok((name.into(), "true".into()))
}
