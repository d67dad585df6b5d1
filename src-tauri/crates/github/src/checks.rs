//! A commit's checks: the runs of apps such as Actions, and the older statuses.

use std::collections::BTreeMap;

use reins_types::pull_request::{CheckResult, CheckState, Checks};
use serde::Deserialize;

use crate::graphql::PAGE_INFO;

/// Where [`selection`] puts the list.
pub(crate) const PATH: &str = "commits/nodes/0/commit/statusCheckRollup/contexts";

pub(crate) fn selection() -> String {
    format!(
        "commits(last: 1) {{ nodes {{ commit {{ statusCheckRollup {{ contexts(first: 100, after: $after) {{
           {PAGE_INFO}
           nodes {{
             __typename
             ... on CheckRun {{
               id databaseId name status conclusion detailsUrl
               checkSuite {{ workflowRun {{ event workflow {{ name }} }} }}
             }}
             ... on StatusContext {{ context state description targetUrl }}
           }}
         }} }} }} }} }}"
    )
}

#[derive(Deserialize)]
#[serde(tag = "__typename", rename_all_fields = "camelCase")]
pub(crate) enum Context {
    CheckRun {
        id: String,
        database_id: Option<u64>,
        name: String,
        status: String,
        conclusion: Option<String>,
        details_url: Option<String>,
        check_suite: Suite,
    },
    StatusContext {
        context: String,
        state: String,
        description: Option<String>,
        target_url: Option<String>,
    },
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Suite {
    workflow_run: Option<WorkflowRun>,
}

#[derive(Deserialize)]
struct WorkflowRun {
    event: String,
    workflow: Workflow,
}

#[derive(Deserialize)]
struct Workflow {
    name: String,
}

pub(crate) struct Check {
    pub result: CheckResult,
    pub evidence: Evidence,
}

/// Where to learn why a check failed.
pub(crate) enum Evidence {
    /// A job of Actions has a log.
    Job {
        node: String,
        job: u64,
    },
    /// Another app's run has a report.
    Run {
        node: String,
    },
    Status {
        description: String,
    },
}

/// Failed ones first. A run that was made again, or cancelled in favour of a newer one, stays in GitHub's list, and
/// only the newest counts.
pub(crate) fn current(contexts: Vec<Context>) -> Vec<Check> {
    let mut newest = BTreeMap::new();
    for context in contexts {
        let (event, order, check) = read(context);
        let key = (check.result.name.clone(), event);
        if newest.get(&key).is_none_or(|(other, _)| *other <= order) {
            newest.insert(key, (order, check));
        }
    }
    let mut checks: Vec<_> = newest.into_values().map(|(_, check)| check).collect();
    checks.sort_by_key(|check| check.result.state);
    checks
}

/// With the event that started it, and a number that is higher for a later run.
fn read(context: Context) -> (Option<String>, Option<u64>, Check) {
    match context {
        Context::CheckRun {
            id: node,
            database_id,
            name,
            status,
            conclusion,
            details_url: url,
            check_suite,
        } => {
            let state = match (status.as_str(), conclusion.as_deref()) {
                ("COMPLETED", Some("SUCCESS")) => CheckState::Passed,
                ("COMPLETED", Some("NEUTRAL" | "SKIPPED")) => CheckState::Skipped,
                ("COMPLETED", _) => CheckState::Failed,
                _ => CheckState::Running,
            };
            let (name, event, evidence) = match check_suite.workflow_run.zip(database_id) {
                Some((run, job)) => {
                    (format!("{} / {name}", run.workflow.name), Some(run.event), Evidence::Job { node, job })
                }
                None => (name, None, Evidence::Run { node }),
            };
            (event, database_id, Check { result: CheckResult { name, state, url }, evidence })
        }
        Context::StatusContext { context: name, state, description, target_url: url } => {
            let state = match state.as_str() {
                "SUCCESS" => CheckState::Passed,
                "PENDING" | "EXPECTED" => CheckState::Running,
                _ => CheckState::Failed,
            };
            let evidence = Evidence::Status { description: description.unwrap_or_default() };
            (None, None, Check { result: CheckResult { name, state, url }, evidence })
        }
    }
}

pub(crate) fn count(checks: &[Check]) -> Option<Checks> {
    let count = |state| checks.iter().filter(|check| check.result.state == state).count() as u32;
    let [passed, failed, running] = [CheckState::Passed, CheckState::Failed, CheckState::Running].map(count);
    let all = passed + failed + running;
    let of_all = |part| match all {
        1 => "1 check".to_owned(),
        _ if part == all => format!("{all} checks"),
        _ => format!("{part} of {all} checks"),
    };
    let summary = match (failed, running) {
        _ if all == 0 => "Checks skipped".to_owned(),
        (0, 0) => format!("{} passed", of_all(passed)),
        (0, _) => format!("{} running", of_all(running)),
        (_, 0) => format!("{} failed", of_all(failed)),
        _ => format!("{} failed, {running} running", of_all(failed)),
    };
    (!checks.is_empty()).then_some(Checks { passed, failed, running, summary, finished: None })
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    fn job(id: u64, name: &str, event: &str, conclusion: Option<&str>) -> Value {
        json!({
            "__typename": "CheckRun", "id": "x", "databaseId": id, "name": name, "conclusion": conclusion,
            "status": if conclusion.is_some() { "COMPLETED" } else { "QUEUED" },
            "checkSuite": { "workflowRun": { "event": event, "workflow": { "name": "CI" } } },
        })
    }

    fn summary(contexts: &[Value]) -> Option<String> {
        count(&current(serde_json::from_value(json!(contexts)).unwrap())).map(|checks| checks.summary)
    }

    #[test]
    fn only_the_newest_run_of_a_job_for_an_event_counts() {
        let (cancelled, passed) =
            (job(1, "test", "push", Some("CANCELLED")), job(2, "test", "push", Some("SUCCESS")));
        assert_eq!(summary(&[passed.clone(), cancelled]).unwrap(), "1 check passed");
        assert_eq!(
            summary(&[job(1, "test", "pull_request", Some("FAILURE")), passed]).unwrap(),
            "1 of 2 checks failed"
        );
    }

    #[test]
    fn whatever_did_not_pass_and_was_not_skipped_has_failed() {
        let status = |state| json!({ "__typename": "StatusContext", "context": state, "state": state });
        let contexts = [
            job(1, "a", "push", Some("TIMED_OUT")),
            job(2, "b", "push", Some("SOMETHING_NEW")),
            job(3, "c", "push", Some("SKIPPED")),
            job(4, "d", "push", None),
            status("ERROR"),
            status("EXPECTED"),
            status("SUCCESS"),
        ];
        assert_eq!(summary(&contexts).unwrap(), "3 of 6 checks failed, 2 running");
        assert_eq!(summary(&contexts[2..3]).unwrap(), "Checks skipped");
        assert_eq!(summary(&[]), None);
    }
}
