//! From a launch request to a program that exists, in a folder that exists, with its whole environment.

mod accounts;
mod hook_shell;
mod prepared;
mod project_environment;
mod scripts;
mod wiring;

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use reins_agents::terminal::PromptInput;
use reins_client::Profile;
use reins_process::{Monitoring, Spec};
use reins_types::{
    ErrorCode, Result,
    launch::{AgentInfo, Launch, LaunchMachine, LaunchRequest, Shell, Wiring},
    session::Surface,
};

use tokio::io::{AsyncRead, AsyncReadExt};

use crate::{
    environment::{Environment, Variables},
    files,
    secrets::Secrets,
    settings::SettingsStore,
    trust::TrustStore,
    worktrees::Worktrees,
};
pub use prepared::Prepared;
use prepared::in_session;
pub use prepared::private_files;

pub const PLATFORM_SHELL: Shell = if cfg!(windows) { Shell::Powershell } else { Shell::Posix };

/// Names the session to the programs inside it.
pub const SESSION_VARIABLE: &str = "REINS_SESSION";

/// The hidden subcommand of `reins` that agents run as their hook, followed by the profile's data folder.
pub const HOOK_ARGUMENT: &str = "hook";
/// The subcommand that agents run as their MCP server, followed by the same.
pub const MCP_ARGUMENT: &str = "mcp";
const ERROR_TAIL: usize = 2000;

pub struct Launcher {
    pub profile: Profile,
    /// The `reins` program.
    pub executable: PathBuf,
    pub settings: Arc<SettingsStore>,
    pub environment: Arc<Environment>,
    pub worktrees: Arc<Worktrees>,
    pub trust: Arc<TrustStore>,
    pub secrets: Arc<Secrets>,
}

impl Launcher {
    /// Waits while the folder's task is being set up.
    pub async fn folder_ready(&self, folder: &str) {
        self.worktrees.ready(folder).await;
    }

    pub fn remove_private_files(&self, session: &str) {
        for file in private_files(&self.profile, session) {
            std::fs::remove_file(file).ok();
        }
    }

    pub async fn machine(&self) -> LaunchMachine {
        LaunchMachine {
            shell: PLATFORM_SHELL,
            variables: (*self.environment.login().await).clone(),
            files: Default::default(),
            wiring: Wiring::default(),
        }
    }

    /// With no wiring, it is the launch as a person could run it by hand.
    pub async fn compose(&self, request: &LaunchRequest, wiring: Wiring) -> Result<Launch> {
        self.compose_on(request, LaunchMachine { wiring, ..self.machine().await })
    }

    fn compose_on(&self, request: &LaunchRequest, mut machine: LaunchMachine) -> Result<Launch> {
        let settings = &self.settings.current().settings;
        let folder = Path::new(request.folder.as_deref().unwrap_or("/"));
        for file in reins_launch::needs(settings, &machine, request).files {
            if let Ok(text) = files::read_text(&folder.join(&file), reins_launch::MAX_TEXT) {
                machine.files.insert(file, text);
            }
        }
        let Some(task) = self.worktrees.task_at(&folder.to_string_lossy())? else {
            return reins_launch::compose(settings, &machine, request);
        };
        let folder = request.folder.as_deref().map(|folder| self.worktrees.origin(folder));
        let request = LaunchRequest { folder, task_mode: task.mode, ..request.clone() };
        reins_launch::compose(settings, &machine, &request)
    }

    /// The login shell's environment, as the launch changes it.
    pub async fn variables_of(&self, launch: &Launch) -> Variables {
        changed_by(launch, &*self.environment.login().await)
    }

