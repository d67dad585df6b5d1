//! Full access for a time.

use reins_session::{Effect, Pick};
use reins_types::{
    LaunchMode,
    PermissionMode::{AcceptEdits, Ask, Bypass},
    chat::TurnOutcome,
    rules::Reason,
    session::GateState,
};

use crate::support::*;

fn runs_unasked(session: &mut Session) -> bool {
    session.before_run(&command(None, "x"), Reason::Mode) == PASSED
        && session.shown().in_force == LaunchMode::Known(Bypass)
}

#[test]
fn full_access_for_the_next_turn_covers_that_turn_however_it_begins_and_ends() {
    for kind in KINDS {
        for begin in [Session::begin_turn, |session: &mut Session| session.machine.agent_working()] {
            for outcome in [TurnOutcome::Completed, TurnOutcome::Interrupted] {
                let mut session = Session::running(kind, AcceptEdits);
                session.machine.pick(Pick::FullAccessNextTurn, 0).unwrap();
                session.follow();
                assert!(!runs_unasked(&mut session), "a subagent in the background, before the turn");
                begin(&mut session);
                assert!(runs_unasked(&mut session));
                session.machine.end_turn(outcome);
                assert_eq!(
                    (session.shown().chosen, session.shown().timed),
                    (LaunchMode::Known(AcceptEdits), None)
                );
                assert!(!runs_unasked(&mut session));
            }
        }
    }
}

#[test]
fn picked_mid_turn_it_leaves_the_running_turn_as_it_is() {
    for (kind, before) in
        [(QUICK_CHAT, Ask), (SLOW_CHAT, Ask), (QUICK_CHAT, Bypass), (PLAIN_TERMINAL, Bypass)]
    {
        let mut session = Session::running(kind, before);
        session.begin_turn();
        session.machine.pick(Pick::FullAccessNextTurn, 0).unwrap();
        assert_eq!(session.tell(), None);
        assert_eq!(runs_unasked(&mut session), before == Bypass);
        assert_eq!(session.machine.ceiling(), before);
        session.machine.end_turn(TurnOutcome::Completed);
        session.follow();
        session.begin_turn();
        assert!(runs_unasked(&mut session));
        session.machine.end_turn(TurnOutcome::Completed);
        assert_eq!(session.shown().chosen, LaunchMode::Known(Ask));
    }
}

#[test]
fn its_limit_and_its_end_are_both_recorded() {
    let mut session = Session::running(QUICK_CHAT, Ask);
    session.machine.pick(Pick::FullAccessFor { minutes: 30 }, 1000).unwrap();
    session.machine.tick(1000 + 30 * 60_000 - 1);
    assert!(session.shown().timed.is_some());
    session.machine.tick(1000 + 30 * 60_000);
    let said =
        |effect| if let Effect::ModeChanged { mode, cause } = effect { cause.sentence(mode) } else { None };
    assert_eq!(
        Vec::from_iter(session.machine.take_effects().into_iter().filter_map(said)),
        ["You chose Full access for 30 minutes.", "Full access has ended. The mode is now Ask for approval."]
    );
}

#[test]
fn it_needs_the_gate_and_a_time_within_the_limit() {
    let mut session = Session::running(QUICK_CHAT, Ask);
    for minutes in [0, 24 * 60 + 1] {
        assert!(session.machine.pick(Pick::FullAccessFor { minutes }, 0).is_err());
    }
    session.machine.pick(Pick::FullAccessNextTurn, 0).unwrap();
    session.machine.set_gate(GateState::Off { reason: String::new() });
    assert_eq!(session.shown().chosen, LaunchMode::Known(Ask));
    assert!(session.machine.pick(Pick::FullAccessNextTurn, 0).is_err());
}
