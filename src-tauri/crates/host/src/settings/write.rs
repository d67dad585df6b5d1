//! Applies changes to the text of settings.toml, leaving every other key, comment and line ending as it was.

use reins_types::{
    ErrorCode, PermissionMode, Result,
    settings::{SavedAction, SettingsChange},
};
use toml_edit::{DocumentMut, Item, Table, TableLike, Value};

const BOM: &str = "\u{feff}";

/// One step of a key's path.
#[derive(Clone, Copy)]
enum Step<'a> {
    /// One of our names, matched in any letter case.
    Ours(&'a str),
    /// A path, variable or name of the user's, matched exactly.
    Theirs(&'a str),
}

pub fn apply(text: &str, changes: &[SettingsChange]) -> Result<String> {
    let mut document: DocumentMut =
        text.parse().map_err(|error| ErrorCode::SettingsBroken.with(format!("{error}")))?;
    let before = document.to_string();
    // In a file of comments alone, they would otherwise end up below the first key.
    let header = if document.is_empty() { std::mem::take(&mut document).to_string() } else { String::new() };
    for change in changes {
        if let SettingsChange::Rule { change } = change {
            super::rules::apply(document.as_table_mut(), change)?;
        }
        for (path, value) in edits(change)? {
            set(document.as_table_mut(), &path, value.as_deref())?;
        }
    }
    let separator =
        if header.is_empty() || header.ends_with('\n') || document.is_empty() { "" } else { "\n" };
    let mut after = format!("{header}{separator}{document}");
    if after == before {
        return Ok(text.to_owned());
    }
    if text.contains("\r\n") {
        after = after.replace("\r\n", "\n").replace('\n', "\r\n");
    }
    Ok(if text.starts_with(BOM) { format!("{BOM}{}", after.trim_start_matches(BOM)) } else { after })
}

/// The keys that a change sets or removes.
fn edits(change: &SettingsChange) -> Result<Vec<(Vec<Step<'_>>, Option<String>)>> {
    use Step::{Ours, Theirs};
    let spelled = |mode: &Option<PermissionMode>| mode.map(|mode| mode.value().to_owned());
    let of_agent = |agent, key| vec![Ours("agents"), Ours(agent), Ours(key)];
    Ok(vec![match change {
        SettingsChange::Mode { mode } => (vec![Ours("mode")], spelled(&Some(*mode))),
        SettingsChange::ChatMode { mode } => (vec![Ours("chat_mode")], spelled(mode)),
        SettingsChange::Shell { shell } => {
            (vec![Ours("shell")], serde_json::json!(shell).as_str().map(str::to_owned))
        }
        SettingsChange::ProjectMode { project, mode } => {
            (vec![Ours("projects"), Theirs(project), Ours("mode")], spelled(mode))
        }
        SettingsChange::AgentMode { agent, mode } => (of_agent(agent, "mode"), spelled(mode)),
        SettingsChange::AgentCommand { agent, command } => (of_agent(agent, "command"), command.clone()),
        SettingsChange::AgentArgs { agent, args } => (of_agent(agent, "args"), args.clone()),
        SettingsChange::AgentName { agent, name } => (of_agent(agent, "name"), name.clone()),
        SettingsChange::AgentVariable { agent, name, value } => {
            if value.is_some()
                && (name.is_empty()
                    || name.contains(|c: char| c == '=' || c.is_whitespace() || c.is_control()))
            {
                return Err(ErrorCode::Invalid.with(format!("{name:?} cannot be the name of a variable.")));
            }
            ([of_agent(agent, "env"), vec![Theirs(name)]].concat(), value.clone())
        }
        SettingsChange::AgentFlags { agent, mode, flags } => {
            ([of_agent(agent, "flags"), vec![Ours(mode.value())]].concat(), flags.clone())
        }
        SettingsChange::Rule { .. } => return Ok(vec![]),
        SettingsChange::RemoveAgent { agent } => (vec![Ours("agents"), Ours(agent)], None),
        SettingsChange::Action { name, action: None } => (vec![Ours("actions"), Theirs(name)], None),
        SettingsChange::Action { name, action: Some(SavedAction { agent, prompt, args }) } => {
            let keys = [("agent", Some(agent)), ("prompt", Some(prompt)), ("args", args.as_ref())];
            return Ok(keys
                .map(|(key, text)| (vec![Ours("actions"), Theirs(name), Ours(key)], text.cloned()))
                .into());
        }
    }])
}

fn set(table: &mut dyn TableLike, path: &[Step], value: Option<&str>) -> Result<()> {
    let Some((step, rest)) = path.split_first() else { return Ok(()) };
    let key = match *step {
        Step::Ours(name) => {
            table.iter().map(|(key, _)| key).find(|key| key.eq_ignore_ascii_case(name)).unwrap_or(name)
        }
        Step::Theirs(name) => name,
    }
    .to_owned();

    match (table.get_mut(&key), value) {
        (None, None) => {}
        (Some(_), None) if rest.is_empty() => drop(table.remove(&key)),
        (Some(Item::Value(old)), Some(text)) if rest.is_empty() => {
            if old.as_str() != Some(text) {
                let decor = old.decor().clone();
                *old = Value::from(text);
                *old.decor_mut() = decor;
            }
        }
        (_, Some(text)) if rest.is_empty() => drop(table.insert(&key, toml_edit::value(text))),
        (None, Some(_)) => {
            let mut inner = Table::new();
            inner.set_implicit(true);
            set(&mut inner, rest, value)?;
            table.insert(&key, Item::Table(inner));
        }
        (Some(item), _) => {
            let inner = item.as_table_like_mut().ok_or_else(|| {
                ErrorCode::SettingsBroken
                    .with(format!("`{key}` in settings.toml should be a table. Fix it first."))
            })?;
            let had_keys = !inner.is_empty();
            set(inner, rest, value)?;
            if had_keys && inner.is_empty() && !has_comment(item) {
                table.remove(&key);
            }
        }
    }
    Ok(())
}

fn has_comment(item: &Item) -> bool {
    let decor = item.as_table().map(Table::decor).into_iter();
    decor
        .flat_map(|decor| [decor.prefix(), decor.suffix()])
        .any(|text| text.and_then(|text| text.as_str()).is_some_and(|text| text.contains('#')))
}
