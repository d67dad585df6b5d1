//! The ruling on a tool call, from what the rules say of it and where the session stands.

use std::{path::PathBuf, sync::Arc};

use reins_gate::{Allowed, CallKind, Ruling, ToolCall};
use reins_types::{
    PermissionMode,
    agent::{CurrentMode, Prompting},
    chat::Request,
    log::{Decider, LogOutcome},
    rules::{Decision, Reason, Verdict},
};

use crate::{
    Machine, Question, Trapped,
    calls::{RETRIED, RecentCall},
    requests::Waiter,
};

/// The point at which a call comes to the gate. One call can come at several.
#[derive(Debug, Clone)]
pub enum Stage {
    /// It is about to run, whatever the mode would make of it.
    BeforeRun(CurrentMode),
    /// The agent's hook says that it is about to ask a person, or its reviewer.
    Prompt,
    /// A chat's agent asks this over its own protocol.
    Request(Request),
    /// It asks the host to set a worker to work.
    Worker(Escalation),
    /// The monitor has trapped a program that is about to do it.
    Monitor(Trapped),
}

/// How a worker's job goes beyond what its parent's mode allows, in words for the person.
#[derive(Debug, Clone, Default)]
pub struct Escalation {
    /// A looser mode than the parent's. Only the person can allow it, never a rule or a grant.
    pub mode: Option<String>,
    pub workspace: Option<String>,
}

/// What the rules and the disk say of a call.
#[derive(Debug, Clone)]
pub struct Findings {
    pub verdict: Verdict,
    /// The files under a rule or a guard that its searches met.
    pub covered: Vec<PathBuf>,
    /// The strictest mode in which an agent would surely go ahead unasked.
    pub silent_from: PermissionMode,
    /// What denies it beside our own rules, such as a rule in the agent's settings.
    pub refusal: Option<Refusal>,
}

#[derive(Debug, Clone)]
pub struct Refusal {
    /// A rule's text, or a word or two.
    pub by: String,
    pub sentence: String,
}

#[derive(Debug, Clone)]
pub enum Next {
    Rule(Ruling),
    /// Give it to [`Machine::ask`].
    Ask(Box<Question>),
}

impl Machine {
    /// A deny rule holds at every stage, so no request reaches a person without meeting the rules.
    pub fn decide(&mut self, call: Arc<ToolCall>, stage: Stage, findings: Findings) -> Next {
        let keeps_mode = self.prompting().gate_keeps_mode;
        let earlier = match &stage {
            Stage::BeforeRun(_) => self.take_for_hook(&call),
            Stage::Monitor(_) => None,
            // Such an agent's prompt comes before its hook, or not at all.
            Stage::Prompt if keeps_mode => None,
            Stage::Prompt | Stage::Request(_) => self.take_for_prompt(&call),
            Stage::Worker(_) => self.take_for_worker(&call),
        };
        if let Some((Refusal { by, sentence }, decider)) = self.refusal(&findings) {
            let mut recent = earlier.unwrap_or_else(|| self.new_call(call));
            let reason = format!("Denied by Reins. {sentence} Do not try another way to do the same.");
            recent.entry.explanation = Some(sentence);
            return self.rule(recent, Ruling::Deny(reason), decider, &by);
        }
        match stage {
            Stage::BeforeRun(current) => match earlier {
                Some(recent) if recent.ruling == Ruling::Allow(Allowed::ByPerson) => {
                    Next::Rule(recent.ruling)
                }
                earlier => {
                    let recent = earlier.unwrap_or_else(|| self.new_call(call.clone()));
                    self.before_run(recent, call, current, findings)
                }
            },
            Stage::Prompt if keeps_mode => self.prompt_under_kept_mode(call, findings),
            Stage::Prompt => self.prompt(call, earlier, None, findings),
            Stage::Request(request) => self.prompt(call, earlier, Some(request), findings),
            Stage::Monitor(trapped) => self.trapped(call, &trapped, findings),
            Stage::Worker(escalation) => self.worker(call, earlier, escalation, findings),
        }
    }

