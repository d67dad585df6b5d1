//! Changes of mode in an open thread.
//!
//! A running turn, a subagent and an open shell each keep the policy that they began with. So a looser mode
//! is set between turns, and a stricter one stops everything and resumes the thread in a new process.

use reins_types::PermissionMode::{self, Ask, Auto};
use serde_json::{Value, json};

use super::{CodexChat, RpcRequest, policy::Policy};
use crate::{ModeReport, Output, vendor::fallback_note};

pub struct Modes {
    wanted: PermissionMode,
    /// What Codex last said is in force. Every turn states it again.
    pub policy: Policy,
    pub has_reviewer: bool,
    /// Each mode that could not be had, and why.
    refused: Vec<(PermissionMode, String)>,
    /// An update is on its way to Codex.
    updating: bool,
    restarting: bool,
}

impl Modes {
    pub fn new(wanted: PermissionMode) -> Self {
        Self {
            wanted,
            policy: Policy::default(),
            has_reviewer: true,
            refused: Vec::new(),
            updating: false,
            restarting: false,
        }
    }

    pub fn wanted(&self) -> PermissionMode {
        self.wanted
    }

    pub fn refuse(&mut self, mode: PermissionMode, reason: String) {
        self.refused.push((mode, reason));
    }

    /// Whether a turn may begin under `policy`.
    pub fn can_begin_turn(&self) -> bool {
        !self.updating && !self.restarting
    }

    /// Adds a policy to a turn's or an update's parameters.
    pub fn state(&self, policy: &Policy, params: &mut Value) {
        params["approvalPolicy"] = policy.approval.clone();
        params["sandboxPolicy"] = policy.sandbox.clone();
        if self.has_reviewer {
            params["approvalsReviewer"] = policy.reviewer.clone();
        }
    }

    fn refusal(&self, mode: PermissionMode) -> Option<&str> {
        if mode == Auto && !self.has_reviewer {
            return Some("This version of Codex has no reviewer. Update Codex.");
        }
        self.refused.iter().find(|(refused, _)| *refused == mode).map(|(_, reason)| reason.as_str())
    }

    fn target(&self) -> PermissionMode {
        if self.refusal(self.wanted).is_some() { Ask } else { self.wanted }
    }
}

impl CodexChat {
    pub(super) fn set_mode(&mut self, mode: PermissionMode) {
        self.modes.wanted = mode;
        if self.modes.restarting {
            return self.restart();
        }
        self.settle();
    }

    pub(super) fn confirm(&mut self, policy: Policy) {
        self.modes.policy = policy;
        self.settle();
        if let Some(text) = self.delayed_answer.take() {
            self.send_answer(&text);
        }
    }

    pub(super) fn settings_updated(&mut self, settings: &Value) {
        let policy = Policy::read(settings);
        let expected = std::mem::take(&mut self.modes.updating);
        if !expected && policy == self.modes.policy {
            return;
        }
        if policy.is(self.modes.target()) {
            return self.confirm(policy);
        }
        // Nobody asked for a looser policy that comes unexpected. A settled report makes the host say so.
        let alarming = !expected && policy.mode() > self.modes.wanted;
        self.modes.policy = policy;
        self.out.push(Output::Mode(ModeReport { settled: alarming, ..self.mode_report() }));
        self.restart();
    }

    /// Takes the next step towards the target, or says that it is reached.
    pub(super) fn settle(&mut self) {
        let (target, in_force) = (self.modes.target(), self.modes.policy.mode());
        if !self.modes.can_begin_turn() {
            return;
        }
        if target < in_force {
            return self.restart();
        }
        self.out.push(Output::Mode(ModeReport { settled: target == in_force, ..self.mode_report() }));
        if target > in_force && self.turn.is_none() {
            let mut params = json!({ "threadId": self.thread });
            self.modes.state(&Policy::of(target, &self.config), &mut params);
            self.modes.updating = true;
            self.send_request(RpcRequest::Loosen, "thread/settings/update", params);
        }
    }

    pub(super) fn restart(&mut self) {
        self.modes.restarting = true;
        self.stop_all();
        // Their answers would begin a turn in this process.
        self.withdraw_unawaited();
        self.out
            .push(Output::Restart { reason: format!("Codex is being restarted in {}.", self.modes.wanted) });
    }

    /// Ends, with the process, whatever Codex itself would not stop.
    pub(super) fn restart_to_stop(&mut self) {
        if !std::mem::replace(&mut self.modes.restarting, true) {
            self.out.push(Output::Restart { reason: "Codex is being restarted to end its commands.".into() });
        }
    }

    fn mode_report(&self) -> ModeReport {
        let (modes, mode) = (&self.modes, self.modes.policy.mode());
        let note = match modes.refusal(modes.wanted) {
            Some(reason) => Some(fallback_note(modes.wanted, reason)).filter(|_| mode == Ask),
            None if mode < modes.wanted && self.turn.is_some() => {
                Some(format!("{} applies from your next message.", modes.wanted))
            }
            None => None,
        };
        let unavailable =
            PermissionMode::ALL.into_iter().filter(|mode| modes.refusal(*mode).is_some()).collect();
        ModeReport { planning: self.planning, note, unavailable, ..ModeReport::settled(mode) }
    }

    /// Whether a looser mode has been waiting for the turn to end.
    pub(super) fn mode_is_due(&self) -> bool {
        self.modes.target() != self.modes.policy.mode()
    }
}
