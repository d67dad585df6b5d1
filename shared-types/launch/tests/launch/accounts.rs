use reins_launch::{account, agent_folders, check_account};
use reins_types::{launch::LaunchRequest, settings::Settings};
use serde_json::{from_value, json};

fn settings() -> Settings {
    from_value(json!({
        "agents": {
            "claude": { "env": { "CLAUDE_CONFIG_DIR": "/own" }, "accounts": { "Work": "~/.work", "club": "/club" } },
        },
        "projects": {
            "/code": { "accounts": { "claude": "work" } },
            "/code/mine": { "accounts": { "claude": "default" } },
            "/code/stale": { "accounts": { "claude": "gone" } },
        },
    }))
    .unwrap()
}

#[test]
fn the_session_chooses_before_the_nearest_project_and_an_unknown_account_is_refused() {
    let variables = [("HOME".to_owned(), "/me".to_owned())].into();
    for (agent, folder, wanted, expected) in [
        ("claude", "/other", None, Ok(None)),
        ("claude", "/code/app", None, Ok(Some("/me/.work"))),
        ("claude", "/code/mine/app", None, Ok(None)),
        ("claude", "/code", Some("club"), Ok(Some("/club"))),
        ("claude", "/code", Some("default"), Ok(None)),
        ("claude", "/code/stale", None, Err(())),
        ("codex", "/code", None, Ok(None)),
        ("codex", "/code", Some("work"), Err(())),
        ("aider", "/code", Some("work"), Err(())),
    ] {
        let request: LaunchRequest =
            from_value(json!({ "agent": agent, "folder": folder, "account": wanted })).unwrap();
        let found = account(&settings(), &variables, &request).map(|it| it.map(|it| it.folder)).map_err(drop);
        assert_eq!(found, expected.map(|it| it.map(String::from)), "{request:?}");
    }
}

#[test]
fn the_folders_that_an_account_replaces_stay_known() {
    let variables =
        [("HOME", "/me"), ("CODEX_HOME", "/cx")].map(|(name, it)| (name.into(), it.into())).into();
    let expected = [("/own", ".claude"), ("/me/.work", ".claude"), ("/club", ".claude"), ("/cx", ".codex")];
    assert_eq!(agent_folders(&settings(), &variables), expected.map(|(it, usual)| (it.to_owned(), usual)));
}

#[test]
fn an_account_has_a_plain_name_and_a_full_path_of_its_own() {
    for folder in ["~/.work", "/srv/a b/", r"C:\work", r"~\work"] {
        assert_eq!(check_account("codex", "me@work.example", folder), Ok(()));
    }
    for folder in
        ["", ".work", "./work", "~", "~/", "~/.", "~other/x", "/", "/a/..", "$PWD/x", "C:work", "/a\0"]
    {
        assert!(check_account("codex", "work", folder).is_err(), "{folder}");
    }
    for (agent, name) in
        [("codex", ""), ("codex", "Default"), ("codex", "a b"), ("codex", "-a"), ("aider", "a")]
    {
        assert!(check_account(agent, name, "/work").is_err(), "{agent} {name}");
    }
}
