use std::time::Duration;

use reins_git::{Pushed, Upstream};
use reins_types::{ErrorCode, Result};

use crate::Repository;

const AMPLE: Duration = Duration::from_secs(60);

/// As for a task: its warnings, and then the push.
async fn push(repository: &Repository) -> (Vec<String>, Result<Pushed>) {
    let git = repository.git("task");
    let to = git.with_lease(git.destination().await.unwrap()).await.unwrap();
    let start = repository.sh("task", "git rev-list --max-parents=0 HEAD");
    (git.push_warnings(&to, "origin/main", &start).await.unwrap(), git.push(&to).await)
}

fn on_receive(repository: &Repository, script: &str) {
    std::fs::write(repository.path("remote/hooks/pre-receive"), format!("#!/bin/sh\n{script}\n")).unwrap();
    repository.sh("remote", "chmod +x hooks/pre-receive");
}

#[tokio::test]
async fn a_push_replaces_the_tasks_own_commits_and_never_a_colleagues() {
    let repository = Repository::with_origin("echo 1 > a");
    let (git, own) = (repository.git("task"), Upstream::new("origin", "task"));
    repository.commit("task", "echo 1 > own");
    push(&repository).await.1.unwrap();
    repository.push_from_other("echo 1 > theirs");
    git.rebase("origin/main", "origin/main").await.unwrap();
    assert_eq!(git.unseen_work("task", &own).await.unwrap(), None);
    let (warnings, pushed) = push(&repository).await;
    assert_eq!((warnings, pushed.unwrap().branch), (vec![], "origin/task".into()));

    // It is fetched, so a lease on the remote-tracking branch alone would let it be overwritten.
    repository.sh("other", "git fetch; git switch task");
    repository.push_from_other("echo 1 > suggestion");
    let theirs = repository.sh("remote", "git rev-parse task");
    repository.sh("task", "git commit --amend -m Reworded");
    assert!(push(&repository).await.1.err().unwrap().message.contains("commits that this branch lacks"));
    assert_eq!(git.unseen_work("task", &own).await.unwrap().as_ref(), Some(&theirs));
    assert_eq!(repository.sh("remote", "git rev-parse task"), theirs);
}

#[tokio::test]
async fn a_lease_fails_if_the_remote_moves_after_it_was_taken() {
    let repository = Repository::with_origin("echo 1 > a");
    let git = repository.git("task");
    repository.commit("task", "echo 1 > own");
    repository.sh("task", "git push -u origin task; git commit --amend -m Reworded");
    let to = git.with_lease(git.destination().await.unwrap()).await.unwrap();
    repository.sh("other", "git fetch; git switch task");
    repository.push_from_other("echo 1 > suggestion");
    assert!(git.push(&to).await.err().unwrap().message.contains("commits that this branch lacks"));
}

#[tokio::test]
async fn a_push_that_would_drop_a_commit_warns_first() {
    let repository = Repository::with_origin("echo 1 > a");
    repository.commit("task", "echo 1 > own");
    repository
        .sh("task", "git commit --allow-empty -m Precious; git push -u origin task; git reset --hard HEAD~");
    let (warnings, _) = push(&repository).await;
    assert_eq!(
        warnings,
        ["Pushing takes the commit “Precious” off origin/task, since the task no longer has it."]
    );
}

#[tokio::test]
async fn the_remotes_link_is_kept_and_its_refusal_explained() {
    let repository = Repository::with_origin("echo 1 > a");
    repository.commit("task", "echo 1 > own");
    on_receive(
        &repository,
        "echo 'error: GH006: Protected branch update failed for refs/heads/task.'; exit 1",
    );
    let refused = push(&repository).await.1.err().unwrap().message;
    assert!(refused.starts_with("task was not pushed to origin. The branch is protected."), "{refused}");
    on_receive(
        &repository,
        "echo See https://forge.test/news; echo '  https://forge.test/a/b/pull/new/task'",
    );
    assert_eq!(push(&repository).await.1.unwrap().link.unwrap(), "https://forge.test/a/b/pull/new/task");
}

#[tokio::test]
async fn a_fetch_gives_up_on_a_silent_remote_and_names_what_else_went_wrong() {
    let repository = Repository::with_origin("echo 1 > a");
    let git = repository.git("project");
    let missing = git.fetch_branch(&Upstream::new("origin", "absent"), AMPLE).await.unwrap_err();
    assert_eq!(missing.code, ErrorCode::NotFound);

    repository.sh("project", "git remote set-url origin forge.test:shop; git config ssh.variant simple");
    for (ssh, limit, cause) in [
        ("sleep 600", Duration::from_millis(50), "There was no answer within"),
        ("echo \"me@forge.test: Permission denied (publickey,password).\" >&2", AMPLE, "accepted no key"),
        ("echo Host key verification failed. >&2", AMPLE, "host key is unknown"),
    ] {
        repository.sh("project", &format!("git config core.sshCommand '{ssh}; false'"));
        let error = git.fetch_branch(&Upstream::new("origin", "main"), limit).await.unwrap_err().message;
        assert!(error.lines().next().unwrap().contains(cause), "{error}");
    }
}

