use std::{collections::HashSet, time::SystemTime};

use reins_git::checkpoint::{Checkpoint, IfChanged, Plan, Snapshot, Step, Store, net};
use reins_types::comparison::Comparison;

use super::Repository;

impl Repository {
    fn store(&self) -> Store {
        Store::new(self.path("data/checkpoints"))
    }

    /// Runs a script in the project as a turn would.
    async fn turn(&self, script: &str) -> Checkpoint {
        let (git, store) = (self.git("project"), self.store());
        let start = git.snapshot(&store, &Snapshot::default()).await.unwrap();
        self.sh("project", script);
        let end = git.snapshot(&store, &start).await.unwrap();
        let (steps, left_out) = git.steps(&store, &start, &end).await.unwrap();
        Checkpoint { start, steps, left_out, ..Checkpoint::default() }
    }

    async fn plan(&self, steps: &[Step]) -> Plan {
        let (git, store) = (self.git("project"), self.store());
        git.plan_reversal(&store, &git.snapshot(&store, &Snapshot::default()).await.unwrap(), steps)
            .await
            .unwrap()
    }

    fn apply(&self, steps: &[Step], if_changed: IfChanged) -> reins_types::Result<()> {
        self.store().apply(&self.path("project"), steps, &self.path("project"), if_changed)
    }

    async fn rewind(&self, steps: &[Step]) -> Plan {
        let plan = self.plan(steps).await;
        self.apply(&plan.steps, IfChanged::Fail).unwrap();
        plan
    }

    /// Folders, files with their content, which of them run, and where links lead.
    fn files(&self) -> String {
        let find = "find . -name .git -prune -o";
        let lists = format!(
            "{find} -type f -exec cksum {{}} + -o -print; {find} -type f -perm -100 -print; {find} -type l -exec readlink {{}} \\;"
        );
        self.sh("project", &format!("({lists}) | LC_ALL=C sort"))
    }

    fn git_folder(&self) -> String {
        self.sh("project", "find .git -type f -exec cksum {} + | sort")
    }
}

const FILES: &str =
    "mkdir -p src/deep; seq 20 > a; echo b > b; echo c > src/deep/c; ln -s a link; echo '*.log' > .gitignore";

#[tokio::test]
async fn every_kind_of_change_goes_back_and_forth_and_git_is_not_written_to() {
    for script in [
        "echo more >> a; rm b; mkdir -p new/er; echo n > new/er/n",
        "echo again >> dirty; rm staged untracked",
        "chmod +x a; rm link; ln -s b link",
        "rm -r src; echo file > src",
        "rm a; mkdir -p a/b; echo inner > a/b/c",
        "rm -r src; ln -s ../task src",
        "printf 'a\\0b' > a; printf x > ' odd \"name\"\n*'; printf y > ./-rf; printf z > ':(top)'",
        "git stash -u",
        "echo more >> a; git mv b d; git add -A; git commit -m Turn",
        "git checkout -q -b other; git rm -rq src; git commit -qam Gone; git gc -q --prune=now",
    ] {
        let repository = Repository::new(&format!("{FILES}; echo d > dirty"));
        repository.sh("project", "echo edit >> dirty; echo s > staged; git add staged; echo u > untracked");
        let before = repository.files();
        let turn = repository.turn(script).await;
        let (after, git_folder, beside) =
            (repository.files(), repository.git_folder(), repository.state("task"));
        assert_ne!(before, after, "{script}");
        let plan = repository.rewind(&turn.steps).await;
        assert_eq!(repository.files(), before, "{script}");
        repository.rewind(&plan.steps).await;
        assert_eq!(repository.files(), after, "{script}");
        repository.turn("rm .gitignore").await;
        assert_eq!((repository.git_folder(), repository.state("task")), (git_folder, beside), "{script}");
    }
}

#[tokio::test]
async fn the_files_of_a_submodule_that_a_turn_took_in_are_not_deleted() {
    let repository = Repository::new(
        "mkdir -p vendor/lib; (cd vendor/lib; git init -q; echo l > l; git add l; git commit -qm Lib)",
    );
    repository.sh("project", "echo mine >> vendor/lib/l");
    let vendoring =
        "git rm -qf --cached vendor/lib; rm -rf vendor/lib/.git; echo n > vendor/new; git add vendor";
    let turn = repository.turn(vendoring).await;
    repository.rewind(&turn.steps).await;
    assert_eq!(repository.sh("project", "ls vendor; cat vendor/lib/l"), "lib\nl\nmine");
    assert_eq!(Vec::from_iter(turn.left_out), ["vendor/lib/"]);
}

#[tokio::test]
async fn a_rename_to_another_letter_case_is_left_out_where_case_is_ignored() {
    for (ignores_case, left_out) in [(true, 2), (false, 0)] {
        let repository = Repository::new(FILES);
        repository.sh("project", &format!("git config core.ignoreCase {ignores_case}"));
        let turn = repository.turn("git mv b B").await;
        assert_eq!((turn.left_out.len(), turn.steps.len()), (left_out, 2 - left_out));
    }
}

#[tokio::test]
async fn a_later_edit_is_merged_or_keeps_its_file() {
    let repository = Repository::new(FILES);
    let turn = repository.turn("echo turn >> a; echo turn > b; echo turn > made; rm -r src").await;
    repository.sh(
        "project",
        "(echo mine; cat a) > t; mv t a; echo mine > b; echo mine >> made; echo mine > src; echo mine > own",
    );
    let plan = repository.rewind(&turn.steps).await;
    assert_eq!(Vec::from_iter(plan.kept), ["b", "made", "src/deep/c"]);
    assert_eq!(repository.sh("project", "cat a"), repository.sh(".", "echo mine; seq 20"));
    assert_eq!(repository.sh("project", "cat b made src own"), "mine\nturn\nmine\nmine\nmine");
}

