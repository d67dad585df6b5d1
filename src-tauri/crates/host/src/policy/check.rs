//! Tries a call that never runs, for `reins check` and the rules tester.

use std::path::Path;

use reins_gate::{Grants, Operation, Rules, ToolCall};
use reins_types::{
    PermissionMode, Result,
    launch::LaunchRequest,
    rules::{Checked, Decision, Reason, RuleKind, RuleLists, RuleScope},
};

use super::{Policies, Policy, agent_rules::explain};

impl Policies {
    pub async fn check(
        &self,
        folder: &str,
        mode: Option<PermissionMode>,
        tool: &ToolCall,
    ) -> Result<Checked> {
        let call = &tool.operation;
        let (env, cwd) = (self.environment.login().await, Path::new(folder));
        let mut policy = self.at(folder, env.clone());
        if matches!(call, Operation::Command { .. }) {
            policy.aliases = self.environment.aliases().await;
        }
        let state = self.settings.current();
        let settings = &state.settings;
        policy.is_monitored = settings.monitor_in(Some(&self.worktrees.origin(folder))).is_on();
        let mode = mode.or(self.worktrees.task_at(folder).ok().flatten().and_then(|task| task.mode));
        let mode = mode
            .or(reins_launch::project_mode(settings, &self.worktrees.origin(folder)))
            .unwrap_or(settings.mode);
        let (verdict, _) = policy.judge_off_thread(call, cwd, mode, &Grants::default()).await?;
        let verdict = tool.guard(mode, policy.ask_if_unreadable(verdict));

        let mut notes = Vec::new();
        for agent in reins_launch::agents(settings).iter().filter(|_| verdict.decision != Decision::Deny) {
            let Some(driver) = reins_agents::driver(&agent.id) else { continue };
            let origin = Some(self.worktrees.origin(folder));
            let request = LaunchRequest { agent: agent.id.clone(), folder: origin, ..Default::default() };
            let mut env = (*env).clone();
            let account = reins_launch::account(settings, &env, &request).unwrap_or_default();
            env.extend(account.map(|account| (account.variable.to_owned(), account.folder)));
            let rules = self.trust.agent_rules(driver, folder, &env).await;
            if let Some(by) = policy.restriction_by(&rules, call, cwd) {
                let does = if by.decision() == Decision::Deny { "is denied this" } else { "asks about this" };
                notes.push(format!("{} {does} in every mode. {}", agent.name, explain(&by, &agent.name)));
            }
        }
        if matches!(verdict.by, Reason::Mode | Reason::Guard { .. }) {
            notes.extend(policy.waiting_for_trust(call, cwd, mode).map(|rule| {
                format!(
                    "The project's allow rule {rule} matches, but counts only once you trust the project."
                )
            }));
        }
        let of_parts = verdict.parts.iter().map(|part| part.by.sentence());
        let sentences = [verdict.sentence()].into_iter().chain(of_parts).collect();
        let problems = policy.files().filter_map(|file| file.broken.clone()).collect();
        Ok(Checked { sentences, verdict, problems, notes })
    }
}

impl Policy {
    /// An allow rule of the project that would decide some part of the call, if it were trusted.
    fn waiting_for_trust(&self, call: &Operation, cwd: &Path, mode: PermissionMode) -> Option<String> {
        let allowing = |rules: &[&Rules]| {
            let reasons = self.glance(rules, call, cwd, mode).parts.into_iter().map(|part| part.by);
            Vec::from_iter(reasons.filter(|by| matches!(by, Reason::Rule { kind: RuleKind::Allow, .. })))
        };
        let allow = self.allowing.iter().flat_map(|it| it.file.state.rules.allow.clone()).collect();
        let all = Rules::compile(
            &RuleLists { allow, ..RuleLists::default() },
            RuleScope::Project,
            reins_launch::tools(),
        )
        .ok()?;
        let trusted = allowing(&Vec::from_iter(self.allowing.iter().map(|it| &*it.trusted)));
        allowing(&[&all]).iter().find(|by| !trusted.contains(by)).map(|by| by.label().to_owned())
    }
}
