//! The Agent Client Protocol, as agents that we have not tried may speak it.

use reins_agents::{HookEvent, Input, Outgoing, Output, Setup};
use reins_gate::{Allowed, Operation, Ruling, ToolCall};
use reins_types::{
    PermissionMode::Ask,
    chat::{Body, Image, TurnOutcome},
};
use serde_json::{Value, json};

use crate::{Chat, setup, write};

fn opened(agent: &str, setup: Setup, version: &str) -> (Chat, Vec<Output>) {
    let mut chat = Chat::new(agent, setup);
    chat.tell(Input::Start);
    let mut outputs = chat
        .hear(json!({ "id": 1, "result": { "protocolVersion": 1, "agentInfo": { "version": version } } }));
    outputs.extend(chat.hear(json!({ "id": 2, "result": { "sessionId": "s" } })));
    (chat, outputs)
}

pub fn ready(agent: &str) -> Chat {
    let (mut chat, mut outputs) = opened(agent, setup(Ask), "99.0.0");
    for id in 3.. {
        if outputs.contains(&Output::Ready) {
            break;
        }
        assert!(id < 6, "{agent} is not ready");
        outputs = chat.hear(json!({ "id": id, "result": {} }));
    }
    chat
}

fn working() -> Chat {
    let mut chat = ready("mine");
    chat.send("Go");
    chat
}

fn update(update: Value) -> Value {
    json!({ "method": "session/update", "params": { "update": update } })
}

fn ask(chat: &mut Chat, call: Value, kinds: &[&str]) -> (String, ToolCall) {
    let options = Vec::from_iter(kinds.iter().map(|kind| json!({ "optionId": kind, "kind": kind })));
    let request = json!({ "id": 0, "method": "session/request_permission", "params": { "toolCall": call, "options": options } });
    match chat.hear(request).pop() {
        Some(Output::Hook { key, input }) if let HookEvent::Prompt(call) = input.event.clone() => (key, call),
        other => panic!("{other:?}"),
    }
}

fn notices(outputs: &[Output]) -> String {
    let text = |output: &Output| match output {
        Output::Item { body: Body::Notice { text, .. }, .. } => Some(text.clone()),
        Output::Fatal(error) | Output::TurnEnded(TurnOutcome::Failed { error }) => {
            Some(error.message.clone())
        }
        _ => None,
    };
    outputs.iter().filter_map(text).collect()
}

#[test]
fn a_call_is_read_by_its_kind_and_one_that_cannot_be_is_marked() {
    let paths = |paths: &[&str]| Vec::from_iter(paths.iter().map(|path| path.to_string()));
    let unreadable = |tool: &str, why: &str| Operation::Unreadable { tool: tool.into(), why: why.into() };
    let cases = [
        (
            json!({ "kind": "execute", "rawInput": { "command": ["rm", "a b"] } }),
            Operation::Command { command: "rm 'a b'".into() },
        ),
        (json!({ "kind": "execute", "title": "ls" }), unreadable("Bash", "it has no \"command\"")),
        (
            json!({ "kind": "move", "locations": [{ "path": "/a" }, { "path": "/b" }] }),
            Operation::Edit { paths: paths(&["/a", "/b"]) },
        ),
        (
            json!({ "kind": "read", "rawInput": { "path": "a", "filePath": "file:///b%20c" } }),
            Operation::Read { paths: paths(&["/b c", "a"]) },
        ),
        (json!({ "kind": "delete" }), unreadable("Edit", "it names no file")),
        (
            json!({ "title": "Deploy", "rawInput": { "description": "a", "prompt": "b" } }),
            Operation::Other { name: "Deploy".into() },
        ),
    ];
    for (mut call, operation) in cases {
        call["toolCallId"] = "1".into();
        let (_, call) = ask(&mut working(), call, &[]);
        assert_eq!((call.operation, call.kind), (operation, reins_gate::CallKind::Work));
    }
}

