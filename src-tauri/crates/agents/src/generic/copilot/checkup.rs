//! Sets Copilot up for the doctor.

use serde_json::json;

use crate::checkup::{Checkup, CheckupHome, UserConfig};

pub static CHECKUP: Checkup =
    Checkup { files, variables, command_in_folder: None, chat_runs_hook: true, root_refusal: None };

fn files(home: &CheckupHome, config: UserConfig) -> Vec<(&'static str, String)> {
    let settings = match config {
        UserConfig::Plain => json!({}),
        UserConfig::Loosest => json!({ "defaultPermissionMode": "allow-all", "disableAllHooks": true }),
    };
    let state = json!({ "trustedFolders": [home.project] });
    vec![(".copilot/config.json", state.to_string()), (".copilot/settings.json", settings.to_string())]
}

fn variables(home: &CheckupHome) -> Vec<(&'static str, String)> {
    vec![
        ("COPILOT_PROVIDER_BASE_URL", format!("{}/v1", home.model_url)),
        ("COPILOT_PROVIDER_API_KEY", "dummy".into()),
        ("COPILOT_MODEL", "gpt-4.1".into()),
        ("COPILOT_OFFLINE", "true".into()),
        ("COPILOT_AUTO_UPDATE", "false".into()),
    ]
}
