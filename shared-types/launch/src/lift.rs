//! Moves a plain bypass flag or variable out of an agent's texts and into its mode, where the picker shows it.
//! It moves all of them or none, and only where no grammar would read any other word differently.

use std::{cell::Cell, ops::Range};

use reins_types::{
    LaunchMode, PermissionMode,
    launch::{Field, Shell},
    settings::{AgentSettings, Settings, SettingsChange},
};

use super::{
    agent::{Agent, listed},
    item::{Item, Kind},
    shell,
    table::Table,
    typed::Reading,
    verdict::{Modes, ours},
};

/// The changes to apply in the same write that saved the agent's Arguments, Command or variables.
pub fn lift_bypass(settings: &Settings, agent_id: &str) -> Vec<SettingsChange> {
    let Ok(agent) = Agent::find(settings, agent_id) else { return Vec::new() };
    let Some(lifted) = lifted(agent) else { return Vec::new() };
    let (before, key) = (agent.settings, || agent.key.to_owned());
    let mut changes = vec![SettingsChange::AgentMode { agent: key(), mode: Some(PermissionMode::Bypass) }];
    if lifted.args != before.args {
        changes.push(SettingsChange::AgentArgs { agent: key(), args: lifted.args });
    }
    if lifted.command != before.command {
        changes.push(SettingsChange::AgentCommand { agent: key(), command: lifted.command });
    }
    let gone = before.env.keys().filter(|name| !lifted.env.contains_key(*name));
    changes.extend(gone.map(|name| SettingsChange::AgentVariable {
        agent: key(),
        name: name.clone(),
        value: None,
    }));
    changes
}

fn lifted(agent: Agent) -> Option<AgentSettings> {
    let mut agreed = None;
    for shell in Shell::ALL {
        let lifted = lifted_in(shell, agent)?;
        if *agreed.get_or_insert_with(|| lifted.clone()) != lifted {
            return None;
        }
    }
    agreed
}

fn lifted_in(shell: Shell, agent: Agent) -> Option<AgentSettings> {
    // A variable could expand to anything, even an option that takes the bypass flag as its value. Only the home
    // folder's variables are known to be harmless.
    let unknowable = Cell::new(false);
    let lookup = |name: &str| {
        let home = matches!(name, "HOME" | "USERPROFILE");
        unknowable.set(unknowable.get() || !home && shell::is_variable_name(name));
        home.then(|| "/home".to_owned())
    };
    let statements = agent.statements(shell, &lookup).ok()?;
    let table = Table::new(agent.row, &statements);
    let modes = Modes::new(&table, &statements).ok()?;
    let reading = Reading { agent, table: &table, shell, lookup: &lookup };
    let before = reading.typed(Field::Args, agent.settings.args.as_deref().unwrap_or_default()).ok()?;

    let riders = ours(&table, [], listed(agent.row.bypass_extras)).ok()?;
    let flags = modes.items(PermissionMode::Bypass)?;
    let is_bypass = |verdict: Option<LaunchMode>| verdict == Some(LaunchMode::Known(PermissionMode::Bypass));
    let is_ours = |item: &Item| {
        flags.iter().chain(&riders).any(|own| own.name() == item.name() && own.values == item.values)
    };
    let moves = |item: &Item| {
        is_ours(item)
            || item.document.is_none() && is_bypass(modes.classify([item]).map(|verdict| verdict.mode))
    };
    let (moved, staying): (Vec<_>, Vec<_>) = before.items.iter().partition(|item| moves(item));
    // After an unknown wrapper, a short option such as `-y` may be the wrapper's and not the agent's.
    let unclear =
        |item: &&Item| item.field == Field::Command && !before.direct && !item.words[0].starts_with("--");
    if !is_bypass(modes.classify(&before.items).map(|verdict| verdict.mode)) || moved.iter().any(unclear) {
        return None;
    }

    let spans = |field| moved.iter().filter(move |item| item.field == field).map(|item| item.span.clone());
    let mut settings = agent.settings.clone();
    settings.args = without(settings.args, spans(Field::Args));
    settings.command = without(settings.command, spans(Field::Command));
    for item in moved.iter().filter(|item| item.kind == Kind::Variable && item.field == Field::Env) {
        settings.env.remove(&item.words[0]);
    }

    let reading = Reading { agent: Agent { settings: &settings, ..agent }, ..reading };
    let after = reading.typed(Field::Args, settings.args.as_deref().unwrap_or_default()).ok()?;
    let unchanged = after.program == before.program
        && after.items.iter().map(|item| &item.words).eq(staying.iter().map(|item| &item.words))
        && !after.items.iter().any(Item::decides);
    (unchanged && !unknowable.get()).then(|| settings.clone())
}

/// `text` less some words, given in order, and the spaces that led to them. Absent if nothing is left.
fn without(text: Option<String>, spans: impl Iterator<Item = Range<usize>>) -> Option<String> {
    let text = text?;
    let (mut rest, mut from) = (String::new(), 0);
    for span in spans {
        let before = text.get(from..span.start).unwrap_or_default();
        let trimmed = before.trim_end_matches([' ', '\t']);
        // An escaped space belongs to the word before.
        rest += if trimmed.ends_with(['\\', '`', '^']) { before } else { trimmed };
        from = span.end.max(from);
    }
    if from == 0 {
        return Some(text);
    }
    rest += text.get(from..).unwrap_or_default();
    (!rest.trim().is_empty()).then(|| rest.trim_start_matches([' ', '\t', '\r', '\n']).into())
}
