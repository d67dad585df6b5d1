//! One session's mode, approvals and turns, as a state machine without I/O. Chats and terminals feed the same one.
//!
//! The host calls a method for each thing that happens, then stores and publishes the [`Effect`]s. It has no clock,
//! so times are passed in. Two things hold for any order of calls, and `tests/machine/properties.rs` tries them:
//!
//! - Nothing runs unasked that the mode shown would ask about.
//! - An approval covers one call, once.
//!
//! [`mode`] has the person's choice, [`agent`] what the running agent makes of it, [`turns`] the turn under way,
//! [`decide`] the ruling on each tool call, [`calls`] the recent rulings, and [`requests`] what waits for a person.
//! [`monitor`] has what the monitor must hold, and the calls that it traps. [`kept_mode`] asks in the place of an
//! agent whose own modes are not ours.

mod agent;
mod calls;
mod decide;
mod kept_mode;
mod mode;
mod monitor;
mod question;
mod requests;
mod turns;

use std::{
    collections::{BTreeMap, VecDeque},
    sync::Arc,
};

pub use agent::Started;
pub use calls::CallEntry;
pub use decide::{Escalation, Findings, Next, Refusal, Stage};
pub use mode::{Cause, Pick};
pub use monitor::Trapped;
pub use question::{Offers, Question};
use reins_gate::{Grants, ToolCall};
use reins_types::{
    LaunchMode,
    chat::{RequestOutcome, TurnOutcome},
    session::ModeState,
};
pub use requests::{Decided, OpenRequest, Placement};
pub use turns::{Attendance, Turn};

#[derive(Debug, Clone, Default)]
pub struct Machine {
    /// Absent for a plain shell.
    mode: Option<mode::Mode>,
    /// Absent while no agent runs.
    agent: Option<agent::Agent>,
    turn: Option<Turn>,
    turns_begun: u32,
    attendance: Attendance,
    recent: VecDeque<calls::RecentCall>,
    entries_made: u64,
    /// By their position in the transcript.
    requests: BTreeMap<u32, Arc<OpenRequest>>,
    overrules: Vec<requests::Overrule>,
    /// See [`Machine::failed_in_sandbox`].
    retry: Option<Arc<ToolCall>>,
    grants: Grants,
    effects: Vec<Effect>,
}

/// The part of the machine that is stored, and restored by the next host.
#[derive(Debug, Clone, Default)]
pub struct Stored {
    pub mode: Option<ModeState>,
    /// Why the session was not given the mode that was asked for.
    pub mode_note: Option<String>,
    pub grants: Grants,
    pub turns_begun: u32,
    /// The turn that a killed host left unfinished.
    pub turn: Option<Turn>,
}

/// What the host must store and show.
#[derive(Debug, Clone)]
pub enum Effect {
    ModeChanged {
        mode: LaunchMode,
        cause: Cause,
    },
    /// The agent could not be given the mode chosen, and this is why.
    ModeRefused(String),
    TurnBegan(Turn),
    TurnEnded(Turn, TurnOutcome),
    /// A new entry of the decision log, or a change to the entry of the same key.
    Logged(CallEntry),
    Asked(Arc<OpenRequest>),
    /// An unattended request ends without having been asked.
    RequestEnded(Arc<OpenRequest>, RequestOutcome),
}

impl Machine {
    pub fn restore(Stored { mode, mode_note, grants, turns_begun, turn }: Stored) -> Self {
        let mode = mode.map(|state| mode::Mode::restore(state, mode_note));
        Self { mode, grants, turns_begun, turn, ..Self::default() }
    }

    /// What the person has allowed for the rest of the session.
    pub fn grants(&self) -> &Grants {
        &self.grants
    }

    /// The effects of all calls since the last time, in order.
    pub fn take_effects(&mut self) -> Vec<Effect> {
        std::mem::take(&mut self.effects)
    }
}
