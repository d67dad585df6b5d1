//! One session's gate. Every tool call comes here before it runs, and again if the agent goes on to prompt
//! about it, which is how one action is asked about once. An error anywhere on the way is a denial.
//!
//! [`policy`] says what the rules make of a call, [`requests`] holds whatever waits for a person, and [`log`]
//! records how each call ended.

pub mod log;
pub mod policy;
pub mod project_rules;
mod requests;
mod workers;

use std::{
    collections::{BTreeMap, VecDeque},
    path::Path,
    sync::Arc,
};

use parking_lot::Mutex;
use reins_agents::hooks::{HookEvent, HookInput, Hooked, Ruling, ToolCall};
use reins_gate::Call;
use reins_process::Tree;
use reins_types::{
    PermissionMode, Result,
    chat::{Action, Answer, Request, RequestOutcome},
    log::{Decider, LogEntry, LogOutcome},
    rules::{Decision, Reason},
    trust::ContentKind,
    worker::is_own_tool,
};

use crate::{environment::Variables, sessions::Entry, transcript::Transcript, trust::Admission};
use policy::Policy;
pub use requests::{Asking, Kind, Pending};
pub use workers::Beyond;

/// An agent prompts about a call soon after making it, so only the last so many are remembered.
const RECENT_CALLS: usize = 32;
const UNATTENDED: &str = "This run is unattended: nobody is there to approve or answer, so it was denied.";

const UNTRUSTED: &str =
    "This project now ships things to run that the user has not trusted. They can review it in Reins.";

pub struct Gate {
    entry: Arc<Entry>,
    transcript: Arc<Transcript>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    open: BTreeMap<u32, requests::Open>,
    recent: VecDeque<Seen>,
    /// Calls that the reviewer denied and the person then allowed once.
    overruled: Vec<(Call, String)>,
    unattended: bool,
    /// The agent's environment.
    variables: Arc<Variables>,
    admission: Option<Admission>,
}

/// A call that has come to the gate, and what has become of it so far.
#[derive(Clone)]
pub struct Seen {
    id: Option<String>,
    call: Call,
    action: Action,
    caveats: Vec<&'static str>,
    cwd: String,
    ruling: Ruling,
    log: LogEntry,
}

