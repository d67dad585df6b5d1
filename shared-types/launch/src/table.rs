//! One agent's options and variables, by every spelling that its program accepts.

use std::collections::BTreeMap;

use super::{
    agent_modes::Statement,
    catalog::{Opt, Parser, Role, Row, Takes},
};

pub(super) struct Table<'a> {
    pub row: &'static Row,
    /// Each entry is narrowed to one option: `names` is its name alone.
    by_spelling: BTreeMap<&'a str, Opt<'a>>,
}

impl<'a> Table<'a> {
    pub fn new(row: &'static Row, statements: &'a [Statement]) -> Self {
        let mut by_spelling = BTreeMap::new();
        let carrier = row.document.map(|document| Opt::new(document.carrier, Takes::One, Role::Document));
        let listed = row.options.iter().chain(row.variables).copied().chain(carrier);
        for entry in
            statements.iter().flat_map(Statement::entries).chain(listed.map(|entry| entry as Opt<'a>))
        {
            for option in entry.names.split_whitespace() {
                let names = option.split('|').next().unwrap_or(option);
                for spelling in option.split('|') {
                    by_spelling.insert(spelling, Opt { names, ..entry });
                }
            }
        }
        Self { row, by_spelling }
    }

    pub fn variables(&self) -> impl Iterator<Item = Opt<'a>> {
        self.by_spelling.values().copied().filter(|entry| !entry.names.starts_with('-'))
    }

    /// Also tries the name in upper case: Windows ignores letter case, and elsewhere the same variable is surely
    /// meant.
    pub fn variable(&self, name: &str) -> Option<Opt<'a>> {
        self.by_spelling
            .get(name)
            .or_else(|| self.by_spelling.get(name.to_ascii_uppercase().as_str()))
            .copied()
    }

    pub fn option(&self, spelling: &str) -> Option<Opt<'a>> {
        let exact = |spelling: &str| self.by_spelling.get(spelling).copied();
        let long = spelling.strip_prefix('-')?.strip_prefix('-').filter(|name| !name.is_empty());
        exact(spelling).or_else(|| match (self.row.parser, long?) {
            (Parser::Yargs, name) if name.len() == 1 => exact(&spelling[1..]),
            (Parser::Yargs, _) => exact(&kebab_case(spelling)),
            (Parser::Argparse, _) => {
                let mut longer = self.by_spelling.iter().filter(|(name, _)| name.starts_with(spelling));
                longer.next().filter(|_| longer.next().is_none()).map(|(_, entry)| *entry)
            }
            (Parser::Commander | Parser::Clap | Parser::Unknown, _) => None,
        })
    }

    /// Whether `word` would set permissions if it stood where an option can.
    pub fn sets_permissions(&self, word: &str) -> bool {
        let name = word.split('=').next().unwrap_or(word);
        let entry = self.option(name).or_else(|| self.option(name.get(..2)?));
        entry.is_some_and(|entry| {
            matches!(entry.role, Role::Chooses { .. } | Role::Means { .. } | Role::Override | Role::Document)
        })
    }

    /// The options in `-abc`, where it holds more than one.
    pub fn cluster(&self, word: &str) -> Option<Vec<String>> {
        let mut rest = word.strip_prefix('-').filter(|rest| !rest.starts_with('-'))?;
        if self.option(word.split('=').next()?).is_some() {
            return None;
        }
        let yargs = self.row.parser == Parser::Yargs;
        let mut options = Vec::new();
        while let Some((letter, tail)) = rest.split_at_checked(1) {
            let option = format!("-{letter}");
            let more = match yargs {
                true => tail.starts_with(|next: char| next.is_ascii_alphabetic()),
                false => self.option(&option).is_some_and(|entry| entry.takes == Takes::Nothing),
            };
            if !more || tail.is_empty() || tail.starts_with('=') {
                break;
            }
            options.push(option);
            rest = tail;
        }
        options.push(format!("-{rest}"));
        let matters = !yargs || options.iter().any(|option| self.sets_permissions(option));
        (options.len() > 1 && matters).then_some(options)
    }
}

fn kebab_case(name: &str) -> String {
    let mut kebab = String::new();
    for character in name.chars() {
        kebab.extend(character.is_ascii_uppercase().then_some('-'));
        kebab.push(character.to_ascii_lowercase());
    }
    kebab
}
