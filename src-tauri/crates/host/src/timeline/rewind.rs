//! Rewinding, and undoing it. Both are a move: some checkpoints' changes are taken back, and the chat is put in
//! another place. A move happens whole or not at all.

use std::sync::Arc;

use reins_git::checkpoint::Step;
use reins_store::{ChatPlace, StoredRewind};
use reins_types::{
    ErrorCode, Result,
    chat::Body,
    rewind::{Before, LastRewind, Rewind, RewindParts, RewindRequest, Span},
    session::Surface,
    turn::TurnsEvent,
};

use super::{
    Timeline,
    files::{Changes, Moment, Unfinished, checkpoints_of},
    history::{Cut, History},
};
use crate::{
    chat::rewinding::{DraftChange, Rewinding},
    checkpoints::Checkout,
    records::{Record, is_at_work},
    sessions::LiveSession,
};

const PARTLY_UNDONE: &str = "Some files are still rewound, because of later edits.";

struct Move {
    /// Absent if the files stay.
    checkpoints: Option<Changes>,
    /// Absent if the conversation stays.
    place: Option<ChatPlace>,
    draft: DraftChange,
    summary: String,
    /// The rewind that this undoes with nothing else lost, so that neither is left to undo.
    cancels: Option<StoredRewind>,
    report: Rewind,
}

pub fn last_of(rewinds: &[StoredRewind]) -> Option<LastRewind> {
    let StoredRewind { number, after_turn, summary, .. } = rewinds.iter().rfind(|it| it.can_undo)?.clone();
    Some(LastRewind { number, after_turn, summary })
}

impl Timeline {
    pub async fn preview(&self, session: &str, request: RewindRequest) -> Result<Rewind> {
        let live = self.sessions.get(session)?;
        require_idle(live.record())?;
        let mut checkout = self.checkpoints.checkout(&live.record().session().folder).await;
        let mut planned = plan(live.record(), &self.history(&live.record().session()).await?, request)?;
        self.plan_steps(&mut checkout, &mut planned).await?;
        Ok(planned.report)
    }

    /// It goes on to its end even if the caller leaves.
    pub async fn rewind(self: &Arc<Self>, session: &str, request: RewindRequest) -> Result<Rewind> {
        let (this, live, hold) = (self.clone(), self.sessions.get(session)?, self.activity.hold());
        let task = tokio::spawn(async move {
            let _hold = hold;
            this.carry_out(&live, request).await
        });
        task.await.map_err(|error| ErrorCode::System.with(error.to_string()))?
    }

    async fn carry_out(&self, live: &LiveSession, request: RewindRequest) -> Result<Rewind> {
        let (record, session) = (live.record(), live.record().session());
        require_idle(record)?;
        let chat = match live {
            LiveSession::Chat(chat) => Some(chat.begin_rewind()?),
            LiveSession::Terminal(_) => None,
        };
        self.checkpoints.settled(&session.folder).await;
        // A request that makes no sense must not end the agent.
        let moves_chat = plan(record, &self.history(&session).await?, request)?.place.is_some();
        // What it still runs could write to the files that go back.
        let writes_on =
            chat.as_ref().is_some_and(Rewinding::has_background_work) || record.has_workers_at_work()?;
        if moves_chat || chat.is_some() && writes_on {
            self.sessions.stop(live).await;
        }
        let chat = chat.as_ref().filter(|_| moves_chat);

        let mut checkout = self.checkpoints.checkout(&session.folder).await;
        self.take_back_earlier(&mut checkout).await?;
        let history = self.history(&session).await?;
        require_idle(record)?;
        let mut planned = plan(record, &history, request)?;
        let steps = self.plan_steps(&mut checkout, &mut planned).await?;
        let Move { place, draft, summary, cancels, report, .. } = planned;
        let moves = place.is_some() || !report.files.is_empty();
        // Once the edits in their way are moved aside, undoing again brings back the files that this keeps.
        let cancels = cancels.map(|it| match moves && !report.kept.is_empty() {
            true => StoredRewind { summary: PARTLY_UNDONE.into(), chat: None, returned: None, ..it },
            false => StoredRewind { can_undo: false, ..it },
        });
        let store = |files: Option<&Unfinished>| {
            let rewind = StoredRewind {
                number: history.rewinds.len() as u32 + 1,
                after_turn: history.last_turn(),
                summary,
                can_undo: cancels.is_none() && moves,
                checkpoint: files.map(|work| work.checkpoint.clone()),
                chat: chat.map(|chat| chat.place()),
                returned: report.message.as_ref().map(|message| message.text.clone()),
            };
            let writes = || {
                cancels.iter().chain([&rewind]).try_for_each(|it| self.db.put_rewind(&session.id, it))?;
                files.map_or(Ok(()), |work| self.strike_off(work))
            };
            match chat.zip(place) {
                Some((chat, place)) => chat.move_to(place, draft, writes),
                None => self.db.atomically(writes),
            }
        };
        match steps {
            Some(steps) => {
                self.change_files(&mut checkout, &session, steps, |work| store(Some(work))).await?
            }
            None => store(None)?,
        }
        let last_rewind = last_of(&self.db.rewinds(&session.id)?);
        record.turn_events().publish(&TurnsEvent::Rewound { last_rewind });
        Ok(report)
    }

