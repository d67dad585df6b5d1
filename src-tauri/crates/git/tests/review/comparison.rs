use reins_git::Compared;
use reins_types::{
    comparison::{ChangedPath, Comparison, HunkRange, ReviewScope},
    review::FileStatus,
};

use crate::Repository;

fn named(path: &str) -> ChangedPath {
    ChangedPath { path: path.to_owned(), from: None }
}

/// The range from the line of the task's diff that starts with `first` to the one that starts with `last`.
async fn hunk(repository: &Repository, path: &str, [first, last]: [&str; 2]) -> HunkRange {
    let git = repository.git("task");
    let compared = git.compare(&git.sides_on_disk(Some("main")).await.unwrap(), &named(path)).await.unwrap();
    let Compared::Ready(Comparison::Lines { hunks, version, .. }) = compared else { panic!("no lines") };
    let at = |start| hunks.split('\n').position(|line| line.starts_with(start)).unwrap() as u32;
    HunkRange { start: at(first), end: at(last) + 1, version }
}

#[tokio::test]
async fn one_hunk_goes_and_every_other_byte_stays() {
    type Case = (&'static str, &'static str, &'static str, [&'static str; 2], &'static [u8]);
    let cases: [Case; 7] = [
        ("true", r"a\nb\nc\n", r"A\nb\nC\n", ["-a", "+A"], b"a\nb\nC\n"),
        ("true", r"a\nb\nc", r"A\nb\nc\nd\n", ["-c", "+d"], b"A\nb\nc"),
        ("true", r"a\nb\nc\n", r"A\nb\nC", ["-a", "+A"], b"a\nb\nC"),
        ("true", r"a\r\nb\nc\r\n", r"A\r\nb\nC\r\n", ["-c", "+C"], b"A\r\nb\nc\r\n"),
        ("true", r"a\351\nb\nc\n", r"b\nC\374\n", ["-a", "-a"], b"a\xe9\nb\nC\xfc\n"),
        ("git config core.autocrlf true", r"a\nb\nc\n", r"A\r\nb\r\nC\r\n", ["-a", "+A"], b"a\r\nb\r\nC\r\n"),
        ("git config diff.suppressBlankEmpty true", r"a\n\nc\n", r"A\n\nC\n", ["-c", "+C"], b"A\n\nc\n"),
    ];
    for (set_up, before, after, lines, expected) in cases {
        let repository = Repository::new(&format!("printf '{before}' > f"));
        repository.sh("task", &format!("{set_up}; printf '{after}' > f"));
        let hunk = hunk(&repository, "f", lines).await;
        let rewrite = repository.git("task").without_hunk(Some("main"), &named("f"), &hunk).await.unwrap();
        assert_eq!(rewrite.new, expected, "{before} to {after}");
    }
}

#[tokio::test]
async fn a_hunk_is_refused_once_the_file_has_changed_or_where_a_filter_rewrites_it() {
    let repository = Repository::new("echo A > f");
    let refusal = async |hunk| {
        repository.git("task").without_hunk(Some("main"), &named("f"), &hunk).await.err().unwrap().message
    };
    repository.sh("task", "echo B > f");
    let shown = hunk(&repository, "f", ["-A", "+B"]).await;
    repository.sh("task", "echo c > f");
    assert!(refusal(shown).await.contains("has changed since it was shown"));
    repository.sh("task", "git config filter.up.clean 'tr a-z A-Z'; echo 'f filter=up' > .gitattributes");
    assert!(refusal(hunk(&repository, "f", ["-A", "+C"]).await).await.contains("discarded whole"));
}

#[tokio::test]
async fn a_commit_is_compared_with_its_parent_and_the_first_with_nothing() {
    let repository = Repository::new(r"seq 20 > f; printf 'a\0' > b");
    repository.commit("task", r"git mv f g; echo 21 >> g; printf 'b\0' > b");
    repository.sh("task", "echo later > g");
    let git = repository.git("task");
    let commits = git.commits(Some("main")).await.unwrap();
    let [ReviewScope::Commit { commit }] = &Vec::from_iter(commits.into_iter().map(|it| it.scope))[..] else {
        panic!("not one commit")
    };
    let kinds = async |name| {
        let files = git.files_of_commit(name).await.unwrap().files;
        Vec::from_iter(files.into_iter().map(|file| file.kind))
    };
    assert_eq!(kinds(commit).await, [FileStatus::Modified, FileStatus::Renamed]);
    assert_eq!(kinds("main").await, [FileStatus::Added, FileStatus::Added]);

    let sides = git.sides_of_commit(commit).await.unwrap();
    let renamed = git.compare(&sides, &ChangedPath { from: Some("f".into()), ..named("g") }).await.unwrap();
    let Compared::Ready(Comparison::Lines { hunks, .. }) = renamed else { panic!("no lines") };
    assert!(hunks.starts_with("@@ -1,20 +1,21 @@\n 1\n") && hunks.ends_with(" 20\n+21\n"), "{hunks}");
    let Compared::Binary(bytes) = git.compare(&sides, &named("b")).await.unwrap() else { panic!("lines") };
    assert_eq!(bytes, [Some(b"a\0".into()), Some(b"b\0".into())]);
}

#[tokio::test]
async fn two_edits_of_a_text_are_joined_or_both_kept() {
    let git = Repository::new("touch f");
    let merge = async |edited| git.git(".").merge_texts("a\nb\nc\n", edited, "a\nb\nC\n").await.unwrap();
    let (joined, both) = (merge("A\nb\nc\n").await, merge("a\nb\nmine\n").await);
    assert_eq!((joined.text.as_str(), joined.conflicts), ("A\nb\nC\n", 0));
    let marked = "a\nb\n<<<<<<< your edit\nmine\n=======\nC\n>>>>>>> on disk\n";
    assert_eq!((both.text.as_str(), both.conflicts), (marked, 1));
}
