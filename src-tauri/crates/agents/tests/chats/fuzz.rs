//! Seeded runs of damaged lines, in any order, among a person's actions. The contract must hold throughout.

use std::collections::{BTreeMap, HashSet};

use fastrand::Rng;
use reins_agents::{Input, Output};
use reins_types::{
    PermissionMode,
    chat::{Answer, Request},
};
use serde_json::{Value, json};

use crate::{Chat, claude, codex};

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

fn fuzz(new: fn() -> Chat, corpus: &str) {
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
}

impl Seen {
    fn check(&mut self, output: Output, seed: u64) {
        let holds = match &output {
            Output::Write(line) => {
                let message: Value = serde_json::from_str(line).unwrap();
                if message["method"].is_string() || message["type"] == "control_request" {
                    self.calls.push(message);
                }
                !line.contains('\n')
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
            Output::Withdraw { key } => self.requests.remove(key).is_some(),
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
