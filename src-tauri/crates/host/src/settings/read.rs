//! Reads settings.toml. Bad TOML breaks the whole file; a wrong type costs only its key; a mode that this
//! build does not know is Ask. Keys and named values are read in any letter case.

use std::{
    collections::BTreeMap,
    ops::Range,
    path::{Path, PathBuf},
};

use reins_types::{
    PermissionMode,
    device::DeviceSettings,
    launch::Shell,
    settings::{AgentSettings, ProjectSettings, SavedAction, Settings},
};
use toml_edit::{Document, Item};

use super::rules;

const MAX_WARNINGS: usize = 50;

/// Something wrong in the file.
#[derive(Debug, PartialEq)]
pub struct Problem {
    pub line: usize,
    pub cause: String,
}

pub fn read(text: &str) -> Result<(Settings, Vec<Problem>), Problem> {
    let mut reader =
        Reader { line_ends: text.match_indices('\n').map(|(at, _)| at).collect(), warnings: vec![] };
    if let Some(at) = text.find('\0') {
        let cause = "it holds zero bytes, as after a crash or when it is saved as UTF-16";
        return Err(reader.problem(Some(at..at), cause));
    }
    let document = Document::parse(text).map_err(|error| reader.problem(error.span(), error.message()))?;
    let permission =
        rules::read(document.as_table()).map_err(|(span, cause)| reader.problem(span, &cause))?;
    let settings = Settings { permission, ..reader.settings(document.as_item()) };
    Ok((settings, reader.warnings))
}

/// A project's path as sessions have it: with links resolved, and no slash at the end.
pub(super) fn project_path(written: &str) -> String {
    let tidy: PathBuf = Path::new(written).components().collect();
    reins_process::real_path(&tidy).unwrap_or(tidy).display().to_string()
}

struct Reader {
    line_ends: Vec<usize>,
    warnings: Vec<Problem>,
}

impl Reader {
    fn settings(&mut self, root: &Item) -> Settings {
        let mut settings = Settings::default();
        for (key, item) in self.keys("", root) {
            match key.as_str() {
                "mode" => settings.mode = self.mode(&key, item),
                "chat_mode" => settings.chat_mode = Some(self.mode(&key, item)),
                "shell" => settings.shell = self.shell(item),
                "rest_after_seconds" => settings.rest_after_seconds = self.number(&key, item),
                "monitor" => settings.monitor = self.switch(&key, item),
                "agents" => {
                    for (id, item) in self.keys(&key, item) {
                        settings.agents.insert(id.clone(), self.agent(&id, item));
                    }
                }
                "projects" => settings.projects = self.projects(item),
                "actions" => settings.actions = self.map(&key, item, Self::action),
                "devices" => settings.devices = Some(self.devices(item)),
                _ if rules::holds_rules(&key) => self.beside_rules(&key, item),
                _ if rules::kind_of(&key).is_some() => {}
                _ => self.unknown("the file", &key, item),
            }
        }
        settings
    }

    fn agent(&mut self, id: &str, table: &Item) -> AgentSettings {
        let mut agent = AgentSettings::default();
        for (key, item) in self.keys(id, table) {
            match key.as_str() {
                "mode" => agent.mode = Some(self.mode(&key, item)),
                "command" => agent.command = self.text(&key, item),
                "acp" => agent.acp = self.text(&key, item),
                "args" => agent.args = self.text(&key, item),
                "name" => agent.name = self.text(&key, item),
                "env" => agent.env = self.map(&key, item, Self::text),
                "accounts" => agent.accounts = self.accounts(id, item),
                "flags" => {
                    let flags = self.map(&key, item, Self::text).into_iter();
                    agent.flags = flags.filter_map(|(mode, text)| Some((mode.parse().ok()?, text))).collect();
                }
                _ => self.unknown(&format!("[agents.{id}]"), &key, item),
            }
        }
        agent
    }

    fn accounts(&mut self, agent: &str, table: &Item) -> BTreeMap<String, String> {
        let entries = self.entries("accounts", table).into_iter();
        let read = |(name, item): (&str, &Item)| {
            let folder = self.text(name, item)?;
            match reins_launch::check_account(agent, name, &folder) {
                Ok(()) => Some((name.to_owned(), folder)),
                Err(cause) => self.warn(item, format!("the account {name:?} is ignored: {cause}")),
            }
        };
        entries.filter_map(read).collect()
    }

    fn devices(&mut self, table: &Item) -> DeviceSettings {
        let (mut devices, before) = (DeviceSettings::default(), self.warnings.len());
        for (key, item) in self.keys("devices", table) {
            match key.as_str() {
                "address" => devices.address = self.text(&key, item),
                "port" => devices.port = self.number(&key, item),
                "name" => devices.name = self.text(&key, item),
                "certificate" => devices.certificate = self.text(&key, item),
                "key" => devices.key = self.text(&key, item),
                "proxy_url" => devices.proxy_url = self.text(&key, item),
                "push_service" => devices.push_service = self.text(&key, item),
                "push_after_seconds" => devices.push_after_seconds = self.number(&key, item),
                _ => self.unknown("[devices]", &key, item),
            }
        }
        devices.misread = self.warnings.len() > before || before == MAX_WARNINGS;
        devices
    }

    /// By their real paths. Where two keys lead to one folder, the stricter choice counts.
    fn projects(&mut self, table: &Item) -> BTreeMap<String, ProjectSettings> {
        let mut projects = BTreeMap::new();
        for (path, project) in self.map("projects", table, Self::project) {
            let kept: &mut ProjectSettings = projects.entry(project_path(&path)).or_insert(project.clone());
            kept.mode = kept.mode.into_iter().chain(project.mode).min();
            kept.monitor = kept.monitor.max(project.monitor);
            kept.accounts.extend(project.accounts);
            let more = Vec::from_iter(project.allow.into_iter().filter(|rule| !kept.allow.contains(rule)));
            kept.allow.extend(more);
        }
        projects
    }

