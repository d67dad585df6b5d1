//! Session control, and terminals.

use std::collections::BTreeMap;

use reins_session::Pick;
use reins_types::{
    ErrorCode, Result,
    commands::*,
    session::{SHELL, Session, SessionId},
    text::title_from,
};

use super::Connection;
use crate::{masking::own_args_of, sessions::LiveSession};

impl Connection {
    pub async fn list_sessions(&self, _: ListSessions) -> Result<Vec<Session>> {
        self.host.records.list().await
    }

    pub async fn read_memory(&self, _: ReadMemory) -> Result<BTreeMap<SessionId, u64>> {
        Ok(self.host.sessions.memory().await)
    }

    pub async fn create_session(&self, mut params: CreateSession) -> Result<Session> {
        params.own_args = own_args_of(self.caller.access, &self.host.settings.current(), &params)?;
        let session = self.host.sessions.create(params).await?;
        self.host.callers.note_use(&session.id, &self.caller);
        Ok(session)
    }

    pub async fn start_session(&self, StartSession { session }: StartSession) -> Result<()> {
        self.host.sessions.get(&session)?.start().await
    }

    pub async fn waive_gate(&self, WaiveGate { session }: WaiveGate) -> Result<()> {
        let live = self.host.sessions.get(&session)?;
        live.record().update(|stored, _| {
            stored.gate_waived = true;
            Ok(())
        })?;
        if let LiveSession::Chat(chat) = &live {
            chat.try_again()?;
        }
        live.start().await
    }

    pub async fn stop_session(&self, StopSession { session }: StopSession) -> Result<()> {
        self.host.sessions.stop(&self.host.sessions.get(&session)?).await;
        Ok(())
    }

    pub async fn remove_session(&self, RemoveSession { session }: RemoveSession) -> Result<()> {
        self.host.sessions.remove(&session).await
    }

    pub async fn rename_session(&self, RenameSession { session, title }: RenameSession) -> Result<()> {
        self.host.sessions.get(&session)?.record().update(|stored, _| {
            stored.session.title = title_from(&title);
            Ok(())
        })
    }

    pub async fn mark_read(&self, MarkRead { session }: MarkRead) -> Result<()> {
        self.host.sessions.get(&session)?.record().observe(|stored, _| stored.session.unread = false)
    }

    pub async fn set_session_mode(&self, SetSessionMode { session, mode }: SetSessionMode) -> Result<()> {
        self.host.sessions.get(&session)?.pick(Pick::Mode(mode)).await
    }

    pub async fn allow_full_access(
        &self,
        AllowFullAccess { session, minutes }: AllowFullAccess,
    ) -> Result<()> {
        let pick = minutes.map_or(Pick::FullAccessNextTurn, |minutes| Pick::FullAccessFor { minutes });
        self.host.sessions.get(&session)?.pick(pick).await
    }

    pub async fn watch_terminal(&self, WatchTerminal { stream, session }: WatchTerminal) -> Result<()> {
        let terminal = self.host.sessions.terminal(&session)?;
        // A shell's screen may show keys, a pairing code or the loopback link.
        if self.caller.access < Access::Control && terminal.record.session().agent == SHELL {
            return Err(ErrorCode::Forbidden.with("Only a device with full control may see a plain shell."));
        }
        self.streams.open(stream, |stream_sender| terminal.show(stream_sender))
    }

    pub async fn ack_terminal(&self, AckTerminal { stream, bytes }: AckTerminal) -> Result<()> {
        self.streams.ack(stream, bytes);
        Ok(())
    }

    pub async fn write_terminal(&self, WriteTerminal { session, data }: WriteTerminal) -> Result<()> {
        let terminal = self.host.sessions.terminal(&session)?;
        self.host.callers.note_use(&session, &self.caller);
        terminal.write(data)
    }

    pub async fn resize_terminal(&self, ResizeTerminal { session, size }: ResizeTerminal) -> Result<()> {
        self.host.sessions.terminal(&session)?.resize(size);
        Ok(())
    }

    pub async fn set_terminal_colours(
        &self,
        SetTerminalColours { colours }: SetTerminalColours,
    ) -> Result<()> {
        *self.host.sessions.terminals.colours.lock() = colours;
        Ok(())
    }
}
