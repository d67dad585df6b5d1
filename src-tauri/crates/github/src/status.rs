//! How pull requests stand, and which one a branch has. One request answers for many, across repositories.

use reins_types::{
    Result,
    pull_request::{CheckResult, MergeMethod, MergeObstacle, PullRequest, PullRequestState, ReviewDecision},
};
use serde::Deserialize;
use serde_json::json;

use crate::{
    Gh, Link, Repository,
    checks::{self, Check, Context},
    graphql::{Answer, Author, PAGE_INFO, Page},
    threads::{REVIEWS, Review},
};

/// GitHub gives up on a query after ten seconds, and working out whether each can be merged takes it a while.
const BATCH: usize = 25;

pub struct Status {
    /// Its `head_seen`, and its checks' `finished`, are for the caller to fill in.
    pub pull_request: PullRequest,
    /// Those that the repository allows, with the person's usual one first.
    pub methods: Vec<MergeMethod>,
    pub(crate) link: Link,
    pub(crate) id: String,
    pub(crate) checks: Vec<Check>,
}

/// A pull request from a branch of a given name, in any fork.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Candidate {
    pub number: u32,
    pub closed: bool,
    pub head_ref_oid: String,
    head_repository_owner: Author,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Methods {
    merge_commit_allowed: bool,
    squash_merge_allowed: bool,
    rebase_merge_allowed: bool,
    viewer_default_merge_method: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Reported {
    id: String,
    url: String,
    title: String,
    state: String,
    is_draft: bool,
    base_ref_name: String,
    head_ref_oid: String,
    review_decision: Option<String>,
    merge_state_status: String,
    review_threads: Page<Thread>,
    latest_reviews: Option<Page<Review>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Thread {
    is_resolved: bool,
}

impl Status {
    pub fn checks(&self) -> Vec<CheckResult> {
        self.checks.iter().map(|check| check.result.clone()).collect()
    }
}

impl Candidate {
    pub fn is_from(&self, repository: &Repository) -> bool {
        self.head_repository_owner.name().eq_ignore_ascii_case(&repository.owner)
    }
}

fn threads() -> String {
    format!("reviewThreads(first: 100, after: $after) {{ {PAGE_INFO} nodes {{ isResolved }} }}")
}

impl Gh {
    pub async fn status(&self, link: &Link) -> Result<Status> {
        self.read_status(&self.ask_status(std::slice::from_ref(link)).await?, 0, link).await
    }

    /// In the order of the links, which are all on one host. One that cannot be read spoils no other.
    pub async fn statuses(&self, links: &[Link]) -> Result<Vec<Result<Status>>> {
        let mut statuses = Vec::new();
        for batch in links.chunks(BATCH) {
            let answer = self.ask_status(batch).await?;
            for (index, link) in batch.iter().enumerate() {
                statuses.push(self.read_status(&answer, index, link).await);
            }
        }
        Ok(statuses)
    }

    /// For each repository and branch name, all on one host: its pull requests, newest first.
    pub async fn candidates(&self, branches: &[(&Repository, &str)]) -> Result<Vec<Result<Vec<Candidate>>>> {
        let mut found = Vec::new();
        for batch in branches.chunks(BATCH) {
            let fields = batch.iter().enumerate().map(|(index, (repository, branch))| {
                format!(
                    "r{index}: {} {{
                       pullRequests(headRefName: {}, first: 30, orderBy: {{ field: CREATED_AT, direction: DESC }}) {{
                         nodes {{ number closed headRefOid headRepositoryOwner {{ login }} }}
                       }}
                     }}",
                    repository.field(),
                    json!(branch)
                )
            });
            let query = format!("query Branches {{ {} }}", fields.collect::<String>());
            let answer = self.query(&batch[0].0.host, &query, json!({})).await?;
            let read = |index| answer.read::<Page<Candidate>>(&format!("r{index}/pullRequests"));
            found.extend((0..batch.len()).map(|index| Ok(read(index)?.entries().collect())));
        }
        Ok(found)
    }

    async fn ask_status(&self, links: &[Link]) -> Result<Answer> {
        let fields = links.iter().enumerate().map(|(index, Link { repository, number })| {
            format!(
                "r{index}: {} {{ ...Methods pullRequest(number: {number}) {{ ...Status }} }} ",
                repository.field()
            )
        });
        let query = format!(
            "query Status($after: String) {{ {} }}
             fragment Methods on Repository {{
               mergeCommitAllowed squashMergeAllowed rebaseMergeAllowed viewerDefaultMergeMethod
             }}
             fragment Status on PullRequest {{
               id url title state isDraft baseRefName headRefOid reviewDecision mergeStateStatus {REVIEWS} {} {}
             }}",
            fields.collect::<String>(),
            threads(),
            checks::selection()
        );
        self.query(&links[0].repository.host, &query, json!({})).await
    }

    async fn read_status(&self, answer: &Answer, index: usize, link: &Link) -> Result<Status> {
        let field = format!("r{index}");
        let reported: Reported = answer.read(&format!("{field}/pullRequest"))?;
        let on_pull_request = |selection| format!("... on PullRequest {{ {selection} }}");
        let contexts =
            match answer.read::<Option<Page<Context>>>(&format!("{field}/pullRequest/{}", checks::PATH))? {
                Some(page) => {
                    self.all_pages(link, page, &on_pull_request(checks::selection()), checks::PATH).await?
                }
                None => Vec::new(),
            };
        let checks = checks::current(contexts);
        let threads = self
            .all_pages(link, reported.review_threads, &on_pull_request(threads()), "reviewThreads")
            .await?;
        let reviews: Vec<_> = reported.latest_reviews.into_iter().flat_map(Page::entries).collect();
        let unresolved = threads.iter().filter(|thread| !thread.is_resolved).count();

        let state = match reported.state.as_str() {
            "MERGED" => PullRequestState::Merged,
            "CLOSED" => PullRequestState::Closed,
            _ if reported.is_draft => PullRequestState::Draft,
            _ => PullRequestState::Open,
        };
        let obstacle = match reported.merge_state_status.as_str() {
            _ if reported.state != "OPEN" => None,
            "DIRTY" => Some(MergeObstacle::Conflicts),
            "BEHIND" => Some(MergeObstacle::Behind),
            "BLOCKED" => Some(MergeObstacle::Blocked),
            _ => None,
        };
        let pull_request = PullRequest {
            number: link.number,
            url: reported.url,
            title: reported.title,
            state,
            base: reported.base_ref_name,
            head: reported.head_ref_oid,
            head_seen: 0,
            checks: checks::count(&checks),
            review: decision(reported.review_decision.as_deref(), &reviews),
            comments: (unresolved + reviews.iter().filter(|review| review.asks()).count()) as u32,
            obstacle,
            // A token may be allowed the pull request, but not its checks.
            stale: answer.error_in(&field).map(|error| error.message),
        };
        let methods = answer.read::<Methods>(&field)?.allowed();
        Ok(Status { pull_request, methods, link: link.clone(), id: reported.id, checks })
    }
}

