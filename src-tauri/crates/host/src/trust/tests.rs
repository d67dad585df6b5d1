use std::fs;

use reins_types::{rules::RuleKind, trust::ContentKind};

use super::{claude, codex, scan::Scan};

/// The content of a repository with these files, seen from its folder `part`, as "file name".
fn found(files: &[(&str, &str)]) -> Vec<(ContentKind, String)> {
    let root = tempfile::tempdir().unwrap();
    let home = reins_process::real_path(root.path()).unwrap();
    for (name, text) in [(".git/HEAD", ""), ("part/README", "")].iter().chain(files) {
        let path = home.join("project").join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    let folder = home.join("project/part");
    let content = Scan::of(&folder, &home, &claude::nested_skills(&folder)).content;
    content.into_iter().map(|it| (it.kind, format!("{} {}", it.file, it.name).trim().to_owned())).collect()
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
fn a_skill_cannot_hide_a_key_in_its_front_matter() {
    let spellings =
        ["hooks:", "Allowed-Tools : Bash", "  hooks:", r#""\x68ooks":"#, "{hooks: {}}", "? hooks", "<<: *a"];
    for front in spellings {
        assert_ne!(claude::powers(&format!("---\n{front}\n---\nText")), "", "{front}");
    }
}

#[test]
fn codex_rules_are_read_as_people_write_them_and_never_panic() {
    let text = "# prefix_rule(pattern=['no'])\nprefix_rule(\n  pattern = ['gh', [\"pr\", \"é]\"],],\n  decision = 'prompt',\n)";
    let asks = ["Bash(gh pr *)", "Bash(gh é] *)"].map(|rule| (RuleKind::Ask, rule.to_owned()));
    assert_eq!(codex::rules(text), asks);

    let mut random = fastrand::Rng::with_seed(1);
    let pieces: Vec<_> =
        text.split_inclusive(['(', '[', ']', '=']).chain(["---", "\n", "!`", "```!", "é"]).collect();
    for _ in 0..2000 {
        let mixed: String = (0..random.usize(..20)).map(|_| pieces[random.usize(..pieces.len())]).collect();
        assert!(codex::rules(&mixed).iter().all(|(_, rule)| rule.starts_with("Bash(")));
        claude::powers(&mixed);
    }
}
