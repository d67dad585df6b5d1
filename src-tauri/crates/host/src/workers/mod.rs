//! Workers: the chats that an agent starts. The host knows the parent from the caller's process, and no worker is
//! looser than its parent without the person's word.
//!
//! [`start`] decides a new worker's mode, and [`report`] is what a parent may read. [`draft`] is a chat that works
//! for Reins itself.

pub mod draft;
mod report;
mod start;

use std::sync::Arc;

use parking_lot::Mutex;
use reins_types::{
    ErrorCode, Result,
    session::{Session, SessionId},
};

use crate::{
    launcher::Launcher,
    records::{Records, is_at_work},
    sessions::Sessions,
    tasks::Tasks,
};

/// A worker's workers can start none.
const MAX_DEPTH: usize = 2;
/// Both limits count all workers, at any depth, below one session that the person started.
const MAX_AT_WORK: usize = 8;
const MAX_WORKERS: usize = 64;

pub struct Workers {
    sessions: Arc<Sessions>,
    records: Arc<Records>,
    tasks: Arc<Tasks>,
    launcher: Arc<Launcher>,
    slots: WorkerSlots,
}

/// Whether a slot is wanted for a new worker or for one that exists.
#[derive(PartialEq)]
enum Worker {
    New,
    Existing,
}

/// One entry for each reserved slot: the topmost session above that worker.
#[derive(Default)]
struct WorkerSlots(Mutex<Vec<SessionId>>);

/// Counts as a busy worker until it is dropped, so that concurrent calls cannot exceed the limit.
struct WorkerSlot<'a> {
    slots: &'a WorkerSlots,
    top: SessionId,
}

impl Workers {
    pub fn new(sessions: Arc<Sessions>, tasks: Arc<Tasks>) -> Self {
        let (records, launcher) = (sessions.records.clone(), sessions.launcher.clone());
        Self { sessions, records, tasks, launcher, slots: WorkerSlots::default() }
    }

    /// Reserves room for one more busy worker below the parent, or fails with the limit that is reached.
    fn reserve_slot(&self, parent: &Session, worker: Worker) -> Result<WorkerSlot<'_>> {
        let refuse = |limit: String| Err(ErrorCode::TooLarge.with(limit));
        let above = self.records.above(parent);
        if above.len() >= MAX_DEPTH {
            return refuse(format!("Workers go {MAX_DEPTH} levels deep at most. Do this work yourself."));
        }
        let top = above.last().unwrap_or(&parent.id).clone();
        let workers = self.records.below(&top)?;
        let mut slots = self.slots.0.lock();
        let held = slots.iter().filter(|slot| **slot == top).count();
        if held + workers.iter().filter(|worker| is_at_work(worker)).count() >= MAX_AT_WORK {
            return refuse(format!(
                "At most {MAX_AT_WORK} workers can be at work at once. Wait for one first."
            ));
        }
        if worker == Worker::New && held + workers.len() >= MAX_WORKERS {
            return refuse(format!(
                "A session can have {MAX_WORKERS} workers at most. Message one that it has."
            ));
        }
        slots.push(top.clone());
        Ok(WorkerSlot { slots: &self.slots, top })
    }
}

impl Drop for WorkerSlot<'_> {
    fn drop(&mut self) {
        let mut slots = self.slots.0.lock();
        slots.iter().position(|top| *top == self.top).map(|at| slots.swap_remove(at));
    }
}
