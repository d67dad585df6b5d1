//! A chat's state, and the one place that decides its next step. A message reaches the agent only when the
//! agent has confirmed a mode no looser than the one chosen.

use std::{
    collections::{HashMap, VecDeque},
    sync::{Arc, Weak},
    time::Duration,
};

use reins_agents::{Input, hooks::Hooked};
use reins_types::{
    Error, PermissionMode, Result,
    chat::{Body, ChatEvent, ChatState, Level, RequestOutcome, TurnOutcome},
    session::{GateState, Status},
};

use tokio::task::AbortHandle;

use super::{Chat, gated::Waiting, images, process::Process, progress::STOPPED};
use crate::{
    gate::{Gate, Kind},
    sessions::Entry,
    transcript::Transcript,
};

const FLUSH_AFTER: Duration = Duration::from_millis(500);
/// An agent that has not obeyed a stop or a stricter mode by then is ended.
const OBEY_WITHIN: Duration = Duration::from_secs(10);
const RECENT_ENDS: usize = 16;

pub struct State {
    pub chat: Weak<Chat>,
    pub entry: Arc<Entry>,
    pub gate: Arc<Gate>,
    pub transcript: Arc<Transcript>,
    pub shared: ChatState,
    saved: ChatState,
    pub process: Option<Process>,
    /// A process should start as soon as there is none.
    wanted: bool,
    /// Trust has changed, and the process is to follow as soon as it is idle.
    pub trust_changed: bool,
    pub turn: Option<Turn>,
    turns: u64,
    /// What the agent waits for, by the adapter's key.
    pub waiting: HashMap<String, Waiting>,
    pub error: Option<Error>,
    pub recent_ends: VecDeque<ChatEvent>,
    flush_due: bool,
    /// The timer that will put the process to rest.
    pub rest: Option<AbortHandle>,
}

pub struct Turn {
    /// Absent for a turn that the agent began by itself.
    message: Option<String>,
    number: u64,
}

