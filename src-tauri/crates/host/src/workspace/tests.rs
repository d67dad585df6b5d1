use std::os::unix::fs::{PermissionsExt, symlink};

use reins_types::workspace::{FileEvent, MatchesEvent};
use tempfile::TempDir;

use super::*;
use crate::file_index::FileIndex;

/// A checkout `top` with these files, beside a file `secret.txt`.
fn workspace(files: &[(&str, &[u8])]) -> (TempDir, Workspace) {
    let root = tempfile::tempdir().unwrap();
    let top = real_path(root.path()).unwrap().join("top");
    for (path, bytes) in [(".git/config", &b"secret"[..]), ("../secret.txt", b"secret")].iter().chain(files) {
        fs::create_dir_all(top.join(path).parent().unwrap()).unwrap();
        fs::write(top.join(path), bytes).unwrap();
    }
    (root, Workspace::of(top))
}

/// Its text, its version, and why it is read-only.
fn text_of(workspace: &Workspace, path: &str) -> (String, String, Option<String>) {
    let FileEvent::Text { text, version, read_only } = workspace.read(path).unwrap() else {
        panic!("no text")
    };
    (text, version, read_only)
}

/// Each link as `text=path:line`.
async fn links(workspace: &Workspace, text: &str, within: Option<&str>) -> String {
    let index = FileIndex::default();
    let found =
        workspace.clone().find_links(vec![text.into()], within.map(str::to_owned), &index).await.unwrap();
    let units: Vec<_> = text.encode_utf16().collect();
    let shown = found[0].iter().map(|link| {
        let text = String::from_utf16(&units[link.start as usize..link.end as usize]).unwrap();
        format!("{text}={}:{}", link.path, link.line.unwrap_or_default())
    });
    Vec::from_iter(shown).join(" ")
}

fn matches(workspace: &Workspace, query: &str) -> Vec<String> {
    let MatchesEvent::Found { matches, .. } = workspace.search(query, &Default::default()) else { panic!() };
    let shown = |found: &reins_types::workspace::LineMatch| {
        let units: Vec<_> = found.text.encode_utf16().collect();
        let word = String::from_utf16(&units[found.start as usize..found.end as usize]).unwrap();
        format!("{}:{} {word}", found.path, found.line)
    };
    matches.iter().map(shown).collect()
}

#[tokio::test]
async fn nothing_outside_the_workspace_is_read_written_listed_searched_or_linked() {
    let (_root, workspace) = workspace(&[("in.txt", b"plain")]);
    let (top, outside) = (workspace.top(), workspace.top().with_file_name("secret.txt"));
    for (target, link) in
        [("../secret.txt", "out.txt"), ("..", "up"), (".git", "git"), ("in.txt", "same.txt")]
    {
        symlink(target, top.join(link)).unwrap();
    }
    let version = reins_git::version_of(b"secret");
    for path in
        ["../secret.txt", outside.to_str().unwrap(), "out.txt", "up/secret.txt", ".git/config", "git/config"]
    {
        assert_eq!(workspace.read(path).unwrap_err().code, ErrorCode::Forbidden, "{path}");
        assert_eq!(workspace.save(path, "x", &version).unwrap_err().code, ErrorCode::Forbidden, "{path}");
        assert!(workspace.editor_link(Editor::Zed, None, path, 1).is_err(), "{path}");
        assert_eq!(links(&workspace, path, None).await, "", "{path}");
    }
    assert_eq!(links(&workspace, "secret.txt", Some("..")).await, "");
    assert!(["..", "up", "git", "/"].iter().all(|path| workspace.entries(path).is_err()));
    assert_eq!(workspace.entries("").unwrap().names, ["git", "in.txt", "out.txt", "same.txt", "up"]);
    assert_eq!(matches(&workspace, "secret"), [""; 0]);
    assert_eq!(text_of(&workspace, "same.txt").0, "plain");
}

#[test]
fn a_save_keeps_endings_mark_mode_and_link_and_never_replaces_a_newer_version() {
    let (_root, workspace) = workspace(&[("run.sh", b"\xef\xbb\xbfa\r\nb")]);
    let file = workspace.top().join("run.sh");
    fs::set_permissions(&file, fs::Permissions::from_mode(0o755)).unwrap();
    symlink("run.sh", workspace.top().join("link")).unwrap();
    let (text, version, _) = text_of(&workspace, "link");
    assert_eq!(text, "a\nb");
    for _ in 0..2 {
        workspace.save("link", &format!("#\r\n{text}\nc"), &version).unwrap();
    }
    assert!(workspace.save("run.sh", "stale", &version).unwrap_err().message.contains("has changed"));
    assert_eq!(fs::read(&file).unwrap(), b"\xef\xbb\xbf#\r\na\r\nb\r\nc");
    assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o755);
    fs::remove_file(&file).unwrap();
    assert_eq!(workspace.save("run.sh", "back", &version).unwrap_err().code, ErrorCode::NotFound);
}

