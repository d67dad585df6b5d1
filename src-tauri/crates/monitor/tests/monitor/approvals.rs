//! One action is one question, and a call that waits holds up no other.

use reins_gate::Operation;
use reins_monitor::{Answer, Clearance, Duty, ToMonitor};
use reins_types::{
    PermissionMode::Bypass,
    rules::{Reason, RuleKind, RuleScope},
};

use crate::world::{Next, World, by_person, deny};

fn world() -> World {
    let world = World::new(Duty::BehindHook, Bypass).rules(&[], &["Bash(git push *)", "Edit(db/**)"], &[]);
    world.write("Makefile", "release:\n\t@./ship\n\t@echo shipped\n");
    world.write("ship", "#!/bin/sh\ntimeout 100 git push -q origin main\n");
    world.shell("mkdir db");
    world
}

#[tokio::test]
async fn a_script_waits_for_the_answer_while_others_run() {
    let world = world();
    let mut session = world.start().await;
    session.clear("make release", by_person()).await;
    session.begin(&["run", "make release"]).await;
    let (id, attempt) = session.request().await;
    assert_eq!(attempt.chain, ["make release", "./ship"]);
    assert_eq!(attempt.cwd, world.policy.workspace);
    assert_eq!(session.run("echo meanwhile").await, "meanwhile\n[0]");
    assert!(!world.has_pushed());
    session.send(ToMonitor::Answer { id, answer: Answer::Allow }).await;
    assert_eq!(session.result().await, "shipped\n[0]");
    assert!(world.has_pushed());
}

#[tokio::test]
async fn retries_and_parallel_tries_share_one_request() {
    let world = world();
    let mut session = world.start().await;
    let command = "for n in $(seq 50); do git push origin main & done; wait; python3 -c \"import os; os.execvp('git', 'git push origin main'.split())\"";
    let (_, output) = session.asked(&["run", command], deny()).await;
    assert!(output.contains("Not now.") && !world.has_pushed(), "{output}");
    // The next command is another action.
    session.asked(&["run", "git push origin main"], Answer::Allow).await;
    assert!(world.has_pushed());
}

#[tokio::test]
async fn a_card_covers_the_rules_that_it_showed_and_no_others() {
    let world = world();
    let mut session = world.start().await;
    let shown =
        vec![Reason::Rule { text: "Bash(git push *)".into(), kind: RuleKind::Ask, scope: RuleScope::User }];
    let command = "git push -q origin 'main' && touch db/1 db/2 db/3";
    session.clear(command, Clearance::Person { shown }).await;
    let wrapped = format!("true && eval '{}' < /dev/null", command.replace('\'', r"'\''"));
    let (attempt, output) = session.asked(&["run", &wrapped], Answer::Allow).await;
    assert_eq!((attempt.by.label(), output.as_str()), ("Edit(db/**)", "[0]"));
    session.send(ToMonitor::TurnEnded).await;
    assert_eq!(session.asked(&["run", &wrapped], deny()).await.0.by.label(), "Bash(git push *)");
}

#[tokio::test]
async fn an_edit_that_was_allowed_at_the_hook_is_not_asked_again() {
    let world = world();
    let mut session = world.start().await;
    let call = Operation::Edit { paths: vec!["db/new/a.sql".into()] };
    session.send(ToMonitor::Cleared { call, cwd: world.path(""), clearance: by_person() }).await;
    assert_eq!(session.tool(&["write", "db/new/a.sql", "1"]).await, "done");
    assert_eq!(session.tool(&["replace", "db/new/a.sql", "2"]).await, "done");
    assert_eq!(session.asked(&["write", "db/b.sql", ""], deny()).await.1, "EACCES");
}

#[tokio::test]
async fn a_rule_that_is_added_meanwhile_beats_the_answer() {
    let world = world();
    let mut session = world.start().await;
    session.begin(&["run", "./ship"]).await;
    let (id, _) = session.request().await;
    let world = world.rules(&["Bash(git push *)"], &[], &[]);
    session.send(ToMonitor::Policy(world.policy.clone().into())).await;
    session.send(ToMonitor::Answer { id, answer: Answer::Allow }).await;
    assert!(session.result().await.contains("Denied by Reins") && !world.has_pushed());
}

#[tokio::test]
async fn a_request_is_withdrawn_when_its_program_is_killed() {
    let world = world();
    let mut session = world.start().await;
    session.begin(&["run", "echo $$ > pid; exec git push"]).await;
    let (id, _) = session.request().await;
    world.shell("kill $(cat pid)");
    let both = [session.next().await, session.next().await];
    assert!(both.contains(&Next::Withdrawn(id)), "{both:?}");
}

#[tokio::test]
async fn without_the_host_what_would_ask_is_refused() {
    let world = world();
    let mut session = world.start().await;
    session.begin(&["run", "./ship"]).await;
    session.request().await;
    session.link = None;
    assert!(session.result().await.contains("Reins is not running"));
    assert!(session.run("./ship").await.contains("Reins is not running") && !world.has_pushed());
    assert_eq!(session.run("cat a.txt").await, "TOKEN is not here\n[0]");
}
