//! The allow rules that were saved for one project stay within it.

use reins_gate::Rules;
use reins_types::{
    PermissionMode,
    rules::{Decision::*, RuleScope},
};

use crate::world::{World, lists};

fn world(allow: &[&str]) -> World {
    let mut world = World::new(PermissionMode::Ask);
    let rules = Rules::compile(&lists(&[], &[], allow), RuleScope::Local, reins_launch::tools()).unwrap();
    world.rules = rules.starting_in(&world.workspace);
    world
}

#[test]
fn they_do_not_follow_a_command_into_another_repository() {
    let world = world(&["Bash(npm test *)"]);
    world.write("web/package.json", "{}");
    world.git("init --quiet .");
    world.git("init --quiet vendored");
    world.expect(Allow, &["npm test", "cd web && npm test"]);
    world.expect(Agent, &["cd vendored && npm test", "(cd web/../vendored; npm test)"]);
}

#[test]
fn their_paths_start_at_the_project_though_a_session_is_further_down() {
    let world = world(&["Edit(./src/**)"]);
    world.write("web/src/a", "");
    let web = world.workspace.join("web");
    let world = world.in_workspace(web);
    world.expect(Allow, &["Edit: ../src/a"]);
    world.expect(Agent, &["Edit: src/a"]);
}
