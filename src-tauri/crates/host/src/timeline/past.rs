//! The conversations that agents have had outside Reins. One opens as a chat that goes on in a fork of it, so the
//! original stays as it is, and may still be open elsewhere.

use std::{path::PathBuf, time::Duration};

use futures_util::future::join_all;
use reins_agents::{
    DRIVERS,
    past::{Exchange, History, PastTurn, Reading, Wanted},
};
use reins_git::{Git, off_thread};
use reins_session::Pick;
use reins_store::{Db, Fact, StoredSession};
use reins_types::{
    ErrorCode, PermissionMode, Result,
    agent::{ForkPoint, Origin},
    chat::{Body, Item, TurnOutcome},
    commands::{CreateSession, OpenPastSession},
    launch::LaunchRequest,
    past::{PastSession, PastSessions},
    session::{Session, SessionId, Surface, Timestamp},
    settings::DEFAULT_ACCOUNT,
    turn::{Turn, VendorIds},
};
use tokio::{
    io::{AsyncBufReadExt, AsyncWriteExt, BufReader},
    time::timeout,
};

use super::{Timeline, fork::lasting_mode};
use crate::{environment::Variables, folders, ids::new_id, launcher::stderr_tail};

/// One agent's store may be on a disk that does not answer, and the others must still be listed.
const LIST_WITHIN: Duration = Duration::from_secs(20);
const READ_WITHIN: Duration = Duration::from_secs(60);

impl Timeline {
    /// Those of the folder's project and its worktrees, without the conversations of Reins' own sessions.
    pub async fn past_sessions(&self, folder: &str, words: &str) -> Result<PastSessions> {
        let environment = &self.sessions.launcher.environment;
        let top = folders::repository(environment.resolve_folder(folder).await?.as_ref()).to_owned();
        let mut folders: Vec<PathBuf> =
            Git::new(&top, environment.login().await).checkouts().await.unwrap_or_default();
        folders.push(top);
        let words: Vec<_> = words.split_whitespace().map(str::to_lowercase).collect();
        let mut stores = Vec::new();
        for driver in DRIVERS {
            let (vendor, Some(history)) = (driver.vendor(), driver.history()) else { continue };
            let accounts = self.sessions.launcher.account_names(vendor.id).await;
            stores.extend(accounts.into_iter().map(|account| (vendor, history, account)));
        }
        let listings = stores.into_iter().map(|(vendor, history, account)| {
            let wanted = Wanted { folders: folders.clone(), words: words.clone() };
            async move {
                let env = self.variables_of(vendor.id, Some(account.clone())).await;
                let listed = timeout(LIST_WITHIN, off_thread(move || history.list(&env, &wanted))).await;
                let late = || format!("{}'s sessions could not be read in time.", vendor.name);
                let mut listed = listed
                    .ok()
                    .and_then(Result::ok)
                    .unwrap_or_else(|| PastSessions { problems: vec![late()], ..Default::default() });
                let account = Some(account).filter(|name| name != DEFAULT_ACCOUNT);
                listed.sessions.iter_mut().for_each(|session| session.account.clone_from(&account));
                listed
            }
        });
        let (mut all, mut known) = (PastSessions::default(), self.db.in_background(Db::conversations).await?);
        known.extend(self.db.fact::<Vec<String>>(Fact::Drafts)?.unwrap_or_default());
        for listed in join_all(listings).await {
            // Accounts can share their history through a link.
            all.sessions
                .extend(listed.sessions.into_iter().filter(|session| known.insert(session.id.clone())));
            all.skipped += listed.skipped;
            all.problems.extend(listed.problems);
        }
        all.sessions.sort_by_key(|session| std::cmp::Reverse(session.updated));
        Ok(all)
    }

    /// The agent's Environment or the account may move its folder.
    async fn variables_of(&self, agent: &str, account: Option<String>) -> Variables {
        let launcher = &self.sessions.launcher;
        let request =
            LaunchRequest { agent: agent.into(), account, surface: Surface::Chat, ..Default::default() };
        if let Ok(launch) = launcher.compose(&request, Default::default()).await {
            return launcher.variables_of(&launch).await;
        }
        let mut env = (*launcher.environment.login().await).clone();
        let account = reins_launch::account(&launcher.settings.current().settings, &env, &request);
        env.extend(account.unwrap_or_default().map(|account| (account.variable.to_owned(), account.folder)));
        env
    }

