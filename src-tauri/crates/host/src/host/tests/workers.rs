//! Workers follow their parent down, and never up.

use reins_session::Pick;
use reins_types::PermissionMode::{AcceptEdits, Ask, Bypass};

use super::{Fate::*, *};

fn worker(world: &World, parent: &Agent, mode: PermissionMode) -> Agent {
    world.start(mode, |session| session.parent = Some(parent.record.id().clone()))
}

/// As it is stored.
fn chosen(agent: &Agent) -> PermissionMode {
    agent.host.db.session(agent.record.id()).unwrap().session.mode.unwrap().chosen.known().unwrap()
}

#[tokio::test]
async fn a_change_of_the_parents_mode_only_ever_lowers_those_below_it() {
    let world = World::new();
    for (from, to) in
        PermissionMode::ALL.into_iter().flat_map(|from| PermissionMode::ALL.map(|to| (from, to)))
    {
        let parent = world.agent(from);
        let child = worker(&world, &parent, from);
        let grandchild = worker(&world, &child, from);
        parent.record.pick(Pick::Mode(to)).unwrap();
        assert_eq!([&parent, &child, &grandchild].map(chosen), [to, from.min(to), from.min(to)]);
    }
}

#[tokio::test]
async fn the_gate_holds_a_lowered_worker_to_its_new_mode_until_its_agent_follows() {
    let world = World::new();
    for (mode, edit_inside) in [(Ask, Asked), (AcceptEdits, LeftToMode)] {
        let parent = world.agent(Bypass);
        let child = worker(&world, &parent, Bypass);
        parent.record.pick(Pick::Mode(mode)).unwrap();
        assert_eq!(child.fate(edit("inside")).await, edit_inside);
        assert_eq!(child.fate(edit("../outside")).await, Asked);
        assert_eq!(child.fate(run("make")).await, Asked);
    }
}

#[tokio::test]
async fn timed_full_access_ends_for_workers_though_the_session_between_was_removed() {
    let world = World::new();
    let parent = world.agent(AcceptEdits);
    parent.record.pick(Pick::FullAccessFor { minutes: 30 }).unwrap();
    let follow = parent.record.update(|_, machine| {
        machine.told(Bypass);
        machine.report(ModeReport::settled(Bypass))
    });
    follow.unwrap();
    let child = worker(&world, &parent, Bypass);
    let grandchild = worker(&world, &child, Bypass);
    child.record.release_workers().unwrap();
    child.record.remove().unwrap();
    assert_eq!(chosen(&grandchild), Bypass);
    world.host.records.end_all_full_access();
    assert_eq!([&parent, &grandchild].map(chosen), [AcceptEdits; 2]);
}
