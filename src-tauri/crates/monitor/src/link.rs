//! The host's end of the socket to one session's monitor.

use reins_process::Tree;
use tokio::{
    io::{AsyncBufReadExt, AsyncRead, AsyncWrite, AsyncWriteExt, BufReader, Lines},
    sync::{mpsc, oneshot},
};

use crate::{FromMonitor, ToMonitor, protocol::line};

/// Once the last clone is dropped, the monitor refuses whatever it would have asked about.
#[derive(Debug, Clone)]
pub struct Link(mpsc::UnboundedSender<Outgoing>);

pub struct Reports(Lines<BufReader<Reader>>);

/// A line, and what is dropped once it has been written.
type Outgoing = (Vec<u8>, Option<oneshot::Sender<()>>);
type Reader = Box<dyn AsyncRead + Send + Unpin>;
type Writer = Box<dyn AsyncWrite + Send + Unpin>;

impl Link {
    /// `None` unless the tree was started with a monitor. Call it inside a tokio runtime.
    pub fn open(tree: &Tree) -> Option<(Self, Reports)> {
        let (reader, mut writer) = halves(tree)?;
        let (sender, mut lines) = mpsc::unbounded_channel::<Outgoing>();
        tokio::spawn(async move {
            while let Some((line, _written)) = lines.recv().await
                && writer.write_all(&line).await.is_ok()
            {}
        });
        Some((Self(sender), Reports(BufReader::new(reader).lines())))
    }

    pub fn send(&self, message: &ToMonitor) {
        // This fails only once the tree has ended.
        let _ = self.0.send((line(message), None));
    }

    /// Returns once the message is in the socket. The monitor then reads it before it judges anything more.
    pub async fn deliver(&self, message: &ToMonitor) {
        let (written, done) = oneshot::channel();
        let _ = self.0.send((line(message), Some(written)));
        let _ = done.await;
    }
}

impl Reports {
    /// `None` once the tree has ended. Cancel-safe.
    pub async fn next(&mut self) -> Option<FromMonitor> {
        serde_json::from_str(&self.0.next_line().await.ok()??).ok()
    }
}

#[cfg(unix)]
fn halves(tree: &Tree) -> Option<(Reader, Writer)> {
    let socket = tree.take_monitor_socket()?;
    socket.set_nonblocking(true).ok()?;
    let (reader, writer) = tokio::net::UnixStream::from_std(socket).ok()?.into_split();
    Some((Box::new(reader), Box::new(writer)))
}

#[cfg(not(unix))]
fn halves(_: &Tree) -> Option<(Reader, Writer)> {
    None
}
