use reins_git::MergeStyle;

use crate::Repository;

async fn base(repository: &Repository) -> String {
    repository.git("task").base_tip("main", "HEAD").await.unwrap().unwrap()
}

async fn changed(repository: &Repository, base: &str) -> Vec<String> {
    Vec::from_iter(
        repository.git("task").changes(Some(base)).await.unwrap().files.into_iter().map(|file| file.path),
    )
}

#[tokio::test]
async fn a_tasks_changes_are_its_own_whichever_of_the_base_and_its_upstream_it_follows() {
    for (on_local, update) in [
        (None, "git rebase origin/main"),
        (None, "git merge --no-edit origin/main"),
        (Some("echo 1 > local"), "git rebase origin/main"),
        (Some("echo 1 > local"), "git rebase main"),
        (Some("git pull -q; echo 1 > local"), "git rebase main"),
    ] {
        let repository = Repository::with_origin("echo 1 > a");
        repository.commit("task", "echo 1 > own");
        repository.push_from_other("echo 1 > theirs");
        on_local.iter().for_each(|script| repository.commit("project", script));
        repository.sh("task", update);
        assert_eq!(changed(&repository, &base(&repository).await).await, ["own"], "{on_local:?}, {update}");
    }
}

#[tokio::test]
async fn work_has_landed_however_the_server_merged_it_and_whatever_came_after() {
    for merge in [
        "git merge --squash origin/task; git commit -m Squash",
        "git merge --no-ff --no-edit origin/task",
        "git cherry-pick -x main..origin/task",
        "git merge --ff-only origin/task",
    ] {
        let repository = Repository::with_origin("echo 1 > a");
        let (git, start) = (repository.git("task"), repository.sh("task", "git rev-parse HEAD"));
        repository.commit("task", "echo 2 > a");
        repository.commit("task", "echo 3 > a; echo 1 > b");
        let head = repository.sh("task", "git push -qu origin task; git rev-parse HEAD");
        assert_eq!(git.landed_in(&base(&repository).await, &start).await.unwrap(), None);
        repository.sh("other", &format!("git fetch; {merge}"));
        repository.push_from_other("echo 4 > a");
        let tip = base(&repository).await;
        assert_eq!(git.landed_in(&tip, &start).await.unwrap().as_ref(), Some(&head), "{merge}");
        assert_eq!(git.unmerged(&tip, &head).await.unwrap(), 0, "{merge}");

        repository.commit("task", "echo 1 > later");
        assert_ne!(git.unmerged(&tip, "HEAD").await.unwrap(), 0, "{merge}");
        let since = git.compared_with(tip.clone(), Some(&head), "HEAD").await.unwrap();
        assert_eq!(changed(&repository, &since).await, ["later"], "{merge}");
        assert_eq!(git.rebase(&tip, &since).await.unwrap(), [""; 0], "{merge}");
        assert_eq!(repository.sh("task", "cat a; git rev-list --count origin/main..HEAD"), "4\n1");
    }
}

#[tokio::test]
async fn nothing_has_landed_after_an_update_a_reset_or_a_squash_of_only_a_part() {
    for (in_task, on_server, then) in [
        ("true", "echo 1 > x", "git merge origin/main"),
        ("echo 2 > a; git commit -am Own", "echo 1 > x", "git reset --hard origin/main"),
        ("echo 2 > a; echo 2 > b; git commit -am Own", "echo 2 > a", "true"),
        ("git commit --allow-empty -m Empty", "echo 1 > x", "true"),
    ] {
        let repository = Repository::with_origin("echo 1 > a; echo 1 > b");
        let start = repository.sh("task", &format!("git rev-parse HEAD; {{ {in_task}; }} >/dev/null"));
        repository.push_from_other(on_server);
        repository.sh("task", then);
        let landed = repository.git("task").landed_in(&base(&repository).await, &start).await;
        assert_eq!(landed.unwrap(), None, "{in_task}");
    }
}

#[tokio::test]
async fn a_squash_holds_only_the_tasks_own_changes_though_the_local_base_is_behind() {
    let repository = Repository::with_origin("echo 1 > a");
    repository.commit("task", "echo 1 > own");
    repository.commit("task", "echo 2 > own");
    repository.push_from_other("echo 1 > theirs");
    repository.sh("task", "git rebase origin/main");
    let git = repository.git("task");
    repository.commit("project", "echo 1 > local");
    let refused = git.merge_into("main", MergeStyle::Squash("All"), None).await.unwrap_err();
    assert!(refused.message.contains("has diverged"), "{refused}");

    repository.sh("project", "git reset --hard HEAD~");
    git.merge_into("main", MergeStyle::Squash("All of it"), None).await.unwrap();
    let log = repository.sh("project", "git log --format=%s --name-only origin/main..main; cat own theirs");
    assert_eq!(log, "All of it\n\nown\n2\n1");
    let again = git.merge_into("main", MergeStyle::Squash("Again"), None).await.unwrap_err();
    assert!(again.message.contains("nothing to merge"), "{again}");
}

