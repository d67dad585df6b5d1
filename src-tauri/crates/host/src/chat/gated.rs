//! Where a chat meets its gate: hooks and the agent's own requests go to it, and its rulings come back.

use std::sync::Arc;

use reins_agents::{HookEvent, HookInput, Input};
use reins_gate::{Ruling, ToolCall};
use reins_session::{Decided, Stage};
use reins_types::{
    Result,
    chat::{Answer, Message, Request, RequestOutcome},
};
use tokio::task::AbortHandle;

use super::{Chat, state::State};
use crate::{decision_log, ids::new_id};

/// A hook or a request that the agent waits for.
pub struct PendingCheck {
    task: AbortHandle,
    /// The call that a request is about. Absent for a hook.
    call: Option<Arc<ToolCall>>,
}

impl Chat {
    /// `key` is the adapter's, if the hook came over the chat's own protocol.
    pub async fn hook(&self, input: &HookInput, key: Option<&str>) -> Ruling {
        let call = match &input.event {
            HookEvent::BeforeTool(call) => Some(call),
            HookEvent::Prompt(call) if key.is_some() => Some(call),
            // The main agent goes on to ask over its protocol, where a request can wait for as long as it takes.
            HookEvent::Prompt(_)
                if !input.from_subagent && self.record.read(|it| it.prompting().gate_keeps_mode) =>
            {
                return Ruling::Pass;
            }
            HookEvent::Started => {
                self.react(|state| state.send_input(Input::HookStarted));
                None
            }
            _ => None,
        };
        let parent = call.and_then(|call| {
            let state = self.state.lock();
            let agent = state.process.as_ref()?.agent.as_ref()?;
            agent.position(agent.adapter.parent_of(call).as_deref())
        });
        if let Some(call) = call {
            self.record.before_call(call).await;
        }
        let ruling = self.gate.hook(input, parent).await;
        if let Some(call) = call {
            // Another session may have acted while the person was asked.
            self.record.before_call(call).await;
            self.react(|state| {
                key.map(|key| state.waiting.remove(key));
                state.send_input(Input::Ruled { key, call, ruling: &ruling })
            });
        }
        ruling
    }
}

impl State {
    pub fn take_hook(&mut self, key: String, input: HookInput) {
        let (Some(chat), own_key) = (self.chat.upgrade(), key.clone()) else { return };
        let task = tokio::spawn(async move { chat.hook(&input, Some(&own_key)).await });
        self.waiting.insert(key, PendingCheck { task: task.abort_handle(), call: None });
    }

    /// `call` is the id under which the gate saw the call that the request is about.
    pub fn take_request(&mut self, key: String, parent: Option<u32>, request: Request, call: Option<&str>) {
        let known = call.and_then(|id| self.record.read(|machine| machine.call(id)));
        let call = known.unwrap_or_else(|| Arc::new(ToolCall::of_request(&request)));
        let (gate, own_key, asked) = (self.gate.clone(), key.clone(), call.clone());
        let record = self.record.clone();
        let answered = async move {
            let answer =
                gate.check(asked.clone(), Stage::Request(request), parent).await.map(Decided::answer);
            record.before_call(&asked).await;
            answer
        };
        let task =
            self.when(answered, move |state, answer: Result<Answer>| match state.waiting.remove(&own_key) {
                Some(_) => state.send_input(Input::Answer { key: &own_key, answer: &answer? }),
                None => Ok(()),
            });
        self.waiting.insert(key, PendingCheck { task, call: Some(call) });
    }

    /// A request ends here and now, and not when its task is next polled, so that it is gone by the end of the turn.
    pub fn withdraw(&mut self, key: &str) -> Result<()> {
        let Some(PendingCheck { task, call }) = self.waiting.remove(key) else { return Ok(()) };
        task.abort();
        call.map_or(Ok(()), |call| self.record.observe(|_, machine| machine.withdraw_about(&call)))
    }

    /// Offers to allow the call once. The agent has moved on, so it is then asked to try again.
    pub fn reviewer_denied(&mut self, id: &str, parent: Option<u32>, why: &str) -> Result<()> {
        let denied =
            self.record.update(|_, machine| Ok(machine.reviewer_denied(id, why).zip(machine.call(id))))?;
        let (Some((question, call)), gate) = (denied, self.gate.clone()) else { return Ok(()) };
        self.when(async move { gate.offer_to_overrule(question, parent).await }, move |state, decided| {
            if decided? == Decided::Asked(RequestOutcome::Answered { answer: Answer::AllowOnce }) {
                let (tool, subject) = decision_log::describe(&call);
                let text = format!(
                    "I allow this once, though the reviewer denied it. Try it again, unchanged:\n\n{tool}: {subject}"
                );
                state.shared.queue.insert(
                    state.shared.now.len(),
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
