//! Making, archiving and restoring worktrees, on real repositories.
#![cfg(unix)]
#![cfg(test)]

use std::{collections::BTreeMap, fs, io::Write, path::PathBuf, process::Command, sync::Arc};

use reins_git::{Git, WorktreeArchive};

const CONFIG: &str = "[user]\nname = Test\nemail = test@example.com\n[protocol \"file\"]\nallow = always\n";
const COLLECT_GARBAGE: &str = "git reflog expire --expire=now --all; git gc -q --prune=now";

/// A repository in `project`, with a worktree in `task` on a branch of that name.
struct Fixture {
    _folder: tempfile::TempDir,
    root: PathBuf,
    variables: BTreeMap<String, String>,
    archive: WorktreeArchive,
}

impl Fixture {
    /// `prepare` runs in the new repository, before its first commit.
    async fn new(prepare: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let root = reins_process::real_path(folder.path()).unwrap();
        fs::write(root.join(".gitconfig"), CONFIG).unwrap();
        let variables = BTreeMap::from([
            ("HOME".to_owned(), root.display().to_string()),
            ("PATH".to_owned(), std::env::var("PATH").unwrap()),
            ("GIT_CONFIG_NOSYSTEM".to_owned(), "1".to_owned()),
        ]);
        let git = Git::new(root.join("project"), Arc::new(variables.clone()));
        let archive = WorktreeArchive {
            git,
            id: "id".into(),
            worktree: root.join("task"),
            place: root.join("archive"),
        };
        let fixture = Self { _folder: folder, root, variables, archive };
        fixture.run(".", "git init -qb main library; cd library; echo 1 > lib; git add .; git commit -qm 1");
        fixture.run(".", "git init -qb main project");
        fixture.run("project", &format!("{prepare}\necho one > a; git add .; git commit -qm one"));
        let WorktreeArchive { git, worktree, .. } = &fixture.archive;
        git.add_worktree(worktree, "task", &fixture.run("project", "git rev-parse HEAD")).await.unwrap();
        fixture
    }

