//! The policy chain. Each part of a call goes down it alone, and the part that stops earliest decides.

mod command;
mod file;
mod indirect;
mod search;

use std::{
    cell::OnceCell,
    collections::{HashMap, HashSet},
};

use reins_types::{
    PermissionMode,
    rules::{Decision, Part, Reason, RuleKind, Verdict, wildcard_matches},
};

use crate::{
    Context, Grants, Operation, Rules,
    analysis::{Access, Certainty, Listing, Meets, ScriptReader, Sweep, Use, searched},
    files::Remembered,
    guards::Places,
    limits::{MAX_PARTS, MAX_PATH_BYTES, MAX_SEARCHED, Stop},
    paths,
    rules::{self, CompiledRule, List},
};

use command::shown;
use file::OwningCommand;
pub use file::is_mention;

pub fn judge(call: &Operation, rules: &[&Rules], grants: &Grants, context: &Context) -> Verdict {
    let context = &Context { files: &Remembered::new(context.files), ..*context };
    let mut judge = Judge {
        rules,
        context,
        places: OnceCell::new(),
        parts: Vec::new(),
        searched: MAX_SEARCHED,
        swept: Vec::new(),
        routes: HashMap::new(),
        script_reader: None,
        leaves_project: false,
    };
    judge.call(call);
    let Judge { mut parts, mut routes, .. } = judge;
    let asks_person = matches!(call, Operation::Question { .. });
    let granted = grants.cover(call, context);
    for (_, by) in &mut parts {
        if granted && rank(by) > rank(&Reason::Grant) {
            *by = Reason::Grant;
        } else if asks_person && by.decision() == Decision::Allow {
            *by = Reason::Mode;
        }
    }
    let mut seen = HashSet::new();
    parts.retain(|(text, by)| seen.insert((text.clone(), rank(by))));
    let by = match parts.iter().map(|(_, by)| by).min_by_key(|by| rank(by)) {
        None | Some(Reason::Harmless) => Reason::Mode,
        Some(by) => by.clone(),
    };
    let part = |(text, by): (String, Reason)| Part {
        via: routes.remove(&text).map(|(_, via)| via),
        text,
        decision: by.decision(),
        by,
    };
    let parts = parts.into_iter().map(part).collect();
    Verdict { decision: by.decision(), by, parts }
}

/// The order of the chain. An allow rule comes last, since it decides only if it holds for every part.
const fn rank(reason: &Reason) -> u8 {
    match reason {
        Reason::Rule { kind: RuleKind::Deny, .. } => 0,
        Reason::Reins { .. } => 1,
        Reason::Grant => 2,
        Reason::Rule { kind: RuleKind::Ask, .. } | Reason::Removed { .. } => 3,
        Reason::TooLarge { .. } => 4,
        Reason::Unreadable { .. } => 5,
        Reason::MayMatch { .. } => 6,
        Reason::Guard { .. } => 7,
        Reason::Mode => 8,
        Reason::Rule { kind: RuleKind::Allow, .. } => 9,
        Reason::Harmless => 10,
    }
}

struct Judge<'a> {
    rules: &'a [&'a Rules],
    context: &'a Context<'a>,
    /// Resolved only for a call that touches a file.
    places: OnceCell<Places<'a>>,
    parts: Vec<(String, Reason)>,
    /// How many more folder entries its searches may look at.
    searched: usize,
    swept: Vec<Sweep>,
    /// For the text of a part that was reached through aliases or scripts: its own text, and the way to it.
    routes: HashMap<String, (String, String)>,
    script_reader: Option<ScriptReader<'a>>,
    /// Some of the command runs in another repository, so one project's rules do not allow it.
    leaves_project: bool,
}

