use reins_types::PermissionMode::{AcceptEdits, Ask, Auto, Bypass};

use super::*;

#[test]
fn an_untouched_profile_gives_full_access_to_the_agents_that_orca_does_and_marks_it() {
    let reins = Fixture::to("");
    let preview = reins.import(json!({}));
    let expected = "claude codex gemini qwen-code copilot mistral-vibe aider amp ante antigravity autohand crush \
                    cline codebuddy command-code continue cursor devin droid goose grok hermes kiro muse \
                    openclaude qoder qoder-cn rovo trae zcode";
    assert_eq!(shipped(&preview).join(" "), expected);
    assert_eq!((reins.mode("goose"), reins.mode("opencode")), (Some(Bypass), Some(Ask)));
    assert_eq!((preview.chats.mode, preview.chats.shipped_default), (Some(Bypass), true));
    assert_eq!(reins.settings().mode, Ask);
}

#[test]
fn the_persons_answer_beats_orcas_default_but_not_what_they_typed_there() {
    let reins = Fixture::to("mode = 'accept-edits'");
    let preview = reins.import(json!({
        "agentDefaultArgs": {
            "claude": SKIP, "codex": format!("-m o3 {CODEX_SKIP}"), "gemini": "-y", "continue": "--allow \"*\"",
            "devin": "--permission-mode bypass --respect-workspace-trust false", "antigravity": SKIP,
            "kimi": "--yolo",
        },
        "agentDefaultEnv": { "goose": { "GOOSE_MODE": "auto" } },
        "agentCmdOverrides": { "claude": "$X/claude" },
    }));
    let full = preview.agents.iter().filter(|agent| agent.mode == Some(LaunchMode::Known(Bypass)));
    assert_eq!(full.map(|agent| &agent.id).collect::<Vec<_>>(), ["codex", "gemini"]);
    assert_eq!((reins.mode("claude"), reins.settings().chat_mode), (Some(AcceptEdits), None));
    assert_eq!(reins.settings().agents["codex"].args.as_deref(), Some("-m o3"));
    assert_eq!(reins.launch("kimi").argv, ["kimi"]);
    assert_lists(&preview.kept, "Your choice of Accept edits beats");
}

#[test]
fn an_absent_entry_is_the_flag_except_beside_a_command_in_an_unmigrated_profile() {
    for (settings, mode) in [
        (json!({ "agentDefaultArgs": { "claude": "" } }), Ask),
        (json!({ "agentDefaultArgs": { "claude": 7 } }), Bypass),
        (json!({ "agentCmdOverrides": { "claude": "/opt/claude" } }), Ask),
        (
            json!({ "agentCmdOverrides": { "claude": "/opt/claude" }, "agentYoloDefaultsMigrated": "true" }),
            Ask,
        ),
        (
            json!({ "agentCmdOverrides": { "claude": "/opt/claude" }, "agentYoloDefaultsMigrated": true }),
            Bypass,
        ),
        (json!({ "agentCmdOverrides": { "claude": format!("npx claude {SKIP}") } }), Bypass),
    ] {
        let reins = Fixture::to("");
        reins.import(settings.clone());
        assert_eq!(reins.mode("claude"), Some(mode), "{settings}");
    }
    let reins = Fixture::to("");
    let old_devin = json!({ "devin": "--permission-mode bypass" });
    let preview = reins.import(json!({ "agentDefaultEnv": { "goose": {} }, "agentDefaultArgs": old_devin }));
    assert_eq!(reins.mode("goose"), Some(Ask));
    assert!(shipped(&preview).contains(&"devin"));
}

#[test]
fn the_mode_for_chats_is_orcas_own_or_else_follows_both_agents_arguments() {
    let args =
        |claude: &str, codex: &str| json!({ "agentDefaultArgs": { "claude": claude, "codex": codex } });
    let both = args(&format!("--model opus {SKIP}"), "--yolo");
    for (toml, settings, mode) in [
        ("", both.clone(), Bypass),
        ("", args(SKIP, "-a never -s danger-full-access"), Bypass),
        ("", args(SKIP, "-m o3"), Ask),
        ("", args(&format!("--append-system-prompt {SKIP}"), CODEX_SKIP), Ask),
        ("", json!({ "nativeChatPermissionMode": "Accept-Edits" }), AcceptEdits),
        ("", json!({ "nativeChatPermissionMode": "turbo" }), Ask),
        ("mode = 'ask'", json!({ "nativeChatPermissionMode": "full-access" }), Bypass),
        ("chat_mode = 'auto'", both.clone(), Auto),
        ("agents.claude.mode = 'ask'", both, Ask),
    ] {
        let reins = Fixture::to(toml);
        reins.import(settings.clone());
        assert_eq!(reins.settings().chat_mode, Some(mode), "{toml} {settings}");
    }
}

