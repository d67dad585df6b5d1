//! Workers, and chats driven by scripts. An agent reaches only the workers that it started itself.

use std::{sync::Arc, time::Duration};

use reins_types::{ErrorCode, Result, chat::Message, commands::*, worker::ChatReport};

use crate::{chat::Chat, connection::Connection, services::new_id, sessions::Live, workers::ceiling};

impl Connection {
    pub async fn start_worker(&self, params: StartWorker) -> Result<ChatReport> {
        self.host.sessions.start_worker(&self.parent()?, params, &self.left).await
    }

    pub async fn list_workers(&self, _: ListWorkers) -> Result<Vec<ChatReport>> {
        let sessions = &self.host.sessions;
        let workers = self.host.services.db.workers(&self.parent()?.entry().id)?;
        workers.iter().map(|worker| sessions.report(&*sessions.chat(&worker.id)?)).collect()
    }

    pub async fn message_chat(
        &self,
        MessageChat { session, text, unattended }: MessageChat,
    ) -> Result<ChatReport> {
        let (sessions, chat) = (&self.host.sessions, self.reachable(&session)?);
        self.host.services.require_workplace(&chat.entry.session().folder)?;
        if self.caller.access >= Access::Control {
            chat.send(Message { id: new_id(), text, images: vec![], unattended, verbatim: false })?;
        } else {
            sessions.message_worker(&self.parent()?, &chat, text, &self.left).await?;
        }
        sessions.report(&chat)
    }

    pub async fn await_chat(&self, AwaitChat { session, seconds }: AwaitChat) -> Result<ChatReport> {
        let (sessions, chat) = (&self.host.sessions, self.reachable(&session)?);
        let patience = seconds.map_or(Duration::MAX, |seconds| Duration::from_secs(seconds.into()));
        self.left.run_until_cancelled(tokio::time::timeout(patience, sessions.settled(&chat))).await;
        sessions.report(&chat)
    }

    pub async fn read_worker_diff(&self, ReadWorkerDiff { session, path }: ReadWorkerDiff) -> Result<String> {
        let reader = ceiling(&self.parent()?.entry().session());
        self.host.sessions.diff_of(&*self.reachable(&session)?, reader, path.as_deref()).await
    }

    fn parent(&self) -> Result<Live> {
        let outsider = || ErrorCode::Forbidden.with("Only an agent that runs in Reins has workers.");
        self.host.sessions.get(self.caller.session.as_ref().ok_or_else(outsider)?)
    }

    fn reachable(&self, id: &str) -> Result<Arc<Chat>> {
        if self.caller.access < Access::Control {
            let parent = self.parent()?.entry().id.clone();
            if !self.host.services.db.record(id).is_ok_and(|record| record.session.parent == Some(parent)) {
                return Err(ErrorCode::Forbidden.with(format!("{id:?} is not one of your workers.")));
            }
        }
        self.host.sessions.chat(id)
    }
}
