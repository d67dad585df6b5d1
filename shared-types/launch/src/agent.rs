//! One agent as composition sees it: a row of the catalog, or the user's own, joined with its settings.

use std::collections::BTreeMap;

use reins_types::{
    ErrorCode, PermissionMode, Result,
    launch::{AgentInfo, Field, Problem, Shell},
    session::{SHELL, Surface},
    settings::{AgentSettings, Settings},
};

use super::{
    catalog::{self, Opt, Rank, Role, Row, Takes},
    shell::{self, Lookup, Word},
};

/// The most words that may state one mode. Typed options are each compared with all of them.
const MAX_FLAGS: usize = 100;

static OWN_AGENT: Row = Row::new("", "", "");
static UNSET: AgentSettings = AgentSettings {
    mode: None,
    command: None,
    acp: None,
    args: None,
    env: BTreeMap::new(),
    name: None,
    flags: BTreeMap::new(),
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

    fn flags(&self, mode: PermissionMode) -> Option<&'a str> {
        let flags = match self.is_own() {
            true => self.settings.flags.get(&mode).map(String::as_str),
            false => self.row.modes.iter().find(|(listed, _)| *listed == mode).map(|(_, flags)| *flags),
        };
        flags.filter(|flags| !flags.trim().is_empty())
    }

    /// Strictest first.
    pub fn modes(&self) -> Vec<PermissionMode> {
        let has_reviewer = self.row.acp.is_some_and(|acp| acp.reviewer_mode.is_some());
        if self.chats_over_acp() {
            return PermissionMode::ALL
                .into_iter()
                .filter(|mode| *mode != PermissionMode::Auto || has_reviewer)
                .collect();
        }
        let (stated, held) = (self.stated_modes(), self.held_modes());
        PermissionMode::ALL.into_iter().filter(|mode| stated.contains(mode) || held.contains(mode)).collect()
    }

    /// The modes that it has no flag for, and that the gate or the monitor keeps. Only an agent with no flags at all is taken
    /// to ask nothing by itself, and so to have Full access when nothing else asks.
    pub fn held_modes(&self) -> Vec<PermissionMode> {
        let lacks = |mode| self.chats_over_acp() || self.flags(mode).is_none();
        let is_held = |mode: &PermissionMode| match mode {
            PermissionMode::Ask | PermissionMode::AcceptEdits => lacks(*mode),
            PermissionMode::Auto => false,
            PermissionMode::Bypass => PermissionMode::ALL.into_iter().all(lacks),
        };
        let applies = (self.monitored || self.has_gate()) && (self.chats_over_acp() || !self.row.asks);
        PermissionMode::ALL.into_iter().filter(|mode| applies && is_held(mode)).collect()
    }

    /// The modes that it has without the monitor. The user's own agent has none until it is given flags for one.
    pub fn stated_modes(&self) -> Vec<PermissionMode> {
        let has = |mode| self.flags(mode).is_some();
        let literal = self.is_own() && !PermissionMode::ALL.into_iter().any(has);
        PermissionMode::ALL
            .into_iter()
            .filter(|&mode| has(mode) || mode == PermissionMode::Ask && !literal)
            .collect()
    }

    /// Whether our flags, the gate or the monitor put it in `mode`, whatever its own configuration says.
    pub fn enforces(&self, mode: PermissionMode) -> bool {
        if self.chats_over_acp() {
            return self.has_gate() || self.monitored;
        }
        // The gate leaves this mode to the agent, whose reviewer a looser setting may then skip.
        if mode == PermissionMode::Auto
            && self.has_gate()
            && self.row.acp.is_some_and(|acp| acp.reviewer_mode.is_none())
        {
            return false;
        }
        mode == PermissionMode::Bypass
            || self.row.asks
            || self.is_own() && self.flags(mode).is_some()
            || self.held_modes().contains(&mode)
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

    /// The options and variables that select each of the agent's modes.
    pub fn statements(&self, shell: Shell, lookup: Lookup) -> Result<Vec<Statement<'a>>, Problem> {
        let statement = |mode: PermissionMode| {
            let text = self.flags(mode).unwrap_or_default();
            let mut words = match self.is_own() {
                true => shell::read(shell, text, lookup).map_err(|mut fault| {
                    fault.message = format!("{} It is in the flags for {mode}.", fault.message);
                    fault.place(Field::Flags, text)
                })?,
                false => listed(text),
            };
            if words.len() > MAX_FLAGS {
                return Err(Problem::of(
                    Field::Flags,
                    format!("{mode} has over {MAX_FLAGS} words. Move some to Arguments."),
                ));
            }
            let env = take_assignments(&mut words);
            Ok(Statement { mode, text, words, env })
        };
        self.stated_modes().into_iter().map(statement).collect()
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

/// The options and variables that select one mode, such as `--permission-mode default` for Ask.
pub(super) struct Statement<'a> {
    pub mode: PermissionMode,
    pub text: &'a str,
    pub words: Vec<Word>,
    pub env: Vec<(String, String)>,
}

impl Statement<'_> {
    /// Table entries for this mode's options and variables, for those that the catalog does not list. Each entry is
    /// a permission aspect of its own.
    pub fn entries(&self) -> impl Iterator<Item = Opt<'_>> {
        let options =
            self.words.iter().enumerate().filter(|(_, word)| word.text.starts_with('-')).map(|(at, word)| {
                let has_value = self.words.get(at + 1).is_some_and(|next| !next.text.starts_with('-'));
                match word.text.split_once('=') {
                    Some((name, _)) => (name, Takes::One),
                    None => (word.text.as_str(), if has_value { Takes::One } else { Takes::Nothing }),
                }
            });
        let variables = self.env.iter().map(|(name, _)| (name.as_str(), Takes::One));
        let entry = |(name, takes)| {
            Opt::new(name, takes, Role::Chooses { aspect: name, values: "", rank: Rank::Flag })
        };
        options.chain(variables).map(entry)
    }
}