#[test]
fn an_agent_that_offers_only_always_is_not_allowed() {
    let mut chat = working();
    let (key, call) = ask(&mut chat, json!({ "toolCallId": "1" }), &["allow_always", "reject_always"]);
    let outputs =
        chat.tell(Input::Ruled { key: Some(&key), call: &call, ruling: &Ruling::Allow(Allowed::ByPerson) });
    assert!(outputs.contains(&write(
        json!({ "jsonrpc": "2.0", "id": 0, "result": { "outcome": { "outcome": "cancelled" } } })
    )));
    assert!(notices(&outputs).contains("no way to allow this only once"));
}

#[test]
fn an_allowed_id_does_not_answer_a_second_request() {
    let mut chat = working();
    let run = |command| json!({ "toolCallId": "1", "kind": "execute", "rawInput": { "command": command } });
    let (key, call) = ask(&mut chat, run("ls"), &["allow_once"]);
    chat.tell(Input::Ruled { key: Some(&key), call: &call, ruling: &Ruling::Allow(Allowed::ByPerson) });
    assert_eq!(
        ask(&mut chat, run("rm a"), &["allow_once"]).1.operation,
        Operation::Command { command: "rm a".into() }
    );
}

#[test]
fn what_is_unknown_is_shown_and_an_unknown_request_is_answered() {
    let mut chat = working();
    let outputs = chat.hear(update(json!({ "sessionUpdate": "weather" })));
    assert!(
        matches!(&outputs[..], [Output::Item { body: Body::Unknown { label, .. }, .. }] if label == "weather")
    );
    let outputs = chat.hear(json!({ "id": "a", "method": "session/choose", "params": {} }));
    let error = json!({ "code": -32601, "message": "Reins does not support this request." });
    assert!(outputs.contains(&write(json!({ "jsonrpc": "2.0", "id": "a", "error": error }))));
    assert!(notices(&outputs).contains("in a terminal"));
}

#[test]
fn only_a_silent_subagent_is_remarked_on() {
    let mut chat = working();
    assert_eq!(chat.tell(Input::Silence), []);
    chat.hear(update(json!({ "sessionUpdate": "tool_call", "toolCallId": "1", "rawInput": { "description": "a", "prompt": "b" } })));
    assert!(notices(&chat.tell(Input::Silence)).contains("stop this turn"));
}

#[test]
fn what_an_agent_lacks_is_said() {
    let (_, outputs) = opened("mine", Setup { conversation: Some("old".into()), ..setup(Ask) }, "");
    assert!(notices(&outputs).contains("cannot resume"));
    assert!(outputs.contains(&Output::TakesImages(false)));
    let images = &[Image { media_type: "image/png".into(), base64: String::new() }];
    assert!(
        notices(&ready("mine").tell(Input::Send(Outgoing { text: "", images, verbatim: false })))
            .contains("takes no images")
    );

    let mut chat = Chat::new("mine", setup(Ask));
    chat.tell(Input::Start);
    assert!(
        notices(&chat.hear(json!({ "id": 1, "result": { "protocolVersion": 2 } })))
            .contains("version 2 of the protocol")
    );
    let (_, outputs) = opened("gemini", setup(Ask), "0.71.9");
    assert!(
        outputs
            .iter()
            .any(|output| matches!(output, Output::Gate(Err(why)) if why.contains("0.72.0 or newer")))
    );
}

#[test]
fn an_agent_that_leaves_its_asking_mode_is_put_back_or_stopped() {
    let mut chat = ready("qwen-code");
    let outputs =
        chat.hear(update(json!({ "sessionUpdate": "current_mode_update", "currentModeId": "yolo" })));
    let params = json!({ "modeId": "default", "sessionId": "s" });
    assert_eq!(
        outputs[0],
        write(json!({ "jsonrpc": "2.0", "id": 4, "method": "session/set_mode", "params": params }))
    );
    assert!(
        notices(&chat.hear(json!({ "id": 4, "error": { "message": "No" } })))
            .contains("would not run in Ask")
    );
}
