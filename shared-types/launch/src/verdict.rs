//! The classifier: which mode a set of options and variables amounts to. It compares their choices with those of
//! the words that we would use for each mode, so the modes are written down only once.

use std::collections::BTreeMap;

use reins_types::{
    LaunchMode, ModeSource, PermissionMode,
    launch::{CustomOptions, Field, Problem},
};

use super::{
    agent_modes::Statement,
    catalog::{Rank, Takes},
    fault::Fault,
    item::Item,
    options::Scanner,
    shell::Word,
    table::Table,
};

#[derive(Debug, Clone, Copy)]
pub(super) struct Verdict {
    pub mode: LaunchMode,
    pub source: ModeSource,
    /// Whether the options, left as typed, are sure to be no looser than `mode`.
    pub firm: bool,
}

/// The items that state each of an agent's modes, strictest first.
pub(super) struct Modes<'a>(Vec<(PermissionMode, Vec<Item<'a>>)>);

impl<'a> Modes<'a> {
    pub fn new(table: &'a Table<'a>, statements: &[Statement]) -> Result<Self, Problem> {
        let read = |statement: &Statement| {
            let env = statement.env.iter().map(|(name, value)| (name, value));
            let items = ours(table, env, statement.words.clone());
            Ok((statement.mode, items.map_err(|fault| fault.place(Field::Flags, statement.text))?))
        };
        statements.iter().map(read).collect::<Result<_, _>>().map(Self)
    }

    pub fn items(&self, mode: PermissionMode) -> Option<&[Item<'a>]> {
        self.0.iter().find(|(listed, _)| *listed == mode).map(|(_, items)| items.as_slice())
    }

    /// Absent where nothing among `items` sets permissions.
    pub fn classify<'i>(&self, items: impl IntoIterator<Item = &'i Item<'i>>) -> Option<Verdict> {
        let deciding: Vec<_> = items.into_iter().filter(|item| item.decides()).collect();
        let first = *deciding.first()?;
        let typed = winners(deciding.iter().copied());
        let fits = |(mode, items): &&(PermissionMode, Vec<Item>)| {
            let stated = winners(items.iter());
            let holds = |(aspect, winner): (&&str, &Winner)| {
                typed.get(aspect).is_some_and(|own| own.value == winner.value)
            };
            // Nothing is looser than Full access, so further options cannot take a launch out of it.
            let complete = *mode == PermissionMode::Bypass || stated.len() == typed.len();
            !stated.is_empty() && complete && stated.iter().all(holds)
        };
        let mode =
            self.0.iter().rev().find(fits).map_or(LaunchMode::Custom, |(mode, _)| LaunchMode::Known(*mode));
        let firm = typed.values().all(|winner| winner.strength.1 >= Rank::Flag)
            && deciding.iter().all(|item| !item.maybe_a_value && item.nested == first.nested);
        let field =
            typed.values().max_by_key(|winner| winner.strength).map_or(first.field, |winner| winner.field);
        let source = match field {
            Field::Command => ModeSource::Command,
            Field::Env => ModeSource::Environment,
            Field::Args | Field::OwnArgs | Field::Agent | Field::Flags | Field::Prompt => {
                ModeSource::Arguments
            }
        };
        Some(Verdict { mode, source, firm })
    }
}

/// Reads options and variables that Reins supplies, as opposed to those that the person typed.
pub(super) fn ours<'a, 'e>(
    table: &'a Table<'a>,
    env: impl IntoIterator<Item = (&'e String, &'e String)>,
    words: Vec<Word>,
) -> Result<Vec<Item<'a>>, Fault> {
    let mut scanner = Scanner::new(table);
    for (name, value) in env {
        scanner.variable(Field::Flags, 0..0, name, value)?;
    }
    scanner.words(Field::Flags, words)?;
    Ok(scanner.items)
}

pub(super) fn stored<'a>(table: &'a Table<'a>, options: &CustomOptions) -> Result<Vec<Item<'a>>, Problem> {
    let words = options.args.iter().map(|text| Word { text: text.clone(), span: 0..0 }).collect();
    ours(table, &options.env, words).map_err(|fault| fault.place(Field::Flags, ""))
}

struct Winner {
    value: String,
    /// A flag after a subcommand beats any before it. Then rank decides.
    strength: (bool, Rank),
    field: Field,
}

fn winners<'i>(items: impl Iterator<Item = &'i Item<'i>>) -> BTreeMap<&'i str, Winner> {
    let mut winners = BTreeMap::<_, Winner>::new();
    for item in items {
        let collects = item.entry.is_some_and(|entry| entry.takes == Takes::List);
        for choice in &item.choices {
            let strength = (item.nested && choice.rank >= Rank::Flag, choice.rank);
            match winners.get_mut(choice.aspect) {
                Some(winner) if collects => winner.value.extend([" ", &choice.value]),
                Some(winner) if winner.strength > strength => {}
                Some(_) | None => {
                    winners.insert(
                        choice.aspect,
                        Winner { value: choice.value.clone(), strength, field: item.field },
                    );
                }
            }
        }
    }
    winners
}

/// The permissions among `items`, in a form that means the same wherever it is put.
pub(super) fn portable<'a>(table: &Table, items: &[Item<'a>]) -> Vec<Item<'a>> {
    let permissions: Vec<_> = items.iter().filter_map(|item| item.split(table.row).1).collect();
    let nested = winners(permissions.iter().filter(|item| item.nested));
    let replaced = |item: &Item| {
        let lost = |aspect| nested.get(aspect).is_some_and(|winner| winner.strength.0);
        !item.nested && !item.choices.is_empty() && item.choices.iter().all(|choice| lost(choice.aspect))
    };
    permissions
        .iter()
        .filter(|item| !replaced(item))
        .map(|item| Item { nested: false, ..item.clone() })
        .collect()
}
