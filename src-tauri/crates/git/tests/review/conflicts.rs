use crate::{Repository, discard::discard};

async fn warnings(repository: &Repository, base: Option<&str>) -> Vec<String> {
    repository.git("task").conflict_warnings(base).await.unwrap()
}

#[tokio::test]
async fn markers_are_found_however_git_was_told_that_they_are_resolved() {
    let repository = Repository::new("echo 1 > a");
    let git = repository.git("task");
    assert_eq!(repository.conflict("echo 2 > a", "echo 3 > a").await, ["a"]);
    let refusal = async || git.conflict_warnings(None).await.unwrap_err().message;

    let saved = discard(&repository, "a").await.unwrap();
    git.restore_saved(&saved, &repository.path("copies")).await.unwrap();
    assert_eq!(repository.sh("task", "git status --porcelain"), "UU a");
    assert_eq!(refusal().await, "Resolve the conflict markers in a first.");

    repository.sh("task", "git add --all");
    assert_eq!(refusal().await, "Resolve the conflict markers in a first.");

    repository.sh("task", "git commit --no-edit");
    assert_eq!(warnings(&repository, Some("main")).await, ["a has conflict markers."]);
}

#[tokio::test]
async fn markers_that_a_side_already_had_are_no_conflict() {
    let repository = Repository::new("echo 1 > a; echo '<<<<<<< ours' > manual");
    repository
        .conflict("echo 2 > a; echo '>>>>>>> theirs' > sample", "echo 3 > a; echo more >> manual")
        .await;
    repository.sh("task", "printf 'Title\\n=======\\n' > a");
    for base in [None, Some("main")] {
        assert_eq!(warnings(&repository, base).await, [""; 0]);
    }
}

#[tokio::test]
async fn a_conflict_without_markers_is_named_until_its_file_is_touched() {
    let repository = Repository::new(r"printf '\0a' > image; echo 1 > gone");
    repository.conflict(r"printf '\0b' > image; rm gone", r"printf '\0c' > image; echo 2 > gone").await;
    let named = async |base| {
        let warnings = warnings(&repository, base).await;
        Vec::from_iter(warnings.iter().map(|warning| warning.split(' ').next().unwrap().to_owned()))
    };
    assert_eq!(named(None).await, ["gone", "image"]);
    repository.sh("task", "rm gone");
    assert_eq!(named(None).await, ["image"]);
    repository.sh("task", "git add --all; git commit --no-edit");
    assert_eq!(named(Some("main")).await, ["image"]);
    repository.commit("task", r"printf '\0d' > image");
    assert_eq!(named(Some("main")).await, [""; 0]);
}

#[tokio::test]
async fn a_refused_commit_leaves_a_conflict_a_conflict() {
    let repository = Repository::new("echo 1 > a");
    repository.conflict("echo 2 > a", "echo 3 > a").await;
    repository.sh("project", "cd .git/hooks; printf '#!/bin/sh\\nexit 1' > pre-commit; chmod +x pre-commit");
    repository.sh("task", "echo 4 > a; echo new > b");
    let before = repository.state("task");
    repository.git("task").commit("Merge").await.unwrap_err();
    assert_eq!(repository.state("task"), before);
}

#[tokio::test]
async fn a_merge_under_way_is_reported_again_and_can_be_aborted_after_edits() {
    let repository = Repository::new("for file in a b c d; do echo 1 > $file; done");
    let git = repository.git("task");
    repository.conflict("for file in a b c; do echo 2 > $file; done", "echo 3 > a").await;
    assert_eq!(git.update_from("main", "main").await.unwrap(), ["a"]);
    repository.sh("task", "for file in a b d; do echo edited > $file; done");
    assert_eq!(git.resolutions().await.unwrap(), ["a", "b"]);
    git.abort_merge().await.unwrap();
    assert_eq!(repository.sh("task", "git status --porcelain; cat a b c d"), " M d\n3\n1\n1\nedited");
    assert!(!git.changes(None).await.unwrap().merging);
}
