//! Groups words into options and operands as the agent's own parser would, and refuses what it would reject.

use std::{collections::BTreeMap, iter::Peekable, ops::Range, vec::IntoIter};

use reins_types::launch::Field;

use super::{
    catalog::{Opt, Parser, Role, Takes},
    fault::Fault,
    item::{Item, Kind},
    shell::Word,
    table::Table,
};

/// Reads the texts of one launch in order, since what precedes a word can change its meaning.
pub(super) struct Scanner<'a> {
    table: &'a Table<'a>,
    pub items: Vec<Item<'a>>,
    nested: bool,
    awaits_conversation: bool,
    /// The first unknown option that may have swallowed the word after it.
    unknown_option: Option<String>,
}

impl<'a> Scanner<'a> {
    pub fn new(table: &'a Table<'a>) -> Self {
        Self { table, items: Vec::new(), nested: false, awaits_conversation: false, unknown_option: None }
    }

    pub fn variable(
        &mut self,
        field: Field,
        span: Range<usize>,
        name: &str,
        value: &str,
    ) -> Result<(), Fault> {
        let entry = self.table.variable(name);
        let mut item = Item::new(Kind::Variable, entry, field, span);
        item.words = vec![name.into(), value.into()];
        item.values = vec![value.into()];
        // An empty variable is as good as an unset one, and a switch that is off loosens nothing.
        if value.is_empty() && entry.is_some() {
            return Ok(());
        }
        let is_switch = entry.is_some_and(|entry| entry.takes == Takes::Nothing);
        if !(is_switch && matches!(value, "false" | "0")) {
            item.interpret(self.table.row)?;
        }
        self.items.push(item);
        Ok(())
    }

    pub fn words(&mut self, field: Field, words: Vec<Word>) -> Result<(), Fault> {
        let mut words = words.into_iter().peekable();
        while let Some(word) = words.next() {
            if word.text == "--" {
                let mut item = Item::new(Kind::Rest, None, field, word.span);
                item.words.push(word.text);
                for word in words.by_ref() {
                    self.take(&mut item, word)?;
                }
                self.push(item)?;
            } else if !is_option(&word.text) {
                self.operand(field, word)?;
            } else {
                let mut cluster = self.table.cluster(&word.text).unwrap_or_default();
                let last = cluster.pop().unwrap_or(word.text);
                for text in cluster {
                    self.option(
                        field,
                        Word { text, span: word.span.clone() },
                        &mut Vec::new().into_iter().peekable(),
                    )?;
                }
                self.option(field, Word { text: last, span: word.span }, &mut words)?;
            }
        }
        Ok(())
    }

    fn operand(&mut self, field: Field, word: Word) -> Result<(), Fault> {
        let mut subcommands = self.table.row.resuming_subcommands.split_whitespace();
        let opens = !self.nested && subcommands.any(|name| name == word.text);
        let entry =
            (opens || self.awaits_conversation).then_some(Opt::new("", Takes::Nothing, Role::Conversation));
        self.nested |= opens;
        self.awaits_conversation = opens;
        self.push(Item { words: vec![word.text], ..Item::new(Kind::Operand, entry, field, word.span) })
    }