    /// Opening one again gives the same chat, unless it has gone on outside Reins since.
    pub async fn open_past(&self, OpenPastSession { folder, agent, id }: OpenPastSession) -> Result<Session> {
        let _alone = self.opening.lock().await;
        let mut listed = self.past_sessions(&folder, "").await?.sessions.into_iter();
        let past = listed.find(|past| past.agent == agent && past.id == id).ok_or_else(|| {
            ErrorCode::NotFound
                .with(format!("This project has no past session {id:?}. `reins history` lists them."))
        })?;
        let PastSession { title, updated, account, folder: own_folder, .. } = past;
        let prepare = async |folder: &str, mode| {
            let new = CreateSession {
                folder: folder.to_owned(),
                task: None,
                agent: agent.clone(),
                account: account.clone().or_else(|| Some(DEFAULT_ACCOUNT.to_owned())),
                surface: Surface::Chat,
                mode,
                prompt: None,
                own_args: None,
                size: None,
                without_gate: None,
            };
            self.sessions.prepare(None, new).await.map(|new| new.stored)
        };
        // A worktree outside the project's folder would escape its mode.
        let mut chat = prepare(&own_folder, None).await?;
        if own_folder != folder {
            let here = lasting_mode(&prepare(&folder, None).await?.session);
            if here < lasting_mode(&chat.session) {
                chat = prepare(&own_folder, here).await?;
            }
        }
        let opened: Option<(SessionId, Timestamp)> = self.db.fact(Fact::Opened(&id))?;
        if let Some(Ok(known)) =
            opened.filter(|(_, then)| *then == updated).map(|(chat, _)| self.db.session(&chat))
        {
            return self.reopen(known, lasting_mode(&chat.session).unwrap_or_default()).await;
        }
        chat.session.title = self.sessions.gates.secrets.hide(title);
        let session = self.import(chat, &id).await?;
        self.db.set_fact(Fact::Opened(&id), &(&session.id, updated))?;
        Ok(session)
    }

    /// Whatever the chat was granted since it was first opened does not come with the past session's id.
    async fn reopen(&self, known: StoredSession, mode: PermissionMode) -> Result<Session> {
        let live = self.sessions.get(&known.session.id)?;
        if known.gate_waived {
            live.record().observe(|stored, _| stored.gate_waived = false)?;
            self.sessions.stop(&live).await;
        }
        if known.session.mode.and_then(|it| it.chosen.known()) > Some(mode) {
            live.pick(Pick::Mode(mode)).await?;
        }
        Ok(live.record().session())
    }

    /// Stores a new chat, with the turns of one of its agent's conversations.
    pub(super) async fn import(&self, mut chat: StoredSession, conversation: &str) -> Result<Session> {
        let history: &dyn History =
            reins_agents::driver(&chat.session.agent).and_then(|it| it.history()).ok_or_else(|| {
                ErrorCode::Invalid.with(format!("The history of {} cannot be read.", chat.session.agent))
            })?;
        let (env, conversation) = (
            self.variables_of(&chat.session.agent, chat.session.same_account()).await,
            conversation.to_owned(),
        );
        let id = conversation.clone();
        let turns = match off_thread(move || history.read(&env, &id)).await? {
            Reading::Read(turns) => turns?,
            Reading::Ask(exchange) => self.ask(&chat, exchange).await?,
        };
        let through = turns.last().and_then(|turn| turn.end.clone());
        chat.origin =
            through.map(|through| Origin::Fork(ForkPoint { conversation: conversation.clone(), through }));
        let id = chat.session.id.clone();
        Ok(self.create_with(chat, move |db| store(db, &id, &conversation, turns)).await?.session())
    }

    /// The process is given no prompt, and opens no conversation.
    async fn ask(&self, chat: &StoredSession, mut exchange: Box<dyn Exchange>) -> Result<Vec<PastTurn>> {
        let (launcher, id) = (&self.sessions.launcher, new_id());
        let prepared = launcher.prepare(&chat.next_launch()).await?;
        let failed = |why: String| {
            ErrorCode::AgentFailed.with(format!("{} did not give its history. {why}", prepared.agent.name))
        };
        let spec = prepared.spec(&id, [prepared.launch.command.clone(), exchange.arguments()].concat())?;
        launcher.remove_private_files(&id);
        let mut piped = reins_process::spawn_piped(&spec).map_err(|error| failed(error.to_string()))?;
        let complaints = tokio::spawn(stderr_tail(piped.stderr));
        let talk = async {
            let mut lines = BufReader::new(&mut piped.stdout).lines();
            loop {
                piped.stdin.write_all(exchange.take_input().as_bytes()).await.ok()?;
                if let Some(turns) = exchange.read(&lines.next_line().await.ok()??) {
                    return Some(turns);
                }
            }
        };
        let turns = timeout(READ_WITHIN, talk).await.ok().flatten();
        piped.tree.stop().await;
        match turns {
            Some(turns) => turns,
            None => Err(failed(self.sessions.gates.secrets.hide(complaints.await.unwrap_or_default()))),
        }
    }
}

fn store(db: &Db, session: &str, conversation: &str, turns: Vec<PastTurn>) -> Result<()> {
    let mut position = 0;
    for (number, PastTurn { items, end }) in (1..).zip(turns) {
        let (first_item, mut began_with) = (position, None);
        for mut body in items {
            if let Body::User { message } = &mut body {
                message.id = new_id();
                began_with.get_or_insert_with(|| message.id.clone());
            }
            db.put_item(session, &Item { position, parent: None, body, clipped: false })?;
            position += 1;
        }
        let turn = Turn {
            number,
            message: began_with,
            first_item,
            end_item: Some(position),
            outcome: Some(TurnOutcome::Completed),
            vendor_ids: VendorIds { start: None, end },
            conversation: Some(conversation.to_owned()),
            ..Turn::default()
        };
        db.put_turn(session, &turn)?;
    }
    Ok(())
}
