//! When to ask GitHub unprompted. The account's quota is shared with all of the person's other tools, so nothing is
//! asked unless something is known to be under way, and less often the longer it takes.

use std::{
    collections::HashMap,
    sync::{Mutex, PoisonError},
    time::{Duration, Instant},
};

/// How often a window that is in use has every pull request read again.
pub const LOOK: Duration = Duration::from_secs(120);
/// How long GitHub may take to show a push, and to start its checks.
pub const GRACE: Duration = Duration::from_secs(60);
/// After a push, the pause between looks for a pull request that an agent or the person may be about to open.
pub const SEARCH: Duration = Duration::from_secs(20);
const SHORTEST: Duration = Duration::from_secs(3);
const LONGEST: Duration = Duration::from_secs(120);
const LONGEST_AFTER_FAILURES: Duration = Duration::from_secs(900);
/// A check that waits for somebody's approval can stay pending for days.
const GIVE_UP: Duration = Duration::from_secs(3 * 3600);

/// The pause before the next look at checks that have been followed for so long. `None`: stop following them.
pub fn pause(followed: Duration, failures_in_a_row: u32) -> Option<Duration> {
    let usual = (followed / 4).clamp(SHORTEST, LONGEST);
    let backed_off = (usual * (1 << failures_in_a_row.min(10))).min(LONGEST_AFTER_FAILURES);
    (followed < GIVE_UP).then_some(backed_off)
}

/// For each host whose quota is low or spent, when that ends.
#[derive(Default)]
pub struct Quotas(Mutex<HashMap<String, Instant>>);

impl Quotas {
    pub fn is_held(&self, host: &str, now: Instant) -> bool {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).get(host).is_some_and(|until| now < *until)
    }

    pub(crate) fn note(&self, host: &str, held_until: Option<Instant>) {
        let mut held = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        match held_until {
            Some(until) => held.insert(host.to_owned(), until),
            None => held.remove(host),
        };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The requests that checks cost if they run for so many minutes, and `fails` says whether each request does.
    fn requests(minutes: u64, fails: fn(u32) -> bool) -> u32 {
        let (mut followed, mut requests, mut failures) = (Duration::ZERO, 0, 0);
        while let Some(pause) = pause(followed, failures).filter(|_| followed.as_secs() < minutes * 60) {
            (followed, requests) = (followed + pause, requests + 1);
            failures = if fails(requests) { failures + 1 } else { 0 };
        }
        requests
    }

    #[test]
    fn checks_are_asked_about_less_and_less_and_in_the_end_not_at_all() {
        assert_eq!([1, 10, 60, 24 * 60].map(|minutes| requests(minutes, |_| false)), [12, 22, 47, 107]);
    }

    #[test]
    fn failures_slow_it_down_further() {
        assert_eq!(requests(60, |_| true), 9);
    }

    #[test]
    fn a_hold_is_for_one_host_and_ends_with_its_time_or_a_good_reply() {
        let (quotas, now) = (Quotas::default(), Instant::now());
        quotas.note("github.com", Some(now + LOOK));
        let held = |host, at| quotas.is_held(host, at);
        assert_eq!(
            [held("github.com", now), held("github.com", now + LOOK), held("other", now)],
            [true, false, false]
        );
        quotas.note("github.com", None);
        assert!(!held("github.com", now));
    }
}
