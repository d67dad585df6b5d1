//! The readers, where no real shell can be asked: what they refuse, their limits, and cmd.

use reins_launch::{MAX_TEXT, join, split};
use reins_types::{ErrorCode, launch::Shell};
use serde_json::json;

use crate::support::{blamed, from, variables};

fn words(shell: Shell, text: &str) -> Vec<String> {
    split(shell, text, &variables()).unwrap()
}

#[test]
fn cmd_follows_the_examples_in_microsofts_documentation() {
    for (text, expected) in [
        (r#""a b c" d e"#, vec!["a b c", "d", "e"]),
        (r#""ab\"c" "\\" d"#, vec!["ab\"c", "\\", "d"]),
        (r#"a\\\b d"e f"g h"#, vec![r"a\\\b", "de fg", "h"]),
        (r#"a\\\"b c d"#, vec![r#"a\"b"#, "c", "d"]),
        (r#"a\\\\"b c" d e"#, vec![r"a\\b c", "d", "e"]),
        (r#"a"b"" c d""#, vec!["ab\" c d"]),
    ] {
        assert_eq!(words(Shell::Cmd, text), expected, "{text}");
    }
}

#[test]
fn cmd_expands_variables_and_then_removes_carets() {
    for (text, expected) in [
        (
            r#"%one%\x %TWO% "%TWO%" %NONE% 50%"#,
            vec![r"one\x", "two", "words", " two  words ", "%NONE%", "50%"],
        ),
        (r#"a^&b "a^&b" ^"c d^" ^^ %^ONE%"#, vec!["a&b", "a^&b", "c d", "^", "%ONE%"]),
        (r#"C:\dir\ "C:\my dir\\" 'a b' # ~ """#, vec![r"C:\dir\", r"C:\my dir\", "'a", "b'", "#", "~", ""]),
        ("a ^\r\n b", vec!["a", "b"]),
    ] {
        assert_eq!(words(Shell::Cmd, text), expected, "{text}");
    }
}

#[test]
fn a_byte_order_mark_and_line_breaks_are_only_space() {
    for shell in Shell::ALL {
        assert_eq!(words(shell, "\u{feff}--model\r\nopus\n--verbose\r\n"), ["--model", "opus", "--verbose"]);
    }
}

#[test]
fn what_needs_a_shell_is_refused_at_its_position() {
    for (shell, text, part, cause) in [
        (Shell::Posix, "😀 --name 'open", "'open", "never closed"),
        (Shell::Posix, r#"é "a\""#, r#""a\""#, "never closed"),
        (Shell::Posix, "a | b", "|", "a pipe"),
        (Shell::Posix, "a 2>log", ">", "a redirect"),
        (Shell::Posix, "a; b", ";", "separator"),
        (Shell::Posix, r#""$(id)""#, "$(", "a substitution"),
        (Shell::Posix, "`id`", "`", "a substitution"),
        (Shell::Posix, "${A:-b}", "${A", "$NAME"),
        (Shell::Posix, r"a $'\0'", r"$'\0'", "NUL"),
        (Shell::Powershell, "a 'open''", "'open''", "never closed"),
        (Shell::Powershell, "a|b", "|", "a pipe"),
        (Shell::Powershell, "a 2>log", "2>", "a redirect"),
        (Shell::Powershell, "a $(id)", "$(", "a substitution"),
        (Shell::Powershell, "a $model", "$model", "$env:NAME"),
        (Shell::Powershell, "-ca.b=1", "-ca.", "Quote all of it"),
        (Shell::Cmd, r#"a "C:\my dir\""#, r#""C:\my dir\""#, "End a folder with"),
        (Shell::Cmd, "a && b", "&", "separator"),
        (Shell::Cmd, r#""a\"|b""#, "|", "a pipe"),
        (Shell::Cmd, "%ONE:~1%", "%ONE:~1%", "%NAME%"),
    ] {
        let problem = split(shell, text, &variables()).unwrap_err();
        assert_eq!(blamed(text, &problem), part, "{text}");
        assert!(problem.message.contains(cause), "{text}: {}", problem.message);
    }
}

#[test]
fn text_is_limited_before_and_after_it_expands() {
    let big = from(json!({"BIG": "x".repeat(MAX_TEXT / 2)}));
    for (shell, variable) in Shell::ALL.into_iter().zip(["$BIG ", "$env:BIG ", "%BIG% "]) {
        assert_eq!(words(shell, &"a ".repeat(MAX_TEXT / 2)).len(), MAX_TEXT / 2);
        for text in ["a".repeat(MAX_TEXT + 1), variable.repeat(1000)] {
            assert_eq!(split(shell, &text, &big).unwrap_err().code, ErrorCode::TooLarge);
        }
    }
}

#[test]
fn plain_words_are_rendered_without_quotes() {
    let plain = ["--model", "opus-4.5", "-a", "/tmp/x", "key=value"].map(String::from);
    for shell in Shell::ALL {
        assert_eq!(join(shell, &plain), plain.join(" "));
    }
}
