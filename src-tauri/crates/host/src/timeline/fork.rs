//! A new chat that goes on from a place in another, with the same agent or a different one. It inherits the
//! conversation and nothing that the person granted: no approval, no timed Full access, and no waiver of the gate.

use reins_git::{
    checkpoint::{IfChanged, Snapshot, Step},
    off_thread,
};
use reins_store::{Db, StoredSession};
use reins_types::{
    ErrorCode, PermissionMode, Result,
    agent::Origin,
    chat::{Body, ChatState, Level},
    commands::{CreateSession, ForkSession},
    rewind::Span,
    session::{Session, Surface},
    task::Task,
    text::title_from,
    turn::{Turn, VendorIds},
};

use super::Timeline;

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
        let named = params.before.map(|before| history.turn_of(before)).transpose()?.map(|(turn, _)| turn);
        // A turn that is under way is left out.
        let cut = named.or(history.turns.last().filter(|turn| turn.outcome.is_none()));
        let (end, number) = cut.map_or((items, u32::MAX), |turn| (turn.first_item, turn.number));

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
        let origin = history.origin_before(number, &stored.session.agent);
        fork.origin = if same_agent { origin } else { origin.map(|_| Origin::Transcript) };
        fork.session.title = title_from(format!("Fork of {}", stored.session.title).trim_end());

        let rewound = history.rewound.iter().filter(|span| span.first < end);
        let state = ChatState {
            rewound: rewound.map(|span| Span { end: span.end.min(end), ..*span }).collect(),
            choice: if same_agent { self.db.chat_state(source.id())?.choice } else { Default::default() },
            ..ChatState::default()
        };
        // What the turns cost is counted where they were taken.
        let inherit = |turn: &Turn| match same_agent {
            true => Turn { usage: None, ..turn.clone() },
            false => {
                Turn { usage: None, conversation: None, vendor_ids: VendorIds::default(), ..turn.clone() }
            }
        };
        let turns: Vec<_> = history.turns.iter().filter(|turn| turn.number < number).map(inherit).collect();
        let draft = match named
            .map(|turn| source.transcript().item(turn.first_item))
            .transpose()?
            .map(|it| it.body)
        {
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

    /// A task whose files are the session's as that turn found them, or as they are now; and the paths that it lacks.
    async fn task_with_files(&self, source: &Session, turn: Option<&Turn>) -> Result<(Task, Vec<String>)> {
        let mut checkout = self.checkpoints.checkout(&source.folder).await;
        let git = checkout.git().await?;
        let wanted = match turn {
            Some(turn) => self.checkpoints.load(turn.checkpoint.clone()).await?.start,
            None => checkout.look().await?,
        };
        // Making the task takes a while, in which other turns in the checkout must go on.
        let _in_use = tokio::sync::OwnedMutexGuard::mutex(&checkout).clone();
        drop(checkout);
        let task = self.tasks.create_fork_task(&source.folder, &source.title).await?;
        let (git, store) = (git.at(&task.worktree), self.checkpoints.store.clone());
        let (steps, left_out) =
            git.steps(&store, &wanted, &git.snapshot(&store, &Snapshot::default()).await?).await?;
        let (steps, made): (Vec<_>, _) = (steps.iter().map(Step::reversed).collect(), task.clone());
        off_thread(move || {
            store.apply(made.worktree.as_ref(), &steps, made.folder.as_ref(), IfChanged::Skip)
        })
        .await??;
        Ok((task, left_out.into_iter().collect()))
    }
}

/// Without Full access that is only for a time. `None` for a Custom mode.
pub fn lasting_mode(session: &Session) -> Option<PermissionMode> {
    let mode = session.mode.as_ref()?;
    mode.timed.map(|timed| timed.then).or(mode.chosen.known())
}
