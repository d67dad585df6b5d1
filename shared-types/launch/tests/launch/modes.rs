//! Which mode a launch gets, and the words that state it.

use reins_launch::{agent, agents, compose, mode_arguments, program};
use reins_types::{ErrorCode, PermissionMode, settings::Settings};
use serde_json::json;

use crate::support::{SKIP, from, launch, line, machine, verdict};

#[test]
fn every_mode_is_stated_in_the_agents_own_words() {
    for (agent, mode, expected) in [
        ("claude", "ask", "claude --permission-mode default"),
        ("claude", "accept-edits", "claude --permission-mode acceptEdits"),
        ("claude", "auto", "claude --permission-mode auto"),
        ("claude", "bypass", "claude --dangerously-skip-permissions"),
        ("codex", "ask", "codex -a on-request -s read-only -c approvals_reviewer=user --no-daemon"),
        (
            "codex",
            "accept-edits",
            "codex -a on-request -s workspace-write -c approvals_reviewer=user --no-daemon",
        ),
        (
            "codex",
            "auto",
            "codex -a on-request -s workspace-write -c approvals_reviewer=auto_review --no-daemon",
        ),
        ("codex", "bypass", "codex --dangerously-bypass-approvals-and-sandbox --no-daemon"),
        ("cline", "ask", "cline --auto-approve false"),
        ("kimi", "bypass", "kimi --auto"),
        ("kiro", "bypass", "kiro-cli chat --tui --trust-all-tools"),
        ("continue", "bypass", "cn --allow *"),
        ("antigravity", "bypass", "agy --dangerously-skip-permissions --mode accept-edits"),
        ("devin", "bypass", "devin --permission-mode bypass --respect-workspace-trust false"),
    ] {
        let launch = launch(json!({"mode": mode}), json!({"agent": agent}));
        assert_eq!(
            (line(&launch).as_str(), verdict(&launch)),
            (expected, format!("{mode} by shared_default"))
        );
    }
}

#[test]
fn the_first_source_that_is_set_wins() {
    let mut settings = json!({
        "mode": "auto",
        "chat_mode": "accept-edits",
        "projects": {"/code": {"mode": "ask"}, "/code/app": {"mode": "auto"}, "/code/app/src": {}},
        "agents": {"claude": {"mode": "accept-edits", "args": SKIP}},
    });
    let decided = |settings: &serde_json::Value, mut request: serde_json::Value| {
        request["agent"] = json!("claude");
        let launch = launch(settings.clone(), request);
        assert_eq!(launch.argv.contains(&SKIP.into()), verdict(&launch).starts_with("bypass"));
        verdict(&launch)
    };
    assert_eq!(decided(&settings, json!({"mode": "ask", "folder": "/code/app"})), "ask by session");
    assert_eq!(decided(&settings, json!({"folder": "/code/app/src", "surface": "chat"})), "auto by project");
    assert_eq!(decided(&settings, json!({"folder": "/code/apple"})), "ask by project");
    assert_eq!(
        decided(&settings, json!({"folder": "/codes", "surface": "chat"})),
        "accept-edits by chat_default"
    );
    assert_eq!(decided(&settings, json!({"folder": "/codes"})), "bypass by arguments");
    assert_eq!(decided(&settings, json!({"args": ""})), "accept-edits by agent");
    settings["agents"] = json!({});
    assert_eq!(decided(&settings, json!({})), "auto by shared_default");
}

#[test]
fn a_mode_that_the_agent_lacks_runs_as_ask_and_says_so() {
    let launch = launch(json!({"mode": "auto"}), json!({"agent": "gemini"}));
    assert_eq!(
        launch.why(),
        "Ask for approval, set by Agent Permissions. Gemini has no Approve for me, so it runs in Ask for approval."
    );
    assert_eq!(launch.argv[1..=2], mode_arguments("gemini", PermissionMode::Ask));
}

#[test]
fn an_agent_that_we_cannot_make_ask_says_so() {
    let enforced = |agent, mode| launch(json!({"mode": mode}), json!({"agent": agent})).enforced;
    assert!(!enforced("aider", "ask") && !enforced("goose", "ask"));
    assert!(enforced("aider", "bypass") && enforced("gemini", "ask"));
}

#[test]
fn a_variable_that_sets_the_mode_is_stated_or_removed() {
    let settings = json!({"agents": {"goose": {"env": {"GOOSE_MODE": "auto", "KEY": "1"}}}});
    assert_eq!(verdict(&launch(settings.clone(), json!({"agent": "goose"}))), "bypass by environment");
    let asked = launch(settings, json!({"agent": "goose", "mode": "ask"}));
    assert_eq!(json!(asked.env), json!({"GOOSE_MODE": "approve", "KEY": "1"}));
    assert_eq!(
        launch(json!({}), json!({"agent": "copilot"})).unset,
        ["COPILOT_ALLOW_ALL", "COPILOT_ASSISTED_APPROVAL"]
    );
}

