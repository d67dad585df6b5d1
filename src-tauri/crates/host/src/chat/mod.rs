//! A chat: what a person can do to it.
//!
//! Everything, from a person or from the agent, goes through [`Chat::act`]: change the state, take whatever
//! step that allows ([`state`], [`turns`]), then store and publish the result ([`saving`]). [`process`] owns the
//! agent's process, and [`outputs`] carries out what its adapter asks for, with [`gated`] for all that concerns the gate.

pub mod account;
mod background;
mod draft;
pub mod dropped;
mod gated;
mod handover;
pub mod images;
mod limits;
mod offer;
mod outputs;
mod planning;
mod process;
pub mod progress;
mod queue;
mod rest;
pub mod rewinding;
mod saving;
mod state;
mod steering;
mod trust_check;
mod turns;

use std::sync::Arc;

use parking_lot::Mutex;
use reins_session::Pick;
use reins_store::Db;
use reins_types::{
    ErrorCode, Result,
    chat::{ChatEvent, ChatState, Item, Level, Message, ModelChoice, TurnOutcome},
    text::title_from,
};

use crate::{
    activity::Activity,
    callers::Callers,
    checkpoints::Checkpoints,
    clock::Clock,
    gate::Gate,
    launcher::Launcher,
    records::Record,
    secrets::Secrets,
    settings::SettingsStore,
    streams::Joined,
    transcript::{CatchUp, sent_size},
};
use queue::Queue;
use state::State;

const MAX_MESSAGE: usize = 4 << 20;
const MAX_IMAGES: usize = 20;
const MAX_QUEUED: usize = 100;
/// The whole queue is stored, and sent to every viewer, at each change.
const MAX_QUEUED_BYTES: usize = 16 << 20;

#[derive(Clone, Copy, PartialEq)]
pub enum Timing {
    Now,
    AfterTurn,
}

pub struct ChatContext {
    pub db: Arc<Db>,
    pub launcher: Arc<Launcher>,
    pub checkpoints: Arc<Checkpoints>,
    pub settings: Arc<SettingsStore>,
    pub callers: Arc<Callers>,
    pub secrets: Arc<Secrets>,
    pub activity: Activity,
    pub now: Clock,
}

pub struct Chat {
    pub record: Record,
    pub gate: Arc<Gate>,
    context: Arc<ChatContext>,
    state: Mutex<State>,
}

impl Chat {
    pub fn open(record: Record, gate: Arc<Gate>, context: Arc<ChatContext>) -> Result<Arc<Self>> {
        let shared = context.db.chat_state(record.id())?;
        Ok(Arc::new_cyclic(|chat| {
            let state = State::new(chat.clone(), record.clone(), gate.clone(), context.clone(), shared);
            Self { record, gate, context, state: Mutex::new(state) }
        }))
    }

    fn act<T>(&self, change: impl FnOnce(&mut State) -> Result<T>) -> Result<T> {
        let mut state = self.state.lock();
        let changed = change(&mut state);
        if let Err(error) = state.advance() {
            state.fail(error);
        }
        state.schedule_rest();
        state.list_background();
        let saved = state.save();
        changed.and_then(|value| saved.map(|()| value))
    }

    /// For changes that no caller waits on: a failure becomes the chat's.
    fn react(&self, change: impl FnOnce(&mut State) -> Result<()>) {
        let acted = self.act(|state| change(state).inspect_err(|error| state.fail(error.clone())));
        self.record.warn(acted);
    }

    /// For a chat whose host was killed while its agent ran. A turn that this cut off has failed.
    pub fn recover(&self) -> Result<()> {
        self.act(|state| {
            state.pause();
            if state.turn().is_none() && !crate::records::is_at_work(&self.record.session()) {
                return Ok(());
            }
            let error = state.error.insert(ErrorCode::AgentFailed.with(progress::HOST_STOPPED)).clone();
            state.notice(Level::Warning, progress::HOST_STOPPED)?;
            self.record.observe(|_, machine| machine.end_turn(TurnOutcome::Failed { error }))
        })
    }

    pub fn start(&self) -> Result<()> {
        self.act(|state| {
            state.want_process();
            Ok(())
        })
    }

    pub async fn stop(&self) {
        let ended = self.state.lock().process.as_ref().map(|process| process.ended.clone());
        self.halt();
        if let Some(ended) = ended {
            ended.cancelled().await;
        }
    }

    /// Begins to end the agent, and holds the queued messages.
    fn halt(&self) {
        self.react(|state| {
            state.hold_queue();
            state.end_process();
            Ok(())
        });
    }

    pub fn send(&self, message: Message) -> Result<()> {
        self.send_at(message, Timing::AfterTurn)
    }

