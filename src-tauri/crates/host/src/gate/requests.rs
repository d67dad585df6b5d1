//! What waits for a person in one session. A request is stored before it is shown, and ends exactly once: the
//! first answer wins, and is stored before the agent hears it.

use std::{path::Path, sync::Arc};

use reins_gate::{Allowed, Ruling};
use reins_types::{
    ErrorCode, Result,
    chat::{Answer, Body, Request, RequestOutcome},
    inbox::{InboxEvent, InboxItem},
    log::{Decider, LogEvent, LogOutcome},
    rules::{RuleChange, RuleKind},
};
use tokio::sync::oneshot;

use super::{Gate, Seen, workers::LOOSER};
use crate::transcript;

const UNATTENDED: &str = "This run is unattended: nobody is there to approve or answer, so it was denied.";

pub struct Asking {
    pub request: Request,
    pub kind: Kind,
    pub parent: Option<u32>,
    pub from_subagent: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// A hook holds the call until it is answered.
    Held,
    /// The agent's terminal shows its own prompt as well.
    Mirrored,
    /// The chat's agent asked over its own protocol.
    Relayed,
    /// The reviewer has denied the call, and the person may allow it once. Nothing waits.
    Overrule,
}

pub(super) struct Open {
    item: InboxItem,
    kind: Kind,
    seen: Option<Seen>,
    announced: bool,
    ended: oneshot::Sender<RequestOutcome>,
}

/// Dropping it withdraws the request.
pub struct Pending {
    pub position: u32,
    gate: Arc<Gate>,
    ended: oneshot::Receiver<RequestOutcome>,
}

impl Pending {
    pub async fn outcome(mut self) -> RequestOutcome {
        (&mut self.ended).await.unwrap_or(RequestOutcome::Expired)
    }
}

impl Drop for Pending {
    fn drop(&mut self) {
        if let Err(error) = self.gate.close(self.position, RequestOutcome::Cancelled) {
            tracing::warn!("{error}");
        }
    }
}

impl Gate {
    pub(super) fn ask(self: &Arc<Self>, asking: Asking, mut seen: Option<Seen>) -> Result<Pending> {
        let Asking { request, kind, parent, from_subagent } = asking;
        transcript::require_showable(&request)?;
        let services = &self.entry.services;
        let unattended = self.state.lock().unattended.then_some(RequestOutcome::Unattended);
        if let Some(seen) = &mut seen {
            (seen.log.outcome, seen.log.decider) = (LogOutcome::Waiting, Decider::Person);
            unattended.iter().for_each(|outcome| seen.conclude(outcome));
            self.remember(seen)?;
        }
        let body = Body::Request { request: request.clone(), outcome: unattended.clone() };
        let position = self.transcript.push(parent, body)?;
        let (ended, outcome) = oneshot::channel();
        let pending = Pending { position, gate: self.clone(), ended: outcome };
        if let Some(outcome) = unattended {
            ended.send(outcome).ok();
            return Ok(pending);
        }
        let (session, mirrored, asked) = (self.entry.id.clone(), kind == Kind::Mirrored, (services.now)());
        let above = services.above(&self.entry.session());
        let loosens = seen.as_ref().is_some_and(|seen| seen.log.by == LOOSER);
        let item = InboxItem { session, above, position, request, from_subagent, mirrored, loosens, asked };
        services.inbox.publish(&InboxEvent::Asked { item: item.clone() });
        self.state.lock().open.insert(position, Open { item, kind, seen, announced: false, ended });
        self.entry.set_waiting(true)?;
        Ok(pending)
    }

    pub fn inbox(&self) -> Vec<InboxItem> {
        self.state.lock().open.values().map(|open| open.item.clone()).collect()
    }

    pub fn oldest_request(&self) -> Option<u32> {
        self.state.lock().open.keys().next().copied()
    }

    pub fn holds_a_call(&self) -> bool {
        self.state.lock().open.values().any(|open| open.kind == Kind::Held)
    }

