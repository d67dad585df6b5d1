//! All worktrees share one stash, so a command that would take another branch's entry asks.

use reins_types::{
    PermissionMode::{Auto, Bypass},
    rules::Decision::{Agent, Allow, Ask},
};

use crate::world::World;

const TAKING: &[&str] = &[
    "git stash pop",
    "git stash apply --index",
    "git stash drop -q",
    "git stash branch rescue",
    "git stash pop stash@{0}",
    "git stash clear",
    "git stash && cargo test; git stash pop",
    "cd src && env A=1 git stash pop",
];

#[test]
fn only_another_branchs_entry_asks() {
    let main = World::new(Auto);
    for words in ["init -b main", "add src/main.rs", "commit -m First", "worktree add -b fix/a ../task"] {
        main.git(words);
    }
    main.expect(Agent, TAKING);
    main.write("src/main.rs", "main's");
    main.git("stash");
    main.expect(Agent, TAKING);

    let mut task = main.in_workspace("task");
    task.expect_by("stash guard", TAKING);
    assert!(task.check("git stash pop").by.sentence().ends_with("made on main."));
    task.expect(
        Agent,
        &["git stash", "git stash list", "git stash show -p", "git stash -m pop", "git -C ../app stash pop"],
    );

    task.write("src/main.rs", "the task's");
    task.git("stash push -m mine");
    task.expect(Agent, &["git stash pop", "git stash drop 0"]);
    let others = [
        "git stash pop 1",
        "git stash apply stash@{1}",
        "git stash drop $N",
        "git stash clear",
        "git -C ../app stash pop",
    ];
    task.expect(Ask, &others);

    task = task.with(&[], &[], &["Bash(git stash *)", "Bash(git stash pop 1)"]);
    task.expect(Ask, &["git stash drop 1"]);
    task.expect(Allow, &["git stash pop 1"]);
    task = task.with(&[], &[], &[]);
    task.mode = Bypass;
    task.expect(Agent, &others);
}
