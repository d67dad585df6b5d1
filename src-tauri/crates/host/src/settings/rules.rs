//! The rule lists of a TOML file: settings.toml, or a project's. No rule is ever passed over: whatever looks
//! like one and cannot be used breaks the file.

use std::ops::Range;

use reins_types::{
    Error, ErrorCode, Result,
    rules::{RuleChange, RuleKind, RuleLists, parse_rule_as},
};
use toml_edit::{Array, Item, RawString, Table, TableLike, Value};

const TABLE: &str = "permission";

/// Where in the text, and what is wrong.
pub type Fault = (Option<Range<usize>>, String);

/// Claude Code's users write `permissions`, and a file of rules alone needs no table at all.
pub fn holds_rules(key: &str) -> bool {
    key.eq_ignore_ascii_case(TABLE) || key.eq_ignore_ascii_case("permissions")
}

pub fn kind_of(key: &str) -> Option<RuleKind> {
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
                    None => refuse_misplaced(key, item)?,
                }
            }
        } else if key.eq_ignore_ascii_case("projects") && item.is_table_like() {
            for (path, project) in entries(item) {
                of_project(path, project)?;
            }
        } else {
            refuse_misplaced(key, item)?;
        }
    }
    Ok(lists)
}

/// The allow rules in a project's table, which has no other kind.
pub fn of_project(path: &str, project: &Item) -> Result<Vec<String>, Fault> {
    let mut lists = RuleLists::default();
    if !project.is_table_like() {
        refuse_misplaced(path, project)?;
    }
    for (key, item) in entries(project) {
        match kind_of(key) {
            Some(RuleKind::Allow) => read_list(&mut lists, RuleKind::Allow, item)?,
            Some(RuleKind::Deny | RuleKind::Ask) if item.is_array() => {
                return Err(misplaced(path, key, item));
            }
            Some(RuleKind::Deny | RuleKind::Ask) | None => refuse_misplaced(key, item)?,
        }
    }
    Ok(lists.allow)
}

fn entries(item: &Item) -> impl Iterator<Item = (&str, &Item)> {
    item.as_table_like().into_iter().flat_map(TableLike::iter)
}

fn misplaced(table: &str, key: &str, item: &Item) -> Fault {
    (item.span(), format!("`{key}` is under `{table}`, but rules go under [{TABLE}]"))
}

