//! The policy, in the form in which a session's monitor is sent it.

use std::{path::PathBuf, sync::Arc};

use reins_gate::{Grants, ToolCall};
use reins_monitor::{Duty, RuleSet, Stamp};
use reins_types::{
    PermissionMode,
    monitor::Habits,
    rules::{Decision, Reason, RuleLists, RuleScope},
};

use super::{Policies, Policy, walks::DiskView};

impl Policies {
    /// Every file that has rules for this folder or may come to, as it is now.
    pub fn stamps(&self, folder: &str) -> Vec<Stamp> {
        [self.profile.settings()]
            .into_iter()
            .chain(self.rule_files.candidates(folder))
            .map(Stamp::of)
            .collect()
    }
}

impl Policy {
    /// It leaves out the rules in an agent's own settings. Those were written for its tools, and a `Read(.env)` there
    /// must not stop the project's tests.
    pub fn for_monitor(
        &self,
        mode: PermissionMode,
        duty: Duty,
        habits: Habits,
        rule_files: Vec<Stamp>,
    ) -> reins_monitor::Policy {
        // While a file of rules cannot be read, any of them might deny a call. A hook asks about each by itself.
        let in_doubt =
            duty != Duty::BehindHook && self.files().any(|file| file.why_rules_unknown().is_some());
        let (mode, duty) = if in_doubt { (PermissionMode::Ask, Duty::Mode) } else { (mode, duty) };
        let set = |scope, lists, folder| RuleSet { scope, lists, folder };
        let project = |lists| set(RuleScope::Project, lists, None);
        let mut rules = vec![set(RuleScope::User, self.user.state.settings.permission.clone(), None)];
        rules.extend(
            self.local.iter().map(|it| set(RuleScope::Local, it.lists.clone(), Some(it.folder.clone()))),
        );
        rules.extend(self.restricting.iter().map(|file| {
            let owner = PathBuf::from(&file.state.file).ancestors().nth(2).map(PathBuf::from);
            set(RuleScope::Project, RuleLists { allow: vec![], ..file.state.rules.clone() }, owner)
        }));
        rules.extend(
            self.allowing
                .iter()
                .map(|file| project(RuleLists { allow: file.texts.to_vec(), ..RuleLists::default() })),
        );
        rules.push(project(RuleLists { ask: self.removed.0.clone(), ..RuleLists::default() }));
        let Self { workspace, home, own, exempt, git_folders, agent_folders, .. } = self.clone();
        reins_monitor::Policy {
            rules,
            rule_files,
            mode,
            duty,
            workspace,
            home,
            own,
            exempt,
            git_folders,
            agent_folders,
            habits,
        }
    }

    /// Rules are read anew only when their file has changed, so this compares no text.
    pub fn has_same_rules(&self, other: &Self) -> bool {
        fn same<T, U>(ours: &[T], theirs: &[T], part: impl Fn(&T) -> &Arc<U>) -> bool {
            ours.iter().map(|it| Arc::as_ptr(part(it))).eq(theirs.iter().map(|it| Arc::as_ptr(part(it))))
        }
        Arc::ptr_eq(&self.user, &other.user)
            && self.local.iter().map(|it| &it.folder).eq(other.local.iter().map(|it| &it.folder))
            && same(&self.restricting, &other.restricting, |file| file)
            && same(&self.allowing, &other.allowing, |file| &file.trusted)
            && self.removed.0 == other.removed.0
    }

    /// The rules and guards that a request about this call stands for.
    pub fn reasons_to_ask(&self, call: &ToolCall, covered: &[PathBuf]) -> Vec<Reason> {
        let (files, folder) = (&DiskView::Replay(covered), self.folder_of(call));
        let parts =
            self.judge_on(files, &call.operation, &folder, PermissionMode::Ask, &Grants::default()).parts;
        parts.into_iter().map(|part| part.by).filter(|by| by.decision() == Decision::Ask).collect()
    }
}
