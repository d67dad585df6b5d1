//! Which rules and guards hold, in which modes and folders.

use reins_types::PermissionMode::{Auto, Bypass};

use super::{Fate::*, *};

const DENY_DEPLOY: &str = r#"deny = ["Bash(deploy *)"]"#;

#[tokio::test]
async fn rules_hold_in_every_mode_and_guards_in_all_but_full_access() {
    let world = World::new();
    world.write(".env", "TOKEN=secret\n");
    world.write_rules(USER_RULES, "allow = ['Bash(deploy *)']\nask = ['Bash(deploy staging *)']");
    world.write_rules(PROJECT_RULES, "deny = ['Bash(deploy staging now)', 'Edit(locked)']");
    for mode in PermissionMode::ALL {
        let (agent, guarded) = (world.agent(mode), if mode == Bypass { LeftToMode } else { Asked });
        for (call, fate) in [
            (run("deploy docs"), Allowed),
            (run("deploy staging"), Asked),
            (run("true && sh -c 'env A=1 deploy staging now'"), Denied),
            (edit("locked"), Denied),
            (run("make"), LeftToMode),
            (run("cat .env"), guarded),
            (run("grep -rn TOKEN ."), guarded),
            (edit(".git/hooks/pre-commit"), guarded),
            (edit(PROJECT_RULES), Asked),
            (run(&format!("echo > {USER_RULES}")), Asked),
        ] {
            assert_eq!(agent.fate(call.clone()).await, fate, "{mode}: {:?}", call.operation);
        }
    }
}

#[tokio::test]
async fn a_subfolders_rules_add_to_its_repositorys() {
    let world = World::new();
    world.write_rules(PROJECT_RULES, DENY_DEPLOY);
    world.write_rules("app/.reins/rules.toml", "ask = ['Bash(make *)']");
    assert_eq!(world.agent_in("app", Bypass).fates(["deploy", "make"]).await, [Denied, Asked]);
    assert_eq!(world.agent(Bypass).fates(["deploy", "make"]).await, [Denied, LeftToMode]);
}

#[tokio::test]
async fn a_deny_rule_holds_in_a_nested_repository() {
    let world = World::new();
    world.write_rules(PROJECT_RULES, DENY_DEPLOY);
    world.git("init vendor/inner");
    assert_eq!(world.agent_in("vendor/inner", Bypass).fates(["deploy", "make"]).await, [Denied, LeftToMode]);
}

#[tokio::test]
async fn a_broken_file_keeps_its_last_good_rules_and_with_none_everything_asks() {
    let broken = r#"deny = ["Bash(deploy *)", "Bash(rm"]"#;
    for file in [USER_RULES, PROJECT_RULES] {
        let world = World::new();
        world.write_rules(file, broken);
        let agent = world.agent(Bypass);
        let reason = agent.reason("ls").await;
        assert!(reason.contains(r#".toml, line 2: the rule "Bash(rm" is wrong at character"#), "{reason}");
        for lists in [DENY_DEPLOY, broken] {
            world.write_rules(file, lists);
            assert_eq!(agent.fates(["deploy", "ls"]).await, [Denied, LeftToMode], "{file}: {lists}");
        }
    }
}

#[tokio::test]
async fn a_rule_with_a_no_break_space_is_refused_and_its_call_asks() {
    let world = World::new();
    world.write_rules(USER_RULES, "deny = ['Bash(deploy\u{a0}now *)']");
    assert!(world.agent(Bypass).reason("deploy now").await.contains("U+00A0"));
}

#[tokio::test]
async fn a_rule_that_leaves_with_a_branch_asks_until_the_person_lets_it_go() {
    for mode in PermissionMode::ALL {
        let world = World::new();
        world.git("branch bare");
        world.write_rules(PROJECT_RULES, DENY_DEPLOY);
        world.commit();
        let agent = world.agent(mode);
        assert_eq!(agent.fates(["deploy a"]).await, [Denied]);
        world.git("switch bare");
        assert!(agent.reason("deploy b").await.contains("Bash(deploy *) held earlier"));
        let (_, request) = agent.put(run("deploy c"), before_run(), || Answer::AllowOnce).await;
        assert!(matches!(request, Some(Request::Approval { rules, .. }) if rules.is_empty()));
        assert_eq!(agent.fates(["deploy d"]).await, [LeftToMode]);
    }
}

#[tokio::test]
async fn taking_another_branchs_stash_asks() {
    let world = World::new();
    world.git("worktree add ../side");
    world.write("README.md", "Work on main\n");
    world.git("stash");
    assert!(world.agent_in("../side", Auto).reason("git stash pop").await.contains("made on main"));
    assert_eq!(world.agent(Auto).fates(["git stash pop"]).await, [LeftToMode]);
}