    pub async fn prepare(&self, request: &LaunchRequest) -> Result<Prepared> {
        let folder = Path::new(request.folder.as_deref().unwrap_or_default());
        self.worktrees.require_workplace(&folder.to_string_lossy())?;
        let agent = reins_launch::agent(&self.settings.current().settings, &request.agent)?;
        let (mut wiring, mut repository_access, mut instructions, mut prompt) =
            (Wiring::default(), None, None, None);
        let (mut request, mut sign_in) = (request.clone(), None);
        let machine = LaunchMachine {
            variables: self.variables_in(&folder.to_string_lossy()).await,
            ..self.machine().await
        };
        let compose = |request: &LaunchRequest, wiring| {
            self.compose_on(request, LaunchMachine { wiring, ..machine.clone() })
        };
        if let Some(driver) = reins_agents::driver(&agent.id) {
            let plain = compose(&request, Wiring::default())?;
            sign_in = self.ready_account(&request, &plain).await?;
            let input = driver.prompt_input(&plain.args);
            // It takes a POSIX shell to give a program in a terminal a file as its input.
            if request.surface == Surface::Terminal && (input == PromptInput::Pasted || cfg!(unix)) {
                prompt =
                    request.prompt.take().filter(|text| !text.trim().is_empty()).map(|text| (input, text));
            }
            let env = changed_by(&plain, &machine.variables);
            self.require_hook_shells(driver, folder, &env).await?;
            let (admitted, repository) = self.trust.admit(driver, &folder.to_string_lossy(), &env).await;
            (repository_access, instructions) = (Some(admitted), repository.instructions().map(String::from));
            wiring = self.wiring(driver, &request, plain, repository, env).await?;
        } else if let Err(error) = self.worktrees.require_no_stranger(&folder.to_string_lossy()) {
            let cause =
                format!("Reins cannot keep {} from running what a repository sets up for it.", agent.name);
            return Err(error.code.with(format!("{cause} {error}")));
        }
        let obstacle = wiring.obstacle.take();
        let mut launch = compose(&request, wiring.clone())?;
        let mut piped_prompt = None;
        match prompt {
            Some((PromptInput::Pasted, text)) => launch.paste = Some(text),
            Some((PromptInput::Piped(words), text)) => {
                launch.argv.extend(words.iter().map(|word| word.to_string()));
                piped_prompt = Some(text);
            }
            None => {}
        }

        let mut env = changed_by(&launch, &machine.variables);
        env.extend(wiring.set.clone());
        env.retain(|name, _| !wiring.unset.contains(name));
        let named = launch.command.first().cloned().unwrap_or_default();
        let aliases = agent.aliases.iter().filter(|_| agent.command.split(' ').next() == Some(&named));
        let login = self.environment.login().await;
        // A folder that the project puts on the PATH may be one that agents can write, so it comes last.
        let names = std::iter::once(&named).chain(aliases);
        let program =
            find(names.clone(), &changed_by(&launch, &login), folder).or_else(|| find(names, &env, folder));
        let program = program.ok_or_else(|| {
            if let Some(problem) = setting_at_fault(&agent, &named, &login, folder) {
                return ErrorCode::AgentMissing.with(problem);
            }
            let install =
                agent.install.as_ref().map_or("Install it".into(), |how| format!("Install it with `{how}`"));
            ErrorCode::AgentMissing.with(format!(
                "{} was not found: there is no program {named:?} on your login shell's PATH. \
                 {install}, or set its Command in Settings → Agents.",
                agent.name
            ))
        })?;
        // A prompt that a batch file on Windows would not get whole is pasted instead.
        if !reins_process::can_be_given(&program, &launch.argv)
            && let Some(text) = request.prompt.take()
        {
            launch = Launch { paste: Some(text), ..compose(&request, wiring)? };
        }
        Ok(Prepared {
            base: self.spec(program, folder, env),
            profile: self.profile.clone(),
            habits: reins_launch::habits(&self.settings.current().settings, &agent.id)?,
            agent,
            launch,
            obstacle,
            repository_access,
            instructions,
            piped_prompt,
            sign_in,
        })
    }

    /// The user's shell, as a terminal would start it.
    pub async fn shell(&self, session: &str, folder: &str) -> Result<Spec> {
        self.worktrees.require_workplace(folder)?;
        let env = self.task_variables(folder).await;
        let program = reins_process::user_shell(&env);
        Ok(in_session(self.spec(program, Path::new(folder), env), session))
    }

    /// Puts our own folder first on PATH and names the profile, so that the program can call `reins`.
    pub fn spec(&self, program: PathBuf, cwd: &Path, mut env: Variables) -> Spec {
        let inherited = env.get("PATH").into_iter().flat_map(std::env::split_paths);
        let path = self.executable.parent().map(Path::to_owned).into_iter().chain(inherited);
        if let Ok(path) = std::env::join_paths(path) {
            env.insert("PATH".to_owned(), path.display().to_string());
        }
        if let Some(root) = &self.profile.root {
            env.insert(Profile::VARIABLE.to_owned(), root.display().to_string());
        }
        env.insert("PWD".to_owned(), cwd.display().to_string());
        Spec {
            supervisor: self.executable.clone(),
            program,
            args: vec![],
            cwd: cwd.to_owned(),
            env,
            monitoring: Monitoring::Off,
        }
    }
}

fn changed_by(launch: &Launch, variables: &Variables) -> Variables {
    let mut env = variables.clone();
    env.retain(|name, _| !launch.unset.contains(name));
    env.extend(launch.env.clone());
    env
}

/// The first of these names or paths that is a program.
pub fn find<'a>(names: impl IntoIterator<Item = &'a String>, env: &Variables, cwd: &Path) -> Option<PathBuf> {
    names.into_iter().find_map(|name| which::which_in(name, env.get("PATH"), cwd).ok())
}

/// The end of what a program writes to its standard error.
pub async fn stderr_tail(mut errors: impl AsyncRead + Unpin) -> String {
    let (mut tail, mut cut) = (Vec::new(), "");
    while errors.read_buf(&mut tail).await.is_ok_and(|read| read > 0) {
        // The cut may go through a key, whose remainder `Secrets` finds by this ellipsis.
        if tail.drain(..tail.len().saturating_sub(ERROR_TAIL)).len() > 0 {
            cut = "…";
        }
        tail.reserve(ERROR_TAIL);
    }
    format!("{cut}{}", String::from_utf8_lossy(&tail))
}

/// For an agent whose program `named` was not found: which of its settings is the cause, if one is.
pub fn setting_at_fault(agent: &AgentInfo, named: &str, login: &Variables, cwd: &Path) -> Option<String> {
    let is_usual = agent.command.split(' ').next() == Some(named);
    let (named, aliases) = (named.to_owned(), agent.aliases.iter().filter(|_| is_usual));
    let cause = match find(std::iter::once(&named).chain(aliases), login, cwd) {
        Some(path) => format!(
            "The PATH set for {} replaces your login shell's, and leaves out {}. Give it in full, or remove it",
            agent.name,
            path.display()
        ),
        None if is_usual => return None,
        None => {
            format!("The Command of {} names {named:?}, and there is no such program. Correct it", agent.name)
        }
    };
    Some(format!("{cause} in Settings → Agents."))
}
