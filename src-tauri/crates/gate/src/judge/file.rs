//! Sends one file access down the chain.

use std::path::{Path, PathBuf};

use reins_types::rules::{Guard, Part, Reason, RuleKind};

use super::{Judge, shown};
use crate::{
    Entry,
    analysis::{Access, Use},
    guards::{Depth, Hit},
    paths::{self, Place},
    rules::{CompiledRule, PathRule, Target},
};

type PathEntry = CompiledRule<Option<PathRule>>;

/// The caption of a path that is only among the arguments of a program that is not known.
const MENTION: &str = "Use";

/// Whether an allow rule spells out, with no wildcard, the command that an access belongs to.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum OwningCommand {
    SpeltOut,
    Other,
}

pub fn is_mention(part: &Part) -> bool {
    part.text.split(' ').next() == Some(MENTION)
}

impl<'a> Judge<'a> {
    pub(super) fn path_rules(
        &self,
        kind: RuleKind,
        access: Use,
    ) -> impl Iterator<Item = &'a PathEntry> + use<'a> {
        self.entries(kind, if access == Use::Write { |list| &list.edits } else { |list| &list.reads })
    }

    pub(super) fn file(&mut self, access: &Access, command: OwningCommand) {
        let place = Place::new(&access.path, self.context.files);
        let Some(by) = self.decide(access, &place, command) else { return };
        self.parts.push((self.caption(access.kind, &place.real), by));
    }

    pub(super) fn caption(&self, kind: Use, path: &Path) -> String {
        let verb = match kind {
            Use::List => "List",
            Use::Read => "Read",
            Use::Write => "Edit",
            Use::Named => MENTION,
        };
        format!("{verb} {}", self.short(path))
    }

    /// `None` if the access has nothing to add to its command's own verdict.
    pub(super) fn decide(&self, access: &Access, place: &Place, command: OwningCommand) -> Option<Reason> {
        let places = self.places();
        let deep = access.deep && self.context.files.entry(&place.real) == Some(Entry::Folder);
        let depth = if deep { Depth::WithContents } else { Depth::Itself };
        // A program may also tidy the path first, and only then follow links.
        let tidied = access
            .path
            .iter()
            .any(|name| name == "..")
            .then(|| paths::resolve(&place.named, self.context.files));
        let spellings = || place.spellings().chain(tidied.as_deref());
        let within = if deep { self.ruled_within(&place.real) } else { Vec::new() };
        let caught = |kind| {
            let mut paths = spellings().chain(within.iter().map(PathBuf::as_path));
            paths.find_map(|path| self.catching(kind, access.kind, path)).map(CompiledRule::matched)
        };
        let denied = caught(RuleKind::Deny);
        if denied.is_some() {
            return denied;
        }
        if let Some(path) = spellings().find(|path| places.is_own(path, access.kind, depth)) {
            return Some(Reason::Reins { path: self.short(path) });
        }
        if let Some(by) = caught(RuleKind::Ask) {
            return Some(by);
        }
        let mut lifted_by = None;
        for path in spellings() {
            for hit in places.guards(path, access.kind, depth) {
                match self.lifting(&hit, path, access.kind) {
                    Some(entry) => lifted_by = Some(entry),
                    None if command == OwningCommand::SpeltOut && !deep && !access.varies => {}
                    None if self.guards_apply() => {
                        return Some(Reason::Guard { guard: hit.guard, path: self.short(path) });
                    }
                    None => {}
                }
            }
        }
        if !access.needs_rule {
            return Some(lifted_by.map_or(Reason::Harmless, CompiledRule::matched))
                .filter(|_| access.kind != Use::Named || lifted_by.is_some());
        }
        let allowed = self.allowing_path(place, access.kind).filter(|_| !access.varies);
        let allowed = allowed.filter(|_| tidied.as_ref().is_none_or(|tidied| *tidied == place.real));
        Some(allowed.map_or(Reason::Mode, CompiledRule::matched))
    }

    fn catching(&self, kind: RuleKind, access: Use, path: &Path) -> Option<&'a PathEntry> {
        let mut entries = self.path_rules(kind, access).peekable();
        entries.peek()?;
        let target = Target::new(path, self.places(), kind);
        entries.find(|entry| entry.pattern.as_ref().is_none_or(|rule| rule.matches(&target, self.places())))
    }

    /// What exists within `folder` that a rule against changes names. Unlike a sweep, this finds empty folders.
    fn ruled_within(&self, folder: &Path) -> Vec<PathBuf> {
        let rules =
            self.path_rules(RuleKind::Deny, Use::Write).chain(self.path_rules(RuleKind::Ask, Use::Write));
        let named = rules.filter_map(|entry| Some(entry.pattern.as_ref()?.stem(self.places())));
        named.filter(|path| path.starts_with(folder) && self.context.files.entry(path).is_some()).collect()
    }

    /// The allow rule that names a guarded path, or has no pattern at all.
    fn lifting(&self, hit: &Hit, path: &Path, kind: Use) -> Option<&'a PathEntry> {
        let target = Target::new(path, self.places(), RuleKind::Allow);
        let named = Place::new(path, self.context.files);
        let lifts = |entry: &&PathEntry| {
            let names = |rule: &PathRule| {
                rule.spells(&hit.name)
                    && (rule.matches(&target, self.places()) || self.leads_to(rule, &named))
            };
            entry.pattern.as_ref().is_none_or(names)
        };
        let access = if hit.guard == Guard::AgentConfig { Use::Write } else { kind };
        let either = self.path_rules(RuleKind::Allow, Use::Write).filter(|_| kind == Use::Named);
        self.path_rules(RuleKind::Allow, access).chain(either).find(lifts)
    }

    fn allowing_path(&self, place: &Place, access: Use) -> Option<&'a PathEntry> {
        let target = Target::new(&place.real, self.places(), RuleKind::Allow);
        let covers = |rule: &PathRule| {
            rule.matches(&target, self.places()) || place.named != place.real && self.leads_to(rule, place)
        };
        self.path_rules(RuleKind::Allow, access).find(|entry| entry.pattern.as_ref().is_none_or(covers))
    }

    /// Whether the rule matches the path as named, and the only links on the way are in the rule's own stem.
    fn leads_to(&self, rule: &PathRule, place: &Place) -> bool {
        rule.is_outside()
            && rule.matches(&Target::new(&place.named, self.places(), RuleKind::Allow), self.places())
            && place.real.starts_with(paths::resolve(&rule.stem(self.places()), self.context.files))
    }

    /// A path as a person would write it.
    pub(super) fn short(&self, path: &Path) -> String {
        let places = self.places();
        shown(&match (places.workspace.holds(path), places.home.holds(path)) {
            (Some(rest), _) if rest.as_os_str().is_empty() => ".".into(),
            (Some(rest), _) => rest.display().to_string(),
            (None, Some(rest)) => Path::new("~").join(rest).display().to_string(),
            (None, None) => path.display().to_string(),
        })
    }
}
