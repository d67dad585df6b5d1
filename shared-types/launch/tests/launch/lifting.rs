//! Moving a plain bypass flag or variable out of the text.

use reins_launch::lift_bypass;
use reins_types::settings::{AgentSettings, Settings};
use serde_json::{Value, json};

use crate::support::{SKIP, apply, from};

fn lifted(agent: &str, typed: &Value) -> AgentSettings {
    let settings: Settings = from(json!({"agents": {agent: spelled(typed)}}));
    let changes = lift_bypass(&settings, agent);
    apply(settings, changes).agents.remove(agent).unwrap()
}

fn spelled(value: &Value) -> Value {
    serde_json::from_str(&value.to_string().replace("SKIP", SKIP)).unwrap()
}

#[test]
fn a_plain_flag_or_variable_becomes_the_agents_mode() {
    for (agent, typed, mut left) in [
        ("claude", json!({"args": "SKIP", "mode": "ask"}), json!({})),
        (
            "claude",
            json!({"args": r#"--model  "a b" SKIP --add-dir C:\x ~/y"#}),
            json!({"args": r#"--model  "a b" --add-dir C:\x ~/y"#}),
        ),
        ("claude", json!({"args": "SKIP --model a SKIP"}), json!({"args": "--model a"})),
        ("claude", json!({"command": "npx claude SKIP"}), json!({"command": "npx claude"})),
        ("codex", json!({"args": "-m a --yolo"}), json!({"args": "-m a"})),
        ("qwen-code", json!({"args": "--approval-mode=yolo"}), json!({})),
        ("continue", json!({"args": r#"--allow "*""#}), json!({})),
        ("devin", json!({"args": "--permission-mode bypass --respect-workspace-trust false"}), json!({})),
        (
            "devin",
            json!({"args": "--permission-mode bypass --respect-workspace-trust true"}),
            json!({"args": "--respect-workspace-trust true"}),
        ),
        ("antigravity", json!({"args": "SKIP --mode accept-edits"}), json!({})),
        ("goose", json!({"env": {"GOOSE_MODE": "auto", "KEY": "1"}}), json!({"env": {"KEY": "1"}})),
        (
            "mine",
            json!({"args": "-v --go", "flags": {"bypass": "--go"}}),
            json!({"args": "-v", "flags": {"bypass": "--go"}}),
        ),
    ] {
        left["mode"] = json!("bypass");
        assert_eq!(lifted(agent, &typed), from(left), "{typed}");
    }
}

#[test]
fn anything_less_than_plain_stays_as_typed() {
    for (agent, typed) in [
        ("claude", json!({"args": "--name SKIP"})),
        ("claude", json!({"args": "-- SKIP"})),
        ("claude", json!({"args": "SKIP --permission-mode plan"})),
        ("claude", json!({"args": "--add-dir a SKIP hello"})),
        ("claude", json!({"args": "'SKIP'"})),
        ("claude", json!({"args": "--name 'a SKIP b' SKIP"})),
        ("claude", json!({"args": "SKIP 'open"})),
        ("claude", json!({"args": "$MORE SKIP"})),
        ("claude", json!({"args": "%MORE% SKIP"})),
        ("codex", json!({"args": "-a never -s danger-full-access"})),
        ("codex", json!({"args": "-p work --yolo"})),
        ("gemini", json!({"args": "-sy"})),
        ("gemini", json!({"command": "npx -y some-fork"})),
        ("goose", json!({"env": {"GOOSE_MODE": "smart_approve"}})),
        ("mine", json!({"args": "--yolo"})),
    ] {
        assert_eq!(lifted(agent, &typed), from(spelled(&typed)), "{typed}");
    }
}