/// GitHub decides only where the base requires reviews.
fn decision(decided: Option<&str>, reviews: &[Review]) -> Option<ReviewDecision> {
    let given = |state: &&str| reviews.iter().any(|review| review.state == *state);
    match decided.or_else(|| ["CHANGES_REQUESTED", "APPROVED"].into_iter().find(given))? {
        "APPROVED" => Some(ReviewDecision::Approved),
        "CHANGES_REQUESTED" => Some(ReviewDecision::ChangesRequested),
        _ => Some(ReviewDecision::ReviewRequired),
    }
}

impl Methods {
    fn allowed(&self) -> Vec<MergeMethod> {
        let all = [
            (MergeMethod::Merge, self.merge_commit_allowed),
            (MergeMethod::Squash, self.squash_merge_allowed),
            (MergeMethod::Rebase, self.rebase_merge_allowed),
        ];
        let mut allowed: Vec<_> =
            all.into_iter().filter_map(|(method, allowed)| allowed.then_some(method)).collect();
        allowed.sort_by_key(|method| method_name(*method) != self.viewer_default_merge_method);
        allowed
    }
}

pub(crate) fn method_name(method: MergeMethod) -> &'static str {
    match method {
        MergeMethod::Merge => "MERGE",
        MergeMethod::Squash => "SQUASH",
        MergeMethod::Rebase => "REBASE",
    }
}
