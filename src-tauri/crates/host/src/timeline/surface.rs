//! A chat that goes on as a terminal, and a terminal that goes on as a chat. Each makes a new session, and no
//! conversation ever has two processes: the terminal gets the conversation, and the chat a fork of it.

use reins_session::Machine;
use reins_store::{ChatPlace, Fact};
use reins_types::{
    ErrorCode, Result,
    commands::{CreateSession, SwitchSurface},
    session::{Session, SessionId, Surface},
};

use super::{Timeline, fork::lasting_mode};
use crate::{chat::rewinding::DraftChange, records::is_at_work, sessions::LiveSession};

impl Timeline {
    pub async fn switch_surface(&self, SwitchSurface { session }: SwitchSurface) -> Result<Session> {
        let _alone = self.opening.lock().await;
        let live = self.sessions.get(&session)?;
        let stored = live.record().stored();
        let source = &stored.session;
        if reins_agents::driver(&source.agent).and_then(|driver| driver.history()).is_none() {
            return Err(ErrorCode::Invalid
                .with(format!("{} cannot go from a chat to a terminal, or back.", source.agent)));
        }
        let require_idle = || match is_at_work(&live.record().session()) {
            true => Err(ErrorCode::Invalid.with("The agent is at work. Stop it, or wait for it, first.")),
            false => Ok(()),
        };
        let conversation = || {
            let stored = live.record().stored();
            let none = || {
                ErrorCode::Invalid.with("The agent does not hold this conversation. Send it a message first.")
            };
            stored.session.conversation.filter(|_| stored.origin.is_none()).ok_or_else(none)
        };
        let new = CreateSession {
            folder: source.folder.clone(),
            task: None,
            agent: source.agent.clone(),
            account: source.same_account(),
            surface: if source.surface == Surface::Chat { Surface::Terminal } else { Surface::Chat },
            mode: Some(lasting_mode(source).unwrap_or_default()),
            prompt: None,
            own_args: stored.launch.own_args.clone(),
            size: None,
            without_gate: None,
        };
        let is_planning = live.record().read(Machine::is_planning) || self.db.chat_state(&session)?.planning;
        if is_planning {
            return Err(ErrorCode::Invalid
                .with("The agent is planning, and the new session would not be. Turn planning off first."));
        }
        let mut new = self.sessions.prepare(None, new).await?.stored;
        new.session.title.clone_from(&source.title);
        require_idle()?;
        let LiveSession::Chat(chat) = &live else {
            conversation()?;
            // Stopping it takes a last look at which conversation it has.
            self.sessions.stop(&live).await;
            let (conversation, turn) =
                (conversation()?, self.db.last_turn(&session)?.map(|turn| turn.number));
            let fact = Fact::Opened(&session);
            let made: Option<(SessionId, String, Option<u32>)> = self.db.fact(fact)?;
            let made = made.filter(|(_, of, after)| *of == conversation && *after == turn && !source.running);
            if let Some(Ok(chat)) = made.map(|(chat, ..)| self.db.session(&chat)) {
                return Ok(chat.session);
            }
            let chat = self.import(new, &conversation).await?;
            return self.db.set_fact(fact, &(&chat.id, conversation, turn)).map(|()| chat);
        };
        let (id, held) = (conversation()?, chat.begin_rewind()?);
        held.end_agent().await;
        let origin = self.history(source).await?.origin_before(u32::MAX, &source.agent);
        new.session.conversation = Some(id);
        let place = ChatPlace { conversation: None, origin, ..held.place() };
        held.move_to(place, DraftChange::Add(String::new()), || Ok(()))?;
        let terminal = self.sessions.get(self.sessions.records.create(new)?.id())?;
        terminal.start().await?;
        Ok(terminal.record().session())
    }
}
