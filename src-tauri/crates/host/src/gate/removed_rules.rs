//! Handles a project's deny or ask rule that disappears during a session, as after a change of branch. The session
//! remembers each rule that it has had, and a missing one asks until the person allows a call against it.

use std::{collections::BTreeSet, sync::Arc};

use super::Gate;
use crate::policy::Policy;

impl Gate {
    /// For a process that has just started. A new worker also has what its parent remembers of their project.
    pub(super) fn note_first_rules(&self) {
        let record = self.record.stored();
        let parent = record.session.parent.filter(|_| record.known_rules.is_empty());
        let parent = parent.and_then(|id| self.context.records.db.session(&id).ok());
        let inherited = parent.filter(|parent| parent.session.project == record.session.project);
        let current = self.context.policies.at(&record.session.folder, Arc::default()).restrictions();
        self.change_known_rules(|known| {
            known.extend(inherited.into_iter().flat_map(|it| it.known_rules).chain(current))
        });
    }

    /// Adds the remembered rules that are now missing to the policy, as ask rules, and remembers any new ones.
    pub(super) fn recall_rules(&self, policy: &mut Policy) {
        let (known, current) = (self.record.stored().known_rules, policy.restrictions());
        policy.ask_for_removed(known.difference(&current).cloned().collect());
        if !current.is_subset(&known) {
            self.change_known_rules(|known| known.extend(current));
        }
    }

    /// For a rule that the person has removed in Reins, or has allowed a call against. It has no effect on a rule
    /// that still holds.
    pub fn forget_rule(&self, rule: &str) {
        if self.record.stored().known_rules.contains(rule) && !self.policy().restrictions().contains(rule) {
            self.change_known_rules(|known| known.retain(|it| it != rule));
        }
    }

    fn change_known_rules(&self, change: impl FnOnce(&mut BTreeSet<String>)) {
        self.record.warn(self.record.observe(|stored, _| change(&mut stored.known_rules)));
    }
}
