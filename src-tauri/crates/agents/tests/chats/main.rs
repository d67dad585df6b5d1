//! The adapters on hand-written lines: chiefly what the real agents cannot be made to send. Their ordinary
//! behaviour is tested on the real programs, in e2e/.
#![cfg(test)]

mod acp;
mod calls;
mod claude;
mod codex;
mod fuzz;

use reins_agents::{Adapter, Input, ModeReport, Output, Setup};
use reins_types::{
    PermissionMode,
    chat::{Answer, Body, Level},
};
use serde_json::Value;

struct Chat(Box<dyn Adapter>);

impl Chat {
    fn new(agent: &str, setup: Setup) -> Self {
        Self(reins_agents::adapter(Setup { agent: agent.into(), ..setup }))
    }

    fn tell(&mut self, input: Input) -> Vec<Output> {
        self.0.handle(input)
    }

    fn hear(&mut self, message: Value) -> Vec<Output> {
        self.tell(Input::Line(&message.to_string()))
    }

    fn send(&mut self, text: &str) -> Vec<Output> {
        self.tell(Input::Send(reins_agents::Outgoing { text, images: &[], verbatim: false }))
    }

    fn answer(&mut self, key: &str, answer: Answer) -> Vec<Output> {
        self.tell(Input::Answer { key, answer: &answer })
    }
}

fn setup(mode: PermissionMode) -> Setup {
    Setup { folder: "/project".into(), mode, ..Setup::default() }
}

fn words(text: &str) -> Vec<String> {
    text.split(' ').map(String::from).collect()
}

fn write(message: Value) -> Output {
    Output::Write(message.to_string())
}

fn item(key: &str, body: Body) -> Output {
    Output::Item { key: key.into(), parent: None, body }
}

fn report(mode: PermissionMode) -> ModeReport {
    ModeReport { mode, planning: false, settled: true, note: None, unavailable: Vec::new() }
}

#[test]
fn garbage_is_quoted_with_advice_and_blank_lines_are_not() {
    let mut chat = Chat::new("codex", Setup::default());
    assert_eq!(chat.tell(Input::Line(" \r")), []);
    let text = "Codex printed a line that Reins cannot read, so it was skipped. If this keeps happening, update \
                Codex, and check that its Command in Settings prints nothing of its own. The line: [1]";
    assert_eq!(
        chat.tell(Input::Line("[1]")),
        [item("#1", Body::Notice { level: Level::Warning, text: text.into() })]
    );
}

#[test]
fn a_flood_of_huge_unknown_messages_stays_small() {
    let mut chat = Chat::new("claude", Setup::default());
    let huge = "é".repeat(1001);
    let message = |kind: usize| {
        let members = (0..30).map(|name| (name.to_string(), Value::from(huge.as_str())));
        members.chain([("type".into(), format!("kind {kind}").into())]).collect()
    };
    let outputs: Vec<_> = (0..240).flat_map(|count| chat.hear(message(count % 20))).collect();
    assert_eq!(outputs.len(), 100);
    let Output::Item { body: Body::Unknown { fields, .. }, .. } = &outputs[0] else { panic!("{outputs:?}") };
    assert_eq!((fields.len(), fields[0].value.clone()), (20, "é".repeat(1000) + "…"));
}
