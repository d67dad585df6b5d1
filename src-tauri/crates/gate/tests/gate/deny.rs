//! Deny and ask rules find a command wherever it is, and only where it is a command.

use reins_types::{
    PermissionMode::{Auto, Bypass},
    rules::Decision::*,
};

use crate::world::World;

fn no_push() -> World {
    World::new(Bypass).with(&["Bash(git push *)"], &[], &[])
}

#[test]
fn a_command_is_found_in_chains_pipes_subshells_loops_and_substitutions() {
    no_push().expect(
        Deny,
        &[
            "git push",
            "git  push origin main",
            "ls && git push || true",
            "ls\ngit push &",
            "yes |& git push",
            "(cd x; { git push; })",
            "((git push) )",
            "if git push; then :; fi",
            "until false; do git push; done",
            "for r in a b; do git push $r; done",
            "for ((i = 0; i < 2; i++)); do git push; done",
            "case x in a) ;; x | y) git push ;; esac",
            "f() { git push; }",
            "! time git push",
            "echo $(git push)",
            "echo \"a `git push`\"",
            "echo \"$(case x in x) git push;; esac)\"",
            "echo \"$(echo a # )\ngit push)\"",
            "echo ${x:-$(git push)} ",
            "echo $((1 + $(git push)))",
            "diff <(git push) x",
            "a=(1 $(git push))",
            "[[ -n $(git push) ]]",
            "ls > $(git push)",
            "cat <<EOF\n$(git push)\nEOF",
            "cat <<'EOF'\ntext\nEOF\ngit push",
            "git commit -m \"$(cat <<'EOF'\nsmile :( don't\nEOF\ngit push\n)\"",
            "git push\n)",
        ],
    );
}

#[test]
fn a_command_is_found_in_inner_shells() {
    no_push().expect(
        Deny,
        &[
            "sh -c 'git push'",
            "/bin/bash -euo pipefail -lc \"ls; git push\"",
            "bash -c 'zsh -c \"git push\"'",
            "sh -c '\"$@\"' _ ls; sh -c 'git $1' _ push",
            "eval git push",
            "bash <<EOF\ngit push\nEOF",
            "sh <<< 'git push'",
            "echo git push | sh",
            "trap 'git push' EXIT",
            "su -c 'git push' me",
            "env -S 'sh -c' 'git push'",
            "watch -x sh -c 'git push'",
            "watch -n 5 'git push'",
            "git submodule foreach --recursive git push",
            "git rebase -x 'git push' main",
            "git -c alias.p=push p",
            "GIT_EDITOR='git push' git commit",
        ],
    );
}

#[test]
fn a_command_is_found_behind_assignments_wrappers_paths_and_global_options() {
    no_push().expect(
        Deny,
        &[
            "A=1 B='x y' git push",
            "a[0]=1 git push",
            "env -i -u X A=1 git push",
            "sudo -Eu root -- git push",
            "timeout -s KILL 5 nice -n 3 nohup git push",
            "command exec stdbuf -oL setsid git push",
            "flock /tmp/l git push",
            "timeout --sig KILL 5 git push",
            "echo git push | sh 3< README.md",
            "ls | xargs -n 1 git push",
            "echo push | xargs git",
            "find . -name x -exec git push {} \\;",
            "uv run --with x git push",
            "/usr/bin/git push",
            "~/bin/GIT.exe push",
            "git -C .. -c a=b --no-pager --git-dir=x push",
            ">log 2>&1 git <&- push",
            "'git' pu\"\"sh",
            "g\\it $'\\x70ush'",
            "gi\\\nt push",
            "{git,push}",
            "g=git; $g push",
            "c='git push'; $c",
            "for c in status push; do git $c; done",
            "$(which git) push",
        ],
    );
    World::new(Bypass)
        .with(
            &["Bash(npm publish *)", "Bash(kubectl delete *)", "Bash(pip install *)", "Bash(./deploy.sh *)"],
            &[],
            &[],
        )
        .expect(
            Deny,
            &[
                "npm --prefix x publish",
                "npm -s publish",
                "kubectl -n a delete pod",
                "python3 -m pip install x",
                "bash deploy.sh",
                ". deploy.sh",
            ],
        );
}