#[test]
fn what_cannot_be_shown_or_edited_says_why() {
    let (_root, workspace) = workspace(&[("a.bin", b"a\0b"), ("latin", b"caf\xe9"), ("mixed", b"a\r\nb\n")]);
    fs::File::create(workspace.top().join("huge")).unwrap().set_len(100 << 20).unwrap();
    assert!(
        std::process::Command::new("mkfifo").arg(workspace.top().join("pipe")).status().unwrap().success()
    );
    for (path, why) in
        [("a.bin", "binary file"), ("huge", "is 100 MB"), ("pipe", "not a file"), ("no", "not exist")]
    {
        assert!(workspace.read(path).unwrap_err().message.contains(why), "{path}");
    }
    for (path, why) in [("latin", "not UTF-8"), ("mixed", "mixed line endings")] {
        let (text, version, read_only) = text_of(&workspace, path);
        assert!(read_only.unwrap().contains(why));
        assert!(workspace.save(path, &text, &version).unwrap_err().message.contains(why));
    }
}

#[test]
fn a_search_minds_case_only_with_a_capital_and_leaves_out_ignored_and_binary_files() {
    let long = format!("{} total {}", "ü".repeat(500), "ü".repeat(500));
    let (_root, workspace) = workspace(&[
        (".gitignore", b"out\n"),
        ("out/a", b"total"),
        ("bin", b"\0total"),
        ("a/b", "İ ÄRGER\r\n\t🦀 Total(\n".as_bytes()),
        ("long", long.as_bytes()),
    ]);
    assert_eq!(matches(&workspace, "total"), ["a/b:2 Total", "long:1 total"]);
    assert_eq!(matches(&workspace, "Total("), ["a/b:2 Total("]);
    assert_eq!(matches(&workspace, "ärger"), ["a/b:1 ÄRGER"]);
}

#[tokio::test]
async fn paths_are_found_as_programs_and_people_write_them() {
    let files = ["src/a.rs", "app/(shop)/[id].tsx", "my notes.md", "docs/b.md", "x/twin.rs", "y/twin.rs"];
    let (_root, workspace) = workspace(&files.map(|path| (path, &b""[..])));
    let cases = [
        ("🦀 see src/a.rs, e.g. and/or src/b.rs.", "src/a.rs=src/a.rs:0"),
        (" --> ./src/a.rs:12:5: error", "./src/a.rs:12:5=src/a.rs:12"),
        ("(src/a.rs:3-9), src/a.rs#L4-L6", "src/a.rs:3-9=src/a.rs:3 src/a.rs#L4-L6=src/a.rs:4"),
        ("src/a.rs(7,2): error", "src/a.rs=src/a.rs:7"),
        ("File \"src/a.rs\", line 8, in f", "src/a.rs=src/a.rs:8"),
        ("Update(src/a.rs) @docs/b.md", "src/a.rs=src/a.rs:0 docs/b.md=docs/b.md:0"),
        ("+++ b/src/a.rs\nsrc/a.rs:fn main", "b/src/a.rs=src/a.rs:0 src/a.rs=src/a.rs:0"),
        ("in app/(shop)/[id].tsx:2.", "app/(shop)/[id].tsx:2=app/(shop)/[id].tsx:2"),
        ("my notes.md", "my notes.md=my notes.md:0"),
        ("a.rs:5 twin.rs:5 src/ https://example.com/src/a.rs", "a.rs:5=src/a.rs:5"),
    ];
    for (text, expected) in cases {
        assert_eq!(links(&workspace, text, None).await, expected);
    }
    let absolute = format!("file://{}/src/a.rs:2", workspace.top().display());
    assert_eq!(
        links(&workspace, &format!("at f ({absolute})"), None).await,
        format!("{absolute}=src/a.rs:2")
    );
    assert_eq!(links(&workspace, "../src/a.rs", Some("docs/")).await, "../src/a.rs=src/a.rs:0");
    let in_docs = Workspace::of(workspace.top().join("docs"));
    assert_eq!(links(&in_docs, "b.md src/a.rs", None).await, "b.md=docs/b.md:0 src/a.rs=src/a.rs:0");
}

#[test]
fn any_text_is_read_within_its_bounds() {
    let pieces = [
        "a",
        "é",
        "🦀",
        ".",
        "/",
        "\\",
        ":",
        "(",
        ")",
        "#L",
        "7",
        "99999999999",
        "-",
        " ",
        "\"",
        "=",
        "file://",
    ];
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..20_000 {
        let text: String = (0..random.usize(..12)).map(|_| pieces[random.usize(..pieces.len())]).collect();
        for reading in mentions::readings(&text) {
            assert!(text[reading.range].contains(reading.path), "{text}");
        }
    }
}
