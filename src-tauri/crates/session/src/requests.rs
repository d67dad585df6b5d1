//! What waits for a person. A request ends exactly once, and the first answer wins.

use std::{path::PathBuf, sync::Arc};

use reins_gate::{Allowed, Digest, Grants, Ruling, ToolCall, denial};
use reins_types::{
    ErrorCode, Result,
    chat::{Answer, Request, RequestOutcome},
    inbox::InboxItem,
    log::{Decider, LogOutcome},
    rules::{Reason, RuleKind, Verdict},
    session::{SessionId, Timestamp},
};

use crate::{Attendance, Effect, Machine, calls::RecentCall, question::Question};

const UNATTENDED: &str = "This run is unattended: nobody is there to approve or answer, so it was denied.";

/// What waits for a request's answer.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Waiter {
    /// The call itself, held by a hook or by the host.
    Call,
    /// The same, while the agent's terminal shows its own prompt as well.
    CallAndOwnPrompt,
    /// A chat's agent, which asked over its own protocol.
    Protocol,
    /// The reviewer has denied the call, and the person may allow it once.
    Nobody,
}

/// Where and when a request is asked.
#[derive(Debug, Clone, Default)]
pub struct Placement {
    pub session: SessionId,
    /// For a worker: its parent, that one's parent, and so on.
    pub above: Vec<SessionId>,
    /// Its place in the transcript.
    pub position: u32,
    /// The position of the subagent's call that it belongs to.
    pub parent: Option<u32>,
    pub asked: Timestamp,
}

#[derive(Debug, Clone)]
pub struct OpenRequest {
    pub item: InboxItem,
    pub parent: Option<u32>,
    pub covered: Vec<PathBuf>,
    pub(crate) recent: RecentCall,
    pub(crate) waiter: Waiter,
    known: bool,
    /// The id of the agent's call that waits for this. When that call is over, so is the request.
    pub(crate) during: Option<String>,
    /// The rule that has answered it in the person's place.
    allowed_by: Option<Reason>,
}

/// A call that the reviewer denied and the person then allowed once.
#[derive(Debug, Clone)]
pub(crate) struct Overrule {
    digest: Digest,
    folder: String,
    /// The turn in which the agent is asked to try again.
    pub last_turn: u32,
}

/// How a call came out of the gate.
#[derive(Debug, Clone, PartialEq)]
pub enum Decided {
    Ruled(Ruling),
    Asked(RequestOutcome),
}

impl OpenRequest {
    pub fn call(&self) -> &ToolCall {
        self.recent.call()
    }

    /// Fails for an answer that does not fit.
    pub fn accept(&self, answer: &Answer) -> Result<()> {
        let unfit =
            "That answer does not fit this request. Allow it once, deny it, or reply if it is a question.";
        if self.item.request.accepts(answer) { Ok(()) } else { Err(ErrorCode::Invalid.with(unfit)) }
    }

    /// The rule or guard that made it ask.
    pub fn asked_by(&self) -> &str {
        &self.recent.entry.by
    }

    /// Whether it ends by itself with the prompt in the agent's own terminal.
    pub fn is_mirrored(&self) -> bool {
        self.waiter == Waiter::CallAndOwnPrompt
    }

    /// The answer to give the agent. "Always" and "for the session" become "once", since the gate keeps rules and
    /// grants itself.
    pub fn decided(&self, outcome: RequestOutcome) -> Decided {
        let once = RequestOutcome::Answered { answer: Answer::AllowOnce };
        match outcome {
            _ if self.allowed_by.is_some() => Decided::Ruled(Ruling::Allow(Allowed::ByRule)),
            RequestOutcome::Answered { answer: Answer::AllowAlways { .. } } => Decided::Asked(once),
            RequestOutcome::Answered { answer: Answer::AllowSession } if self.known => Decided::Asked(once),
            RequestOutcome::InTerminal if self.waiter == Waiter::Call => {
                Decided::Ruled(Ruling::AskInTerminal)
            }
            // The agent's own prompt is still there to be answered, or has been.
            RequestOutcome::Cancelled | RequestOutcome::InTerminal if self.is_mirrored() => {
                Decided::Ruled(Ruling::Pass)
            }
            outcome => Decided::Asked(outcome),
        }
    }
}

impl Decided {
    /// The ruling to reply to a hook with.
    pub fn ruling(self) -> Ruling {
        match self {
            Self::Ruled(ruling) => ruling,
            Self::Asked(RequestOutcome::Unattended) => Ruling::Deny(UNATTENDED.into()),
            Self::Asked(_) => match self.answer() {
                Answer::AllowOnce | Answer::AllowSession | Answer::AllowAlways { .. } => {
                    Ruling::Allow(Allowed::ByPerson)
                }
                Answer::Replies { replies } => Ruling::Replies(replies),
                Answer::Deny { note } => Ruling::Deny(denial(note.as_deref())),
            },
        }
    }

