//! Opening a pull request, merging it, and deleting its branch afterwards.

use reins_types::{
    Result,
    pull_request::{MergeMethod, PullRequestText},
};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{Gh, Link, Repository, Status, status::method_name};

/// The repository that a new pull request goes to.
pub struct Target {
    pub repository: Repository,
    /// The wanted branch if the repository has it, and otherwise its default one.
    pub base: String,
    /// File names and texts, with the usual template first. An organisation's count too.
    pub templates: Vec<(String, String)>,
    id: String,
}

pub struct NewPullRequest<'a> {
    /// Where the branch was pushed: the target, or a fork of it.
    pub from: &'a Repository,
    pub branch: &'a str,
    pub text: PullRequestText,
    pub draft: bool,
}

#[derive(Deserialize)]
struct Template {
    filename: Option<String>,
    body: Option<String>,
}

impl Gh {
    pub async fn target(&self, repository: &Repository, base: &str) -> Result<Target> {
        let query = format!(
            "query Target($base: String!) {{ {} {{
               id defaultBranchRef {{ name }} ref(qualifiedName: $base) {{ name }}
               pullRequestTemplates {{ filename body }}
             }} }}",
            repository.field()
        );
        let answer =
            self.query(&repository.host, &query, json!({ "base": format!("refs/heads/{base}") })).await?;
        let id = answer.read("repository/id")?;
        let found =
            answer.read("repository/ref/name").or_else(|_| answer.read("repository/defaultBranchRef/name"));
        let templates = answer.read::<Option<Vec<Template>>>("repository/pullRequestTemplates")?;
        let mut templates: Vec<_> =
            templates.into_iter().flatten().filter_map(|it| it.filename.zip(it.body)).collect();
        templates.sort_by_key(|(name, _)| !name.to_lowercase().starts_with("pull_request_template"));
        Ok(Target {
            repository: repository.clone(),
            base: found.unwrap_or_else(|_| base.to_owned()),
            templates,
            id,
        })
    }

    pub async fn create(&self, target: &Target, new: NewPullRequest<'_>) -> Result<Link> {
        let NewPullRequest { from, branch, text, draft } = new;
        let head =
            if *from == target.repository { branch.to_owned() } else { format!("{}:{branch}", from.owner) };
        let input = json!({
            "repositoryId": target.id, "baseRefName": target.base, "headRefName": head,
            "title": text.title, "body": text.body, "draft": draft,
        });
        let repository = target.repository.clone();
        let answer =
            self.mutate(&repository.host, "createPullRequest", input, "pullRequest { number }").await?;
        Ok(Link { repository, number: answer.read("done/pullRequest/number")? })
    }

    pub async fn mark_ready(&self, status: &Status) -> Result<()> {
        self.change(&status.link, "markPullRequestReadyForReview", json!({ "pullRequestId": status.id }))
            .await
    }

    /// GitHub refuses if the pull request has had a commit since `status` was read.
    pub async fn merge(&self, status: &Status, method: MergeMethod) -> Result<()> {
        let input = json!({
            "pullRequestId": status.id, "mergeMethod": method_name(method), "expectedHeadOid": status.pull_request.head,
        });
        self.change(&status.link, "mergePullRequest", input).await
    }

    /// Deletes a merged pull request's branch, and returns its name. The branch stays if the pull request is somebody
    /// else's, if it has had commits since, or if another open pull request comes from it or goes into it, which
    /// GitHub would then close.
    pub async fn delete_branch(&self, link: &Link) -> Result<Option<String>> {
        let (Link { repository, number }, host) = (link, &link.repository.host);
        let query = format!(
            "query Branch {{ {} {{ pullRequest(number: {number}) {{
               merged viewerDidAuthor viewerCanDeleteHeadRef headRefOid
               headRef {{ id name target {{ oid }} associatedPullRequests(states: OPEN) {{ totalCount }} }}
             }} }} }}",
            repository.field()
        );
        let found: Value = self.query(host, &query, json!({})).await?.read("repository/pullRequest")?;
        let branch = &found["headRef"];
        let is_done_with =
            ["merged", "viewerDidAuthor", "viewerCanDeleteHeadRef"].iter().all(|it| found[it] == true)
                && branch["target"]["oid"] == found["headRefOid"]
                && branch["associatedPullRequests"]["totalCount"] == 0;
        let Some(name) = branch["name"].as_str().filter(|_| is_done_with) else { return Ok(None) };

        let query = format!(
            "query Stacked($name: String!) {{ {} {{ pullRequests(baseRefName: $name, states: OPEN) {{ totalCount }} }} }}",
            repository.field()
        );
        let stacked = self.query(host, &query, json!({ "name": name })).await?;
        if stacked.read::<u32>("repository/pullRequests/totalCount")? > 0 {
            return Ok(None);
        }
        self.change(link, "deleteRef", json!({ "refId": branch["id"] })).await?;
        Ok(Some(name.to_owned()))
    }

    async fn change(&self, link: &Link, mutation: &str, input: Value) -> Result<()> {
        self.mutate(&link.repository.host, mutation, input, "clientMutationId").await.map(drop)
    }
}
