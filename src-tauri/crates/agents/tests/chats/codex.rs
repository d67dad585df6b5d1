use reins_agents::{Input, ModeReport, Output, Setup};
use reins_launch::mode_arguments;
use reins_types::{
    ErrorCode,
    PermissionMode::{self, Ask, Auto, Bypass},
    chat::{Action, Answer, Body, Field, Level, Request, TurnOutcome},
};
use serde_json::{Value, json};

use crate::{Chat, item, report, setup, words, write};

/// The id of the first call that opens a thread.
const OPEN: u32 = 7;

fn reply(id: u32, result: Value) -> Value {
    json!({ "id": id, "result": result })
}

fn refusal(id: u32, message: &str) -> Value {
    json!({ "id": id, "error": { "code": -32600, "message": message } })
}

fn call(id: u32, method: &str, params: Value) -> Output {
    write(json!({ "id": id, "method": method, "params": params }))
}

fn written(outputs: &[Output]) -> Value {
    let [Output::Write(line)] = outputs else { panic!("{outputs:?}") };
    serde_json::from_str(line).unwrap()
}

/// A chat that has asked for its thread, and the parameters that it asked with.
fn opening(mode: PermissionMode) -> (Chat, Value) {
    let mut chat = Chat::new("codex", setup(mode));
    chat.tell(Input::Start);
    chat.hear(reply(1, json!({})));
    chat.hear(reply(2, json!({})));
    chat.hear(reply(3, json!({})));
    let asked = written(&chat.hear(reply(6, json!({ "config": {} }))));
    (chat, asked["params"].clone())
}

fn opened(approval: &str, sandbox: Value, reviewer: Option<&str>) -> Value {
    json!({
        "thread": { "id": "t" },
        "model": "m",
        "approvalPolicy": approval,
        "sandbox": sandbox,
        "approvalsReviewer": reviewer,
    })
}

fn asking() -> Value {
    opened("on-request", json!({ "type": "readOnly" }), Some("user"))
}

pub fn ready() -> Chat {
    let (mut chat, _) = opening(Ask);
    chat.hear(reply(OPEN, asking()));
    chat
}

/// In Ask, during the turn "u".
fn working() -> Chat {
    let mut chat = ready();
    chat.send("Go");
    chat.hear(json!({ "method": "turn/started", "params": { "threadId": "t", "turn": { "id": "u" } } }));
    chat
}

fn completed(turn: Value) -> Value {
    json!({ "method": "turn/completed", "params": { "threadId": "t", "turn": turn } })
}

#[test]
fn typed_options_are_translated_to_follow_app_server() {
    let args =
        words("-mone -c a=1 -c=b=2 --config=c=3 --effort high --search --enable x --no-daemon --model");
    let expected = "app-server --config=model=\"one\" --config=a=1 --config=b=2 --config=c=3 \
                    --config=model_reasoning_effort=\"high\" --config=web_search=\"live\" --enable=x";
    assert_eq!(Chat::new("codex", Setup { args, ..setup(Ask) }).0.arguments(), words(expected));
}

#[test]
fn a_thread_is_opened_with_the_policy_of_the_terminal_flags() {
    for mode in [Ask, Auto] {
        let (_, asked) = opening(mode);
        let [approval, sandbox, reviewer] =
            ["approvalPolicy", "sandbox", "approvalsReviewer"].map(|f| asked[f].as_str().unwrap());
        let flags = format!("-a {approval} -s {sandbox} -c approvals_reviewer={reviewer}");
        assert_eq!(words(&flags), mode_arguments("codex", mode));
    }
}

#[test]
fn every_turn_states_all_three_fields() {
    let mut chat = ready();
    let settings = json!({ "model": "m", "reasoning_effort": null, "developer_instructions": null });
    let params = json!({
        "threadId": "t",
        "input": [{ "type": "text", "text": "/etc is odd" }],
        "approvalPolicy": "on-request",
        "sandboxPolicy": { "type": "readOnly" },
        "approvalsReviewer": "user",
        "model": "m",
        "effort": null,
        "collaborationMode": { "mode": "default", "settings": settings },
    });
    assert_eq!(chat.send("/etc is odd"), [call(8, "turn/start", params)]);
}

#[test]
fn a_widened_sandbox_is_not_taken_for_auto() {
    for wider in [json!({ "networkAccess": true }), json!({ "writableRoots": ["/home"] })] {
        let mut sandbox = wider;
        sandbox["type"] = "workspaceWrite".into();
        let (mut chat, _) = opening(Auto);
        let outputs = chat.hear(reply(OPEN, opened("on-request", sandbox, Some("auto_review"))));
        assert_eq!(outputs, [call(8, "thread/unsubscribe", json!({ "threadId": "t" }))]);
        assert_eq!(written(&chat.hear(reply(8, json!({}))))["params"], opening(Ask).1);
    }
}

#[test]
fn a_server_that_rejects_the_reviewer_is_retried_without_one_and_offers_no_auto() {
    let (mut chat, mut asked) = opening(Auto);
    asked.as_object_mut().unwrap().remove("approvalsReviewer");
    assert_eq!(written(&chat.hear(refusal(OPEN, "unknown field `approvalsReviewer`")))["params"], asked);
    chat.hear(reply(8, opened("on-request", json!({ "type": "workspaceWrite" }), None)));
    chat.hear(reply(9, json!({})));
    let note = "Approve for me is not available, so this chat runs in Ask for approval. This version of Codex has \
                no reviewer. Update Codex.";
    let expected = ModeReport { note: Some(note.into()), unavailable: vec![Auto], ..report(Ask) };
    assert_eq!(
        chat.hear(reply(10, opened("on-request", json!({ "type": "readOnly" }), None))),
        [Output::Model("m".into()), Output::Mode(expected), Output::Ready]
    );
    assert_eq!(written(&chat.send("Go"))["params"].get("approvalsReviewer"), None);
}