    /// For a request over a chat's protocol.
    pub fn answer(self) -> Answer {
        match self {
            Self::Ruled(Ruling::Allow(_)) => Answer::AllowOnce,
            Self::Ruled(Ruling::Replies(replies)) => Answer::Replies { replies },
            Self::Ruled(Ruling::Deny(reason)) => Answer::Deny { note: Some(reason) },
            Self::Asked(RequestOutcome::Answered { answer }) => answer,
            Self::Asked(RequestOutcome::Unattended) => Answer::Deny { note: Some(UNATTENDED.into()) },
            Self::Ruled(Ruling::Pass | Ruling::AskInTerminal)
            | Self::Asked(RequestOutcome::Cancelled | RequestOutcome::Expired | RequestOutcome::InTerminal) => {
                Answer::Deny { note: None }
            }
        }
    }
}

impl Machine {
    /// `request` is the question's [`Question::request`]. In an unattended run it ends at once.
    pub fn ask(&mut self, question: Question, request: Request, placement: Placement) {
        let plain_edit = question.plain_edit && question.takes_offers().is_some();
        let Question { mut recent, waiter, known, loosens, within, covered, .. } = question;
        let Placement { session, above, position, parent, asked } = placement;
        let asker = within.as_ref().unwrap_or(recent.call());
        let (from_subagent, mirrored) =
            (parent.is_some() || asker.subagent.is_some(), waiter == Waiter::CallAndOwnPrompt);
        let item = InboxItem {
            session,
            above,
            position,
            request,
            from_subagent,
            mirrored,
            loosens,
            plain_edit,
            asked,
        };
        (recent.entry.outcome, recent.entry.decider) = (LogOutcome::Waiting, Decider::Person);
        let during = within.and_then(|call| call.id.clone());
        let open = Arc::new(OpenRequest {
            item,
            parent,
            covered,
            recent: recent.clone(),
            waiter,
            known,
            during,
            allowed_by: None,
        });
        if self.attendance == Attendance::Unattended {
            return self.conclude(open, RequestOutcome::Unattended);
        }
        self.remember(recent);
        self.requests.insert(position, open.clone());
        self.effects.push(Effect::Asked(open));
    }

    /// Oldest first.
    pub fn requests(&self) -> impl Iterator<Item = &Arc<OpenRequest>> {
        self.requests.values()
    }

    pub fn request(&self, position: u32) -> Option<&Arc<OpenRequest>> {
        self.requests.get(&position)
    }

    /// Whether the agent waits for an answer.
    pub fn holds_a_call(&self) -> bool {
        self.requests().any(|request| request.waiter != Waiter::Nobody)
    }

    /// `grant` adds a call to the session's grants, which takes a look at the disk.
    pub fn answer(
        &mut self,
        position: u32,
        answer: Answer,
        grant: impl FnOnce(&mut Grants, &ToolCall),
    ) -> Result<()> {
        let open = self
            .requests
            .get(&position)
            .ok_or_else(|| ErrorCode::AlreadyAnswered.with("This request has ended."))?;
        open.accept(&answer)?;
        if answer == Answer::AllowOnce && open.waiter == Waiter::Nobody {
            let ToolCall { digest, folder, .. } = open.call().clone();
            self.overrules.push(Overrule { digest, folder, last_turn: self.turns_begun + 1 });
        } else if answer == Answer::AllowSession && open.known {
            grant(&mut self.grants, open.call());
        }
        self.end_request(position, RequestOutcome::Answered { answer });
        Ok(())
    }

    /// Ends a request whose call a newly saved rule allows. The person has not seen the call, so it gets no more than
    /// a rule gives. A request that offered no rule stays.
    pub fn answer_by_rule(&mut self, position: u32, Verdict { by, parts, .. }: Verdict) {
        let Reason::Rule { kind: RuleKind::Allow, scope, .. } = by else { return };
        let matched = parts.iter().filter(|part| matches!(part.by, Reason::Rule { .. }));
        let mut rules = Vec::from_iter(matched.map(|part| part.by.label().to_owned()));
        rules.dedup();
        let answer = Answer::AllowAlways { rules, scope };
        if let Some(open) = self.requests.get_mut(&position).filter(|open| open.accept(&answer).is_ok()) {
            Arc::make_mut(open).allowed_by = Some(by);
            self.end_request(position, RequestOutcome::Answered { answer });
        }
    }

    /// Whoever asked no longer waits.
    pub fn withdraw(&mut self, position: u32) {
        self.end_request(position, RequestOutcome::Cancelled);
    }

