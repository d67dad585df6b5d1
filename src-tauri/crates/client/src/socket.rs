//! The local socket: its address, and the framing that both ends use.

use std::{
    fs, io,
    os::unix::fs::PermissionsExt,
    path::{Path, PathBuf},
};

use reins_types::wire::MAX_FRAME;
use tokio::net::{UnixListener, UnixStream};
use tokio_util::codec::{Framed, LengthDelimitedCodec};

use crate::Profile;

const NAME: &str = "host.sock";

pub fn framed(stream: UnixStream) -> Framed<UnixStream, LengthDelimitedCodec> {
    Framed::new(stream, codec())
}

pub(crate) fn codec() -> LengthDelimitedCodec {
    LengthDelimitedCodec::builder().max_frame_length(MAX_FRAME).new_codec()
}

pub async fn connect(profile: &Profile) -> io::Result<UnixStream> {
    let folder = fs::File::open(&profile.data)?;
    UnixStream::connect(address(&profile.data, &folder)).await
}

pub(crate) fn connect_blocking(data: &Path) -> io::Result<std::os::unix::net::UnixStream> {
    let folder = fs::File::open(data)?;
    std::os::unix::net::UnixStream::connect(address(data, &folder))
}

/// Replaces any stale socket, so only the holder of the profile's lock may call this.
pub fn listen(profile: &Profile) -> io::Result<UnixListener> {
    remove(profile);
    let folder = fs::File::open(&profile.data)?;
    let listener = UnixListener::bind(address(&profile.data, &folder))?;
    fs::set_permissions(profile.data.join(NAME), fs::Permissions::from_mode(0o600))?;
    Ok(listener)
}

pub fn remove(profile: &Profile) {
    fs::remove_file(profile.data.join(NAME)).ok();
}

/// A socket's address holds about 100 bytes. Linux reaches a folder of any depth through its descriptor.
fn address(path: &Path, folder: &fs::File) -> PathBuf {
    use std::os::fd::AsRawFd;
    if cfg!(target_os = "linux") {
        format!("/proc/self/fd/{}/{NAME}", folder.as_raw_fd()).into()
    } else {
        path.join(NAME)
    }
}
