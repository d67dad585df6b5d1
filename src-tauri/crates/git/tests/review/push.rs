use reins_git::MergeStyle;

use crate::{Repository, discard::discard};

fn with_remote() -> Repository {
    let repository = Repository::new("echo 1 > a");
    repository.sh("project", "git init --bare ../remote; git remote add origin \"$HOME/remote\"");
    repository
}

async fn warnings(repository: &Repository) -> String {
    let git = repository.git("task");
    git.push_warnings(&git.destination().await.unwrap(), "main", "main").await.unwrap().join("\n")
}

#[tokio::test]
async fn a_discarded_file_is_named_for_as_long_as_an_unpushed_commit_holds_it() {
    let repository = with_remote();
    let git = repository.git("task");
    repository.commit("task", "echo key > secret; echo 2 > a");
    assert_eq!(warnings(&repository).await, "");
    discard(&repository, "secret").await.unwrap();
    assert!(warnings(&repository).await.starts_with("secret is no longer among the changes"));
    git.commit("Drop it").await.unwrap();
    assert!(warnings(&repository).await.starts_with("secret is no longer among the changes"));
    git.push(&git.destination().await.unwrap()).await.unwrap();
    assert_eq!(warnings(&repository).await, "");
}

#[tokio::test]
async fn a_remote_branch_of_the_same_name_is_someone_elses_until_the_task_has_pushed_to_it() {
    let repository = with_remote();
    // By its address, so that this repository has not heard of the branch.
    repository.sh("project", "git push ../remote main:task");
    repository.commit("task", "echo 2 > a");
    assert!(warnings(&repository).await.starts_with("origin already has a branch task"));
    repository.sh("task", "git push origin task");
    repository.commit("task", "echo 3 > a");
    assert_eq!(warnings(&repository).await, "");
}

#[tokio::test]
async fn a_commit_that_came_from_the_base_does_not_make_a_remote_branch_the_tasks_own() {
    let repository = with_remote();
    let (git, start) = (repository.git("task"), repository.sh("task", "git rev-parse HEAD"));
    let warnings =
        async || git.push_warnings(&git.destination().await.unwrap(), "main", &start).await.unwrap();
    repository.commit("project", "echo 2 > a");
    repository.sh("project", "git push ../remote main:task");
    git.update_from("main", "main").await.unwrap();
    repository.commit("task", "echo 3 > a");
    assert!(warnings().await.concat().starts_with("origin already has a branch task"));

    git.push(&git.destination().await.unwrap()).await.unwrap();
    git.merge_into("main", MergeStyle::Commits, None).await.unwrap();
    repository.commit("task", "echo 4 > a");
    assert_eq!(warnings().await, [""; 0]);
}

#[tokio::test]
async fn commits_of_the_base_that_no_remote_has_are_named_before_they_go_with_the_tasks() {
    let repository = Repository::with_origin("echo 1 > a");
    repository.commit("task", "echo 1 > own");
    repository.sh("project", "git commit --allow-empty -m Private");
    assert_eq!(warnings(&repository).await, "");
    repository.sh("task", "git rebase main");
    assert!(warnings(&repository).await.starts_with("Pushing also publishes the commit “Private”"));
    repository.sh("project", "git push");
    assert_eq!(warnings(&repository).await, "");
}
