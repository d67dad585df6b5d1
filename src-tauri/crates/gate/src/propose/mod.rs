//! The allow rules that a person would write for a call. Each proposal is tried before it is offered.

mod widen;

use std::{collections::HashSet, path::Path};

use reins_types::{
    PermissionMode,
    rules::{Decision, RuleLists, RuleScope},
};

use crate::{
    Context, Grants, Operation, Rules,
    analysis::{self, Action, Arg, Need, Run, Use},
    glob,
    guards::{Depth, Places},
    judge,
    paths::{self, Place},
    rules,
    shell::quote,
};

/// More rules than this are no longer a choice that a person can check at a glance.
const MAX_PROPOSED: usize = 8;

/// Whether a rule may end in a wildcard.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Breadth {
    Widened,
    Exact,
}

/// Empty if no rule can allow the call. An ask or deny rule that already matches it would still win.
pub fn propose_rules(call: &Operation, context: &Context) -> Vec<String> {
    let context = &Context { mode: PermissionMode::Ask, ..*context };
    let places = Places::new(context);
    let wide = candidates(call, Breadth::Widened, context, &places);
    if let Some(rules) = tried(wide.clone(), call, context) {
        return rules;
    }
    // A wildcard does not reach a guarded file, so that part is spelt out in full, and the others need not be.
    let mut rules = candidates(call, Breadth::Exact, context, &places);
    let Some(mut best) = tried(rules.clone(), call, context) else { return Vec::new() };
    for (at, wider) in wide.into_iter().enumerate().take(MAX_PROPOSED) {
        if rules[at] != wider {
            let exact = std::mem::replace(&mut rules[at], wider);
            match tried(rules.clone(), call, context) {
                Some(better) => best = better,
                None => rules[at] = exact,
            }
        }
    }
    best
}

/// Those of the rules that the call needs, if they allow it.
fn tried(mut rules: Vec<String>, call: &Operation, context: &Context) -> Option<Vec<String>> {
    let allows = |allow: &[String]| {
        let rules = Rules::compile(
            &RuleLists { allow: allow.into(), ..RuleLists::default() },
            RuleScope::User,
            &context.agents.tools,
        );
        rules.is_ok_and(|rules| {
            judge(call, &[&rules], &Grants::default(), context).decision == Decision::Allow
        })
    };
    let mut seen = HashSet::new();
    rules.retain(|rule| seen.insert(rule.clone()));
    if rules.len() > MAX_PROPOSED || !allows(&rules) {
        return None;
    }
    for at in (0..rules.len()).rev() {
        let rule = rules.remove(at);
        if !allows(&rules) {
            rules.insert(at, rule);
        }
    }
    Some(rules)
}

/// Both breadths give as many rules, in the same order.
fn candidates(call: &Operation, breadth: Breadth, context: &Context, places: &Places) -> Vec<String> {
    let file = |tool: &str, path: &Path| {
        let place = Place::new(path, context.files);
        Vec::from_iter(place.spellings().map(|path| format!("{tool}({})", pattern(path, places))))
    };
    let given = |tool: &str, path: &String| file(tool, &paths::absolute(path, context.cwd, context.home));
    match call {
        Operation::Command { command } => {
            let rules =
                with_aliases(analysis::analyse(command, context)).into_iter().flat_map(
                    |action| match action {
                        Action::Run(run) if run.need == Need::Rule => vec![command_rule(&run, breadth)],
                        Action::File(access, _) if access.needs_rule => {
                            file(if access.kind == Use::Write { "Edit" } else { "Read" }, &access.path)
                        }
                        Action::Run(_)
                        | Action::File(..)
                        | Action::Enter(_)
                        | Action::Alias(_)
                        | Action::Scripts(_)
                        | Action::Sweep(_)
                        | Action::Stash { .. }
                        | Action::Syntax(_)
                        | Action::Unreadable(_) => Vec::new(),
                    },
                );
            rules.collect()
        }
        Operation::Read { paths } => paths.iter().flat_map(|path| given("Read", path)).collect(),
        Operation::Edit { paths } => {
            let rules = |path: &String| {
                let place = Place::new(&paths::absolute(path, context.cwd, context.home), context.files);
                Vec::from_iter(place.spellings().map(|path| edit_rule(path, breadth, places)))
            };
            paths.iter().flat_map(rules).collect()
        }
        Operation::List { path } | Operation::Search { path, .. } => given("Read", path),
        Operation::Fetch { url } => {
            Vec::from_iter(rules::host(url).map(|host| format!("WebFetch(domain:{host})")))
        }
        Operation::Other { name } => Vec::from_iter((!name.contains('*')).then(|| name.clone())),
        Operation::Tool { name, subject, effects, only_effects } => {
            let own = subject.as_ref().map_or(name.clone(), |subject| format!("{name}({subject})"));
            let own = (!only_effects && !own.contains('*')).then_some(own);
            own.into_iter()
                .chain(effects.iter().flat_map(|effect| candidates(effect, breadth, context, places)))
                .collect()
        }
        Operation::Question { .. } | Operation::Unreadable { .. } => Vec::new(),
    }
}

/// Adds what an alias does, where it has taken a program's name and so no rule can name it.
fn with_aliases(actions: Vec<Action>) -> Vec<Action> {
    let opened = |action| match action {
        Action::Alias(alias) if alias.named.is_none() => with_aliases(alias.actions),
        action => vec![action],
    };
    actions.into_iter().flat_map(opened).collect()
}

fn pattern(path: &Path, places: &Places) -> String {
    let (start, rest) =
        match (path.strip_prefix(&places.workspace.real), path.strip_prefix(&places.home.real)) {
            (Ok(rest), _) => ("./", rest),
            (_, Ok(rest)) => ("~/", rest),
            _ => ("//", path),
        };
    start.to_owned() + &Vec::from_iter(paths::names(rest).iter().map(|name| glob::escape(name))).join("/")
}

/// Widened, it names the file's folder: one below the top of the workspace that is neither hidden nor guarded, since
/// a rule that spells out a guarded folder lifts its guard.
fn edit_rule(file: &Path, breadth: Breadth, places: &Places) -> String {
    let is_ordinary = |folder: &&Path| {
        let names = folder.strip_prefix(&places.workspace.real).map(paths::names).unwrap_or_default();
        !names.is_empty()
            && !names.iter().any(|name| name.starts_with('.'))
            && places.guards(file, Use::Write, Depth::Itself).into_iter().next().is_none()
    };
    match file.parent().filter(|_| breadth == Breadth::Widened).filter(is_ordinary) {
        Some(folder) => format!("Edit({}/**)", pattern(folder, places)),
        None => format!("Edit({})", pattern(file, places)),
    }
}

fn command_rule(run: &Run, breadth: Breadth) -> String {
    let words = run.words();
    let kept = widen::kept(&Vec::from_iter(words.iter().map(|word| word.text.as_str())))
        .filter(|kept| breadth == Breadth::Widened && words[*kept..].iter().all(|word| word.pinned == 0));
    let spelt = Vec::from_iter(words[..kept.unwrap_or(words.len())].iter().map(literal)).join(" ");
    format!("Bash({spelt}{})", if kept.is_some() { " *" } else { "" })
}

fn literal(word: &Arg) -> String {
    quote(&word.text.replace('\\', "\\\\").replace('*', "\\*"))
}
