//! A checkpoint for every turn. The snapshot is taken while the message is on its way to the model, and the turn's
//! first call waits for it. Only where no gate sees that call does the message wait.
//!
//! All that happens to one checkout goes through one queue, in the order in which it was asked for. [`checkout`] is
//! what waits there.

mod checkout;

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    sync::{
        Arc, Weak,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::{Duration, SystemTime},
};

use futures_util::FutureExt;
use parking_lot::Mutex;
use reins_gate::ToolCall;
use reins_git::{
    checkpoint::{Checkpoint, Store},
    off_thread,
};
use reins_store::{Db, Fact};
use reins_types::{
    ErrorCode, Result,
    chat::Action,
    session::{Session, SessionId, Timestamp},
    turn::TurnsEvent,
};
use tokio::sync::{OwnedMutexGuard, RwLock};

use crate::{activity::Activity, clock::Clock, environment::Environment, feed::Feed, folders};
pub use checkout::Checkout;

pub const KEPT_DAYS: u64 = 30;
/// A call that was allowed just before another was asked about may still be writing.
const CALLS_END_WITHIN: Duration = Duration::from_secs(3);
const DAY: Duration = Duration::from_secs(24 * 60 * 60);

type Queue = Arc<tokio::sync::Mutex<Checkout>>;

pub struct Checkpoints {
    pub store: Store,
    db: Arc<Db>,
    environment: Arc<Environment>,
    activity: Activity,
    now: Clock,
    checkouts: Mutex<HashMap<PathBuf, Weak<tokio::sync::Mutex<Checkout>>>>,
    /// Where each open turn began. A turn can make a repository, or remove one.
    open: Mutex<HashMap<SessionId, Queue>>,
    /// Each checkout that is in use shares this, and pruning takes it alone.
    in_use: Arc<RwLock<()>>,
    session_removed: AtomicBool,
}

impl Checkpoints {
    pub fn new(
        folder: PathBuf,
        db: Arc<Db>,
        environment: Arc<Environment>,
        activity: Activity,
        now: Clock,
    ) -> Self {
        let (checkouts, open, in_use, session_removed) = Default::default();
        Self {
            store: Store::new(folder),
            db,
            environment,
            activity,
            now,
            checkouts,
            open,
            in_use,
            session_removed,
        }
    }

    fn queue(&self, folder: &str) -> Queue {
        let (top, mut checkouts) = (folders::repository(Path::new(folder)), self.checkouts.lock());
        checkouts.retain(|_, queue| queue.strong_count() > 0);
        checkouts.get(top).and_then(Weak::upgrade).unwrap_or_else(|| {
            let checkout = Checkout::new(
                top.to_owned(),
                self.store.clone(),
                self.environment.clone(),
                self.in_use.clone(),
            );
            let queue = Queue::new(checkout.into());
            checkouts.insert(top.to_owned(), Arc::downgrade(&queue));
            queue
        })
    }

    /// The checkout that holds the folder, once all that was asked of it before is done.
    pub async fn checkout(&self, folder: &str) -> OwnedMutexGuard<Checkout> {
        self.queue(folder).lock_owned().await
    }

    pub fn turn_began(self: &Arc<Self>, session: &Session, number: u32) {
        let queue = self.queue(&session.folder);
        self.open.lock().insert(session.id.clone(), queue.clone());
        let (this, session, place) = (self.clone(), session.clone(), take_place(queue));
        self.in_background(async move {
            let name = place.await.begin(&session).await;
            match name {
                Ok(name) => this.db.set_turn_checkpoint(&session.id, number, &name),
                Err(error) => this.db.set_turn_files(&session.id, number, &checkout::unknown(&error)),
            }
        });
    }

    /// `feed` is told of the turn once its files are known.
    pub fn turn_ended(self: &Arc<Self>, session: &Session, number: u32, feed: Feed<TurnsEvent>) {
        let queue = self.open.lock().remove(&session.id).unwrap_or_else(|| self.queue(&session.folder));
        let (this, id, place) = (self.clone(), session.id.clone(), take_place(queue));
        self.in_background(async move {
            let mut checkout = place.await;
            let name = this.db.turn(&id, number).ok().and_then(|turn| turn.checkpoint);
            if let Some(files) = checkout.end(&id, name).await.transpose() {
                this.db.set_turn_files(
                    &id,
                    number,
                    &files.unwrap_or_else(|error| checkout::unknown(&error)),
                )?;
            }
            feed.publish(&TurnsEvent::Ended { turn: Box::new(this.db.turn(&id, number)?) });
            drop(checkout);
            this.prune_if_due().await
        });
    }

