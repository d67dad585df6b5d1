//! A new chat that goes on from a place in another, with the same agent or a different one. It inherits the
//! conversation and nothing that the person granted: no approval, no timed Full access, and no waiver of the gate.

use reins_store::{Db, StoredSession};
use reins_types::{
    ErrorCode, PermissionMode, Result,
    agent::Origin,
    chat::{Body, ChatState, Level, TurnOutcome},
    commands::{CreateSession, ForkSession},
    rewind::Span,
    session::{Session, Surface},
    task::Task,
    text::title_from,
    turn::{Turn, VendorIds},
};

use super::{Timeline, history::Cut};
use crate::tasks::ForkFiles;

impl Timeline {
    pub async fn fork(&self, params: ForkSession) -> Result<Session> {
        let source = self.sessions.records.get(&params.session)?;
        let stored = source.stored();
        if stored.session.surface != Surface::Chat {
            return Err(ErrorCode::Invalid
                .with("Only a chat can be forked. `reins fork ID --chat` makes one of a terminal."));
        }
        self.checkpoints.settled(&stored.session.folder).await;
        source.transcript().flush()?;
        let (items, history) = (source.transcript().count(), self.history(&stored.session).await?);
        let named = params.before.map(|before| history.cut(before)).transpose()?;
        // A turn that is under way is left out.
        let under_way = history.turns.last().filter(|turn| turn.outcome.is_none());
        let cut = named.or(under_way.map(|turn| Cut { turn, position: turn.first_item, number: 0 }));
        let end = cut.map_or(items, |cut| cut.position);

        let mut fork = self.new_chat(&stored, &params, &stored.session.folder).await?;
        let mut notes = vec![format!("Forked from “{}”.", stored.session.title)];
        if params.own_task {
            let (task, left_out) = self.task_with_files(&stored.session, cut).await?;
            fork = self.new_chat(&stored, &params, &task.folder).await?;
            notes.extend(
                (!left_out.is_empty()).then(|| format!("Not copied to the task: {}.", left_out.join(", "))),
            );
        }
        let same_agent = fork.session.agent == stored.session.agent;
        let agent = &stored.session.agent;
        let origin =
            cut.map_or_else(|| history.origin_before(u32::MAX, agent), |cut| history.origin_at(cut, agent));
        fork.origin = if same_agent { origin } else { origin.map(|_| Origin::Transcript) };
        fork.session.title = title_from(format!("Fork of {}", stored.session.title).trim_end());

        let rewound = history.rewound.iter().filter(|span| span.first < end);
        let state = ChatState {
            rewound: rewound.map(|span| Span { end: span.end.min(end), ..*span }).collect(),
            choice: if same_agent { self.db.chat_state(source.id())?.choice } else { Default::default() },
            planning: named.map_or(history.planning, |cut| history.was_planning(cut)),
            ..ChatState::default()
        };
        // What the turns cost is counted where they were taken.
        let inherit = |turn: &Turn| {
            let mut turn = Turn { usage: None, ..turn.clone() };
            let is_cut_short = turn.end_item.is_none_or(|after| after > end);
            if is_cut_short {
                (turn.end_item, turn.outcome) = (Some(end), Some(TurnOutcome::Interrupted));
                (turn.checkpoint, turn.files) = (None, None);
            }
            if is_cut_short || !same_agent {
                let cleared = turn.vendor_ids.end.filter(String::is_empty);
                (turn.conversation, turn.vendor_ids) = (None, VendorIds { start: None, end: cleared });
            }
            turn
        };
        let is_kept = |turn: &&Turn| {
            cut.is_none_or(|cut| turn.number < cut.turn.number + u32::from(cut.mark().is_some()))
        };
        let turns: Vec<_> = history.turns.iter().filter(is_kept).map(inherit).collect();
        let draft =
            match named.map(|cut| source.transcript().item(cut.position)).transpose()?.map(|it| it.body) {
                Some(Body::User { message }) => message.text,
                _ => String::new(),
            };

        let (from, id) = (source.id().clone(), fork.session.id.clone());
        let copy = move |db: &Db| {
            db.copy_items(&from, &id, end)?;
            turns.iter().try_for_each(|turn| db.put_turn(&id, turn))?;
            db.put_chat_state(&id, &state).and_then(|()| db.put_draft(&id, &draft))
        };
        let record = self.create_with(fork, copy).await?;
        record.expire_stored()?;
        if !same_agent && params.before.is_none() {
            self.sessions.chat(source.id())?.handed_over()?;
        }
        record.transcript().push(None, Body::Notice { level: Level::Info, text: notes.join(" ") })?;
        Ok(record.session())
    }

    /// The same agent keeps the chat's mode and account. Another gets that of a new chat, unless the chat's is stricter.
    async fn new_chat(
        &self,
        source: &StoredSession,
        params: &ForkSession,
        folder: &str,
    ) -> Result<StoredSession> {
        let prepare = async |mode, own_args, account| {
            let new = CreateSession {
                folder: folder.to_owned(),
                task: None,
                agent: params.agent.clone().unwrap_or_else(|| source.session.agent.clone()),
                account,
                surface: Surface::Chat,
                mode,
                prompt: None,
                own_args,
                size: None,
                without_gate: None,
            };
            self.sessions.prepare(None, new).await.map(|new| new.stored)
        };
        let (lasting, settings) =
            (lasting_mode(&source.session).unwrap_or_default(), self.sessions.launcher.settings.current());
        let agent =
            params.agent.as_ref().map(|it| reins_launch::agent(&settings.settings, it)).transpose()?;
        if agent.is_none_or(|agent| agent.id == source.session.agent) {
            let (own_args, account) = (source.launch.own_args.clone(), source.session.same_account());
            return prepare(params.mode.or(Some(lasting)), own_args, account).await;
        }
        let fresh = prepare(params.mode, None, None).await?;
        if params.mode.is_none() && lasting_mode(&fresh.session) > Some(lasting) {
            prepare(Some(lasting), None, None).await
        } else {
            Ok(fresh)
        }
    }

    /// A task whose files are the session's as they were then, or are now; and the paths that it lacks. It starts at
    /// the commit of that moment, or else merging it would take back every later one.
    async fn task_with_files(&self, source: &Session, cut: Option<Cut<'_>>) -> Result<(Task, Vec<String>)> {
        let mut checkout = self.checkpoints.checkout(&source.folder).await;
        let git = checkout.git().await?;
        let wanted = match cut {
            Some(cut) => {
                let whole = self.checkpoints.load(cut.turn.checkpoint.clone()).await?;
                let part = cut.mark().map_or(Some(whole.clone()), |mark| whole.since(mark));
                part.ok_or_else(|| ErrorCode::NotFound.with("There is no checkpoint at that message yet."))?
                    .start
            }
            None => checkout.look().await?,
        };
        // Making the task takes a while, in which other turns in the checkout must go on.
        let _in_use = tokio::sync::OwnedMutexGuard::mutex(&checkout).clone();
        drop(checkout);
        let store = self.checkpoints.store.clone();
        let (steps, left_out) = git.steps(&store, &wanted.as_committed(), &wanted).await?;
        let files = ForkFiles { commit: wanted.head, store, steps };
        let task = self.tasks.create_fork_task(&source.folder, &source.title, &files).await?;
        Ok((task, left_out.into_iter().collect()))
    }
}

/// Without Full access that is only for a time. `None` for a Custom mode.
pub fn lasting_mode(session: &Session) -> Option<PermissionMode> {
    let mode = session.mode.as_ref()?;
    mode.timed.map(|timed| timed.then).or(mode.chosen.known())
}