impl State {
    pub fn open(entry: Arc<Entry>) -> Result<Self> {
        let shared = entry.services.db.chat_state(&entry.id)?;
        let transcript = Transcript::open(entry.services.db.clone(), &entry.id)?;
        Ok(Self {
            chat: Weak::new(),
            gate: Gate::new(entry.clone(), transcript.clone()),
            transcript,
            saved: shared.clone(),
            error: entry.session().error,
            process: None,
            wanted: false,
            trust_changed: false,
            turn: None,
            turns: 0,
            waiting: HashMap::new(),
            recent_ends: VecDeque::new(),
            flush_due: false,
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
    fn gate_stands_in(&self) -> bool {
        let agent = self.process.as_ref().and_then(Process::listening);
        self.turn.is_some() && agent.is_some_and(|agent| self.chosen() < agent.mode) && {
            let session = self.entry.session();
            Hooked::of(&session.agent).is_some_and(|agent| !agent.tightens_mid_turn())
                && session.mode.is_some_and(|mode| mode.gate == GateState::On)
        }
    }

    fn deliver(&mut self) -> Result<()> {
        let (db, id) = (self.entry.services.db.clone(), self.entry.id.clone());
        let mut rest = self.shared.clone();
        let message = rest.queue.remove(0);
        let images: Vec<_> =
            message.images.iter().map(|image| images::read(&db, &id, image)).collect::<Result<_>>()?;
        db.atomically(|| {
            db.put_chat_state(&id, &rest)?;
            self.transcript.push(None, Body::User { message: message.clone() })
        })?;
        self.shared = rest;
        // It stays so after the turn, since a subagent can ask later.
        self.gate.set_unattended(message.unattended);
        self.gate.close_all(&RequestOutcome::Cancelled, |kind, _| kind == Kind::Overrule)?;
        self.entry.turn_started()?;
        self.begin_turn(Some(message.id));
        self.tell(Input::Send { text: &message.text, images: &images, verbatim: message.verbatim })
    }

    pub fn begin_turn(&mut self, message: Option<String>) {
        self.turns += 1;
        self.turn = Some(Turn { message, number: self.turns });
    }

    pub fn end_turn(&mut self, outcome: TurnOutcome) -> Result<()> {
        let Some(turn) = self.turn.take() else { return Ok(()) };
        let recorded = self.entry.turn_ended().and(self.record_end(&outcome));
        if let Some(message) = turn.message {
            // Whoever waits for this event finds the session's status already final.
            self.save().ok();
            let ended = ChatEvent::TurnEnded { message, outcome };
            self.transcript.feed.publish(&ended);
            if self.recent_ends.len() == RECENT_ENDS {
                self.recent_ends.pop_front();
            }
            self.recent_ends.push_back(ended);
        }
        recorded
    }

    fn record_end(&mut self, outcome: &TurnOutcome) -> Result<()> {
        let (level, text) = match outcome {
            TurnOutcome::Completed => return self.transcript.index(),
            TurnOutcome::Interrupted => (Level::Info, STOPPED.to_owned()),
            TurnOutcome::Failed { error } => {
                self.pause();
                self.error = Some(error.clone());
                (Level::Error, error.message.clone())
            }
        };
        self.gate.close_all(&RequestOutcome::Cancelled, |kind, from_subagent| {
            kind == Kind::Held && !from_subagent
        })?;
        // A subagent can outlive the turn, and its adapter withdraws its own requests.
        self.transcript.close_open(&RequestOutcome::Cancelled, |item| {
            item.parent.is_none() && matches!(item.body, Body::Tool { .. })
        })?;
        self.notice(level, text)
    }

    pub fn interrupt(&mut self) -> Result<()> {
        self.pause();
        let Some(number) = self.turn.as_ref().map(|turn| turn.number) else {
            return self.stop_background_work();
        };
        self.enforce_later(move |state| state.turn.as_ref().is_some_and(|turn| turn.number == number));
        self.tell(Input::Interrupt)
    }

    /// An agent that is told of a stopped subagent begins a turn about it, so the process is ended instead.
    fn stop_background_work(&mut self) -> Result<()> {
        let agent = self.process.as_ref().and_then(Process::listening);
        if !agent.is_some_and(|agent| agent.adapter.has_background_work()) {
            return Ok(());
        }
        self.end_process(false);
        self.gate.close_all(&RequestOutcome::Cancelled, |_, _| true)?;
        self.notice(Level::Info, STOPPED)
    }

    /// Restarts the agent if it is still `disobeying` after a while.
    fn enforce_later(&self, disobeying: impl FnOnce(&Self) -> bool + Send + 'static) {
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

    /// Stores and publishes whatever has changed.
    pub fn save(&mut self) -> Result<()> {
        if self.transcript.has_unsaved() && !std::mem::replace(&mut self.flush_due, true) {
            self.after(FLUSH_AFTER, |state| {
                state.flush_due = false;
                state.transcript.flush()
            });
        }
        self.save_session()?;
        if self.shared != self.saved {
            self.entry.services.db.put_chat_state(&self.entry.id, &self.shared)?;
            self.transcript.feed.publish(&ChatEvent::State { state: self.shared.clone() });
            self.saved = self.shared.clone();
        }
        Ok(())
    }

    fn save_session(&self) -> Result<()> {
        let agent = self.process.as_ref().and_then(|process| process.agent.as_ref());
        let report = self.process.as_ref().and_then(Process::report);
        let status = self.status();
        let stands_in = self
            .gate_stands_in()
            .then(|| format!("Reins asks as {} would, until this turn ends.", self.chosen()));
        self.entry.update(|record| {
            let session = &mut record.session;
            (session.status, session.running) = (status, self.process.is_some());
            session.error.clone_from(&self.error);
            let Some(mode) = &mut session.mode else { return };
            mode.reported = report.map(|report| report.mode);
            mode.planning = report.is_some_and(|report| report.planning);
            let restart = agent.and_then(|agent| agent.restart.clone());
            mode.note =
                stands_in.or(restart).or_else(|| report?.note.clone()).or_else(|| record.note.clone());
            if let (Some(agent), Some(report)) = (agent, report) {
                mode.offered =
                    agent.modes.iter().copied().filter(|mode| !report.unavailable.contains(mode)).collect();
            }
        })
    }

    fn status(&self) -> Status {
        let starting = self
            .process
            .as_ref()
            .is_some_and(|process| !process.is_ending() && process.listening().is_none());
        if self.error.is_some() {
            Status::Failed
        } else if self.is_at_work() {
            Status::Working
        } else if starting {
            Status::Starting
        } else if self.entry.session().conversation.is_some() {
            Status::Done
        } else {
            Status::Idle
        }
    }
}
