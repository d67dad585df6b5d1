//! Applies changes to the text of settings.toml, leaving every other key, comment and line ending as it was.

use reins_types::{
    ErrorCode, PermissionMode, Result,
    rules::RuleChange,
    settings::{SavedAction, SettingsChange},
};
use toml_edit::{Item, Table, TableLike, Value};

use super::{edit_document, read::project_path, remove_key};

/// One step of a key's path.
#[derive(Clone, Copy)]
enum Step<'a> {
    /// One of our names, matched in any letter case.
    Ours(&'a str),
    /// A variable or name of the user's, matched exactly.
    Theirs(&'a str),
    /// A project, matched by every path that leads to it.
    Project(&'a str),
}

pub fn apply(text: &str, changes: &[SettingsChange]) -> Result<String> {
    changes.iter().try_fold(text.to_owned(), |text, change| {
        edit_document(&text, |root| {
            if let SettingsChange::Rule { change } = change {
                super::rules::apply(root, change)?;
            }
            let mut item = Item::Table(std::mem::take(root));
            if let SettingsChange::ProjectRule { project, change } = change {
                change_project_rule(&mut item, project, change)?;
            }
            for (path, value) in edits(change)? {
                set(&mut item, &path, value.as_ref())?;
            }
            *root = item.into_table().unwrap_or_default();
            Ok(())
        })
    })
}

/// A list that ends up empty is removed.
fn change_project_rule(root: &mut Item, project: &str, change: &RuleChange) -> Result<()> {
    let keys = |step: Step, item: Option<&Item>| {
        step.keys(item.and_then(Item::as_table_like).unwrap_or(&Table::new()))
    };
    fn inside<'a>(item: Option<&'a Item>, key: &str) -> Option<&'a Item> {
        item?.as_table_like()?.get(key)
    }
    let projects = inside(Some(root), &keys(Step::Ours("projects"), Some(root))[0]).cloned();
    for key in keys(Step::Project(project), projects.as_ref()) {
        let table = inside(projects.as_ref(), &key);
        let list = inside(table, &keys(Step::Ours("allow"), table)[0]).and_then(Item::as_array);
        let mut list = list.cloned().unwrap_or_default();
        super::rules::apply_to_list(&mut list, change)?;
        let list = (!list.is_empty()).then(|| Value::Array(list));
        set(root, &[Step::Ours("projects"), Step::Theirs(&key), Step::Ours("allow")], list.as_ref())?;
    }
    Ok(())
}

/// The keys that a change sets or removes.
fn edits(change: &SettingsChange) -> Result<Vec<(Vec<Step<'_>>, Option<Value>)>> {
    use Step::{Ours, Project, Theirs};
    let spelled = |mode: &Option<PermissionMode>| mode.map(|mode| mode.value().to_owned());
    let of_agent = |agent, key| vec![Ours("agents"), Ours(agent), Ours(key)];
    let (path, text) = match change {
        SettingsChange::Mode { mode } => (vec![Ours("mode")], spelled(&Some(*mode))),
        SettingsChange::ChatMode { mode } => (vec![Ours("chat_mode")], spelled(mode)),
        SettingsChange::Shell { shell } => {
            (vec![Ours("shell")], serde_json::json!(shell).as_str().map(str::to_owned))
        }
        SettingsChange::ProjectMode { project, mode } => {
            (vec![Ours("projects"), Project(project), Ours("mode")], spelled(mode))
        }
        SettingsChange::Monitor { project, on } => {
            let table = project.iter().flat_map(|project| [Ours("projects"), Project(project)]);
            return Ok(vec![(table.chain([Ours("monitor")]).collect(), on.map(Value::from))]);
        }
        SettingsChange::AgentMode { agent, mode } => (of_agent(agent, "mode"), spelled(mode)),
        SettingsChange::AgentCommand { agent, command } => (of_agent(agent, "command"), command.clone()),
        SettingsChange::AgentAcp { agent, command } => (of_agent(agent, "acp"), command.clone()),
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
        SettingsChange::AgentAccount { agent, name, folder } => {
            folder
                .iter()
                .try_for_each(|folder| reins_launch::check_account(agent, name, folder))
                .map_err(|cause| ErrorCode::Invalid.with(format!("The account was not saved: {cause}.")))?;
            ([of_agent(agent, "accounts"), vec![Ours(name)]].concat(), folder.clone())
        }
        SettingsChange::ProjectAccount { project, agent, account } => {
            (vec![Ours("projects"), Project(project), Ours("accounts"), Ours(agent)], account.clone())
        }
        SettingsChange::Rule { .. } | SettingsChange::ProjectRule { .. } => return Ok(vec![]),
        SettingsChange::RemoveAgent { agent } => (vec![Ours("agents"), Ours(agent)], None),
        SettingsChange::Action { name, action: None } => (vec![Ours("actions"), Theirs(name)], None),
        SettingsChange::Action { name, action: Some(SavedAction { agent, prompt, args }) } => {
            let keys = [("agent", Some(agent)), ("prompt", Some(prompt)), ("args", args.as_ref())];
            return Ok(keys
                .map(|(key, text)| (vec![Ours("actions"), Theirs(name), Ours(key)], text.map(Value::from)))
                .into());
        }
    };
    Ok(vec![(path, text.map(Value::from))])
}

