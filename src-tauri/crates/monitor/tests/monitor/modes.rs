//! The modes of an agent that has none of its own.

use reins_gate::Operation;
use reins_monitor::{Answer, Duty, Outcome, ToMonitor};
use reins_types::PermissionMode::{AcceptEdits, Ask, Bypass};

use crate::world::{World, deny};

#[tokio::test]
async fn in_ask_only_commands_that_read_run_unasked() {
    let world = World::new(Duty::Mode, Ask).rules(&["Read(vault/**)"], &[], &["Bash(touch ok)"]);
    world.write("vault/key", "");
    let mut session = world.start().await;
    for command in [
        "ls -la | head -3",
        "git status && git log --oneline",
        "grep -r TOKEN . 2> /dev/null; true",
        "touch ok",
    ] {
        assert!(session.run(command).await.ends_with("[0]"), "{command}");
    }
    assert_eq!(session.logged(Outcome::Passed).len(), 4);
    for command in [
        "touch x",
        "ls > x",
        "sed -i d a.txt",
        "find . -delete",
        "uniq a.txt x",
        "$(echo touch) x",
        "git commit -am x",
    ] {
        let (_, output) = session.asked(&["run", command], deny()).await;
        assert!(output.contains("Not now."), "{command}: {output}");
    }
    assert!(!world.path("x").exists() && world.read("a.txt").unwrap().contains("TOKEN"));
    assert_eq!(
        session.asked(&["run", "rm a.txt"], deny()).await.1,
        "The agent tried `rm a.txt`. Not now.\n[126]"
    );

    let command = "mkdir b && touch b/1 b/2 && git add b && git commit -qm two";
    let (attempt, output) = session.asked(&["run", command], Answer::Allow).await;
    assert_eq!((attempt.call, output.as_str()), (Operation::Command { command: command.into() }, "[0]"));
}

#[tokio::test]
async fn in_ask_each_edit_is_one_request() {
    let world = World::new(Duty::Mode, Ask);
    let mut session = world.start().await;
    let edit = Operation::Edit { paths: vec![world.path("a.txt").display().to_string()] };
    for (tool, text) in [("write", "1"), ("write", "2"), ("replace", "3"), ("replace", "4")] {
        let (attempt, result) = session.asked(&[tool, "a.txt", text], Answer::Allow).await;
        assert_eq!(
            (&attempt.call, result.as_str(), world.read("a.txt").unwrap().as_str()),
            (&edit, "done", text)
        );
    }
    assert_eq!(session.asked(&["write", "new/deep/b.txt", "b"], Answer::Allow).await.1, "done");
    assert_eq!(session.asked(&["write", "new/c.txt", "c"], deny()).await.1, "EACCES");
    assert_eq!(session.asked(&["replace", "d.txt", "d"], deny()).await.1, "EACCES");
    assert_eq!(world.shell("git status -s -uall"), " M a.txt\n?? .env\n?? new/deep/b.txt\n");
    assert!(session.asked(&["exec", "rm", "a.txt"], deny()).await.1.ends_with("[1]"));
    assert_eq!(session.asked(&["exec", "git", "commit", "-am", "x"], deny()).await.1, "EACCES");
}

#[tokio::test]
async fn accept_edits_frees_the_workspace_but_not_what_is_guarded() {
    let world = World::new(Duty::Mode, AcceptEdits);
    let mut session = world.start().await;
    for free in ["src/b.txt", "../home/.agent.json", "../home/.cache/x/y", "/dev/null"] {
        assert_eq!(session.tool(&["write", free, ""]).await, "done", "{free}");
    }
    for (path, why) in [
        ("../out", "mode"),
        ("../home/.bashrc", "mode"),
        (".git/hooks/pre-commit", "git guard"),
        (".mcp.json", "agent config guard"),
        (".env", "secrets guard"),
    ] {
        let (attempt, result) = session.asked(&["replace", path, ""], deny()).await;
        assert_eq!((attempt.by.label(), result.as_str()), (why, "EACCES"));
    }
    session.asked(&["run", "touch x"], deny()).await;
}

#[tokio::test]
async fn the_mode_changes_while_the_agent_runs() {
    let mut world = World::new(Duty::Mode, Bypass);
    let mut session = world.start().await;
    assert_eq!(session.run("touch ../x").await, "[0]");
    assert_eq!(session.tool(&["write", "../y", ""]).await, "done");
    world.policy.mode = Ask;
    session.send(ToMonitor::Policy(world.policy.clone().into())).await;
    session.asked(&["run", "touch ../z"], deny()).await;
}

#[tokio::test]
async fn an_agent_that_asks_by_itself_meets_only_rules_and_guards() {
    let world = World::new(Duty::Guards, Ask).rules(&["Bash(git push *)"], &[], &[]);
    let mut session = world.start().await;
    assert_eq!(session.run("touch x; $(echo touch) y").await, "[0]");
    assert_eq!(session.tool(&["replace", "a.txt", ""]).await, "done");
    assert_eq!(session.asked(&["run", "echo > .git/hooks/x"], deny()).await.0.by.label(), "git guard");
    let output = session.run("touch z; git push").await;
    assert!(output.contains("Denied by Reins") && !world.path("z").exists(), "{output}");
}
