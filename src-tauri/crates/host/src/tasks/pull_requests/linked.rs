//! Starting a task from the link of an issue or a pull request.

use reins_git::Git;
use reins_github::{Head, Link, Subject};
use reins_types::{
    ErrorCode, Result,
    commands::{CreateLinkedTask, CreateTask},
    pull_request::{Linked, TaskFork},
    task::{Task, TaskState},
};

use super::PullRequests;
use crate::tasks::{checkout, create::Provenance, update::FULL_FETCH};

impl PullRequests {
    pub async fn linked(&self, link: &str) -> Result<Linked> {
        Ok(self.gh().await.subject(&Link::parse(link)?).await?.linked)
    }

    pub async fn create_task(&self, params: CreateLinkedTask) -> Result<Task> {
        let CreateLinkedTask { folder, link, name, base, mode } = params;
        let link = Link::parse(&link)?;
        let origin = self.tasks.worktrees.origin(&self.tasks.environment.resolve_folder(&folder).await?);
        let top = checkout(&origin)?;
        let Subject { linked, head } = self.gh().await.subject(&link).await?;
        let prompt = Some(linked.source.title.clone());
        let create = CreateTask { folder, name, prompt, base, branch: None, mode };
        let Some(head) = head else {
            let provenance = Provenance { source: Some(linked.source), fork: None };
            return self.tasks.create_task_from(create, provenance).await;
        };

        let is_its_task = |task: &&Task| {
            let has_it = task.pull_request.as_ref().is_some_and(|known| known.url == linked.source.url);
            has_it && task.state != TaskState::Removed && *top == *task.repository
        };
        if let Some(task) = self.tasks.worktrees.list().await?.iter().find(is_its_task) {
            return Err(
                ErrorCode::Invalid.with(format!("The task {} already has #{}.", task.name, link.number))
            );
        }
        let task = self
            .check_out(&self.tasks.git_with_hooks(top, &origin).await, &link, linked, head, create)
            .await?;
        // The task is of use even if this fails.
        self.read_link(&task.id, &link).await.ok();
        self.tasks.db.task(&task.id)
    }

    /// A branch that one of the project's remotes has is worked on like any other. A fork's gets a name of its own,
    /// since it may well be `main`.
    async fn check_out(
        &self,
        git: &Git,
        link: &Link,
        linked: Linked,
        head: Head,
        mut create: CreateTask,
    ) -> Result<Task> {
        let (remotes, Link { repository, number }) = (self.on_github(git).await?, link);
        let remote_of =
            |wanted| remotes.iter().find(|(_, repository)| Some(repository) == wanted).map(|(it, _)| it);
        let remote = remote_of(Some(repository)).ok_or_else(|| {
            ErrorCode::Invalid
                .with(format!("#{number} is in {repository}, which is no remote of this project."))
        })?;
        let (base, from) = (&head.base_ref_name, head.repository(link));
        let follows_it = git.upstream_of(base).await?.is_some_and(|upstream| upstream.remote == remote.name);
        create
            .base
            .get_or_insert_with(|| if follows_it { base.clone() } else { format!("{}/{base}", remote.name) });

        let source = Some(linked.source);
        if let Some(own) = remote_of(from.as_ref()).filter(|_| linked.fork.is_none()) {
            create.branch = Some(format!("{}/{}", own.name, head.head_ref_name));
            return self.tasks.create_task_from(create, Provenance { source, fork: None }).await;
        }
        let fork = Some(TaskFork {
            owner: head.owner().to_owned(),
            url: from
                .as_ref()
                .and_then(|from| from.url_like(&remote.url).or_else(|| from.url_like(&remote.rewritten))),
            branch: head.head_ref_name,
            trusted: linked.fork.is_none(),
        });
        let branch = git.unused_branch(&format!("pr-{number}")).await?;
        git.branch_from_ref(&branch, &remote.name, &format!("refs/pull/{number}/head"), FULL_FETCH).await?;
        create.branch = Some(branch.clone());
        let made = self.tasks.create_task_from(create, Provenance { source, fork }).await;
        if made.is_err() {
            git.delete_branch(&branch).await.ok();
        }
        made
    }
}
