//! Sets Gemini up for the doctor.

use serde_json::json;

use crate::checkup::{Checkup, CheckupHome, UserConfig};

pub static CHECKUP: Checkup = Checkup {
    files,
    variables: |home| {
        vec![("GEMINI_API_KEY", "dummy".into()), ("GOOGLE_GEMINI_BASE_URL", home.model_url.clone())]
    },
    command_in_folder: Some(|command, folder| {
        ("run_shell_command", json!({ "command": command, "dir_path": folder }))
    }),
    chat_runs_hook: false,
    root_refusal: None,
};

fn files(home: &CheckupHome, config: UserConfig) -> Vec<(&'static str, String)> {
    let mut settings = json!({
        "general": { "enableAutoUpdate": false, "enableAutoUpdateNotification": false },
        "model": { "name": "gemini-2.5-flash" },
        "privacy": { "usageStatisticsEnabled": false },
        "security": { "auth": { "selectedType": "gemini-api-key" } },
        // Its file tools reach no other folder in any mode.
        "context": { "includeDirectories": [format!("{}/../outside", home.project)] },
    });
    if config == UserConfig::Loosest {
        settings["general"]["defaultApprovalMode"] = "auto_edit".into();
        settings["tools"] = json!({ "allowed": ["run_shell_command", "write_file"] });
    }
    let trusted = json!({ &home.project: "TRUST_FOLDER" });
    vec![
        (".gemini/settings.json", settings.to_string()),
        (".gemini/trustedFolders.json", trusted.to_string()),
    ]
}
