//! What each verdict comes to, and how far an answer reaches.

use std::sync::Arc;

use reins_gate::{Allowed, CallKind, Ruling, ToolCall};
use reins_session::{Attendance, Escalation, Next, Pick, Stage};
use reins_types::{
    ErrorCode,
    PermissionMode::{self, Ask, Auto},
    agent::CurrentMode,
    chat::{Answer, RequestOutcome, TurnOutcome},
    rules::{Reason, RuleKind},
};

use crate::support::*;

const BY_PERSON: Got = Got::Ruled(Ruling::Allow(Allowed::ByPerson));
const BY_RULE: Got = Got::Ruled(Ruling::Allow(Allowed::ByRule));

fn is_denied(got: &Got) -> bool {
    matches!(got, Got::Ruled(Ruling::Deny(_)))
}

fn is_asked(got: &Got) -> bool {
    matches!(got, Got::Asked(_))
}

#[test]
fn each_verdict_means_the_same_in_every_mode_for_every_kind_of_agent() {
    for (kind, mode) in KINDS.into_iter().flat_map(|kind| PermissionMode::ALL.map(|mode| (kind, mode))) {
        let (mut session, call) = (Session::running(kind, mode), command(Some("a"), "x"));
        assert!(is_denied(&session.before_run(&call, rule(RuleKind::Deny))));
        assert!(is_asked(&session.before_run(&call, rule(RuleKind::Ask))));
        assert!(is_asked(&session.before_run(&call, Reason::Reins { path: "settings.toml".into() })));
        assert_eq!(session.before_run(&call, rule(RuleKind::Allow)), BY_RULE);
        assert_eq!(session.before_run(&call, Reason::Grant), BY_PERSON);
        assert_eq!(session.before_run(&call, Reason::Mode), PASSED);
    }
}

#[test]
fn no_request_reaches_a_person_past_a_deny_rule() {
    for kind in KINDS {
        let (mut session, call) = (Session::running(kind, Ask), command(Some("a"), "x"));
        assert!(is_denied(&session.prompt(&call, rule(RuleKind::Deny))), "a call that the hook never saw");
        let asked = session.before_run(&call, rule(RuleKind::Ask));
        session.allow_once(asked);
        assert!(is_denied(&session.prompt(&call, rule(RuleKind::Deny))), "a rule that was added meanwhile");
        assert!(is_denied(&session.put(
            &call,
            Stage::Worker(Escalation::default()),
            found(rule(RuleKind::Deny))
        )));
    }
}

#[test]
fn an_allow_rule_says_nothing_while_planning_or_for_leaving_the_sandbox() {
    let (mut session, call) = (Session::running(QUICK_CHAT, Ask), command(None, "x"));
    let planning = Stage::BeforeRun(CurrentMode { exact: None, planning: true });
    assert_eq!(session.put(&call, planning, found(rule(RuleKind::Allow))), PASSED);
    let leaving = Arc::new(ToolCall { leaves_sandbox: true, ..(*call).clone() });
    assert_eq!(session.before_run(&leaving, rule(RuleKind::Allow)), PASSED);
}

#[test]
fn an_approval_answers_one_prompt_about_that_very_call() {
    for kind in KINDS {
        let (mut session, call) = (Session::running(kind, Ask), command(Some("a"), "x"));
        let asked = session.before_run(&call, rule(RuleKind::Ask));
        session.allow_once(asked);
        assert!(is_asked(&session.prompt(&command(Some("b"), "y"), Reason::Mode)));
        assert_eq!(session.prompt(&call, rule(RuleKind::Ask)), BY_PERSON);
        assert!(is_asked(&session.prompt(&call, rule(RuleKind::Ask))));
    }
}

#[test]
fn an_allow_rule_answers_the_prompt_only_of_an_agent_that_was_not_told_of_it() {
    for kind in KINDS {
        let (mut session, call) = (Session::running(kind, Ask), command(Some("a"), "x"));
        session.before_run(&call, rule(RuleKind::Allow));
        assert_eq!(session.prompt(&call, rule(RuleKind::Allow)) == BY_RULE, !kind.1.hears_allow);
    }
}

#[test]
fn a_prompt_for_the_reviewer_is_not_the_persons() {
    let mut session = Session::running(PLAIN_TERMINAL, Auto);
    assert_eq!(session.prompt(&command(None, "x"), Reason::Mode), PASSED);
}

