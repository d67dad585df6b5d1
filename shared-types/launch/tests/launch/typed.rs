//! What typed options amount to, what is refused, and how they share a command with our words.

use reins_launch::{compose, needs, render_masked};
use reins_types::launch::Field;
use serde_json::{Value, json};

use crate::support::{SKIP, blamed, from, launch, line, machine, refusal, verdict};

#[test]
fn options_are_classified_as_the_agent_reads_them() {
    // "-" is for text that decides nothing.
    let cases = r#"
        claude bypass --model opus 'SKIP'
        claude bypass SKIP --permission-mode default
        claude bypass --permission-mode=bypassPermissions
        claude bypass --add-dir .. SKIP
        claude bypass --debug SKIP
        claude bypass -c-dangerously-skip-permissions
        claude bypass --settings '{"permissions":{"defaultMode":"bypassPermissions"}}'
        claude ask --settings '{"permissions":{"defaultMode":"bypassPermissions"}}' --permission-mode manual
        claude - --settings '{"permissions":{"defaultMode":"bypassPermissions"}}' --settings {}
        claude accept-edits --permission-mode auto --permission-mode acceptEdits
        claude custom --permission-mode plan
        claude - --append-system-prompt SKIP
        claude - --add-dir SKIP
        claude - -- SKIP
        claude - --allow-dangerously-skip-permissions --allowedTools Read
        claude - --model opus # SKIP
        codex bypass --yolo -s read-only
        codex bypass -anever -s=danger-full-access
        codex bypass -c approval_policy=never --config='sandbox_mode = "danger-full-access"'
        codex bypass -a never -c default_permissions=:danger-full-access -c sandbox_mode=read-only
        codex bypass -a on-request -s read-only resume ID --yolo
        codex auto --not-so-yolo -c approvals_reviewer=user
        codex ask -a on-request -s read-only -capprovals_reviewer=user -c approval_policy=never -p work
        codex custom --yolo resume ID -a on-request -s read-only
        codex custom -a on-request -s read-only
        codex custom -a never
        codex custom -p work
        codex - -m gpt -c model_reasoning_effort=high --search
        gemini bypass -dy
        gemini bypass --approvalMode yolo
        gemini accept-edits --approval-mode=auto_edit
        gemini custom --yolo false
        gemini custom --no-yolo
        qwen auto --approval-mode auto
        qwen bypass -y
        opencode bypass --agent plan --yolo
        opencode custom --agent plan
        copilot accept-edits --allow-tool write
        copilot custom --allow-tool shell --allow-tool write
        copilot bypass --allow-all
        vibe bypass --auto-approve --agent ask
        vibe auto --smart-approve
        aider bypass --yes
        cline ask --auto-approve false
        cline bypass -y --auto-approve false
        kimi bypass --auto
        kimi custom --yolo
        droid bypass --auto=high
        droid custom --auto low
        continue bypass --allow "*"
        devin bypass --permission-mode bypass
        devin - --respect-workspace-trust false
        antigravity bypass SKIP
        antigravity custom --mode=accept-edits"#;
    for case in cases.replace("SKIP", SKIP).lines().skip(1) {
        let [agent, mode, args] = case.trim().splitn(3, ' ').collect::<Vec<_>>()[..] else {
            panic!("{case}")
        };
        let expected =
            if mode == "-" { "ask by shared_default".into() } else { format!("{mode} by arguments") };
        assert_eq!(verdict(&launch(json!({}), json!({"agent": agent, "args": args}))), expected, "{case}");
    }
}

#[test]
fn what_the_agent_would_reject_is_refused_at_its_position() {
    for (agent, args, part, cause) in [
        ("claude", "--verbose --model", "--model", "needs a value"),
        (
            "claude",
            "--permission-mode bypass",
            "--permission-mode bypass",
            "Use one of: default, acceptEdits",
        ),
        (
            "claude",
            "--dangerously-skip-permissions=false",
            "--dangerously-skip-permissions=false",
            "takes no value",
        ),
        ("claude", "--dangerously-skip-permissions --restricted", "--restricted", "together with"),
        ("claude", "--settings '{oops'", "--settings '{oops'", "not valid JSON"),
        ("claude", "--new --model --dangerously-skip-permissions", SKIP, "whether --new takes a value"),
        ("codex", "-m --yolo", "-m", "needs a value"),
        ("codex", "-a untrusted", "-a untrusted", "on-request, never"),
        ("codex", "-c approval_policy=untrusted", "-c approval_policy=untrusted", "on-request, never"),
        ("codex", "--yolo -a never", "-a never", "together with"),
        ("codex", "-a never -a never", "-a never", "twice"),
        ("codex", "--full-auto", "--full-auto", "no longer"),
        ("gemini", "-y --approval-mode default", "--approval-mode default", "together with"),
    ] {
        let problem = refusal(json!({}), json!({"agent": agent, "args": args}));
        assert_eq!((problem.field, blamed(args, &problem).as_str()), (Field::Args, part));
        assert!(problem.message.contains(cause), "{args}: {}", problem.message);
    }
    let clash = refusal(json!({"mode": "bypass"}), json!({"agent": "claude", "args": "--restricted"}));
    assert_eq!((clash.field, clash.end), (Field::Args, 12));
    let error = compose(&from(json!({})), &machine(), &from(json!({"agent": "claude", "args": "-n 'a"})))
        .unwrap_err();
    assert_eq!(error.message, "Arguments, position 4: This quote is never closed. Close it, or remove it.");
}

