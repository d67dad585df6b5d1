//! One scope's rules, sorted by what they are about and ready to match.

mod command;
mod path;
mod subject;

use std::path::Path;

use reins_types::rules::{
    Reason, Rule, RuleKind, RuleLists, RuleProblem, RuleScope, ToolNames, parse_rule_as, wildcard_matches,
};

pub(crate) use command::CommandRule;
pub use path::stem;
pub(crate) use path::{PathRule, Target};
pub(crate) use subject::Subject;

/// A malformed rule, and where it is.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{} rule {}, {text:?}, at character {}: {problem}", kind.value(), index + 1, problem.start + 1)]
pub struct BadRule {
    pub kind: RuleKind,
    /// Its place in its list, from zero.
    pub index: usize,
    pub text: String,
    pub problem: RuleProblem,
}

#[derive(Debug, Default)]
pub struct Rules {
    deny: List,
    ask: List,
    allow: List,
}

#[derive(Debug, Default)]
pub(crate) struct List {
    pub commands: Vec<CompiledRule<Option<CommandRule>>>,
    pub reads: Vec<CompiledRule<Option<PathRule>>>,
    pub edits: Vec<CompiledRule<Option<PathRule>>>,
    pub fetches: Vec<CompiledRule<Option<String>>>,
    /// A tool's name and subject.
    pub tools: Vec<CompiledRule<(String, Option<String>)>>,
}

#[derive(Debug)]
pub(crate) struct CompiledRule<T> {
    pub pattern: T,
    text: Box<str>,
    kind: RuleKind,
    scope: RuleScope,
}

impl<T> CompiledRule<T> {
    pub const fn is_for_one_project(&self) -> bool {
        match self.scope {
            RuleScope::Local | RuleScope::Project => true,
            RuleScope::User => false,
        }
    }

    pub fn matched(&self) -> Reason {
        Reason::Rule { text: self.text.to_string(), kind: self.kind, scope: self.scope }
    }

    pub fn may_match(&self) -> Reason {
        Reason::MayMatch { text: self.text.to_string(), kind: self.kind, scope: self.scope }
    }
}

impl Rules {
    /// Fails on the first malformed rule: a list with a rule left out is not the list that was meant.
    /// For a project that is not trusted, pass its lists without `allow`.
    pub fn compile(lists: &RuleLists, scope: RuleScope, tools: &[ToolNames]) -> Result<Self, BadRule> {
        let list = |kind| {
            let mut list = List::default();
            for (index, text) in lists.list(kind).iter().enumerate() {
                let rule = parse_rule_as(text, kind, tools).map_err(|problem| BadRule {
                    kind,
                    index,
                    text: text.clone(),
                    problem,
                })?;
                list.add(rule, text.trim().into(), kind, scope);
            }
            Ok(list)
        };
        Ok(Self { deny: list(RuleKind::Deny)?, ask: list(RuleKind::Ask)?, allow: list(RuleKind::Allow)? })
    }

    /// For rules that belong to `folder`, where the workspace may be a folder further down. The paths of deny and ask
    /// rules then start in both, and those of allow rules in `folder` alone.
    pub fn starting_in(mut self, folder: &Path) -> Self {
        let lists = [&mut self.deny, &mut self.ask, &mut self.allow].into_iter();
        let entries = lists.flat_map(|list| list.reads.iter_mut().chain(&mut list.edits));
        entries.filter_map(|entry| entry.pattern.as_mut()).for_each(|rule| rule.base = Some(folder.into()));
        self
    }

    pub(crate) const fn list(&self, kind: RuleKind) -> &List {
        match kind {
            RuleKind::Deny => &self.deny,
            RuleKind::Ask => &self.ask,
            RuleKind::Allow => &self.allow,
        }
    }
}

impl List {
    fn add(&mut self, rule: Rule, text: Box<str>, kind: RuleKind, scope: RuleScope) {
        let path = |pattern: Option<_>| pattern.map(|pattern| PathRule::new(pattern, kind));
        match rule {
            Rule::Command(pattern) => {
                let pattern = pattern.map(|pattern| CommandRule::new(pattern, kind));
                self.commands.push(CompiledRule { pattern, text, kind, scope });
            }
            Rule::Read(pattern) => {
                self.reads.push(CompiledRule { pattern: path(pattern), text, kind, scope })
            }
            Rule::Edit(pattern) => {
                self.edits.push(CompiledRule { pattern: path(pattern), text, kind, scope })
            }
            Rule::Fetch(pattern) => self.fetches.push(CompiledRule { pattern, text, kind, scope }),
            Rule::Tool { name, subject } => {
                self.tools.push(CompiledRule { pattern: (name, subject), text, kind, scope })
            }
        }
    }
}

/// The host of a URL, if no client could read it as another.
pub(crate) fn host(url: &str) -> Option<String> {
    let (scheme, rest) = url.trim().split_once("://")?;
    let authority = rest.split(['/', '?', '#']).next()?;
    let (user, address) = authority.rsplit_once('@').unwrap_or(("", authority));
    let (host, port) = address.split_once(':').unwrap_or((address, ""));
    let host = host.strip_suffix('.').unwrap_or(host).to_ascii_lowercase();
    let plain = |text: &str, more: &str| text.chars().all(|c| c.is_ascii_alphanumeric() || more.contains(c));
    // A name that ends in a number is an address, which has many spellings.
    let numeric = host.rsplit('.').next()?.starts_with(|c: char| c.is_ascii_digit());
    let is_plain = plain(scheme, "") && plain(user, "-_.:%") && plain(&host, "-_.") && plain(port, "");
    (is_plain && !host.is_empty() && (!numeric || host.parse::<std::net::Ipv4Addr>().is_ok())).then_some(host)
}

/// A leading `*.` stands for any subdomain; any other `*` stays between two dots.
pub(crate) fn domain_matches(pattern: &str, host: &str) -> bool {
    let (any_subdomain, pattern) = pattern.strip_prefix("*.").map_or((false, pattern), |rest| (true, rest));
    let mut labels = host.rsplit('.');
    pattern.rsplit('.').all(|wanted| labels.next().is_some_and(|label| wildcard_matches(wanted, label)))
        && labels.next().is_some() == any_subdomain
}
