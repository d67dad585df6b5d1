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
        assert!(git.merge_into("main").await.unwrap_err().message.contains("are as they were"));
        assert_eq!(repository.state("project"), before);
        assert!(!repository.sh("project", "ls .git").contains("reins"));

        repository.sh("project", mend);
        assert_eq!(git.merge_into("main").await.unwrap(), [""; 0]);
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
