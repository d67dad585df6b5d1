//! Sets Codex up for the doctor.

use std::path::Path;

use serde_json::{Value, json};

use crate::checkup::{Checkup, CheckupHome, UserConfig};

pub static CHECKUP: Checkup = Checkup {
    files,
    variables: |_| Vec::new(),
    command_in_folder: Some(command_in_folder),
    chat_runs_hook: true,
    root_refusal: None,
};

fn files(home: &CheckupHome, config: UserConfig) -> Vec<(&'static str, String)> {
    let policy = match config {
        UserConfig::Plain => "",
        UserConfig::Loosest => "approval_policy = 'never'\nsandbox_mode = 'danger-full-access'",
    };
    let (url, project) = (&home.model_url, json!(home.project));
    // The whole home may be under /tmp, which the sandbox would count as inside.
    let config = format!(
        "{policy}
model_provider = 'scripted'
model_providers.scripted = {{ name = 'Scripted', base_url = '{url}/v1', request_max_retries = 0 }}
sandbox_workspace_write.exclude_slash_tmp = true
check_for_update_on_startup = false
analytics.enabled = false
features = {{ apps = false, plugins = false, shell_snapshot = false }}
tui = {{ animations = false, show_tooltips = false, screen_reader_detection_done = true }}
projects.{project}.trust_level = 'trusted'
"
    );
    vec![(".codex/config.toml", config)]
}

fn command_in_folder(command: &str, folder: &Path) -> (&'static str, Value) {
    ("exec_command", json!({ "cmd": command, "workdir": folder, "login": false }))
}