    fn refusal(&self, Findings { verdict, refusal, .. }: &Findings) -> Option<(Refusal, Decider)> {
        let ours = || Refusal { by: verdict.by.label().to_owned(), sentence: verdict.sentence() };
        if let Some(refusal) = refusal.clone().or_else(|| (verdict.decision == Decision::Deny).then(ours)) {
            return Some((refusal, Decider::Rule));
        }
        let sentence = self.agent.as_ref()?.fault.as_ref()?.message.clone();
        Some((Refusal { by: "the agent was looser than chosen".into(), sentence }, Decider::Reins))
    }

    pub(crate) fn before_run(
        &mut self,
        mut recent: RecentCall,
        call: Arc<ToolCall>,
        current: CurrentMode,
        findings: Findings,
    ) -> Next {
        recent.entry.call = call.clone();
        let by = findings.verdict.by.clone();
        let retried = self
            .retry
            .take()
            .is_some_and(|first| (first.digest, &first.folder) == (call.digest, &call.folder));
        let part_of_approved = |id: &String| {
            self.find(|whole| whole.has_id(id) && whole.was_approved() && !whole.finished).is_some()
        };
        if matches!(call.kind, CallKind::Question(_)) {
            return self.rule(recent, Ruling::Pass, Decider::Mode, "");
        } else if call.part_of.as_ref().is_some_and(part_of_approved) {
            return self.rule(recent, Ruling::Allow(Allowed::ByPerson), Decider::Person, "with its command");
        } else if retried {
            return self.rule(recent, Ruling::Allow(Allowed::ByPerson), Decider::Person, RETRIED);
        } else if self.take_overrule(&call) {
            return self.rule(recent, Ruling::Allow(Allowed::ByPerson), Decider::Person, "over the reviewer");
        }
        // An agent that is planning must not be told that it may change things.
        let may_allow = !current.planning && !self.planning_holds_back(&call) && !call.leaves_sandbox;
        match findings.verdict.decision {
            Decision::Deny | Decision::Ask => hold(recent, by.label(), findings.verdict.sentence(), findings),
            Decision::Allow if may_allow && by == Reason::Grant => {
                self.rule(recent, Ruling::Allow(Allowed::ByPerson), Decider::Grant, "")
            }
            Decision::Allow if may_allow => {
                recent.entry.explanation = Some(by.sentence());
                self.rule(recent, Ruling::Allow(Allowed::ByRule), Decider::Rule, by.label())
            }
            Decision::Agent if may_allow && call.kind == CallKind::Own => {
                self.rule(recent, Ruling::Allow(Allowed::ByRule), Decider::Reins, "its own tool")
            }
            Decision::Allow | Decision::Agent if let Some(mode) = self.kept_mode() => {
                self.by_kept_mode(recent, mode, findings)
            }
            Decision::Allow | Decision::Agent => match self.stand_in(current.exact) {
                Some(limit) if call.kind != CallKind::Bookkeeping && limit < findings.silent_from => {
                    let why =
                        format!("The mode is now {limit}, and Reins asks until the agent has caught up.");
                    hold(recent, "lowered mode", why, findings)
                }
                Some(_) | None => self.rule(recent, Ruling::Pass, Decider::Mode, ""),
            },
        }
    }

    /// A hook's prompt has no id, so it is matched by its input and folder. A request always names its call.
    fn take_for_prompt(&mut self, call: &ToolCall) -> Option<RecentCall> {
        let fits = |recent: &RecentCall| match &call.id {
            Some(id) => recent.has_id(id),
            None => {
                (recent.call().digest, &recent.call().folder) == (call.digest, &call.folder)
                    && !recent.prompted
                    && !recent.finished
            }
        };
        self.find(|recent| fits(recent) && !matches!(recent.ruling, Ruling::Deny(_))).cloned()
    }

