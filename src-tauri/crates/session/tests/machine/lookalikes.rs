//! A terminal's prompt has no id, so calls that are made side by side with the same input can be taken for each other.

use std::sync::Arc;

use reins_gate::{Allowed, Ruling, ToolCall};
use reins_types::{
    PermissionMode::Ask,
    rules::{Reason, RuleKind},
};

use crate::support::*;

const BY_PERSON: Got = Got::Ruled(Ruling::Allow(Allowed::ByPerson));

#[test]
fn an_approval_does_not_answer_the_prompt_of_the_same_command_in_another_folder() {
    for kind in [PLAIN_TERMINAL, MIRRORING_TERMINAL] {
        let (mut session, approved) = (Session::running(kind, Ask), command(Some("a"), "x"));
        let other = Arc::new(ToolCall { folder: "/other".into(), ..(*command(Some("b"), "x")).clone() });
        assert_eq!(session.before_run(&other, Reason::Mode), PASSED);
        let asked = session.before_run(&approved, rule(RuleKind::Ask));
        session.allow_once(asked);
        assert!(matches!(session.prompt(&other, Reason::Mode), Got::Asked(_)), "{kind:?}");
        assert_eq!(session.prompt(&approved, rule(RuleKind::Ask)), BY_PERSON);
    }
}

#[test]
fn lookalikes_that_are_each_approved_are_not_asked_about_again() {
    let mut session = Session::running(PLAIN_TERMINAL, Ask);
    let calls = [command(Some("a"), "x"), command(Some("b"), "x")];
    let asked = calls.each_ref().map(|call| session.before_run(call, rule(RuleKind::Ask)));
    for (call, asked) in calls.iter().zip(asked) {
        session.allow_once(asked);
        assert_eq!(session.prompt(call, rule(RuleKind::Ask)), BY_PERSON);
    }
}