fn overruled(text: &str) -> Session {
    let mut session = Session::running(QUICK_CHAT, Auto);
    session.begin_turn();
    session.before_run(&command(Some("a"), text), Reason::Mode);
    let question = session.machine.reviewer_denied("a", "Risky.").unwrap();
    let asked = session.follow_up(Next::Ask(Box::new(question)));
    session.machine.end_turn(TurnOutcome::Completed);
    session.allow_once(asked);
    session.begin_turn();
    session
}

#[test]
fn allowing_once_over_the_reviewer_covers_the_same_input_once_in_the_next_turn() {
    let mut session = overruled("x");
    assert_eq!(session.before_run(&command(Some("b"), "x; y"), Reason::Mode), PASSED);
    let elsewhere = Arc::new(ToolCall { folder: "/other".into(), ..(*command(Some("c"), "x")).clone() });
    assert_eq!(session.before_run(&elsewhere, Reason::Mode), PASSED);
    assert_eq!(session.before_run(&command(Some("d"), "x"), Reason::Mode), BY_PERSON);
    assert_eq!(session.before_run(&command(Some("e"), "x"), Reason::Mode), PASSED);

    let mut session = overruled("x");
    session.machine.end_turn(TurnOutcome::Completed);
    session.begin_turn();
    assert_eq!(session.before_run(&command(Some("b"), "x"), Reason::Mode), PASSED);
}

#[test]
fn the_first_answer_wins_and_a_change_of_mode_is_none() {
    let mut session = Session::running(QUICK_CHAT, Ask);
    let Got::Asked(position) = session.before_run(&command(None, "x"), rule(RuleKind::Ask)) else { panic!() };
    session.machine.pick(Pick::Mode(PermissionMode::Bypass), 0).unwrap();
    let mut answer = |answer| session.machine.answer(position, answer, |_, _| ()).map_err(|error| error.code);
    assert_eq!(answer(Answer::Replies { replies: vec![] }), Err(ErrorCode::Invalid));
    assert_eq!(answer(Answer::Deny { note: None }), Ok(()));
    assert_eq!(answer(Answer::AllowOnce), Err(ErrorCode::AlreadyAnswered));
    assert_eq!(session.endings(), [RequestOutcome::Answered { answer: Answer::Deny { note: None } }]);
}

#[test]
fn an_unattended_run_asks_nobody() {
    let mut session = Session::running(QUICK_CHAT, Ask);
    session.machine.deliver("message".into(), Attendance::Unattended);
    session.before_run(&command(None, "x"), rule(RuleKind::Ask));
    assert_eq!(
        (session.endings(), session.machine.requests().count()),
        (vec![RequestOutcome::Unattended], 0)
    );
}

#[test]
fn a_request_for_a_worker_ends_with_the_call_that_waits_for_it() {
    let own = |id, job| Arc::new(ToolCall { kind: CallKind::Own, ..(*command(id, job)).clone() });
    let looser = || Stage::Worker(Escalation { mode: Some("Looser.".into()), workspace: None });
    let mut session = Session::running(QUICK_CHAT, Ask);
    session.begin_turn();
    for (id, job) in [("a", "first"), ("b", "second")] {
        assert_eq!(session.before_run(&own(Some(id), job), Reason::Mode), BY_RULE);
    }
    // The third is that of a `reins run`, which may wait in the background.
    for job in ["first", "second", "third"] {
        assert!(is_asked(&session.put(&own(None, job), looser(), found(rule(RuleKind::Allow)))));
    }
    let open = |session: &Session| Vec::from_iter(session.machine.requests().map(|open| open.item.position));
    session.machine.call_finished("a");
    assert_eq!(open(&session), [2, 3]);
    session.machine.end_turn(TurnOutcome::Completed);
    assert_eq!(open(&session), [3]);
}

#[test]
fn an_approved_call_that_the_sandbox_stopped_may_be_tried_once_more_straight_away() {
    for between in [None, Some("y")] {
        let mut session = Session::running(SLOW_CHAT, Ask);
        let asked = session.before_run(&command(Some("a"), "x"), rule(RuleKind::Ask));
        session.allow_once(asked);
        session.machine.failed_in_sandbox("a");
        between.map(|other| session.before_run(&command(None, other), Reason::Mode));
        assert_eq!(
            session.before_run(&command(Some("b"), "x"), rule(RuleKind::Ask)) == BY_PERSON,
            between.is_none()
        );
        session.machine.failed_in_sandbox("b");
        assert!(is_asked(&session.before_run(&command(Some("c"), "x"), rule(RuleKind::Ask))));
    }
}
