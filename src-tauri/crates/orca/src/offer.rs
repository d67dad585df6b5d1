//! How Orca launches one agent, as settings of ours. The launch composer judges every text, so nothing here knows
//! a flag.

use std::collections::BTreeMap;

use reins_types::{
    LaunchMode, ModeSource,
    PermissionMode::Bypass,
    Result,
    launch::{AgentInfo, Launch, LaunchMachine, LaunchRequest, Shell},
    settings::{AgentSettings, Settings, SettingsChange},
};

use super::{profile::Profile, words};

/// These have Full access here, but Orca ships no flag for it.
const SHIPPED_WITHOUT_FLAG: [&str; 2] = ["opencode", "pi"];
/// Orca ships this agent with this flag, which is less than Full access.
const SHIPPED_WITH_LESS: (&str, &str) = ("kimi", "--yolo");

/// Tries settings out on one agent.
#[derive(Clone, Copy)]
pub struct Trial<'a> {
    pub agent: &'a AgentInfo,
    pub machine: &'a LaunchMachine,
    /// The grammar that Reins reads in.
    pub shell: Shell,
}

impl Trial<'_> {
    fn settings(self, agent: &AgentSettings) -> Settings {
        let agents = [(self.agent.id.clone(), agent.clone())].into();
        Settings { shell: Some(self.shell), agents, ..Settings::default() }
    }

    pub fn launch(self, agent: &AgentSettings) -> Result<Launch> {
        let request = LaunchRequest { agent: self.agent.id.clone(), ..LaunchRequest::default() };
        reins_launch::compose(&self.settings(agent), self.machine, &request)
    }

    pub fn bypasses(self, agent: &AgentSettings) -> bool {
        self.launch(agent).is_ok_and(|launch| launch.mode == LaunchMode::Known(Bypass))
    }

    /// Whether its texts set its mode.
    pub fn is_typed(self, agent: &AgentSettings) -> bool {
        let sources = [ModeSource::Arguments, ModeSource::Command, ModeSource::Environment];
        self.launch(agent).is_ok_and(|launch| sources.contains(&launch.source))
    }

    /// The settings as they would be once saved, with a bypass flag moved into the mode.
    pub fn lifted(self, mut agent: AgentSettings) -> AgentSettings {
        for change in reins_launch::lift_bypass(&self.settings(&agent), &self.agent.id) {
            match change {
                SettingsChange::AgentMode { mode, .. } => agent.mode = mode,
                SettingsChange::AgentArgs { args, .. } => agent.args = args,
                SettingsChange::AgentCommand { command, .. } => agent.command = command,
                SettingsChange::AgentVariable { name, .. } => drop(agent.env.remove(&name)),
                _ => {}
            }
        }
        agent
    }
}

pub struct Offer {
    /// Launches without refusal.
    pub settings: AgentSettings,
    /// Its Full access is only what Orca ships with. Orca saves that default as if it had been typed, so an entry
    /// that holds nothing else counts too.
    pub shipped: bool,
    /// Whether its arguments, or the mode that stands for them, give Full access.
    pub arguments_bypass: bool,
    /// Its arguments or command could not be imported. They may have restricted it, as a sandbox does.
    pub partial: bool,
}

impl Offer {
    pub fn read(profile: &Profile, trial: Trial, problems: &mut Vec<String>) -> Self {
        let id = &trial.agent.id;
        let (mut typed, partial) = texts(profile, trial, problems);
        let by_default = take_default(profile, trial, &mut typed);
        let chosen = profile.modes.get(id).copied();
        let decided = trial.is_typed(&typed);
        let args = AgentSettings { args: typed.args.clone(), ..Default::default() };
        let mut settings = trial.lifted(typed);
        if !decided {
            settings.mode = by_default.then_some(Bypass).or(chosen);
        }
        Self {
            shipped: by_default && !decided && chosen != Some(Bypass),
            arguments_bypass: match decided {
                true => trial.bypasses(&settings) && (by_default || trial.bypasses(&args)),
                false => settings.mode.or(profile.mode) == Some(Bypass),
            },
            partial: partial || !profile.whole,
            settings,
        }
    }
}

/// The texts that Reins can launch, and whether the command or the arguments are not among them.
fn texts(profile: &Profile, trial: Trial, problems: &mut Vec<String>) -> (AgentSettings, bool) {
    let AgentInfo { id, name, .. } = trial.agent;
    let mut skip = |what: &str, cause: String| problems.push(format!("{name}'s {what}: {cause}"));
    let checked = |settings| trial.launch(&settings).map(|_| settings).map_err(|error| error.message);

    let mut typed = AgentSettings::default();
    for (variable, value) in profile.env.get(id).into_iter().flatten() {
        match checked(AgentSettings { env: [(variable.clone(), value.clone())].into(), ..Default::default() })
        {
            Ok(alone) => typed.env.extend(alone.env),
            Err(cause) => skip(&format!("variable {variable:?}"), cause),
        }
    }
    let (command, args) = (given(&profile.commands, id), given(&profile.args, id));
    if let Some(text) = command {
        let text = words::command(profile.shell, trial.shell, text, &trial.machine.variables);
        match text.and_then(|text| checked(AgentSettings { command: Some(text), ..typed.clone() })) {
            Ok(with_command) => typed = with_command,
            Err(cause) => skip("command", cause),
        }
    }
    if let Some(text) = args {
        let text = words::arguments(profile.shell, trial.shell, text);
        match text.and_then(|text| checked(AgentSettings { args: Some(text), ..typed.clone() })) {
            Ok(with_args) => typed = with_args,
            Err(cause) => skip("arguments", cause),
        }
    }
    let partial = command.is_some() != typed.command.is_some() || args.is_some() != typed.args.is_some();
    (typed, partial)
}

fn given<'a>(texts: &'a BTreeMap<String, String>, id: &str) -> Option<&'a str> {
    texts.get(id).map(String::as_str).filter(|text| !text.trim().is_empty())
}

/// Whether the agent uses Orca's default flags: it has no entry, or its entry holds only those flags. Such an entry
/// is removed from `typed`.
fn take_default(profile: &Profile, trial: Trial, typed: &mut AgentSettings) -> bool {
    let AgentInfo { id, modes, .. } = trial.agent;
    if !modes.contains(&Bypass) || SHIPPED_WITHOUT_FLAG.contains(&id.as_str()) {
        return false;
    }
    if id == SHIPPED_WITH_LESS.0 {
        typed.args.take_if(|args| args.trim() == SHIPPED_WITH_LESS.1);
        return false;
    }
    let only_bypass =
        |entry| trial.lifted(entry) == AgentSettings { mode: Some(Bypass), ..Default::default() };
    let flags = reins_launch::mode_arguments(id, Bypass);
    // An agent with no option for Full access has a variable for it.
    let has_entry = if flags.is_empty() {
        if only_bypass(AgentSettings { env: typed.env.clone(), ..Default::default() }) {
            typed.env.clear();
            return true;
        }
        profile.env.contains_key(id)
    } else {
        let entry = AgentSettings { args: typed.args.clone(), ..Default::default() };
        // Another spelling of the flag is one that the person typed.
        if trial.launch(&entry).is_ok_and(|launch| launch.args.starts_with(&flags)) && only_bypass(entry) {
            typed.args = None;
            return true;
        }
        profile.args.contains_key(id)
    };
    let stores_modes = profile.mode.is_some() || profile.modes.contains_key(id);
    !has_entry && !stores_modes && (profile.migrated || given(&profile.commands, id).is_none())
}
