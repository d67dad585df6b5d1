//! Rules see through git's aliases, wherever they are defined.

use std::{
    cell::Cell,
    path::{Path, PathBuf},
    process::Command,
};

use reins_gate::{Context, Disk, Entry, Files, Search, judge, propose_rules};
use reins_types::{
    PermissionMode,
    rules::Decision::{Agent, Allow, Ask, Deny},
};

use crate::{
    generate::{mutate, rounds, seeded},
    world::{World, call},
};

const ALIASES: &str = r#"[alias]
    p = push
    again = P origin
    quoted = 'pu'"sh" ; a comment
    optioned = -c color.ui=never push
    sh = !git push
    fn = "!f() { git fetch && git push \"$@\"; }; f"
    long = !true && \
        git again
    g = !git
    first = "!git \"$1\" #"
    st = status -s
    lg = "!f() { git log --oneline $1 | head; }; f"
    d = diff
    token = !cat secrets/token
    status = push
    loop = pool
    pool = loop
    # hidden = push
"#;

fn world() -> World {
    let mut world =
        World::new(PermissionMode::Auto).with(&["Bash(git push *)", "Read(./secrets/**)"], &[], &[]);
    world.variables.insert("GIT_CONFIG_NOSYSTEM".into(), "1".into());
    world.write("../.gitconfig", ALIASES);
    world
}

#[test]
fn a_deny_rule_follows_chains_and_shell_aliases() {
    let world = world();
    let aliases =
        ["p", "P", "again main", "quoted", "optioned", "sh", "fn", "long", "g push", "g g p", "first push"];
    aliases.iter().for_each(|alias| world.expect(Deny, &[&format!("git {alias}")]));
    world.expect(Deny, &["sudo git -C src p $REMOTE", "sh -c 'git p'", "cd src && git token"]);
    world
        .expect(Agent, &["git st", "git lg $X *.rs", "git status", "git loop", "git hidden", "git lfs pull"]);
    world.expect(Ask, &["git d .env", "git g $VERB"]);
    let sentence = world.check("git again").sentence();
    assert!(sentence.ends_with("through the git alias `again`, then the git alias `P`."), "{sentence}");
    world.with(&[], &["Bash(git push *)"], &["Bash(git p *)"]).expect(Ask, &["git p", "git fn"]);
}

