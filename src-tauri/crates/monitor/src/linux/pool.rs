//! Decides how many threads listen for trapped calls.
//!
//! Linux wakes every listening thread for each call, so a spare one costs the caller a switch of context. While one
//! thread makes all the calls, as in a search, only one listens. Another watches it, and steps in if it gets stuck. While
//! several make calls, one more is put to work whenever all are busy, so that parallel programs do not queue.

use std::time::Duration;

use parking_lot::{Condvar, Mutex};

const MAX_THREADS: usize = 32;
/// After this many calls in a row, a caller is taken to be alone.
const ALONE_AFTER: usize = 8;
/// How often the watching thread looks whether calls are still being taken.
const WATCH: Duration = Duration::from_millis(2);

#[derive(Default)]
pub struct Pool {
    state: Mutex<State>,
    wake: Condvar,
}

#[derive(Default)]
struct State {
    threads: usize,
    /// Those that wait for a call, or are about to.
    listening: usize,
    resting: usize,
    /// How many of the resting are to get up. They already count as listening.
    woken: usize,
    is_watched: bool,
    calls: u64,
    last_caller: u32,
    in_a_row: usize,
}

impl State {
    fn is_alone(&self) -> bool {
        self.in_a_row >= ALONE_AFTER
    }
}

#[derive(Debug, PartialEq, Eq)]
pub enum Threads {
    Enough,
    /// One more has been counted, and must be started.
    TooFew,
}

pub enum Callers {
    One,
    Several,
}

impl Pool {
    /// For the thread that is started first.
    pub fn of_one() -> Self {
        Self { state: Mutex::new(State { threads: 1, listening: 1, ..State::default() }), ..Self::default() }
    }

    /// A listening thread has taken a call.
    pub fn took(&self, caller: u32) -> Threads {
        let state = &mut *self.state.lock();
        state.in_a_row = if caller == state.last_caller { state.in_a_row + 1 } else { 0 };
        (state.last_caller, state.calls) = (caller, state.calls + 1);
        state.listening -= 1;
        if state.listening > 0 || state.is_alone() && state.is_watched {
            return Threads::Enough;
        }
        if state.resting > state.woken {
            (state.woken, state.listening) = (state.woken + 1, 1);
            self.wake.notify_one();
        } else if state.threads < MAX_THREADS {
            (state.threads, state.listening) = (state.threads + 1, 1);
            return Threads::TooFew;
        }
        Threads::Enough
    }

    pub fn could_not_start(&self) {
        let state = &mut *self.state.lock();
        (state.threads, state.listening) = (state.threads - 1, state.listening - 1);
    }

    /// Call it before the reply, which hands the processor to a caller whose next call may come at once.
    pub fn decided(&self) -> Callers {
        let mut state = self.state.lock();
        state.listening += 1;
        if state.is_alone() { Callers::One } else { Callers::Several }
    }

    /// Returns when this thread is to listen again.
    pub fn rest_if_spare(&self) {
        let mut state = self.state.lock();
        if state.listening <= if state.is_alone() { 1 } else { 2 } {
            return;
        }
        (state.listening, state.resting) = (state.listening - 1, state.resting + 1);
        while state.woken == 0 {
            if state.is_watched || !state.is_alone() {
                self.wake.wait(&mut state);
                continue;
            }
            let seen = state.calls;
            state.is_watched = true;
            self.wake.wait_for(&mut state, WATCH);
            state.is_watched = false;
            // Either the other thread is stuck, or there is nothing to do and so no reason to go on waking.
            if state.calls == seen && state.woken == 0 {
                (state.woken, state.listening, state.in_a_row) = (1, state.listening + 1, 0);
            }
        }
        (state.woken, state.resting) = (state.woken - 1, state.resting - 1);
    }
}

#[cfg(test)]
mod tests {
    use std::thread;

    use super::*;

    #[test]
    fn each_call_that_is_under_way_leaves_a_thread_listening() {
        let pool = Pool::of_one();
        for caller in 1..MAX_THREADS as u32 {
            assert_eq!(pool.took(caller), Threads::TooFew);
        }
        assert_eq!(pool.took(0), Threads::Enough);
    }

    #[test]
    fn a_spare_thread_returns_when_the_only_listener_is_stuck() {
        let pool = Pool::of_one();
        for _ in 0..=ALONE_AFTER {
            pool.took(7);
            pool.decided();
        }
        thread::scope(|scope| {
            let spare = scope.spawn(|| pool.rest_if_spare());
            while !pool.state.lock().is_watched && !spare.is_finished() {
                thread::yield_now();
            }
            assert_eq!(pool.took(7), Threads::Enough);
        });
        assert_eq!(pool.state.lock().listening, 1);
    }
}
