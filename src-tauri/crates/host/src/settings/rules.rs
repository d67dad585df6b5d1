//! The rule lists of a TOML file: settings.toml, or a project's. No rule is ever passed over: whatever looks
//! like one and cannot be used breaks the file.

use std::ops::Range;

use reins_types::{
    ErrorCode, Result,
    rules::{RuleChange, RuleKind, RuleLists, parse_rule_as},
};
use toml_edit::{Array, Item, Table, TableLike};

const TABLE: &str = "permission";

/// Where in the text, and what is wrong.
pub type Fault = (Option<Range<usize>>, String);

/// Claude Code's users write `permissions`, and a file of rules alone needs no table at all.
fn holds_rules(key: &str) -> bool {
    key.eq_ignore_ascii_case(TABLE) || key.eq_ignore_ascii_case("permissions")
}

fn kind_of(key: &str) -> Option<RuleKind> {
    RuleKind::ALL.into_iter().find(|kind| kind.value().eq_ignore_ascii_case(key))
}

pub fn read(root: &Table) -> Result<RuleLists, Fault> {
    let mut lists = RuleLists::default();
    for (key, item) in root {
        if let Some(kind) = kind_of(key) {
            read_list(&mut lists, kind, item)?;
        } else if holds_rules(key) {
            let table =
                item.as_table_like().ok_or_else(|| (item.span(), format!("`{key}` should be a table")))?;
            for (key, item) in table.iter() {
                match kind_of(key) {
                    Some(kind) => read_list(&mut lists, kind, item)?,
                    None if item.is_array() => {
                        return Err((item.span(), format!("`{key}` is not deny, ask or allow")));
                    }
                    None => {}
                }
            }
        }
    }
    Ok(lists)
}

fn read_list(lists: &mut RuleLists, kind: RuleKind, item: &Item) -> Result<(), Fault> {
    let not_a_list = |span| {
        (
            span,
            format!("`{}` should be a list of rules in quotes, such as [\"Bash(git push *)\"]", kind.value()),
        )
    };
    for value in item.as_array().ok_or_else(|| not_a_list(item.span()))? {
        let rule = value.as_str().ok_or_else(|| not_a_list(value.span()))?;
        check(kind, rule).map_err(|cause| (value.span(), cause))?;
        lists.list_mut(kind).push(rule.to_owned());
    }
    Ok(())
}

fn check(kind: RuleKind, rule: &str) -> Result<(), String> {
    parse_rule_as(rule, kind).map(drop).map_err(|problem| {
        let shown: String = rule.chars().take(200).collect();
        format!(
            "the rule {shown:?} is wrong at character {}: {}",
            problem.start + 1,
            problem.message.trim_end_matches('.')
        )
    })
}

pub fn apply(root: &mut Table, change: &RuleChange) -> Result<()> {
    match change {
        RuleChange::Remove { kind, rule } => {
            lists_of(root, *kind)
                .into_iter()
                .for_each(|list| list.retain(|value| value.as_str() != Some(rule)));
        }
        RuleChange::Add { kind, rule } => {
            check(*kind, rule)
                .map_err(|cause| ErrorCode::Invalid.with(format!("Nothing was saved: {cause}.")))?;
            if lists_of(root, *kind).is_empty() {
                let name =
                    root.iter().map(|(key, _)| key).find(|key| holds_rules(key)).unwrap_or(TABLE).to_owned();
                let table = root.entry(&name).or_insert_with(toml_edit::table).as_table_like_mut();
                table.map(|table| table.insert(kind.value(), toml_edit::value(Array::new())));
            }
            let mut lists = lists_of(root, *kind);
            let rule = rule.trim();
            if !lists.iter().any(|list| list.iter().any(|value| value.as_str() == Some(rule)))
                && let Some(list) = lists.pop()
            {
                append(list, rule);
            }
        }
    }
    Ok(())
}

/// A new list gets a line for each rule; one that is all on a line stays so.
fn append(list: &mut Array, rule: &str) {
    let trailing = list.trailing().as_str().unwrap_or_default().to_owned();
    if !list.is_empty() && !list.to_string().trim().contains('\n') {
        return list.push(rule);
    }
    let prefix = list.iter().last().and_then(|last| last.decor().prefix()?.as_str()?.rsplit_once('\n'));
    let indent = prefix.map_or("  ", |(_, indent)| indent).to_owned();
    // What follows the last rule on its line, a comment above all, stays on that line.
    let after_last = list.iter_mut().last().map(|last| {
        let suffix = last.decor().suffix().and_then(|suffix| suffix.as_str()).unwrap_or_default().to_owned();
        last.decor_mut().set_suffix("");
        suffix
    });
    let comment = after_last.unwrap_or_default() + &trailing;
    list.push_formatted(
        toml_edit::Value::from(rule).decorated(format!("{}\n{indent}", comment.trim_end()), ""),
    );
    list.set_trailing_comma(true);
    list.set_trailing("\n");
}

fn lists_of(root: &mut Table, kind: RuleKind) -> Vec<&mut Array> {
    let mut lists = Vec::new();
    for (key, item) in root.iter_mut() {
        if kind_of(&key) == Some(kind) {
            lists.extend(item.as_array_mut());
        } else if holds_rules(&key) {
            let entries = item.as_table_like_mut().into_iter().flat_map(TableLike::iter_mut);
            lists.extend(
                entries
                    .filter(|(key, _)| kind_of(key) == Some(kind))
                    .filter_map(|(_, item)| item.as_array_mut()),
            );
        }
    }
    lists
}
