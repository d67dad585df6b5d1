//! Fits one agent's offer into its settings in Reins. Nothing that is set is replaced, and no imported text may
//! override a mode that the person chose here.

use reins_types::settings::{AgentSettings, SettingsChange};

use super::offer::{Offer, Trial};

pub struct Merge<'a> {
    pub trial: Trial<'a>,
    pub kept: &'a mut Vec<String>,
    pub problems: &'a mut Vec<String>,
}

impl Merge<'_> {
    /// The agent's settings after the import.
    pub fn merge(&mut self, ours: &AgentSettings, offer: &Offer) -> AgentSettings {
        let (trial, theirs, name) = (self.trial, &offer.settings, &self.trial.agent.name);
        let before = match trial.launch(ours) {
            Ok(launch) => launch,
            Err(_) if *theirs == AgentSettings::default() => return ours.clone(),
            Err(error) => {
                self.problems
                    .push(format!("{name} is left alone until its settings in Reins are fixed. {error}"));
                return ours.clone();
            }
        };
        let mut keep = |what: &str| self.kept.push(format!("{name} keeps its {what}; Orca's differs."));
        let differs =
            |ours: Option<&String>, theirs: Option<&String>| ours.zip(theirs).is_some_and(|(a, b)| a != b);
        let other_command = differs(ours.command.as_ref(), theirs.command.as_ref());
        if other_command {
            keep("Command");
        }
        if differs(ours.args.as_ref(), theirs.args.as_ref()) {
            keep("Arguments text");
        }
        for (variable, _) in
            theirs.env.iter().filter(|(name, value)| differs(ours.env.get(*name), Some(value)))
        {
            keep(&format!("variable {variable}"));
        }

        let chosen = ours.mode.is_some() || trial.is_typed(ours);
        let fixed = chosen || offer.partial || other_command;
        let admits = |merged: &AgentSettings| match trial.launch(merged) {
            Ok(after) if fixed && (after.mode, after.source) != (before.mode, before.source) => {
                Err("It would change the mode.".to_owned())
            }
            Ok(_) => Ok(()),
            Err(error) => Err(error.message),
        };
        let mut merged = ours.clone();
        let mut add = |what: &str, edit: &dyn Fn(&mut AgentSettings)| {
            let mut edited = merged.clone();
            edit(&mut edited);
            match admits(&edited) {
                Ok(()) => merged = edited,
                Err(cause) => self.problems.push(format!("{name}'s {what}: {cause}")),
            }
        };
        if ours.command.is_none() && theirs.command.is_some() {
            add("command", &|agent| agent.command.clone_from(&theirs.command));
        }
        if ours.args.is_none() && theirs.args.is_some() {
            let args =
                if fixed { without_permissions(trial, theirs.args.clone()) } else { theirs.args.clone() };
            add("arguments", &|agent| agent.args.clone_from(&args));
        }
        let (mut plain, new) =
            (Vec::new(), theirs.env.iter().filter(|(name, _)| !ours.env.contains_key(*name)));
        for variable in new.map(|(name, value)| (name.clone(), value.clone())) {
            match trial.is_typed(&AgentSettings { env: [variable.clone()].into(), ..Default::default() }) {
                true => {
                    add(&format!("variable {:?}", variable.0), &|agent| agent.env.extend([variable.clone()]))
                }
                false => plain.push(variable),
            }
        }
        add("variables", &|agent| agent.env.extend(plain.clone()));

        // A stricter mode is safe to take even where the rest of the launch is not known.
        let stricter = theirs.mode == Some(Default::default());
        if !chosen && (!fixed || stricter) {
            merged.mode = theirs.mode;
        }
        let offered = trial.launch(theirs).ok().filter(|_| theirs.mode.is_some() || trial.is_typed(theirs));
        if let Some(mode) = offered.map(|launch| launch.mode).filter(|&mode| fixed && mode != before.mode) {
            let (ours, theirs) = (before.mode.label(), mode.label());
            match chosen {
                true => self.kept.push(format!("{name} keeps {ours}; Orca has {theirs}.")),
                false => self.problems.push(format!(
                    "{name}'s mode, {theirs}: it was chosen for a launch that is not imported whole."
                )),
            }
        }
        let texts = |agent: &AgentSettings| AgentSettings { mode: None, ..agent.clone() };
        if texts(&merged) == texts(ours) { merged } else { trial.lifted(merged) }
    }
}

fn without_permissions(trial: Trial, args: Option<String>) -> Option<String> {
    let alone = AgentSettings { args, ..Default::default() };
    match trial.launch(&alone) {
        Ok(launch) if trial.is_typed(&alone) => {
            (!launch.other_args.is_empty()).then(|| reins_launch::join(trial.shell, &launch.other_args))
        }
        Ok(_) | Err(_) => alone.args,
    }
}

/// The writes that turn `before` into `after`.
pub fn changes(key: &str, before: &AgentSettings, after: &AgentSettings) -> Vec<SettingsChange> {
    let agent = || key.to_owned();
    let mut changes = Vec::new();
    if after.mode != before.mode {
        changes.push(SettingsChange::AgentMode { agent: agent(), mode: after.mode });
    }
    if after.command != before.command {
        changes.push(SettingsChange::AgentCommand { agent: agent(), command: after.command.clone() });
    }
    if after.args != before.args {
        changes.push(SettingsChange::AgentArgs { agent: agent(), args: after.args.clone() });
    }
    let names = before.env.keys().chain(after.env.keys());
    changes.extend(names.filter(|name| before.env.get(*name) != after.env.get(*name)).map(|name| {
        SettingsChange::AgentVariable {
            agent: agent(),
            name: name.clone(),
            value: after.env.get(name).cloned(),
        }
    }));
    changes
}
