//! An agent whose mode the gate keeps, and whose prompt about a call comes before its hook.

use std::sync::Arc;

use fastrand::Rng;
use reins_gate::{Allowed, Ruling, ToolCall};
use reins_session::{Findings, Pick, Stage};
use reins_types::{
    PermissionMode::{self, AcceptEdits, Ask, Auto, Bypass},
    agent::CurrentMode,
    chat::{Answer, TurnOutcome},
    rules::{Reason, RuleKind},
    session::GateState,
};

use crate::support::*;

const BY_MODE: Got = Got::Ruled(Ruling::Allow(Allowed::ByMode));
const BY_PERSON: Got = Got::Ruled(Ruling::Allow(Allowed::ByPerson));

fn hook() -> Stage {
    Stage::BeforeRun(CurrentMode::default())
}

fn needing(silent_from: PermissionMode) -> Findings {
    Findings { silent_from, ..found(Reason::Mode) }
}

#[test]
fn the_gate_asks_where_the_mode_would_and_allows_the_rest() {
    for (kind, stage) in
        [KEPT_CHAT, KEPT_TERMINAL].into_iter().flat_map(|kind| [(kind, hook()), (kind, Stage::Prompt)])
    {
        for (mode, needs) in [Ask, AcceptEdits, Bypass]
            .into_iter()
            .flat_map(|mode| [Ask, AcceptEdits, Bypass].map(|it| (mode, it)))
        {
            let got = Session::running(kind, mode).put(&command(None, "make"), stage.clone(), needing(needs));
            assert_eq!(got, if needs <= mode { BY_MODE } else { Got::Asked(1) }, "{mode} {needs}");
        }
    }
}

#[test]
fn what_the_reviewer_leaves_open_reaches_a_person() {
    let call = command(None, "make");
    assert_eq!(Session::running(KEPT_CHAT, Auto).put(&call, hook(), needing(Bypass)), PASSED);
    assert_eq!(Session::running(KEPT_CHAT, Auto).put(&call, Stage::Prompt, needing(Bypass)), Got::Asked(1));
    assert_eq!(Session::running(KEPT_TERMINAL, Auto).put(&call, Stage::Prompt, needing(Bypass)), PASSED);
}

#[test]
fn without_the_gate_the_mode_is_not_shown_as_sure() {
    for kind in [KEPT_CHAT, KEPT_TERMINAL] {
        let mut session = Session::running(kind, Ask);
        session.machine.set_gate(GateState::Off { reason: String::new() });
        assert!(!session.shown().enforced);
        session.machine.set_gate(GateState::On);
        assert!(session.shown().enforced);
    }
}

#[test]
fn a_prompt_that_the_hook_gave_up_on_is_the_terminals_to_answer() {
    let call = command(None, "make");
    for (kind, expected) in [(KEPT_TERMINAL, BY_PERSON), (KEPT_CHAT, Got::Asked(2))] {
        let mut session = Session::running(kind, Ask);
        assert_eq!(session.put(&call, Stage::Prompt, needing(Bypass)), Got::Asked(1));
        session.machine.hook_gave_up(1);
        assert!(!session.machine.holds_a_call());
        assert_eq!(session.put(&call, hook(), needing(Bypass)), expected);
    }
}

#[test]
fn a_hook_passes_only_by_the_mode_or_once_for_each_approval() {
    let mut passed_on_approval = 0;
    for seed in 0..300 {
        let mut random = Rng::with_seed(seed);
        let (mut session, mut mode) = (Session::running(KEPT_CHAT, Ask), Ask);
        let mut approved: Vec<Arc<ToolCall>> = Vec::new();
        for _ in 0..100 {
            let call = command(Some(&random.u8(..2).to_string()), &format!("job {}", random.u8(..2)));
            let call = Arc::new(ToolCall { folder: format!("/{}", random.u8(..2)), ..(*call).clone() });
            let by = if random.u8(..8) == 0 { rule(RuleKind::Deny) } else { Reason::Mode };
            let stage = match random.u8(..12) {
                0 => {
                    mode = random.choice([Ask, AcceptEdits, Bypass]).unwrap();
                    session.machine.pick(Pick::Mode(mode), 0).unwrap();
                    continue;
                }
                1 => {
                    session.machine.end_turn(TurnOutcome::Completed);
                    approved.clear();
                    continue;
                }
                2..7 => Stage::Prompt,
                _ => hook(),
            };
            let is_hook = matches!(stage, Stage::BeforeRun(_));
            match session.put(&call, stage, found(by.clone())) {
                Got::Ruled(Ruling::Deny(_)) => assert_ne!(by, Reason::Mode),
                got if by != Reason::Mode => panic!("seed {seed}: {got:?} past a deny rule"),
                Got::Asked(position) => {
                    let answer = random.choice([Answer::AllowOnce, Answer::Deny { note: None }]).unwrap();
                    approved.extend((answer == Answer::AllowOnce && !is_hook).then_some(call));
                    session.machine.answer(position, answer, |_, _| ()).unwrap();
                }
                got if got == BY_MODE => assert_eq!(mode, Bypass, "seed {seed}"),
                got => {
                    assert_eq!((got, is_hook), (BY_PERSON, true), "seed {seed}");
                    approved.remove(
                        approved.iter().position(|it| *it == call).expect("no approval was left for it"),
                    );
                    passed_on_approval += 1;
                }
            }
        }
    }
    assert!(passed_on_approval > 100, "{passed_on_approval}");
}
