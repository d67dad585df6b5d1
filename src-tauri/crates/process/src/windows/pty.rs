//! A program on a pseudo-console. Its pipes can only block, so a thread serves each.

use std::{
    collections::VecDeque,
    io::{self, ErrorKind, Read, Write},
    sync::Arc,
    thread,
};

use parking_lot::Mutex;
use portable_pty::{CommandBuilder, MasterPty, PtySize, native_pty_system};
use tokio::sync::{mpsc, oneshot};

use super::start::Job;
use crate::{Spec, Tree};

const PIECE: usize = 16 << 10;
/// The pieces that may wait in each direction.
const WAITING: usize = 4;

/// The host's end of the terminal.
pub struct Pty {
    /// Closed once the program has ended, since its output ends no sooner.
    console: Arc<Mutex<Option<Box<dyn MasterPty + Send>>>>,
    output: tokio::sync::Mutex<(mpsc::Receiver<Vec<u8>>, VecDeque<u8>)>,
    input: mpsc::Sender<Vec<u8>>,
}

/// Starts a program on a new terminal. Call it inside a tokio runtime.
pub fn spawn_pty(spec: &Spec, cols: u16, rows: u16) -> io::Result<(Pty, Tree)> {
    let failed = |error| io::Error::other(format!("Could not open a terminal: {error}."));
    let job = Job::new(spec)?;
    let pair = native_pty_system().openpty(PtySize { rows, cols, ..PtySize::default() }).map_err(failed)?;
    let mut reader = pair.master.try_clone_reader().map_err(failed)?;
    let mut writer = pair.master.take_writer().map_err(failed)?;

    let mut command = CommandBuilder::new(&spec.supervisor);
    command.args(&job.arguments);
    command.cwd(&spec.cwd);
    command.env_clear();
    spec.env.iter().for_each(|(name, value)| command.env(name, value));
    let mut child = pair.slave.spawn_command(command).map_err(failed)?;
    drop(pair.slave);
    let (pid, control) = (child.process_id().unwrap_or_default(), job.run_by(child.as_raw_handle())?);

    let (input, mut typed) = mpsc::channel::<Vec<u8>>(WAITING);
    thread::spawn(move || while typed.blocking_recv().is_some_and(|keys| writer.write_all(&keys).is_ok()) {});
    let (printed, output) = mpsc::channel(WAITING);
    let reading = thread::spawn(move || {
        let mut piece = [0; PIECE];
        // It reads on when nobody listens: a console does not close while its output waits.
        while let Ok(length @ 1..) = reader.read(&mut piece) {
            printed.blocking_send(piece[..length].to_vec()).ok();
        }
    });
    let console = Arc::new(Mutex::new(Some(pair.master)));
    let ((report, exit), closing) = (oneshot::channel(), console.clone());
    thread::spawn(move || {
        let code = child.wait().ok().map(|status| status.exit_code().cast_signed());
        let console = closing.lock().take();
        drop(console);
        reading.join().ok();
        report.send(code).ok();
    });
    let pty = Pty { console, output: (output, VecDeque::new()).into(), input };
    Ok((pty, Tree::watch(pid, control, async { exit.await.ok().flatten() })))
}

impl Pty {
    /// Zero once the program has ended and all of its output has been read. Cancel-safe.
    pub async fn read(&self, buffer: &mut [u8]) -> io::Result<usize> {
        let (pieces, unread) = &mut *self.output.lock().await;
        if unread.is_empty() {
            *unread = pieces.recv().await.unwrap_or_default().into();
        }
        unread.read(buffer)
    }

    /// Fails with `WouldBlock` where [`read`](Self::read) would wait.
    pub fn read_now(&self, buffer: &mut [u8]) -> io::Result<usize> {
        let (pieces, unread) = &mut *self.output.try_lock().map_err(|_| ErrorKind::WouldBlock)?;
        if unread.is_empty() {
            *unread = match pieces.try_recv() {
                Err(mpsc::error::TryRecvError::Empty) => return Err(ErrorKind::WouldBlock.into()),
                piece => piece.unwrap_or_default().into(),
            };
        }
        unread.read(buffer)
    }

    /// Resolves when [`write_now`](Self::write_now) is worth trying again. Cancel-safe.
    pub async fn writable(&self) -> io::Result<()> {
        self.input.reserve().await.map(drop).map_err(|_| ErrorKind::BrokenPipe.into())
    }

    /// Writes as much as the terminal has room for, and fails with `WouldBlock` if that is nothing.
    pub fn write_now(&self, bytes: &[u8]) -> io::Result<usize> {
        let length = bytes.len().min(PIECE);
        match self.input.try_send(bytes[..length].to_vec()) {
            Ok(()) => Ok(length),
            Err(mpsc::error::TrySendError::Full(_)) => Err(ErrorKind::WouldBlock.into()),
            Err(mpsc::error::TrySendError::Closed(_)) => Err(ErrorKind::BrokenPipe.into()),
        }
    }

    pub fn resize(&self, cols: u16, rows: u16) -> io::Result<()> {
        let console = self.console.lock();
        let console = console.as_ref().ok_or(ErrorKind::BrokenPipe)?;
        console.resize(PtySize { rows, cols, ..PtySize::default() }).map_err(io::Error::other)
    }
}