impl Step<'_> {
    /// The keys of the table that it stands for, or else the one to add.
    fn keys(self, table: &dyn TableLike) -> Vec<String> {
        let mut keys = table.iter().map(|(key, _)| key);
        let (name, found) = match self {
            Self::Ours(name) => (name, Vec::from_iter(keys.find(|key| key.eq_ignore_ascii_case(name)))),
            Self::Theirs(name) => (name, vec![]),
            Self::Project(path) => {
                (path, keys.filter(|key| project_path(key) == project_path(path)).collect())
            }
        };
        if found.is_empty() { vec![name.to_owned()] } else { found.into_iter().map(str::to_owned).collect() }
    }
}

fn set(parent: &mut Item, path: &[Step], value: Option<&Value>) -> Result<()> {
    let (Some((step, rest)), Some(table)) = (path.split_first(), parent.as_table_like()) else {
        return Ok(());
    };
    step.keys(table).iter().try_for_each(|key| set_under(parent, key, rest, value))
}

fn set_under(parent: &mut Item, key: &str, rest: &[Step], value: Option<&Value>) -> Result<()> {
    let Some(table) = parent.as_table_like_mut() else { return Ok(()) };
    match (table.get_mut(key), value) {
        (None, None) => {}
        (Some(_), None) if rest.is_empty() => remove(parent, key),
        (Some(Item::Value(old)), Some(new)) if rest.is_empty() => {
            if new.is_array() || (old.as_str(), old.as_bool()) != (new.as_str(), new.as_bool()) {
                let decor = old.decor().clone();
                *old = new.clone();
                *old.decor_mut() = decor;
            }
        }
        (_, Some(new)) if rest.is_empty() => drop(table.insert(key, Item::Value(new.clone()))),
        (None, Some(_)) => {
            let mut inner = Table::new();
            inner.set_implicit(true);
            let mut inner = Item::Table(inner);
            set(&mut inner, rest, value)?;
            table.insert(key, inner);
        }
        (Some(item), _) => {
            let is_empty = |item: &Item| item.as_table_like().map(TableLike::is_empty);
            let was_empty = is_empty(item).ok_or_else(|| {
                ErrorCode::SettingsBroken
                    .with(format!("`{key}` in settings.toml should be a table. Fix it first."))
            })?;
            set(item, rest, value)?;
            if !was_empty && is_empty(item) == Some(true) && !has_comment(item) {
                remove(parent, key);
            }
        }
    }
    Ok(())
}

fn remove(parent: &mut Item, key: &str) {
    if let Some(table) = parent.as_table_mut() {
        remove_key(table, key);
    } else if let Some(table) = parent.as_inline_table_mut() {
        table.remove(key);
    }
}

fn has_comment(item: &Item) -> bool {
    let decor = item.as_table().map(Table::decor).into_iter();
    decor
        .flat_map(|decor| [decor.prefix(), decor.suffix()])
        .any(|text| text.and_then(|text| text.as_str()).is_some_and(|text| text.contains('#')))
}
