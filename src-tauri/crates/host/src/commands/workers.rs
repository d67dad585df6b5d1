//! Workers, and chats driven by scripts. An agent reaches only the workers that it started itself.

use std::{sync::Arc, time::Duration};

use reins_session::Machine;
use reins_types::{ErrorCode, Result, chat::Message, commands::*, worker::ChatReport};

use super::Connection;
use crate::{chat::Chat, ids::new_id, sessions::LiveSession};

impl Connection {
    pub async fn start_worker(&self, params: StartWorker) -> Result<ChatReport> {
        self.host.workers.start(&self.parent()?, params, &self.left).await
    }

    pub async fn list_workers(&self, _: ListWorkers) -> Result<Vec<ChatReport>> {
        let mut reports = Vec::new();
        for worker in self.host.db.workers(self.parent()?.record().id())? {
            reports.push(self.host.workers.report(&*self.host.sessions.chat(&worker.id)?).await?);
        }
        Ok(reports)
    }

    pub async fn message_chat(
        &self,
        MessageChat { session, text, unattended }: MessageChat,
    ) -> Result<ChatReport> {
        let chat = self.reachable(&session)?;
        self.host.worktrees.require_workplace(&chat.record.session().folder)?;
        if self.caller.access >= Access::Control {
            chat.send(Message { id: new_id(), text, images: vec![], unattended, verbatim: false })?;
        } else {
            self.host.workers.message(&self.parent()?, &chat, text, &self.left).await?;
        }
        self.host.workers.report(&chat).await
    }

    pub async fn await_chat(&self, AwaitChat { session, seconds }: AwaitChat) -> Result<ChatReport> {
        let chat = self.reachable(&session)?;
        let patience = seconds.map_or(Duration::MAX, |seconds| Duration::from_secs(seconds.into()));
        self.left.run_until_cancelled(tokio::time::timeout(patience, self.host.workers.settled(&chat))).await;
        self.host.records.checkpoints.settled(&chat.record.session().folder).await;
        self.host.workers.report(&chat).await
    }

    pub async fn read_worker_diff(&self, ReadWorkerDiff { session, path }: ReadWorkerDiff) -> Result<String> {
        let reader = self.parent()?.record().read(Machine::ceiling);
        self.host.workers.diff_of(&*self.reachable(&session)?, reader, path.as_deref()).await
    }

    fn parent(&self) -> Result<LiveSession> {
        let outsider = || ErrorCode::Forbidden.with("Only an agent that runs in Reins has workers.");
        self.host.sessions.get(self.caller.session.as_ref().ok_or_else(outsider)?)
    }

    fn reachable(&self, id: &str) -> Result<Arc<Chat>> {
        if self.caller.access < Access::Control {
            let parent = self.parent()?.record().id().clone();
            if !self.host.db.session(id).is_ok_and(|record| record.session.parent == Some(parent)) {
                return Err(ErrorCode::Forbidden.with(format!("{id:?} is not one of your workers.")));
            }
        }
        self.host.sessions.chat(id)
    }
}
