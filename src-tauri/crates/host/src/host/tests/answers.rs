//! How far each answer reaches, at each stage at which a call can be asked about.

use reins_session::Escalation;
use reins_types::{PermissionMode::Ask, rules::RuleScope};

use super::{Fate::*, *};

fn agents_own_request() -> Stage {
    let action = run("deploy").action.clone();
    Stage::Request(Request::Approval { action, reason: None, session_scope: None, rules: vec![] })
}

#[tokio::test]
async fn a_deny_rule_that_is_added_while_a_request_waits_outranks_its_answer() {
    let worker = Stage::Worker(Escalation::default());
    for stage in [before_run(), Stage::Prompt, agents_own_request(), worker] {
        let world = World::new();
        world.write_rules(USER_RULES, "ask = ['Bash(deploy *)']");
        let agent = world.agent(Ask);
        let answer = || {
            world.write_rules(PROJECT_RULES, "deny = ['Bash(deploy *)']");
            Answer::AllowOnce
        };
        let result = agent.put(run("deploy"), stage.clone(), answer).await;
        assert!(matches!(result, (Ruling::Deny(_), Some(_))), "{stage:?}: {result:?}");
        assert_eq!(agent.log().last(), Some(&(LogOutcome::Denied, Decider::Rule)), "{stage:?}");
    }
}

#[tokio::test]
async fn an_answer_covers_one_call_or_that_command_in_the_session_or_its_rule_everywhere() {
    let always = |scope| Answer::AllowAlways { rules: vec!["Bash(deploy *)".into()], scope };
    for stage in [Stage::Prompt, agents_own_request()] {
        for (answer, same_command, other_command, other_session) in [
            (DENY, LeftToMode, LeftToMode, LeftToMode),
            (Answer::AllowOnce, LeftToMode, LeftToMode, LeftToMode),
            (Answer::AllowSession, Allowed, LeftToMode, LeftToMode),
            (always(RuleScope::User), Allowed, Allowed, Allowed),
            (always(RuleScope::Local), Allowed, Allowed, Allowed),
            (always(RuleScope::Project), Allowed, Allowed, Allowed),
        ] {
            let world = World::new();
            let (agent, call) = (world.agent(Ask), run("deploy a"));
            assert_eq!(agent.fate(call.clone()).await, LeftToMode);
            let (ruling, request) = agent.put(call, stage.clone(), || answer.clone()).await;
            assert_eq!((matches!(ruling, Ruling::Deny(_)), request.is_some()), (answer == DENY, true));

            let fates = agent.fates(["deploy a", "deploy b", "make"]).await;
            assert_eq!(fates, [same_command, other_command, LeftToMode], "{answer:?}");
            assert_eq!(world.agent(Ask).fates(["deploy a"]).await, [other_session], "{answer:?}");
        }
    }
}

#[tokio::test]
async fn the_log_says_who_decided_each_call() {
    let world = World::new();
    world.write_rules(USER_RULES, "deny = ['Bash(a)']\nallow = ['Bash(b)']\nask = ['Bash(c)']");
    let agent = world.agent(Ask);
    agent.fates(["a", "b", "c", "d"]).await;
    agent.put(run("c"), before_run(), || Answer::AllowOnce).await;
    assert_eq!(
        agent.log(),
        [
            (LogOutcome::Denied, Decider::Rule),
            (LogOutcome::Allowed, Decider::Rule),
            (LogOutcome::Denied, Decider::Person),
            (LogOutcome::LeftToMode, Decider::Mode),
            (LogOutcome::Allowed, Decider::Person),
        ]
    );
}
