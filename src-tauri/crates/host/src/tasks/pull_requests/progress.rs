//! What two reports of a pull request say together: whether its checks have just ended, and whether more will come.

use reins_github::pace::GRACE;
use reins_types::{pull_request::PullRequest, session::Timestamp};

/// The new report with its times filled in, and whether its checks have ended since the one before.
pub fn next(before: Option<&PullRequest>, mut reported: PullRequest, now: Timestamp) -> (PullRequest, bool) {
    let before = before.filter(|before| before.url == reported.url);
    let same_commit = before.filter(|before| before.head == reported.head);
    reported.head_seen = same_commit.map_or(now, |before| before.head_seen);
    let ended_earlier =
        same_commit.and_then(|before| before.checks.as_ref()).filter(|checks| checks.running == 0);
    let is_news = before.is_some() && ended_earlier.is_none() && reported.is_open();
    let Some(checks) = reported.checks.as_mut().filter(|checks| checks.running == 0) else {
        return (reported, false);
    };
    checks.finished = if is_news { Some(now) } else { ended_earlier.and_then(|checks| checks.finished) };
    (reported, is_news)
}

/// Whether it will stay as it is until somebody acts. `awaited` is a commit that has just been pushed to its branch.
pub fn is_settled(pull_request: &PullRequest, awaited: Option<&str>, now: Timestamp) -> bool {
    let is_new = u128::from(now.abs_diff(pull_request.head_seen)) < GRACE.as_millis();
    let is_under_way = pull_request.has_running_checks()
        || (pull_request.checks.is_none() && is_new)
        || awaited.is_some_and(|commit| commit != pull_request.head);
    !pull_request.is_open() || !is_under_way
}

#[cfg(test)]
mod tests {
    use reins_types::pull_request::{Checks, PullRequestState};

    use super::*;

    /// With one check, unless `running` is `None`.
    fn report(head: &str, running: Option<u32>) -> PullRequest {
        let checks = |running| Checks {
            passed: 1 - running,
            failed: 0,
            running,
            summary: String::new(),
            finished: None,
        };
        PullRequest {
            number: 1,
            url: String::new(),
            title: String::new(),
            state: PullRequestState::Open,
            base: "main".into(),
            head: head.into(),
            head_seen: 0,
            checks: running.map(checks),
            review: None,
            comments: 0,
            obstacle: None,
            stale: None,
        }
    }

    /// The positions of the reports that are announced.
    fn announced(reports: &[(&str, Option<u32>)]) -> Vec<usize> {
        let (mut before, mut announced) = (None, Vec::new());
        for (index, (head, running)) in reports.iter().enumerate() {
            let (now, has_ended) = next(before.as_ref(), report(head, *running), index as Timestamp);
            announced.extend(has_ended.then_some(index));
            before = Some(now);
        }
        announced
    }

    #[test]
    fn checks_are_announced_once_for_each_run_however_quick_and_not_if_they_had_ended_before() {
        assert_eq!(announced(&[("a", None), ("a", Some(1)), ("a", Some(0)), ("a", Some(0))]), [2]);
        assert_eq!(announced(&[("a", Some(0)), ("b", Some(0)), ("b", Some(1)), ("b", Some(0))]), [1, 3]);
        assert_eq!(announced(&[("a", Some(0)), ("a", Some(0))]), [0; 0]);
    }

    #[test]
    fn a_push_and_its_checks_are_waited_for_but_absent_checks_only_for_a_minute() {
        assert!(!is_settled(&report("a", Some(1)), None, 999_000));
        assert!(!is_settled(&report("a", Some(0)), Some("b"), 999_000));
        assert!(is_settled(&report("a", Some(0)), Some("a"), 0));
        assert_eq!([59_000, 60_000].map(|now| is_settled(&report("a", None), None, now)), [false, true]);
        assert!(is_settled(
            &PullRequest { state: PullRequestState::Merged, ..report("a", Some(1)) },
            None,
            0
        ));
    }
}
