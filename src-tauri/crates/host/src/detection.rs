//! Which agents are installed, and their versions. It runs in the background from the first window on, and
//! again when an agent's Command changes. Launches never wait for it: they look for their own program.
//! Whether each is signed in takes longer to learn, and is asked only once a page shows it.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use parking_lot::Mutex;
use reins_types::{
    app::{Account, Agent, AppEvent, Presence, SignIn},
    launch::{AgentInfo, LaunchMachine},
    session::Surface,
    settings::{DEFAULT_ACCOUNT, Settings},
};
use tokio::{io::AsyncReadExt, sync::OnceCell};

use crate::{
    environment::Variables,
    feed::Feed,
    launcher::{self, Launcher, setting_at_fault},
    sign_in::Question,
};

const VERSION_WITHIN: Duration = Duration::from_secs(10);
const MAX_VERSION_OUTPUT: u64 = 4096;

fn agent(info: AgentInfo, presence: Presence) -> Agent {
    let switches_surface = reins_agents::driver(&info.id).is_some_and(|driver| driver.history().is_some());
    Agent {
        gated: reins_launch::has_gate(&info.id, Surface::Terminal),
        switches_surface,
        info,
        presence,
        sign_in: None,
        accounts: None,
    }
}

fn with_accounts(agent: Agent, settings: &Settings, machine: &LaunchMachine) -> Agent {
    let shown = |account: reins_launch::Account| Account {
        sign_in_command: reins_launch::sign_in_command(settings, machine, &agent.info.id, &account),
        sign_in: None,
        name: account.name,
    };
    let accounts = reins_launch::accounts(settings, &machine.variables, &agent.info.id);
    Agent { accounts: accounts.map(|all| all.into_iter().map(shown).collect()), ..agent }
}

/// An agent's id, and the name of one of its accounts.
type AccountId = (String, String);

/// A program, its arguments and its environment.
type Launched = (String, Vec<String>, Variables);

#[derive(Clone)]
pub struct Detection(Arc<Shared>);

struct Shared {
    launcher: Arc<Launcher>,
    app: Feed<AppEvent>,
    begun: OnceCell<()>,
    found: Mutex<Option<Vec<Agent>>>,
    /// By program. Its lock is held for a whole round, so that only one runs a program at a time.
    versions: tokio::sync::Mutex<HashMap<String, Option<String>>>,
    sign_ins: Mutex<HashMap<AccountId, SignIn>>,
    /// The launch in which each agent last said that it is signed in, which is not repeated. `None` until a page has
    /// asked. Its lock is held for a whole round.
    signed_in_as: tokio::sync::Mutex<Option<HashMap<AccountId, Launched>>>,
}

impl Detection {
    pub fn new(launcher: Arc<Launcher>, app: Feed<AppEvent>) -> Self {
        Self(Arc::new(Shared {
            launcher,
            app,
            begun: OnceCell::new(),
            found: Mutex::default(),
            versions: Default::default(),
            sign_ins: Mutex::default(),
            signed_in_as: Default::default(),
        }))
    }

    pub fn agents(&self) -> Vec<Agent> {
        let found = self.0.found.lock().clone();
        found.unwrap_or_else(|| {
            let agents = reins_launch::agents(&self.0.launcher.settings.current().settings).into_iter();
            agents.map(|info| agent(info, Presence::Detecting)).collect()
        })
    }

    pub fn begin(&self) {
        if self.0.begun.set(()).is_err() {
            return;
        }
        let shared = self.0.clone();
        tokio::spawn(async move {
            let mut changes = shared.launcher.settings.changes();
            loop {
                shared.detect().await;
                if changes.changed().await.is_err() {
                    return;
                }
            }
        });
    }

    pub async fn again(&self) {
        self.0.launcher.environment.forget();
        self.0.versions.lock().await.clear();
        self.0.detect().await;
        let shared = self.0.clone();
        tokio::spawn(async move {
            if let Some(known) = &mut *shared.signed_in_as.lock().await {
                known.clear();
                shared.ask_each(known).await;
            }
        });
    }

    pub fn check_sign_in(&self) {
        let shared = self.0.clone();
        tokio::spawn(async move {
            shared.ask_each(shared.signed_in_as.lock().await.get_or_insert_default()).await
        });
    }
}

impl Shared {
    /// Returns once presence is known; versions follow.
    async fn detect(self: &Arc<Self>) {
        let machine = self.launcher.machine().await;
        let state = self.launcher.settings.current();
        let home = Path::new(self.launcher.environment.home());
        let known = self.found.lock().clone().unwrap_or_default();
        let agents = reins_launch::agents(&state.settings).into_iter().map(|info| {
            // The error is not passed on, since devices see this list and a Command may hold a secret.
            let Ok(names) = reins_launch::program(&state.settings, &machine, &info.id) else {
                let problem =
                    format!("The Command of {} cannot be read. Correct it in Settings → Agents.", info.name);
                return agent(info, Presence::Missing { problem: Some(problem) });
            };
            let mut env = machine.variables.clone();
            env.extend(state.settings.agents.get(&info.id).map(|own| own.env.clone()).unwrap_or_default());
            let named = names.first().map_or("", String::as_str);
            let missing =
                || Presence::Missing { problem: setting_at_fault(&info, named, &machine.variables, home) };
            let presence = launcher::find(&names, &env, home).map_or_else(missing, |path| {
                let path = path.display().to_string();
                let same = known
                    .iter()
                    .find(|old| matches!(&old.presence, Presence::Found { path: old, .. } if *old == path));
                same.map_or(Presence::Found { path, version: None }, |old| old.presence.clone())
            });
            agent(info, presence)
        });
        self.publish(agents.map(|agent| with_accounts(agent, &state.settings, &machine)).collect());
        tokio::spawn(self.clone().read_versions(machine.variables));
    }

