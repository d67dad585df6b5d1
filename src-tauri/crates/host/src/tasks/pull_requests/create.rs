//! Opening a pull request: what it would say, and pushing the branch for it.

use reins_git::Git;
use reins_github::{Link, NewPullRequest, Repository, Target};
use reins_types::{
    ErrorCode, Result,
    commands::{CommitChanges, CreatePullRequest, PushBranch},
    pull_request::{Proposal, ProposedBody, PullRequest, PullRequestText, SourceKind},
    task::Task,
    text::title_from,
};

use super::PullRequests;
use crate::tasks::{landing::base_of, review::Reviewed};

/// GitHub's own limits, in characters.
const MAX_TITLE: usize = 256;
const MAX_BODY: usize = 65_536;
const MAX_LISTED: usize = 50;

impl PullRequests {
    pub async fn propose(&self, id: &str) -> Result<Proposal> {
        let task = self.tasks.db.task(id)?;
        let git = self.tasks.reviewed(&task.worktree).await?.git;
        self.proposal(&git, &task, &self.target(&git, &task).await?).await
    }

    /// Commits if asked to, and pushes. If the branch has an open pull request by then, that one is returned.
    pub async fn create(&self, params: CreatePullRequest) -> Result<PullRequest> {
        let CreatePullRequest { task: id, title, body, draft, commit_message, accepted } = params;
        check_text(title.as_deref(), body.as_deref())?;
        // A second request for it waits, and then finds the first one's.
        let _lock = self.tasks.lock_checkout(format!("pull request {id}")).await;
        let task = self.tasks.follow_branch(&id).await?;
        let (folder, Reviewed { git, .. }) =
            (task.worktree.clone(), self.tasks.reviewed(&task.worktree).await?);
        if let Some(message) = commit_message
            && git.can_commit().await?
        {
            self.tasks
                .commit(CommitChanges { folder: folder.clone(), message, accepted: accepted.clone() })
                .await?;
        }
        if self.tasks.changes(&folder).await?.ahead == 0 {
            return Err(ErrorCode::Invalid.with(format!(
                "The task has no commit that {} lacks. Commit its changes first.",
                task.base
            )));
        }
        let pushed = self.tasks.push(PushBranch { folder, accepted }).await?;

        let open = async {
            if let Some(known) = self.read(&id).await?.filter(|status| status.pull_request.is_open()) {
                return Ok(known.pull_request);
            }
            let target = self.target(&git, &task).await?;
            let Proposal { title: usual, mut bodies, .. } = self.proposal(&git, &task, &target).await?;
            let text = PullRequestText {
                title: title.map_or(usual, |title| title.trim().to_owned()),
                body: body.unwrap_or_else(|| bodies.swap_remove(0).text),
            };
            let remotes = self.on_github(&git).await?;
            let from =
                remotes.iter().find(|(remote, _)| pushed == format!("{}/{}", remote.name, task.branch));
            let (_, from) =
                from.ok_or_else(|| ErrorCode::ForgeUnavailable.with(format!("{pushed} is not on GitHub.")))?;
            let new = NewPullRequest { from, branch: &task.branch, text, draft };
            let link = self.gh().await.create(&target, new).await?;
            Ok(self.read_link(&id, &link).await?.pull_request)
        };
        let opened: Result<_> = open.await;
        opened.map_err(|error| {
            let link = self.tasks.db.task(&id).ok().and_then(|task| task.push_link);
            let link = link.map(|link| format!(" You can go on at {link}")).unwrap_or_default();
            error.code.with(format!("{error}\nThe branch was pushed to {pushed}.{link}"))
        })
    }

    async fn target(&self, git: &Git, task: &Task) -> Result<Target> {
        let (remotes, base) = (self.on_github(git).await?, base_there(git, task).await?);
        self.gh().await.target(&remotes[0].1, &base).await
    }