/// A list added at the end of the file, or under a misspelt heading, lands in another table.
fn refuse_misplaced(name: &str, item: &Item) -> Result<(), Fault> {
    let is_rule =
        |text: &str| text.contains('(') && parse_rule_as(text, RuleKind::Deny, reins_launch::tools()).is_ok();
    if item.as_array().is_some_and(|list| list.iter().filter_map(Value::as_str).any(is_rule)) {
        return Err((item.span(), format!("`{name}` is not deny, ask or allow")));
    }
    let listed = item.as_array_of_tables().into_iter().flatten().map(|table| table as &dyn TableLike);
    for (key, item) in item.as_table_like().into_iter().chain(listed).flat_map(TableLike::iter) {
        if kind_of(key).is_some() && item.is_array() {
            return Err(misplaced(name, key, item));
        }
        refuse_misplaced(key, item)?;
    }
    Ok(())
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
    parse_rule_as(rule, kind, reins_launch::tools()).map(drop).map_err(|problem| {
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
            lists_of(root, *kind).into_iter().for_each(|list| remove(list, rule));
        }
        RuleChange::Add { kind, rule } => {
            check(*kind, rule).map_err(|cause| not_saved(&cause))?;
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

/// For the `allow` list in a project's table.
pub fn apply_to_list(list: &mut Array, change: &RuleChange) -> Result<()> {
    match change {
        RuleChange::Remove { kind: RuleKind::Allow, rule } => remove(list, rule),
        RuleChange::Add { kind: RuleKind::Allow, rule } => {
            check(RuleKind::Allow, rule).map_err(|cause| not_saved(&cause))?;
            if !list.iter().any(|value| value.as_str() == Some(rule.trim())) {
                append(list, rule.trim());
            }
        }
        RuleChange::Add { .. } | RuleChange::Remove { .. } => {
            return Err(not_saved("a project's deny and ask rules go into its .reins/rules.toml"));
        }
    }
    Ok(())
}

fn not_saved(cause: &str) -> Error {
    ErrorCode::Invalid.with(format!("Nothing was saved: {cause}."))
}

/// A comment at the end of a line is stored with whatever comes next, so it is handed on.
fn remove(list: &mut Array, rule: &str) {
    let prefix =
        |value: &Value| value.decor().prefix().and_then(RawString::as_str).unwrap_or_default().to_owned();
    loop {
        let Some(at) = list.iter().position(|value| value.as_str() == Some(rule)) else { return };
        let before = prefix(&list.remove(at));
        let joined = |after: &str| match (before.rfind('\n'), after.find('\n')) {
            (Some(end), Some(start)) => [&before[..end], &after[start..]].concat(),
            _ => before.clone(),
        };
        if let Some(next) = list.get_mut(at) {
            let after = prefix(next);
            next.decor_mut().set_prefix(if before.contains('\n') || !after.contains('\n') {
                joined(&after)
            } else {
                after
            });
        } else if before.contains('\n') {
            let after = list.trailing().as_str().unwrap_or_default();
            let trailing = joined(if after.contains('\n') { after } else { "\n" });
            list.set_trailing(trailing);
        }
    }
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
    list.push_formatted(Value::from(rule).decorated(format!("{}\n{indent}", comment.trim_end()), ""));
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

#[cfg(test)]
mod tests {
    use reins_types::settings::SettingsChange;

    use super::*;
    use crate::settings::{edit, read::read};

    fn changed(text: &str, change: RuleChange) -> String {
        let after = edit(text, &[SettingsChange::Rule { change }]).unwrap();
        read(&after).unwrap();
        after
    }

    #[test]
    fn a_rule_is_added_once_in_the_style_of_its_list() {
        for (before, after) in [
            ("", "[permission]\ndeny = [\n  \"Edit\",\n]\n"),
            ("Deny = [\"Read\"]\n", "Deny = [\"Read\", \"Edit\"]\n"),
            ("deny = ['Edit']\n", "deny = ['Edit']\n"),
            ("deny = [\n\t\"Read\" # why\n]\n", "deny = [\n\t\"Read\", # why\n\t\"Edit\",\n]\n"),
            ("[permissions]\nask = []\n", "[permissions]\nask = []\ndeny = [\n  \"Edit\",\n]\n"),
        ] {
            assert_eq!(
                changed(before, RuleChange::Add { kind: RuleKind::Deny, rule: " Edit ".into() }),
                after
            );
        }
        let change = RuleChange::Add { kind: RuleKind::Deny, rule: "Bash(git".into() };
        assert!(edit("", &[SettingsChange::Rule { change }]).unwrap_err().message.contains("at character"));
    }

    #[test]
    fn removing_a_rule_leaves_the_others_with_their_own_comments() {
        let before =
            "deny = [\n  \"Read\", # r\n  \"Edit\", # e\n  \"Bash\", # b\n]\nask = [\"Read\", \"Edit\"]\n";
        let without = |kind, rule: &str| changed(before, RuleChange::Remove { kind, rule: rule.into() });
        for (rule, mark) in [("Read", 'r'), ("Edit", 'e'), ("Bash", 'b')] {
            assert_eq!(
                without(RuleKind::Deny, rule),
                before.replace(&format!("  \"{rule}\", # {mark}\n"), "")
            );
        }
        assert_eq!(without(RuleKind::Ask, "Read"), before.replace("[\"Read\", ", "["));
        assert_eq!(without(RuleKind::Ask, "Edit"), before.replace(", \"Edit\"]", "]"));
    }

    #[test]
    fn a_projects_own_allow_rules_are_added_read_and_removed() {
        let change = |text: &str, change| {
            edit(text, &[SettingsChange::ProjectRule { project: "/nowhere/shop".into(), change }])
        };
        let add = |kind, rule: &str| RuleChange::Add { kind, rule: rule.into() };
        let remove = || RuleChange::Remove { kind: RuleKind::Allow, rule: "Edit".into() };
        for before in ["", "[projects.'/nowhere/shop/']\r\nmode = 'ask' # mine\r\n"] {
            let after = change(before, add(RuleKind::Allow, "Edit")).unwrap();
            let (settings, warnings) = read(&after).unwrap();
            let allowed = Vec::from_iter(settings.projects.into_values().flat_map(|it| it.allow));
            assert_eq!(
                (allowed, settings.permission, warnings),
                (vec!["Edit".into()], <_>::default(), vec![])
            );
            assert_eq!(change(&after, add(RuleKind::Allow, " Edit ")).unwrap(), after);
            assert_eq!(change(&after, remove()).unwrap(), before);
        }
        assert!(change("", add(RuleKind::Deny, "Edit")).is_err());
        assert!(change("", add(RuleKind::Allow, "Bash(git")).is_err());
        for list in ["allow = ['Bash(git']", "deny = ['Edit']", "alow = ['Bash(ls)']"] {
            assert_eq!(read(&format!("[projects.'/shop']\n{list}\n")).unwrap_err().line, 2, "{list}");
        }
    }

    #[test]
    fn a_list_under_another_heading_breaks_the_file() {
        for heading in ["[permision]", "[agents.claude]", "[permission.claude]", "[[rules]]"] {
            let problem = read(&format!("{heading}\ndeny = [\"Edit\"]\n")).unwrap_err();
            assert_eq!((problem.line, problem.cause.ends_with("under [permission]")), (2, true), "{heading}");
        }
        assert!(read("[agents.mine.flags]\nask = \"--careful\"\n").is_ok());
    }
}