    fn run(&self, folder: &str, script: &str) -> String {
        let mut command = Command::new("sh");
        command.args(["-ec", script]).current_dir(self.root.join(folder)).env_clear().envs(&self.variables);
        let output = command.output().unwrap();
        assert!(output.status.success(), "{script}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap().trim_end().to_owned()
    }

    /// Puts the worktree away, runs the script in the project, and brings it back.
    async fn round_trip(&self, meanwhile: &str) {
        self.archive.archive_worktree("task").await.unwrap();
        self.run("project", meanwhile);
        self.archive.restore_worktree("task", "main").await.unwrap();
        assert_eq!(self.run("project", "git for-each-ref refs/reins/removed"), "");
    }

    async fn unshared(&self) -> Vec<String> {
        let found = self.archive.git.unshared_in(&self.archive.worktree).await.unwrap();
        let mut found =
            Vec::from_iter(found.iter().map(|it| format!("{} {}", it.path.display(), it.commits)));
        found.sort();
        found
    }
}

#[tokio::test]
async fn files_come_back_with_their_permissions_and_line_endings() {
    let fixture = Fixture::new("echo '* text=auto' > .gitattributes; echo key > key; echo x > plain").await;
    fixture.run("task", "chmod 600 key; printf 'one\\r\\n' > a; git add a; git diff --quiet HEAD");
    fixture.round_trip("test ! -e ../archive/files/plain; test ! -e ../archive/scratch").await;
    assert_eq!(fixture.run("task", "find key -perm 600; cat a plain; git status -s"), "key\none\r\nx");
}

#[tokio::test]
async fn a_merge_under_way_survives_gits_clean_up() {
    let fixture = Fixture::new("echo b > b").await;
    fixture
        .run("project", "git switch -qc other; echo theirs > a; git commit -qam theirs; git switch -q main");
    fixture
        .run("task", "echo ours > a; git commit -qam ours; echo stashed > b; ! git merge --autostash other");
    fixture.run("task", "echo staged > new; git add new; echo later > new");
    fixture.round_trip(&format!("git branch -D other task; {COLLECT_GARBAGE}")).await;
    assert_eq!(fixture.run("task", "git show :new :3:a MERGE_HEAD:a"), "staged\ntheirs\ntheirs");
    assert_eq!(fixture.run("task", "git add new; git merge --abort > /dev/null; cat b"), "stashed");
}

async fn comes_back_even_after_it_was_pruned(fixture: Fixture) {
    let state = "git branch --show-current; git status -s; cat a";
    fixture.run("task", "echo two > a; git commit -qam two");
    fixture.round_trip(&format!("git branch -D task; {COLLECT_GARBAGE}")).await;
    assert_eq!(fixture.run("task", state), "task\ntwo");

    fixture.run("project", "rm -rf ../task; git worktree prune");
    assert!(fixture.archive.restore_worktree("task", "main").await.unwrap().fresh);
    assert_eq!(fixture.run("task", state), "task\ntwo");
    assert_eq!(fixture.run("project", "git worktree prune; git worktree list").lines().count(), 2);
}

#[tokio::test]
async fn a_worktree_comes_back_even_after_it_was_pruned() {
    comes_back_even_after_it_was_pruned(Fixture::new("").await).await;
}

#[tokio::test]
async fn a_worktree_comes_back_in_a_repository_with_reftable() {
    // An older git ignores the variable.
    let fixture = Fixture::new("rm -rf .git; GIT_DEFAULT_REF_FORMAT=reftable git init -qb main").await;
    if !fixture.root.join("project/.git/reftable").exists() {
        assert!(!fixture.run(".", "git init -h 2>&1 || true").contains("ref-format"));
        // The test runner would hide what `eprintln!` prints.
        return writeln!(std::io::stderr(), "SKIPPED: the reftable test needs git 2.45 or newer.").unwrap();
    }
    comes_back_even_after_it_was_pruned(fixture).await;
}

#[tokio::test]
async fn files_under_git_crypt_are_readable_in_a_worktree_and_encrypted_in_its_commits() {
    let prepare = "git-crypt init; echo 'secret filter=git-crypt' > .gitattributes; echo old > secret";
    let fixture = Fixture::new(prepare).await;
    fixture
        .run("task", "echo new >> secret; git commit -qam new; git cat-file blob :secret | grep -q GITCRYPT");
    fixture.run("project", "rm -rf ../task; git worktree prune");
    fixture.archive.restore_worktree("task", "main").await.unwrap();
    assert_eq!(fixture.run("task", "git status -s; cat secret"), "old\nnew");
}

#[tokio::test]
async fn the_projects_post_checkout_hook_runs_in_the_new_worktree() {
    let prepare = "git config core.hooksPath hooks; mkdir hooks; echo hooks > .gitignore
                   printf '#!/bin/sh\\necho $(cat a) $1 $3 > ran' > hooks/post-checkout; chmod +x hooks/*";
    assert_eq!(Fixture::new(prepare).await.run("task", "cat ran"), format!("one {} 1", "0".repeat(40)));
}

#[tokio::test]
async fn commits_that_only_a_nested_repository_has_are_found() {
    let fixture = Fixture::new("git submodule -q add ../library old; echo ignored > .gitignore").await;
    fixture.run("task", "git submodule -q update; git submodule -q add ../library deps/new");
    fixture.run("task", "git clone -q ../library ignored; git init -q web");
    assert_eq!(fixture.unshared().await, [""; 0]);

    fixture.run("task", "for it in old deps/new ignored web; do git -C $it commit -qm 2 --allow-empty; done");
    fixture.run("task", "git add .; git commit -qm nested; git submodule -q deinit -f deps/new");
    assert_eq!(fixture.unshared().await, ["deps/new 1", "ignored 1", "old 1", "web 1"]);

    fixture.run("project/old", "git fetch -q ../../task/old HEAD:refs/kept");
    fixture.run("task/ignored", "git push -q origin HEAD:shared");
    assert_eq!(fixture.unshared().await, ["deps/new 1", "web 1"]);
}

#[tokio::test]
async fn a_nested_commit_that_the_branch_records_outlives_the_worktree() {
    let fixture = Fixture::new("").await;
    fixture.run("task", "git init -q web; git submodule -q add ../library sub");
    fixture
        .run("task", "for it in web sub; do (cd $it; echo $it > page; git add .; git commit -qm page); done");
    fixture.run("task", "git add .; git commit -qm nested");
    fixture.archive.archive_worktree("task").await.unwrap();
    fixture.archive.delete().await.unwrap();
    let show = "git show $(git rev-parse task:web):page $(git rev-parse task:sub):page";
    assert_eq!(fixture.run("project", &format!("{COLLECT_GARBAGE}; {show}")), "web\nsub");
}

#[tokio::test]
async fn so_does_one_in_a_clone_that_lacks_part_of_its_history() {
    let fixture = Fixture::new("").await;
    fixture.run("library", "git config uploadpack.allowFilter true; echo 2 > lib; git commit -qam 2");
    let clones = "git clone -q --depth 1 file://$HOME/library shallow
                  git clone -q --filter=blob:none file://$HOME/library partial
                  git submodule -q add --depth 1 file://$HOME/library sub";
    fixture.run("task", clones);
    let names = ["shallow", "partial", "sub"];
    for name in names {
        fixture.run(&format!("task/{name}"), &format!("echo {name} > page; git add .; git commit -qm page"));
    }
    fixture.run("task", "git add .; git commit -qm nested");
    assert_eq!(fixture.unshared().await, ["partial 1", "shallow 1", "sub 1"]);
    fixture.archive.archive_worktree("task").await.unwrap();
    fixture.archive.delete().await.unwrap();
    for name in names {
        let show = format!("it=$(git rev-parse task:{name}); git -C .git/reins-nested/$it show $it:page");
        assert_eq!(fixture.run("project", &show), name);
    }
    assert_eq!(fixture.run("project", "git rev-parse --is-shallow-repository"), "false");
}

#[tokio::test]
async fn a_shallow_clone_of_a_tag_has_no_work_of_its_own() {
    let fixture = Fixture::new("").await;
    fixture.run("library", "git tag v1; git commit -qm 2 --allow-empty");
    fixture.run("task", "git clone -q --depth 1 --branch v1 file://$HOME/library pinned");
    assert_eq!(fixture.unshared().await, [""; 0]);
}

#[tokio::test]
async fn a_renamed_branch_is_told_from_one_that_was_switched_to() {
    let fixture = Fixture::new("").await;
    fixture.run("task", "git branch other; git branch -m better; git branch -m best");
    let renamed = async |to| fixture.archive.git.was_renamed("task", to).await.unwrap();
    assert_eq!((renamed("best").await, renamed("other").await), (true, false));
}