    /// A chat's agent has withdrawn its request about this very call.
    pub fn withdraw_about(&mut self, call: &Arc<ToolCall>) {
        self.end_requests(&RequestOutcome::Cancelled, |open| {
            open.waiter == Waiter::Protocol && Arc::ptr_eq(open.recent.call(), call)
        });
    }

    pub fn withdraw_all(&mut self) {
        self.end_requests(&RequestOutcome::Cancelled, |_| true);
    }

    /// For a request whose answer could not be stored.
    pub fn expire(&mut self, position: u32) {
        self.end_request(position, RequestOutcome::Expired);
    }

    /// A key has answered the agent's own prompt. It shows its prompts one at a time, oldest first.
    pub fn answered_in_terminal(&mut self) {
        let shown =
            self.requests().find(|request| request.is_mirrored()).map(|request| request.item.position);
        shown.into_iter().for_each(|position| self.end_request(position, RequestOutcome::InTerminal));
    }

    /// Logs that the agent's reviewer refused the call of this id. The question lets the person allow it once.
    pub fn reviewer_denied(&mut self, id: &str, why: &str) -> Option<Question> {
        let mut recent = self.find(|recent| recent.has_id(id))?.clone();
        let (entry, reason) =
            (&mut recent.entry, format!("The agent's reviewer denied this, so it has not run. {why}"));
        (entry.outcome, entry.decider, entry.by) = (LogOutcome::Denied, Decider::Reviewer, why.to_owned());
        // The person's answer is an entry of its own, and covers the next try, not this one.
        let mut again = RecentCall { finished: true, ..self.new_call(recent.call().clone()) };
        why.clone_into(&mut again.entry.by);
        self.remember(RecentCall { finished: true, ..recent });
        let question = Question { reason: Some(reason), ..Question::about(again, Waiter::Nobody, vec![]) };
        (self.attendance == Attendance::Attended).then_some(question)
    }

    pub(crate) fn take_overrule(&mut self, call: &ToolCall) -> bool {
        let fits = |overrule: &Overrule| (overrule.digest, &overrule.folder) == (call.digest, &call.folder);
        self.overrules.iter().position(fits).map(|at| self.overrules.remove(at)).is_some()
    }

    pub(crate) fn end_requests(&mut self, outcome: &RequestOutcome, over: impl Fn(&OpenRequest) -> bool) {
        let ended: Vec<_> = self.requests.extract_if(.., |_, open| over(open)).collect();
        ended.into_iter().for_each(|(_, open)| self.conclude(open, outcome.clone()));
    }

    pub(crate) fn end_request(&mut self, position: u32, outcome: RequestOutcome) {
        self.end_requests(&outcome, |open| open.item.position == position);
    }

    fn conclude(&mut self, open: Arc<OpenRequest>, outcome: RequestOutcome) {
        let kept = self.find(|recent| recent.entry.key == open.recent.entry.key);
        let mut recent = kept.unwrap_or(&open.recent).clone();
        let entry = &mut recent.entry;
        (entry.outcome, entry.decider) = match &outcome {
            RequestOutcome::Answered { answer: Answer::Deny { .. } } => (LogOutcome::Denied, Decider::Person),
            RequestOutcome::Answered { .. } => (LogOutcome::Allowed, Decider::Person),
            RequestOutcome::InTerminal => (LogOutcome::InTerminal, Decider::Person),
            RequestOutcome::Unattended => (LogOutcome::Denied, Decider::Reins),
            RequestOutcome::Cancelled => (LogOutcome::Cancelled, Decider::Reins),
            RequestOutcome::Expired => (LogOutcome::Expired, Decider::Reins),
        };
        if let RequestOutcome::Answered { answer: Answer::Deny { note } } = &outcome {
            entry.note.clone_from(note);
        }
        if let Some(rule) = &open.allowed_by {
            (entry.decider, entry.by) = (Decider::Rule, rule.label().to_owned());
            entry.explanation = Some(rule.sentence());
        }
        if outcome == RequestOutcome::Unattended {
            entry.by = ["unattended", &entry.by].join(if entry.by.is_empty() { "" } else { ": " });
        }
        // The person's own ask rule, or a guard, is no reason to suggest a rule against it.
        if let (Request::Approval { rules, .. }, "", Decider::Person) =
            (&open.item.request, &*entry.by, entry.decider)
        {
            entry.suggested = rules.first().cloned();
        }
        recent.ruling = match open.allowed_by {
            Some(_) => Ruling::Allow(Allowed::ByRule),
            None => Decided::Asked(outcome.clone()).ruling(),
        };
        self.remember(recent);
        self.effects.push(Effect::RequestEnded(open, outcome));
    }
}
