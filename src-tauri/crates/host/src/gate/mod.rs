//! One session's gate. Every tool call comes here before it runs, and again if the agent goes on to prompt
//! about it, which is how one action is asked about once. An error anywhere on the way is a denial.
//!
//! [`policy`] says what the rules make of a call, [`hooks`] rules on it, [`calls`] remembers it, [`requests`] holds
//! whatever waits for a person, and [`log`] records how each call ended.

mod agent_rules;
mod calls;
mod check;
mod hooks;
pub mod log;
mod overwrites;
pub mod policy;
pub mod project_rules;
mod removed_rules;
mod requests;
mod sandbox;
mod scripts;
mod walks;
mod workers;
mod worktrees;

use std::{
    collections::{BTreeMap, VecDeque},
    sync::Arc,
};

use parking_lot::Mutex;
use reins_gate::Operation;
use reins_process::Tree;
use reins_types::{
    Result,
    chat::Request,
    log::{Decider, LogOutcome},
};

use crate::{environment::Variables, sessions::Entry, transcript::Transcript, trust::Admission};
use calls::Seen;
pub use hooks::Situation;
pub use overwrites::may_destroy;
use policy::Policy;
pub use requests::{Asking, Kind, Pending, answer_for};
pub use workers::Beyond;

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
    overruled: Vec<(Operation, String)>,
    /// An allowed call that failed in the agent's sandbox, and may be made once more.
    retry: Option<Seen>,
    unattended: bool,
    /// The agent's environment.
    variables: Arc<Variables>,
    admission: Option<Admission>,
}

impl Gate {
    pub fn new(entry: Arc<Entry>, transcript: Arc<Transcript>) -> Arc<Self> {
        Arc::new(Self { entry, transcript, state: Mutex::default() })
    }

    /// From now on, whatever in this tree calls the host does so as this session's agent.
    pub fn stand_over(&self, tree: &Tree, variables: Variables, admission: Option<Admission>) {
        self.entry.services.secrets.learn(&variables);
        self.entry.services.callers.enclose(&self.entry.id, tree);
        if let Err(error) = self.entry.update(|record| record.supervisor = Some(tree.pid())) {
            tracing::warn!("{error}");
        }
        admission.iter().for_each(|admission| self.watch_scripts(tree, admission));
        self.note_first_rules();
        let mut state = self.state.lock();
        (state.variables, state.admission) = (Arc::new(variables), admission);
    }

    /// Whether the repository or its trust has changed since the agent started.
    pub fn is_behind(&self) -> bool {
        let admission = self.state.lock().admission.clone();
        admission.is_some_and(|admission| admission.is_behind(&self.entry.services))
    }

    /// With nobody to ask, whatever would be asked is denied at once.
    pub fn set_unattended(&self, unattended: bool) {
        self.state.lock().unattended = unattended;
    }

    /// A request that a chat's agent makes over its own protocol, about the call of this id if it names one.
    /// Also says whether the gate knows the call, and so keeps what is granted.
    pub fn relay(self: &Arc<Self>, mut asking: Asking, call: Option<&str>) -> Result<(Pending, bool)> {
        let seen = self.find(|seen| seen.is(call));
        if let (Some(seen), Request::Approval { session_scope, rules, .. }) = (&seen, &mut asking.request) {
            (*session_scope, *rules) = self.policy().offers(seen);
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
        self.remember(&mut seen)?;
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
        self.recall_rules(&mut policy);
        policy
    }

    /// The policy, once no editor is in the middle of saving its files.
    async fn settled_policy(&self) -> Policy {
        let policy = self.policy();
        let Some(wait) = policy.saving() else { return policy };
        tokio::time::sleep(wait).await;
        self.policy()
    }
}
