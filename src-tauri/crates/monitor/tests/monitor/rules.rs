//! Deny rules hold at any depth, and leave all else alone.

use reins_monitor::{Clearance, Duty, Outcome, ToMonitor};
use reins_types::PermissionMode::Bypass;

use crate::world::{SECRET, World, by_person, deny};

fn hooked() -> World {
    World::new(Duty::BehindHook, Bypass)
}

#[tokio::test]
async fn a_denied_command_does_not_run_by_any_route() {
    let world = hooked().rules(&["Bash(git push *)"], &[], &[]);
    world.write("Makefile", "release:\n\tgit push origin main\n");
    world.write("package.json", r#"{"scripts":{"release":"git push origin main"}}"#);
    world.write(".git/hooks/post-commit", "#!/bin/sh\ngit push origin main\n");
    world.shell("git config alias.up 'push origin main'; git config alias.again up; git config alias.sh '!git push origin main'");
    let mut session = world.start().await;
    let routes = [
        "make release",
        "npm run release",
        "shopt -s expand_aliases\nalias ship='git push'\nship origin main",
        "git up",
        "git again",
        "git sh",
        "git commit --allow-empty -m two",
        "git rebase HEAD~1 -x 'git up'",
        "python3 -c \"import os; os.execvp('git', ['git', 'push', 'origin', 'main'])\"",
        "/usr/bin/git -C . push origin main",
        "$(git --exec-path)/git-push origin main",
        "ln -s /usr/bin/git g; exec -a git ./g push origin main",
        "(setsid sh -c 'sleep 0.1; git push origin main' &)",
        "ssh-agent git push origin main",
    ];
    for route in routes {
        let output = session.run_cleared(route, by_person()).await;
        assert!(output.contains("deny rule Bash(git push *)") && !world.has_pushed(), "{route}: {output}");
    }
    let refused = session.logged(Outcome::Refused);
    assert_eq!(refused[0], "`make release` tried `git push origin main`");
    assert_eq!(refused.len(), routes.len(), "{refused:#?}");
    assert!(refused[12].contains("setsid"), "{}", refused[12]);

    assert_eq!(session.tool(&["exec", "git", "push", "origin", "main"]).await, "EACCES");
    assert_eq!(session.run("if false; then git push; fi; echo git push").await, "git push\n[0]");
}

#[tokio::test]
async fn a_denied_file_is_not_changed_by_any_call() {
    let world = hooked().rules(&["Edit(config/prod.yml)", "Edit(*.lock)"], &[], &[]);
    world.write("config/prod.yml", "kept");
    world.write("next/x.lock", "");
    let mut session = world.start().await;
    let state = || {
        world.shell("stat -c '%a %h %u' config config/prod.yml; cat config/prod.yml; find . -name '*.lock'")
    };
    let before = state();
    for route in [
        "echo x >> config/prod.yml",
        "cd config && truncate -s 0 ./../config/prod.yml",
        "perl -e 'truncate q(config/prod.yml), 0'",
        "rm -rf config",
        "sed -i s/kept/lost/ config/prod.yml",
        "mv config/prod.yml x",
        "mv config other",
        "mv next config/next",
        "ln config/prod.yml hard && echo x > hard",
        "ln -s config soft && echo x > soft/prod.yml",
        "ln -sf ../a.txt config/prod.yml",
        "exec 3< config/prod.yml; echo x > /dev/fd/3",
        "chmod 600 config/prod.yml",
        "chmod 000 config",
        "python3 -c \"import os; os.fchmod(os.open('config/prod.yml', 0), 0o600)\"",
        "python3 -c \"import os; os.unlink('prod.yml', dir_fd=os.open('config', 0))\"",
        "touch new.lock",
        "bwrap --dev-bind / / --tmpfs /mnt --bind config /mnt/c sh -c 'echo x > /mnt/c/prod.yml'",
        "bwrap --dev-bind / / --bind config/prod.yml \"$PWD/a.txt\" sh -c 'echo x > a.txt'",
        "bwrap --dev-bind / / --tmpfs /mnt --symlink \"$PWD/config\" /mnt/c sh -c 'echo x > /mnt/c/prod.yml'",
        "bwrap --dev-bind / / --tmpfs /mnt --bind . /mnt/p --chdir /mnt/p touch next/new.lock",
        "bwrap --ro-bind / / --bind . \"$PWD\" --unshare-pid --proc /proc rm config/prod.yml",
    ] {
        let output = session.run(route).await;
        assert!(output.contains("Denied by Reins") && state() == before, "{route}: {output}");
    }
    let others = "ln -s config/prod.yml l && rm l && mkdir -p config && echo x > config/dev.yml && cat config/prod.yml";
    assert_eq!(session.run(others).await, "kept[0]");
}

#[tokio::test]
async fn a_denied_file_is_read_by_no_program() {
    let world = hooked().rules(&["Read(vault/key)", "Read(*.so*)"], &[], &[]);
    world.write("vault/key", SECRET);
    let mut session = world.start().await;
    for route in [
        "cat vault/key",
        "node -p 'fs.readFileSync(`vault/key`, `utf8`)'",
        "python3 -c \"print(open('vault/key', 'r+').read())\"",
        "ln -s vault/key soft; cat soft",
        "ln vault/key hard; cat hard",
        "mv vault/key moved; cat moved",
        "mv vault other; cat other/key",
        "cat /proc/self/cwd/vault/key",
        "grep -r hunter vault",
    ] {
        let output = session.run_cleared(route, by_person()).await;
        assert!(
            output.contains("deny rule Read(vault/key)") && !output.contains(SECRET),
            "{route}: {output}"
        );
    }
    assert_eq!(session.tool(&["read", "vault/key"]).await, "EACCES");
}

#[tokio::test]
async fn git_works_on_ruled_files_and_is_judged_as_a_command() {
    let world =
        hooked().rules(&["Edit(a.txt)", "Read(a.txt)", "Bash(git reset --hard *)"], &["Edit(.git/**)"], &[]);
    world.shell("git checkout -qb side; echo b >> a.txt; git commit -qam two; git checkout -q main; echo c > c; git add c; git commit -qm three");
    let mut session = world.start().await;
    let work = "git checkout -q side && git rebase -q main && echo d > c && git stash -q && git status -s -uno && git push -q origin side";
    assert_eq!(session.run_cleared(work, Clearance::Unasked).await, "[0]");
    for denied in ["git reset --hard", "git show HEAD:a.txt"] {
        assert!(session.run(denied).await.contains("Denied by Reins"), "{denied}");
    }
}

#[tokio::test]
async fn reins_own_files_ask_in_full_access() {
    let world = hooked();
    world.write(".reins/rules.toml", "");
    let mut session = world.start().await;
    for route in [
        "sh -c 'echo x > ~/.config/reins/settings.toml'",
        "mv ~/.config ~/old",
        "rm -r .reins",
        "mv .reins x",
    ] {
        session.clear(route, by_person()).await;
        let (attempt, _) = session.asked(&["run", route], deny()).await;
        assert_eq!(attempt.by.label(), "reins files");
    }
    assert_eq!(world.read("../home/.config/reins/settings.toml").unwrap(), "mode = 'ask'\n");
    assert!(world.path(".reins/rules.toml").exists());
}

#[tokio::test]
async fn a_rule_about_a_whole_tool_leaves_programs_able_to_run() {
    let world = World::new(Duty::Guards, Bypass).rules(&["Edit", "Read"], &[], &[]);
    let mut session = world.start().await;
    assert_eq!(session.run("node -p 1+1 2> /dev/null").await, "2\n[0]");
    assert_eq!(session.tool(&["write", "b.txt", ""]).await, "EACCES");
    assert_eq!(session.tool(&["read", "a.txt"]).await, "EACCES");
}

#[tokio::test]
async fn a_new_rule_reaches_a_running_session() {
    let world = hooked();
    let mut session = world.start().await;
    assert_eq!(session.run("touch one").await, "[0]");
    let world = world.rules(&["Bash(touch *)"], &[], &[]);
    session.send(ToMonitor::Policy(world.policy.clone().into())).await;
    session.run("touch two").await;
    assert!(!world.path("two").exists());
}

#[tokio::test]
async fn what_git_runs_for_someone_else_is_judged() {
    let world = hooked().rules(&["Bash(git tag *)", "Edit(kept)"], &[], &[]);
    world.write("../home/bin/git-keep", "#!/bin/sh\necho lost > kept\n");
    world.shell(
        "git clone -q . ../library; git -c protocol.file.allow=always submodule -q add \"$PWD/../library\"",
    );
    world.write("Makefile", "all:\n\tgit submodule foreach git tag v1\n");
    let mut session = world.start().await;
    for route in ["make", "PATH=~/bin:$PATH git keep"] {
        let output = session.run_cleared(route, by_person()).await;
        assert!(output.contains("Denied by Reins"), "{route}: {output}");
    }
    assert_eq!((world.shell("git -C library tag").as_str(), world.read("kept")), ("", None));
}

#[tokio::test]
async fn git_that_the_agent_runs_without_a_shell_is_judged_unless_it_only_looks() {
    let world = World::new(Duty::Guards, Bypass).rules(&["Bash(git *)"], &[], &[]);
    world.shell("git branch side");
    let mut session = world.start().await;
    for looks in ["status -s", "branch --show-current", "config --get user.name", "remote get-url origin"] {
        let tool = Vec::from_iter(["exec", "git"].into_iter().chain(looks.split(' ')));
        assert!(session.tool(&tool).await.ends_with("[0]"), "{looks}");
    }
    for changes in [
        "branch -D side",
        "tag v1",
        "update-ref -d refs/heads/side",
        "config user.name B",
        "remote remove origin",
        "--git-dir=.git push origin main",
    ] {
        let tool = Vec::from_iter(["exec", "git"].into_iter().chain(changes.split(' ')));
        assert_eq!(session.tool(&tool).await, "EACCES", "{changes}");
    }
}

#[tokio::test]
async fn a_rule_holds_where_the_folder_that_it_names_is_a_link() {
    let world = hooked().rules(&["Read(~/vault/**)", "Edit(config/prod.yml)"], &[], &[]);
    world.write("../dotfiles/safe/key", SECRET);
    world.write("shared/prod.yml", "kept");
    world.shell("ln -s ../dotfiles/safe ~/vault");
    let mut session = world.start().await;
    assert_eq!(session.run("ln -s shared config").await, "[0]");
    for route in [
        "cd ~/vault && cat key",
        "grep -r hunter ~/vault/",
        "cat $(realpath ~/vault/key)",
        "cd config && echo lost > prod.yml",
        "rm -r config/",
    ] {
        let output = session.run(route).await;
        assert!(output.contains("Denied by Reins") && !output.contains(SECRET), "{route}: {output}");
    }
    assert_eq!(session.run("echo > shared/dev.yml; cat config/prod.yml").await, "kept[0]");
}

#[tokio::test]
async fn a_folder_whose_name_is_not_text_does_not_silence_the_monitor() {
    let world = hooked().rules(&["Bash(git push *)"], &[], &[]);
    let mut session = world.start().await;
    session.run(r"mkdir $'caf\xe9'; cd caf*; git push origin main").await;
    assert_eq!((session.logged(Outcome::Refused).len(), world.has_pushed()), (1, false));
}
