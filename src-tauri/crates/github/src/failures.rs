//! Why checks failed, as a message for an agent: a job's log up to its error, and another app's report.

use reins_types::{
    ErrorCode, Result,
    pull_request::{CheckResult, CheckState},
};
use serde::Deserialize;
use serde_json::json;

use crate::{
    Gh, Repository, Status,
    checks::{Check, Evidence},
    graphql::Page,
    quote::{BUDGET, NOTICE, quote},
};

/// In a large matrix, the rest mostly fail for the same reason, and are only named.
const MAX_EXPLAINED: usize = 4;
const MAX_NAMES: usize = 2000;
const MAX_LINE: usize = 500;
/// Since 2.97, `gh` prints no coloured log without this. Earlier versions do not know it.
const ALLOW_ESCAPES: &str = "--allow-escape-sequences";

#[derive(Deserialize)]
struct Report {
    title: Option<String>,
    summary: Option<String>,
    text: Option<String>,
    annotations: Option<Page<Annotation>>,
}

#[derive(Deserialize)]
struct Annotation {
    path: String,
    message: String,
    location: serde_json::Value,
}

impl Gh {
    pub async fn failures_prompt(&self, status: &Status) -> Result<String> {
        let failed: Vec<_> =
            status.checks.iter().filter(|it| it.result.state == CheckState::Failed).collect();
        let (repository, pull_request) = (&status.link.repository, &status.pull_request);
        if failed.is_empty() {
            return Err(ErrorCode::NotFound.with(format!("No check of #{} has failed.", pull_request.number)));
        }
        let mut prompt = format!(
            "Checks have failed on this branch's pull request, {}, at commit {:.12}. Find the cause and fix it. If it \
             is not in this branch's changes, tell me instead.\n\n{NOTICE}\n",
            pull_request.url, pull_request.head
        );
        let (explained, others) = failed.split_at(failed.len().min(MAX_EXPLAINED));
        let share = (BUDGET - MAX_NAMES) / explained.len();
        for check in explained {
            let CheckResult { name, url, .. } = &check.result;
            let heading = format!("{name}\n{}", url.as_deref().unwrap_or_default());
            prompt += &format!("\nThe check:\n{}", quote(&heading, MAX_LINE));
            prompt += &self.evidence(repository, check, share - MAX_LINE).await?;
        }
        if !others.is_empty() {
            let names: Vec<_> = others.iter().map(|check| check.result.name.as_str()).collect();
            prompt += &format!("\nThese failed too:\n{}", quote(&names.join("\n"), MAX_NAMES));
        }
        Ok(prompt)
    }

    async fn evidence(&self, repository: &Repository, check: &Check, limit: usize) -> Result<String> {
        let reported = |report: &str| match report.trim() {
            "" => "It gave no reason.\n".to_owned(),
            report => format!("It reports:\n{}", quote(report, limit)),
        };
        Ok(match &check.evidence {
            Evidence::Status { description } => reported(description),
            Evidence::Run { node } => reported(&self.report(repository, node).await?),
            Evidence::Job { node, job } => match self.log(repository, *job).await? {
                Some(log) => format!("Its log, up to the error:\n{}", excerpt(&log, limit)),
                // A log expires, and a job that never started has none.
                None => {
                    format!("Its log cannot be read. {}", reported(&self.report(repository, node).await?))
                }
            },
        })
    }

    async fn log(&self, repository: &Repository, job: u64) -> Result<Option<String>> {
        let (host, path) = (&repository.host, format!("repos/{repository}/actions/jobs/{job}/logs"));
        let mut output = self.api(host, &[&path, ALLOW_ESCAPES], &[]).await?;
        if output.stderr.starts_with(b"unknown flag") {
            output = self.api(host, &[&path], &[]).await?;
        }
        Ok(output.status.success().then(|| String::from_utf8_lossy(&output.stdout).into_owned()))
    }

    async fn report(&self, repository: &Repository, node: &str) -> Result<String> {
        let query = "query Report($id: ID!) { node(id: $id) { ... on CheckRun {
            title summary text annotations(first: 50) { nodes { path message location { start { line } } } }
        } } }";
        let Report { title, summary, text, annotations } =
            self.query(&repository.host, query, json!({ "id": node })).await?.read("node")?;
        let notes = annotations.into_iter().flat_map(Page::entries);
        let notes =
            notes.map(|note| format!("{}:{}: {}", note.path, note.location["start"]["line"], note.message));
        Ok(title.into_iter().chain(notes).chain(summary).chain(text).collect::<Vec<_>>().join("\n"))
    }
}

/// The lines before the log's last error, quoted, without their times and colours. What follows that error is the
/// runner's own clearing up.
pub(crate) fn excerpt(log: &str, limit: usize) -> String {
    let end = log.rfind("##[error]").and_then(|at| Some(at + log[at..].find('\n')?)).unwrap_or(log.len());
    let (mut lines, mut size) = (Vec::new(), 0);
    for line in log[..end].trim_start_matches('\u{feff}').lines().rev() {
        let is_time = |word: &str| word.ends_with('Z') && word.as_bytes().get(10) == Some(&b'T');
        let line = line.split_once(' ').filter(|(first, _)| is_time(first)).map_or(line, |(_, rest)| rest);
        // A progress bar redraws its line.
        let line = line.trim_end().rsplit('\r').next().unwrap_or_default();
        let quoted = quote(&anstream::adapter::strip_str(line).to_string(), MAX_LINE);
        size += quoted.len();
        if size > limit {
            break;
        }
        lines.push(quoted);
    }
    lines.into_iter().rev().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    const TIME: &str = "2026-03-01T10:00:00.1234567Z";

    #[test]
    fn a_log_is_read_back_from_its_error_without_times_or_colours() {
        let lines = [
            "Set up",
            "10%\r100%",
            "  \x1b[31mexpected 3\x1b[0m",
            "##[error]Exit code 1.",
            "Post job cleanup.",
        ];
        let log: String = lines.iter().map(|line| format!("{TIME} {line}\r\n")).collect();
        let end = ">   expected 3\n> ##[error]Exit code 1.\n";
        assert_eq!(excerpt(&format!("\u{feff}{log}"), 1000), format!("> Set up\n> 100%\n{end}"));
        assert_eq!(excerpt(&log, end.len()), end);
    }

    #[test]
    fn one_huge_line_does_not_crowd_out_the_rest() {
        let excerpt = excerpt(&format!("the cause\n{}\n", "x".repeat(100_000)), 1000);
        assert!(excerpt.starts_with("> the cause\n> xxx") && excerpt.len() < 1000);
    }
}
