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
fn the_digests_that_users_have_stored_still_match() {
    let files =
        [(".mcp.json", r#"{"mcpServers":{"a":{"command":"b"}}}"#), (".codex/config.toml", "notify = ['c']")];
    let digest = |text: &str| format!("{:x}", Sha256::digest(text));
    let stored =
        [r#"["claude",".mcp.json","a",{"command":"b"}]"#, r#"["codex",".codex/config.toml","notify",["c"]]"#];
    assert_eq!(Vec::from_iter(content(&files).into_iter().map(|it| it.id)), stored.map(digest));
}
