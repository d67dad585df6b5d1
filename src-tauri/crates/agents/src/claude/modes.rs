//! Brings the mode in force to the one that was chosen or, where Claude Code refuses that, to Ask.

use reins_types::PermissionMode::{self, AcceptEdits, Ask, Auto, Bypass};
use serde_json::json;

use super::{CLAUDE, ClaudeChat, ControlRequest};
use crate::{ModeReport, Output, json::Json, vendor::fallback_note};

pub struct Modes {
    wanted: PermissionMode,
    /// `None` until Claude Code has said.
    in_force: Option<PermissionMode>,
    planning: bool,
    /// Why `wanted` cannot be had.
    refusal: Option<String>,
    unavailable: Vec<PermissionMode>,
    launched_in: PermissionMode,
    restart_due: bool,
    /// It would not even go to Ask.
    lost: bool,
}

impl Modes {
    pub fn new(mode: PermissionMode) -> Self {
        Self {
            wanted: mode,
            in_force: None,
            planning: false,
            refusal: None,
            unavailable: Vec::new(),
            launched_in: mode,
            restart_due: false,
            lost: false,
        }
    }

    pub fn initial(&mut self, name: Option<&str>) {
        self.in_force = name.and_then(from_wire);
    }

    /// Another model may have the auto mode that the last one lacked.
    pub fn model_changed(&mut self) {
        self.unavailable.retain(|mode| *mode != Auto);
        if self.wanted == Auto {
            self.refusal = None;
        }
    }

    fn report(&self, mode: PermissionMode, change: Change) -> ModeReport {
        let note =
            self.refusal.as_ref().filter(|_| mode == Ask).map(|reason| fallback_note(self.wanted, reason));
        let settled = change == Change::Settled;
        ModeReport { mode, planning: self.planning, settled, note, unavailable: self.unavailable.clone() }
    }

    fn target(&self) -> PermissionMode {
        if self.refusal.is_some() { Ask } else { self.wanted }
    }
}

/// Where a change of mode or model stands.
#[derive(Clone, Copy, PartialEq)]
pub enum Change {
    UnderWay,
    Settled,
}

fn to_wire(mode: PermissionMode) -> &'static str {
    match mode {
        Ask => "default",
        AcceptEdits => "acceptEdits",
        Auto => "auto",
        Bypass => "bypassPermissions",
    }
}

pub fn from_wire(name: &str) -> Option<PermissionMode> {
    PermissionMode::ALL.into_iter().find(|mode| to_wire(*mode) == name)
}

impl ClaudeChat {
    pub(super) fn set_mode(&mut self, mode: PermissionMode) {
        self.modes.wanted = mode;
        self.modes.refusal = None;
        self.settle();
    }

    pub(super) fn is_planning(&self) -> bool {
        self.modes.planning
    }

    pub(super) fn stop_planning(&mut self) {
        let target = self.modes.target();
        self.report_mode(Change::UnderWay);
        self.request_mode(self.modes.in_force.map_or(target, |mode| mode.min(target)));
    }

    fn request_mode(&mut self, mode: PermissionMode) {
        self.send_request(
            ControlRequest::SetMode(mode),
            json!({ "subtype": "set_permission_mode", "mode": to_wire(mode) }),
        );
    }

    /// Claude Code names its mode at each turn and after each change, whoever made it.
    pub(super) fn mode_seen(&mut self, name: &str) {
        let before = (self.modes.in_force, self.modes.planning);
        self.modes.planning = name == "plan";
        if !self.modes.planning {
            // A mode that we do not know may allow anything.
            self.modes.in_force = Some(from_wire(name).unwrap_or(Bypass));
        }
        if before == (self.modes.in_force, self.modes.planning) || self.changing() {
            return;
        }
        if self.modes.in_force > Some(self.modes.target()) {
            // Nobody asked for this. A settled report makes the host stop the turn and say so.
            self.report_mode(if self.ready { Change::Settled } else { Change::UnderWay });
        } else if self.modes.in_force < before.0 {
            self.modes.refusal = Some("Claude Code left it by itself. Pick it again to go back.".into());
        }
        self.settle();
    }

    pub(super) fn mode_answered(
        &mut self,
        asked: PermissionMode,
        outcome: Result<&serde_json::Value, &str>,
        code: &str,
    ) {
        let reason = match outcome.map(|response| response["mode"].text()) {
            Ok(name) if name == to_wire(asked) => {
                (self.modes.in_force, self.modes.planning) = (Some(asked), false);
                return self.modes.unavailable.retain(|mode| *mode != asked);
            }
            Ok(name) => format!("Claude Code answered with the mode {name:?}"),
            Err(_) if code == "auto_mode_model" => "This model does not have it. Pick another model.".into(),
            Err(_) if code == "bypass_disabled" => {
                "Claude Code's own or managed settings turn it off.".into()
            }
            Err(error) => error.to_owned(),
        };
        if asked == Ask {
            self.modes.lost = true;
            return self.out.push(Output::Fatal(CLAUDE.cannot_ask(&reason)));
        }
        if !self.modes.unavailable.contains(&asked) {
            self.modes.unavailable.push(asked);
        }
        if asked == self.modes.wanted {
            self.modes.refusal = Some(reason);
        }
    }

    /// Takes the next step towards the target, or says that it is reached.
    pub(super) fn settle(&mut self) {
        if self.modes.lost {
            return;
        }
        let target = self.modes.target();
        let asking = self.unanswered.values().any(|call| matches!(call, ControlRequest::SetMode(_)));
        // A stricter mode does not wait behind a model switch, which can take a round trip to the API.
        let urgent = self.ready && !asking && self.modes.in_force > Some(target);
        if self.changing() && !urgent {
            return;
        }
        if self.modes.in_force == Some(target) {
            self.report_mode(Change::Settled);
            if !std::mem::replace(&mut self.ready, true) {
                self.out.push(Output::Ready);
            }
        } else if target == Bypass && self.modes.launched_in != Bypass {
            self.restart_for_bypass();
        } else {
            self.request_mode(target);
        }
    }

    /// Waits for the turn, for subagents in the background, and for the turn that hears from them.
    fn restart_for_bypass(&mut self) {
        let reason = format!("{Bypass} applies once Claude Code has finished its work and been restarted.");
        self.modes.restart_due = self.subagents_at_work || self.turn.is_some();
        match self.modes.in_force {
            Some(mode) if self.modes.restart_due => {
                let report = ModeReport { note: Some(reason), ..self.modes.report(mode, Change::UnderWay) };
                self.out.push(Output::Mode(report));
            }
            _ => self.out.push(Output::Restart { reason }),
        }
    }

    pub(super) fn settle_after_turn(&mut self) {
        if std::mem::take(&mut self.modes.restart_due) {
            self.settle();
        }
    }

    fn changing(&self) -> bool {
        self.unanswered.values().any(|call| {
            !matches!(call, ControlRequest::Interrupt | ControlRequest::StopTask | ControlRequest::ReadUsage)
                && !matches!(call, ControlRequest::StopOne(_) | ControlRequest::ReadOutput(..))
        })
    }

    pub(super) fn report_mode(&mut self, change: Change) {
        if let Some(mode) = self.modes.in_force {
            self.out.push(Output::Mode(self.modes.report(mode, change)));
        }
    }
}
