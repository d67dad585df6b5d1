//! The keys of Orca's settings, in our types. A value of the wrong type is listed, and costs only itself.

use std::collections::{BTreeMap, BTreeSet};

use reins_types::{PermissionMode, launch::Shell, settings::Settings};
use serde_json::Value;

use super::document::Document;

/// How many agents or variables one key may hold.
const MAX_ENTRIES: usize = 1000;

/// Orca's two generations of stored modes, newest first: the key for all agents, and the one for single agents.
const MODE_KEYS: [(&str, &str); 2] = [
    ("agentPermissionDefault", "agentPermissionOverrides"),
    ("agentPermissionMode", "agentPermissionModeOverrides"),
];

/// Maps are by agent id, and hold only agents of the catalog.
pub struct Profile {
    /// False if some of it was lost, so that nothing may be concluded from what is absent.
    pub whole: bool,
    pub shell: Shell,
    pub args: BTreeMap<String, String>,
    pub env: BTreeMap<String, BTreeMap<String, String>>,
    pub commands: BTreeMap<String, String>,
    /// Whether Orca gives its default flags to agents with a command of their own too.
    pub migrated: bool,
    /// Present once Orca stores modes apart from arguments.
    pub mode: Option<PermissionMode>,
    pub modes: BTreeMap<String, PermissionMode>,
    pub chat_mode: Option<PermissionMode>,
}

impl Profile {
    pub fn read(document: &Document, platform_shell: Shell, problems: &mut Vec<String>) -> Self {
        let known = reins_launch::agents(&Settings::default()).into_iter().map(|agent| agent.id).collect();
        let mut reader =
            Reader { document, known, unknown: BTreeSet::new(), whole: document.whole, problems };
        if let Some(damage) = &document.damage {
            let cost = if document.whole { "Its settings are whole" } else { "Later settings are lost" };
            reader.problems.push(format!("The file is damaged: {damage}. {cost}."));
        }
        let (mut mode, mut modes) = (None, BTreeMap::new());
        for (for_all, for_each) in MODE_KEYS {
            if mode.is_none() {
                reader.whole &= matches!(document.get(for_each), Ok(Value::Null | Value::Object(_)));
                modes = reader.by_agent(for_each, Reader::mode).into_iter().chain(modes).collect();
                mode = reader.key(for_all, Reader::mode);
            }
        }
        let profile = Self {
            shell: match platform_shell {
                Shell::Posix => Shell::Posix,
                Shell::Powershell | Shell::Cmd => windows_shell(&reader.get("terminalWindowsShell")),
            },
            args: reader.by_agent("agentDefaultArgs", Reader::text),
            env: reader.by_agent("agentDefaultEnv", Reader::variables),
            commands: reader.by_agent("agentCmdOverrides", Reader::text),
            migrated: reader.get("agentYoloDefaultsMigrated") == true,
            chat_mode: reader.key("nativeChatPermissionMode", Reader::mode),
            mode,
            modes,
            whole: reader.whole,
        };
        if !profile.whole {
            reader
                .problems
                .push("What was lost may have held an agent back, so none is given a looser mode.".into());
        }
        reader.list_the_rest();
        profile
    }
}

fn windows_shell(setting: &Value) -> Shell {
    let path = setting.as_str().unwrap_or_default().trim().to_lowercase();
    match path.rsplit(['/', '\\']).next().unwrap_or_default().trim_end_matches(".exe") {
        "cmd" => Shell::Cmd,
        "git-bash" | "wsl" | "bash" => Shell::Posix,
        _ => Shell::Powershell,
    }
}

struct Reader<'a> {
    document: &'a Document,
    known: BTreeSet<String>,
    unknown: BTreeSet<String>,
    whole: bool,
    problems: &'a mut Vec<String>,
}

/// Reads a value that is not null, given the path to name in a problem.
type Read<R, T> = fn(&mut R, &str, Value) -> Option<T>;

impl Reader<'_> {
    fn get(&mut self, key: &str) -> Value {
        self.document.get(key).unwrap_or_else(|error| {
            self.whole = false;
            self.problems.push(format!("{key} cannot be read: {error}."));
            Value::Null
        })
    }

    fn key<T>(&mut self, key: &str, read: Read<Self, T>) -> Option<T> {
        Some(self.get(key)).filter(|value| !value.is_null()).and_then(|value| read(self, key, value))
    }

    fn by_agent<T>(&mut self, key: &str, read: Read<Self, T>) -> BTreeMap<String, T> {
        let mut by_agent = BTreeMap::new();
        for (name, value) in self.key(key, Self::entries).unwrap_or_default() {
            let id = name.trim().to_lowercase();
            if !self.known.contains(&id) {
                self.unknown.insert(format!("{name:?}"));
            } else if let Some(value) = read(self, &format!("{key}.{name}"), value) {
                by_agent.insert(id, value);
            }
        }
        by_agent
    }

    fn entries(&mut self, path: &str, value: Value) -> Option<Vec<(String, Value)>> {
        match value {
            Value::Object(map) if map.len() > MAX_ENTRIES => {
                self.whole = false;
                self.skip(format!("{path} has more than {MAX_ENTRIES} entries"))
            }
            Value::Object(map) => Some(map.into_iter().filter(|(_, value)| !value.is_null()).collect()),
            _ => self.skip(format!("{path} is not an object")),
        }
    }

    fn variables(&mut self, path: &str, value: Value) -> Option<BTreeMap<String, String>> {
        let entries = self.entries(path, value)?.into_iter();
        let variable = |(name, value): (String, Value)| {
            let value = self.text(&format!("{path}.{name}"), value)?;
            Some((name.trim().to_owned(), value))
        };
        Some(entries.filter_map(variable).collect())
    }

    fn text(&mut self, path: &str, value: Value) -> Option<String> {
        match value {
            Value::String(text) => Some(text),
            _ => self.skip(format!("{path} is not text")),
        }
    }

    fn mode(&mut self, path: &str, value: Value) -> Option<PermissionMode> {
        let ask = PermissionMode::Ask;
        Some(match value.as_str().unwrap_or_default().trim().to_lowercase().as_str() {
            "full-access" => PermissionMode::Bypass,
            spelling => spelling.parse().unwrap_or_else(|_| {
                self.problems
                    .push(format!("{path} is {value}, which is no mode here, so it counts as {ask}."));
                ask
            }),
        })
    }

    fn skip<T>(&mut self, cause: String) -> Option<T> {
        self.problems.push(format!("{cause}, so it counts as unset."));
        None
    }

    fn list_the_rest(mut self) {
        if self.get("defaultTuiAgent").as_str().is_some_and(|agent| agent != "blank") {
            self.problems.push("Orca's default agent: Reins has no such setting.".into());
        }
        if self.get("disabledTuiAgents").as_array().is_some_and(|agents| !agents.is_empty()) {
            self.problems.push("The agents switched off in Orca: Reins has no such setting.".into());
        }
        if !self.unknown.is_empty() {
            let names = Vec::from_iter(self.unknown).join(", ");
            self.problems.push(format!("Reins does not know {names}. Add your own in Settings → Agents."));
        }
    }
}
