//! What the rules, the guards and the repository's trust say of a call.

use std::borrow::Cow;

use reins_gate::{CallKind, Operation, ToolCall};
use reins_session::{Findings, Machine, Refusal, Stage};
use reins_types::{PermissionMode, Result, chat::Action, trust::ContentKind};

use super::{Gate, Launch};
use crate::policy::Policy;

pub(super) const UNTRUSTED: &str =
    "This project now ships things to run that the user has not trusted. They can review it in Reins.";

impl Gate {
    pub(super) async fn findings(&self, call: &ToolCall, stage: &Stage) -> Result<(Policy, Findings)> {
        let Launch { variables, repository_access, .. } = self.launch.lock().clone();
        let call = &match repository_access.filter(|_| call.loads_skill) {
            Some(repository_access) => Cow::Owned(repository_access.with_definition(call, variables).await?),
            None => Cow::Borrowed(call),
        };
        let is_skill = |kind| matches!(kind, ContentKind::Skill | ContentKind::Unreadable);
        let untrusted = call.loads_skill && self.is_exposed(is_skill).await;
        let untrusted =
            untrusted.then(|| Refusal { by: "untrusted project".into(), sentence: UNTRUSTED.into() });
        let exact = if let Stage::BeforeRun(current) = stage { current.exact } else { None };
        let guard_mode =
            || self.record.tick().map(|()| self.record.read(|machine| machine.guard_mode(exact)));
        if matches!(call.operation, Operation::Command { .. } | Operation::Tool { .. }) {
            let aliases = self.launch.lock().aliases.clone();
            aliases.get().await;
        }
        // Some agents search with no program of their own, and the monitor leaves an agent's reads to its hook.
        let searches_in_process = matches!(call.action, Action::Search { .. })
            && self.record.read(|machine| machine.has_gate() && machine.prompting().gate_keeps_mode);
        let own_folders = || reins_launch::toolbox(&self.record.session().agent).own_folders;
        loop {
            let mut policy = self.settled_policy().await;
            policy.is_monitored &= !searches_in_process;
            let (mode, grants, folder) =
                (guard_mode()?, self.record.read(|it| it.grants().clone()), policy.folder_of(call));
            let (verdict, covered) =
                policy.judge_in_checkout(&call.operation, &folder, mode, &grants).await?;
            let denied = self.denied_by_agent(&policy, call).await;
            // The mode may have been lowered while a folder was searched.
            if guard_mode()? != mode {
                continue;
            }
            let verdict = match call.kind {
                CallKind::Bookkeeping | CallKind::Question(_) => call.guard(mode, verdict),
                CallKind::Work | CallKind::Own => policy.ask_if_unreadable(call.guard(mode, verdict)),
            };
            let silent_from = match self.record.read(Machine::kept_mode) {
                Some(_) if policy.only_reads(&call.operation, &folder) => PermissionMode::Ask,
                Some(_) if policy.stays_in(own_folders(), &call.operation, &folder) => PermissionMode::Ask,
                Some(_) | None => policy.silent_from(&call.operation, &folder),
            };
            let refusal = denied.or(untrusted);
            return Ok((policy, Findings { verdict, covered, silent_from, refusal }));
        }
    }

    /// The policy, once no editor is in the middle of saving its files.
    pub(super) async fn settled_policy(&self) -> Policy {
        let policy = self.policy();
        let Some(wait) = policy.saving() else { return policy };
        tokio::time::sleep(wait).await;
        self.policy()
    }

    /// An agent refuses a call under a deny rule of its own settings without telling its hook. So the gate refuses it
    /// first, and the log can say what happened.
    async fn denied_by_agent(&self, policy: &Policy, call: &ToolCall) -> Option<Refusal> {
        let Launch { variables, repository_access, .. } = self.launch.lock().clone();
        let repository_access = repository_access?;
        policy.denial_by(&repository_access.rules, call)?;
        // The rule may have been deleted since the agent started.
        let by =
            policy.denial_by(&repository_access.rules_now(&self.context.trust, &variables).await, call)?;
        let sentence = self.context.policies.explain_agent_rule(&by, &self.record.session().agent);
        Some(Refusal { by: by.label().to_owned(), sentence })
    }

    /// Whether the agent would load untrusted content of such a kind, which has appeared since it started.
    pub(super) async fn is_exposed(&self, to: impl Fn(ContentKind) -> bool) -> bool {
        let Some(repository_access) = self.repository_access() else { return false };
        repository_access.is_exposed(&self.context.trust, to).await
    }

    /// Whether no rule or guard would stop, or ask about, a read of these files in that mode.
    pub fn reads_freely(&self, paths: Vec<String>, mode: PermissionMode) -> bool {
        self.policy().passes(&Operation::Read { paths }, mode)
    }
}
