//! The running agent: the mode that it was told, the mode that it reports, and what follows when those differ from
//! the choice. An agent that is looser than it was told is stopped. While one cannot follow a lower mode yet, the gate
//! stands in for that mode and asks as it would.

use reins_types::{
    Error, ErrorCode, LaunchMode, PermissionMode, Result,
    agent::{ModeReport, ModeSwitch, Prompting},
    chat::{RequestOutcome, TurnOutcome},
    monitor::MonitorState,
};

use crate::{Cause, Effect, Machine, mode::Mode};

/// How an agent's process was launched.
#[derive(Debug, Clone)]
pub struct Started {
    pub name: String,
    pub mode: LaunchMode,
    /// All the modes that the agent has.
    pub modes: Vec<PermissionMode>,
    /// False where the mode is only the agent's own default.
    pub enforced: bool,
    /// Why the launch does not have the mode that was asked for.
    pub note: Option<String>,
    pub monitor: MonitorState,
    /// The modes that it has no flag for, and that the gate or the monitor keeps.
    pub held: Vec<PermissionMode>,
    pub switch: ModeSwitch,
    pub prompting: Prompting,
}

#[derive(Debug, Clone)]
pub(crate) struct Agent {
    pub started: Started,
    /// The mode that it was launched in, or last told since. Absent for Custom.
    told: Option<PermissionMode>,
    report: Option<ModeReport>,
    planning: bool,
    /// Why `told` needs a new process.
    restart: Option<String>,
    /// The person has pressed a key in its terminal, and so may have changed its mode by hand.
    typed: bool,
    /// It was found looser than it was told, and is being stopped.
    pub fault: Option<Error>,
    /// See [`Machine::show_refusal`].
    pub refusal: Option<String>,
}

impl Agent {
    pub fn in_terminal(&self) -> bool {
        self.started.switch == ModeSwitch::ByRestart
    }

    /// A chat's agent says why it is in another mode. Of a terminal's, we know only whether the person has typed.
    fn why_different(&self, reported: PermissionMode) -> Option<String> {
        let (name, told) =
            (&self.started.name, self.told.filter(|told| *told != reported && self.in_terminal())?);
        let ruled_out = format!("its model, its settings or a managed policy rules out {told}");
        Some(match self.typed {
            true => format!("{name} is in {reported}: that was picked in its terminal, or {ruled_out}."),
            false => format!("{name} is in {reported}, because {ruled_out}."),
        })
    }

    fn too_loose(&self, report: &ModeReport) -> Option<Error> {
        let told = self.told.filter(|told| report.settled && report.mode > *told && !self.typed)?;
        let (name, mode) = (&self.started.name, report.mode);
        Some(ErrorCode::AgentFailed.with(match self.in_terminal() {
            true => format!(
                "{name} was stopped: it is in {mode}, though it was started in {told}. \
                 Check its Command in Settings → Agents."
            ),
            false => format!(
                "{name} was in {mode} though you chose {told}, so Reins stopped it.{} \
                 Check its own configuration, then send a message to go on.",
                report.note.as_ref().map(|note| format!(" {note}")).unwrap_or_default()
            ),
        }))
    }
}

impl Machine {
    pub fn agent_started(&mut self, started: Started) {
        if let Some(mode) = &mut self.mode {
            (mode.enforced, mode.monitor) = (started.enforced, started.monitor.clone());
            // The monitor may have been turned on or off since the last start.
            if started.switch == ModeSwitch::ByRestart {
                mode.offered.clone_from(&started.modes);
            }
        }
        let told = started.mode.known();
        let (report, restart, fault) = (None, None, None);
        self.agent = Some(Agent {
            started,
            told,
            report,
            planning: false,
            restart,
            typed: false,
            fault,
            refusal: None,
        });
        if self.prompting().gate_keeps_mode {
            self.give_up_unkept_modes();
        }
    }

    /// The agent's open requests expire, and an unfinished turn ends with this outcome.
    pub fn agent_ended(&mut self, outcome: TurnOutcome) {
        self.agent = None;
        self.end_requests(&RequestOutcome::Expired, |_| true);
        self.recent.clear();
        self.end_turn(outcome);
    }

    /// The person has pressed a key in the agent's terminal.
    pub fn typed(&mut self) {
        self.agent.iter_mut().for_each(|agent| (agent.typed, agent.refusal) = (true, None));
    }

    pub fn has_typed(&self) -> bool {
        self.agent.as_ref().is_some_and(|agent| agent.typed)
    }

    /// Takes the agent's word for its mode. Fails if it must be stopped, and denies its calls from then on.
    pub fn report(&mut self, report: ModeReport) -> Result<()> {
        let (Some(agent), Some(mode)) = (&mut self.agent, &mut self.mode) else { return Ok(()) };
        let before = agent.report.take();
        let changed = before.as_ref().is_some_and(|before| before.mode != report.mode);
        // When the agent only confirms the mode that was chosen, the choice is already logged.
        if changed && (agent.in_terminal() || agent.told != Some(report.mode)) {
            let mode = LaunchMode::Known(report.mode);
            self.effects.push(Effect::ModeChanged { mode, cause: Cause::Reported });
        }
        agent.fault = agent.fault.take().or_else(|| agent.too_loose(&report));
        let said_before = before.as_ref().is_some_and(|before| before.settled && before.note == report.note);
        if report.settled && !said_before && !agent.in_terminal() && agent.fault.is_none() {
            self.effects.extend(report.note.clone().map(Effect::ModeRefused));
        }
        if !agent.in_terminal() {
            let available = |offered: &&PermissionMode| !report.unavailable.contains(offered);
            mode.offered = agent.started.modes.iter().filter(available).copied().collect();
        }
        // While the mode stays the same, the first explanation is kept, even if the person types later.
        let why = agent.why_different(report.mode);
        let why = why.map(|why| before.filter(|_| !changed).and_then(|before| before.note).unwrap_or(why));
        agent.planning = report.planning;
        agent.report = Some(ModeReport { note: why.or(report.note), ..report });
        agent.fault.clone().map_or(Ok(()), Err)
    }

