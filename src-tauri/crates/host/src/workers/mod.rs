//! Workers: the chats that an agent starts. The host knows the parent from the caller's process, and no worker is
//! looser than its parent without the person's word.
//!
//! [`start`] decides a new worker's mode, [`family`] carries what happens to a parent down to its workers, and
//! [`report`] is what a parent may read.

mod family;
mod report;
mod start;

use parking_lot::Mutex;
use reins_types::{
    ErrorCode, PermissionMode, Result,
    session::{Session, SessionId},
};

use crate::sessions::Sessions;

/// A worker's workers can start none.
const MAX_DEPTH: usize = 2;
/// These two count all that are below one session of the person's.
const MAX_AT_WORK: usize = 8;
const MAX_WORKERS: usize = 64;

/// The topmost session of each worker that is about to be set to work.
#[derive(Default)]
pub struct Places(Mutex<Vec<SessionId>>);

/// Counts as a worker at work until it is dropped, so that calls made side by side cannot pass the limit.
struct Place<'a> {
    places: &'a Places,
    top: SessionId,
}

/// The loosest mode that a session's workers get unasked.
pub fn ceiling(session: &Session) -> PermissionMode {
    let Some(state) = &session.mode else { return PermissionMode::Ask };
    let chosen = state.chosen.known().unwrap_or(PermissionMode::Ask);
    state.reported.map_or(chosen, |reported| reported.min(chosen))
}

impl Sessions {
    /// Room for one more worker at work below the parent. With `new`, it has yet to be created.
    fn place_under(&self, parent: &Session, new: bool) -> Result<Place<'_>> {
        let refuse = |limit: String| Err(ErrorCode::TooLarge.with(limit));
        let above = self.services.above(parent);
        if above.len() >= MAX_DEPTH {
            return refuse(format!("Workers go {MAX_DEPTH} levels deep at most. Do this work yourself."));
        }
        let top = above.last().unwrap_or(&parent.id).clone();
        let workers = self.services.below(&top)?;
        let mut places = self.places.0.lock();
        let held = places.iter().filter(|place| **place == top).count();
        if held + workers.iter().filter(|worker| family::is_at_work(worker)).count() >= MAX_AT_WORK {
            return refuse(format!(
                "At most {MAX_AT_WORK} workers can be at work at once. Wait for one first."
            ));
        }
        if new && held + workers.len() >= MAX_WORKERS {
            return refuse(format!(
                "A session can have {MAX_WORKERS} workers at most. Message one that it has."
            ));
        }
        places.push(top.clone());
        Ok(Place { places: &self.places, top })
    }
}

impl Drop for Place<'_> {
    fn drop(&mut self) {
        let mut places = self.places.0.lock();
        places.iter().position(|top| *top == self.top).map(|at| places.swap_remove(at));
    }
}
