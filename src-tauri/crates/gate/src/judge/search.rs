//! Judges a search or a copy of a folder as an access to each covered file that it would reach. A search that finds
//! nothing in them has no reason to ask.

use reins_types::rules::{Decision, Reason, RuleKind};

use super::Judge;
use super::file::OwningCommand;
use crate::{
    Search,
    analysis::{Access, Certainty, Listing, Meets, Sweep, Use},
    limits::Stop,
    paths::{self, Place},
    rules::PathRule,
    search::PASSED_OVER,
};

/// How much of the covered files is read. Past this they count as found in.
const MAX_BYTES: u64 = 1 << 20;

impl Judge<'_> {
    pub(super) fn sweep(&mut self, sweep: &Sweep) {
        let (files, Listing { folder, from, search }) = (self.context.files, &sweep.listing);
        // The monitor does not judge the files that git opens.
        if sweep.kind == Use::Read && self.context.is_monitored && !search.tracked {
            return;
        }
        let folder = paths::resolve(folder, files);
        let strict = [RuleKind::Deny, RuleKind::Ask].map(|kind| self.path_rules(kind, sweep.kind));
        let rules = strict.into_iter().flatten().map(|entry| entry.pattern.as_ref());
        let rules = Vec::from_iter(
            rules.filter(|rule| rule.is_none_or(|rule| rule.may_reach(&folder, self.places()))),
        );
        let meets_guards = sweep.meets == Meets::RulesAndGuards
            && (self.guards_apply() || self.context.own.iter().any(|own| own.starts_with(&folder)));
        if rules.is_empty() && !meets_guards || files.entry(&folder).is_none() || self.swept.contains(sweep) {
            return;
        }
        self.swept.push(sweep.clone());
        let is_ruled = |name: &&str| rules.iter().flatten().any(|rule: &&PathRule| rule.spells(name));
        let entered = PASSED_OVER.split(' ').filter(is_ruled).map(String::from).collect();
        let search = Search { entered, ..search.clone() };

        let (matcher, mut left, mut asks) = (search.matcher(), MAX_BYTES, false);
        for path in files.searched(&folder, &paths::resolve(from, files), &search, &mut self.searched) {
            let place = if search.follows_links {
                Place::new(&path, files)
            } else {
                Place { named: path.clone(), real: path.clone() }
            };
            let access = Access { path, kind: sweep.kind, deep: false, needs_rule: false, varies: true };
            let by = match self.decide(&access, &place, OwningCommand::Other) {
                Some(Reason::Guard { .. }) if !meets_guards => continue,
                Some(Reason::Rule { text, kind: kind @ RuleKind::Deny, scope })
                    if sweep.certainty == Certainty::AtMost =>
                {
                    Reason::MayMatch { text, kind, scope }
                }
                Some(by) => by,
                None => continue,
            };
            let denies = by.decision() == Decision::Deny;
            if !denies && (asks || by.decision() != Decision::Ask) {
                continue;
            }
            let text = files.bytes(&place.real, if matcher.is_some() { left } else { 0 });
            left = left.saturating_sub(text.as_ref().map_or(0, |text| text.len() as u64));
            if matcher.as_ref().zip(text).is_none_or(|(matcher, text)| matcher.is_match(&text)) {
                self.parts.push((self.caption(sweep.kind, &place.real), by));
                asks = true;
                if denies {
                    return;
                }
            }
        }
        if self.searched == 0 && !asks {
            self.parts.push((self.caption(sweep.kind, &folder), Stop::Searched.into()));
        }
    }
}