#[tokio::test]
async fn a_rebase_with_a_conflict_changes_nothing_and_leaves_another_rebase_alone() {
    let repository = Repository::new("echo 1 > a");
    repository.commit("task", "echo 1 > fine");
    repository.commit("task", "echo task > a");
    repository.commit("project", "echo main > a");
    let (git, before) = (repository.git("task"), repository.state("task"));
    assert_eq!(git.rebase("main", "main").await.unwrap(), ["a"]);
    assert_eq!(
        (repository.state("task"), git.current_branch().await.unwrap()),
        (before, Some("task".into()))
    );

    repository.sh("task", "git rebase main || echo resolved > a");
    git.rebase("main", "main").await.unwrap_err();
    assert_eq!(repository.read("task/a"), "resolved\n");
}

#[tokio::test]
async fn lines_that_were_squashed_can_be_changed_again_without_a_conflict() {
    let repository = Repository::new("echo 1 > a");
    let git = repository.git("task");
    let mut landed = None;
    for (text, style) in
        [(2, MergeStyle::Squash("Two")), (3, MergeStyle::Squash("Three")), (4, MergeStyle::Commits)]
    {
        repository.commit("task", &format!("echo {text} > a"));
        repository.commit("project", &format!("echo {text} > other"));
        assert_eq!(git.merge_into("main", style, landed.as_deref()).await.unwrap(), [""; 0]);
        assert_eq!(repository.sh("project", "cat a other"), format!("{text}\n{text}"));
        landed = git.commit_of("HEAD").await.unwrap();
    }
}

#[tokio::test]
async fn only_a_commit_that_has_the_squashed_changes_is_joined_with_them() {
    let repository = Repository::with_origin("echo 1 > a");
    let git = repository.git("task");
    repository.commit("task", "echo 2 > a");
    let landed = git.commit_of("HEAD").await.unwrap();
    repository.commit("task", "echo 3 > a");
    repository.push_from_other("echo 2 > a; echo 1 > theirs");
    assert_eq!(git.joined("main", landed.as_deref()).await.unwrap(), "main");
    let joined = git.joined("origin/main", landed.as_deref()).await.unwrap();
    assert_eq!(git.update_from("main", &joined).await.unwrap(), [""; 0]);
    assert_eq!(repository.sh("task", "git diff --name-only origin/main...HEAD; cat a theirs"), "a\n3\n1");
}

#[tokio::test]
async fn taking_back_a_part_of_what_was_squashed_is_work_that_has_not_landed() {
    let repository = Repository::with_origin("echo 1 > a");
    let (git, start) = (repository.git("task"), repository.sh("task", "git rev-parse HEAD"));
    repository.commit("task", "echo 2 > a; echo 1 > mistake");
    let squashed = repository.sh("task", "git push -qu origin task; git rev-parse HEAD");
    repository.sh("other", "git fetch; git merge --squash origin/task; git commit -m Squash");
    repository.push_from_other("echo 1 > theirs");
    repository.commit("task", "rm mistake");
    assert_eq!(git.landed_in("origin/main", &start).await.unwrap(), Some(squashed));
    assert_ne!(git.unmerged("origin/main", "HEAD").await.unwrap(), 0);

    repository.push_from_other("rm mistake");
    assert_eq!(git.landed_in("origin/main", &start).await.unwrap(), git.commit_of("HEAD").await.unwrap());
}

#[tokio::test]
async fn an_ignored_file_is_not_lost_to_a_commit_that_tracks_its_path() {
    let repository = Repository::new("echo '*.env' > .gitignore");
    let git = repository.git("task");
    repository.commit("task", "echo 1 > own");
    repository.commit("project", "echo shared > a.env; git add -f a.env");
    repository.sh("task", "echo mine > a.env");
    for refused in [git.update_from("main", "main").await, git.rebase("main", "main").await] {
        assert!(refused.unwrap_err().message.contains("a.env"));
    }
    repository.sh(
        "task",
        "mv a.env b.env; git add -f b.env; git commit -m Add; git rm --cached b.env; git commit -m Drop",
    );
    assert!(git.rebase("main", "main").await.unwrap_err().message.contains("b.env"));
    assert_eq!(git.update_from("main", "main").await.unwrap(), [""; 0]);
    assert_eq!(repository.sh("task", "cat a.env b.env"), "shared\nmine");
}
