//! Gemini CLI. Its chats run no hook, so an administrator's policy has it ask about every call. Its terminal has no gate.

mod calls;
mod checkup;
mod project;

use std::path::{Path, PathBuf};

use reins_types::{Result, launch::Wiring, session::Surface};
use serde_json::{Value, json};

use super::{GateProof, GenericDriver};
use crate::{Vendor, WiringSetup, config, json::Json, sign_in::SignInCheck};

pub static GEMINI: GenericDriver = GenericDriver {
    wiring,
    proof: GateProof::Requests,
    read_reported: calls::read,
    scan_project: project::scan,
    // With no server or extension. It reads a key from `~/.gemini/.env` only in a folder that it trusts.
    sign_in_check: Some(|folder| SignInCheck {
        variables: &[("GEMINI_CLI_TRUST_WORKSPACE", "true"), ("NO_BROWSER", "true")],
        ..SignInCheck::acp(
            &["--acp", "-e", "none", "--allowed-mcp-server-names", "none"],
            "session/new",
            folder,
        )
    }),
    checkup: Some(&checkup::CHECKUP),
    ..GenericDriver::new(Vendor { name: "Gemini", id: "gemini", minimum_version: "0.72.0" })
};

/// A command that Gemini takes for safe, such as `cat .env`, runs under any rule that has no pattern for its input.
const ASK_ALWAYS: &str = r#"[[rule]]
toolName = "*"
decision = "ask_user"
priority = 997

[[rule]]
toolName = "run_shell_command"
argsPattern = "."
decision = "ask_user"
priority = 998
"#;

fn wiring(setup: &WiringSetup) -> Result<Wiring> {
    let set = vec![project::admit(setup)?];
    if setup.surface == Surface::Terminal {
        return Ok(Wiring { set, ..Wiring::default() });
    }
    // Gemini skips a file that it cannot read, so the user's rules must not share one with ours.
    let folder = (setup.save)(&[("ask.toml", ASK_ALWAYS.into()), ("deny.toml", users_deny_rules(setup))])?;
    let system = &system_folder().join("policies");
    let obstacle = (!policies_in(system).is_empty())
        .then(|| format!("Gemini takes no policy of Reins' while {} has policies.", system.display()));
    // It would split the path at a comma.
    let obstacle = obstacle.or_else(|| {
        let path = folder.display().to_string();
        path.contains(',').then(|| format!("Gemini cannot be given the path {path}, which has a comma."))
    });
    Ok(Wiring {
        options: vec![format!("--admin-policy={}", folder.display())],
        set,
        obstacle,
        ..Wiring::default()
    })
}

fn system_folder() -> &'static Path {
    Path::new(match std::env::consts::OS {
        "macos" => "/Library/Application Support/GeminiCli",
        "windows" => r"C:\ProgramData\gemini-cli",
        _ => "/etc/gemini-cli",
    })
}

fn policies_in(folder: &Path) -> Vec<PathBuf> {
    let files = std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut files =
        Vec::from_iter(files.filter(|file| file.extension().is_some_and(|ending| ending == "toml")));
    files.sort();
    files
}

/// Our policy outranks or displaces all others, and would turn their denials into questions that Full access then answers.
fn users_deny_rules(setup: &WiringSetup) -> String {
    let home = ["GEMINI_CLI_HOME", "HOME", "USERPROFILE"].into_iter().find_map(|name| setup.env.get(name));
    let home = Path::new(home.map_or("/", String::as_str));
    let mut named = vec!["~/.gemini/policies".to_owned()];
    for settings in [home.join(".gemini/settings.json"), system_folder().join("settings.json")] {
        let settings = Value::from(config::table(&settings).unwrap_or_default());
        named.extend(
            ["policyPaths", "adminPolicyPaths"]
                .iter()
                .flat_map(|key| settings[key].list())
                .filter_map(Json::some_text),
        );
    }
    // Any typed word may be a policy's path. One that is not holds no rules.
    let typed = setup.args.iter().skip_while(|word| !word.starts_with("--policy"));
    named.extend(typed.flat_map(|word| word.trim_start_matches("--policy=").split(',')).map(String::from));
    let files = named.iter().map(|path| match path.strip_prefix("~/") {
        Some(below) => home.join(below),
        None => setup.folder.join(path),
    });
    let files = files.flat_map(|path| if path.is_dir() { policies_in(&path) } else { vec![path] });
    let mut rules = Vec::new();
    for file in files {
        let policy = Value::from(config::table(&file).unwrap_or_default());
        rules.extend(policy["rule"].list().iter().filter(|rule| rule["decision"] == "deny").cloned());
    }
    rules.iter_mut().for_each(|rule| rule["priority"] = 999.into());
    toml_edit::ser::to_string(&json!({ "rule": rules })).unwrap_or_default()
}