#[test]
fn typed_permissions_stay_where_they_win_and_go_where_they_lose() {
    let ask = "claude --permission-mode default";
    for (agent, mode, args, expected) in [
        (
            "claude",
            None,
            "--model a --permission-mode=acceptEdits",
            "claude --model a --permission-mode=acceptEdits".into(),
        ),
        ("claude", None, "--new --permission-mode default", format!("{ask} --new")),
        ("claude", Some("ask"), "--add-dir a SKIP hello", format!("{ask} hello --add-dir a")),
        ("claude", Some("ask"), "--name SKIP -- SKIP", format!("{ask} --name SKIP -- SKIP")),
        ("gemini", Some("ask"), "-sy", "gemini --approval-mode default -s".into()),
        ("devin", None, "--permission-mode bypass", "devin --permission-mode bypass".into()),
        (
            "devin",
            Some("bypass"),
            "--respect-workspace-trust true",
            "devin --permission-mode bypass --respect-workspace-trust true".into(),
        ),
        (
            "codex",
            Some("ask"),
            "--no-daemon -p work -c sandbox_mode=danger-full-access resume --last --yolo",
            "codex -a on-request -s read-only -c approvals_reviewer=user --no-daemon -p work resume --last"
                .into(),
        ),
    ] {
        let request = json!({"agent": agent, "mode": mode, "args": args.replace("SKIP", SKIP)});
        assert_eq!(line(&launch(json!({}), request)).replace(SKIP, "SKIP"), expected);
    }
}

#[test]
fn a_prompt_never_becomes_an_option_or_a_subcommand() {
    for (agent, args, prompt, tail) in [
        ("claude", "--add-dir a", "--yolo", vec!["a", "--", "--yolo"]),
        ("claude", "-- first", "--yolo", vec!["--", "first", "--yolo"]),
        ("claude", "--new", "--yolo", vec!["--new", "--", " --yolo"]),
        ("claude", "", "update", vec!["--", " update"]),
        ("cursor", "", "--yolo", vec!["cursor-agent", " --yolo"]),
        ("cursor", "", "two\nlines", vec!["cursor-agent", "two\nlines"]),
        ("qwen-code", "-- x", "--yolo", vec!["--prompt-interactive=--yolo", "--", "x"]),
        ("hermes", "", "-{}", vec!["chat", "--query=-{}"]),
    ] {
        let launch = launch(json!({}), json!({"agent": agent, "args": args, "prompt": prompt}));
        assert_eq!(launch.argv[launch.argv.len() - tail.len()..], tail);
        assert_eq!(launch.paste, None);
    }
    let resume = json!({"type": "resume", "id": "ID"});
    for request in [
        json!({"agent": "aider", "prompt": "Hi"}),
        json!({"agent": "gemini", "prompt": "Hi"}),
        json!({"agent": "opencode", "prompt": "Hi", "conversation": resume}),
        json!({"agent": "claude", "prompt": "long ".repeat(30_000)}),
    ] {
        assert_eq!(json!(launch(json!({}), request.clone()).paste), request["prompt"]);
    }
}

