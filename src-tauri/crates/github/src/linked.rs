//! The issue or pull request behind a link: its text and comments as a prompt, and the branch that it brings.

use reins_types::{
    Result,
    pull_request::{Linked, SourceKind, TaskSource},
    text::title_from,
};
use serde::Deserialize;
use serde_json::json;

use crate::{
    Gh, Link, Repository,
    graphql::{Author, PAGE_INFO, Page},
    quote::{BUDGET, NOTICE, as_shown, quote},
};

const MAX_COMMENT: usize = 4000;

pub struct Subject {
    pub linked: Linked,
    /// Absent for an issue.
    pub head: Option<Head>,
}

/// A pull request's branch.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Head {
    pub head_ref_name: String,
    pub base_ref_name: String,
    is_cross_repository: bool,
    head_repository_owner: Author,
    /// Absent once a fork has been deleted.
    head_repository: Option<Named>,
}

#[derive(Deserialize)]
struct Named {
    name: String,
}

#[derive(Deserialize)]
struct Text {
    url: String,
    title: String,
    body: String,
    author: Author,
    comments: Page<Comment>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Comment {
    author: Author,
    body: String,
    /// Hidden by a maintainer, as spam or as off topic.
    is_minimized: bool,
}

impl Head {
    pub fn owner(&self) -> &str {
        self.head_repository_owner.name()
    }

    /// The repository that has the branch: the pull request's own, or a fork of it.
    pub fn repository(&self, link: &Link) -> Option<Repository> {
        Repository::new(&link.repository.host, self.owner(), &self.head_repository.as_ref()?.name)
    }
}

impl Gh {
    pub async fn subject(&self, link: &Link) -> Result<Subject> {
        let Link { repository, number } = link;
        self.require_known(&repository.host).await?;
        let comments = format!(
            "comments(first: 100, after: $after) {{ {PAGE_INFO} nodes {{ author {{ login }} body isMinimized }} }}"
        );
        let text = format!("url title body author {{ login }} {comments}");
        let query = format!(
            "query Linked($after: String) {{ viewer {{ login }} {} {{ it: issueOrPullRequest(number: {number}) {{
               ... on Issue {{ {text} }}
               ... on PullRequest {{ 
                 {text} headRefName baseRefName isCrossRepository
                 headRepositoryOwner {{ login }} headRepository {{ name }}
               }}
             }} }} }}",
            repository.field()
        );
        let answer = self.query(&repository.host, &query, json!({})).await?;
        let Text { url, title, body, author, comments: first } = answer.read("repository/it")?;
        let is_pull_request = answer.read::<Option<String>>("repository/it/headRefName")?.is_some();
        let head: Option<Head> = is_pull_request.then(|| answer.read("repository/it")).transpose()?;
        let selection = format!("... on Issue {{ {comments} }} ... on PullRequest {{ {comments} }}");
        let mut comments = self.all_pages(link, first, &selection, "comments").await?;
        comments.retain(|comment| !comment.is_minimized);

        let (kind, opening) = match head {
            Some(_) => (SourceKind::PullRequest, format!("This is about pull request #{number}, {url}.")),
            None => (SourceKind::Issue, format!("Work on issue #{number}, {url}.")),
        };
        let text = quote(&format!("{title}\n\n{}", as_shown(&body)), BUDGET / 2);
        let mut prompt = format!("{opening}\n\n{NOTICE}\n\n{} wrote:\n{text}", author.name());
        prompt += &newest(&comments, BUDGET - prompt.len());

        let viewer = answer.read::<Author>("viewer")?;
        let fork = head.as_ref().filter(|head| head.is_cross_repository && head.owner() != viewer.name());
        let linked = Linked {
            source: TaskSource { kind, number: *number, title: title_from(&title), url },
            comments: comments.len() as u32,
            fork: fork.map(|head| head.owner().to_owned()),
            prompt,
        };
        Ok(Subject { linked, head })
    }
}

/// As many as fit, in their order. A long discussion has its conclusions at the end.
fn newest(comments: &[Comment], mut room: usize) -> String {
    let mut parts = Vec::new();
    for Comment { author, body, .. } in comments.iter().rev() {
        let part = format!("\n{} commented:\n{}", author.name(), quote(&as_shown(body), MAX_COMMENT));
        let Some(left) = room.checked_sub(part.len()) else {
            parts.push(format!("\n({} earlier comments are left out.)\n", comments.len() - parts.len()));
            break;
        };
        room = left;
        parts.push(part);
    }
    parts.into_iter().rev().collect()
}
