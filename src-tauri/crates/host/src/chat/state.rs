//! A chat's state, and the one place that decides its next step. A message reaches the agent only when the
//! agent has confirmed a mode no looser than the one chosen.

use std::{
    collections::{HashMap, VecDeque},
    sync::{Arc, Weak},
    time::Duration,
};

use reins_agents::Input;
use reins_session::Machine;
use reins_types::{
    Error, Result,
    chat::{Body, ChatEvent, ChatState, Level, Usage},
};
use tokio::{sync::oneshot, task::AbortHandle};

use super::{Chat, ChatContext, gated::PendingCheck, process::Process, queue::Queue, saving::Saved};
use crate::{gate::Gate, records::Record, transcript::Transcript};

/// An agent that has not obeyed a stop or a stricter mode by then is ended.
const OBEY_WITHIN: Duration = Duration::from_secs(10);

pub struct State {
    /// For its own timers and tasks.
    pub chat: Weak<Chat>,
    pub record: Record,
    pub gate: Arc<Gate>,
    pub context: Arc<ChatContext>,
    pub shared: ChatState,
    pub saved: Saved,
    pub process: Option<Process>,
    /// A process should start as soon as there is none.
    wanted: bool,
    /// Trust has changed, and the process is to follow as soon as it is idle.
    pub trust_changed: bool,
    /// The chat's usage when its last turn ended.
    pub usage_stored: Usage,
    /// A new message has been sent ahead of those that the last stop held.
    pub spoken_since_stop: bool,
    /// What the agent waits for, by the adapter's key.
    pub waiting: HashMap<String, PendingCheck>,
    pub error: Option<Error>,
    pub recent_ends: VecDeque<ChatEvent>,
    /// The timer that will put the process to rest.
    pub rest: Option<AbortHandle>,
    /// The ids of the messages that have joined the open turn.
    pub joined: Vec<String>,
    pub reset_timer: Option<AbortHandle>,
    pub rewinding: bool,
    /// Who waits for the output of the background call of each key.
    pub readers: Vec<(String, oneshot::Sender<()>)>,
    /// The open turn's message carried the transcript.
    pub handing_over: bool,
    /// How many such turns in a row have failed.
    pub failed_handovers: u32,
}

impl State {
    pub fn new(
        chat: Weak<Chat>,
        record: Record,
        gate: Arc<Gate>,
        context: Arc<ChatContext>,
        mut shared: ChatState,
    ) -> Self {
        // Messages left in the queue by an earlier host are sent only when the person resumes it.
        shared.paused = !shared.queue.is_empty();
        (shared.now, shared.given, shared.awaits_reset, shared.background) = Default::default();
        Self {
            saved: Saved::of(&shared),
            error: record.session().error,
            process: None,
            wanted: false,
            trust_changed: false,
            usage_stored: shared.usage.clone().unwrap_or_default(),
            spoken_since_stop: false,
            waiting: HashMap::new(),
            recent_ends: VecDeque::new(),
            rest: None,
            joined: Vec::new(),
            reset_timer: None,
            rewinding: false,
            readers: Vec::new(),
            handing_over: false,
            failed_handovers: 0,
            chat,
            record,
            gate,
            context,
            shared,
        }
    }

    pub fn transcript(&self) -> &Transcript {
        self.record.transcript()
    }

    fn has_work(&self) -> bool {
        !self.rewinding && !self.shared.paused && !self.shared.queue.is_empty()
    }

    pub fn is_at_work(&self) -> bool {
        self.turn().is_some() || self.has_work()
    }

    pub fn advance(&mut self) -> Result<()> {
        let checked = self.take_trust_check();
        let Some(process) = &self.process else {
            if (self.wanted && !self.rewinding || self.has_work())
                && let Some(chat) = self.chat.upgrade()
            {
                (self.wanted, self.error) = (false, None);
                self.process = Some(Process::start(chat));
            }
            return Ok(());
        };
        if process.ready_agent().is_none() {
            return Ok(());
        }
        self.record.tick()?;
        self.send_choices()?;
        if self.turn().is_some() {
            return self.steer();
        }
        // The agent may be about to begin a turn with what it was given.
        if self.process.as_ref().and_then(Process::ready_agent).is_none() || !self.shared.given.is_empty() {
            return Ok(());
        }
        let mut restart = self.record.read(Machine::needs_restart);
        if !restart && (self.trust_changed || self.has_work()) {
            let Some(behind) = checked.or_else(|| self.check_trust()) else { return Ok(()) };
            restart = behind;
        }
        if restart {
            // A subagent may still be asking; a mode change answers no request.
            if self.waiting.is_empty() && !self.record.read(Machine::holds_a_call) {
                self.restart_process();
            }
            Ok(())
        } else if self.record.read(Machine::is_confirmed) && self.has_work() {
            self.deliver()
        } else {
            self.trust_changed = false;
            Ok(())
        }
    }

    /// Sends the agent a mode or model that was picked since the last one was sent.
    fn send_choices(&mut self) -> Result<()> {
        if let Some(mode) = self.record.read(Machine::mode_to_send) {
            // The agent must hear of a stricter mode on a full disk too.
            self.record.warn(self.record.observe(|_, machine| machine.told(mode)));
            self.send_input(Input::SetMode(mode))?;
            self.enforce_later(move |machine| machine.disobeys(mode));
        }
        let choice = self.shared.choice.clone();
        let agent = self.process.as_mut().and_then(|process| process.agent.as_mut());
        match agent.is_some_and(|agent| std::mem::replace(&mut agent.choice, choice.clone()) != choice) {
            true => self.send_input(Input::SetModel(&choice)),
            false => Ok(()),
        }
    }

    /// Restarts the agent if it is still `disobeying` after a while.
    pub fn enforce_later(&self, disobeying: impl FnOnce(&Machine) -> bool + Send + 'static) {
        self.after(OBEY_WITHIN, |state| {
            if state.record.read(disobeying) {
                state.restart_process();
            }
            Ok(())
        });
    }

    /// After a failure. What was queued behind a turn counted on that turn, so it is held as after a stop.
    pub fn pause(&mut self) {
        match self.turn() {
            Some(_) => self.hold_queue(),
            None => self.shared.paused = !self.shared.queue.is_empty(),
        }
    }

    pub fn hold_queue(&mut self) {
        self.stop_awaiting_reset();
        self.shared.hold();
        self.spoken_since_stop = false;
    }

    pub fn want_process(&mut self) {
        self.wanted = self.process.as_ref().is_none_or(Process::is_ending);
    }

    pub fn end_process(&mut self) {
        self.wanted = false;
        self.process.iter().for_each(Process::end);
    }

    pub fn restart_process(&mut self) {
        self.end_process();
        self.wanted = true;
    }

    /// Ends the agent over an error, and keeps what is queued.
    pub fn fail(&mut self, error: Error) {
        self.pause();
        self.end_process();
        if let Some(process) = &mut self.process {
            process.failure.get_or_insert(error.clone());
        }
        self.error.get_or_insert(error);
    }

    pub fn notice(&mut self, level: Level, text: impl Into<String>) -> Result<()> {
        self.transcript().push(None, Body::Notice { level, text: text.into() }).map(drop)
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
