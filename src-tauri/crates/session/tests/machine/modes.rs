//! Picks, reports, and the gate standing in for a mode that the agent cannot follow yet.

use reins_gate::Ruling;
use reins_session::{Cause, Effect, Findings, Pick, Stage};
use reins_types::{
    LaunchMode, ModeSource,
    PermissionMode::{self, AcceptEdits, Ask, Auto, Bypass},
    agent::{CurrentMode, ModeReport},
    chat::TurnOutcome,
    rules::Reason,
};

use crate::support::*;

fn pairs() -> impl Iterator<Item = (PermissionMode, PermissionMode)> {
    PermissionMode::ALL.into_iter().flat_map(|from| PermissionMode::ALL.map(|to| (from, to)))
}

#[test]
fn a_message_waits_until_the_agent_has_confirmed_each_change() {
    for (kind, (from, to)) in
        [QUICK_CHAT, SLOW_CHAT].into_iter().flat_map(|kind| pairs().map(move |it| (kind, it)))
    {
        let mut session = Session::running(kind, from);
        session.machine.pick(Pick::Mode(to), 0).unwrap();
        assert_eq!(session.machine.is_confirmed(), from == to);
        assert_eq!(session.tell(), Some(to).filter(|_| from != to));
        assert_eq!(session.machine.is_confirmed(), from == to);
        assert_eq!(session.shown().in_force, LaunchMode::Known(from));
        session.machine.report(settled(to)).unwrap();
        assert!(session.machine.is_confirmed());
        assert_eq!(session.shown().in_force, LaunchMode::Known(to));
    }
}

#[test]
fn once_a_mode_is_lowered_the_gate_asks_for_all_that_the_new_mode_would() {
    for (kind, (from, to)) in KINDS.into_iter().flat_map(|kind| pairs().map(move |it| (kind, it))) {
        for silent_from in PermissionMode::ALL {
            let mut session = Session::running(kind, from);
            session.begin_turn();
            session.machine.lower_to(to);
            let findings = Findings { silent_from, ..found(Reason::Mode) };
            let got = session.put(&command(None, "x"), Stage::BeforeRun(CurrentMode::default()), findings);
            assert_eq!(
                got != PASSED,
                to < from && to < silent_from,
                "{kind:?} {from} to {to}, {silent_from}"
            );
        }
    }
}

#[test]
fn an_agent_that_cannot_follow_mid_turn_is_told_when_the_turn_ends() {
    let mut session = Session::running(SLOW_CHAT, Bypass);
    session.begin_turn();
    session.machine.pick(Pick::Mode(Ask), 0).unwrap();
    assert_eq!(session.tell(), None);
    assert_eq!(session.shown().note.unwrap(), "Reins asks as Ask for approval would, until this turn ends.");
    session.machine.end_turn(TurnOutcome::Completed);
    assert_eq!(session.tell(), Some(Ask));
}

#[test]
fn an_agent_that_is_looser_than_it_was_told_is_stopped_and_its_calls_are_denied() {
    for (kind, (told, reported)) in KINDS.into_iter().flat_map(|kind| pairs().map(move |it| (kind, it))) {
        let mut session = Session::running(kind, told);
        assert_eq!(session.machine.report(settled(reported)).is_err(), reported > told);
        let got = session.before_run(&command(None, "x"), Reason::Mode);
        assert_eq!(matches!(got, Got::Ruled(Ruling::Deny(_))), reported > told);
    }
}

#[test]
fn a_mode_picked_in_the_terminal_is_shown_and_logged_at_each_step() {
    let mut session = Session::running(MIRRORING_TERMINAL, Ask);
    session.machine.typed();
    for mode in [AcceptEdits, Auto, Ask] {
        session.machine.report(settled(mode)).unwrap();
        let effects = session.machine.take_effects();
        assert!(matches!(effects[..], [Effect::ModeChanged { cause: Cause::Reported, .. }]), "{effects:?}");
        assert_eq!(session.shown().in_force, LaunchMode::Known(mode));
        assert_eq!(
            session.shown().note.is_some_and(|note| note.contains("picked in its terminal")),
            mode != Ask
        );
        assert_eq!(session.before_run(&command(None, "x"), Reason::Mode), PASSED);
        session.machine.take_effects();
    }
}

#[test]
fn the_page_is_told_which_picks_restart_a_terminal() {
    assert_eq!(Session::running(QUICK_CHAT, Ask).shown().restarts, []);
    let mut session = Session::running(PLAIN_TERMINAL, Bypass);
    assert_eq!(session.shown().restarts, [Ask, AcceptEdits, Auto]);
    // It reports the mode chosen, but was started in Full access and can go back there.
    session.machine.lower_to(Ask);
    session.machine.report(settled(Ask)).unwrap();
    assert_eq!(session.shown().restarts, PermissionMode::ALL);
    session.machine.agent_ended(TurnOutcome::Interrupted);
    assert_eq!(session.shown().restarts, []);
}

#[test]
fn a_refused_mode_is_explained_once_and_no_longer_offered() {
    let mut session = Session::running(QUICK_CHAT, Auto);
    let refused = ModeReport { note: Some("No such mode.".into()), unavailable: vec![Auto], ..settled(Ask) };
    session.machine.report(refused.clone()).unwrap();
    session.machine.report(refused).unwrap();
    let effects = session.machine.take_effects();
    assert_eq!(effects.iter().filter(|effect| matches!(effect, Effect::ModeRefused(_))).count(), 1);
    assert_eq!(session.shown().offered, [Ask, AcceptEdits, Bypass]);
    assert_eq!((session.machine.guard_mode(None), session.machine.ceiling()), (Ask, Ask));
    assert!(session.machine.pick(Pick::Mode(Auto), 0).is_err());

    session.machine.pick(Pick::TaskMode(Auto), 0).unwrap();
    assert_eq!((session.shown().chosen, session.shown().source), (LaunchMode::Known(Ask), ModeSource::Task));
}
