//! What Settings is given to show.

use reins_launch::{exceptions, preview};
use serde_json::json;

use crate::support::{from, machine};

#[test]
fn a_preview_masks_variables_on_screen_and_copies_them_exactly() {
    let settings = from(
        json!({"mode": "auto", "agents": {"claude": {"env": {"KEY": "a secret"}, "args": "--allowedTools 'Bash(ls)'"}}}),
    );
    let preview =
        json!(preview(&settings, &machine(), &from(json!({"agent": "claude", "prompt": "It's 100%"}))));
    assert_eq!(
        preview["shown"],
        r"KEY=... claude --permission-mode auto --allowedTools 'Bash(ls)' -- 'It'\''s 100%'"
    );
    assert_eq!(
        preview["commands"],
        json!({
            "posix": r"KEY='a secret' claude --permission-mode auto --allowedTools 'Bash(ls)' -- 'It'\''s 100%'",
            "powershell": "$env:KEY = 'a secret'; claude --permission-mode auto --allowedTools 'Bash(ls)' '--' 'It''s 100%'",
            "cmd": r#"set "KEY=a secret" && claude --permission-mode auto --allowedTools "Bash(ls)" -- ^"It's 100%^""#,
        })
    );
    assert_eq!(
        preview["why"],
        "Approve for me, set by Agent Permissions. What these allow runs unasked: --allowedTools Bash(ls)."
    );
}

#[test]
fn everything_that_will_not_follow_the_shared_default_is_named() {
    let settings = from(json!({
        "chat_mode": "auto",
        "projects": {"/a": {"mode": "bypass"}, "/b": {}},
        "agents": {
            "aider": {"args": "--model a"},
            "claude": {"mode": "ask"},
            "codex": {"mode": "ask", "args": "-a never"},
            "gemini": {"mode": "bypass", "args": "'open"},
            "goose": {"env": {"GOOSE_MODE": "auto"}},
            "mine": {"name": "Mine"},
        },
    }));
    let agent = |id, name, mode, source| json!({"type": "agent", "agent": id, "name": name, "mode": mode, "source": source});
    assert_eq!(
        json!(exceptions(&settings, &machine())),
        json!([
            agent("claude", "Claude", "ask", "agent"),
            agent("codex", "Codex", "custom", "arguments"),
            agent("gemini", "Gemini", "bypass", "agent"),
            agent("goose", "Goose", "bypass", "environment"),
            agent("mine", "Mine", "custom", "command"),
            {"type": "chats", "mode": "auto"},
            {"type": "project", "path": "/a", "mode": "bypass"},
        ])
    );
}