    async fn proposal(&self, git: &Git, task: &Task, target: &Target) -> Result<Proposal> {
        let messages = git.messages_since(&base_of(git, task).await?).await?;
        let issue = task.source.as_ref().filter(|source| source.kind == SourceKind::Issue);
        let sessions = self.tasks.db.sessions_in_task(&task.id)?.into_iter();
        let first_prompt =
            sessions.filter(|session| !session.title.is_empty()).min_by_key(|session| session.created);
        let (title, summary) = match messages.as_slice() {
            [only] => {
                let (subject, rest) = only.split_once('\n').unwrap_or((only, ""));
                (subject.chars().take(MAX_TITLE).collect(), rest.trim().to_owned())
            }
            all => {
                let title =
                    issue.map(|issue| issue.title.clone()).or(first_prompt.map(|session| session.title));
                let list = all.iter().take(MAX_LISTED).map(|message| format!("- {}\n", title_from(message)));
                (title.unwrap_or_else(|| task.name.clone()), list.collect())
            }
        };
        let closes = closing_line(task, &target.repository);
        let body = |template: Option<&String>, text: &str| ProposedBody {
            template: template.cloned(),
            text: with_line(text, closes.as_deref()),
        };
        let mut bodies = Vec::from_iter(target.templates.iter().map(|(name, text)| body(Some(name), text)));
        bodies.extend(bodies.is_empty().then(|| body(None, &summary)));
        Ok(Proposal { repository: target.repository.to_string(), base: target.base.clone(), title, bodies })
    }
}

/// The task's base by the name that its remote has for it.
pub(super) async fn base_there(git: &Git, task: &Task) -> Result<String> {
    Ok(git.upstream_of(&task.base).await?.map_or_else(|| task.base.clone(), |upstream| upstream.branch))
}

/// What has GitHub close the task's issue once the pull request is merged.
fn closing_line(task: &Task, target: &Repository) -> Option<String> {
    let issue = task.source.as_ref().filter(|source| source.kind == SourceKind::Issue)?;
    let Link { repository, number } = Link::parse(&issue.url).ok()?;
    Some(if repository == *target {
        format!("Closes #{number}")
    } else {
        format!("Closes {repository}#{number}")
    })
}

fn with_line(text: &str, line: Option<&str>) -> String {
    let line = line.filter(|line| !text.lines().any(|other| other.trim() == *line));
    format!("{}\n\n{}", text.trim_end(), line.unwrap_or_default()).trim().to_owned()
}

fn check_text(title: Option<&str>, body: Option<&str>) -> Result<()> {
    let is_longer = |text: &str, limit| text.chars().count() > limit;
    if title
        .map(str::trim)
        .is_some_and(|title| title.is_empty() || title.contains('\n') || is_longer(title, MAX_TITLE))
    {
        Err(ErrorCode::Invalid
            .with(format!("Give the pull request a title of 1 to {MAX_TITLE} characters, on one line.")))
    } else if body.is_some_and(|body| is_longer(body, MAX_BODY)) {
        Err(ErrorCode::TooLarge.with(format!("GitHub takes a description of at most {MAX_BODY} characters.")))
    } else {
        Ok(())
    }
}

/// What to ask of an agent. `body` is the description so far, such as a template.
pub fn drafting_request(body: &str) -> String {
    let request = "Write a pull request for the changes below: a short title on the first line, then an empty line, \
        then a description in Markdown that tells a reviewer what changed and why.";
    match body.trim() {
        "" => request.to_owned(),
        body => format!(
            "{request} Start from this text. Keep its headings and checklists, fill them in, and tick only what the \
             changes show to be done.\n<description>\n{body}\n</description>"
        ),
    }
}

/// The agent's answer to [`drafting_request`]. A line that closes an issue stays, whatever the agent made of it.
pub fn drafted_text(answer: &str, earlier_body: &str) -> PullRequestText {
    let (title, body) = answer.trim().split_once('\n').unwrap_or((answer, ""));
    let title = title.trim().trim_start_matches("# ").trim_start_matches("Title: ");
    let closes = earlier_body.lines().map(str::trim).rfind(|line| line.starts_with("Closes "));
    PullRequestText { title: title.chars().take(MAX_TITLE).collect(), body: with_line(body, closes) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_draft_keeps_the_line_that_closes_the_issue_once() {
        for answer in ["# Count items\n\nWhy.", "Count items\r\nWhy.\n\nCloses #3\n"] {
            let text = PullRequestText { title: "Count items".into(), body: "Why.\n\nCloses #3".into() };
            assert_eq!(drafted_text(answer, "## What\n\nCloses #3"), text);
        }
    }
}
