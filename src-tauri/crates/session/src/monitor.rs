//! The session's monitor: what it must hold for the running agent, and the calls of programs that it has trapped.

use std::sync::Arc;

use reins_gate::{Allowed, Ruling, ToolCall};
use reins_types::{
    LaunchMode, PermissionMode,
    log::{Decider, LogOutcome},
    monitor::{MonitorState, TimeLimits},
    rules::{Decision, Reason},
    session::GateState,
};

use crate::{Effect, Findings, Machine, Next, Question, requests::Waiter};

/// Why the monitor has stopped a call.
#[derive(Debug, Clone)]
pub struct Trapped {
    pub by: Reason,
    /// Which program wants what, and what started it. Absent where that is the agent's own command or edit.
    pub origin: Option<String>,
}

impl Trapped {
    pub fn explanation(&self) -> Option<String> {
        let why = (!matches!(self.by, Reason::Mode | Reason::Harmless)).then(|| self.by.sentence());
        self.origin.iter().cloned().chain(why).reduce(|origin, why| format!("{origin} {why}"))
    }

    fn label(&self) -> &str {
        if matches!(self.by, Reason::Mode | Reason::Harmless) { "" } else { self.by.label() }
    }
}

impl Machine {
    pub fn is_monitored(&self) -> bool {
        self.mode.as_ref().is_some_and(|mode| mode.monitor.is_on())
    }

    /// Whether the agent has a hook, even one that could not be shown to be in place.
    pub fn has_hook(&self) -> bool {
        self.mode.as_ref().is_some_and(|mode| mode.gate != GateState::Absent)
    }

    /// Whether the monitor must ask wherever the mode would: the agent has no flag for it, or runs with a looser one.
    pub fn monitor_keeps_mode(&self) -> bool {
        let Some(agent) = self.agent.as_ref().filter(|_| self.is_monitored() && !self.has_gate()) else {
            return false;
        };
        self.is_held(agent.started.mode.known()) || !self.has_hook() && self.stand_in(None).is_some()
    }

    /// Whether the agent is given no flag in this mode. It can then move among such modes as it runs.
    pub(crate) fn is_held(&self, mode: Option<PermissionMode>) -> bool {
        self.agent.as_ref().zip(mode).is_some_and(|(agent, mode)| agent.started.held.contains(&mode))
    }

    /// Whether something can ask in the agent's place, once its mode is lowered.
    pub(crate) fn can_stand_in(&self) -> bool {
        self.time_limits() != TimeLimits::None
    }

    pub(crate) fn time_limits(&self) -> TimeLimits {
        self.mode.as_ref().map_or(TimeLimits::None, |mode| mode.monitor.time_limits(&mode.gate))
    }

    /// The mode of a running agent that nothing holds to the one chosen.
    pub(crate) fn unwatched_mode(&self) -> Option<LaunchMode> {
        self.agent
            .as_ref()
            .filter(|_| {
                !self.is_monitored()
                    && (!self.has_hook() || !self.has_gate() && self.prompting().gate_keeps_mode)
            })
            .map(|agent| agent.started.mode)
    }

    pub(crate) fn monitor_state(&self) -> MonitorState {
        match self.mode.as_ref().map(|mode| mode.monitor.clone()).unwrap_or_default() {
            _ if self.monitor_keeps_mode() => MonitorState::Mode,
            state => state,
        }
    }

    /// The monitor could not start after all.
    pub fn monitor_failed(&mut self, reason: String) {
        self.mode.iter_mut().for_each(|mode| mode.monitor = MonitorState::Off { reason: reason.clone() });
        self.give_up_unkept_modes();
    }

    /// With neither the gate nor the monitor, a terminal's mode that they were to keep is only the agent's own default.
    pub(crate) fn give_up_unkept_modes(&mut self) {
        let is_unkept = !self.has_gate() && !self.is_monitored();
        let agent = self.agent.as_mut().filter(|agent| is_unkept && agent.in_terminal());
        if let (Some(mode), Some(agent)) = (&mut self.mode, agent) {
            let held = std::mem::take(&mut agent.started.held);
            mode.offered.retain(|offered| *offered == PermissionMode::Ask || !held.contains(offered));
            if agent.started.mode.known().is_some_and(|told| held.contains(&told)) {
                (mode.enforced, agent.started.mode) = (false, LaunchMode::Known(PermissionMode::Ask));
            }
        }
        if !self.can_stand_in() {
            self.end_full_access();
        }
    }

    /// Logs what the monitor has decided by itself.
    pub fn monitor_decided(
        &mut self,
        call: Arc<ToolCall>,
        trapped: &Trapped,
        outcome: LogOutcome,
        decider: Decider,
    ) {
        let mut entry = self.new_call(call).entry;
        (entry.outcome, entry.decider) = (outcome, decider);
        (entry.by, entry.explanation) = (trapped.label().to_owned(), trapped.explanation());
        self.effects.push(Effect::Logged(entry));
    }

    /// For a refusal that the agent can report only as "Permission denied".
    pub fn show_refusal(&mut self, sentence: String) {
        self.agent.iter_mut().for_each(|agent| agent.refusal = Some(sentence.clone()));
    }

    /// It is shown until the person enters something.
    pub fn shows_refusal(&self) -> bool {
        self.agent.as_ref().is_some_and(|agent| agent.refusal.is_some())
    }

    /// The monitor knows the rules, but not what the person has allowed for the session.
    pub(crate) fn trapped(&mut self, call: Arc<ToolCall>, trapped: &Trapped, findings: Findings) -> Next {
        let (mut recent, by) = (self.new_call(call), &findings.verdict.by);
        recent.entry.explanation = trapped.explanation();
        if *by == Reason::Grant {
            return self.rule(recent, Ruling::Allow(Allowed::ByPerson), Decider::Grant, "");
        }
        if by.decision() == Decision::Allow && trapped.by == Reason::Mode {
            return self.rule(recent, Ruling::Allow(Allowed::ByRule), Decider::Rule, by.label());
        }
        // Only the host knows that a rule has left the project's files, or that one of them is broken.
        let by = match by {
            Reason::Removed { .. } => by,
            Reason::Unreadable { .. } if trapped.by == Reason::Mode => by,
            _ => &trapped.by,
        };
        let trapped = Trapped { by: by.clone(), origin: trapped.origin.clone() };
        trapped.label().clone_into(&mut recent.entry.by);
        let question = Question::about(recent, Waiter::Call, findings.covered);
        Next::Ask(Box::new(Question { reason: trapped.explanation(), ..question }))
    }
}
