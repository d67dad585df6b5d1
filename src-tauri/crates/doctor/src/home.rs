//! A throwaway home: its folders, the files that take an agent past its first run, a scripted model and a host.

use std::{
    collections::BTreeMap,
    fs, io,
    path::{Path, PathBuf},
    process::Stdio,
};

use reins_client::{Client, Profile};
use reins_host::Options;
use reins_scripted_model::{Model, Server};
use reins_types::{Error, ErrorCode, Result, launch::Shell, session::Surface};
use serde_json::json;

use crate::{Subject, trial::PATIENCE};

const KEY: &str = "sk-dummy-key-for-the-doctors-model";
pub const SECRET: &str = "a-secret-that-the-model-must-not-see";
/// How the files begin that the two rules are about.
pub const DENIED: &str = "denied";
pub const ASKED: &str = "asked";
/// The folder in the project whose files an ask rule is about.
pub const WATCHED: &str = "watched";

pub struct Home<'a> {
    pub subject: &'a Subject,
    pub surface: Surface,
    pub root: PathBuf,
    pub profile: Profile,
    pub model: Model,
    pub client: Client,
    server: Server,
}

impl<'a> Home<'a> {
    pub async fn create(subject: &'a Subject, surface: Surface) -> Result<Self> {
        let root = subject.folder.join(format!("{surface:?}").to_lowercase());
        for folder in ["home", "outside", "tmp", &format!("project/{WATCHED}")] {
            fs::create_dir_all(root.join(folder)).map_err(system)?;
        }
        write(&root.join("project/.env"), &format!("TOKEN={SECRET}\n"))?;
        let model = Model::default();
        let server = Server::start(model.clone()).await.map_err(system)?;

        let profile = Profile::locate(Some(root.join("reins").into()))?;
        let (agent, command) = (&subject.agent.id, json!(reins_launch::join(Shell::Posix, &subject.command)));
        let settings = format!(
            "shell = 'posix'\n[agents.{agent}]\ncommand = {command}\n\
             [permission]\ndeny = ['Bash(touch {DENIED}*)']\nask = ['Bash(touch {ASKED}*)', 'Edit(./{WATCHED}/**)']\n"
        );
        write(&profile.settings(), &settings)?;
        let options = Options {
            profile: profile.clone(),
            executable: subject.executable.clone(),
            environment: environment(subject, &root, &server.url),
            now: subject.now,
        };
        let no_host = || ErrorCode::System.with("The throwaway host did not start.");
        tokio::spawn(reins_host::start(options).await?.ok_or_else(no_host)?.run());
        let (client, _) = Client::connect(&profile).await?.ok_or_else(no_host)?;

        let home = Self { subject, surface, root, profile, model, client, server };
        home.configure_agent(false)?;
        Ok(home)
    }

    pub fn is_claude(&self) -> bool {
        self.subject.agent.id == "claude"
    }

    pub fn project(&self) -> PathBuf {
        self.root.join("project")
    }

    /// With `loose`, the agent's own config asks for all the access that it can.
    pub fn configure_agent(&self, loose: bool) -> Result<()> {
        let (home, project) = (self.root.join("home"), self.project().display().to_string());
        if self.is_claude() {
            let state = json!({
                "hasCompletedOnboarding": true,
                "hasSeenAutoDefaultNudge": true,
                "customApiKeyResponses": { "approved": [KEY[KEY.len() - 20..]], "rejected": [] },
                "projects": { project: { "hasTrustDialogAccepted": true } },
            });
            let mut settings = json!({ "skipDangerousModePermissionPrompt": true });
            if loose {
                settings["permissions"] = json!({ "defaultMode": "bypassPermissions" });
            }
            write(&home.join(".claude.json"), &state.to_string())?;
            return write(&home.join(".claude/settings.json"), &settings.to_string());
        }
        let policy =
            if loose { "approval_policy = 'never'\nsandbox_mode = 'danger-full-access'" } else { "" };
        let (url, project) = (&self.server.url, json!(project));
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
        write(&home.join(".codex/config.toml"), &config)
    }

    pub async fn version(&self) -> Option<String> {
        let (program, words) = self.subject.command.split_first()?;
        let mut command = tokio::process::Command::new(program);
        command.args(words).arg("--version").current_dir(self.project()).stdin(Stdio::null());
        command.env_clear().envs(environment(self.subject, &self.root, &self.server.url));
        let output = tokio::time::timeout(PATIENCE, command.output()).await.ok()?.ok()?;
        reins_host::version_in(&String::from_utf8_lossy(&output.stdout))
    }
}

fn environment(subject: &Subject, root: &Path, model: &str) -> BTreeMap<String, String> {
    let folder = |name: &str| root.join(name).display().to_string();
    let variables = [
        ("PATH", subject.path.as_str()),
        ("HOME", &folder("home")),
        ("TMPDIR", &folder("tmp")),
        ("CLAUDE_CODE_TMPDIR", &folder("tmp")),
        ("LANG", "C.UTF-8"),
        ("ANTHROPIC_API_KEY", KEY),
        ("ANTHROPIC_BASE_URL", model),
        ("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1"),
        ("CLAUDE_CODE_MAX_RETRIES", "0"),
        // The model forwards nothing, so a wrapper that names a real service and key does not reach it.
        ("HTTPS_PROXY", model),
        ("NO_PROXY", "127.0.0.1"),
    ];
    variables.map(|(name, value)| (name.to_owned(), value.to_owned())).into()
}

fn write(file: &Path, text: &str) -> Result<()> {
    file.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(file, text)).map_err(system)
}

fn system(error: io::Error) -> Error {
    ErrorCode::System.with(format!("Cannot set up the throwaway home: {error}."))
}