#[test]
fn a_looser_policy_that_nobody_chose_is_reported_and_stopped() {
    let settings = json!({ "approvalPolicy": "never", "sandboxPolicy": { "type": "dangerFullAccess" } });
    let update = json!({ "method": "thread/settings/updated", "params": { "threadId": "t", "threadSettings": settings } });
    assert_eq!(
        working().hear(update),
        [
            Output::Mode(report(Bypass)),
            call(9, "turn/interrupt", json!({ "threadId": "t", "turnId": "u" })),
            Output::Restart { reason: "Codex is being restarted in Ask for approval.".into() },
        ]
    );
}

#[test]
fn a_stopped_turn_whose_commands_cannot_be_killed_ends_with_its_process() {
    let mut chat = working();
    chat.tell(Input::Interrupt);
    assert_eq!(chat.hear(completed(json!({ "status": "interrupted" }))), []);
    let clean = call(10, "thread/backgroundTerminals/clean", json!({ "threadId": "t" }));
    assert_eq!(chat.hear(reply(9, json!({}))), [clean]);
    assert_eq!(
        chat.hear(refusal(10, "unknown method")),
        [
            Output::Restart { reason: "Codex is being restarted to end its commands.".into() },
            Output::TurnEnded(TurnOutcome::Interrupted),
        ]
    );
}

#[test]
fn a_spent_allowance_is_a_usage_limit() {
    let error = json!({ "message": "Try again at 5 PM.", "codexErrorInfo": "usageLimitExceeded" });
    let outputs = working().hear(completed(json!({ "status": "failed", "error": error })));
    let error = ErrorCode::UsageLimit.with(
        "Codex has reached a usage limit: Try again at 5 PM. Wait for it to reset, or pick another model, then send \
         your message again.",
    );
    assert_eq!(outputs, [Output::TurnEnded(TurnOutcome::Failed { error })]);
}

#[test]
fn an_unknown_request_or_a_change_to_unnamed_files_is_shown_and_refused() {
    for method in ["dance", "item/fileChange/requestApproval"] {
        let fields = vec![Field { name: "itemId".into(), value: "i".into() }];
        let error = json!({ "code": -32601, "message": "Reins does not support this request." });
        assert_eq!(
            working().hear(json!({ "id": 7, "method": method, "params": { "itemId": "i" } })),
            [
                item("#1", Body::Unknown { label: format!("Refused request: {method}"), fields }),
                write(json!({ "id": 7, "error": error })),
            ]
        );
    }
}

fn approval(command: &str) -> Value {
    json!({ "id": 0, "method": "item/commandExecution/requestApproval", "params": { "threadId": "t", "command": command } })
}

#[test]
fn a_command_is_shown_without_its_shell_and_an_unusual_one_is_named() {
    for (command, shown, reason) in [
        ("/bin/bash -lc 'ls -a'", "ls -a", None),
        ("./bin/bash -lc ls", "ls", Some("It would be run by ./bin/bash.")),
        ("./tool -c ls", "./tool -c ls", None),
    ] {
        let request = Request::Approval {
            action: Action::Command { command: shown.into(), cwd: None, description: None },
            reason: reason.map(String::from),
            session_scope: Some("this exact command".into()),
            rules: vec![],
        };
        assert_eq!(
            working().hear(approval(command)),
            [Output::Ask { key: "request 0".into(), parent: None, request, call: None }]
        );
    }
}

#[test]
fn a_denial_is_sent_even_if_its_note_cannot_be() {
    let mut chat = working();
    chat.hear(approval("ls"));
    let note = chat.answer("request 0", Answer::Deny { note: Some("No".into()) });
    assert_eq!(written(&note)["method"], "thread/inject_items");
    let text = "Your words did not reach Codex (too old). Send them as a message.".into();
    assert_eq!(
        chat.hear(refusal(9, "too old")),
        [
            write(json!({ "id": 0, "result": { "decision": "decline" } })),
            item("#1", Body::Notice { level: Level::Warning, text }),
        ]
    );
}

#[test]
fn more_access_is_granted_as_asked_and_only_if_allowed() {
    let asked = json!({ "network": { "enabled": true } });
    for (answer, permissions) in
        [(Answer::AllowOnce, asked.clone()), (Answer::Deny { note: None }, json!({}))]
    {
        let mut chat = working();
        chat.hear(json!({ "id": "a", "method": "item/permissions/requestApproval", "params": { "permissions": asked } }));
        let result = json!({ "permissions": permissions, "scope": "turn" });
        assert_eq!(chat.answer("request \"a\"", answer), [write(json!({ "id": "a", "result": result }))]);
    }
}

#[test]
fn notifications_of_features_that_a_chat_does_not_use_show_nothing() {
    for method in ["thread/archived", "thread/project/updated", "thread/realtime/closed", "process/exited"] {
        assert_eq!(working().hear(json!({ "method": method, "params": { "threadId": "t" } })), []);
    }
}
