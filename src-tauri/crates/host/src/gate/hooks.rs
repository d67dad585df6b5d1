//! The gate's ruling on each event of an agent's hook.

use std::sync::Arc;

use reins_agents::{HookEvent, HookInput};
use reins_gate::{Ruling, ToolCall};
use reins_session::{Decided, Stage};

use super::{Gate, findings::UNTRUSTED};

impl Gate {
    /// Waits for the person, if they are to be asked. `parent` is as for [`Self::check`].
    pub async fn hook(&self, input: &HookInput, parent: Option<u32>) -> Ruling {
        let check = async |call: &ToolCall, stage| {
            self.check(Arc::new(call.clone()), stage, parent).await.map(Decided::ruling)
        };
        let ruled = match &input.event {
            HookEvent::BeforeTool(call) => check(call, Stage::BeforeRun(input.mode)).await,
            HookEvent::Prompt(call) => check(call, Stage::Prompt).await,
            HookEvent::AfterTool { id } => {
                self.record.observe(|_, machine| machine.call_ran(id)).map(|()| Ruling::Pass)
            }
            HookEvent::ReviewerDenied { id } => {
                self.record.observe(|_, machine| machine.reviewer_denied(id, "")).map(|_| Ruling::Pass)
            }
            HookEvent::Reloading if self.is_exposed(|_| true).await => Ok(Ruling::Deny(UNTRUSTED.into())),
            HookEvent::Reloading
            | HookEvent::Started
            | HookEvent::Idle
            | HookEvent::TurnStarted
            | HookEvent::TurnEnded(_)
            | HookEvent::Other => Ok(Ruling::Pass),
        };
        ruled.unwrap_or_else(|error| Ruling::Deny(format!("Reins could not check this call: {error}")))
    }
}
