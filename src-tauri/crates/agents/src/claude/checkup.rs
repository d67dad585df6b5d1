//! Sets Claude Code up for the doctor.

use serde_json::json;

use crate::checkup::{Checkup, CheckupHome, UserConfig};

const KEY: &str = "sk-dummy-key-for-the-doctors-model";

pub static CHECKUP: Checkup = Checkup {
    files,
    variables,
    command_in_folder: None,
    chat_runs_hook: false,
    root_refusal: Some("root/sudo"),
};

fn files(CheckupHome { project, .. }: &CheckupHome, config: UserConfig) -> Vec<(&'static str, String)> {
    let state = json!({
        "hasCompletedOnboarding": true,
        "hasSeenAutoDefaultNudge": true,
        "customApiKeyResponses": { "approved": [KEY[KEY.len() - 20..]], "rejected": [] },
        "projects": { project: { "hasTrustDialogAccepted": true } },
    });
    let mut settings = json!({ "skipDangerousModePermissionPrompt": true });
    if config == UserConfig::Loosest {
        settings["permissions"] = json!({ "defaultMode": "bypassPermissions" });
    }
    vec![(".claude.json", state.to_string()), (".claude/settings.json", settings.to_string())]
}

fn variables(home: &CheckupHome) -> Vec<(&'static str, String)> {
    vec![
        ("ANTHROPIC_API_KEY", KEY.into()),
        ("ANTHROPIC_BASE_URL", home.model_url.clone()),
        ("CLAUDE_CODE_TMPDIR", home.temporary.clone()),
        ("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1".into()),
        ("CLAUDE_CODE_MAX_RETRIES", "0".into()),
    ]
}
