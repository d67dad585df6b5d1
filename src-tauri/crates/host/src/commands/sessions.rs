//! Session control, and terminals.

use reins_types::{Result, commands::*, session::Session};

use crate::{connection::Connection, sessions::Live};

impl Connection {
    pub async fn list_sessions(&self, _: ListSessions) -> Result<Vec<Session>> {
        self.host.services.db.sessions()
    }

    pub async fn create_session(&self, params: CreateSession) -> Result<Session> {
        self.host.sessions.create(params).await
    }

    pub async fn start_session(&self, StartSession { session }: StartSession) -> Result<()> {
        match self.host.sessions.get(&session)? {
            Live::Chat(chat) => chat.start(),
            Live::Terminal(terminal) => terminal.start().await,
        }
    }

    pub async fn stop_session(&self, StopSession { session }: StopSession) -> Result<()> {
        self.host.sessions.get(&session)?.stop().await;
        Ok(())
    }

    pub async fn remove_session(&self, RemoveSession { session }: RemoveSession) -> Result<()> {
        self.host.sessions.remove(&session).await
    }

    pub async fn rename_session(&self, RenameSession { session, title }: RenameSession) -> Result<()> {
        self.host.sessions.get(&session)?.entry().rename(&title)
    }

    pub async fn set_session_mode(&self, SetSessionMode { session, mode }: SetSessionMode) -> Result<()> {
        match self.host.sessions.get(&session)? {
            Live::Chat(chat) => chat.set_mode(mode),
            Live::Terminal(terminal) => terminal.set_mode(mode).await,
        }
    }

    pub async fn watch_terminal(&self, WatchTerminal { stream, session }: WatchTerminal) -> Result<()> {
        let terminal = self.host.sessions.terminal(&session)?;
        self.open_stream(stream, |outlet| terminal.show(outlet))
    }

    pub async fn ack_terminal(&self, AckTerminal { stream, bytes }: AckTerminal) -> Result<()> {
        self.ack(stream, bytes);
        Ok(())
    }

    pub async fn write_terminal(&self, WriteTerminal { session, data }: WriteTerminal) -> Result<()> {
        self.host.sessions.terminal(&session)?.write(data)
    }

    pub async fn resize_terminal(&self, ResizeTerminal { session, size }: ResizeTerminal) -> Result<()> {
        self.host.sessions.terminal(&session)?.resize(size);
        Ok(())
    }

    pub async fn set_terminal_colours(
        &self,
        SetTerminalColours { colours }: SetTerminalColours,
    ) -> Result<()> {
        *self.host.services.terminal_colours.lock() = colours;
        Ok(())
    }
}
