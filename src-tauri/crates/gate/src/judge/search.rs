//! Judges a search as a read of the covered files whose lines it would print. One that finds nothing in them has
//! no reason to ask.

use std::path::Path;

use reins_types::rules::{Decision, RuleKind};

use super::Judge;
use crate::{
    Entry, Search,
    analysis::{Access, Use},
    paths::{self, Place},
};

/// How much of the covered files is read. Past this they count as found in.
const MAX_BYTES: u64 = 1 << 20;

impl Judge<'_> {
    pub(super) fn search(&mut self, folder: &Path, from: &Path, search: &Search) {
        let files = self.context.files;
        let folder = paths::resolve(folder, files);
        if files.entry(&folder) != Some(Entry::Folder) || !self.may_cover(&folder) {
            return;
        }
        let (matcher, mut left, mut asks) = (search.matcher(), MAX_BYTES, false);
        for path in files.searched(&folder, &paths::resolve(from, files), search, &mut self.searched) {
            let place = if search.follows_links {
                Place::new(&path, files)
            } else {
                Place { named: path.clone(), real: path.clone() }
            };
            let access = Access { path, kind: Use::Read, reach: None, needs_rule: false, varies: true };
            let Some(by) = self.decide(&access, &place, false) else { continue };
            let denies = by.decision() == Decision::Deny;
            if !denies && (asks || by.decision() != Decision::Ask) {
                continue;
            }
            let text = files.bytes(&place.real, left);
            left = left.saturating_sub(text.as_ref().map_or(0, |text| text.len() as u64));
            if matcher.as_ref().zip(text).is_none_or(|(matcher, text)| matcher.is_match(&text)) {
                self.parts.push((format!("Read {}", self.short(&place.real)), by));
                asks = true;
                if denies {
                    return;
                }
            }
        }
    }

    fn may_cover(&self, folder: &Path) -> bool {
        self.guards_apply()
            || [RuleKind::Deny, RuleKind::Ask]
                .iter()
                .any(|kind| self.path_rules(*kind, false).next().is_some())
            || self.context.own.iter().any(|own| own.starts_with(folder))
    }
}
