//! The host's life: claiming the profile, accepting clients, and ending every agent before it exits.

use std::{fs::File, path::PathBuf, sync::Arc, time::Duration};

use futures_util::{SinkExt, StreamExt, future::ready};
use notify::{EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};
use reins_client::{Profile, claim, codec};
use reins_process::{Signal, Signals, socket::Listener};
use reins_types::{ErrorCode, Result, session::Timestamp};
use tokio::{
    io::{AsyncRead, AsyncWrite},
    sync::Notify,
};
use tokio_util::codec::Framed;

use crate::{
    connection::{self, Frame},
    detection::Detection,
    devices::Devices,
    environment::Variables,
    push::{self, Desk},
    services::Services,
    sessions::Sessions,
    web::Web,
};

/// How long a new host waits for the client that started it.
const FIRST_CLIENT: Duration = Duration::from_secs(5);

pub struct Options {
    pub profile: Profile,
    /// The `reins` program.
    pub executable: PathBuf,
    /// The host's own environment.
    pub environment: Variables,
    pub now: fn() -> Timestamp,
}

pub struct Host {
    pub services: Arc<Services>,
    pub sessions: Arc<Sessions>,
    pub detection: Detection,
    pub web: Web,
    pub devices: Arc<Devices>,
    pub desk: Desk,
    pub exit: Notify,
}

/// A host that holds its profile's lock and socket.
pub struct Started {
    host: Arc<Host>,
    listener: Listener,
    _lock: File,
}

/// `None`: another host already serves this profile.
pub async fn start(options: Options) -> Result<Option<Started>> {
    options.profile.create_folders()?;
    let Some(lock) = claim(&options.profile).await? else { return Ok(None) };
    let services = Arc::new(Services::open(options)?);
    // A killed host's agents take a moment to end. Until then they hold their conversations, and would pass
    // for the person.
    let left = services.db.running_sessions()?.into_iter().filter_map(|record| record.supervisor);
    futures_util::future::join_all(left.map(reins_process::outlast)).await;
    let sessions = Sessions::open(services.clone())?;
    services.recover_tasks().await?;
    let listener = Listener::open(&services.profile.data).map_err(|error| {
        ErrorCode::System
            .with(format!("Cannot open a socket in {}: {error}.", services.profile.data.display()))
    })?;
    let detection = Detection::new(services.clone());
    let host = Arc::new_cyclic(|host| Host {
        devices: Devices::new(host.clone(), services.clone()),
        services,
        sessions,
        detection,
        web: Web::default(),
        desk: Desk::default(),
        exit: Notify::new(),
    });
    Ok(Some(Started { host, listener, _lock: lock }))
}

/// Signals each time that a client touches the lock, which it does when it finds no socket.
fn watch_lock(profile: &Profile, touched: Arc<Notify>) -> notify::Result<RecommendedWatcher> {
    let config = notify::Config::default().with_event_kinds(EventKindMask::CORE);
    let mut watcher = RecommendedWatcher::new(move |_| touched.notify_one(), config)?;
    watcher.watch(&profile.lock(), RecursiveMode::NonRecursive)?;
    Ok(watcher)
}

impl Started {
    /// Opens the web UI, and returns its link.
    pub fn serve_web(&self, port: Option<u16>) -> Result<String> {
        self.host.web.open(&self.host, port)
    }

    /// Serves until it is stopped, or has no client, running session, web port or paired device.
    pub async fn run(self) {
        let Self { host, mut listener, _lock } = self;
        let services = host.services.clone();
        tokio::spawn(async move {
            let watch = async {
                if let Err(error) = services.settings.watch().await {
                    tracing::warn!("Edits to settings.toml will show only when it is next used: {error}");
                }
            };
            tokio::join!(watch, services.environment.login());
        });

        host.devices.start();
        host.services.watch_merged_tasks();
        push::start(&host);
        tokio::spawn(host.services.clone().follow_branches());
        let (profile, lock_touched) = (&host.services.profile, Arc::new(Notify::new()));
        let _watcher = watch_lock(profile, lock_touched.clone())
            .inspect_err(|error| tracing::warn!("A deleted socket will not be put back: {error}"));

        let mut first_client = Some(host.services.activity.hold());
        let ended = async {
            tokio::select! {
                () = host.services.activity.idle() => {}
                () = host.exit.notified() => {}
                () = signalled() => {}
            }
        };
        tokio::pin!(ended);
        loop {
            tokio::select! {
                biased;
                accepted = listener.accept() => match accepted {
                    Ok((stream, pid)) => {
                        admit(&host, stream, pid);
                        first_client = None;
                    }
                    Err(error) => {
                        tracing::warn!("Cannot accept a client: {error}");
                        tokio::time::sleep(Duration::from_millis(200)).await;
                    }
                },
                () = tokio::time::sleep(FIRST_CLIENT), if first_client.is_some() => first_client = None,
                () = &mut ended => break,
                () = lock_touched.notified() => if let Err(error) = listener.restore(&profile.data) {
                    tracing::warn!("Cannot put the socket back: {error}");
                },
            }
        }
        drop(listener);
        host.devices.stop();
        host.sessions.stop_all().await;
    }
}

fn admit(host: &Arc<Host>, stream: impl AsyncRead + AsyncWrite + Send + 'static, pid: Option<u32>) {
    let caller = host.services.callers.of_process(pid);
    let (sink, frames) = Framed::new(stream, codec()).split::<bytes::Bytes>();
    let sink = sink.with(|frame| {
        ready(Ok::<_, std::io::Error>(match frame {
            Frame::Json(text) => text.into(),
            Frame::Bytes(bytes) => bytes.into(),
        }))
    });
    let frames = frames.map(|frame| frame.map(bytes::BytesMut::freeze));
    tokio::spawn(connection::serve(host.clone(), caller, frames, sink));
}

async fn signalled() {
    match Signals::listen(&[Signal::Interrupt, Signal::Terminate]) {
        Ok(mut signals) => drop(signals.next().await),
        Err(_) => std::future::pending().await,
    }
}