impl Seen {
    fn is(&self, id: Option<&str>) -> bool {
        id.is_some() && self.id.as_deref() == id
    }
}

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
    pub fn new(entry: Arc<Entry>, transcript: Arc<Transcript>) -> Arc<Self> {
        Arc::new(Self { entry, transcript, state: Mutex::default() })
    }

    /// From now on, whatever in this tree calls the host does so as this session's agent.
    pub fn stand_over(&self, tree: &Tree, variables: Variables, admission: Option<Admission>) {
        self.entry.services.callers.enclose(&self.entry.id, tree);
        if let Err(error) = self.entry.update(|record| record.supervisor = Some(tree.pid())) {
            tracing::warn!("{error}");
        }
        let mut state = self.state.lock();
        (state.variables, state.admission) = (Arc::new(variables), admission);
    }

    /// Whether the repository or its trust has changed since the agent started.
    pub fn is_behind(&self) -> bool {
        let admission = self.state.lock().admission.clone();
        admission.is_some_and(|admission| admission.is_behind(&self.entry.services))
    }

    /// Whether the agent would load untrusted content of such a kind, which has appeared since it started.
    async fn is_exposed(&self, to: impl Fn(ContentKind) -> bool) -> bool {
        let Some(admission) = self.state.lock().admission.clone() else { return false };
        admission.is_exposed(&self.entry.services, to).await
    }

    /// With nobody to ask, whatever would be asked is denied at once.
    pub fn set_unattended(&self, unattended: bool) {
        self.state.lock().unattended = unattended;
    }

    /// Waits for the person, if they are to be asked. Dropping it withdraws the request.
    pub async fn rule(self: &Arc<Self>, agent: Hooked, input: &HookInput, situation: Situation) -> Ruling {
        let ruled = match &input.event {
            HookEvent::BeforeTool(tool) => self.before_tool(tool, input, situation).await,
            HookEvent::Prompt(tool) => self.prompt(agent, tool, situation).await,
            HookEvent::AfterTool(tool) => {
                self.answered_in_terminal(tool.id.as_deref()).map(|()| Ruling::Pass)
            }
            HookEvent::ReviewerDenied(tool) => {
                self.reviewer_denied(tool.id.as_deref(), "").map(|_| Ruling::Pass)
            }
            HookEvent::Reloading => Ok(if self.is_exposed(|_| true).await {
                Ruling::Deny(UNTRUSTED.into())
            } else {
                Ruling::Pass
            }),
            HookEvent::TurnStarted | HookEvent::TurnEnded | HookEvent::Other => Ok(Ruling::Pass),
        };
        ruled.unwrap_or_else(|error| Ruling::Deny(format!("Reins could not check this call: {error}")))
    }

    async fn before_tool(
        self: &Arc<Self>,
        tool: &ToolCall,
        input: &HookInput,
        situation: Situation,
    ) -> Result<Ruling> {
        self.entry.services.settings.settle().await;
        let is_skill = |kind| matches!(kind, ContentKind::Skill | ContentKind::Unreadable);
        let untrusted = tool.loads_a_skill() && self.is_exposed(is_skill).await;
        let (record, policy) = (self.entry.record(), self.policy());
        let chosen = record.launch.mode;
        // An agent that is stricter than chosen is shown so, and has the guards of the mode shown.
        let reported = input.mode.or(record.session.mode.as_ref().and_then(|mode| mode.reported));
        let mode = chosen.unwrap_or_default().min(reported.unwrap_or(PermissionMode::Bypass));
        let mut seen = self.seen(tool);
        let verdict = policy.judge(&seen.call, Path::new(&seen.cwd), mode, &record.grants);
        let verdict = if tool.is_bookkeeping() { verdict } else { policy.doubting(verdict) };

        let lowered = chosen.filter(|chosen| situation.running.is_some_and(|running| running > *chosen));
        let in_place = lowered
            .filter(|mode| !tool.is_bookkeeping() && !policy.is_silent_in(*mode, &seen.call, &seen.cwd));
        let (ruling, decider, by) = match verdict.decision {
            Decision::Deny => {
                let advice = "Do not try another way to do the same.";
                (
                    Ruling::Deny(format!("Denied by Reins. {} {advice}", verdict.by.sentence())),
                    Decider::Rule,
                    verdict.by.label(),
                )
            }
            _ if untrusted => (Ruling::Deny(UNTRUSTED.into()), Decider::Rule, "untrusted project"),
            _ if tool.is_for_the_person() => (Ruling::Pass, Decider::Mode, ""),
            _ if self.take_overruled(&seen) => {
                (Ruling::Allow { by_person: true }, Decider::Person, "over the reviewer")
            }
            _ if self.was_approved(tool.within.as_deref()) => {
                (Ruling::Allow { by_person: true }, Decider::Person, "with its command")
            }
            Decision::Ask => {
                return self
                    .hold(tool, seen, &policy, verdict.by.sentence(), verdict.by.label(), situation)
                    .await;
            }
            // An agent that is planning must not be told that it may change things.
            Decision::Allow if !input.planning && !tool.wants_more() => match verdict.by {
                Reason::Grant => (Ruling::Allow { by_person: true }, Decider::Grant, ""),
                _ => (Ruling::Allow { by_person: false }, Decider::Rule, verdict.by.label()),
            },
            Decision::Agent if is_own_tool(&tool.name) && !input.planning => {
                (Ruling::Allow { by_person: false }, Decider::Reins, "its own tool")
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
            Ruling::Allow { .. } | Ruling::Replies(_) => LogOutcome::Allowed,
            Ruling::Deny(_) => LogOutcome::Denied,
        };
        (seen.log.decider, seen.log.by, seen.ruling) = (decider, by.to_owned(), ruling.clone());
        self.remember(&mut seen, None)?;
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
        label.clone_into(&mut seen.log.by);
        let request = approval(&seen, policy, Some(reason));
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
        agent: Hooked,
        tool: &ToolCall,
        situation: Situation,
    ) -> Result<Ruling> {
        let fresh = self.seen(tool);
        // A prompt has no id, and two calls of one MCP tool, or two edits of one file, differ only in their action.
        let fits = |seen: &Seen| seen.call == fresh.call && !matches!(seen.ruling, Ruling::Deny(_));
        let earlier = self.find(|seen| fits(seen) && seen.action == fresh.action).or_else(|| self.find(fits));
        if let Some(seen) = earlier.as_ref().filter(|seen| agent.settles_prompt(&seen.ruling)) {
            return Ok(seen.ruling.clone());
        }
        if !situation.takes_prompts {
            return Ok(Ruling::Pass);
        }
        let seen = earlier.unwrap_or(fresh);
        let request = match agent.question(tool) {
            Some(request) => request,
            None => approval(&seen, &self.policy(), None),
        };
        let kind = if agent.prompts_meanwhile() { Kind::Mirrored } else { Kind::Held };
        let asking = Asking { request, kind, parent: None, from_subagent: tool.subagent.is_some() };
        Ok(match self.ask(asking, Some(seen))?.outcome().await {
            // The agent's own prompt is still there to be answered, or has been.
            RequestOutcome::Cancelled | RequestOutcome::InTerminal if kind == Kind::Mirrored => Ruling::Pass,
            outcome => ruling(&outcome),
        })
    }

    /// A request that a chat's agent makes over its own protocol, about the call of this id if it names one.
    /// Also says whether the gate knows the call, and so keeps what is granted.
    pub fn relay(self: &Arc<Self>, mut asking: Asking, call: Option<&str>) -> Result<(Pending, bool)> {
        let seen = self.find(|seen| seen.is(call));
        if let (Some(seen), Request::Approval { session_scope, rules, .. }) = (&seen, &mut asking.request) {
            (*session_scope, *rules) = self.policy().offers(&seen.call, Path::new(&seen.cwd));
        }
        let known = seen.is_some();
        Ok((self.ask(asking, seen)?, known))
    }

    /// Logs a reviewer's denial, and lets the person allow the call once. Also returns what the call was.
    pub fn offer_to_overrule(
        self: &Arc<Self>,
        call: Option<&str>,
        parent: Option<u32>,
        why: &str,
    ) -> Result<Option<(Pending, String)>> {
        let Some(seen) = self.reviewer_denied(call, why)?.filter(|_| !self.state.lock().unattended) else {
            return Ok(None);
        };
        let reason = Some(format!("The agent's reviewer denied this, so it has not run. {why}"));
        let request =
            Request::Approval { action: seen.action.clone(), reason, session_scope: None, rules: vec![] };
        let what = format!("{}: {}", seen.log.tool, seen.log.subject);
        let asking = Asking { request, kind: Kind::Overrule, parent, from_subagent: parent.is_some() };
        Ok(Some((self.ask(asking, Some(seen))?, what)))
    }

    /// Logs that the agent's reviewer refused a call. Returns the call, if the gate saw it.
    fn reviewer_denied(&self, call: Option<&str>, why: &str) -> Result<Option<Seen>> {
        let Some(mut seen) = self.find(|seen| seen.is(call)) else {
            return Ok(None);
        };
        (seen.log.outcome, seen.log.decider, seen.log.by) =
            (LogOutcome::Denied, Decider::Reviewer, why.to_owned());
        self.remember(&mut seen, None)?;
        // The person's answer is an entry of its own.
        seen.log.id = 0;
        Ok(Some(seen))
    }

    fn policy(&self) -> Policy {
        let (variables, carried) = {
            let state = self.state.lock();
            (state.variables.clone(), state.admission.as_ref().map(|admission| admission.carried.clone()))
        };
        let mut policy = self.entry.services.policy(&self.entry.session().folder, variables);
        policy.carried = carried.unwrap_or_default();
        policy
    }

    fn seen(&self, tool: &ToolCall) -> Seen {
        let session = self.entry.session();
        let cwd = if tool.cwd.is_empty() { session.folder.clone() } else { tool.cwd.clone() };
        let log = log::of_call(&session, (self.entry.services.now)(), tool);
        Seen {
            id: tool.id.clone(),
            call: Call::from_hook(&tool.name, &tool.input),
            action: tool.action.clone(),
            caveats: Hooked::of(&session.agent).map(|agent| agent.caveats(tool)).unwrap_or_default(),
            cwd,
            ruling: Ruling::Pass,
            log,
        }
    }

    fn find(&self, wanted: impl Fn(&Seen) -> bool) -> Option<Seen> {
        self.state.lock().recent.iter().rev().find(|seen| wanted(seen)).cloned()
    }

    /// Whether the person was asked about this very call. A grant for a command does not cover what it may
    /// turn out to hold the next time.
    fn was_approved(&self, call: Option<&str>) -> bool {
        let approved =
            |seen: &Seen| (seen.log.outcome, seen.log.decider) == (LogOutcome::Allowed, Decider::Person);
        self.find(|seen| seen.is(call) && approved(seen)).is_some()
    }

    fn take_overruled(&self, seen: &Seen) -> bool {
        let overruled = &mut self.state.lock().overruled;
        let at = overruled.iter().position(|(call, cwd)| *call == seen.call && *cwd == seen.cwd);
        at.map(|at| overruled.remove(at)).is_some()
    }

    /// Logs the call as it now stands, and keeps it for a later prompt. `rule` would have spared asking.
    fn remember(&self, seen: &mut Seen, rule: Option<&str>) -> Result<()> {
        self.entry.services.log(&mut seen.log, rule)?;
        let recent = &mut self.state.lock().recent;
        recent.retain(|old| old.log.id != seen.log.id);
        if recent.len() == RECENT_CALLS {
            recent.pop_front();
        }
        recent.push_back(seen.clone());
        Ok(())
    }
}

