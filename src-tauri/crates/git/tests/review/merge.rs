use reins_git::MergeStyle;

use crate::Repository;

pub const BREAK_FILTER: &str = "git config filter.broken.clean cat; git config filter.broken.smudge false; \
                                git config filter.broken.required true";
const MEND_FILTER: &str = "git config filter.broken.smudge cat";
const FILES: &str =
    "echo 'x filter=broken' > .gitattributes; mkdir e; for file in a b c e/f x z; do echo 1 > $file; done";
/// Git writes `x` after it has changed, deleted and added files, and swapped a file and a folder each way.
const CHANGES: &str =
    "rm -r b c e; mkdir -p c d/deep; for file in a c/new d/deep/new e x z; do echo 2 > $file; done";

#[tokio::test]
async fn a_merge_that_stops_part_way_is_rolled_back_and_can_be_tried_again() {
    let lock = ".git/refs/heads/main.lock";
    for (fault, mend) in [(BREAK_FILTER, MEND_FILTER), (&format!("touch {lock}"), &format!("rm {lock}"))] {
        let repository = Repository::new(FILES);
        repository.commit("task", CHANGES);
        repository.sh("project", &format!("echo mine > staged; git add staged; {fault}"));
        let (git, before) = (repository.git("task"), repository.state("project"));
        assert!(
            git.merge_into("main", MergeStyle::Commits, None)
                .await
                .unwrap_err()
                .message
                .contains("are as they were")
        );
        assert_eq!(repository.state("project"), before);
        assert!(!repository.sh("project", "ls .git").contains("reins"));

        repository.sh("project", mend);
        assert_eq!(git.merge_into("main", MergeStyle::Commits, None).await.unwrap(), [""; 0]);
        assert_eq!(repository.sh("project", "git status --porcelain; cat x"), "A  staged\n2");
    }
}

#[tokio::test]
async fn so_is_an_update_from_the_base() {
    let repository = Repository::new(FILES);
    repository.commit("project", CHANGES);
    repository.commit("task", "echo own > own");
    repository.sh("task", BREAK_FILTER);
    let (git, before) = (repository.git("task"), repository.state("task"));
    git.update_from("main", "main").await.unwrap_err();
    assert_eq!(repository.state("task"), before);

    repository.sh("task", MEND_FILTER);
    git.update_from("main", "main").await.unwrap();
    assert_eq!(repository.read("task/x"), "2\n");
}

#[tokio::test]
async fn an_update_that_a_hook_refuses_keeps_what_was_edited_while_the_hook_ran() {
    for (edited, is_under_way) in [("own", false), ("a", true)] {
        let repository = Repository::new("echo 1 > a; echo 1 > b");
        repository.commit("project", "echo 2 > a; echo 2 > b");
        repository.commit("task", "echo own > own");
        let hook = ".git/hooks/pre-merge-commit";
        let script = format!("#!/bin/sh\necho edit > {edited}; echo lint fails; exit 1");
        repository.sh("project", &format!("echo '{script}' > {hook}; chmod +x {hook}"));
        let git = repository.git("task");
        let message = git.update_from("main", "main").await.unwrap_err().message;
        assert_eq!(repository.read(&format!("task/{edited}")), "edit\n");
        assert!(message.contains("lint fails"), "{message}");

        // A merge under way without the base's changes would drop them once it is committed.
        assert_eq!(git.changes(None).await.unwrap().merging, is_under_way);
        assert_eq!(message.contains("under way"), is_under_way);
        assert_eq!(repository.read("task/b"), if is_under_way { "2\n" } else { "1\n" });
    }
}
