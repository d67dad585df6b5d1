//! The review comments that still wait for an answer, with the lines that they are about.

use reins_types::{
    ErrorCode, Result,
    pull_request::{PullRequest, ReviewThread, ThreadComment},
};
use serde::Deserialize;
use serde_json::json;

use crate::{
    Gh, Link, Status,
    graphql::{Author, PAGE_INFO, Page},
    quote::{BUDGET, NOTICE, as_shown, quote},
};

pub(crate) const REVIEWS: &str = "latestReviews(first: 30) { nodes { state body author { login } } }";
/// Shown above a comment's own lines.
const CONTEXT: usize = 3;
const MAX_THREAD: usize = 6000;

/// A reviewer's latest.
#[derive(Deserialize)]
pub(crate) struct Review {
    pub state: String,
    body: String,
    author: Author,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Thread {
    is_resolved: bool,
    path: String,
    diff_side: String,
    /// Absent once the lines have changed, and for a comment on the whole file.
    line: Option<usize>,
    start_line: Option<usize>,
    original_line: Option<usize>,
    original_start_line: Option<usize>,
    comments: Page<Comment>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Comment {
    author: Author,
    body: String,
    /// From the start of the hunk to the comment's last line.
    diff_hunk: String,
}

impl Review {
    pub fn asks(&self) -> bool {
        matches!(self.state.as_str(), "CHANGES_REQUESTED" | "COMMENTED") && !self.body.trim().is_empty()
    }
}

impl Gh {
    /// Reviews' own texts first.
    pub async fn threads(&self, Status { link, pull_request, .. }: &Status) -> Result<Vec<ReviewThread>> {
        if pull_request.comments == 0 {
            return Ok(Vec::new());
        }
        let threads = format!(
            "reviewThreads(first: 100, after: $after) {{ {PAGE_INFO} nodes {{
               isResolved path diffSide line startLine originalLine originalStartLine
               comments(first: 100) {{ nodes {{ author {{ login }} body diffHunk }} }}
             }} }}"
        );
        let Link { repository, number } = link;
        let query = format!(
            "query Threads($after: String) {{ {} {{ pullRequest(number: {number}) {{ {REVIEWS} {threads} }} }} }}",
            repository.field()
        );
        let answer = self.query(&repository.host, &query, json!({})).await?;
        let first: Page<Thread> = answer.read("repository/pullRequest/reviewThreads")?;
        let threads = self
            .all_pages(link, first, &format!("... on PullRequest {{ {threads} }}"), "reviewThreads")
            .await?;
        let reviews = answer.read::<Option<Page<Review>>>("repository/pullRequest/latestReviews")?;
        let reviews =
            reviews.into_iter().flat_map(Page::entries).filter(Review::asks).map(|review| ReviewThread {
                place: None,
                lines: String::new(),
                comments: vec![comment(&review.author, &review.body)],
            });
        Ok(reviews
            .chain(threads.into_iter().filter(|thread| !thread.is_resolved).map(Thread::read))
            .collect())
    }
}

fn comment(author: &Author, body: &str) -> ThreadComment {
    ThreadComment { author: author.name().to_owned(), text: as_shown(body).trim().to_owned() }
}

impl Thread {
    fn read(self) -> ReviewThread {
        let (start, end, note) = match (self.line, self.diff_side.as_str()) {
            (None, _) => (self.original_start_line, self.original_line, " (of an earlier commit)"),
            (line, "LEFT") => (self.start_line, line, " (before the change)"),
            (line, _) => (self.start_line, line, ""),
        };
        let (path, range) = (self.path, end.map(|end| (start.unwrap_or(end).min(end), end)));
        let place = match range {
            None => path,
            Some((start, end)) if start == end => format!("{path}:{end}{note}"),
            Some((start, end)) => format!("{path}:{start}-{end}{note}"),
        };
        let comments: Vec<_> = self.comments.entries().collect();
        let hunk: Vec<_> =
            comments.iter().take(1).flat_map(|first| first.diff_hunk.lines().skip(1)).collect();
        let wanted = range.map_or(0, |(start, end)| end - start + 1 + CONTEXT);
        ReviewThread {
            place: Some(place),
            lines: hunk[hunk.len().saturating_sub(wanted)..].join("\n"),
            comments: comments.iter().map(|it| comment(&it.author, &it.body)).collect(),
        }
    }
}

pub fn comments_prompt(pull_request: &PullRequest, threads: &[ReviewThread]) -> Result<String> {
    if threads.is_empty() {
        return Err(
            ErrorCode::NotFound.with(format!("#{} has no open review comments.", pull_request.number))
        );
    }
    let mut prompt = format!(
        "This branch's pull request, {}, has review comments. Change the code where they are right, and tell me \
         where you think that they are not.\n\n{NOTICE}\n",
        pull_request.url
    );
    for (index, ReviewThread { place, lines, comments }) in threads.iter().enumerate() {
        let mut part = match place {
            Some(place) => {
                format!("\nOn these lines:\n{}", quote(&format!("{place}\n{lines}"), MAX_THREAD / 3))
            }
            None => "\nOn the whole pull request:\n".to_owned(),
        };
        for ThreadComment { author, text } in comments {
            let Some(room) = MAX_THREAD.checked_sub(part.len()) else {
                part += "(Later replies are left out.)\n";
                break;
            };
            part += &format!("{author} wrote:\n{}", quote(text, room));
        }
        if prompt.len() + part.len() > BUDGET {
            let left = threads.len() - index;
            return Ok(format!(
                "{prompt}\n{left} more did not fit here. Remind me to resolve these and send the rest.\n"
            ));
        }
        prompt += &part;
    }
    Ok(prompt)
}
