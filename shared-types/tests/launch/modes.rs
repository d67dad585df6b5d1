//! Which mode a launch gets, and the words that state it.

use serde_json::json;

use crate::support::{launch, verdict};

#[test]
fn every_mode_is_stated_in_the_agents_own_words() {
    let no_auto = r#"--settings {"disableAutoMode":"disable"}"#;
    for (agent, mode, expected) in [
        ("claude", "ask", format!("claude --permission-mode default {no_auto}")),
        ("claude", "accept-edits", format!("claude --permission-mode acceptEdits {no_auto}")),
        ("claude", "auto", "claude --permission-mode auto".into()),
        ("claude", "bypass", "claude --dangerously-skip-permissions".into()),
        ("codex", "ask", "codex -a on-request -s read-only -c approvals_reviewer=user --no-daemon".into()),
        (
            "codex",
            "auto",
            "codex -a on-request -s workspace-write -c approvals_reviewer=auto_review --no-daemon".into(),
        ),
        ("codex", "bypass", "codex --dangerously-bypass-approvals-and-sandbox --no-daemon".into()),
        ("kiro", "bypass", "kiro-cli chat --tui --trust-all-tools".into()),
        ("continue", "bypass", "cn --allow *".into()),
        ("antigravity", "bypass", "agy --dangerously-skip-permissions --mode accept-edits".into()),
        ("devin", "bypass", "devin --permission-mode bypass --respect-workspace-trust false".into()),
    ] {
        let launch = launch(json!({"mode": mode}), json!({"agent": agent}));
        assert_eq!(
            (launch.argv.join(" "), verdict(&launch)),
            (expected, format!("{mode} by shared_default"))
        );
    }
}