    pub fn claim_notification(&self, position: u32) -> bool {
        let mut state = self.state.lock();
        state.open.get_mut(&position).is_some_and(|open| !std::mem::replace(&mut open.announced, true))
    }

    pub fn loosens_mode(&self, position: u32) -> bool {
        self.state.lock().open.get(&position).is_some_and(|open| open.item.loosens)
    }

    pub fn would_allow(&self, position: u32, rules: Vec<String>) -> bool {
        let seen = self.state.lock().open.get(&position).and_then(|open| open.seen.clone());
        seen.is_some_and(|seen| self.policy().would_allow(&seen, rules))
    }

    pub fn answer(&self, position: u32, answer: Answer) -> Result<()> {
        let open = self.state.lock().open.get(&position).map(|open| open.item.request.clone());
        let Some(request) = open else {
            return Err(match self.transcript.item(position)?.body {
                Body::Request {
                    outcome: Some(RequestOutcome::Answered { .. } | RequestOutcome::InTerminal),
                    ..
                } => ErrorCode::AlreadyAnswered.with("This request was already answered."),
                Body::Request { .. } => {
                    ErrorCode::AlreadyAnswered.with("This request has ended, so the answer was not used.")
                }
                _ => ErrorCode::NotFound.with("There is no such request. `reins inbox` lists them."),
            });
        };
        if !request.accepts(&answer) {
            return Err(ErrorCode::Invalid.with("That answer does not fit this request. Allow it once, deny it, or reply if it is a question."));
        }
        if let Answer::AllowAlways { rules, scope } = &answer {
            let add = |rule: &String| RuleChange::Add { kind: RuleKind::Allow, rule: rule.clone() };
            let changes: Vec<_> = rules.iter().map(add).collect();
            self.entry.services.change_rules(*scope, &self.entry.session().folder, &changes)?;
        }
        self.close(position, RequestOutcome::Answered { answer })
    }

    /// Ends the open requests that `over` picks, by their kind and whether a subagent made them.
    pub fn close_all(&self, outcome: &RequestOutcome, over: impl Fn(Kind, bool) -> bool) -> Result<()> {
        self.close_where(outcome, |open| over(open.kind, open.item.from_subagent))
    }

    /// A call has run, so its prompt was answered in the agent's own terminal.
    pub(super) fn answered_in_terminal(&self, call: Option<&str>) -> Result<()> {
        let is_about = |seen: &Seen| seen.is(call);
        self.close_where(&RequestOutcome::InTerminal, |open| open.seen.as_ref().is_some_and(is_about))?;
        match self.find(|seen| is_about(seen) && seen.log.outcome == LogOutcome::InTerminal) {
            Some(mut seen) => {
                seen.log.outcome = LogOutcome::Allowed;
                self.remember(&mut seen)
            }
            None => Ok(()),
        }
    }

    /// For a session whose process, or whose host, has gone.
    pub fn expire(&self) -> Result<()> {
        let closed = self.close_all(&RequestOutcome::Expired, |_, _| true);
        self.state.lock().recent.clear();
        closed
            .and(self.entry.services.db.expire_decisions(&self.entry.id))
            .and(self.transcript.close_open(&RequestOutcome::Expired, |_| true))
    }

    fn close_where(&self, outcome: &RequestOutcome, over: impl Fn(&Open) -> bool) -> Result<()> {
        let positions: Vec<_> = self
            .state
            .lock()
            .open
            .values()
            .filter(|open| over(open))
            .map(|open| open.item.position)
            .collect();
        positions.into_iter().map(|position| self.close(position, outcome.clone())).fold(Ok(()), Result::and)
    }

    /// A request whose end cannot be stored ends all the same, as a denial.
    pub fn close(&self, position: u32, outcome: RequestOutcome) -> Result<()> {
        let Some(open) = self.state.lock().open.remove(&position) else { return Ok(()) };
        let stored = self.store_end(&open, &outcome);
        let (outcome, rest) = match stored {
            Ok(()) => (outcome.clone(), self.grant(&open, &outcome)),
            Err(_) => {
                let expired = RequestOutcome::Expired;
                (expired.clone(), self.transcript.close_open(&expired, |item| item.position == position))
            }
        };
        open.ended.send(outcome).ok();
        self.entry.services.inbox.publish(&InboxEvent::Ended { session: open.item.session, position });
        stored.and(rest).and(self.entry.set_waiting(self.oldest_request().is_some()))
    }

