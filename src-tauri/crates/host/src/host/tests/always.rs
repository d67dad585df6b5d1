//! The rules that a request proposes, where a saved one holds, and the waiting requests that it answers.

use reins_types::{PermissionMode::Ask, rules::RuleScope};

use super::{Fate::*, *};

fn always(rule: &str) -> Answer {
    Answer::AllowAlways { rules: vec![rule.into()], scope: RuleScope::Local }
}

#[tokio::test]
async fn a_rule_for_this_project_holds_in_its_folders_and_in_no_other_repository() {
    let world = World::new();
    world.write("src/a", "");
    world.git("init vendor/other");
    world.agent(Ask).put(run("deploy a"), Stage::Prompt, || always("Bash(deploy *)")).await;
    assert!(!world.project.join(".reins").exists());
    for (folder, fate) in
        [(".", Allowed), ("src", Allowed), ("vendor/other", LeftToMode), ("../home", LeftToMode)]
    {
        assert_eq!(world.agent_in(folder, Ask).fates(["deploy b"]).await, [fate], "{folder}");
    }
}

#[tokio::test]
async fn a_saved_rule_answers_the_waiting_requests_that_it_covers() {
    let world = World::new();
    world.write_rules(USER_RULES, "ask = ['Bash(deploy live *)']");
    let mut waiting = Vec::new();
    for (folder, command) in [
        (".", "deploy b && make"),
        (".", "deploy live"),
        (".", "deploy .env"),
        ("../home", "deploy b"),
        (".", "deploy b"),
    ] {
        let agent = world.agent_in(folder, Ask);
        let (gate, mut changes) = (agent.gate.clone(), agent.record.changes());
        let check = tokio::spawn(async move { gate.check(run(command), Stage::Prompt, None).await });
        while agent.record.oldest_request().is_none() {
            changes.changed().await.unwrap();
        }
        waiting.push((agent, check));
    }
    world.agent(Ask).put(run("deploy a"), Stage::Prompt, || always("Bash(deploy *)")).await;

    let (_, covered) = waiting.pop().unwrap();
    assert!(matches!(covered.await.unwrap().unwrap().ruling(), Ruling::Allow(_)));
    for (agent, check) in waiting {
        agent.gate.answer(agent.record.oldest_request().unwrap(), DENY).unwrap();
        assert!(matches!(check.await.unwrap().unwrap().ruling(), Ruling::Deny(_)));
    }
}

#[tokio::test]
async fn a_request_names_and_proposes_only_the_parts_that_no_rule_allows() {
    let world = World::new();
    world.write_rules(USER_RULES, "allow = ['Bash(cargo *)']");
    let (_, request) = world.agent(Ask).put(run("cargo test && npx tsc -p ."), Stage::Prompt, || DENY).await;
    let Some(Request::Approval { reason, rules, .. }) = request else { panic!("{request:?}") };
    assert_eq!(reason.unwrap(), "Rules allow part of this, but not `npx tsc -p .`.");
    assert_eq!(rules, ["Bash(npx tsc *)"]);
}

#[tokio::test]
async fn a_project_is_offered_rules_for_those_of_its_checks_that_no_rule_decides() {
    let world = World::new();
    let offered = || world.host.policies.at(world.project.to_str().unwrap(), Arc::default()).starter_rules();
    assert_eq!(offered(), [""; 0]);
    let scripts =
        json!({ "scripts": { "test": "jest", "lint": "eslint", "build": "tsc", "deploy": "ship" } });
    world.write("package.json", &format!("\u{feff}{scripts}"));
    world.write("pyproject.toml", "[tool.ruff]\n");
    world.write("uv.lock", "");
    world.write("Makefile", "build := out\r\ncheck: all\r\nclean:\r\n");
    world.write_rules(USER_RULES, "ask = ['Bash(npm run build *)']");
    let rules = ["Bash(npm test *)", "Bash(npm run lint *)", "Bash(uv run ruff check *)", "Bash(make check)"];
    assert_eq!(offered(), rules);
}
