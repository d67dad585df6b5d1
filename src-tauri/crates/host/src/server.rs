//! The host's life: claiming the profile, accepting clients, and ending every agent before it exits.

use std::{fs::File, sync::Arc, time::Duration};

use futures_util::{FutureExt, SinkExt, StreamExt, future::ready, sink};
use notify::{EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};
use reins_client::{Profile, claim, codec};
use reins_process::{Signal, Signals, socket::Listener};
use reins_types::{ErrorCode, Result};
use tokio::{
    io::{AsyncRead, AsyncWrite},
    sync::{Notify, mpsc},
};
use tokio_util::{codec::Framed, sync::CancellationToken};

use crate::{
    connection,
    host::{Host, Options},
    search,
    streams::Frame,
    web::NewClient,
};

/// How long a new host waits for the client that started it.
const FIRST_CLIENT: Duration = Duration::from_secs(5);
/// How long upkeep leaves a new host's cores and disk to its first clients.
const FIRST_UPKEEP: Duration = Duration::from_millis(250);

/// A host that holds its profile's lock and socket.
pub struct Started {
    host: Arc<Host>,
    listener: Listener,
    web_clients: mpsc::UnboundedReceiver<NewClient>,
    _lock: File,
}

/// `None`: another host already serves this profile.
pub async fn start(options: Options) -> Result<Option<Started>> {
    options.profile.create_folders()?;
    let Some(lock) = claim(&options.profile).await? else { return Ok(None) };
    let ((clients, web_clients), data) = (mpsc::unbounded_channel(), options.profile.data.clone());
    let host = Host::open(options, clients)?;
    // A killed host's agents take a moment to end. Until then they hold their conversations, and would pass
    // for the person.
    let left = host.db.running_sessions()?.into_iter().filter_map(|stored| stored.supervisor);
    futures_util::future::join_all(left.map(reins_process::outlast)).await;
    host.timeline.recover().await?;
    host.sessions.recover()?;
    host.tasks.recover_all().await?;
    if let Err(error) = host.sessions.take_up_resets() {
        tracing::warn!("{error}");
    }
    let listener = Listener::open(&data).map_err(|error| {
        ErrorCode::System.with(format!("Cannot open a socket in {}: {error}.", data.display()))
    })?;
    Ok(Some(Started { host, listener, web_clients, _lock: lock }))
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
        self.host.web.open(port)
    }

    /// Serves until it is stopped, or has no client, running session, web port, paired device or upkeep.
    pub async fn run(self) {
        let Self { host, mut listener, mut web_clients, _lock } = self;
        let (settings, environment) = (host.settings.clone(), host.environment.clone());
        tokio::spawn(async move {
            let watch = async {
                if let Err(error) = settings.watch().await {
                    tracing::warn!("Edits to settings.toml will show only when it is next used: {error}");
                }
            };
            tokio::join!(watch, environment.login());
        });

        host.device_port.start();
        tokio::spawn(host.tasks.clone().watch_merged_tasks());
        tokio::spawn(host.tasks.clone().count_lines_after_turns(host.records.turn_ended.subscribe()));
        host.push.start(host.pull_requests.finished.subscribe());
        tokio::spawn(host.pull_requests.clone().follow());
        let upkeep_due = CancellationToken::new();
        let upkeep = tokio::spawn(do_upkeep(host.clone(), upkeep_due.clone()));
        tokio::spawn(host.tasks.clone().follow_branches());
        let (profile, lock_touched) = (&host.launcher.profile, Arc::new(Notify::new()));
        let _watcher = watch_lock(profile, lock_touched.clone())
            .inspect_err(|error| tracing::warn!("A deleted socket will not be put back: {error}"));

        let mut first_client = Some(host.activity.hold());
        let ended = async {
            tokio::select! {
                () = upkeep_due.cancelled().then(|()| host.activity.idle()) => {}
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
                Some(client) = web_clients.recv() => admit_from_web(&host, client),
                () = tokio::time::sleep(FIRST_CLIENT), if first_client.is_some() => first_client = None,
                () = &mut ended => break,
                () = lock_touched.notified() => if let Err(error) = listener.restore(&profile.data) {
                    tracing::warn!("Cannot put the socket back: {error}");
                },
            }
        }
        drop(listener);
        host.device_port.stop();
        host.sessions.stop_all().await;
        host.db.stop_upkeep();
        upkeep_due.cancel();
        upkeep.await.ok();
    }
}

/// A host that has nothing else to do stays until the database's upkeep is done. One that is told to stop leaves the
/// rest to the next. `due` is cancelled once the first round need wait no longer.
async fn do_upkeep(host: Arc<Host>, due: CancellationToken) {
    due.run_until_cancelled(tokio::time::timeout(FIRST_UPKEEP, host.activity.idle())).await;
    due.cancel();
    while !host.db.upkeep_is_stopped() {
        host.db.upkeep_requested().await;
        let (_hold, now) = (host.activity.hold(), (host.now)());
        if let Err(error) = host.db.in_background(move |db| db.upkeep(now, search::indexed_words)).await {
            tracing::warn!("{error}");
        }
        reins_process::spawn_blocking(reins_process::return_free_pages).await.ok();
    }
}

fn admit(host: &Arc<Host>, stream: impl AsyncRead + AsyncWrite + Send + 'static, pid: Option<u32>) {
    let caller = host.callers.of_process(pid);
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

fn admit_from_web(host: &Arc<Host>, NewClient { caller, calls, frames }: NewClient) {
    let frames =
        sink::unfold(frames, |frames, frame| async move { frames.send(frame).await.map(|()| frames) });
    tokio::spawn(connection::serve(host.clone(), caller, calls.map(Ok::<_, ()>), frames));
}

async fn signalled() {
    match Signals::listen(&[Signal::Interrupt, Signal::Terminate]) {
        Ok(mut signals) => drop(signals.next().await),
        Err(_) => std::future::pending().await,
    }
}