#[tokio::test]
async fn a_branch_is_taken_from_the_remote_or_caught_up_but_never_rewound() {
    let repository = Repository::with_origin("echo 1 > a");
    let (git, upstream) = (repository.git("project"), Upstream::new("origin", "feature/x"));
    repository.sh("other", "git switch -c feature/x");
    repository.push_from_other("echo 1 > b");
    assert_eq!(git.bases().await.unwrap().existing, ["origin/feature/x"]);
    assert_eq!(git.upstream_of("origin/feature/x").await.unwrap().as_ref(), Some(&upstream));
    assert_eq!(git.track("origin/feature/x", Some(&upstream)).await.unwrap(), "feature/x");
    repository.push_from_other("echo 2 > b");
    git.track("feature/x", Some(&upstream)).await.unwrap();
    assert_eq!(
        repository.sh("project", "git show feature/x:b; git config branch.feature/x.remote"),
        "2\norigin"
    );

    repository.sh("task", "git switch feature/x; echo 3 > b; git commit -am Mine");
    assert!(git.track("feature/x", Some(&upstream)).await.unwrap_err().message.contains("is checked out in"));
    repository.sh("task", "git switch task");
    git.track("feature/x", Some(&upstream)).await.unwrap();
    assert_eq!(repository.sh("project", "git show feature/x:b"), "3");

    repository.push_from_other("echo 4 > b");
    assert!(
        git.track("origin/feature/x", Some(&upstream)).await.unwrap_err().message.contains("has diverged")
    );
    git.track("feature/x", Some(&upstream)).await.unwrap();
    assert_eq!(repository.sh("project", "git show feature/x:b"), "3");
}

#[tokio::test]
async fn a_push_that_would_rewrite_a_colleagues_commits_warns_first() {
    let repository = Repository::with_origin("echo 1 > a");
    repository.commit("task", "echo 1 > own");
    repository.sh("task", "echo 2 > own; git commit -am Theirs --author 'M <Mona@example.com>'");
    repository.sh("task", "git push -u origin task");
    repository.push_from_other("echo 1 > theirs");
    repository.git("task").rebase("origin/main", "origin/main").await.unwrap();
    assert_eq!(
        push(&repository).await.0,
        ["Pushing rewrites commits by mona@example.com on origin/task, who may still be working on them."]
    );
}

#[tokio::test]
async fn a_rebase_warns_of_what_was_edited_in_a_merge_commit() {
    let repository = Repository::new("echo 1 > a");
    let git = repository.git("task");
    repository.commit("task", "echo 1 > own");
    repository.commit("project", "echo 1 > theirs");
    git.update_from("main", "main").await.unwrap();
    assert_eq!(git.rebase_warnings("main").await.unwrap(), [""; 0]);
    let merge = repository.sh("task", "echo 2 > own; git commit -qa --amend --no-edit; git rev-parse HEAD");
    assert_eq!(
        git.rebase_warnings("main").await.unwrap(),
        [format!("own was edited in the merge commit {merge:.7}, and a rebase drops that edit.")]
    );
}

#[tokio::test]
async fn a_push_to_a_fork_warns_of_a_discarded_file_and_needs_the_branch_as_it_was() {
    let repository = Repository::with_origin("echo 1 > a");
    let (git, url) = (repository.git("task"), repository.path("remote").display().to_string());
    let warnings = async || git.fork_warnings(&url, "theirs", "eve", "main").await;
    assert!(warnings().await.unwrap_err().message.contains("has been deleted"));
    for file in ["their-draft", "secret"] {
        repository.sh("task", "git push ../remote HEAD:refs/heads/theirs");
        repository.commit("task", &format!("echo 1 > {file}"));
        repository.commit("task", &format!("rm {file}"));
    }
    assert_eq!(
        warnings().await.unwrap(),
        ["secret is no longer among the changes, but a commit still holds it, and would be pushed."]
    );
    repository.sh("other", "git fetch; git switch theirs");
    repository.commit("other", "echo 1 > later");
    repository.sh("other", "git push");
    assert!(warnings().await.unwrap_err().message.contains("commits that the task lacks"));
}

#[tokio::test]
async fn a_checkout_that_runs_no_hooks_fetches_no_submodule() {
    let repository = Repository::with_origin("echo 1 > a");
    repository
        .sh(".", "git config --global protocol.file.allow always; git config --global submodule.active .");
    repository.commit("task", "git submodule add \"$HOME/remote\" part");
    repository.sh("project", "git worktree add -b fresh ../fresh task");
    repository.commit("project", "echo 2 > a");
    repository.git("fresh").without_hooks().update_from("main", "main").await.unwrap();
    assert_eq!((repository.read("fresh/a"), repository.path("fresh/part/a").exists()), ("2\n".into(), false));
}
