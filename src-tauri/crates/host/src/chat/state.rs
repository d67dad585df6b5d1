//! A chat's state, and the one place that decides its next step. A message reaches the agent only when the
//! agent has confirmed a mode no looser than the one chosen.

use std::{
    collections::{HashMap, VecDeque},
    sync::{Arc, Weak},
    time::Duration,
};

use reins_agents::Input;
use reins_types::{
    Error, PermissionMode, Result,
    chat::{Body, ChatEvent, ChatState, Level},
    session::GateState,
};
use tokio::task::AbortHandle;

use super::{Chat, gated::Waiting, process::Process, queue::Queue, saving::Saved, turns::Turn};
use crate::{gate::Gate, sessions::Entry, transcript::Transcript};

/// An agent that has not obeyed a stop or a stricter mode by then is ended.
const OBEY_WITHIN: Duration = Duration::from_secs(10);

pub struct State {
    pub chat: Weak<Chat>,
    pub entry: Arc<Entry>,
    pub gate: Arc<Gate>,
    pub transcript: Arc<Transcript>,
    pub shared: ChatState,
    pub saved: Saved,
    pub process: Option<Process>,
    /// A process should start as soon as there is none.
    wanted: bool,
    /// Trust has changed, and the process is to follow as soon as it is idle.
    pub trust_changed: bool,
    pub turn: Option<Turn>,
    pub turns: u64,
    /// A message has gone ahead of those that the last stop set aside.
    pub spoken_since_stop: bool,
    /// What the agent waits for, by the adapter's key.
    pub waiting: HashMap<String, Waiting>,
    pub error: Option<Error>,
    pub recent_ends: VecDeque<ChatEvent>,
    /// The timer that will put the process to rest.
    pub rest: Option<AbortHandle>,
}

impl State {
    pub fn open(entry: Arc<Entry>) -> Result<Self> {
        let mut shared = entry.services.db.chat_state(&entry.id)?;
        // What an earlier host left in the queue goes only on the person's word.
        shared.paused = !shared.queue.is_empty();
        let transcript = Transcript::open(entry.services.db.clone(), &entry.id)?;
        Ok(Self {
            chat: Weak::new(),
            gate: Gate::new(entry.clone(), transcript.clone()),
            transcript,
            saved: Saved::of(&shared),
            error: entry.session().error,
            process: None,
            wanted: false,
            trust_changed: false,
            turn: None,
            turns: 0,
            spoken_since_stop: false,
            waiting: HashMap::new(),
            recent_ends: VecDeque::new(),
            rest: None,
            entry,
            shared,
        })
    }

    pub fn chosen(&self) -> PermissionMode {
        self.entry.record().launch.mode.unwrap_or_default()
    }

    fn has_work(&self) -> bool {
        !self.shared.paused && !self.shared.queue.is_empty()
    }

    pub fn is_at_work(&self) -> bool {
        self.turn.is_some() || self.has_work()
    }

    pub fn advance(&mut self) -> Result<()> {
        let Some(process) = &self.process else {
            if (self.wanted || self.has_work())
                && let Some(chat) = self.chat.upgrade()
            {
                (self.wanted, self.error) = (false, None);
                self.process = Some(Process::start(chat));
            }
            return Ok(());
        };
        if process.listening().is_none() {
            return Ok(());
        }
        self.entry.fall_back_if_due()?;
        self.tell_choices()?;
        let Some(agent) = self.process.as_ref().and_then(Process::listening) else { return Ok(()) };
        if self.turn.is_some() {
            Ok(())
        } else if agent.restart.is_some() || (self.trust_changed || self.has_work()) && self.gate.is_behind()
        {
            // A subagent may still be asking; a mode change answers no request.
            if self.waiting.is_empty() && !self.gate.holds_a_call() {
                self.end_process(true);
            }
            Ok(())
        } else if agent.confirmed() && self.has_work() {
            self.deliver()
        } else {
            self.trust_changed = false;
            Ok(())
        }
    }

    /// Passes on a mode or model that was picked since the agent was last told.
    fn tell_choices(&mut self) -> Result<()> {
        let (mode, choice) = (self.chosen(), self.shared.choice.clone());
        let deferred = self.gate_stands_in();
        let Some(agent) = self.process.as_mut().and_then(|process| process.agent.as_mut()) else {
            return Ok(());
        };
        let new_mode = !deferred && std::mem::replace(&mut agent.mode, mode) != mode;
        let new_model = std::mem::replace(&mut agent.choice, choice.clone()) != choice;
        if new_mode {
            agent.restart = None;
            agent.report.iter_mut().for_each(|report| (report.settled, report.note) = (false, None));
            self.tell(Input::SetMode(mode))?;
            self.enforce_later(move |state| {
                let report = state.process.as_ref().and_then(|process| process.report());
                state.chosen() == mode && report.is_some_and(|report| report.mode > mode)
            });
        }
        if new_model {
            self.tell(Input::SetModel(&choice))?;
        }
        Ok(())
    }

    /// Whether a stricter mode waits for the turn's end, with the gate asking in its place. Telling an agent that
    /// cannot follow mid-turn would cost the turn.
    pub fn gate_stands_in(&self) -> bool {
        let agent = self.process.as_ref().and_then(Process::listening);
        self.turn.is_some() && agent.is_some_and(|agent| self.chosen() < agent.mode) && {
            let session = self.entry.session();
            reins_agents::driver(&session.agent)
                .is_some_and(|agent| agent.mode_switch() != reins_types::agent::ModeSwitch::AtOnce)
                && session.mode.is_some_and(|mode| mode.gate == GateState::On)
        }
    }

    /// Restarts the agent if it is still `disobeying` after a while.
    pub fn enforce_later(&self, disobeying: impl FnOnce(&Self) -> bool + Send + 'static) {
        self.after(OBEY_WITHIN, |state| {
            if disobeying(state) {
                state.end_process(true);
            }
            Ok(())
        });
    }

    pub fn pause(&mut self) {
        self.shared.paused = !self.shared.queue.is_empty();
    }

    pub fn hold_queue(&mut self) {
        self.shared.hold();
        self.spoken_since_stop = false;
    }

    pub fn want_process(&mut self) {
        self.wanted = self.process.as_ref().is_none_or(Process::is_ending);
    }

    pub fn end_process(&mut self, restart: bool) {
        self.wanted = restart;
        self.process.iter().for_each(Process::end);
    }

    /// Ends the agent over an error, and keeps what is queued.
    pub fn fail(&mut self, error: Error) {
        self.pause();
        self.end_process(false);
        if let Some(process) = &mut self.process {
            process.failure.get_or_insert(error.clone());
        }
        self.error.get_or_insert(error);
    }

    pub fn notice(&mut self, level: Level, text: impl Into<String>) -> Result<()> {
        self.transcript.push(None, Body::Notice { level, text: text.into() }).map(drop)
    }

    pub fn after(
        &self,
        delay: Duration,
        change: impl FnOnce(&mut Self) -> Result<()> + Send + 'static,
    ) -> AbortHandle {
        let chat = self.chat.clone();
        tokio::spawn(async move {
            tokio::time::sleep(delay).await;
            if let Some(chat) = chat.upgrade() {
                chat.react(change);
            }
        })
        .abort_handle()
    }
}