#[tokio::test]
async fn an_ignored_file_is_never_touched_whatever_became_of_the_ignore_list() {
    let repository = Repository::new(
        "printf '.env\\nbuild/\\n' > .gitignore; mkdir build; echo t > build/tracked; git add -f build",
    );
    repository.sh("project", "echo key > .env; echo out > build/out");
    let first = repository
        .turn("echo cache > .gitignore; echo c > cache; echo later > later; echo u > build/tracked")
        .await;
    repository.sh("project", "echo later >> .git/info/exclude");
    let plan = repository.rewind(&first.steps).await;
    assert_eq!(
        repository.sh("project", "cat .env build/out cache later build/tracked"),
        "key\nout\nc\nlater\nt"
    );
    assert_eq!(repository.read("project/.gitignore"), ".env\nbuild/\n");
    assert_eq!(Vec::from_iter(plan.left_out), ["later"]);
}

#[tokio::test]
async fn a_huge_file_and_a_nested_repository_are_left_out_by_name() {
    let repository = Repository::new(FILES);
    let turn = repository
        .turn("dd if=/dev/zero of=huge bs=1 count=1 seek=30000000; git init -q inner; touch inner/x; rm b")
        .await;
    assert_eq!(Vec::from_iter(turn.left_out), ["huge", "inner/"]);
    repository.rewind(&turn.steps).await;
    assert_eq!(repository.sh("project", "ls b huge inner/x"), "b\nhuge\ninner/x");
}

#[tokio::test]
async fn no_filter_is_run_and_a_file_that_needs_one_is_left_out() {
    let repository = Repository::new(FILES);
    let set_up = "for key in clean smudge; do git config filter.x=y.$key 'touch ../ran; cat'; done";
    let turn = repository
        .turn(&format!("{set_up}; echo 'b filter=x=y' > .gitattributes; echo c > b; echo n >> a"))
        .await;
    repository.rewind(&turn.steps).await;
    assert!(!repository.path("ran").exists());
    assert_eq!(
        (Vec::from_iter(turn.left_out), repository.sh("project", "cat b; tail -1 a")),
        (vec!["b".into()], "c\n20".into())
    );
    repository.sh("project", "echo 'b filter=x=y' > .gitattributes; git diff; test -e ../ran");
}

#[tokio::test]
async fn line_endings_and_private_permissions_come_back_exactly() {
    let repository = Repository::new(
        "printf '* text=auto\\n*.bat eol=crlf\\n' > .gitattributes; printf 'a\\r\\n' > run.bat",
    );
    repository.sh("project", "printf 'x\\r\\ny\\n' > mixed; chmod 600 mixed");
    let before = repository.files();
    let turn = repository.turn("rm mixed; printf 'b\\r\\n' >> run.bat").await;
    let compared = repository.store().compare(&turn.steps[1]).unwrap();
    let reins_git::Compared::Ready(Comparison::Lines { hunks, .. }) = compared else { panic!("no lines") };
    assert_eq!(hunks, "@@ -1 +1,2 @@\n a\r\n+b\r\n");
    repository.rewind(&turn.steps).await;
    assert_eq!(
        (repository.files(), repository.sh("project", "find mixed -perm 600")),
        (before, "mixed".into())
    );
}

#[tokio::test]
async fn it_works_before_the_first_commit_and_in_a_sparse_checkout() {
    for set_up in ["git checkout -q --orphan new", "git sparse-checkout set --sparse-index other"] {
        let repository = Repository::new(FILES);
        repository.sh("project", set_up);
        let before = repository.files();
        let turn = repository.turn("echo more >> a; echo n > n; git add -A; git commit -m Turn").await;
        repository.rewind(&turn.steps).await;
        assert_eq!(repository.files(), before, "{set_up}");
    }
}

#[tokio::test]
async fn a_rewind_that_stops_after_any_file_can_be_taken_back() {
    let repository = Repository::new(FILES);
    let turn = repository.turn("echo more >> a; rm b; echo n > n; rm -r src; echo file > src").await;
    let (after, plan) = (repository.files(), repository.plan(&turn.steps).await);
    for taken in 0..=plan.steps.len() {
        repository.apply(&plan.steps[..taken], IfChanged::Fail).unwrap();
        repository.sh("project", "echo half > .reins-rewind");
        repository.apply(&Vec::from_iter(plan.steps.iter().map(Step::reversed)), IfChanged::Skip).unwrap();
        assert_eq!(repository.files(), after, "after {taken}");
    }
    repository.sh("project", "echo mine > n");
    assert_eq!(
        repository.apply(&plan.steps, IfChanged::Fail).unwrap_err().message,
        "n was changed just now. Try again."
    );
}

#[tokio::test]
async fn pruning_keeps_what_is_wanted_and_recent_and_no_other_content() {
    let (repository, wanted) = (Repository::new(FILES), HashSet::from(["kept".to_owned()]));
    let store = repository.store();
    store.save("kept", &repository.turn("echo heron > b").await).unwrap();
    store.save("gone", &repository.turn("echo egret > c").await).unwrap();
    store.prune(&wanted, SystemTime::UNIX_EPOCH).unwrap();
    assert_eq!(repository.sh("data/checkpoints", "ls records; cat contents/* | sort"), "kept\nb\nheron");
    assert_eq!(net(&store.load("kept").unwrap().steps).len(), 1);
    store.prune(&wanted, SystemTime::now() + std::time::Duration::from_secs(60)).unwrap();
    assert_eq!(repository.sh("data/checkpoints", "find . -type f"), "");
}