#[test]
fn the_command_itself_can_define_the_alias() {
    let world = world();
    world.write("more", "[alias]\nx = push");
    world.expect(
        Deny,
        &[
            "git -c alias.x=push x",
            "git -c Alias.X='!git y' -c alias.y=push x",
            "V=push git --config-env=alias.x=V x",
            "git -c include.path=$PWD/more x",
            "GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=alias.x GIT_CONFIG_VALUE_0=push git x",
            r#"GIT_CONFIG_PARAMETERS="'a.b'='c' 'alias.x'='push'" git x"#,
            "export GIT_CONFIG_GLOBAL=$PWD/more; git x",
            "GIT_CONFIG_GLOBAL=/dev/null git st; git p",
            "git config --global alias.x push && git x",
            "git config set alias.x '!git push'; git x",
        ],
    );
    world.expect(Ask, &[r#"git -c "alias.x=$Y" x"#]);
    world.expect(Agent, &["git -c alias.p=status p", "git -c alias.log=push log", "git config alias.x push"]);
}

#[test]
fn every_scope_and_include_is_read_as_git_reads_it() {
    const PUSH: &str = "[alias]\nx = push\n";
    let include = |condition: &str| format!("[includeIf \"{condition}\"]\npath = inc");
    let cases = [
        ("../.config/git/config", PUSH.to_owned(), Deny),
        ("../system", PUSH.into(), Deny),
        (".git/config", PUSH.into(), Deny),
        ("../.gitconfig", "\u{feff}[ALIAS] X = pu\\\r\nsh\r\n".into(), Deny),
        ("../.gitconfig", format!("{PUSH}x = status"), Agent),
        ("../.gitconfig", "[include]\npath = ~/inc".into(), Deny),
        ("../.gitconfig", "[include]\npath = inc\n[alias]\nx = status".into(), Agent),
        ("../.gitconfig", include("gitdir:~/app/"), Deny),
        ("../.gitconfig", include("gitdir:./a*/.git"), Deny),
        ("../.gitconfig", include("gitdir/i:APP/"), Deny),
        ("../.gitconfig", include("gitdir:~/work/"), Agent),
        ("../.gitconfig", include("onbranch:topic/"), Deny),
        ("../.gitconfig", include("onbranch:main"), Agent),
    ];
    for (file, text, decision) in cases {
        let mut world = World::new(PermissionMode::Auto).with(&["Bash(git push *)"], &[], &[]);
        world.git("init -q -b topic/a");
        world.variables.insert("GIT_CONFIG_SYSTEM".into(), world.home.join("system").display().to_string());
        world.write("../inc", PUSH);
        world.write(file, &text);
        assert_eq!(world.check("git x").decision, decision, "{file}: {text}");
        assert_eq!(real_alias(&world).as_deref() == Some("push"), decision == Deny, "git on {file}: {text}");
    }
}

#[test]
fn an_alias_belongs_to_the_repository_that_git_runs_in() {
    let world = world();
    for step in
        ["init -q", "commit -q --allow-empty -m a", "worktree add -q ../linked", "config alias.x push"]
    {
        world.git(step);
    }
    world.write("../app/.git/worktrees/linked/config.worktree", "[alias]\ny = push");
    world.expect(Deny, &["git -C ../linked x", "cd ../linked; git y", "cd; git --git-dir app/.git x"]);
    world.expect(Agent, &["git -C ../notes x", "git y"]);
}

#[test]
fn an_alias_never_widens_an_allow_rule() {
    let world = world().with(&[], &[], &["Bash(git status *)", "Bash(git lg *)"]);
    world.expect(Agent, &["git st"]);
    world.expect(Allow, &["git lg main", "git status"]);
    assert_eq!(propose_rules(&call("git fn"), &world.context()), ["Bash(git fn)"]);
    let world = world.with(&[], &[], &["Bash(git *)"]);
    world.expect(Allow, &["git st", "git sh"]);
    world.expect(Agent, &["git token", "git optioned"]);
}

#[test]
fn a_configuration_past_the_limits_asks() {
    let world = world();
    world.write("../.gitconfig", &"[include]\npath = .gitconfig\n".repeat(9));
    world.expect_by("too large", &["git x"]);
    world.write("../.gitconfig", &"\n".repeat(2 << 20));
    world.expect_by("too large", &["git x"]);
    world.expect(Agent, &["git status"]);
}

struct Counted(Cell<usize>);

impl Files for Counted {
    fn entry(&self, path: &Path) -> Option<Entry> {
        self.0.set(self.0.get() + 1);
        Disk.entry(path)
    }
    fn names(&self, folder: &Path, _: usize) -> Vec<String> {
        panic!("listed {folder:?}")
    }
    fn searched(&self, folder: &Path, _: &Path, _: &Search, _: &mut usize) -> Vec<PathBuf> {
        panic!("searched {folder:?}")
    }
    fn bytes(&self, file: &Path, _: u64) -> Option<Vec<u8>> {
        panic!("read {file:?}")
    }
}

#[test]
fn everyday_commands_read_no_file() {
    let looks = |world: &World, command| {
        let files = Counted(Cell::new(0));
        judge(&call(command), &[&world.rules], &world.grants, &Context { files: &files, ..world.context() });
        files.0.get()
    };
    let mut world = world();
    assert_eq!(looks(&world, "git status"), 0);
    let plain = looks(&world, "ls");
    world.aliases.insert("ls".into(), "ls --color".into());
    assert_eq!(looks(&world, "ls"), plain);
    looks(&world.with(&[], &[], &[]), "npm test");
}

/// What the real git has for the alias `x`.
fn real_alias(world: &World) -> Option<String> {
    let mut git = Command::new("git");
    git.env_clear()
        .env("PATH", std::env::var_os("PATH").unwrap())
        .env("HOME", &world.home)
        .envs(&world.variables);
    let output = git.args(["config", "alias.x"]).current_dir(&world.cwd).output().unwrap();
    output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim_end_matches('\n').into())
}

#[test]
fn a_mangled_configuration_is_denied_whenever_git_would_push() {
    let (world, mut rng, mut pushes) = (world(), seeded(), 0);
    let text = "[a \"b\\\"]\"]\nk = \"v ; w\" # c\n[alias]\ny = !a \\\n b\n; x = log\n\tx = \"pu\"sh # d\n[c]\nx = log\nflag\n";
    for _ in 0..rounds(600) {
        let text = mutate(&mut rng, text);
        world.write("../.gitconfig", &text);
        let denied = world.check("git x; git y").decision == Deny;
        if let Some(value) = real_alias(&world).filter(|value| value.chars().all(char::is_alphanumeric)) {
            assert_eq!(denied, value == "push", "{text:?}");
            pushes += usize::from(denied);
        }
    }
    assert!(pushes > 50);
}