    /// Where the folder or the turns have no checkpoints, the conversation still moves.
    async fn plan_steps(&self, checkout: &mut Checkout, planned: &mut Move) -> Result<Option<Vec<Step>>> {
        let Some(changes) = planned.checkpoints.take() else { return Ok(None) };
        let error = match self.plan_files(checkout, changes, &mut planned.report).await {
            Ok(steps) => return Ok(Some(steps)),
            Err(error) => error.code.with(format!("Files cannot be rewound. {error}")),
        };
        if planned.place.is_none() || !matches!(error.code, ErrorCode::NotRepository | ErrorCode::NotFound) {
            return Err(error);
        }
        planned.report.warnings.push(error.message);
        Ok(None)
    }
}

fn require_idle(record: &Record) -> Result<()> {
    match is_at_work(&record.session()) {
        true => {
            Err(ErrorCode::Invalid.with("The agent is at work. Stop it, or wait for it, and then rewind."))
        }
        false => Ok(()),
    }
}

fn plan(record: &Record, history: &History, request: RewindRequest) -> Result<Move> {
    let mut planned = match request {
        RewindRequest::To { before, parts } => plan_rewind(record, history, before, parts)?,
        RewindRequest::Undo { number } => plan_undo(record, history, number)?,
    };
    if let Some(place) = &planned.place {
        let (now, then) =
            (history.messages_outside(&history.rewound), history.messages_outside(&place.rewound));
        let only_in =
            |one: &[u32], other: &[u32]| one.iter().filter(|it| other.binary_search(it).is_err()).count();
        (planned.report.dropped, planned.report.restored) =
            (only_in(&now, &then) as u32, only_in(&then, &now) as u32);
    }
    Ok(planned)
}

fn plan_rewind(record: &Record, history: &History, before: Before, parts: RewindParts) -> Result<Move> {
    let (session, items) = (record.session(), record.transcript().count());
    let (parts, unit) = match (session.surface, parts) {
        (Surface::Chat, parts) => (parts, "message"),
        (Surface::Terminal, RewindParts::Both | RewindParts::Files) => (RewindParts::Files, "turn"),
        (Surface::Terminal, RewindParts::Chat) => {
            return Err(ErrorCode::Invalid
                .with("Only a terminal's files can be rewound. Its conversation is the agent's own: use its command for that, or go on as a chat."));
        }
    };
    let cut @ Cut { turn, position, number } = history.cut(before)?;
    let place = (parts != RewindParts::Files).then(|| {
        let earlier = history.rewound.iter().copied().filter(|span| span.first < position);
        ChatPlace {
            rewound: earlier.chain([Span { first: position, end: items }]).collect(),
            items,
            conversation: None,
            origin: history.origin_at(cut, &session.agent),
            planning: history.was_planning(cut),
        }
    });
    let said = place.as_ref().map(|_| record.transcript().item(position)).transpose()?;
    let message =
        said.and_then(|item| if let Body::User { message } = item.body { Some(message) } else { None });
    let what = match parts {
        RewindParts::Both => "Rewound",
        RewindParts::Files => "Rewound the files",
        RewindParts::Chat => "Rewound the conversation",
    };
    Ok(Move {
        checkpoints: (parts != RewindParts::Chat).then(|| Changes {
            names: checkpoints_of(history, |it| it.turn >= turn.number),
            mark: cut.mark(),
            is_undo: false,
        }),
        place,
        draft: DraftChange::Add(message.as_ref().map(|it| it.text.clone()).unwrap_or_default()),
        summary: format!("{what} to before {unit} {number}."),
        cancels: None,
        report: Rewind { message, ..Rewind::default() },
    })
}

/// Turns that were taken after a rewind of the conversation make way for those that come back. The undoing is then a
/// rewind in its own right, so that they are not lost.
fn plan_undo(record: &Record, history: &History, number: Option<u32>) -> Result<Move> {
    let last = history.rewinds.iter().rfind(|it| it.can_undo);
    let last = last.ok_or_else(|| ErrorCode::NotFound.with("This session has no rewind to undo."))?;
    if number.is_some_and(|number| number != last.number) {
        return Err(ErrorCode::NotFound.with("That is no longer the last rewind."));
    }
    let went_on = last.chat.is_some() && history.last_turn() > last.after_turn;
    let own = Moment { turn: last.after_turn, rewind: last.number };
    let place = last.chat.clone().map(|mut place| {
        place.rewound.extend(went_on.then(|| Span { first: place.items, end: record.transcript().count() }));
        place
    });
    Ok(Move {
        checkpoints: last.checkpoint.as_ref().map(|_| Changes {
            names: checkpoints_of(history, |it| it == own || went_on && it > own),
            mark: None,
            is_undo: true,
        }),
        place,
        draft: DraftChange::Remove(last.returned.clone().unwrap_or_default()),
        summary: "Undid a rewind, and set aside what followed it.".into(),
        cancels: (!went_on).then(|| last.clone()),
        report: Rewind { undoes: Some(last.number), ..Rewind::default() },
    })
}
