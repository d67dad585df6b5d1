//! Queries, their errors, and lists that come in pages.

use std::time::{Instant, SystemTime};

use reins_types::{Error, ErrorCode, Result};
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::{Value, json};

use crate::{
    Gh, Link,
    gh::unavailable,
    reply::{Reply, no_reply, refused},
};

/// Of 100 entries each.
const MAX_PAGES: usize = 30;
/// Older Enterprise servers have `mergeStateStatus` only as a preview.
const ACCEPT: &str = "Accept: application/vnd.github.merge-info-preview+json";
pub(crate) const PAGE_INFO: &str = "pageInfo { hasNextPage endCursor }";

/// GitHub answers the parts of a query that it can, and lists errors for the rest.
pub(crate) struct Answer(Value);

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Page<T> {
    /// An entry that the token may not see is null.
    nodes: Option<Vec<Option<T>>>,
    page_info: Option<PageInfo>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct PageInfo {
    has_next_page: bool,
    end_cursor: Option<String>,
}

/// Absent once the account has been deleted.
#[derive(Deserialize)]
pub(crate) struct Author(Option<Login>);

#[derive(Deserialize)]
struct Login {
    login: String,
}

impl Author {
    pub fn name(&self) -> &str {
        self.0.as_ref().map_or("ghost", |author| &author.login)
    }
}

impl<T> Page<T> {
    pub fn entries(self) -> impl Iterator<Item = T> {
        self.nodes.into_iter().flatten().flatten()
    }

    fn next(&self) -> Option<String> {
        self.page_info.as_ref().filter(|info| info.has_next_page)?.end_cursor.clone()
    }
}

impl Answer {
    /// The first error at or under one of the query's top fields.
    pub fn error_in(&self, field: &str) -> Option<Error> {
        let error = self.0["errors"].as_array()?.iter().find(|error| error["path"][0] == field)?;
        let refusal = refused(error["message"].as_str().unwrap_or_default());
        Some(if error["type"] == "NOT_FOUND" { ErrorCode::NotFound.with(refusal.message) } else { refusal })
    }

    /// What is at a path such as `repository/pullRequest`. Where that is null, the error that says why.
    pub fn read<T: DeserializeOwned>(&self, path: &str) -> Result<T> {
        let found = self.0["data"].pointer(&format!("/{path}")).unwrap_or(&Value::Null);
        T::deserialize(found).map_err(|cause| {
            let said = self.error_in(path.split('/').next().unwrap_or_default());
            said.unwrap_or_else(|| unavailable(format!("Cannot read GitHub's answer: {cause}.")))
        })
    }
}

impl Gh {
    pub(crate) async fn query(&self, host: &str, query: &str, variables: Value) -> Result<Answer> {
        let request = json!({ "query": query, "variables": variables }).to_string();
        let words = ["graphql", "--include", "--header", ACCEPT, "--input", "-"];
        let output = self.api(host, &words, request.as_bytes()).await?;
        let reply = Reply::parse(&output.stdout)
            .ok_or_else(|| no_reply(host, output.status.code(), &output.stderr))?;
        let now = SystemTime::now();
        self.quotas.note(host, reply.hold(now).map(|hold| Instant::now() + hold));
        reply.failure(host, now).map_or(Ok(Answer(reply.body)), Err)
    }

    /// `result` selects from the mutation's payload, which is at `done`.
    pub(crate) async fn mutate(&self, host: &str, name: &str, input: Value, result: &str) -> Result<Answer> {
        let kind = format!("{}{}Input", name[..1].to_uppercase(), &name[1..]);
        let query = format!("mutation($input: {kind}!) {{ done: {name}(input: $input) {{ {result} }} }}");
        let answer = self.query(host, &query, json!({ "input": input })).await?;
        answer.error_in("done").map_or(Ok(answer), Err)
    }

    /// The entries of a list's first page, and of those after it. `selection` selects the list from the linked issue
    /// or pull request, with `$after` as its cursor, and `path` says where that puts it.
    pub(crate) async fn all_pages<T: DeserializeOwned>(
        &self,
        Link { repository, number }: &Link,
        mut page: Page<T>,
        selection: &str,
        path: &str,
    ) -> Result<Vec<T>> {
        let field = repository.field();
        let query = format!(
            "query($after: String) {{ {field} {{ it: issueOrPullRequest(number: {number}) {{ {selection} }} }} }}"
        );
        let mut entries = Vec::new();
        for _ in 0..MAX_PAGES {
            let next = page.next();
            entries.extend(page.entries());
            let Some(after) = next else { break };
            let answer = self.query(&repository.host, &query, json!({ "after": after })).await?;
            page = answer.read(&format!("repository/it/{path}"))?;
        }
        Ok(entries)
    }
}
