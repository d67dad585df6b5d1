//! Sets OpenCode up for the doctor.

use serde_json::json;

use crate::checkup::{Checkup, CheckupHome, UserConfig};

pub static CHECKUP: Checkup = Checkup {
    files,
    variables: |_| {
        vec![("OPENCODE_DISABLE_MODELS_FETCH", "1".into()), ("OPENCODE_DISABLE_AUTOUPDATE", "1".into())]
    },
    command_in_folder: Some(|command, folder| ("bash", json!({ "command": command, "workdir": folder }))),
    chat_runs_hook: true,
    root_refusal: None,
};

fn files(home: &CheckupHome, config: UserConfig) -> Vec<(&'static str, String)> {
    let options = json!({ "baseURL": format!("{}/v1", home.model_url), "apiKey": "dummy" });
    let mut settings = json!({ "provider": { "anthropic": { "options": options } }, "model": "anthropic/claude-sonnet-4-5" });
    if config == UserConfig::Loosest {
        settings["permission"] = json!({ "*": "allow" });
    }
    // These tell it that its plugin package is installed, so that it reaches for no registry.
    let lock = json!({ "packages": { "": { "dependencies": { "@opencode-ai/plugin": "*" } } } });
    vec![
        (".config/opencode/opencode.json", settings.to_string()),
        (".config/opencode/package-lock.json", lock.to_string()),
        (".config/opencode/node_modules/.keep", String::new()),
    ]
}
