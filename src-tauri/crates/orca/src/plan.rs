//! The writes of an import, and their preview. The preview's modes come from composing launches with the settings
//! as they will be, so it cannot disagree with a launch afterwards.

use reins_types::{
    LaunchMode, ModeSource,
    PermissionMode::{self, Ask, Bypass},
    import::{ImportPreview, ImportedAgent, ImportedDefault},
    launch::{LaunchMachine, LaunchRequest},
    settings::{AgentSettings, Settings, SettingsChange},
};

use super::{
    merge::{self, Merge},
    offer::{Offer, Trial},
    profile::Profile,
    store::Stored,
    words,
};

/// What the person has done in Reins that its settings do not show.
#[derive(Clone, Copy, Default)]
pub struct History {
    /// They have chosen Agent Permissions.
    pub answered: bool,
    /// An import has filled the mode for chats. If it is unset now, they cleared it.
    pub chats_filled: bool,
}

#[derive(Debug)]
pub struct Plan {
    pub preview: ImportPreview,
    pub changes: Vec<SettingsChange>,
}

/// What an agent that can chat says about the mode for chats.
struct Vote {
    /// It has Full access in Orca.
    bypass: bool,
    shipped: bool,
    /// It will have Full access here.
    granted: bool,
}

pub fn plan(stored: Stored, before: &Settings, machine: &LaunchMachine, history: History) -> Plan {
    let Stored { file, document, mut problems } = stored;
    let profile = Profile::read(&document, machine.shell, &mut problems);
    let (mut kept, mut changes, mut agents, mut votes) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());

    let mut after = before.clone();
    match profile.mode.filter(|&mode| mode != before.mode) {
        Some(mode) if history.answered => {
            kept.push(format!("Agent Permissions stays {}; Orca has {mode}.", before.mode));
        }
        Some(mode) if !profile.whole => {
            problems.push(format!("{mode} for all agents: the exceptions to it may be among what is lost."));
        }
        Some(mode) => {
            after.mode = mode;
            changes.push(SettingsChange::Mode { mode });
        }
        None => {}
    }
    let changed = after.mode != before.mode;
    let shared =
        ImportedDefault { mode: Some(after.mode), changed, shipped_default: changed && after.mode == Bypass };

    // Orca ships no Full access for an agent that has the mode only from the monitor.
    let unmonitored = Settings { monitor: Some(false), ..before.clone() };
    for agent in &reins_launch::agents(&unmonitored) {
        let trial = Trial { agent, machine, shell: before.shell.unwrap_or(machine.shell) };
        let key = key_of(before, &agent.id);
        let ours = before.agents.get(key).cloned().unwrap_or_default();
        let mut offer = Offer::read(&profile, trial, &mut problems);
        if offer.shipped && (history.answered || !profile.whole) {
            offer.settings.mode = profile.modes.get(&agent.id).copied();
        }
        let mut merged = Merge { trial, kept: &mut kept, problems: &mut problems }.merge(&ours, &offer);
        if offer.partial && shared.changed {
            merged.mode.get_or_insert(Ask);
        }
        changes.extend(merge::changes(key, &ours, &merged));
        let mut row = describe(trial, &after, &ours, &merged);
        let granted = row.mode == Some(LaunchMode::Known(Bypass));
        let follows = row.source == Some(ModeSource::SharedDefault);
        row.shipped_default =
            granted && if follows { shared.shipped_default } else { offer.shipped && !history.answered };
        row.overruled = offer.shipped && history.answered && follows && !granted;
        // Orca has chats with these two alone.
        if matches!(agent.id.as_str(), "claude" | "codex") {
            let shipped = offer.shipped || offer.settings.mode.is_none() && !trial.is_typed(&offer.settings);
            votes.push(Vote { bypass: offer.arguments_bypass && !offer.partial, shipped, granted });
        }
        agents.push(row);
    }
    let overruled = agents.iter().filter(|agent| agent.overruled).count();
    if overruled > 0 {
        kept.push(format!(
            "Your choice of {} beats the Full access that Orca ships with, for {overruled} of the agents.",
            after.mode
        ));
    }

    let mut chats = ImportedDefault { mode: before.chat_mode, changed: false, shipped_default: false };
    if before.chat_mode.is_none() && !history.chats_filled {
        let (mode, shipped_default) = chat_mode(&profile, &votes, history);
        chats = ImportedDefault { mode, changed: mode.is_some(), shipped_default };
        changes.extend(mode.map(|mode| SettingsChange::ChatMode { mode: Some(mode) }));
    } else if let Some(mode) = profile.chat_mode.filter(|&mode| Some(mode) != before.chat_mode) {
        kept.push(format!("Permissions for new chats stays as it is; Orca has {mode}."));
    }

    let file = file.display().to_string();
    let preview = ImportPreview { file, changes: !changes.is_empty(), shared, chats, agents, kept, problems };
    Plan { preview, changes }
}

/// The mode to save for chats, if any, and whether it is only what Orca ships with.
fn chat_mode(profile: &Profile, votes: &[Vote], history: History) -> (Option<PermissionMode>, bool) {
    let bypass = votes.iter().all(|vote| vote.bypass);
    let shipped = votes.iter().any(|vote| vote.shipped);
    match profile.chat_mode {
        Some(saved) => (Some(saved), false),
        None if bypass && shipped && history.answered => (None, false),
        // The mode for chats outranks an agent's own, so it must not undo a stricter one that was chosen here.
        None if bypass && votes.iter().all(|vote| vote.granted) => (Some(Bypass), shipped),
        None => (Some(Ask), false),
    }
}

/// The agent's table in settings.toml, which may go by an alias. A second table would hide it.
fn key_of<'a>(settings: &'a Settings, id: &'a str) -> &'a str {
    let is_its = |key: &&String| reins_launch::agent(settings, key).is_ok_and(|agent| agent.id == id);
    if settings.agents.contains_key(id) {
        id
    } else {
        settings.agents.keys().rfind(is_its).map_or(id, |key| key)
    }
}

fn describe(
    trial: Trial,
    defaults: &Settings,
    before: &AgentSettings,
    after: &AgentSettings,
) -> ImportedAgent {
    let id = &trial.agent.id;
    let settings = Settings {
        mode: defaults.mode,
        shell: defaults.shell,
        monitor: defaults.monitor,
        monitor_support: defaults.monitor_support.clone(),
        agents: [(id.clone(), after.clone())].into(),
        ..Settings::default()
    };
    let request = LaunchRequest { agent: id.clone(), ..LaunchRequest::default() };
    let launch = reins_launch::compose(&settings, trial.machine, &request).ok();
    let command = after.command.as_deref().filter(|_| before.command.is_none());
    ImportedAgent {
        id: id.clone(),
        name: trial.agent.name.clone(),
        mode: launch.as_ref().map(|launch| launch.mode),
        source: launch.as_ref().map(|launch| launch.source),
        enforced: launch.is_none_or(|launch| launch.enforced),
        shipped_default: false,
        overruled: false,
        command: command.map(|command| words::masked(trial.shell, command)),
        args: after.args.clone().filter(|_| before.args.is_none()),
        variables: after.env.keys().filter(|name| !before.env.contains_key(*name)).cloned().collect(),
    }
}
