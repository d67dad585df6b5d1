//! The mode that the person chose, Full access that ends by itself, and what the page is told of both.

use reins_types::{
    ErrorCode, LaunchMode, ModeSource, PermissionMode, Result,
    log::Decider,
    monitor::{MonitorState, TimeLimits},
    session::{GateState, ModeState, Timed, Timestamp},
};

use crate::{Effect, Machine};

const MAX_MINUTES: u32 = 24 * 60;

#[derive(Debug, Clone)]
pub(crate) struct Mode {
    pub chosen: LaunchMode,
    source: ModeSource,
    pub enforced: bool,
    pub offered: Vec<PermissionMode>,
    pub gate: GateState,
    pub monitor: MonitorState,
    pub timed: Option<Timed>,
    /// The mode of the turn that was under way when Full access was given for the next one.
    pub this_turn: Option<PermissionMode>,
    note: Option<String>,
}

/// What a person can choose.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Pick {
    Mode(PermissionMode),
    /// The mode of the session's task. A session that lacks it runs in Ask.
    TaskMode(PermissionMode),
    FullAccessFor {
        minutes: u32,
    },
    FullAccessNextTurn,
}

/// Why a mode changed.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Cause {
    Picked(Pick),
    FullAccessEnded,
    ParentLowered,
    /// Nobody chose it in Reins, as after a pick in the agent's own terminal.
    Reported,
}

impl Cause {
    pub fn decider(self) -> Decider {
        match self {
            Self::Picked(_) => Decider::Person,
            Self::FullAccessEnded | Self::ParentLowered => Decider::Reins,
            Self::Reported => Decider::Mode,
        }
    }

    /// For the decision log.
    pub fn label(self) -> String {
        match self {
            Self::Picked(Pick::Mode(_) | Pick::TaskMode(_)) => String::new(),
            Self::Picked(Pick::FullAccessFor { minutes: 1 }) => "for 1 minute".into(),
            Self::Picked(Pick::FullAccessFor { minutes }) => format!("for {minutes} minutes"),
            Self::Picked(Pick::FullAccessNextTurn) => "for the next turn".into(),
            Self::FullAccessEnded => "timed Full access ended".into(),
            Self::ParentLowered => "its parent was lowered".into(),
            Self::Reported => "the agent reported it".into(),
        }
    }

    /// For a chat's transcript.
    pub fn sentence(self, mode: LaunchMode) -> Option<String> {
        let mode = mode.label();
        match self {
            Self::Picked(Pick::Mode(_) | Pick::TaskMode(_)) => Some(format!("You chose {mode}.")),
            Self::Picked(Pick::FullAccessFor { .. } | Pick::FullAccessNextTurn) => {
                Some(format!("You chose {mode} {}.", self.label()))
            }
            Self::FullAccessEnded => Some(format!("Full access has ended. The mode is now {mode}.")),
            Self::ParentLowered => Some(format!("Its parent's mode was lowered, so the mode is now {mode}.")),
            Self::Reported => None,
        }
    }
}

impl Mode {
    pub fn restore(state: ModeState, note: Option<String>) -> Self {
        let ModeState { chosen, source, enforced, offered, gate, monitor, timed, .. } = state;
        Self { chosen, source, enforced, offered, gate, monitor, timed, this_turn: None, note }
    }

    /// The mode that the agent should be in now. Absent for Custom.
    pub fn target(&self) -> Option<PermissionMode> {
        self.this_turn.or(self.chosen.known())
    }

    /// The loosest mode in which a call may run now. Full access for the next turn does not reach a subagent that
    /// works in the background before that turn.
    pub fn limit(&self) -> Option<PermissionMode> {
        let waiting = self.timed.filter(|timed| timed.until.is_none() && !timed.turn_begun);
        self.this_turn.or(waiting.map(|timed| timed.then)).or(self.chosen.known())
    }
}

impl Machine {
    /// The mode that a pick would give the session. Fails if it cannot be given.
    pub fn mode_for(&self, pick: Pick) -> Result<PermissionMode> {
        let refuse = |why: String| Err(ErrorCode::Invalid.with(why));
        let offers = |wanted| self.mode.as_ref().is_some_and(|mode| mode.offered.contains(&wanted));
        let wanted = match pick {
            Pick::Mode(wanted) => wanted,
            Pick::TaskMode(wanted) if offers(wanted) => wanted,
            Pick::TaskMode(_) => PermissionMode::Ask,
            Pick::FullAccessFor { minutes } if !(1..=MAX_MINUTES).contains(&minutes) => {
                return refuse(format!("Give from 1 to {MAX_MINUTES} minutes."));
            }
            Pick::FullAccessNextTurn if self.time_limits() == TimeLimits::Minutes => {
                return refuse(
                    "Reins cannot tell when this agent's turn ends. Give a number of minutes.".into(),
                );
            }
            Pick::FullAccessFor { .. } | Pick::FullAccessNextTurn if !self.can_stand_in() => {
                return refuse(
                    "Only a session with the gate in force can be given Full access for a time.".into(),
                );
            }
            Pick::FullAccessFor { .. } | Pick::FullAccessNextTurn => PermissionMode::Bypass,
        };
        if offers(wanted) { Ok(wanted) } else { refuse(format!("This session does not offer {wanted}.")) }
    }