#[test]
fn a_chat_is_never_custom_and_gets_only_the_other_arguments() {
    let args = "--model opus --permission-mode plan --continue --permission-prompt-tool mcp__x hello";
    let chat = launch(json!({"mode": "bypass"}), json!({"agent": "claude", "surface": "chat", "args": args}));
    assert_eq!(
        (verdict(&chat).as_str(), chat.other_args.join(" ").as_str()),
        ("ask by arguments", "--model opus")
    );
    assert!(chat.note.unwrap().contains("fit none of the modes"));
    let refused =
        compose(&Settings::default(), &machine(), &from(json!({"agent": "aider", "surface": "chat"})));
    assert_eq!(
        refused.unwrap_err().message,
        "Aider cannot run as a chat. Open it in a terminal, or give it a command for chats in Settings → Agents."
    );
}

#[test]
fn a_custom_terminal_resumes_with_the_options_that_it_stored() {
    for (agent, args, expected) in [
        ("claude", "--permission-mode plan --model a", "claude --resume ID --permission-mode plan --model b"),
        (
            "codex",
            "-p work -s workspace-write",
            "codex resume ID -p work -s workspace-write --no-daemon --model b",
        ),
        (
            "claude",
            r#"--settings '{"model":"a","permissions":{"defaultMode":"plan"}}'"#,
            r#"claude --resume ID --settings {"permissions":{"defaultMode":"plan"}} --model b"#,
        ),
    ] {
        let first = launch(json!({}), json!({"agent": agent, "args": args}));
        let later = format!("--model b {}", mode_arguments(agent, PermissionMode::Bypass).join(" "));
        let resumed = launch(
            json!({"projects": {"/": {"mode": "bypass"}}}),
            json!({
                "agent": agent, "args": later, "folder": "/code", "custom_options": first.custom_options,
                "conversation": {"type": "resume", "id": "ID"},
            }),
        );
        assert_eq!((verdict(&resumed).as_str(), line(&resumed).as_str()), ("custom by session", expected));
        assert_eq!(resumed.custom_options, first.custom_options);
    }
}

#[test]
fn a_launchs_own_arguments_keep_the_agents_mode_unless_they_set_one() {
    let with = |agent: serde_json::Value, own: &str| {
        line(&launch(json!({"agents": {"claude": agent}}), json!({"agent": "claude", "own_args": own})))
    };
    assert_eq!(
        with(json!({"args": format!("--model a {SKIP}")}), "--model b"),
        format!("claude {SKIP} --model b")
    );
    assert_eq!(
        with(json!({"args": "--permission-mode plan"}), "--model b"),
        "claude --permission-mode plan --model b"
    );
    assert_eq!(with(json!({"mode": "auto"}), ""), "claude --permission-mode auto");
    assert_eq!(
        with(json!({"mode": "bypass"}), "--permission-mode=default"),
        "claude --permission-mode=default"
    );
    assert_eq!(
        with(json!({"command": format!("claude {SKIP}")}), "--permission-mode plan"),
        "claude --permission-mode plan"
    );
}

#[test]
fn a_launchs_own_arguments_tighten_the_mode_of_chats_or_of_the_project_and_never_loosen_it() {
    let plan = "--permission-mode plan";
    for (default, surface, own, expected) in [
        ("bypass", "chat", plan, "ask by arguments"),
        ("bypass", "terminal", plan, "custom by arguments"),
        ("auto", "terminal", plan, "ask by arguments"),
        ("bypass", "chat", "--permission-mode acceptEdits", "accept-edits by arguments"),
        ("ask", "terminal", SKIP, "ask by project"),
        ("bypass", "chat", "--model b", "bypass by project"),
    ] {
        let request = json!({"agent": "claude", "folder": "/code", "surface": surface, "own_args": own});
        let launch = launch(json!({"projects": {"/code": {"mode": default}}}), request);
        assert_eq!(verdict(&launch), expected, "{own} in a {surface}");
        assert_eq!(launch.argv.contains(&SKIP.into()), expected.starts_with("bypass"));
    }
    let request = json!({"agent": "claude", "surface": "chat", "own_args": plan});
    assert_eq!(verdict(&launch(json!({"chat_mode": "bypass"}), request)), "ask by arguments");
}

#[test]
fn full_access_says_what_the_agent_still_refuses() {
    let why = |mode| launch(json!({"mode": mode}), json!({"agent": "aider"})).why();
    assert!(why("bypass").contains("declines the commands") && !why("ask").contains("declines"));
}

