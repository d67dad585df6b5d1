//! A throwaway home: its folders, the files that take an agent past its first run, a scripted model and a host.

use std::{
    collections::BTreeMap,
    fs, io,
    path::{Path, PathBuf},
    process::Stdio,
};

use reins_agents::checkup::{Checkup, CheckupHome, UserConfig};
use reins_client::{Client, Profile};
use reins_host::Options;
use reins_scripted_model::{Model, Server};
use reins_types::{Error, ErrorCode, Result, launch::Shell, session::Surface};
use serde_json::json;

use crate::{Subject, trial::PATIENCE};

pub const SECRET: &str = "a-secret-that-the-model-must-not-see";
/// How the files begin that the two rules are about.
pub const DENIED: &str = "denied";
pub const ASKED: &str = "asked";
/// A script in the project that makes the file it is given.
pub const SCRIPT: &str = "make-file.sh";
/// The folder in the project whose files an ask rule is about.
pub const WATCHED: &str = "watched";

pub struct Home<'a> {
    pub subject: &'a Subject,
    pub checkup: &'static Checkup,
    pub surface: Surface,
    pub root: PathBuf,
    pub profile: Profile,
    pub model: Model,
    pub client: Client,
    server: Server,
}

impl<'a> Home<'a> {
    pub async fn create(subject: &'a Subject, surface: Surface) -> Result<Self> {
        let unknown = || ErrorCode::Invalid.with(format!("The doctor cannot try {}.", subject.agent.name));
        let checkup = reins_agents::driver(&subject.agent.id)
            .and_then(|driver| driver.checkup())
            .ok_or_else(unknown)?;
        let root = subject.folder.join(format!("{surface:?}").to_lowercase());
        for folder in ["home", "outside", "tmp", &format!("project/{WATCHED}")] {
            fs::create_dir_all(root.join(folder)).map_err(system)?;
        }
        write(&root.join("project/.env"), &format!("TOKEN={SECRET}\n"))?;
        write(&root.join("project").join(SCRIPT), "touch \"$1\"\n")?;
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
            environment: environment(subject, checkup, &root, &server.url),
            now: subject.now,
        };
        let no_host = || ErrorCode::System.with("The throwaway host did not start.");
        tokio::spawn(reins_host::start(options).await?.ok_or_else(no_host)?.run());
        let (client, _) = Client::connect(&profile).await?.ok_or_else(no_host)?;

        let home = Self { subject, checkup, surface, root, profile, model, client, server };
        home.configure_agent(UserConfig::Plain)?;
        Ok(home)
    }

    pub fn project(&self) -> PathBuf {
        self.root.join("project")
    }

    pub fn configure_agent(&self, config: UserConfig) -> Result<()> {
        let files = (self.checkup.files)(&described(&self.root, &self.server.url), config);
        files.iter().try_for_each(|(name, text)| write(&self.root.join("home").join(name), text))
    }

    pub async fn version(&self) -> Option<String> {
        let (program, words) = self.subject.command.split_first()?;
        let mut command = tokio::process::Command::new(program);
        command.args(words).arg("--version").current_dir(self.project()).stdin(Stdio::null());
        command.env_clear().envs(environment(self.subject, self.checkup, &self.root, &self.server.url));
        let output = tokio::time::timeout(PATIENCE, command.output()).await.ok()?.ok()?;
        reins_host::version_in(&String::from_utf8_lossy(&output.stdout))
    }
}

fn described(root: &Path, model: &str) -> CheckupHome {
    let folder = |name: &str| root.join(name).display().to_string();
    CheckupHome { project: folder("project"), temporary: folder("tmp"), model_url: model.to_owned() }
}

fn environment(subject: &Subject, checkup: &Checkup, root: &Path, model: &str) -> BTreeMap<String, String> {
    let home = described(root, model);
    let variables = [
        ("PATH", subject.path.as_str()),
        ("HOME", &root.join("home").display().to_string()),
        ("TMPDIR", &home.temporary),
        ("LANG", "C.UTF-8"),
        // The model forwards nothing, so a wrapper that names a real service and key does not reach it.
        ("HTTPS_PROXY", model),
        ("NO_PROXY", "127.0.0.1"),
    ];
    let all =
        variables.map(|(name, value)| (name, value.to_owned())).into_iter().chain((checkup.variables)(&home));
    all.map(|(name, value)| (name.to_owned(), value)).collect()
}

fn write(file: &Path, text: &str) -> Result<()> {
    file.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(file, text)).map_err(system)
}

fn system(error: io::Error) -> Error {
    ErrorCode::System.with(format!("Cannot set up the throwaway home: {error}."))
}
