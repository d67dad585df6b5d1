//! Rules see through the user's shell aliases.

use reins_gate::propose_rules;
use reins_types::{
    PermissionMode,
    rules::Decision::{Agent, Allow, Ask, Deny},
};

use crate::{
    generate::{command, mutate, rounds, seeded},
    world::{World, call},
};

fn world(aliases: &[(&str, &str)]) -> World {
    let mut world = World::new(PermissionMode::Auto);
    world.aliases = aliases.iter().map(|(name, value)| (name.to_string(), value.to_string())).collect();
    ["ls", "cat", "make"].iter().for_each(|program| world.write(&format!("../bin/{program}"), ""));
    world.variables.insert("PATH".into(), world.home.join("bin").display().to_string());
    world
}

#[test]
fn deny_and_ask_rules_follow_an_alias_where_the_shell_expands_it() {
    let world = world(&[
        ("g", "git"),
        ("gp", "g push"),
        ("crlf", "git push\r"),
        ("ship", "make && gp"),
        ("sudo", "sudo "),
        ("a", "b"),
        ("b", "a"),
        ("down", "cd secrets"),
        ("python", "python3"),
        ("show", "cat"),
        ("pub", "npm publish"),
    ])
    .with(
        &["Bash(git push *)", "Bash(python3 *)", "Read(./secrets/token)"],
        &["Bash(npm publish *)"],
        &[],
    );
    world.write("../.gitconfig", "[alias]\np = push");
    world.expect(Deny, &["gp", "g push", "g p", "crlf", "ship main", "A=1 gp $X", "sudo gp", "echo $(gp)"]);
    world.expect(Deny, &["eval gp", "bash -ic gp", "true | gp", "down; cat token", "python x.py"]);
    world.expect(Ask, &["pub", "g $VERB", "show .env"]);
    world.expect(
        Agent,
        &["\\gp", "'gp'", "echo gp", "command gp", "env gp", "sh -c gp", "a", "g log $X *.md"],
    );
    let sentence = world.check("ship").sentence();
    assert!(sentence.contains("through the shell alias `ship`, then the shell alias `gp`"), "{sentence}");
}

#[test]
fn everyday_aliases_change_nothing() {
    let calls =
        ["ls", "ls -l $D", "ls .git", "grep -n a README.md", "rm a", "cat .env", "python -m pytest", "ll"];
    let allow = ["ls", "ls .git", "grep -n *", "rm a", "cat .env", "python -m pytest *", "ll *"];
    let allow = allow.map(|command| format!("Bash({command})"));
    let ruled = |world: World| world.with(&["Bash(git push *)"], &[], &allow.each_ref().map(String::as_str));
    let plain = ruled(world(&[]));
    for ls in ["ls --color", "ls -G -h", "eza --icons"] {
        let aliased = ruled(world(&[
            ("ls", ls),
            ("ll", "ls -l | less"),
            ("grep", "grep --color=auto --exclude-dir={.git,.hg}"),
            ("rm", "nocorrect rm -i"),
            ("cat", "bat --paging=never"),
            ("python", "python3"),
        ]));
        for call in calls {
            assert_eq!(aliased.check(call).decision, plain.check(call).decision, "{call} with {ls}");
        }
    }
    plain.expect(Allow, &["ls", "ll", "cat .env"]);
}

#[test]
fn an_alias_that_could_do_more_ends_an_allow_rules_match() {
    let allow = ["Bash(ls *)", "Bash(make test)", "Bash(git status *)"];
    for more in ["rm -rf x; ls", "ls > out", "PATH=. ls", "sudo ls"] {
        let world = world(&[("ls", more)]).with(&[], &[], &allow);
        world.expect(Agent, &["ls src"]);
        world.expect(Allow, &["\\ls src"]);
    }
    let world = world(&[("gs", "git status"), ("cd", "ls"), ("make", "make deploy")]).with(&[], &[], &allow);
    world.expect(Agent, &["gs", "cd src", "make test"]);
    assert_eq!(
        propose_rules(&call("make test"), &world.context()),
        ["Bash(make test)", "Bash(make deploy test)"]
    );
}

#[test]
fn no_alias_makes_a_verdict_looser() {
    let mut world = world(&[]).with(&["Bash(git push *)"], &[], &["Bash(echo *)", "Bash(true)"]);
    let mut rng = seeded();
    for _ in 0..rounds(800) {
        let (text, value) = (command(&mut rng), command(&mut rng));
        world.aliases.clear();
        let before = world.check(&text).decision;
        for name in ["echo", "git", "true", "env"] {
            world.aliases.insert(name.into(), mutate(&mut rng, &value));
        }
        let strictness = |decision| [Allow, Agent, Ask, Deny].iter().position(|it| *it == decision);
        let after = world.check(&text).decision;
        // Past a limit the rest of a command is not read, and it asks.
        assert!(
            strictness(after) >= strictness(before).min(strictness(Ask)),
            "{text:?} with {:?}",
            world.aliases
        );
    }
}
