//! One agent as composition sees it: a row of the catalog, or the user's own, joined with its settings.

use std::collections::BTreeMap;

use reins_types::{
    ErrorCode, PermissionMode, Result,
    launch::{AgentInfo, Field, Problem},
    session::{SHELL, Surface},
    settings::{AgentSettings, Settings},
};

use super::{
    catalog::{self, Row},
    shell::{self, Word},
};

static OWN_AGENT: Row = Row::new("", "", "");
static UNSET: AgentSettings = AgentSettings {
    mode: None,
    command: None,
    acp: None,
    args: None,
    env: BTreeMap::new(),
    name: None,
    flags: BTreeMap::new(),
    accounts: BTreeMap::new(),
};

/// The catalog, Claude and Codex first, and then the user's own.
pub fn agents(settings: &Settings) -> Vec<AgentInfo> {
    Agent::all(settings).map(|agent| agent.info()).collect()
}

/// The agent with this id, command or alias, in any letter case.
pub fn agent(settings: &Settings, id: &str) -> Result<AgentInfo> {
    Ok(Agent::find(settings, id)?.info())
}

/// The driver that this agent's row of the catalog names.
pub fn driver_name(agent: &str) -> Option<&'static str> {
    catalog::rows().find(|row| row.id == agent)?.driver
}

/// Whether this agent's sessions of that kind get the gate.
pub fn has_gate(agent: &str, surface: Surface) -> bool {
    catalog::rows().any(|row| row.id == agent && row.gated.contains(&surface))
}

/// The options that put an agent of the catalog in `mode`, or in Ask if it lacks that mode.
pub fn mode_arguments(agent: &str, mode: PermissionMode) -> Vec<String> {
    let Some(row) = catalog::rows().find(|row| row.id == agent) else { return Vec::new() };
    let flags = |wanted| row.modes.iter().find(|(mode, _)| *mode == wanted).map(|(_, flags)| *flags);
    let flags = flags(mode).or_else(|| flags(PermissionMode::Ask)).unwrap_or_default();
    flags.split_whitespace().skip_while(|word| assignment(word).is_some()).map(String::from).collect()
}

/// `NAME=value`, as a name and a value.
pub(super) fn assignment(word: &str) -> Option<(&str, &str)> {
    word.split_once('=').filter(|(name, _)| shell::is_variable_name(name))
}

/// The words of a list in the catalog.
pub(super) fn listed(text: &str) -> Vec<Word> {
    text.split_whitespace().map(|text| Word { text: text.into(), span: 0..0 }).collect()
}

fn programs(row: &Row) -> impl Iterator<Item = &'static str> {
    row.command.split(' ').take(1).chain(row.aliases.split_whitespace())
}

/// The catalog row for the table `[agents.KEY]`. A key that is only an alias matches a row unless the table has a
/// command, name or flags, which makes it the user's own agent.
fn row_of(key: &str, settings: &AgentSettings) -> Option<&'static Row> {
    let describes = settings.command.is_some()
        || settings.acp.is_some()
        || settings.name.is_some()
        || !settings.flags.is_empty();
    let by_alias =
        || catalog::rows().find(|row| !describes && programs(row).any(|name| name.eq_ignore_ascii_case(key)));
    catalog::rows().find(|row| row.id.eq_ignore_ascii_case(key)).or_else(by_alias)
}

#[derive(Clone, Copy)]
pub(super) struct Agent<'a> {
    pub id: &'a str,
    /// Its key in `Settings::agents`.
    pub key: &'a str,
    pub row: &'static Row,
    pub settings: &'a AgentSettings,
    pub monitored: bool,
    /// Where it is to run, on which its command and its modes depend.
    pub surface: Surface,
}

impl<'a> Agent<'a> {
    pub fn all(settings: &'a Settings) -> impl Iterator<Item = Self> {
        let (monitored, surface) = (settings.monitor_in(None).is_on(), Surface::Terminal);
        let mut known: Vec<_> = catalog::rows()
            .map(|row| Self { id: row.id, key: row.id, row, settings: &UNSET, monitored, surface })
            .collect();
        let mut own = Vec::new();
        for (key, table) in &settings.agents {
            match row_of(key, table).and_then(|row| known.iter_mut().find(|agent| agent.id == row.id)) {
                Some(agent) if key == agent.id || !settings.agents.contains_key(agent.id) => {
                    (agent.key, agent.settings) = (key, table);
                }
                None if key != SHELL => {
                    own.push(Self { id: key, key, row: &OWN_AGENT, settings: table, monitored, surface })
                }
                Some(_) | None => {}
            }
        }
        known.into_iter().chain(own)
    }

