use reins_git::Saved;
use reins_types::{ErrorCode, Result};

use crate::Repository;

pub async fn discard(repository: &Repository, path: &str) -> Result<Saved> {
    let git = repository.git("task");
    let saved = git.save(git.paths_to_discard(Some("main"), path).await?, &repository.path("copies")).await?;
    git.discard(Some("main"), &saved).await.map(|()| saved)
}

#[tokio::test]
async fn a_second_discard_is_refused_and_undo_restores_what_was_staged() {
    let repository = Repository::new("echo 1 > a");
    repository.sh("task", "echo 2 > a; git add a; echo 3 > a");
    let before = repository.state("task");
    let saved = discard(&repository, "a").await.unwrap();
    assert_eq!(repository.read("task/a"), "1\n");
    assert_eq!(discard(&repository, "a").await.unwrap_err().code, ErrorCode::NotFound);
    repository.git("task").restore_saved(&saved, &repository.path("copies")).await.unwrap();
    assert_eq!(repository.state("task"), before);
}

#[tokio::test]
async fn undo_stages_nothing_that_git_has_pruned() {
    let repository = Repository::new("echo 1 > a");
    repository.sh("task", "echo 2 > a; git add a");
    let saved = discard(&repository, "a").await.unwrap();
    repository.sh("task", "git gc --prune=now");
    repository.git("task").restore_saved(&saved, &repository.path("copies")).await.unwrap();
    assert_eq!(repository.sh("task", "git fsck; git status --porcelain; cat a"), " M a\n2");
}

#[tokio::test]
async fn a_discard_that_fails_leaves_the_file() {
    let repository = Repository::new("echo 1 > a; echo 'a filter=broken' > .gitattributes");
    repository.sh("task", &format!("echo 2 > a; {}", crate::merge::BREAK_FILTER));
    let before = repository.state("task");
    discard(&repository, "a").await.unwrap_err();
    assert_eq!(repository.state("task"), before);
}

/// Other systems refuse such names.
#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_name_that_is_not_utf8_is_shown_discarded_and_brought_back() {
    let repository = Repository::new(r#"echo old > "$(printf 'caf\351')""#);
    repository.sh("task", r#"echo new > "$(printf 'caf\351')"; echo new > "$(printf 'caf\350')""#);
    let (git, before) = (repository.git("task"), repository.state("task"));
    let (files, mut saved) = (git.changes(Some("main")).await.unwrap().files, Vec::new());
    assert_eq!(files.len(), 2);
    for file in files {
        let diff = git.file_diff(Some("main"), &file.path, None).await.unwrap();
        assert!(format!("{diff:?}").contains("+new"), "{diff:?}");
        saved.push(discard(&repository, &file.path).await.unwrap());
    }
    assert_eq!(repository.sh("task", "git status --porcelain"), "");
    for saved in saved {
        git.restore_saved(&saved, &repository.path("copies")).await.unwrap();
    }
    assert_eq!(repository.state("task"), before);
}