impl<'a> Judge<'a> {
    fn places(&self) -> &Places<'a> {
        self.places.get_or_init(|| Places::new(self.context))
    }

    fn entries<T: 'a>(
        &self,
        kind: RuleKind,
        of: fn(&List) -> &Vec<CompiledRule<T>>,
    ) -> impl Iterator<Item = &'a CompiledRule<T>> + use<'a, T> {
        self.rules.iter().flat_map(move |rules| of(rules.list(kind)))
    }

    const fn guards_apply(&self) -> bool {
        match self.context.mode {
            PermissionMode::Ask | PermissionMode::AcceptEdits | PermissionMode::Auto => true,
            PermissionMode::Bypass => false,
        }
    }

    /// The first rule that names this tool.
    fn by_name(&self, name: &str, subject: Option<&str>) -> Option<Reason> {
        let (name, subject) =
            (name.to_lowercase(), subject.map(|subject| subject.trim_start_matches('/').to_lowercase()));
        let fits = |entry: &&CompiledRule<(String, Option<String>)>| {
            let (tool, wanted) = &entry.pattern;
            wildcard_matches(tool, &name)
                && wanted
                    .as_ref()
                    .is_none_or(|wanted| subject.as_ref().is_some_and(|own| wildcard_matches(wanted, own)))
        };
        RuleKind::ALL
            .into_iter()
            .find_map(|kind| self.entries(kind, |list| &list.tools).find(fits))
            .map(CompiledRule::matched)
    }

    fn call(&mut self, call: &Operation) {
        // A name with a wildcard, such as `*`, also covers the tools that have rules of their own.
        let family = match call {
            Operation::Command { .. } => Some("Bash"),
            Operation::Read { .. } => Some("Read"),
            Operation::Edit { .. } => Some("Edit"),
            Operation::Fetch { .. } => Some("WebFetch"),
            Operation::Unreadable { tool, .. } => Some(tool.as_str()),
            Operation::Search { .. }
            | Operation::List { .. }
            | Operation::Other { .. }
            | Operation::Question { .. }
            | Operation::Tool { .. } => None,
        };
        self.parts.extend(family.and_then(|name| Some((name.into(), self.by_name(name, None)?))));
        match call {
            Operation::Command { command } => self.command(command),
            Operation::Read { paths } => self.files(paths, Use::Read),
            Operation::Edit { paths } => self.files(paths, Use::Write),
            Operation::List { path } => self.files(std::slice::from_ref(path), Use::List),
            Operation::Search { path, filter, lines } => {
                self.files(std::slice::from_ref(path), Use::Read);
                let folder = paths::absolute(path, self.context.cwd, self.context.home);
                for path in searched(&folder, filter.as_deref().unwrap_or("")) {
                    self.file(
                        &Access { path, kind: Use::Read, deep: false, needs_rule: false, varies: true },
                        OwningCommand::Other,
                    );
                }
                if let Some(search) = lines.clone() {
                    let listing = Listing { folder, from: self.context.cwd.into(), search };
                    let (certainty, meets) = (Certainty::Sure, Meets::RulesAndGuards);
                    self.sweep(&Sweep { listing, kind: Use::Read, certainty, meets });
                }
            }
            Operation::Fetch { url } => self.fetch(url),
            Operation::Other { name } | Operation::Question { name } => {
                self.parts.push((name.clone(), self.by_name(name, None).unwrap_or(Reason::Mode)))
            }
            Operation::Tool { name, subject, effects, only_effects } => {
                let own = self.by_name(name, subject.as_deref()).or((!only_effects).then_some(Reason::Mode));
                let start = self.parts.len();
                effects.iter().for_each(|effect| self.call(effect));
                if let Some(own) = own {
                    let undecided = self.parts[start..].iter_mut().filter(|(_, by)| *by == Reason::Mode);
                    undecided.for_each(|(_, by)| *by = own.clone());
                    self.parts.insert(
                        start,
                        (subject.as_ref().map_or(name.clone(), |subject| format!("{name} {subject}")), own),
                    );
                }
            }
            Operation::Unreadable { tool, why } => {
                self.parts.push((tool.clone(), Reason::Unreadable { why: why.clone() }))
            }
        }
    }

    fn files(&mut self, paths: &[String], kind: Use) {
        if paths.len() > MAX_PARTS {
            return self.parts.push((format!("{} files", paths.len()), Stop::Parts.into()));
        }
        // An agent may trim the path that it is given.
        for path in paths
            .iter()
            .flat_map(|path| [Some(path.as_str()), Some(path.trim()).filter(|trimmed| trimmed != path)])
            .flatten()
        {
            if path.len() > MAX_PATH_BYTES || path.contains('\0') {
                self.parts.push((shown(path), Stop::Syntax("it is not a path").into()));
                continue;
            }
            let path = paths::absolute(path, self.context.cwd, self.context.home);
            self.file(
                &Access { path, kind, deep: false, needs_rule: true, varies: false },
                OwningCommand::Other,
            );
        }
    }

    fn fetch(&mut self, url: &str) {
        let host = rules::host(url);
        let by = RuleKind::ALL.into_iter().find_map(|kind| {
            let entries = || self.entries(kind, |list| &list.fetches);
            let fits =
                |domain: &String| host.as_ref().is_some_and(|host| rules::domain_matches(domain, host));
            let matched =
                entries().find(|entry| entry.pattern.as_ref().is_none_or(fits)).map(CompiledRule::matched);
            matched.or_else(|| {
                entries()
                    .next()
                    .filter(|_| host.is_none() && kind != RuleKind::Allow)
                    .map(CompiledRule::may_match)
            })
        });
        self.parts.push((format!("Fetch {}", shown(url)), by.unwrap_or(Reason::Mode)));
    }
}
