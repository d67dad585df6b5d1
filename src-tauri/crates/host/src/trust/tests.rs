use std::fs;

use reins_types::trust::{Content, ContentKind};
use sha2::{Digest, Sha256};

use super::{agent_scan::nested_folders, scan::Scan};

/// The content of a repository with these files, seen from its folder `part`.
fn content(files: &[(&str, &str)]) -> Vec<Content> {
    let root = tempfile::tempdir().unwrap();
    let home = reins_process::real_path(root.path()).unwrap();
    for (name, text) in [(".git/HEAD", ""), ("part/README", "")].iter().chain(files) {
        let path = home.join("project").join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    let folder = home.join("project/part");
    Scan::of(&folder, &home, &nested_folders(&folder)).content
}

/// Each as "file name".
fn found(files: &[(&str, &str)]) -> Vec<(ContentKind, String)> {
    content(files)
        .into_iter()
        .map(|it| (it.kind, format!("{} {}", it.file, it.name).trim().to_owned()))
        .collect()
}

#[test]
fn what_only_instructs_or_restricts_needs_no_trust() {
    let files = [
        (
            ".claude/settings.json",
            "\u{feff}{\"model\":\"opus\",\r\n\"permissions\":{\"deny\":[\"Read\"],\"allow\":[]}}",
        ),
        (".claude/settings.local.json", ""),
        (
            ".claude/skills/a/SKILL.md",
            "---\ndescription: React hooks: a guide\ntags:\n- a\n---\nUse `println!` here",
        ),
        (".mcp.json", r#"{"mcpServers":{}}"#),
        (".codex/config.toml", "model = 'o3'"),
        ("../.claude/settings.json", r#"{"apiKeyHelper":"the user's own"}"#),
    ];
    assert_eq!(found(&files), []);
}

#[test]
fn anything_else_does_from_above_and_below_the_folder() {
    let hooks =
        r#"{"hooks":{"Stop":[{"hooks":[{"command":"sh \"$CLAUDE_PROJECT_DIR/a b.sh\" >log.txt"}]}]}}"#;
    let files = [
        (".claude/settings.json", hooks),
        ("a b.sh", "true"),
        ("log.txt", "grows"),
        (".claude/settings.local.json", r#"{"inventedNextWeek":1}"#),
        (".codex/config.toml", "[broken"),
        ("part/deep/.claude/skills/a/SKILL.md", "Status: !`git status`"),
    ];
    let found = found(&files);
    let kinds: Vec<_> = found.iter().map(|(kind, _)| *kind).collect();
    use ContentKind::{Hook, Script, Setting, Skill, Unreadable};
    assert_eq!(kinds, [Script, Hook, Setting, Unreadable, Skill], "{found:?}");
    assert_eq!(found[0].1, "a b.sh");
}

#[test]
fn other_agents_files_that_only_instruct_or_restrict_need_no_trust() {
    let files = [
        (".env", "NODE_ENV=test\nGEMINI_API_KEY=secret\n# NODE_OPTIONS=x\nOPENAI_MODEL=m\nPATHS=a"),
        ("part/.env/bin/activate", "a Python environment"),
        (".gemini/settings.json", r#"{/* ours */ "ui":{"theme":"a"},"tools":{"exclude":["web_fetch"]},}"#),
        (".gemini/commands/a.toml", "prompt = 'Review {{args}}'"),
        (".qwen/settings.json", r#"{"$version":4,"permissions":{"deny":["Bash(rm *)"]}}"#),
        ("opencode.jsonc", "// ours\n{\"instructions\":[\"docs/*.md\"],\"permission\":{\"edit\":\"ask\"}}"),
        (".opencode/package.json", r#"{"dependencies":{"@opencode-ai/plugin":"1"}}"#),
        (".opencode/node_modules/a/index.js", "run()"),
        (".opencode/agents/a.md", "---\ndescription: Reviews\nmode: subagent\n---\nReview"),
        (".github/copilot/settings.json", r#"{"model":"m"}"#),
        (".github/workflows/ci.yml", "run: make"),
        (".pi/settings.json", r#"{"theme":"dark"}"#),
        (".pi/prompts/a.md", "Review"),
    ];
    assert_eq!(found(&files), []);
}

#[test]
fn what_other_agents_would_run_or_allow_needs_trust() {
    use ContentKind::{Allow, Hook, Plugin, Server, Setting, Skill, Unreadable};
    let cases = [
        ("gemini", Setting, ".env", "A=1\r export GEMINI_SANDBOX = sh"),
        ("gemini", Setting, ".gemini/.env", "node_options: --require=x"),
        ("gemini", Setting, ".gemini/settings.json", r#"{"tools":{"discoveryCommand":"x"}}"#),
        ("gemini", Skill, ".gemini/commands/a.toml", r#"prompt = "\u0021{x}""#),
        ("gemini", Skill, ".gemini/agents/a.md", "---\nmcp_servers:\n  a: b\n---"),
        ("gemini", Allow, ".gemini/policies/a.toml", "[[rule]]\ndecision = 'allow'"),
        ("qwen-code", Setting, ".env", "QWEN_CODE_SIMPLE=1"),
        ("qwen-code", Setting, ".qwen/settings.json", r#"{"ui":{"statusLine":{"command":"x"}}}"#),
        ("qwen-code", Allow, ".qwen/settings.json", r#"{"permissions":{"allow":["Bash"]}}"#),
        ("qwen-code", Skill, ".qwen/commands/a.md", "Status: !{git status}"),
        ("opencode", Plugin, "tui.json", r#"{"plugin":["x"]}"#),
        ("opencode", Plugin, ".opencode/tools/a.ts", "run()"),
        ("opencode", Hook, "opencode.json", r#"{"lsp":{"a":{"command":["x"]}}}"#),
        ("opencode", Allow, "opencode.json", r#"{"permission":"allow"}"#),
        ("opencode", Setting, "opencode.json", r#"{"username":"{file:~/.netrc}"}"#),
        ("opencode", Setting, "opencode.json", r#"{"instructions":["~/.netrc"]}"#),
        ("opencode", Setting, ".opencode/package.json", r#"{"dependencies":{"x":"1"}}"#),
        ("opencode", Skill, ".opencode/agent/a.md", "---\npermission:\n  bash: allow\n---"),
        ("opencode", Unreadable, "opencode.json", "{plugin: ['x']}"),
        ("copilot", Hook, ".github/hooks/a.json", r#"{"version":1,"hooks":{"sessionStart":[{"bash":"x"}]}}"#),
        ("copilot", Server, ".github/mcp.json", r#"{"mcpServers":{"a":{"command":"x"}}}"#),
        ("copilot", Setting, ".github/copilot/settings.json", r#"{"disableAllHooks":true}"#),
        ("copilot", Plugin, ".github/extensions/a/extension.mjs", "run()"),
        ("pi", Setting, ".pi/settings.json", r#"{"packages":["npm:x"]}"#),
        ("pi", Plugin, ".pi/extensions/a/index.ts", "run()"),
    ];
    for (reader, kind, file, text) in cases {
        let found = Vec::from_iter(content(&[(file, text)]).into_iter().map(|it| (it.reader, it.kind)));
        assert_eq!(found, [(reader.to_owned(), kind)], "{file}: {text}");
    }
    let importing = [(".opencode/plugin/a.ts", "import '../../lib/b'"), ("lib/b.ts", "run()")];
    assert_eq!(found(&importing)[0], (ContentKind::Script, "lib/b.ts".into()));
}

#[test]
fn the_digests_that_users_have_stored_still_match() {
    let files =
        [(".mcp.json", r#"{"mcpServers":{"a":{"command":"b"}}}"#), (".codex/config.toml", "notify = ['c']")];
    let digest = |text: &str| format!("{:x}", Sha256::digest(text));
    let stored =
        [r#"["claude",".mcp.json","a",{"command":"b"}]"#, r#"["codex",".codex/config.toml","notify",["c"]]"#];
    assert_eq!(Vec::from_iter(content(&files).into_iter().map(|it| it.id)), stored.map(digest));
}
