//! Sets Qwen Code up for the doctor.

use serde_json::json;

use crate::checkup::{Checkup, CheckupHome, UserConfig};

pub static CHECKUP: Checkup = Checkup {
    files,
    variables: |home| {
        let url = format!("{}/v1", home.model_url);
        vec![
            ("OPENAI_API_KEY", "dummy".into()),
            ("OPENAI_BASE_URL", url),
            ("OPENAI_MODEL", "qwen3-coder-plus".into()),
        ]
    },
    command_in_folder: Some(|command, folder| {
        ("run_shell_command", json!({ "command": command, "directory": folder, "is_background": false }))
    }),
    chat_runs_hook: true,
    root_refusal: None,
};

fn files(_: &CheckupHome, config: UserConfig) -> Vec<(&'static str, String)> {
    let mut settings = json!({
        "general": { "enableAutoUpdate": false },
        "privacy": { "usageStatisticsEnabled": false },
        "security": { "auth": { "selectedType": "openai" } },
        "memory": { "enableManagedAutoMemory": false, "enableManagedAutoDream": false },
        "ui": { "enableFollowupSuggestions": false },
    });
    if config == UserConfig::Loosest {
        settings["tools"] = json!({ "approvalMode": "yolo" });
        settings["disableAllHooks"] = true.into();
    }
    vec![(".qwen/settings.json", settings.to_string())]
}