    /// A terminal's agent shows that it is planning, and not which mode it will return to.
    pub fn report_planning(&mut self) {
        self.agent.iter_mut().for_each(|agent| agent.planning = true);
    }

    /// A chat's agent needs a new process for the mode that it was last told.
    pub fn ask_for_restart(&mut self, reason: String) {
        if let Some(agent) = &mut self.agent {
            agent.restart = Some(reason);
        }
    }

    pub fn needs_restart(&self) -> bool {
        self.agent.as_ref().is_some_and(|agent| agent.restart.is_some())
    }

    /// The mode that a chat's agent must be told now, if any.
    pub fn mode_to_send(&self) -> Option<PermissionMode> {
        let agent = self.agent.as_ref().filter(|agent| !agent.in_terminal())?;
        self.target().filter(|target| agent.told != Some(*target) && self.stand_in_note().is_none())
    }

    /// The agent has been told its [`Self::mode_to_send`], and has yet to confirm it.
    pub fn told(&mut self, mode: PermissionMode) {
        if let Some(agent) = &mut self.agent {
            (agent.told, agent.restart) = (Some(mode), None);
            agent.report.iter_mut().for_each(|report| (report.settled, report.note) = (false, None));
        }
    }

    /// Whether a chat's agent may be given a message: it has confirmed the mode chosen, or a stricter one.
    pub fn is_confirmed(&self) -> bool {
        let Some(agent) = self.agent.as_ref().filter(|agent| agent.told == self.target()) else {
            return false;
        };
        agent.report.as_ref().is_some_and(|report| report.settled && Some(report.mode) <= agent.told)
    }

    /// Whether the agent still reports a looser mode than this one, which it was told and is still to be in.
    pub fn disobeys(&self, told: PermissionMode) -> bool {
        self.target() == Some(told) && self.reported().is_some_and(|reported| reported > told)
    }

    /// Whether picking this mode restarts the agent, which is how a terminal's mode is changed.
    pub fn restarts_for(&self, picked: PermissionMode) -> bool {
        self.agent.as_ref().filter(|agent| agent.in_terminal()).is_some_and(|agent| {
            let same = [agent.told, self.target(), self.reported().or(agent.told)] == [Some(picked); 3];
            (!same || agent.planning) && !(self.is_held(agent.told) && self.is_held(Some(picked)))
        })
    }

    pub fn prompting(&self) -> Prompting {
        self.agent.as_ref().map(|agent| agent.started.prompting).unwrap_or_default()
    }

    pub fn is_planning(&self) -> bool {
        self.agent.as_ref().is_some_and(|agent| agent.planning)
    }

    pub(crate) fn reported(&self) -> Option<PermissionMode> {
        Some(self.agent.as_ref()?.report.as_ref()?.mode)
    }

    /// The mode that the agent is in, as far as we know. `exact` is the one that came with a call, if any did.
    pub(crate) fn running(&self, exact: Option<PermissionMode>) -> Option<PermissionMode> {
        exact.or(self.reported()).or(self.agent.as_ref()?.told)
    }

    /// The mode that the gate must enforce in the agent's place, because the agent is in a looser one that the
    /// person did not pick in its terminal.
    pub(crate) fn stand_in(&self, exact: Option<PermissionMode>) -> Option<PermissionMode> {
        let (agent, limit) = (self.agent.as_ref()?, self.mode.as_ref().and_then(Mode::limit)?);
        let by_hand = agent.typed && agent.told.is_none_or(|told| told <= limit);
        (self.running(exact)? > limit && !by_hand).then_some(limit)
    }

    /// The note to show while the gate enforces a lower mode that the agent has not been sent. Some chat agents
    /// would lose their turn to a change, and a terminal's agent cannot be sent one.
    pub(crate) fn stand_in_note(&self) -> Option<String> {
        let agent = self.agent.as_ref()?;
        let target = self.target().filter(|target| {
            Some(*target) < agent.told && self.can_stand_in() && !self.is_held(agent.told)
        })?;
        match agent.started.switch {
            ModeSwitch::AtOnce => None,
            ModeSwitch::BetweenTurns => {
                self.turn.as_ref().map(|_| format!("Reins asks as {target} would, until this turn ends."))
            }
            ModeSwitch::ByRestart => Some(format!(
                "Reins asks as {target} would. Restart the agent to put it in that mode itself."
            )),
        }
    }

    pub(crate) fn agent_note(&self) -> Option<String> {
        let agent = self.agent.as_ref()?;
        let reported = agent.report.as_ref().and_then(|report| report.note.as_ref());
        agent.restart.as_ref().or(reported).or(agent.started.note.as_ref()).cloned()
    }
}
