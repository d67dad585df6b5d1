//! Turns, rewinds, forks and past sessions.

use reins_types::{Result, commands::*, past::PastSessions, rewind::Rewind, session::Session, turn::Turn};

use super::Connection;

impl Connection {
    pub async fn list_turns(&self, ListTurns { session }: ListTurns) -> Result<Vec<Turn>> {
        self.host.timeline.checkpoints.settled(&self.host.db.session(&session)?.session.folder).await;
        self.host.db.in_background(move |db| db.turns(&session)).await
    }

    pub async fn watch_turns(&self, WatchTurns { stream, session }: WatchTurns) -> Result<()> {
        let (timeline, record) = (self.host.timeline.clone(), self.host.records.get(&session)?);
        let join = move || timeline.clone().join(record.clone());
        self.streams
            .open_after(stream, join(), |stream_sender, joined| stream_sender.follow(joined, join))
            .await
    }

    pub async fn preview_rewind(&self, PreviewRewind { session, request }: PreviewRewind) -> Result<Rewind> {
        self.host.timeline.preview(&session, request).await
    }

    pub async fn rewind_session(&self, RewindSession { session, request }: RewindSession) -> Result<Rewind> {
        self.host.timeline.rewind(&session, request).await
    }

    pub async fn list_past_sessions(
        &self,
        ListPastSessions { folder, words }: ListPastSessions,
    ) -> Result<PastSessions> {
        self.host.timeline.past_sessions(&folder, &words).await
    }

    pub async fn open_past_session(&self, params: OpenPastSession) -> Result<Session> {
        self.host.timeline.open_past(params).await
    }

    pub async fn switch_surface(&self, params: SwitchSurface) -> Result<Session> {
        let session = self.host.timeline.switch_surface(params).await?;
        self.host.callers.note_use(&session.id, &self.caller);
        Ok(session)
    }

    pub async fn fork_session(&self, params: ForkSession) -> Result<Session> {
        let session = self.host.timeline.fork(params).await?;
        self.host.callers.note_use(&session.id, &self.caller);
        Ok(session)
    }
}