    /// Returns once the call may change files: its turn has a checkpoint, and what changes next counts as that turn's.
    pub async fn before_call(&self, session: &str, call: &ToolCall) {
        let only_reads =
            matches!(call.action, Action::Read { .. } | Action::Search { .. } | Action::Fetch { .. });
        let queue = self.open.lock().get(session).filter(|_| !only_reads).cloned();
        if let Some(queue) = queue {
            queue.lock().await.give_to(session).await;
        }
    }

    /// For a message that joins the session's turn. The turn's next call waits for it.
    pub fn message_joined(&self, session: &str, position: u32) {
        let Some(place) = self.open.lock().get(session).cloned().map(take_place) else { return };
        let session = session.to_owned();
        self.in_background(async move {
            place.await.mark(&session, position).await;
            Ok(())
        });
    }

    /// Runs for as long as the session's call waits for an answer, and is then dropped. What changes from a moment
    /// after the question until the next call belongs to no turn.
    pub async fn while_asking<T>(&self, session: &str) -> T {
        tokio::time::sleep(CALLS_END_WITHIN).await;
        if let Some(place) = self.open.lock().get(session).cloned().map(take_place) {
            let session = session.to_owned();
            self.in_background(async move {
                let mut checkout = place.await;
                // Another session's command may be at work.
                if checkout.acted_last(&session) {
                    checkout.give_to_person().await;
                }
                Ok(())
            });
        }
        std::future::pending().await
    }

    /// For what Reins itself does to the folder's files, which a rewind of an open turn must not take back.
    pub async fn as_person<T>(&self, folder: &str, work: impl Future<Output = T>) -> T {
        let was_given = self.checkout(folder).await.give_to_person().await;
        let done = work.await;
        if was_given {
            self.checkout(folder).await.take_from_person().await;
        }
        done
    }

    /// Returns once the turns that have ended in the folder have their files. What is edited later is no part of them.
    pub async fn settled(&self, folder: &str) {
        drop(self.checkout(folder).await);
    }

    pub async fn load(&self, name: Option<String>) -> Result<Checkpoint> {
        let store = self.store.clone();
        off_thread(move || store.load(&name?)).await?.ok_or_else(|| {
            ErrorCode::NotFound
                .with(format!("This turn has no checkpoint. They are kept for {KEPT_DAYS} days."))
        })
    }

    pub fn session_removed(self: &Arc<Self>) {
        self.session_removed.store(true, Relaxed);
        let this = self.clone();
        self.in_background(async move { this.prune_if_due().await });
    }

    /// After a removal, and otherwise once a day. While any turn is open it is left to the end of that turn.
    async fn prune_if_due(&self) -> Result<()> {
        let (now, last) = ((self.now)(), self.db.fact::<Timestamp>(Fact::CheckpointsPruned)?.unwrap_or(0));
        if !self.session_removed.load(Relaxed) && now.abs_diff(last) < DAY.as_millis() as u64 {
            return Ok(());
        }
        let Ok(_alone) = self.in_use.try_write() else {
            return self.db.set_fact(Fact::CheckpointsPruned, &0);
        };
        let today = SystemTime::UNIX_EPOCH + Duration::from_millis(now.unsigned_abs());
        loop {
            self.session_removed.store(false, Relaxed);
            let (store, oldest) = (self.store.clone(), today - DAY * KEPT_DAYS as u32);
            self.db.in_background(move |db| store.prune(&db.checkpoints()?, oldest)).await?;
            if !self.session_removed.load(Relaxed) {
                return self.db.set_fact(Fact::CheckpointsPruned, &now);
            }
        }
    }

    fn in_background(&self, work: impl Future<Output = Result<()>> + Send + 'static) {
        let hold = self.activity.hold();
        tokio::spawn(async move {
            if let Err(error) = work.await {
                tracing::warn!("Checkpoints: {error}");
            }
            drop(hold);
        });
    }
}

/// Joins the queue now, and not only when the future is first polled.
fn take_place(queue: Queue) -> impl Future<Output = OwnedMutexGuard<Checkout>> {
    let mut lock = Box::pin(tokio::task::unconstrained(queue.lock_owned()));
    let at_once = (&mut lock).now_or_never();
    async move {
        match at_once {
            Some(checkout) => checkout,
            None => lock.await,
        }
    }
}
