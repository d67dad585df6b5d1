use crate::Repository;

const STATUS: &str = "git status --porcelain --no-renames";

fn paths(paths: &[&str]) -> Vec<String> {
    paths.iter().map(|path| path.to_string()).collect()
}

#[tokio::test]
async fn only_the_chosen_files_are_committed_and_the_rest_stay_as_they_were() {
    let repository = Repository::new("for file in changed deleted moved staged; do echo $file > $file; done");
    let edits = "echo 2 > changed; rm deleted; git mv moved there; echo 2 > staged; git add staged; \
                 mkdir new; touch new/a '*' other";
    repository.sh("task", edits);
    let git = repository.git("task");
    git.commit_only("Some", &paths(&["changed", "deleted", "moved", "there", "new/", "*"])).await.unwrap();
    assert_eq!(repository.sh("task", STATUS), "M  staged\n?? other");
    let committed = repository.sh("task", "git show --format=%s --name-status --no-renames");
    assert_eq!(committed, "Some\n\nA\t*\nM\tchanged\nD\tdeleted\nD\tmoved\nA\tnew/a\nA\tthere");
}

#[tokio::test]
async fn a_refused_commit_of_chosen_files_stages_nothing() {
    let repository = Repository::new("echo 1 > a");
    repository
        .sh("project", "printf '#!/bin/sh\\nexit 1' > .git/hooks/pre-commit; chmod +x .git/hooks/pre-commit");
    repository.sh("task", "echo 2 > a; touch b");
    for (chosen, cause) in
        [(&["a", "b"][..], "hooks refused"), (&["a", "c"], "c has no changes"), (&[], "at least one")]
    {
        let error = repository.git("task").commit_only("Some", &paths(chosen)).await.unwrap_err();
        assert!(error.message.contains(cause), "{error}");
        assert_eq!(repository.sh("task", STATUS), " M a\n?? b");
    }
}