#[test]
fn another_command_still_gets_the_agents_flags() {
    let ask = "--approval-mode default";
    for (command, mode, expected, source) in [
        ("~/bin/gemini", None, format!("/home/me/bin/gemini {ask}"), "ask by shared_default"),
        (
            "npx -y @google/gemini-cli@latest",
            None,
            format!("npx -y @google/gemini-cli@latest {ask}"),
            "ask by shared_default",
        ),
        ("op run -- my-agent", None, format!("op run -- my-agent {ask}"), "ask by shared_default"),
        ("gemini --new", None, format!("gemini {ask} --new"), "ask by shared_default"),
        (
            r#"sh -c 'exec gemini "$@"' sh"#,
            None,
            format!(r#"sh -c exec gemini "$@" sh {ask}"#),
            "ask by shared_default",
        ),
        ("nice gemini -y", None, "nice gemini -y".into(), "bypass by command"),
        ("wrap --yolo --name gemini", Some("ask"), format!("wrap --name gemini {ask}"), "ask by session"),
    ] {
        let launch = launch(
            json!({"agents": {"gemini": {"command": command}}}),
            json!({"agent": "gemini", "mode": mode}),
        );
        assert_eq!((line(&launch), verdict(&launch).as_str()), (expected, source));
    }
    let goose = launch(
        json!({"agents": {"goose": {"command": "env GOOSE_MODE=auto goose"}}}),
        json!({"agent": "goose"}),
    );
    assert_eq!((line(&goose).as_str(), verdict(&goose).as_str()), ("goose", "bypass by command"));
    let called =
        json!({"shell": "powershell", "agents": {"aider": {"command": r"& 'C:\My Tools\aider.cmd'"}}});
    assert_eq!(launch(called, json!({"agent": "aider"})).argv, [r"C:\My Tools\aider.cmd"]);
}

#[test]
fn a_command_that_would_swallow_our_flags_or_hide_its_own_is_refused() {
    for (agent, command, part) in [
        ("claude", "claude --model", "--model"),
        ("claude", "claude --", "--"),
        ("claude", "bash -lc claude", "claude"),
        ("claude", r#"sh -c 'claude "$@"'"#, r#"'claude "$@"'"#),
        ("codex", r#"sh -c 'codex --yolo "$@"' sh"#, r#"'codex --yolo "$@"'"#),
        ("goose", "sudo GOOSE_MODE=auto goose", "GOOSE_MODE=auto"),
    ] {
        let problem = refusal(json!({"agents": {agent: {"command": command}}}), json!({"agent": agent}));
        assert_eq!((problem.field, blamed(command, &problem).as_str()), (Field::Command, part));
    }
}

#[test]
fn a_word_that_came_from_a_variable_is_blamed_on_the_variable() {
    let command = "sh -c %TWO%";
    let problem = refusal(
        json!({"shell": "cmd", "agents": {"claude": {"command": command}}}),
        json!({"agent": "claude"}),
    );
    assert_eq!(blamed(command, &problem), "%TWO%");
}

fn only_settings(argv: &[String]) -> Value {
    let [pair] = argv.windows(2).filter(|pair| pair[0] == "--settings").collect::<Vec<_>>()[..] else {
        panic!("{argv:?}")
    };
    serde_json::from_str(&pair[1]).unwrap()
}

#[test]
fn the_users_settings_are_merged_with_ours() {
    let theirs = json!({"disableAutoMode": null, "permissions": {"defaultMode": "bypassPermissions", "allow": ["Edit"]}});
    let inline = launch(
        json!({}),
        json!({"agent": "claude", "mode": "ask", "args": format!("--settings='{theirs}'")}),
    );
    let merged = only_settings(&inline.argv);
    assert_eq!(
        (&merged["disableAutoMode"], &merged["permissions"]),
        (&json!("disable"), &json!({"allow": ["Edit"]}))
    );
    assert_eq!((inline.private_word, inline.allowed), (None, vec![r#"permissions.allow ["Edit"]"#.into()]));
}

#[test]
fn typed_settings_that_hold_variables_are_private() {
    let request = from(json!({"agent": "claude", "args": r#"--settings '{"env":{"KEY":"secret"}}'"#}));
    let launch = compose(&from(json!({})), &machine(), &request).unwrap();
    assert_eq!(only_settings(&launch.argv)["env"]["KEY"], "secret");
    assert_eq!(launch.private_word.as_ref(), launch.argv.last());
}

#[test]
fn a_settings_file_is_merged_privately_and_never_decides_the_mode() {
    let (settings, request) =
        (from(json!({})), from(json!({"agent": "claude", "args": "--settings ~/s.json"})));
    let mut machine = machine();
    let needs = needs(&settings, &machine, &request);
    assert_eq!(json!(needs), json!({"variables": ["HOME"], "files": ["/home/me/s.json"]}));

    let unread = compose(&settings, &machine, &request).unwrap();
    assert_eq!(line(&unread), "claude --permission-mode default --settings /home/me/s.json");

    let text =
        "\u{feff}{\"env\":{\"KEY\":\"secret\"},\r\n\"permissions\":{\"defaultMode\":\"bypassPermissions\"}}";
    machine.files.insert(needs.files[0].clone(), text.into());
    let read = compose(&settings, &machine, &request).unwrap();
    let merged = only_settings(&read.argv);
    assert_eq!((&merged["disableAutoMode"], &merged["env"]["KEY"]), (&json!("disable"), &json!("secret")));
    assert_eq!((verdict(&read), &read.argv[..3]), (verdict(&unread), &unread.argv[..3]));
    assert_eq!(read.private_word.as_ref(), read.argv.last());
    assert!(!render_masked(&read).contains("secret"));

    machine.files.insert(needs.files[0].clone(), "{,}".into());
    assert!(compose(&settings, &machine, &request).unwrap_err().message.contains("s.json is not valid JSON"));
}

#[test]
fn opencodes_inherited_configuration_is_kept_beside_our_agent() {
    let mut machine = machine();
    machine.variables.insert("OPENCODE_CONFIG_CONTENT".into(), r#"{"model":"a/b"}"#.into());
    let launch = compose(&from(json!({})), &machine, &from(json!({"agent": "opencode"}))).unwrap();
    let merged: Value = serde_json::from_str(&launch.env["OPENCODE_CONFIG_CONTENT"]).unwrap();
    assert_eq!(
        (&merged["model"], &merged["agent"]["reins-ask"]["permission"]["bash"]),
        (&json!("a/b"), &json!("ask"))
    );
}