#[test]
fn stored_modes_come_over_newest_first_and_an_unknown_one_asks() {
    let reins = Fixture::to("");
    let preview = reins.import(json!({
        "agentPermissionDefault": "auto",
        "agentPermissionOverrides": { "gemini": "full-access", "codex": "read-only", "qwen-code": 3 },
        "agentPermissionMode": "bypass",
        "agentPermissionModeOverrides": { "claude": "bypass" },
    }));
    let modes = ["claude", "codex", "gemini", "qwen-code", "aider"].map(|agent| reins.mode(agent).unwrap());
    assert_eq!(modes, [Auto, Ask, Bypass, Ask, Ask]);
    assert_eq!(shipped(&preview), [""; 0]);

    let older =
        json!({ "agentPermissionMode": "bypass", "agentPermissionModeOverrides": { "codex": "ask" } });
    let reins = Fixture::to("");
    assert!(reins.import(older.clone()).shared.shipped_default);
    assert_eq!((reins.mode("claude"), reins.mode("codex")), (Some(Bypass), Some(Ask)));
    let reins = Fixture::to("mode = 'ask'");
    assert_lists(&reins.import(older).kept, "Agent Permissions stays Ask for approval");
    assert_eq!(reins.mode("claude"), Some(Ask));
}

#[test]
fn arguments_keep_the_words_that_orca_passed() {
    let cases: [(&str, Shell, Value, &str, &[&str]); 7] = [
        (
            "",
            Shell::Posix,
            json!("cmd.exe"),
            r#"$X ~/a #b "c\d" 'e\f' g|h"#,
            &["$X", "~/a", "#b", "cd", r"e\f", "g|h"],
        ),
        ("", Shell::Posix, json!(null), "~ a", &["~", "a"]),
        ("shell = 'cmd'", Shell::Posix, json!(null), "%X% 'a b'", &["%X%", "a b"]),
        ("", Shell::Powershell, json!(7), r"C:\a\ $env:X 'it''s' a` b", &[r"C:\a\", "$env:X", "it's", "a b"]),
        ("", Shell::Powershell, json!(r"C:\Windows\CMD.EXE"), r#""C:\a b\" ^&"#, &[r"C:\a b\", "&"]),
        ("", Shell::Powershell, json!("wsl.exe"), r"a\ b", &["a b"]),
        ("", Shell::Powershell, json!("git-bash"), r"a\ b", &["a b"]),
    ];
    for (toml, platform, windows_shell, text, words) in cases {
        let mut reins = Fixture::to(toml);
        reins.machine.shell = platform;
        reins.import(json!({ "terminalWindowsShell": windows_shell, "agentDefaultArgs": { "aider": text } }));
        assert_eq!(reins.launch("aider").args, words, "{text}");
    }
}

#[test]
fn a_command_is_shell_text_and_no_preview_shows_a_variables_value() {
    let reins = Fixture::to("");
    let preview = reins.import(json!({
        "agentCmdOverrides": { "claude": "KEY='hunter2 x' ~/bin/claude" },
        "agentDefaultEnv": { "claude": { "TOKEN": "$hunter2", "A B": "hunter2", "N": ["hunter2"] } },
    }));
    let launch = reins.launch("claude");
    assert_eq!(launch.command, ["/home/me/bin/claude"]);
    assert_eq!(json!(launch.env), json!({ "KEY": "hunter2 x", "TOKEN": "$hunter2" }));
    assert!(!json!(preview).to_string().contains("hunter2"), "{preview:#?}");
    assert_eq!(preview.problems.len(), 2);
}

#[test]
fn what_was_chosen_in_reins_stays_and_no_imported_text_overrides_it() {
    let reins = Fixture::to(
        "agents.claude = { mode = 'ask' }\n\
         agents.codex = { args = '-m mine', env = { A = 'mine' } }\n\
         agents.qwen = { mode = 'auto' }\n\
         agents.goose = { mode = 'ask' }\n",
    );
    let preview = reins.import(json!({
        "agentDefaultArgs": { "claude": "--permission-mode auto --model opus", "codex": "-m o3", "qwen-code": "-d -y" },
        "agentDefaultEnv": { "codex": { "A": "theirs", "B": "new" }, "goose": { "GOOSE_MODE": "chat", "C": "1" } },
    }));
    assert_eq!(["claude", "qwen-code", "goose"].map(|agent| reins.mode(agent).unwrap()), [Ask, Auto, Ask]);
    assert_eq!(reins.launch("claude").args, ["--model", "opus"]);
    assert_eq!(reins.launch("qwen-code").args, ["-d"]);
    let codex = reins.launch("codex");
    assert_eq!(json!([codex.args, codex.env]), json!([["-m", "mine"], { "A": "mine", "B": "new" }]));
    for part in ["Claude keeps Ask for approval; Orca has Approve", "Codex keeps its Arguments", "variable A"]
    {
        assert_lists(&preview.kept, part);
    }
}

#[test]
fn an_agent_whose_launch_does_not_come_over_whole_is_not_loosened() {
    let reins = Fixture::to("");
    let preview = reins.import(json!({
        "agentPermissionDefault": "full-access",
        "agentCmdOverrides": { "claude": "sandbox up && claude" },
        "agentDefaultArgs": {
            "claude": format!("{SKIP} --model opus"), "codex": "-s read-only 'oops", "gemini": "--model", "teams": "",
        },
    }));
    let modes = ["claude", "codex", "gemini", "aider"].map(|agent| reins.mode(agent).unwrap());
    assert_eq!((modes, preview.chats.mode), ([Ask, Ask, Ask, Bypass], Some(Ask)));
    assert_eq!(reins.launch("claude").args, ["--model", "opus"]);
    for part in
        ["Claude's command", "Claude's mode, Full access", "never closed", "needs a value", "\"teams\""]
    {
        assert_lists(&preview.problems, part);
    }
}
