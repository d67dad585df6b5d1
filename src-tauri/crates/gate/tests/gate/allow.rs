//! An allow rule holds only where every part is allowed, as plain words.

use reins_types::{PermissionMode, rules::Decision::*};

use crate::world::World;

fn world() -> World {
    let allow = [
        "Bash(cargo test *)",
        "Bash(git *)",
        "Bash(grep *)",
        "Bash(find *)",
        "Bash(sed *)",
        "Bash(env *)",
        "Bash(xargs *)",
        "Bash(sh *)",
        "Bash(export *)",
        "Edit(logs/**)",
    ];
    World::new(PermissionMode::Ask).with(&[], &[], &allow)
}

#[test]
fn a_command_whose_every_part_is_allowed_goes_ahead() {
    world().expect(
        Allow,
        &[
            "cargo test",
            "cargo test --all -- 'a b' 2>&1 | grep -v ok",
            "cd src && cargo test",
            "cargo test > /dev/null 2>/dev/null",
            "cargo test &> /dev/null",
            "cargo test >> logs/today",
            "RUST_BACKTRACE=1 timeout 60 nice cargo test",
            "env NO_COLOR=1 cargo test",
            "grep x src/*.rs ~/notes/todo $HOME/notes/todo",
            "git commit -m \"$(cat <<'EOF'\nDon't (yet) `run` $this\nEOF\n)\"",
            "git commit -m \"$(cat <<EOF\nPlain\nEOF\n)\"",
            "find . -name '*.rs'",
            "sh -c 'cargo test'",
            "sed -n 1,20p README.md",
            "if git diff --quiet; then cargo test; fi",
        ],
    );
}

#[test]
fn one_part_that_is_not_allowed_ends_the_match() {
    world().expect(
        Agent,
        &[
            "cargo test; rm x",
            "cargo test | tee x",
            "cargo test $(rm x)",
            "cargo test <(rm x)",
            "cargo testify",
            "cargo build",
            "./cargo test",
            "./timeout 5 cargo test",
            "sudo cargo test",
            "env rm x",
            "git ls-files src | xargs rm",
            "find src -exec rm {} +",
            "sh -c 'cargo test; rm x'",
            "cd .. && cargo test",
            "cd src/out && cargo test",
            "cargo() { git status; }; cargo test",
            "git rebase -x 'rm x' main",
        ],
    );
}

#[test]
fn a_variable_or_an_assignment_or_option_that_changes_what_runs_ends_the_match() {
    world().expect(
        Agent,
        &[
            "$CARGO test",
            "c=cargo; $c test",
            "cargo test $ARGS",
            "PATH=. cargo test",
            "PATH=.; cargo test",
            "export PATH=. && cargo test",
            "for PATH in .; do cargo test; done",
            "RUST_LOG=$((PATH=0)) cargo test",
            "env LD_PRELOAD=x.so cargo test",
            "cargo test --config target.x.runner=y",
            "git -c core.hooksPath=x commit",
            "git --exec-path=. status",
            "git fetch --upload-pa=x",
            "git log --output=x",
            "find src -delete",
            "sed -ni p README.md",
            "sed '1e rm x' README.md",
            "sed 's/a/b/w x' README.md",
        ],
    );
}

#[test]
fn a_redirect_needs_a_file_rule_of_its_own() {
    world().expect(
        Agent,
        &[
            "cargo test > out",
            "cargo test >& out",
            "cargo test > logs/../out",
            "cargo test > logs/$X",
            "grep x < README.md",
            "{ cargo test; } 2> out",
        ],
    );
}

#[test]
fn a_rule_that_spells_out_what_changes_the_command_allows_it() {
    let allow = [
        "Bash(FOO=* cargo test)",
        "Bash(sudo apt update *)",
        "Bash(sh -c 'make; ls')",
        "Bash(uv run *)",
        "Bash(git log *)",
    ];
    let world = World::new(PermissionMode::Ask).with(&[], &[], &allow);
    world.expect(
        Allow,
        &[
            "FOO=1 cargo test",
            "sudo apt update",
            "sh -c 'make; ls'",
            "uv run pytest -x",
            "git --no-pager log",
        ],
    );
    world.expect(Agent, &["FOO=1 PATH=. cargo test", "cargo test", "apt update", "make", "git -C .. log"]);
}

#[test]
fn a_rule_for_pytest_does_not_let_it_empty_a_folder() {
    let world =
        World::new(PermissionMode::Ask).with(&[], &[], &["Bash(pytest *)", "Bash(python -m pytest *)"]);
    world.expect(Allow, &["pytest -q src", "python -m pytest -q src"]);
    world.expect(
        Agent,
        &["pytest --basetemp=src", "python -m pytest --basetemp src", "pytest -o addopts=--basetemp=src"],
    );
}
