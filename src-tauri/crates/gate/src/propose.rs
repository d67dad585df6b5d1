//! The narrowest useful allow rules for a call. Each proposal is tried before it is offered.

use std::{collections::HashSet, path::Path};

use reins_types::{
    PermissionMode,
    rules::{Decision, RuleLists, RuleScope},
};

use crate::{
    Context, Grants, Operation, Rules,
    analysis::{self, Action, Arg, Need, Run, Use, among},
    glob,
    guards::Places,
    judge,
    paths::{self, Place},
    rules,
    shell::quote,
};

/// More rules than this are no longer a choice that a person can check at a glance.
const MAX_PROPOSED: usize = 8;

/// What is safe to allow with any further words: programs, each with its subcommands if it has them.
const WIDENED: &[(&str, &str)] = &[
    ("cargo", "test build check clippy fmt doc bench tree metadata nextest"),
    ("git", "status diff log show add commit fetch blame rev-parse ls-files grep describe"),
    ("go", "test build vet fmt list"),
    ("npm pnpm yarn bun", "test ls list outdated"),
    ("dotnet swift mvn gradle ./gradlew ./mvnw mix deno zig", "test build"),
    ("docker podman", "ps images logs"),
    ("ls cat head tail wc grep rg find echo printf pwd which stat du df sort cut tr diff jq sleep", ""),
    ("pytest tsc eslint vitest jest mypy ruff rspec", ""),
];
/// These take a name that says what runs, so the rule keeps one more word.
const NAMED: &[(&str, &str)] = &[("npm pnpm yarn bun", "run"), ("make just", "")];

/// Whether a rule for a command may end in a wildcard.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Breadth {
    Widened,
    Exact,
}

/// Empty if no rule can allow the call. An ask or deny rule that already matches it would still win.
pub fn propose_rules(call: &Operation, context: &Context) -> Vec<String> {
    let context = &Context { mode: PermissionMode::Ask, ..*context };
    let places = Places::new(context);
    // A wildcard does not reach a guarded file, so such a command is spelt out in full.
    let attempt = |breadth| tried(candidates(call, breadth, context, &places), call, context);
    attempt(Breadth::Widened).or_else(|| attempt(Breadth::Exact)).unwrap_or_default()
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
        Operation::Edit { paths } => paths.iter().flat_map(|path| given("Edit", path)).collect(),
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

fn command_rule(run: &Run, breadth: Breadth) -> String {
    let words = run.words();
    let text = |at: usize| words.get(at).map_or("", |word| word.text.as_str());
    let length = |table: &[(&str, &str)]| {
        table.iter().filter(|(programs, _)| among(programs, text(0))).find_map(|(_, subcommands)| {
            match *subcommands {
                "" => Some(1),
                _ => among(subcommands, text(1)).then_some(2),
            }
        })
    };
    let named = length(NAMED).filter(|at| text(*at).starts_with(char::is_alphanumeric)).map(|at| at + 1);
    let kept = length(WIDENED)
        .or(named)
        .filter(|kept| breadth == Breadth::Widened && words[*kept..].iter().all(|word| word.pinned == 0));
    let spelt = Vec::from_iter(words[..kept.unwrap_or(words.len())].iter().map(literal)).join(" ");
    format!("Bash({spelt}{})", if kept.is_some() { " *" } else { "" })
}

fn literal(word: &Arg) -> String {
    quote(&word.text.replace('\\', "\\\\").replace('*', "\\*"))
}