    pub fn pick(&mut self, pick: Pick, now: Timestamp) -> Result<()> {
        let wanted = self.mode_for(pick)?;
        let Some(mode) = &self.mode else { return Ok(()) };
        let before = mode.chosen.known().filter(|before| *before != PermissionMode::Bypass);
        let then = mode.timed.map(|timed| timed.then).or(before).unwrap_or_default();
        let timed = |until| Some(Timed { until, then, turn_begun: false });
        let (timed, this_turn) = match pick {
            Pick::Mode(_) | Pick::TaskMode(_) => (None, None),
            Pick::FullAccessFor { minutes } => (timed(Some(now + i64::from(minutes) * 60_000)), None),
            Pick::FullAccessNextTurn => {
                (timed(None), self.turn.as_ref().map(|_| mode.limit().unwrap_or_default()))
            }
        };
        self.change_mode(wanted, timed, Cause::Picked(pick));
        let Some(mode) = &mut self.mode else { return Ok(()) };
        mode.this_turn = this_turn;
        if let Pick::TaskMode(of_task) = pick {
            mode.source = ModeSource::Task;
            mode.note =
                (wanted != of_task).then(|| format!("This agent has no {of_task}, so it runs in {wanted}."));
        }
        Ok(())
    }

    /// Brings a worker down to its parent's [`Self::ceiling`].
    pub fn lower_to(&mut self, ceiling: PermissionMode) {
        let Some(mode) = &self.mode else { return };
        if mode.chosen.known().is_none_or(|chosen| chosen > ceiling) {
            let lower = mode.offered.iter().copied().filter(|offered| *offered <= ceiling).max();
            self.change_mode(lower.unwrap_or_default(), None, Cause::ParentLowered);
        }
    }

    /// Ends Full access whose time is up. Timers stand still while a laptop sleeps, so the host also calls this before
    /// every call and message.
    pub fn tick(&mut self, now: Timestamp) {
        if self.timed().is_some_and(|timed| timed.until.is_some_and(|until| until <= now)) {
            self.end_full_access();
        }
    }

    /// Ends timed Full access now, as when the host stops. Full access with no limit stays.
    pub fn end_full_access(&mut self) {
        if let Some(timed) = self.timed() {
            self.change_mode(timed.then, None, Cause::FullAccessEnded);
        }
    }

    /// Without the gate, nothing could hold an agent to the end of timed Full access.
    pub fn set_gate(&mut self, gate: GateState) {
        self.mode.iter_mut().for_each(|mode| mode.gate = gate.clone());
        self.give_up_unkept_modes();
    }

    fn change_mode(&mut self, to: PermissionMode, timed: Option<Timed>, cause: Cause) {
        let Some(mode) = &mut self.mode else { return };
        let chosen = LaunchMode::Known(to);
        if (mode.chosen, mode.timed) != (chosen, timed) {
            self.effects.push(Effect::ModeChanged { mode: chosen, cause });
        }
        (mode.chosen, mode.source, mode.timed) = (chosen, ModeSource::Session, timed);
        (mode.this_turn, mode.note) = (None, None);
    }

    pub fn has_gate(&self) -> bool {
        self.mode.as_ref().is_some_and(|mode| mode.gate == GateState::On)
    }

    pub fn timed(&self) -> Option<Timed> {
        self.mode.as_ref()?.timed
    }

    /// The mode to start the agent in. Absent for Custom, and for a shell.
    pub fn target(&self) -> Option<PermissionMode> {
        self.mode.as_ref()?.target()
    }

    /// The loosest mode that the session's workers get unasked.
    pub fn ceiling(&self) -> PermissionMode {
        self.guard_mode(None)
    }

    /// The mode by which the guards judge a call. An agent that is stricter than chosen is shown so, and has the
    /// guards of the mode shown. `exact` is the mode that came with the call, if one did.
    pub fn guard_mode(&self, exact: Option<PermissionMode>) -> PermissionMode {
        let limit = self.mode.as_ref().and_then(Mode::limit).unwrap_or_default();
        exact.or(self.reported()).map_or(limit, |running| running.min(limit))
    }

    pub fn mode_note(&self) -> Option<&String> {
        self.mode.as_ref()?.note.as_ref()
    }

    /// All that the page shows of the mode.
    pub fn mode_state(&self) -> Option<ModeState> {
        let mode = self.mode.as_ref()?;
        let reported = self.reported();
        let not_yet = mode.this_turn.filter(|now| Some(*now) != mode.chosen.known());
        let not_yet =
            not_yet.map(|now| format!("This turn stays in {now}. Full access begins with the next."));
        let restarts =
            |picked: &_| self.mode_for(Pick::TaskMode(*picked)).is_ok_and(|mode| self.restarts_for(mode));
        Some(ModeState {
            chosen: mode.chosen,
            in_force: reported
                .or(mode.this_turn)
                .map(LaunchMode::Known)
                .or(self.unwatched_mode())
                .unwrap_or(mode.chosen),
            source: mode.source,
            reported,
            planning: self.is_planning(),
            enforced: self.is_enforced(),
            note: self
                .stand_in_note()
                .or(not_yet)
                .or_else(|| self.agent_note())
                .or_else(|| mode.note.clone()),
            offered: mode.offered.clone(),
            restarts: PermissionMode::ALL.into_iter().filter(restarts).collect(),
            gate: mode.gate.clone(),
            monitor: self.monitor_state(),
            enforcement: self.monitor_state().enforcement(&mode.gate),
            refusal: self.agent.as_ref().and_then(|agent| agent.refusal.clone()),
            timed: mode.timed,
        })
    }
}