    /// In the transcript and the log, or in neither. Nothing else learns of it until then.
    fn store_end(&self, Open { item, seen, .. }: &Open, outcome: &RequestOutcome) -> Result<()> {
        let (services, mut seen, mut logged) = (&self.entry.services, seen.clone(), None);
        let mut entry = self.transcript.item(item.position)?;
        entry.body = Body::Request { request: item.request.clone(), outcome: Some(outcome.clone()) };
        self.transcript.put_with(entry, || {
            let Some(seen) = &mut seen else { return Ok(()) };
            seen.conclude(outcome);
            // The person's own ask rule, or a guard, is no reason to suggest a rule against it.
            let unexplained = seen.log.by.is_empty() && seen.log.decider == Decider::Person;
            let suggested = match &item.request {
                Request::Approval { rules, .. } if unexplained => rules.first(),
                _ => None,
            };
            logged = Some(services.store_decision(&seen.log, suggested.map(String::as_str))?);
            Ok(())
        })?;
        if let Some((seen, entry)) = seen.zip(logged) {
            self.keep(&seen);
            services.decisions.publish(&LogEvent::Entry { entry });
        }
        Ok(())
    }

    /// Keeps what an answer allows beyond its own call.
    fn grant(&self, open: &Open, outcome: &RequestOutcome) -> Result<()> {
        let (Some(seen), RequestOutcome::Answered { answer }) = (&open.seen, outcome) else { return Ok(()) };
        if !matches!(answer, Answer::Deny { .. }) {
            self.forget_rule(&seen.log.by);
        }
        if *answer == Answer::AllowOnce && open.kind == Kind::Overrule {
            self.state.lock().overruled.push((seen.call.clone(), seen.cwd.clone()));
        } else if *answer == Answer::AllowSession {
            let policy = self.policy();
            self.entry.update(|record| policy.grant(&mut record.grants, &seen.call, Path::new(&seen.cwd)))?;
        }
        Ok(())
    }
}

impl Seen {
    /// Notes how its request ended.
    fn conclude(&mut self, outcome: &RequestOutcome) {
        let log = &mut self.log;
        (log.outcome, log.decider) = match outcome {
            RequestOutcome::Answered { answer: Answer::Deny { .. } } => (LogOutcome::Denied, Decider::Person),
            RequestOutcome::Answered { .. } => (LogOutcome::Allowed, Decider::Person),
            RequestOutcome::InTerminal => (LogOutcome::InTerminal, Decider::Person),
            RequestOutcome::Unattended => (LogOutcome::Denied, Decider::Reins),
            RequestOutcome::Cancelled => (LogOutcome::Cancelled, Decider::Reins),
            RequestOutcome::Expired => (LogOutcome::Expired, Decider::Reins),
        };
        if let RequestOutcome::Answered { answer: Answer::Deny { note } } = outcome {
            log.note.clone_from(note);
        }
        if *outcome == RequestOutcome::Unattended {
            log.by = ["unattended", &log.by].join(if log.by.is_empty() { "" } else { ": " });
        }
        self.ruling = ruling(outcome);
    }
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

pub fn ruling(outcome: &RequestOutcome) -> Ruling {
    match answer_for(outcome) {
        Answer::AllowOnce | Answer::AllowSession | Answer::AllowAlways { .. } => {
            Ruling::Allow(Allowed::ByPerson)
        }
        Answer::Replies { replies } => Ruling::Replies(replies),
        Answer::Deny { note } if *outcome == RequestOutcome::Unattended => {
            Ruling::Deny(note.unwrap_or_default())
        }
        Answer::Deny { note } => Ruling::Deny(reins_gate::denial(note.as_deref())),
    }
}
