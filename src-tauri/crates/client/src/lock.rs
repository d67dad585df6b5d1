//! The profile's lock, which the running host holds. It, and not the socket, says whether there is a host.

use std::{
    fs::{File, TryLockError},
    time::{Duration, SystemTime},
};

use reins_process::{files, socket};
use reins_types::{ErrorCode, Result};

use crate::{Client, Incoming, Profile};

/// How long to wait for a host that holds the lock without answering: it is starting, or stopping its agents.
const TIMEOUT: Duration = Duration::from_secs(15);
const RETRY: Duration = Duration::from_millis(5);

/// Takes the lock. `None`: a host holds it, and answers on the socket.
pub async fn claim(profile: &Profile) -> Result<Option<File>> {
    let path = profile.lock();
    let failed = |cause: String| ErrorCode::System.with(format!("Cannot lock {}: {cause}.", path.display()));
    let lock = files::append_to(&path).map_err(|error| failed(error.to_string()))?;
    let deadline = tokio::time::Instant::now() + TIMEOUT;
    while tokio::time::Instant::now() < deadline {
        match lock.try_lock() {
            Ok(()) => return Ok(Some(lock)),
            Err(TryLockError::Error(error)) => return Err(failed(error.to_string())),
            Err(TryLockError::WouldBlock) if socket::connect(&profile.data).await.is_ok() => return Ok(None),
            Err(TryLockError::WouldBlock) => {
                // The host watches this file, and takes a touch as a request to put back a deleted socket.
                lock.set_modified(SystemTime::now()).ok();
                tokio::time::sleep(RETRY).await;
            }
        }
    }
    Err(failed("another host holds it and does not answer. End that process and try again".into()))
}

impl Client {
    /// Like [`Client::connect`], but also reaches a host that is still starting, or whose socket was deleted.
    pub async fn connect_if_running(profile: &Profile) -> Result<Option<(Self, Incoming)>> {
        match Self::connect(profile).await? {
            None if profile.lock().exists() && claim(profile).await?.is_none() => {
                Self::connect(profile).await
            }
            connection => Ok(connection),
        }
    }
}
