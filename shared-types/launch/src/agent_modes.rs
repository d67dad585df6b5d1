//! The modes that one agent has, what keeps each of them, and the words that state them.

use reins_types::{
    PermissionMode,
    launch::{Field, Problem, Shell},
};

use super::{
    agent::{Agent, listed, take_assignments},
    catalog::{Opt, Rank, Role, Takes},
    shell::{self, Lookup, Word},
};

/// The most words that may state one mode. Typed options are each compared with all of them.
const MAX_FLAGS: usize = 100;

impl<'a> Agent<'a> {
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
