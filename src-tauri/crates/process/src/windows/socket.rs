//! The host's local socket, a named pipe that only its owner can write to.
//!
//! Any user could take a pipe's name that is known beforehand. So each host picks a new one, and keeps it in a file
//! that the system deletes when that host ends.

use std::{
    fs::{self, File},
    io::{self, Read, Write},
    os::windows::{fs::OpenOptionsExt, io::AsRawHandle},
    path::Path,
    sync::Arc,
    thread,
    time::Duration,
};

use tokio::{
    io::{AsyncRead, AsyncWrite},
    net::windows::named_pipe::{ClientOptions, NamedPipeServer, ServerOptions},
};
use windows_sys::Win32::{
    Foundation::ERROR_PIPE_BUSY,
    Storage::FileSystem::FILE_FLAG_DELETE_ON_CLOSE,
    System::{IO::CancelIoEx, Pipes::GetNamedPipeClientProcessId},
};

use super::succeeded;

const NAME: &str = "host.pipe";
/// A pipe takes one caller at a time, and is busy until the host has opened the next.
const RETRY: Duration = Duration::from_millis(2);
const RETRIES: usize = 5000;

/// The host learns that no more is coming once both halves are dropped.
pub async fn connect(
    folder: &Path,
) -> io::Result<(impl AsyncRead + Send + Unpin + use<>, impl AsyncWrite + Send + Unpin + use<>)> {
    let name = fs::read_to_string(folder.join(NAME))?;
    for _ in 0..RETRIES {
        match ClientOptions::new().open(&name) {
            Err(error) if is_busy(&error) => tokio::time::sleep(RETRY).await,
            opened => return Ok(tokio::io::split(opened?)),
        }
    }
    Err(io::ErrorKind::TimedOut.into())
}

/// A read fails once `time_limit` has passed.
pub fn connect_blocking(folder: &Path, time_limit: Duration) -> io::Result<impl Read + Write + use<>> {
    let name = fs::read_to_string(folder.join(NAME))?;
    for _ in 0..RETRIES {
        let pipe = match File::options().read(true).write(true).open(&name) {
            Err(error) if is_busy(&error) => {
                thread::sleep(RETRY);
                continue;
            }
            opened => Arc::new(opened?),
        };
        let watched = Arc::downgrade(&pipe);
        thread::spawn(move || {
            thread::sleep(time_limit);
            // SAFETY: the handle is open.
            watched.upgrade().map(|pipe| unsafe { CancelIoEx(pipe.as_raw_handle(), std::ptr::null()) })
        });
        return Ok(pipe);
    }
    Err(io::ErrorKind::TimedOut.into())
}

fn is_busy(error: &io::Error) -> bool {
    error.raw_os_error() == Some(ERROR_PIPE_BUSY.cast_signed())
}

/// Once it is dropped, the socket is gone.
pub struct Listener {
    name: String,
    next: NamedPipeServer,
    _file: File,
}

impl Listener {
    /// Replaces any stale socket, so only the holder of the profile's lock may call this.
    pub fn open(folder: &Path) -> io::Result<Self> {
        let name = format!(r"\\.\pipe\reins-{}", uuid::Uuid::new_v4());
        let next = ServerOptions::new().first_pipe_instance(true).create(&name)?;
        hide(folder);
        let mut options = File::options();
        options.write(true).create_new(true).custom_flags(FILE_FLAG_DELETE_ON_CLOSE);
        let mut file = options.open(folder.join(NAME))?;
        file.write_all(name.as_bytes())?;
        Ok(Self { name, next, _file: file })
    }

    /// Listens anew if the file that names the pipe has been deleted.
    pub fn restore(&mut self, folder: &Path) -> io::Result<()> {
        if !folder.join(NAME).exists() {
            *self = Self::open(folder)?;
        }
        Ok(())
    }

    /// With the caller's process id. Cancel-safe.
    pub async fn accept(&mut self) -> io::Result<(impl AsyncRead + AsyncWrite + Send + use<>, Option<u32>)> {
        let connected = self.next.connect().await;
        let pipe = std::mem::replace(&mut self.next, ServerOptions::new().create(&self.name)?);
        connected?;
        let mut pid = 0;
        // SAFETY: the handle is open.
        let known = succeeded(unsafe { GetNamedPipeClientProcessId(pipe.as_raw_handle(), &raw mut pid) });
        Ok((pipe, known.ok().map(|()| pid)))
    }
}

/// No new caller finds the host after this.
pub fn hide(folder: &Path) {
    fs::remove_file(folder.join(NAME)).ok();
}