    async fn read_versions(self: Arc<Self>, env: Variables) {
        let mut versions = self.versions.lock().await;
        let agents = self.found.lock().clone().unwrap_or_default();
        for agent in agents {
            let Presence::Found { path, .. } = agent.presence else { continue };
            // Only the catalog's own programs are asked. A wrapper would give its own version, and another program
            // may not know the option.
            let name = if cfg!(windows) { Path::file_stem } else { Path::file_name }(Path::new(&path));
            let mut own_names =
                agent.info.command.split(' ').take(1).chain(agent.info.aliases.iter().map(String::as_str));
            if agent.info.custom || !own_names.any(|own| name.is_some_and(|name| own == name)) {
                continue;
            }
            if !versions.contains_key(&path) {
                versions.insert(path.clone(), self.version_of(path.clone().into(), env.clone()).await);
            }
            let mut agents = self.found.lock().clone().unwrap_or_default();
            for other in &mut agents {
                if let Presence::Found { path: found, version } = &mut other.presence
                    && *found == path
                {
                    *version = versions.get(&path).cloned().flatten();
                }
            }
            self.publish(agents);
        }
    }

    async fn ask_each(&self, known: &mut HashMap<AccountId, Launched>) {
        let agents = self.found.lock().clone().unwrap_or_default();
        for Agent { info, presence, .. } in agents {
            let Presence::Found { path, .. } = presence else { continue };
            for account in self.launcher.account_names(&info.id).await {
                let (id, mut answer) = ((info.id.clone(), account), SignIn::Unknown);
                if let Some(question) = Question::new(&self.launcher, &id.0, &id.1, &path).await {
                    let launched = (path.clone(), question.spec.args.clone(), question.spec.env.clone());
                    let is_known = known.remove(&id).as_ref() == Some(&launched);
                    answer = if is_known { SignIn::SignedIn } else { question.ask().await };
                    known.extend((answer == SignIn::SignedIn).then(|| (id.clone(), launched)));
                }
                self.sign_ins.lock().insert(id, answer);
                let agents = self.found.lock().clone().unwrap_or_default();
                self.publish(agents);
            }
        }
    }

    async fn version_of(&self, program: PathBuf, env: Variables) -> Option<String> {
        let mut spec = self.launcher.spec(program, Path::new(self.launcher.environment.home()), env);
        spec.args = vec!["--version".to_owned()];
        let piped = reins_process::spawn_piped(&spec).ok()?;
        drop(piped.stdin);
        let mut output = Vec::new();
        let mut stdout = piped.stdout.take(MAX_VERSION_OUTPUT);
        tokio::time::timeout(VERSION_WITHIN, stdout.read_to_end(&mut output)).await.ok();
        piped.tree.stop().await;
        version_in(&String::from_utf8_lossy(&output))
    }

    fn publish(&self, mut agents: Vec<Agent>) {
        for agent in agents.iter_mut().filter(|agent| matches!(agent.presence, Presence::Found { .. })) {
            let of =
                |name: &str| self.sign_ins.lock().get(&(agent.info.id.clone(), name.to_owned())).copied();
            agent.sign_in = of(DEFAULT_ACCOUNT);
            agent.accounts.iter_mut().flatten().for_each(|account| account.sign_in = of(&account.name));
        }
        if self.found.lock().replace(agents.clone()).as_ref() != Some(&agents) {
            self.app.publish(&AppEvent::Agents { agents });
        }
    }
}

/// The first word that looks like a version.
pub fn version_in(output: &str) -> Option<String> {
    let words = output.split(|letter: char| !(letter.is_ascii_alphanumeric() || ".-+".contains(letter)));
    let mut words = words.map(|word| word.trim_start_matches('v').trim_end_matches('.'));
    words
        .find(|word| word.starts_with(|first: char| first.is_ascii_digit()) && word.contains('.'))
        .map(str::to_owned)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_version_is_picked_out_of_what_each_program_prints() {
        let printed =
            ["2.1.358 (Claude Code)\n", "codex-cli 0.177.4\n", "Tool 2 v1.0.2-beta.\nUpdate!", "usage: x"];
        let versions = [Some("2.1.358"), Some("0.177.4"), Some("1.0.2-beta"), None];
        assert_eq!(printed.map(version_in), versions.map(|version| version.map(str::to_owned)));
    }
}
