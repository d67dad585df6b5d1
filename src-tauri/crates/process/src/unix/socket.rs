//! The host's local socket, in a folder that only its owner can enter.

use std::{
    fs::{self, File},
    io::{self, Read, Write},
    os::{fd::AsRawFd, unix::fs::PermissionsExt},
    path::{Path, PathBuf},
    time::Duration,
};

use tokio::{
    io::{AsyncRead, AsyncWrite},
    net::{UnixListener, UnixStream},
};

const NAME: &str = "host.sock";

/// Dropping the second half tells the host that no more is coming.
pub async fn connect(
    folder: &Path,
) -> io::Result<(impl AsyncRead + Send + Unpin + use<>, impl AsyncWrite + Send + Unpin + use<>)> {
    Ok(UnixStream::connect(address(folder, &File::open(folder)?)).await?.into_split())
}

/// A read fails once it has waited for `time_limit`.
pub fn connect_blocking(folder: &Path, time_limit: Duration) -> io::Result<impl Read + Write + use<>> {
    let stream = std::os::unix::net::UnixStream::connect(address(folder, &File::open(folder)?))?;
    stream.set_read_timeout(Some(time_limit))?;
    Ok(stream)
}

/// Once it is dropped, the socket is gone.
pub struct Listener {
    socket: UnixListener,
    file: PathBuf,
}

impl Listener {
    /// Replaces any stale socket, so only the holder of the profile's lock may call this.
    pub fn open(folder: &Path) -> io::Result<Self> {
        hide(folder);
        let socket = UnixListener::bind(address(folder, &File::open(folder)?))?;
        let listener = Self { socket, file: folder.join(NAME) };
        fs::set_permissions(&listener.file, fs::Permissions::from_mode(0o600))?;
        Ok(listener)
    }

    /// Listens anew if the socket's file has been deleted.
    pub fn restore(&mut self, folder: &Path) -> io::Result<()> {
        if !self.file.exists() {
            self.socket = UnixListener::bind(address(folder, &File::open(folder)?))?;
            fs::set_permissions(&self.file, fs::Permissions::from_mode(0o600))?;
        }
        Ok(())
    }

    /// With the caller's process id. Cancel-safe.
    pub async fn accept(&mut self) -> io::Result<(impl AsyncRead + AsyncWrite + Send + use<>, Option<u32>)> {
        let (stream, _) = self.socket.accept().await?;
        let pid = stream.peer_cred().ok().and_then(|peer| peer.pid());
        Ok((stream, pid.map(i32::cast_unsigned)))
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        fs::remove_file(&self.file).ok();
    }
}

/// No new caller finds the host after this.
pub fn hide(folder: &Path) {
    fs::remove_file(folder.join(NAME)).ok();
}

/// A socket's address holds about 100 bytes. Linux reaches a folder of any depth through its descriptor.
fn address(path: &Path, folder: &File) -> PathBuf {
    if cfg!(target_os = "linux") {
        format!("/proc/self/fd/{}/{NAME}", folder.as_raw_fd()).into()
    } else {
        path.join(NAME)
    }
}