    fn project(&mut self, path: &str, table: &Item) -> Option<ProjectSettings> {
        if !Path::new(path).has_root() {
            return self.warn(table, format!("the project {path:?} is not a full path, so it is ignored"));
        }
        let mut project: Option<ProjectSettings> = None;
        for (key, item) in self.keys(path, table) {
            match key.as_str() {
                "mode" => project.get_or_insert_default().mode = Some(self.mode(&key, item)),
                "monitor" => project.get_or_insert_default().monitor = self.switch(&key, item),
                "accounts" => {
                    for (agent, item) in self.keys(&key, item) {
                        let name = self.text(&agent, item);
                        project.get_or_insert_default().accounts.extend(name.map(|name| (agent, name)));
                    }
                }
                // A fault in it has broken the file before this.
                "allow" => {
                    project.get_or_insert_default().allow = rules::of_project(path, table).unwrap_or_default()
                }
                _ => self.unknown("a project", &key, item),
            }
        }
        project
    }

    /// A line that is added at the end of the file often lands here.
    fn beside_rules(&mut self, name: &str, table: &Item) {
        for (key, item) in self.entries(name, table) {
            if rules::kind_of(key).is_none() {
                self.unknown(&format!("[{name}]"), key, item);
            }
        }
    }

    /// It may be a misspelt key that was to make something stricter.
    fn unknown(&mut self, place: &str, key: &str, item: &Item) {
        self.warn::<()>(item, format!("{place} has no key `{key}`, so it is ignored"));
    }

    fn action(&mut self, name: &str, table: &Item) -> Option<SavedAction> {
        let keys: BTreeMap<_, _> = self.keys(name, table).into_iter().collect();
        let mut text = |key: &str| self.text(key, keys.get(key)?);
        match (text("agent"), text("prompt"), text("args")) {
            (Some(agent), Some(prompt), args) => Some(SavedAction { agent, prompt, args }),
            _ => {
                self.warn(table, format!("the action {name:?} needs an agent and a prompt, so it is ignored"))
            }
        }
    }

    fn mode(&mut self, key: &str, item: &Item) -> PermissionMode {
        let known = PermissionMode::ALL.map(PermissionMode::value).join(", ");
        let mode = item.as_str().and_then(|text| text.parse().ok());
        mode.or_else(|| self.warn(item, format!("`{key}` is not one of {known}, so it is read as ask")))
            .unwrap_or(PermissionMode::Ask)
    }

    fn shell(&mut self, item: &Item) -> Option<Shell> {
        let shell = item.as_str().and_then(|text| serde_json::from_value(text.to_lowercase().into()).ok());
        shell.or_else(|| self.warn(item, "`shell` is not posix, powershell or cmd, so it is ignored".into()))
    }

    fn switch(&mut self, key: &str, item: &Item) -> Option<bool> {
        item.as_bool()
            .or_else(|| self.warn(item, format!("`{key}` should be true or false, so it is ignored")))
    }

    fn number(&mut self, key: &str, item: &Item) -> Option<u32> {
        let number = item.as_integer().and_then(|number| number.try_into().ok());
        number
            .or_else(|| self.warn(item, format!("`{key}` should be a whole number from 0, so it is ignored")))
    }

    fn text(&mut self, key: &str, item: &Item) -> Option<String> {
        let text = item.as_str().map(str::to_owned);
        text.or_else(|| self.warn(item, format!("`{key}` should be text in quotes, so it is ignored")))
    }

    /// A table whose keys are the user's own.
    fn map<T>(
        &mut self,
        name: &str,
        table: &Item,
        read: fn(&mut Self, &str, &Item) -> Option<T>,
    ) -> BTreeMap<String, T> {
        let entries = self.entries(name, table).into_iter();
        entries.filter_map(|(key, item)| Some((key.to_owned(), read(self, key, item)?))).collect()
    }

    /// A table whose keys are ours, in lower case. Of two spellings the first counts, as it does for writes.
    fn keys<'a>(&mut self, name: &str, table: &'a Item) -> Vec<(String, &'a Item)> {
        let mut seen = std::collections::BTreeSet::new();
        let entries = self.entries(name, table).into_iter();
        entries
            .filter_map(|(key, item)| match key.to_ascii_lowercase() {
                lower if seen.insert(lower.clone()) => Some((lower, item)),
                _ => self.warn(item, format!("`{key}` is given twice, so this one is ignored")),
            })
            .collect()
    }

    fn entries<'a>(&mut self, name: &str, table: &'a Item) -> Vec<(&'a str, &'a Item)> {
        let entries = table.as_table_like().map(|table| table.iter().collect());
        entries
            .or_else(|| self.warn(table, format!("`{name}` should be a table, so it is ignored")))
            .unwrap_or_default()
    }

    fn warn<T>(&mut self, item: &Item, cause: String) -> Option<T> {
        if self.warnings.len() < MAX_WARNINGS {
            self.warnings.push(self.problem(start_of(item), &cause));
        }
        None
    }

    fn problem(&self, span: Option<Range<usize>>, cause: &str) -> Problem {
        let start = span.map_or(0, |span| span.start);
        Problem { line: self.line_ends.partition_point(|&end| end < start) + 1, cause: cause.to_owned() }
    }
}

/// The `a` of `[a.b]` has no place of its own.
fn start_of(item: &Item) -> Option<Range<usize>> {
    item.span().or_else(|| start_of(item.as_table_like()?.iter().next()?.1))
}