    pub fn send_at(&self, message: Message, timing: Timing) -> Result<()> {
        check(&message)?;
        let (db, id) = (&self.context.db, self.record.id());
        message.images.iter().try_for_each(|image| db.adopt_image(id, image))?;
        images::check_total(db, id, &message.images)?;
        let mut taken = false;
        let sent = self.act(|state| {
            let mut queued = state.shared.clone();
            queued.enqueue(message.clone());
            if timing == Timing::Now {
                queued.send_now(queued.ahead() - 1);
            }
            check_queue(&queued)?;
            let was_draft = db.draft(id)?.trim() == message.text.trim();
            db.atomically(|| {
                if was_draft {
                    db.put_draft(id, "")?;
                }
                message.images.iter().try_for_each(|image| db.unstage_image(image))?;
                db.put_chat_state(id, &queued)
            })?;
            if was_draft {
                state.transcript().feed.publish(&ChatEvent::Draft { text: String::new() });
            }
            (state.shared, state.error, taken) = (queued, None, true);
            self.record.update(|stored, _| {
                if stored.session.title.is_empty() {
                    stored.session.title = title_from(&self.context.secrets.hide(message.text.clone()));
                }
                Ok(())
            })
        });
        // Once the message is queued, reporting an error would only make the client send it twice.
        if taken { Ok(()) } else { sent }
    }

    /// Whether all of it is in the database, and nothing of it is in use.
    pub fn can_unload(self: &Arc<Self>) -> bool {
        Arc::strong_count(self) == 1 && !self.state.lock().has_unsaved()
    }

    pub fn resume_queue(&self) -> Result<()> {
        self.act(|state| {
            state.shared.resume();
            state.error = None;
            Ok(())
        })
    }

    pub fn interrupt(&self) -> Result<()> {
        self.act(State::interrupt)
    }

    /// Restarts the agent between turns, if it would now be given more or less of its repository.
    pub fn follow_trust(&self) {
        self.react(|state| {
            state.trust_changed = true;
            Ok(())
        });
    }

    /// [`State::advance`] tells the agent, as soon as it can listen.
    pub fn pick(&self, pick: Pick) -> Result<()> {
        self.act(|_| self.record.pick(pick))
    }

    pub fn set_model(&self, choice: ModelChoice) -> Result<()> {
        self.act(|state| {
            state.shared.choice = choice;
            Ok(())
        })
    }

    /// `since` is the revision that the watcher already has.
    pub async fn join(self: Arc<Self>, since: Option<u64>) -> Result<Joined<ChatEvent>> {
        let (transcript, draft) = (self.record.transcript(), self.context.db.draft(self.record.id())?);
        let (state, subscription) = (self.state.lock().shared.clone(), transcript.feed.subscribe());
        let revision = transcript.revision();
        let (items, resumed) = match transcript.catch_up(since, self.record.oldest_request()).await? {
            CatchUp::Changes(items) => (items, true),
            CatchUp::LastPage(items) => (items, false),
        };
        Ok((vec![ChatEvent::Snapshot { items, state, draft, revision, resumed }], subscription))
    }

    /// As [`Self::join`], for a watcher that fell behind and may have missed the end of a turn.
    pub async fn rejoin(self: Arc<Self>, since: Option<u64>) -> Result<Joined<ChatEvent>> {
        let ends = self.state.lock().recent_ends.clone();
        let (mut events, subscription) = self.join(since).await?;
        events.extend(ends);
        Ok((events, subscription))
    }

    pub async fn page_before(&self, before: u32) -> Result<Vec<Item>> {
        self.record.transcript().page_before(before).await
    }

    pub async fn whole_item(&self, position: u32) -> Result<Item> {
        self.record.transcript().whole_item(position).await
    }
}

pub fn check(message: &Message) -> Result<()> {
    if message.text.trim().is_empty() && message.images.is_empty() {
        Err(ErrorCode::Invalid.with("The message is empty."))
    } else if message.text.len() > MAX_MESSAGE || message.images.len() > MAX_IMAGES {
        Err(ErrorCode::TooLarge.with(format!(
            "A message may hold at most {} MB of text and {MAX_IMAGES} images. Name a file instead.",
            MAX_MESSAGE >> 20
        )))
    } else {
        Ok(())
    }
}

fn check_queue(queued: &ChatState) -> Result<()> {
    if queued.queue.len() > MAX_QUEUED || sent_size(&queued.queue) > MAX_QUEUED_BYTES {
        return Err(ErrorCode::TooLarge.with(format!(
            "The queue holds at most {MAX_QUEUED} messages and {} MB. Send this once it is shorter.",
            MAX_QUEUED_BYTES >> 20
        )));
    }
    Ok(())
}
