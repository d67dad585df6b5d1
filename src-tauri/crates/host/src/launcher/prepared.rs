//! A launch that is ready to start, and the private files that keep parts of it off the command line.

use std::path::PathBuf;

use reins_agents::repository::INSTRUCTIONS_FILE;
use reins_client::Profile;
use reins_process::{Monitoring, Spec};
use reins_session::Started;
use reins_types::{
    Result,
    agent::ModeSwitch,
    launch::{AgentInfo, Launch},
    monitor::Habits,
    session::Surface,
};

use super::SESSION_VARIABLE;
use crate::{files, trust::RepositoryAccess};

pub struct Prepared {
    pub agent: AgentInfo,
    pub launch: Launch,
    pub habits: Habits,
    /// See [`reins_types::launch::Wiring::obstacle`].
    pub obstacle: Option<String>,
    /// Absent for an agent that has no driver.
    pub repository_access: Option<RepositoryAccess>,
    /// The command that signs in to its named account.
    pub sign_in: Option<String>,
    /// The instruction files of a repository that is kept out.
    pub(super) instructions: Option<String>,
    /// The first prompt of an agent that reads it from its standard input.
    pub(super) piped_prompt: Option<String>,
    /// The program alone, with no arguments yet.
    pub(super) base: Spec,
    pub(super) profile: Profile,
}

impl Prepared {
    /// What the session's machine is told once the program runs.
    pub fn started(&self, surface: Surface) -> Started {
        let driver = reins_agents::session_driver(&self.agent.id, surface);
        let in_chat = driver.filter(|_| surface == Surface::Chat).map(|driver| driver.mode_switch());
        Started {
            name: self.agent.name.clone(),
            mode: self.launch.mode,
            modes: self.launch.offered.clone(),
            monitor: self.launch.monitor.clone(),
            held: self.launch.held.clone(),
            enforced: self.launch.enforced,
            note: self.launch.note.clone(),
            switch: in_chat.unwrap_or(ModeSwitch::ByRestart),
            prompting: driver.map(|driver| driver.prompting(surface)).unwrap_or_default(),
        }
    }

    /// For the session's own process. A probe of the agent has no monitor, since nobody would serve it.
    pub fn monitoring(&self) -> Monitoring {
        if self.launch.monitor.is_on() { Monitoring::On } else { Monitoring::Off }
    }

    /// `argv` begins with the launch's command.
    pub fn spec(&self, session: &str, argv: Vec<String>) -> Result<Spec> {
        let mut spec = Spec { args: argv.into_iter().skip(1).collect(), ..self.base.clone() };
        let [settings, instructions, _] = private_files(&self.profile, session);
        if let Some(word) =
            spec.args.iter_mut().find(|word| Some(&**word) == self.launch.private_word.as_ref())
        {
            files::save(&settings, word)?;
            *word = settings.display().to_string();
        }
        if let Some(text) = &self.instructions {
            files::save(&instructions, text)?;
            for word in
                spec.args.iter_mut().chain(spec.env.values_mut()).filter(|word| *word == INSTRUCTIONS_FILE)
            {
                *word = instructions.display().to_string();
            }
        }
        Ok(in_session(spec, session))
    }

    pub fn terminal_spec(&self, session: &str) -> Result<Spec> {
        let spec = self.spec(session, self.launch.argv.clone())?;
        let Some(prompt) = &self.piped_prompt else { return Ok(spec) };
        let [.., file] = private_files(&self.profile, session);
        files::save(&file, prompt)?;
        let [file, program] = [&file, &spec.program].map(|path| path.display().to_string());
        let redirect = ["-c".into(), r#"exec "$@" < "$0""#.into(), file, program];
        let args = redirect.into_iter().chain(spec.args).collect();
        Ok(Spec { program: reins_process::posix_shell(&spec.env), args, ..spec })
    }
}

/// They hold what other users must not see of a session's launch in the process list: settings, instructions and
/// a first prompt.
pub fn private_files(profile: &Profile, session: &str) -> [PathBuf; 3] {
    ["json", "md", "txt"].map(|extension| profile.data.join(format!("launch-{session}.{extension}")))
}

pub(super) fn in_session(mut spec: Spec, session: &str) -> Spec {
    spec.env.insert(SESSION_VARIABLE.to_owned(), session.to_owned());
    spec
}