    fn option(
        &mut self,
        field: Field,
        word: Word,
        words: &mut Peekable<IntoIter<Word>>,
    ) -> Result<(), Fault> {
        let parser = self.table.row.parser;
        let (entry, attached) = self.spelling(&word.text);
        let mut item = Item::new(Kind::Option, entry, field, word.span);
        item.values.extend(attached.map(String::from));
        item.words.push(word.text);
        let detached = item.values.is_empty();
        let takes = entry.map_or(Takes::Optional, |entry| entry.takes);
        let required = matches!(takes, Takes::One | Takes::Repeated | Takes::List);
        let is_value = |next: &Word| match takes {
            Takes::Nothing => parser == Parser::Yargs && matches!(next.text.as_str(), "true" | "false"),
            Takes::Optional => !is_option(&next.text),
            Takes::One | Takes::Repeated | Takes::List => {
                parser == Parser::Commander || !is_option(&next.text)
            }
        };
        if detached && let Some(value) = words.next_if(is_value) {
            self.take(&mut item, value)?;
        }
        while let Some(value) =
            words.next_if(|next| detached && takes == Takes::List && !is_option(&next.text))
        {
            self.take(&mut item, value)?;
        }
        if required && item.values.is_empty() {
            return Err(
                item.fault(format!("{} needs a value. Add one after it, or remove it.", item.words[0]))
            );
        }
        if takes == Takes::Nothing && !detached && !matches!(parser, Parser::Yargs | Parser::Unknown) {
            return Err(
                item.fault(format!("{} takes no value. Remove the value, or the option.", item.name()))
            );
        }
        self.push(item)
    }

    /// The option that a word names, and the value attached to it.
    fn spelling<'w>(&self, word: &'w str) -> (Option<Opt<'a>>, Option<&'w str>) {
        let (name, attached) = word.split_once('=').map_or((word, None), |(name, value)| (name, Some(value)));
        let short = || {
            let (name, value) = word.split_at_checked(2)?;
            Some((self.table.option(name)?, Some(value)))
        };
        let negated = || {
            let name = name.strip_prefix("--no-").filter(|_| self.table.row.parser == Parser::Yargs)?;
            Some((self.table.option(&format!("--{name}"))?, Some("false")))
        };
        let found = self.table.option(name).map(|entry| (entry, attached)).or_else(short).or_else(negated);
        found.map_or((None, attached), |(entry, value)| (Some(entry), value))
    }

    /// Adds a word that is no option to `item`.
    fn take(&self, item: &mut Item, word: Word) -> Result<(), Fault> {
        if let Some(unknown) =
            self.unknown_option.as_ref().filter(|_| self.table.sets_permissions(&word.text))
        {
            let message = format!(
                "Reins does not know whether {unknown} takes a value, so it cannot tell whether this is an \
                 option. Move {unknown} after it."
            );
            return Err(Fault::at(word.span, message));
        }
        item.span.end = word.span.end;
        item.values.push(word.text.clone());
        item.words.push(word.text);
        Ok(())
    }

    fn push(&mut self, mut item: Item<'a>) -> Result<(), Fault> {
        (item.nested, item.maybe_a_value) = (self.nested, self.unknown_option.is_some());
        item.interpret(self.table.row)?;
        if item.may_swallow() && self.unknown_option.is_none() {
            self.unknown_option = Some(item.name().into());
        }
        self.items.push(item);
        Ok(())
    }
}

fn is_option(word: &str) -> bool {
    word.len() > 1 && word.starts_with('-')
}

/// Finds the first option that the agent rejects beside an earlier one.
pub(super) fn conflict<'i>(
    table: &Table,
    items: impl Iterator<Item = &'i Item<'i>>,
) -> Option<(Field, Fault)> {
    let mut seen = BTreeMap::new();
    for (item, entry) in
        items.filter(|item| item.kind == Kind::Option).filter_map(|item| Some((item, item.entry?)))
    {
        let name = entry.names;
        let once = table.row.rejects_repeats && !item.collects();
        let pairs = table.row.conflicts.iter().flat_map(|&(one, other)| [(one, other), (other, one)]);
        let mut rivals =
            pairs.filter(|(one, _)| *one == name).map(|(_, other)| other).chain(once.then_some(name));
        if let Some(rival) = rivals.find(|rival| seen.get(rival) == Some(&item.nested)) {
            let message = match rival == name {
                true => format!("{} rejects {name} given twice. Remove one.", table.row.name),
                false => format!("{} rejects {name} together with {rival}. Remove one.", table.row.name),
            };
            return Some((item.field, item.fault(message)));
        }
        seen.insert(name, item.nested);
    }
    None
}
