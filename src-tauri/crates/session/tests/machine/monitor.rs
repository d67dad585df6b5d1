//! An agent without a hook, under the monitor.

use reins_gate::{Allowed, Ruling};
use reins_session::{Machine, Next, Pick, Stage, Started, Stored, Trapped};
use reins_types::{
    LaunchMode,
    PermissionMode::{self, AcceptEdits, Ask, Bypass},
    agent::ModeSwitch,
    monitor::{MonitorState, TimeLimits},
    rules::{Reason, RuleKind},
    session::{GateState, ModeState},
};

use crate::support::{command, found, rule, state};

const THREE: [PermissionMode; 3] = [Ask, AcceptEdits, Bypass];

fn running(mode: PermissionMode, held: &[PermissionMode]) -> Machine {
    let stored = ModeState { gate: GateState::Absent, ..state(mode) };
    let mut machine = Machine::restore(Stored { mode: Some(stored), ..Stored::default() });
    machine.agent_started(Started {
        name: "Agent".into(),
        mode: LaunchMode::Known(mode),
        modes: THREE.into(),
        enforced: true,
        note: None,
        monitor: MonitorState::Rules,
        held: held.into(),
        switch: ModeSwitch::ByRestart,
        prompting: Default::default(),
    });
    machine
}

#[test]
fn only_a_mode_with_a_flag_needs_a_restart() {
    assert_eq!(running(Ask, &THREE).mode_state().unwrap().restarts, []);
    assert_eq!(running(Ask, &[Ask, AcceptEdits]).mode_state().unwrap().restarts, [Bypass]);
}

#[test]
fn a_mode_that_the_agent_lacks_restarts_it_if_ask_would() {
    let restarts = running(Bypass, &[]).mode_state().unwrap().restarts;
    assert_eq!(restarts, [Ask, AcceptEdits, PermissionMode::Auto]);
}

#[test]
fn the_page_is_offered_the_time_limits_that_can_be_picked() {
    let mut machine = running(Ask, &THREE);
    let off = GateState::Off { reason: String::new() };
    for (gate, limits, accepted) in [
        (GateState::On, TimeLimits::MinutesOrTurn, [true, true]),
        (GateState::Absent, TimeLimits::Minutes, [true, false]),
        (off, TimeLimits::None, [false, false]),
    ] {
        machine.set_gate(gate);
        assert_eq!(machine.mode_state().unwrap().enforcement.time_limits, limits);
        let picks = [Pick::FullAccessFor { minutes: 5 }, Pick::FullAccessNextTurn];
        assert_eq!(picks.map(|pick| machine.mode_for(pick).is_ok()), accepted);
    }
}

#[test]
fn the_monitor_stands_in_once_timed_full_access_ends() {
    let mut machine = running(Bypass, &[]);
    assert!(machine.pick(Pick::FullAccessNextTurn, 0).is_err());
    machine.pick(Pick::FullAccessFor { minutes: 1 }, 0).unwrap();
    assert!(!machine.monitor_keeps_mode());
    machine.tick(60_000);
    assert_eq!((machine.monitor_keeps_mode(), machine.guard_mode(None)), (true, Ask));
}

#[test]
fn a_monitor_that_fails_leaves_no_mode_shown_that_it_was_to_keep() {
    let mut machine = running(AcceptEdits, &THREE);
    machine.monitor_failed("No.".into());
    let shown = machine.mode_state().unwrap();
    assert_eq!((shown.in_force, shown.enforced, shown.offered), (LaunchMode::Known(Ask), false, vec![Ask]));
    assert_eq!(shown.enforcement.missing.as_deref(), Some("No gate"));
}

#[test]
fn a_trapped_call_asks_unless_a_grant_or_a_newer_rule_answers() {
    let ruling = |trapped_by: Reason, found_by| {
        let stage = Stage::Monitor(Trapped { by: trapped_by, origin: None });
        match running(Ask, &THREE).decide(command(None, "make"), stage, found(found_by)) {
            Next::Rule(ruling) => Some(ruling),
            Next::Ask(_) => None,
        }
    };
    assert_eq!(ruling(Reason::Mode, Reason::Mode), None);
    assert_eq!(ruling(rule(RuleKind::Ask), rule(RuleKind::Allow)), None);
    assert_eq!(ruling(Reason::Mode, rule(RuleKind::Allow)), Some(Ruling::Allow(Allowed::ByRule)));
    assert_eq!(ruling(rule(RuleKind::Ask), Reason::Grant), Some(Ruling::Allow(Allowed::ByPerson)));
    assert!(matches!(ruling(Reason::Mode, rule(RuleKind::Deny)), Some(Ruling::Deny(_))));
}