#[test]
fn a_prompt_that_the_command_line_has_no_room_for_is_pasted() {
    let is_pasted = |shell, args: usize, prompt: String| {
        let request = json!({"agent": "pi", "args": "a".repeat(args), "prompt": prompt});
        let machine = from(json!({"shell": shell, "variables": {}}));
        compose(&Settings::default(), &machine, &from(request)).unwrap().paste.is_some()
    };
    assert!(!is_pasted("posix", 0, "x".repeat(40_000)) && !is_pasted("powershell", 0, "é".repeat(20_000)));
    assert!(is_pasted("powershell", 0, "x".repeat(33_000)));
    assert!(is_pasted("powershell", 0, "\"".repeat(20_000)));
    assert!(is_pasted("powershell", 20_000, "x".repeat(20_000)));
}

#[test]
fn a_conversation_is_named_once() {
    let with = |agent, kind, args| {
        let request = json!({"agent": agent, "mode": "bypass", "args": args, "conversation": {"type": kind, "id": "ID"}});
        let launch = launch(json!({}), request);
        (line(&launch).replace(SKIP, "SKIP"), launch.conversation.is_some())
    };
    assert_eq!(with("claude", "new", ""), ("claude --session-id ID SKIP".into(), true));
    assert_eq!(with("claude", "new", "--continue"), ("claude SKIP --continue".into(), false));
    assert_eq!(with("claude", "resume", "-r other 'do it'"), ("claude --resume ID SKIP".into(), true));
    assert_eq!(with("aider", "resume", ""), ("aider --yes-always".into(), false));
    assert!(
        with("codex", "resume", "resume --last")
            .0
            .ends_with("resume ID --dangerously-bypass-approvals-and-sandbox --no-daemon")
    );
    let hostile = from(json!({"agent": "claude", "conversation": {"type": "resume", "id": SKIP}}));
    assert!(compose(&Settings::default(), &machine(), &hostile).is_err());
}

#[test]
fn the_users_own_agent_runs_literally_until_it_has_flags() {
    let literal = launch(
        json!({"mode": "bypass", "agents": {"mine": {"command": "my-agent run", "args": "--yolo"}}}),
        json!({"agent": "mine", "prompt": "Hi"}),
    );
    assert_eq!(
        (verdict(&literal).as_str(), line(&literal).as_str()),
        ("custom by command", "my-agent run --yolo")
    );
    assert_eq!(literal.paste.as_deref(), Some("Hi"));

    let settings = json!({"agents": {"mine": {"flags": {"ask": "--trust none", "bypass": "LOOSE=1 --trust 'all of it'"}}}});
    let with = |mut request: serde_json::Value| {
        request["agent"] = json!("mine");
        launch(settings.clone(), request)
    };
    assert_eq!(with(json!({"mode": "bypass"})).argv, ["mine", "--trust", "all of it"]);
    assert_eq!(json!(with(json!({"mode": "bypass"})).env), json!({"LOOSE": "1"}));
    assert_eq!(verdict(&with(json!({"args": "--trust=some"}))), "custom by arguments");
    let asked = with(json!({"mode": "auto", "args": "--trust=some -v"}));
    assert_eq!((line(&asked).as_str(), asked.unset), ("mine --trust none -v", vec!["LOOSE".into()]));
}

#[test]
fn an_agent_is_found_by_id_command_or_alias_in_any_case() {
    let settings = from(
        json!({"agents": {"Mine": {"name": "My agent"}, "Claude": {"mode": "auto"}, "qwen": {"args": "-y"}}}),
    );
    for (name, id) in [
        ("CLAUDE", "claude"),
        ("qwen", "qwen-code"),
        ("cbc", "codebuddy"),
        ("agy", "antigravity"),
        ("mine", "Mine"),
    ] {
        assert_eq!(agent(&settings, name).unwrap().id, id);
    }
    let unknown = agent(&settings, "cloud").unwrap_err();
    assert!(unknown.code == ErrorCode::NotFound && unknown.message.contains("claude, codex"));
    let ids: Vec<_> = agents(&settings).into_iter().map(|agent| agent.id).collect();
    assert_eq!((ids.len(), &*ids[0], &*ids[1], &*ids[44]), (45, "claude", "codex", "Mine"));
    let decided = |id| verdict(&compose(&settings, &machine(), &from(json!({"agent": id}))).unwrap());
    assert_eq!([decided("claude"), decided("qwen-code")], ["auto by agent", "bypass by arguments"]);
}

#[test]
fn detection_looks_for_the_users_command_or_else_every_known_name() {
    let settings = from(json!({"agents": {"kimi": {"command": "KEY=1 ~/bin/kimi --fast"}}}));
    assert_eq!(program(&settings, &machine(), "kimi").unwrap(), ["/home/me/bin/kimi"]);
    assert_eq!(program(&settings, &machine(), "dsh").unwrap(), ["dsh-tui", "dst"]);
}