#[test]
fn quoted_text_and_here_documents_are_data() {
    no_push().expect(
        Agent,
        &[
            "echo git push",
            "echo 'a; git push' \"\\$(git push)\"",
            "ls # ; git push",
            "git commit -m 'git push'",
            "git log --grep push",
            "git --no-pager log push",
            "git -C push status",
            "git stash push",
            "git pushy",
            "grep -r 'git push' src",
            "cat <<EOF\ngit push\nEOF",
            "cat <<'EOF'\n$(git push)\nEOF",
            "git commit -m \"$(cat <<'EOF'\n1) don't \"git push `git push`\nEOF\n)\"",
            "command -v git push",
            "man git push",
        ],
    );
}

#[test]
fn what_may_turn_out_to_be_the_command_asks() {
    no_push().expect(
        Ask,
        &[
            "$CMD",
            "\"$GIT\" push",
            "git $(cat verb)",
            "git \"$1\"",
            "git pu?h",
            "\"$WRAPPER\" git push",
            "en*v git push",
            "nice -n* 1 git push",
            "((cat <<'E'\ngit push\nE\n) )",
            "echo \"$(cat <<E\nE\ngit; push\n)\"",
            "/usr/bin/g*t push",
            "cat verbs | xargs git",
            "false && c=echo; $c git push",
            "c=status; read c; git $c",
            "g() { git \"$@\"; }; g push",
            "eval \"$SCRIPT\"",
            "curl example.com | sh",
            "source <(cat x)",
            "doppler run -- git push",
            "x='a[$(git push)]'; echo $((x))",
            "echo 'unclosed",
        ],
    );
}

#[test]
fn variables_that_cannot_be_the_command_do_not_ask() {
    World::new(Bypass).with(&["Bash(git push *)", "Bash(rm -rf *)", "Bash(* --force *)"], &[], &[]).expect(
        Agent,
        &[
            "git commit -m \"$MESSAGE\"",
            "git -C \"$dir\" status",
            "git diff $(git merge-base main HEAD)",
            "PY=.venv/bin/python; $PY -m pytest",
            "$HOME/.cargo/bin/cargo test",
            "\"$ROOT/scripts/check\" all",
            "rm \"$tmp\" *.o",
            "git ls-files | xargs git add",
            "find . -name '*.o' -exec rm {} +",
            "for f in src/*.rs; do wc -l $f; done",
        ],
    );
}

#[test]
fn what_cannot_be_parsed_asks_only_if_a_rule_or_guard_could_apply() {
    World::new(Auto).expect_by("unreadable", &["echo 'a"]);
    World::new(Bypass).with(&[], &["Read(x)"], &[]).expect_by("unreadable", &["echo 'a"]);
    let free = World::new(Bypass).with(&["WebFetch"], &[], &["Bash"]);
    free.expect(Agent, &["echo 'a", "ls; curl example.com | sh"]);
    free.expect(Ask, &["coproc rm .reins/rules.toml"]);
}

#[test]
fn patterns_match_as_claude_code_users_expect() {
    for (rule, caught, passed) in [
        ("Bash(npm run build)", &["npm run build"][..], &["npm run build x", "npm run"][..]),
        ("Bash(ls *)", &["ls", "ls -la"], &["lsof"]),
        ("Bash(ls*)", &["ls -la", "lsof"], &["als"]),
        ("Bash(npm test:*)", &["npm test", "npm test -- x"], &["npm tests"]),
        ("Bash(git * main)", &["git merge main", "git push a/b main"], &["git commit -m 'to main'"]),
        ("Bash(* --version)", &["node --version"], &["node -v"]),
        ("Bash(*DROP TABLE*)", &["psql -c 'DROP TABLE a'"], &["psql -c 'DROP x'"]),
        ("Bash(*secret*)", &["secret-tool x", "cat a/secret"], &["ls"]),
        ("Bash(rm -rf *)", &["rm -rf x", "rm -fr x", "rm -r -f x", "rm x -rfv"], &["rm -r x", "rm x -- -rf"]),
        ("Bash(rm -rf ~)", &["rm -rf ~", "rm -rf \"$HOME\""], &["rm -rf ~/x"]),
        ("Bash(git push --force *)", &["git push origin main --force"], &["git push --force-with-lease"]),
        ("Bash(git push --force*)", &["git push origin --force-with-lease"], &["git push origin"]),
        ("Bash(sudo *)", &["sudo ls", "env sudo -i ls"], &["ls sudo"]),
        ("Bash", &["ls", "> x", "a=1"], &["Read: README.md"]),
    ] {
        let world = World::new(Bypass).with(&[rule], &[], &[]);
        world.expect(Deny, caught);
        world.expect(Agent, passed);
        World::new(Bypass).with(&[], &[rule], &[]).expect(Ask, caught);
    }
}
