//! The gate's ruling on each event of an agent's hook.

use std::{path::Path, sync::Arc};

use reins_agents::{Driver, HookEvent, HookInput};
use reins_gate::{Allowed, CallKind, Ruling, ToolCall};
use reins_types::{
    PermissionMode, Result,
    chat::RequestOutcome,
    log::{Decider, LogOutcome},
    rules::{Decision, Reason},
    session::Surface,
    trust::ContentKind,
};

use super::{Asking, Gate, Kind, Policy, Seen, requests::ruling, sandbox::RETRIED};

const UNTRUSTED: &str =
    "This project now ships things to run that the user has not trusted. They can review it in Reins.";

/// What the session's owner knows of a hook's call.
#[derive(Default)]
pub struct Situation {
    /// The mode of the process, unless the person chose it by their own hand in the agent's terminal.
    pub running: Option<PermissionMode>,
    /// The subagent's item in the transcript.
    pub parent: Option<u32>,
    /// Whether the agent's own prompt is to come to the inbox from its hook. A chat's comes over its protocol.
    pub takes_prompts: bool,
}

impl Gate {
    /// Waits for the person, if they are to be asked. Dropping it withdraws the request.
    pub async fn rule(
        self: &Arc<Self>,
        agent: &'static dyn Driver,
        input: &HookInput,
        situation: Situation,
    ) -> Ruling {
        let ruled = match &input.event {
            HookEvent::BeforeTool(tool) => self.before_tool(tool, input, situation).await,
            HookEvent::Prompt(tool) => {
                let ruled = self.prompt(agent, tool, situation).await;
                if let Ok(Ruling::Allow(_)) = ruled {
                    self.make_folders_for(&tool.action).await;
                }
                ruled
            }
            HookEvent::AfterTool { id } => self.answered_in_terminal(Some(id)).map(|()| Ruling::Pass),
            HookEvent::ReviewerDenied { id } => self.reviewer_denied(Some(id), "").map(|_| Ruling::Pass),
            HookEvent::Reloading => Ok(if self.is_exposed(|_| true).await {
                Ruling::Deny(UNTRUSTED.into())
            } else {
                Ruling::Pass
            }),
            HookEvent::TurnStarted | HookEvent::TurnEnded(_) | HookEvent::Other => Ok(Ruling::Pass),
        };
        ruled.unwrap_or_else(|error| Ruling::Deny(format!("Reins could not check this call: {error}")))
    }

    async fn before_tool(
        self: &Arc<Self>,
        tool: &ToolCall,
        input: &HookInput,
        situation: Situation,
    ) -> Result<Ruling> {
        let is_skill = |kind| matches!(kind, ContentKind::Skill | ContentKind::Unreadable);
        let untrusted = tool.loads_skill && self.is_exposed(is_skill).await;
        let mut seen = self.seen(tool);
        let retried = self.take_retry(&seen);
        let (chosen, policy, verdict) = loop {
            let (policy, record) = (self.settled_policy().await, self.entry.record());
            let chosen = record.launch.mode;
            // An agent that is stricter than chosen is shown so, and has the guards of the mode shown.
            let reported = input.mode.exact.or(record.session.mode.as_ref().and_then(|mode| mode.reported));
            let mode = chosen.unwrap_or_default().min(reported.unwrap_or(PermissionMode::Bypass));
            let (verdict, covered) =
                policy.judge_in_checkout(&seen.call, Path::new(&seen.cwd), mode, &record.grants).await?;
            // The mode may have been lowered while a folder was searched.
            if self.entry.record().launch.mode == chosen {
                seen.covered = covered;
                break (chosen, policy, tool.guard(mode, verdict));
            }
        };
        let verdict = if matches!(tool.kind, CallKind::Bookkeeping | CallKind::Question(_)) {
            verdict
        } else {
            policy.doubting(verdict)
        };

        let lowered = chosen.filter(|chosen| situation.running.is_some_and(|running| running > *chosen));
        let in_place = lowered.filter(|mode| {
            !matches!(tool.kind, CallKind::Bookkeeping | CallKind::Question(_))
                && !policy.is_silent_in(*mode, &seen.call, &seen.cwd)
        });
        let agents_own = self.denied_by_agent(&policy, &seen);
        let (ruling, decider, by) = match verdict.decision {
            _ if let Some((rule, why)) = &agents_own => (denial(why), Decider::Rule, rule.as_str()),
            Decision::Deny => (denial(&verdict.by.sentence()), Decider::Rule, verdict.by.label()),
            _ if untrusted => (Ruling::Deny(UNTRUSTED.into()), Decider::Rule, "untrusted project"),
            _ if matches!(tool.kind, CallKind::Question(_)) => (Ruling::Pass, Decider::Mode, ""),
            _ if self.take_overruled(&seen) => {
                (Ruling::Allow(Allowed::ByPerson), Decider::Person, "over the reviewer")
            }
            _ if retried => (Ruling::Allow(Allowed::ByPerson), Decider::Person, RETRIED),
            _ if self.was_approved(tool.part_of.as_deref()) => {
                (Ruling::Allow(Allowed::ByPerson), Decider::Person, "with its command")
            }
            Decision::Ask => {
                return self
                    .hold(tool, seen, &policy, verdict.by.sentence(), verdict.by.label(), situation)
                    .await;
            }
            // An agent that is planning must not be told that it may change things.
            Decision::Allow if !input.mode.planning && !tool.leaves_sandbox => match verdict.by {
                Reason::Grant => (Ruling::Allow(Allowed::ByPerson), Decider::Grant, ""),
                _ => (Ruling::Allow(Allowed::ByRule), Decider::Rule, verdict.by.label()),
            },
            Decision::Agent if tool.kind == CallKind::Own && !input.mode.planning => {
                (Ruling::Allow(Allowed::ByRule), Decider::Reins, "its own tool")
            }
            Decision::Allow | Decision::Agent => match in_place {
                Some(mode) => {
                    let why =
                        format!("The mode is now {mode}, and Reins asks until the agent has caught up.");
                    return self.hold(tool, seen, &policy, why, "lowered mode", situation).await;
                }
                None => (Ruling::Pass, Decider::Mode, ""),
            },
        };
        seen.log.outcome = match ruling {
            Ruling::Pass => LogOutcome::LeftToMode,
            Ruling::Allow(_) | Ruling::Replies(_) => LogOutcome::Allowed,
            Ruling::Deny(_) => LogOutcome::Denied,
        };
        let why = agents_own.as_ref().map_or_else(|| verdict.by.sentence(), |(_, why)| why.clone());
        seen.log.explanation = (decider == Decider::Rule && !untrusted).then_some(why);
        (seen.log.decider, seen.log.by, seen.ruling) = (decider, by.to_owned(), ruling.clone());
        self.remember(&mut seen)?;
        Ok(ruling)
    }

