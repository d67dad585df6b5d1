//! What waits for a person in one session. A request is stored before it is shown, and ends exactly once: the
//! first answer wins, and is stored before the agent hears it.

use std::{path::Path, sync::Arc};

use reins_types::{
    ErrorCode, Result,
    chat::{Answer, Body, Request, RequestOutcome},
    inbox::{InboxEvent, InboxItem},
    log::{Decider, LogOutcome},
    rules::{RuleChange, RuleKind},
};
use tokio::sync::oneshot;

use super::{Gate, Seen, ruling, workers::LOOSER};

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
    pub fn ask(self: &Arc<Self>, asking: Asking, mut seen: Option<Seen>) -> Result<Pending> {
        let Asking { request, kind, parent, from_subagent } = asking;
        let services = &self.entry.services;
        let unattended = self.state.lock().unattended.then_some(RequestOutcome::Unattended);
        if let Some(seen) = &mut seen {
            (seen.log.outcome, seen.log.decider) = (LogOutcome::Waiting, Decider::Person);
            match &unattended {
                Some(outcome) => self.conclude(seen, &request, outcome)?,
                None => self.remember(seen, None)?,
            }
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
        let item = InboxItem { session, above, position, request, from_subagent, mirrored, asked };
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
        let state = self.state.lock();
        state
            .open
            .get(&position)
            .and_then(|open| open.seen.as_ref())
            .is_some_and(|seen| seen.log.by == LOOSER)
    }

    pub fn would_allow(&self, position: u32, rules: Vec<String>) -> bool {
        let seen = self.state.lock().open.get(&position).and_then(|open| open.seen.clone());
        seen.is_some_and(|seen| self.policy().would_allow(&seen.call, Path::new(&seen.cwd), rules))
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
                self.remember(&mut seen, None)
            }
            None => Ok(()),
        }
    }

    /// For a session whose process, or whose host, has gone.
    pub fn expire(&self) -> Result<()> {
        self.close_all(&RequestOutcome::Expired, |_, _| true)?;
        self.state.lock().recent.clear();
        self.entry.services.db.expire_decisions(&self.entry.id)?;
        self.transcript.close_open(&RequestOutcome::Expired, |_| true)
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
        let Some(Open { item, kind, mut seen, ended, .. }) = self.state.lock().open.remove(&position) else {
            return Ok(());
        };
        let services = &self.entry.services;
        let stored = services.db.atomically(|| {
            seen.iter_mut().try_for_each(|seen| self.conclude(seen, &item.request, &outcome))?;
            self.transcript.close_open(&outcome, |item| item.position == position)
        });
        if let (Ok(()), Some(seen), Kind::Overrule) = (&stored, seen, kind)
            && outcome == (RequestOutcome::Answered { answer: Answer::AllowOnce })
        {
            self.state.lock().overruled.push((seen.call, seen.cwd));
        }
        ended.send(if stored.is_ok() { outcome } else { RequestOutcome::Expired }).ok();
        services.inbox.publish(&InboxEvent::Ended { session: item.session, position });
        let waiting = self.oldest_request().is_some();
        stored.and(self.entry.set_waiting(waiting))
    }

    /// Logs how a call's request ended, and keeps what the answer grants.
    fn conclude(&self, seen: &mut Seen, request: &Request, outcome: &RequestOutcome) -> Result<()> {
        (seen.log.outcome, seen.log.decider) = match outcome {
            RequestOutcome::Answered { answer: Answer::Deny { .. } } => (LogOutcome::Denied, Decider::Person),
            RequestOutcome::Answered { .. } => (LogOutcome::Allowed, Decider::Person),
            RequestOutcome::InTerminal => (LogOutcome::InTerminal, Decider::Person),
            RequestOutcome::Unattended => (LogOutcome::Denied, Decider::Reins),
            RequestOutcome::Cancelled => (LogOutcome::Cancelled, Decider::Reins),
            RequestOutcome::Expired => (LogOutcome::Expired, Decider::Reins),
        };
        // The person's own ask rule, or a guard, is no reason to suggest a rule against it.
        let suggested = match request {
            Request::Approval { rules, .. }
                if seen.log.by.is_empty() && seen.log.decider == Decider::Person =>
            {
                rules.first()
            }
            _ => None,
        };
        if *outcome == RequestOutcome::Unattended {
            seen.log.by = ["unattended", &seen.log.by].join(if seen.log.by.is_empty() { "" } else { ": " });
        }
        seen.ruling = ruling(outcome);
        self.remember(seen, suggested.map(String::as_str))?;
        if let RequestOutcome::Answered { answer: Answer::AllowSession } = outcome {
            let policy = self.policy();
            self.entry.update(|record| policy.grant(&mut record.grants, &seen.call, Path::new(&seen.cwd)))?;
        }
        Ok(())
    }
}