    pub fn find(settings: &'a Settings, id: &str) -> Result<Self, Problem> {
        let all: Vec<_> = Self::all(settings).collect();
        let is = |name: &str| name.eq_ignore_ascii_case(id.trim());
        let found = (all.iter().find(|agent| agent.id == id))
            .or_else(|| all.iter().find(|agent| is(agent.id)))
            .or_else(|| all.iter().find(|agent| !agent.is_own() && programs(agent.row).any(is)));
        found.copied().ok_or_else(|| {
            let known = all.iter().map(|agent| agent.id).collect::<Vec<_>>().join(", ");
            let message =
                format!("There is no agent \"{id}\". Add it in Settings → Agents, or use one of: {known}.");
            Problem { code: ErrorCode::NotFound, ..Problem::of(Field::Agent, message) }
        })
    }

    pub fn is_own(&self) -> bool {
        self.row.id.is_empty()
    }

    pub fn name(&self) -> &'a str {
        let given = self.settings.name.as_deref().filter(|name| !name.trim().is_empty());
        if self.is_own() { given.unwrap_or(self.id) } else { self.row.name }
    }

    /// The user's Command, unless it is blank. In a chat, their command for chats comes first.
    pub fn typed_command(&self) -> Option<&'a str> {
        let command = self.settings.command.as_deref().filter(|command| !command.trim().is_empty());
        match self.surface {
            Surface::Chat => self.typed_acp().filter(|_| self.chats_over_acp()).or(command),
            Surface::Terminal => command,
        }
    }

    pub fn typed_acp(&self) -> Option<&'a str> {
        self.settings.acp.as_deref().filter(|command| !command.trim().is_empty())
    }

    pub fn default_command(&self) -> &'a str {
        match self.row.acp.filter(|_| self.surface == Surface::Chat) {
            Some(acp) => acp.command.split(' ').next().unwrap_or_default(),
            None if self.is_own() => self.id,
            None => self.row.command,
        }
    }

    /// The words after its command that make it speak the Agent Client Protocol.
    pub fn acp_arguments(&self) -> Vec<String> {
        let listed = self.row.acp.filter(|_| self.chats_over_acp() && self.typed_acp().is_none());
        listed.iter().flat_map(|acp| acp.command.split(' ').skip(1)).map(String::from).collect()
    }

    pub fn has_gate(&self) -> bool {
        self.row.gated.contains(&self.surface)
    }

    /// An agent with a protocol of its own keeps that.
    pub fn chats_over_acp(&self) -> bool {
        let speaks_it = self.row.acp.is_some() || self.typed_acp().is_some() && !self.has_gate();
        self.surface == Surface::Chat && speaks_it
    }

    pub fn can_run(&self) -> bool {
        self.surface == Surface::Terminal || self.has_gate() || self.chats_over_acp()
    }

    /// The names that its program or its package goes by.
    pub fn program_names(&self) -> impl Iterator<Item = &'a str> {
        let package = self.row.install.rsplit([' ', '/']).next();
        programs(self.row)
            .chain(package)
            .map(|name| name as &str)
            .chain([self.id])
            .filter(|name| !name.is_empty())
    }

    fn info(&self) -> AgentInfo {
        let given = |text: &str| (!text.is_empty()).then(|| text.to_owned());
        let chat = Self { surface: Surface::Chat, ..*self };
        AgentInfo {
            id: self.id.into(),
            name: self.name().into(),
            command: self.default_command().into(),
            aliases: self.row.aliases.split_whitespace().map(String::from).collect(),
            modes: self.modes(),
            asks: self.enforces(PermissionMode::Ask),
            chat: chat.can_run(),
            chat_modes: if chat.can_run() { chat.modes() } else { Vec::new() },
            chat_unchecked: chat.can_run() && !chat.has_gate(),
            acp: self.row.acp.map(|acp| acp.command.into()),
            custom: self.is_own(),
            install: given(self.row.install),
            sign_in: given(self.row.sign_in),
        }
    }
}

/// Removes the `NAME=value` words that lead a command.
pub(super) fn take_assignments(words: &mut Vec<Word>) -> Vec<(String, String)> {
    let env: Vec<_> = words
        .iter()
        .map_while(|word| assignment(&word.text))
        .map(|(name, value)| (name.into(), value.into()))
        .collect();
    words.drain(..env.len());
    env
}
