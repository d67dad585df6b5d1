//! The session's mode, which the gate keeps, and the agent's own, which only has to go on asking.

use reins_types::PermissionMode;
use serde_json::{Value, json};

use super::{AcpChat, RpcRequest, errors};
use crate::{ModeReport, Output};

pub struct Modes {
    /// The process's launch fits either Approve for me, or all of the other modes.
    launched: PermissionMode,
    told: PermissionMode,
    /// The id of the agent's own mode.
    pub own: String,
    /// The gate sees a call only as a request, so none may start without one.
    pub expects_requests: bool,
}

impl Modes {
    pub fn new(mode: PermissionMode) -> Self {
        Self { launched: mode, told: mode, own: String::new(), expects_requests: false }
    }

    fn is_planning(&self) -> bool {
        super::planning::is_plan(&self.own)
    }

    fn needs_restart(&self) -> bool {
        (self.launched == PermissionMode::Auto) != (self.told == PermissionMode::Auto)
    }
}

impl AcpChat {
    pub(super) fn set_mode(&mut self, mode: PermissionMode) {
        self.modes.told = mode;
        self.report_mode();
        if self.modes.needs_restart() {
            let reason =
                format!("{} restarts to take up {mode}, before the next message.", self.driver.vendor.name);
            self.out.push(Output::Restart { reason });
        }
    }

    pub(super) fn needed_mode(&self) -> Option<&'static str> {
        let reviewer = self.quirks.reviewer_mode.filter(|_| self.modes.launched == PermissionMode::Auto);
        reviewer.or(self.quirks.asking_mode)
    }

    /// Puts the agent back in the mode that we need, unless it is planning, which lets less through.
    pub(super) fn state_own_mode(&mut self) {
        let is_planning = self.modes.is_planning() && self.handshake.is_ready;
        let Some(wanted) = self.needed_mode() else { return };
        if self.modes.own != wanted && !is_planning && !self.awaits(RpcRequest::SetMode) {
            self.modes.own = wanted.into();
            self.send_request(RpcRequest::SetMode, "session/set_mode", json!({ "modeId": wanted }));
        }
    }

    pub(super) fn mode_set(&mut self, error: Option<&Value>) {
        match error {
            Some(error) => {
                self.out.push(Output::Fatal(self.driver.vendor.cannot_ask(&errors::text_of(error))))
            }
            None => {
                self.state_own_mode();
                self.report_mode();
            }
        }
    }

    pub(super) fn own_mode_changed(&mut self, id: &str) {
        if self.handshake.is_ready && self.modes.own != id {
            self.modes.own = id.into();
            self.state_own_mode();
            self.report_mode();
        }
    }

    /// The first settled report ends the handshake.
    pub(super) fn report_mode(&mut self) {
        let changing = [RpcRequest::SetMode, RpcRequest::SetModel, RpcRequest::SetEffort];
        let is_changing = changing.into_iter().any(|sent| self.awaits(sent));
        if is_changing && !self.handshake.is_ready {
            return;
        }
        // Until it has its reviewer, the agent asks the person about everything.
        let lacks_reviewer = self.modes.told == PermissionMode::Auto && self.modes.needs_restart();
        self.out.push(Output::Mode(ModeReport {
            planning: self.modes.is_planning(),
            settled: !is_changing && !lacks_reviewer,
            ..ModeReport::settled(if lacks_reviewer { PermissionMode::Ask } else { self.modes.told })
        }));
        if !std::mem::replace(&mut self.handshake.is_ready, true) {
            self.out.push(Output::Ready);
        }
    }
}
