//! Where a chat meets its gate: hooks go to it, the agent's own requests wait in it, and their answers come back.

use reins_agents::{Driver, HookEvent, HookInput, Input};
use reins_gate::Ruling;
use reins_types::{
    Result,
    chat::{Action, Answer, Message, Request, RequestOutcome},
};
use tokio::task::AbortHandle;

use super::{Chat, state::State};
use crate::{
    gate::{Asking, Kind, Situation, answer_for, may_destroy},
    services::new_id,
};

/// What can be withdrawn by the adapter's key.
pub enum Waiting {
    Request(u32),
    /// A hook that is being ruled on, or a request whose files are being read.
    Task(AbortHandle),
}

impl Chat {
    /// Returns the hook's output. `key` is the adapter's, if the hook came over the chat's own protocol.
    pub async fn hook(
        &self,
        agent: &'static dyn Driver,
        input: &HookInput,
        key: Option<&str>,
    ) -> Result<Ruling> {
        self.entry.fall_back_if_due()?;
        let situation = self.act(|state| {
            let Some(running) = state.process.as_ref().and_then(|process| process.agent.as_ref()) else {
                return Ok(Situation::default());
            };
            let parent = match &input.event {
                HookEvent::BeforeTool(call) => running.adapter.parent_of(call),
                _ => None,
            };
            let reported = running.report.as_ref().map_or(running.mode, |report| report.mode);
            let parent = running.position(parent.as_deref());
            Ok(Situation {
                running: Some(input.mode.exact.unwrap_or(reported)),
                parent,
                takes_prompts: false,
            })
        });
        let ruling = match situation {
            Ok(situation) => self.gate.rule(agent, input, situation).await,
            Err(error) => Ruling::Deny(error.message),
        };
        if let HookEvent::BeforeTool(call) = &input.event {
            self.react(|state| {
                key.map(|key| state.waiting.remove(key));
                state.tell(Input::Ruled { key, call, ruling: &ruling })
            });
        }
        Ok(ruling)
    }
}

impl State {
    pub fn take_hook(&mut self, key: String, input: HookInput) {
        let (Some(chat), Some(agent)) =
            (self.chat.upgrade(), reins_agents::driver(&self.entry.session().agent))
        else {
            return;
        };
        let own_key = key.clone();
        let task = tokio::spawn(async move {
            chat.hook(agent, &input, Some(&own_key)).await.map_err(|error| chat.react(|_| Err(error)))
        });
        self.waiting.insert(key, Waiting::Task(task.abort_handle()));
    }

    pub fn take_request(
        &mut self,
        key: String,
        parent: Option<u32>,
        request: Request,
        call: Option<String>,
    ) -> Result<()> {
        if !may_destroy(&request) {
            return self.relay(key, parent, request, call.as_deref());
        }
        let gate = self.gate.clone();
        let own_key = key.clone();
        let task =
            self.when(async move { gate.with_losses(request).await }, move |state, request| {
                match state.waiting.remove(&own_key) {
                    Some(_) => state.relay(own_key, parent, request, call.as_deref()),
                    None => Ok(()),
                }
            });
        self.waiting.insert(key, Waiting::Task(task));
        Ok(())
    }

    fn relay(
        &mut self,
        key: String,
        parent: Option<u32>,
        request: Request,
        call: Option<&str>,
    ) -> Result<()> {
        let edit = match &request {
            Request::Approval { action: action @ Action::Edit { .. }, .. } => Some(action.clone()),
            Request::Approval { .. } | Request::Questions { .. } | Request::PlanReview { .. } => None,
        };
        let asking = Asking { request, kind: Kind::Relayed, parent, from_subagent: parent.is_some() };
        let (pending, granted_here) = self.gate.relay(asking, call)?;
        self.waiting.insert(key.clone(), Waiting::Request(pending.position));
        let gate = self.gate.clone();
        let ended = async move {
            let outcome = pending.outcome().await;
            if let Some(edit) = edit.filter(|_| !matches!(answer_for(&outcome), Answer::Deny { .. })) {
                gate.make_folders_for(&edit).await;
            }
            outcome
        };
        self.when(ended, move |state, outcome| {
            if state.waiting.remove(&key).is_none() {
                return Ok(());
            }
            // The gate keeps rules and grants, so the agent must not keep its own.
            let answer = match answer_for(&outcome) {
                Answer::AllowAlways { .. } => Answer::AllowOnce,
                Answer::AllowSession if granted_here => Answer::AllowOnce,
                answer => answer,
            };
            state.tell(Input::Answer { key: &key, answer: &answer })
        });
        Ok(())
    }

    pub fn withdraw(&mut self, key: &str) -> Result<()> {
        match self.waiting.remove(key) {
            Some(Waiting::Request(position)) => return self.gate.close(position, RequestOutcome::Cancelled),
            Some(Waiting::Task(task)) => task.abort(),
            None => {}
        }
        Ok(())
    }

    /// Offers to allow the call once. The agent has moved on, so it is then asked to try again.
    pub fn reviewer_denied(&mut self, call: Option<&str>, parent: Option<u32>, why: &str) -> Result<()> {
        let Some((pending, what)) = self.gate.offer_to_overrule(call, parent, why)? else { return Ok(()) };
        self.when(pending.outcome(), move |state, outcome| {
            if outcome == (RequestOutcome::Answered { answer: Answer::AllowOnce }) {
                let text = format!(
                    "I allow this once, though the reviewer denied it. Try it again, unchanged:\n\n{what}"
                );
                state.shared.queue.insert(
                    0,
                    Message { id: new_id(), text, images: vec![], unattended: false, verbatim: true },
                );
                state.shared.paused = false;
            }
            Ok(())
        });
        Ok(())
    }

    fn when<T: Send>(
        &self,
        event: impl Future<Output = T> + Send + 'static,
        then: impl FnOnce(&mut Self, T) -> Result<()> + Send + 'static,
    ) -> AbortHandle {
        let chat = self.chat.upgrade();
        tokio::spawn(async move {
            let value = event.await;
            if let Some(chat) = chat {
                chat.react(|state| then(state, value));
            }
        })
        .abort_handle()
    }
}