fn approval(seen: &Seen, policy: &Policy, reason: Option<String>) -> Request {
    let (session_scope, rules) = policy.offers(&seen.call, Path::new(&seen.cwd));
    let reasons: Vec<_> = reason.as_deref().into_iter().chain(seen.caveats.iter().copied()).collect();
    let reason = (!reasons.is_empty()).then(|| reasons.join(" "));
    Request::Approval { action: seen.action.clone(), reason, session_scope, rules }
}

/// What the agent is told of how a request ended.
pub fn answer_for(outcome: &RequestOutcome) -> Answer {
    match outcome {
        RequestOutcome::Answered { answer } => answer.clone(),
        RequestOutcome::Unattended => Answer::Deny { note: Some(UNATTENDED.into()) },
        RequestOutcome::Cancelled | RequestOutcome::Expired | RequestOutcome::InTerminal => {
            Answer::Deny { note: None }
        }
    }
}

fn ruling(outcome: &RequestOutcome) -> Ruling {
    match answer_for(outcome) {
        Answer::AllowOnce | Answer::AllowSession | Answer::AllowAlways { .. } => {
            Ruling::Allow { by_person: true }
        }
        Answer::Replies { replies } => Ruling::Replies(replies),
        Answer::Deny { note } if *outcome == RequestOutcome::Unattended => {
            Ruling::Deny(note.unwrap_or_default())
        }
        Answer::Deny { note } => Ruling::Deny(reins_agents::denial(note.as_deref())),
    }
}
