//! Short ways to describe settings and launches, and seeded random input.

use std::collections::BTreeMap;

use reins_launch::{compose, preview};
use reins_types::{
    launch::{Launch, LaunchMachine, Preview, Problem},
    settings::{Settings, SettingsChange},
};
use serde_json::{Value, json};

pub const SKIP: &str = "--dangerously-skip-permissions";

pub fn from<T: serde::de::DeserializeOwned>(value: Value) -> T {
    serde_json::from_value(value).unwrap()
}

pub fn variables() -> BTreeMap<String, String> {
    from(json!({"HOME": "/home/me", "ONE": "one", "TWO": " two  words "}))
}

pub fn machine() -> LaunchMachine {
    from(json!({"shell": "posix", "variables": variables()}))
}

pub fn launch(settings: Value, request: Value) -> Launch {
    compose(&from(settings), &machine(), &from(request)).unwrap()
}

pub fn refusal(settings: Value, request: Value) -> Problem {
    match preview(&from(settings), &machine(), &from(request.clone())) {
        Preview::Refused { problem } => problem,
        Preview::Ready { shown, .. } => panic!("{request} was not refused: {shown}"),
    }
}

/// The mode and the source, as the wire spells them.
pub fn verdict(launch: &Launch) -> String {
    format!("{} by {}", json!(launch.mode), json!(launch.source)).replace('"', "")
}

/// The command on one line, less the restrictions that go with every Codex and every asking Claude terminal.
pub fn line(launch: &Launch) -> String {
    let ours = r#" --settings {"disableAutoMode":"disable","sandbox":{"autoAllowBashIfSandboxed":false}}"#;
    launch.argv.join(" ").replace(ours, "").replace(" --disable unified_exec_tty", "")
}

/// The part of `text` that a problem points at.
pub fn blamed(text: &str, problem: &Problem) -> String {
    String::from_utf16(&text.encode_utf16().collect::<Vec<_>>()[problem.start..problem.end]).unwrap()
}

pub fn apply(mut settings: Settings, changes: Vec<SettingsChange>) -> Settings {
    let agents = &mut settings.agents;
    for change in changes {
        match change {
            SettingsChange::AgentMode { agent, mode } => agents.get_mut(&agent).unwrap().mode = mode,
            SettingsChange::AgentArgs { agent, args } => agents.get_mut(&agent).unwrap().args = args,
            SettingsChange::AgentCommand { agent, command } => {
                agents.get_mut(&agent).unwrap().command = command
            }
            SettingsChange::AgentVariable { agent, name, value: None } => {
                agents.get_mut(&agent).unwrap().env.remove(&name).unwrap();
            }
            other => panic!("lifting has no business with {other:?}"),
        }
    }
    settings
}

/// Xorshift. `REINS_SEED` and `REINS_ROUNDS` turn the seeded tests into a longer search.
pub struct Random(u64);

fn number(name: &str) -> Option<u64> {
    std::env::var(name).ok().map(|text| text.parse().unwrap())
}

pub fn rounds(usual: u64) -> u64 {
    usual * number("REINS_ROUNDS").unwrap_or(1)
}

impl Random {
    pub fn new() -> Self {
        Self(number("REINS_SEED").unwrap_or(1).wrapping_mul(0x9e37_79b9_7f4a_7c15) | 1)
    }

    pub fn below(&mut self, bound: usize) -> usize {
        self.0 ^= self.0 << 13;
        self.0 ^= self.0 >> 7;
        self.0 ^= self.0 << 17;
        (self.0 >> 11) as usize % bound
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    /// Up to `most` of the pieces, joined.
    pub fn text(&mut self, pieces: &[&str], most: usize, between: &str) -> String {
        (0..self.below(most + 1)).map(|_| self.pick(pieces)).collect::<Vec<_>>().join(between)
    }

    pub fn words(&mut self, pieces: &[&str]) -> Vec<String> {
        (0..self.below(5)).map(|_| self.text(pieces, 6, "")).collect()
    }
}

/// Whatever means something to one of the three shells, and a little that does not.
pub const PIECES: &[&str] = &[
    "a",
    "b",
    "n",
    "x1",
    "7",
    "0x1F",
    "1e3",
    "é",
    "😀",
    " ",
    " ",
    " ",
    " ",
    "\t",
    "'",
    "'",
    "\"",
    "\"",
    "\\",
    "\\",
    "`",
    "^",
    "$",
    "%",
    "#",
    "~",
    "=",
    ":",
    ",",
    ".",
    "-",
    "-",
    "--",
    "/",
    "+",
    "@",
    "!",
    "?",
    "[",
    "]",
    "{",
    "}",
    "(",
    ")",
    "<",
    ">",
    "|",
    "&",
    ";",
    "‘",
    "’",
    "“",
    "”",
    "–",
    "\u{a0}",
    "$ONE",
    "$TWO",
    "${TWO}",
    "$NONE",
    "$HOME",
    "$env:ONE",
    "$env:TWO",
    "${env:ONE}",
    "$env:NONE",
    "%ONE%",
    "%TWO%",
    "<#",
    "#>",
    "--%",
    "$'",
    "'a b'",
    "\"a b\"",
    "\\\n",
    "`\n",
];
