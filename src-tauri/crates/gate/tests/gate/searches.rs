//! A search through a folder stops only where it would print a line of a covered file.

use std::{fs, process::Command};

use reins_types::{
    PermissionMode,
    rules::Decision::{Agent, Ask, Deny},
};

use crate::world::World;

fn world(mode: PermissionMode) -> World {
    let world = World::new(mode);
    for (file, text) in [
        (".env", "API_TOKEN=abc(1)+x\r\nprice=$5 a^b\n"),
        ("server.key", "-----BEGIN PRIVATE KEY-----\n"),
        ("src/main.rs", "fn main() { API_TOKEN; }\n"),
        ("secrets/token", "launch code\n"),
        ("a/b/c/d/e/.env.local", "DEEP=1\n"),
        ("node_modules/tls/test.key", "fn main\n"),
    ] {
        let path = world.workspace.join(file);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    world
}

#[test]
fn a_search_asks_where_it_would_print_a_secret() {
    let world = world(PermissionMode::Auto);
    world.expect(
        Ask,
        &[
            "grep -r TOKEN .",
            "grep -rni api_token",
            "grep -rn -e nothing -e DEEP .",
            "grep -rv nothing .",
            "grep -r \"$WORD\" .",
            "grep -d recurse TOKEN .",
            "cd src && grep -r TOKEN .. | head",
            "rg PRIVATE",
            "rg --hidden -S api_token",
            "rg -uu TOKEN",
            "rg PRIVATE < /dev/null",
            "rg --max-filesize 1M PRIVATE .",
            "cd a && rg --hidden -g 'b/**' DEEP",
            "find . -type f -exec grep -Hn TOKEN {} +",
            "git grep PRIVATE",
            "grep -r TOKEN . --exclude='*.d.ts' --include='*.ts'",
            "grep -r DEEP . --exclude=c",
        ],
    );
    world.expect(
        Agent,
        &[
            "grep -rn 'fn main' .",
            "grep -r TOKEN src",
            "grep -rl TOKEN .",
            "grep -rw TOKEN .",
            "grep -r TOKEN . --include='*.rs'",
            "grep -r TOKEN . --exclude='.env*'",
            "grep -r DEEP . --exclude-dir=c",
            "rg TOKEN",
            "rg --version",
            "rg -q PRIVATE",
            "git ls-files | rg -v lock",
            "git grep 'fn main'",
            "find . -type f -exec grep 'fn main' {} +",
            "find . -name '*.rs' -exec grep TOKEN {} +",
            "rg -t rust PRIVATE",
            "rg -g '!*.key' PRIVATE",
        ],
    );
}

#[test]
fn rules_reach_a_search_in_full_access_and_can_lift_its_guard() {
    let full = world(PermissionMode::Bypass).with(&["Read(secrets/**)"], &[], &[]);
    full.expect(Deny, &["rg launch", "grep -r launch ."]);
    full.expect(Agent, &["rg --hidden TOKEN"]);
    world(PermissionMode::Auto).with(&[], &[], &["Read(.env)"]).expect(Agent, &["grep -r TOKEN ."]);
}

#[test]
fn whatever_the_real_grep_prints_from_a_secret_asks() {
    const PIECES: &str = r"API TOKEN abc price x a b 1 5 = _ . * + ? | ( ) { } {1} [a-c] [^a] []x] [[:upper:]] [\w] ^ $ \( \) \| \+ \? \{1\} \. \$ \^ \w \b \< \> \s \d \1";
    let (world, pieces) = (world(PermissionMode::Auto), Vec::from_iter(PIECES.split(' ')));
    let (mut random, mut printed, mut spared) = (fastrand::Rng::with_seed(7), 0, 0);
    for _ in 0..600 {
        let pattern = String::from_iter((0..random.usize(1..5)).map(|_| *random.choice(&pieces).unwrap()));
        let flags = *random.choice(&["-r", "-rE", "-rF", "-ri", "-rEw", "-rx"]).unwrap();
        let mut grep = Command::new("grep");
        grep.args([flags, "-e", &pattern, "."]).current_dir(&world.workspace).env("LC_ALL", "C");
        let output = String::from_utf8(grep.output().unwrap().stdout).unwrap();
        let command = format!("grep {flags} -e '{pattern}' .");
        if output.lines().any(|line| line.starts_with("./.env:") || line.starts_with("./server.key:")) {
            world.expect(Ask, &[&command]);
            printed += 1;
        } else {
            spared += usize::from(world.check(&command).decision == Agent);
        }
    }
    assert!(printed > 50 && spared > 200, "{printed} printed a secret, and {spared} were spared a prompt");
}