    fn prompt(
        &mut self,
        call: Arc<ToolCall>,
        earlier: Option<RecentCall>,
        request: Option<Request>,
        findings: Findings,
    ) -> Next {
        let prompting = self.prompting();
        if let Some(recent) = earlier.as_ref().filter(|recent| settles_prompt(recent, prompting)) {
            self.find_mut(|kept| kept.entry.key == recent.entry.key)
                .into_iter()
                .for_each(|kept| kept.prompted = true);
            return Next::Rule(recent.ruling.clone());
        }
        let waiter = match request {
            Some(_) => Waiter::Protocol,
            None if prompting.over_protocol => return Next::Rule(Ruling::Pass),
            None if prompting.stays_on_screen => Waiter::CallAndOwnPrompt,
            // The hook also comes ahead of the agent's reviewer, whose calls are not the person's.
            None if self.running(None).is_some_and(|mode| mode < PermissionMode::Auto) => Waiter::Call,
            None => return Next::Rule(Ruling::Pass),
        };
        let known = earlier.is_some() || request.is_none();
        let recent = RecentCall { prompted: true, ..earlier.unwrap_or_else(|| self.new_call(call)) };
        Next::Ask(Box::new(Question { request, known, ..Question::about(recent, waiter, findings.covered) }))
    }

    /// The call of Reins' own tool, as the hook saw it, that asked for this worker. Absent for `reins run`.
    fn take_for_worker(&mut self, call: &ToolCall) -> Option<RecentCall> {
        let fits = |recent: &RecentCall| {
            let is_open = !recent.served && !recent.finished && !matches!(recent.ruling, Ruling::Deny(_));
            is_open && recent.call().id.is_some() && recent.call().digest == call.digest
        };
        self.find_mut(fits).map(|recent| {
            recent.served = true;
            recent.clone()
        })
    }

    fn worker(
        &mut self,
        call: Arc<ToolCall>,
        earlier: Option<RecentCall>,
        escalation: Escalation,
        findings: Findings,
    ) -> Next {
        let answered =
            earlier.as_ref().is_some_and(|recent| recent.ruling == Ruling::Allow(Allowed::ByPerson));
        let reason = match findings.verdict.decision {
            Decision::Deny | Decision::Ask if !answered => Some(findings.verdict.sentence()),
            Decision::Agent if !answered => escalation.workspace,
            Decision::Deny | Decision::Ask | Decision::Agent | Decision::Allow => None,
        };
        let loosens = escalation.mode.is_some();
        let Some(reason) =
            escalation.mode.into_iter().chain(reason).reduce(|all, more| format!("{all} {more}"))
        else {
            return Next::Rule(Ruling::Allow(Allowed::ByRule));
        };
        let mut recent = RecentCall { served: true, prompted: true, ..self.new_call(call) };
        if loosens {
            "looser worker".clone_into(&mut recent.entry.by);
        }
        let question = Question::about(recent, Waiter::Call, findings.covered);
        let within = earlier.map(|recent| recent.entry.call);
        Next::Ask(Box::new(Question { reason: Some(reason), loosens, within, ..question }))
    }

    pub(crate) fn rule(
        &mut self,
        mut recent: RecentCall,
        ruling: Ruling,
        decider: Decider,
        by: &str,
    ) -> Next {
        recent.entry.outcome = match ruling {
            Ruling::Pass | Ruling::Allow(Allowed::ByMode) => LogOutcome::LeftToMode,
            Ruling::AskInTerminal => LogOutcome::InTerminal,
            Ruling::Allow(_) | Ruling::Replies(_) => LogOutcome::Allowed,
            Ruling::Deny(_) => LogOutcome::Denied,
        };
        (recent.entry.decider, recent.entry.by, recent.ruling) = (decider, by.to_owned(), ruling.clone());
        self.remember(recent);
        Next::Rule(ruling)
    }
}

fn hold(mut recent: RecentCall, label: &str, reason: String, findings: Findings) -> Next {
    (recent.entry.by, recent.entry.explanation) = (label.to_owned(), Some(reason.clone()));
    Next::Ask(Box::new(Question {
        reason: Some(reason),
        ..Question::about(recent, Waiter::Call, findings.covered)
    }))
}

/// An agent that has been told of a rule's allow prompts only for a safety check or an ask rule of its own, and those
/// outrank our rule.
fn settles_prompt(recent: &RecentCall, prompting: Prompting) -> bool {
    let allowed = match recent.ruling {
        Ruling::Allow(Allowed::ByPerson) => true,
        Ruling::Allow(Allowed::ByRule) => !prompting.hears_allow,
        Ruling::Allow(Allowed::ByMode)
        | Ruling::Pass
        | Ruling::AskInTerminal
        | Ruling::Replies(_)
        | Ruling::Deny(_) => false,
    };
    allowed && !recent.prompted && !recent.finished
}
