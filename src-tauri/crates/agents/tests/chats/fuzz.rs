//! Seeded runs of damaged lines, in any order, among a person's actions. The contract must hold throughout.

use std::collections::{BTreeMap, HashSet};

use fastrand::Rng;
use reins_agents::{HookEvent, Input, Output};
use reins_gate::{Allowed, Ruling, ToolCall};
use reins_types::{
    PermissionMode,
    chat::{Answer, Request},
};
use serde_json::{Value, json};

use crate::{Chat, acp, claude, codex};

const SEEDS: u64 = 300;
const STEPS: usize = 100;

#[test]
fn claude_keeps_the_contract_on_damaged_lines() {
    fuzz(claude::ready, include_str!("claude.jsonl"));
}

#[test]
fn codex_keeps_the_contract_on_damaged_lines() {
    fuzz(codex::ready, include_str!("codex.jsonl"));
}

#[test]
fn acp_agents_keep_the_contract_on_damaged_lines() {
    for agent in ["gemini", "opencode", "qwen-code", "copilot", "mine"] {
        fuzz(|| acp::ready(agent), include_str!("acp.jsonl"));
    }
}

#[test]
fn hooks_are_read_and_answered_whatever_they_hold() {
    let input = json!({ "command": "a", "workdir": "b", "path": "file:///%ff", "paths": ["c"], "pattern": "é/*", "edits": [{ "oldText": "a", "newText": "b" }] });
    let mut rng = Rng::with_seed(1);
    for driver in reins_agents::DRIVERS {
        let tools =
            reins_launch::toolbox(driver.vendor().id).tools.iter().flat_map(|(_, names)| names.split(' '));
        for tool in tools.chain(["é-é-é", "-", ""]).cycle().take(1000) {
            let mut payload = json!({ "hook_event_name": "PreToolUse", "tool_name": tool, "tool_input": input, "toolName": tool, "toolArgs": input.to_string(), "cwd": "/p" });
            let denial = driver.reply_to_hook(&payload, &Ruling::Deny("No".into())).to_string();
            assert_eq!(reins_agents::hooks::command::denial_in(&denial).as_deref(), Some("No"));
            mutate(&mut rng, &mut payload);
            driver.read_hook(&payload);
        }
    }
}

fn fuzz(new: impl Fn() -> Chat, corpus: &str) {
    let corpus: Vec<Value> = corpus.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let mut turns = 0;
    for seed in 0..SEEDS {
        let (mut rng, mut chat, mut seen) = (Rng::with_seed(seed), new(), Seen::default());
        for _ in 0..STEPS {
            let outputs = match rng.u8(..20) {
                0 if !std::mem::replace(&mut seen.in_turn, true) => {
                    chat.send(rng.choice(["Go", "/plan", "/review"]).unwrap())
                }
                1 if seen.in_turn => chat.tell(Input::Interrupt),
                2 => chat.tell(Input::SetMode(rng.choice(PermissionMode::ALL).unwrap())),
                3 => match seen.requests.pop_first() {
                    Some((key, request)) => chat.answer(&key, answer(&mut rng, &request)),
                    None => continue,
                },
                8 if let Some((key, call)) = seen.prompts.pop_first() => {
                    let ruling =
                        rng.choice([Ruling::Allow(Allowed::ByMode), Ruling::Deny("No".into())]).unwrap();
                    chat.tell(Input::Ruled { key: Some(&key), call: &call, ruling: &ruling })
                }
                4..8 => match seen.calls.pop() {
                    Some(call) => chat.hear(reply(&mut rng, &call)),
                    None => continue,
                },
                _ => chat.tell(Input::Line(&damaged(&mut rng, &corpus))),
            };
            outputs.into_iter().for_each(|output| seen.check(output, seed));
        }
        turns += seen.turns;
    }
    assert!(turns > SEEDS, "only {turns} turns ran to their end");
}

#[derive(Default)]
struct Seen {
    in_turn: bool,
    turns: u64,
    /// The adapter's own requests that have no reply yet.
    calls: Vec<Value>,
    items: HashSet<String>,
    requests: BTreeMap<String, Request>,
    /// The requests that go straight to the gate.
    prompts: BTreeMap<String, ToolCall>,
}

impl Seen {
    fn check(&mut self, output: Output, seed: u64) {
        let holds = match &output {
            Output::Write(line) => {
                let message: Value = serde_json::from_str(line).unwrap();
                if message["method"].is_string() || message["type"] == "control_request" {
                    self.calls.push(message);
                }
                !line.contains('\n') && !line.contains("forever")
            }
            Output::TurnStarted => !std::mem::replace(&mut self.in_turn, true),
            Output::TurnEnded(_) => {
                self.turns += 1;
                std::mem::take(&mut self.in_turn)
            }
            Output::Item { key, .. } => {
                self.items.insert(key.clone());
                true
            }
            Output::Append { key, .. } => self.items.contains(key),
            Output::Ask { key, request, .. } => {
                self.requests.insert(key.clone(), request.clone());
                true
            }
            Output::Hook { key, input } if let HookEvent::Prompt(call) = &input.event => {
                self.prompts.insert(key.clone(), call.clone()).is_none()
            }
            Output::Withdraw { key } => {
                self.requests.remove(key).is_some() || self.prompts.remove(key).is_some()
            }
            Output::Ready => false,
            _ => true,
        };
        assert!(holds, "seed {seed}: {output:?}");
    }
}

fn reply(rng: &mut Rng, call: &Value) -> Value {
    let refused = rng.u8(..4) == 0;
    if let Some(id) = call.get("id") {
        return json!({ "id": id, if refused { "error" } else { "result" }: {} });
    }
    let subtype = if refused { "error" } else { "success" };
    let response =
        json!({ "subtype": subtype, "request_id": call["request_id"], "response": call["request"] });
    json!({ "type": "control_response", "response": response })
}

fn answer(rng: &mut Rng, request: &Request) -> Answer {
    let replies = Answer::Replies { replies: vec![vec!["1".into()]] };
    let answers =
        [Answer::AllowOnce, Answer::AllowSession, Answer::Deny { note: Some("No".into()) }, replies];
    rng.choice(answers.into_iter().filter(|answer| request.accepts(answer)).collect::<Vec<_>>()).unwrap()
}

fn damaged(rng: &mut Rng, corpus: &[Value]) -> String {
    let mut message = rng.choice(corpus).unwrap().clone();
    for _ in 0..rng.u8(..3) {
        mutate(rng, &mut message);
    }
    let mut bytes = message.to_string().into_bytes();
    let at = rng.usize(..bytes.len());
    match rng.u8(..20) {
        0 => bytes.truncate(at),
        1 => bytes[at] = rng.u8(..),
        _ => {}
    }
    String::from_utf8_lossy(&bytes).into_owned()
}

fn mutate(rng: &mut Rng, value: &mut Value) {
    let children: Vec<_> = match value {
        Value::Object(members) => members.values_mut().collect(),
        Value::Array(elements) => elements.iter_mut().collect(),
        _ => Vec::new(),
    };
    if let Some(child) = rng.choice(children).filter(|_| rng.u8(..8) > 0) {
        return mutate(rng, child);
    }
    let odd = [
        json!(null),
        json!(true),
        json!(-1),
        json!(u64::MAX),
        json!(1e308),
        json!(""),
        json!("é\n"),
        json!([[]]),
        json!({}),
    ];
    *value = rng.choice(odd).unwrap();
}