    async fn hold(
        self: &Arc<Self>,
        tool: &ToolCall,
        mut seen: Seen,
        policy: &Policy,
        reason: String,
        label: &str,
        situation: Situation,
    ) -> Result<Ruling> {
        (seen.log.by, seen.log.explanation) = (label.to_owned(), Some(reason.clone()));
        let request = self.with_losses(seen.approval(policy, Some(reason))).await;
        let asking = Asking {
            request,
            kind: Kind::Held,
            parent: situation.parent,
            from_subagent: tool.subagent.is_some(),
        };
        Ok(ruling(&self.ask(asking, Some(seen))?.outcome().await))
    }

    async fn prompt(
        self: &Arc<Self>,
        agent: &'static dyn Driver,
        tool: &ToolCall,
        situation: Situation,
    ) -> Result<Ruling> {
        let prompting = agent.prompting(Surface::Terminal);
        let fresh = self.seen(tool);
        // A prompt has no id, and two calls of one MCP tool, or two edits of one file, differ only in their action.
        let fits = |seen: &Seen| seen.call == fresh.call && !matches!(seen.ruling, Ruling::Deny(_));
        let earlier = self.find(|seen| fits(seen) && seen.action == fresh.action).or_else(|| self.find(fits));
        if let Some(seen) = earlier.as_ref().filter(|seen| matches!(seen.ruling, Ruling::Allow(by) if by == Allowed::ByPerson || !prompting.hears_allow)) {
            return Ok(seen.ruling.clone());
        }
        if !situation.takes_prompts {
            return Ok(Ruling::Pass);
        }
        let seen = earlier.unwrap_or(fresh);
        let request = match &tool.kind {
            CallKind::Question(request) => request.clone(),
            CallKind::Work | CallKind::Bookkeeping | CallKind::Own => {
                self.with_losses(seen.approval(&self.policy(), None)).await
            }
        };
        let kind = if prompting.stays_on_screen { Kind::Mirrored } else { Kind::Held };
        let asking = Asking { request, kind, parent: None, from_subagent: tool.subagent.is_some() };
        Ok(match self.ask(asking, Some(seen))?.outcome().await {
            // The agent's own prompt is still there to be answered, or has been.
            RequestOutcome::Cancelled | RequestOutcome::InTerminal if kind == Kind::Mirrored => Ruling::Pass,
            outcome => ruling(&outcome),
        })
    }

    /// Whether the agent would load untrusted content of such a kind, which has appeared since it started.
    async fn is_exposed(&self, to: impl Fn(ContentKind) -> bool) -> bool {
        let Some(admission) = self.state.lock().admission.clone() else { return false };
        admission.is_exposed(&self.entry.services, to).await
    }
}

fn denial(why: &str) -> Ruling {
    Ruling::Deny(format!("Denied by Reins. {why} Do not try another way to do the same."))
}
