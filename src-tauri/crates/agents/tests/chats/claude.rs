use reins_agents::{Input, ModeReport, Output, Setup};
use reins_types::{
    ErrorCode,
    PermissionMode::{self, AcceptEdits, Ask, Auto, Bypass},
    chat::{
        Action, Body, ChangeKind, Field, FileChange, Level, ModelChoice, Request, Todo, TodoStatus,
        TurnOutcome,
    },
};
use serde_json::{Value, json};

use crate::{Chat, item, report, setup, words, write};

fn reply(id: u32, response: Value) -> Value {
    let response = json!({ "subtype": "success", "request_id": id.to_string(), "response": response });
    json!({ "type": "control_response", "response": response })
}

fn call(id: u32, request: Value) -> Output {
    write(json!({ "type": "control_request", "request_id": id.to_string(), "request": request }))
}

fn set_mode(id: u32, mode: &str) -> Output {
    call(id, json!({ "subtype": "set_permission_mode", "mode": mode }))
}

fn status(mode: &str) -> Value {
    json!({ "type": "system", "subtype": "status", "permissionMode": mode })
}

/// Takes a chat through its four first calls, and gives what the last reply brought.
fn start(mode: PermissionMode, reported: Value) -> (Chat, Vec<Output>) {
    let mut chat = Chat::new("claude", setup(mode));
    chat.tell(Input::Start);
    chat.hear(reply(1, json!({ "current_permission_mode": reported })));
    chat.hear(reply(2, json!({})));
    chat.hear(reply(3, json!({})));
    let outputs = chat.hear(reply(4, json!({})));
    (chat, outputs)
}

pub fn ready() -> Chat {
    start(Ask, "default".into()).0
}

#[test]
fn our_options_follow_the_typed_ones_and_a_spare_word() {
    let setup = Setup {
        args: words("--model haiku --name -- --output-format text"),
        choice: ModelChoice { model: Some("opus".into()), effort: None },
        conversation: Some("abc".into()),
        ..setup(Ask)
    };
    let expected = "--model haiku --name --verbose --output-format=stream-json --input-format=stream-json --verbose \
                    --include-partial-messages --permission-prompt-tool=stdio \
                    --model=opus --resume=abc --permission-mode default";
    assert_eq!(Chat::new("claude", setup).0.arguments(), words(expected));
}

#[test]
fn a_version_that_does_not_name_its_mode_is_told_it_before_it_is_ready() {
    let (mut chat, outputs) = start(Ask, Value::Null);
    assert_eq!(outputs, [set_mode(5, "default")]);
    assert_eq!(chat.hear(reply(5, json!({ "mode": "default" }))), [Output::Mode(report(Ask)), Output::Ready]);
}

#[test]
fn a_process_that_will_not_go_to_ask_is_fatal() {
    let (mut chat, _) = start(Ask, "acceptEdits".into());
    let error = ErrorCode::AgentFailed.with(
        "Claude Code was stopped because it would not run in Ask for approval: Claude Code answered with the mode \
         \"acceptEdits\". Check Claude Code's own and managed settings.",
    );
    assert_eq!(chat.hear(reply(5, json!({ "mode": "acceptEdits" }))), [Output::Fatal(error)]);
}

#[test]
fn a_change_that_is_acknowledged_but_not_made_ends_in_ask() {
    let (mut chat, _) = start(AcceptEdits, "acceptEdits".into());
    assert_eq!(chat.tell(Input::SetMode(Auto)), [set_mode(5, "auto")]);
    assert_eq!(chat.hear(reply(5, json!({ "mode": "acceptEdits" }))), [set_mode(6, "default")]);
    let note = "Approve for me is not available, so this chat runs in Ask for approval. Claude Code answered with \
                the mode \"acceptEdits\".";
    let expected = ModeReport { note: Some(note.into()), unavailable: vec![Auto], ..report(Ask) };
    assert_eq!(chat.hear(reply(6, json!({ "mode": "default" }))), [Output::Mode(expected)]);
}

#[test]
fn a_looser_or_unknown_mode_that_nobody_chose_is_reported_and_undone() {
    for (name, mode) in [("acceptEdits", AcceptEdits), ("novel", Bypass)] {
        assert_eq!(ready().hear(status(name)), [Output::Mode(report(mode)), set_mode(5, "default")]);
    }
}

#[test]
fn a_mode_that_claude_leaves_by_itself_is_not_forced_back() {
    let (mut chat, _) = start(Auto, "auto".into());
    let note = "Approve for me is not available, so this chat runs in Ask for approval. Claude Code left it by \
                itself. Pick it again to go back.";
    assert_eq!(
        chat.hear(status("default")),
        [Output::Mode(ModeReport { note: Some(note.into()), ..report(Ask) })]
    );
}

#[test]
fn a_stricter_mode_does_not_wait_behind_a_model_switch() {
    let (mut chat, _) = start(Bypass, "bypassPermissions".into());
    chat.tell(Input::SetModel(&ModelChoice { model: Some("opus".into()), effort: None }));
    assert_eq!(chat.tell(Input::SetMode(Ask)), [set_mode(7, "default")]);
}

#[test]
fn of_two_quick_picks_the_last_is_the_one_confirmed() {
    let mut chat = ready();
    chat.tell(Input::SetMode(Auto));
    assert_eq!(chat.tell(Input::SetMode(Ask)), []);
    assert_eq!(chat.hear(status("auto")), []);
    assert_eq!(chat.hear(reply(5, json!({ "mode": "auto" }))), [set_mode(6, "default")]);
    assert_eq!(chat.hear(reply(6, json!({ "mode": "default" }))), [Output::Mode(report(Ask))]);
}

#[test]
fn an_unknown_request_is_shown_and_refused() {
    let request = json!({ "type": "control_request", "request_id": "r", "request": { "subtype": "dance" } });
    let fields = vec![Field { name: "subtype".into(), value: "dance".into() }];
    let refusal =
        json!({ "subtype": "error", "request_id": "r", "error": "Reins does not support this request." });
    assert_eq!(
        ready().hear(request),
        [
            item("#1", Body::Unknown { label: "Refused request: dance".into(), fields }),
            write(json!({ "type": "control_response", "response": refusal })),
        ]
    );
}

fn can_use(id: &str, tool: &str, input: Value) -> Value {
    let request = json!({ "subtype": "can_use_tool", "tool_name": tool, "tool_use_id": "t", "input": input });
    json!({ "type": "control_request", "request_id": id, "request": request })
}

#[test]
fn an_edit_is_asked_about_with_its_diff_and_its_reach() {
    let input = json!({ "file_path": "/a", "old_string": "x\ny", "new_string": "x\nz", "replace_all": true });
    let change = FileChange {
        path: "/a".into(),
        kind: ChangeKind::Update,
        moved_to: None,
        diff: "@@\n x\n-y\n+z\n".into(),
    };
    let request = Request::Approval {
        action: Action::Edit { changes: vec![change] },
        reason: Some("Every occurrence in the file would be replaced.".into()),
        session_scope: None,
        rules: vec![],
    };
    assert_eq!(
        ready().hear(can_use("r", "Edit", input)),
        [Output::Ask { key: "r".into(), parent: None, request, call: Some("t".into()) }]
    );
}

#[test]
fn a_version_that_would_run_a_call_whose_hook_failed_has_no_gate() {
    let mut chat = Chat::new("claude", setup(Ask));
    chat.tell(Input::Start);
    chat.hear(reply(1, json!({ "current_permission_mode": "default", "hooks_applied": true })));
    let cannot = "This version cannot confirm its hooks. Reins needs 2.1.318 or newer. Update the agent, as with \
                  `npm install -g @anthropic-ai/claude-code`.";
    assert_eq!(chat.hear(reply(3, json!({ "hooks": [] }))), [Output::Gate(Err(cannot.into()))]);
}

#[test]
fn a_whole_list_from_todo_write_is_shown_once_it_is_accepted() {
    let mut chat = ready();
    let input = json!({ "todos": [{ "content": "Dig", "status": "in_progress" }] });
    let block = json!({ "type": "tool_use", "id": "t", "name": "TodoWrite", "input": input });
    assert_eq!(chat.hear(json!({ "type": "assistant", "message": { "content": [block] } })), []);
    let result =
        json!({ "type": "user", "message": { "content": [{ "type": "tool_result", "tool_use_id": "t" }] } });
    let todos = vec![Todo { text: "Dig".into(), status: TodoStatus::Active }];
    assert_eq!(
        chat.hear(result),
        [Output::CallFinished { id: "t".into() }, item("#1", Body::Todos { todos })]
    );
}

#[test]
fn a_turn_that_claude_begins_by_itself_starts_and_ends_once() {
    let mut chat = ready();
    assert_eq!(chat.hear(json!({ "type": "system", "subtype": "init" })), [Output::TurnStarted]);
    let result = json!({ "type": "result", "is_error": false });
    let ended = Output::TurnEnded(TurnOutcome::Completed);
    assert_eq!(chat.hear(result.clone()).last(), Some(&ended));
    assert!(!chat.hear(result).contains(&ended));
}

#[test]
fn routine_messages_show_nothing_and_a_fallback_is_told() {
    let system = |subtype: &str| json!({ "type": "system", "subtype": subtype, "original_model": "a", "fallback_model": "b" });
    for subtype in ["vcs_state_changed", "session_title_changed", "worker_shutting_down"] {
        assert_eq!(ready().hear(system(subtype)), []);
    }
    let text = "Claude Code used b in place of a.".to_owned();
    assert_eq!(
        ready().hear(system("model_fallback")),
        [item("#1", Body::Notice { level: Level::Warning, text })]
    );
    for subtype in ["mirror_error", "session_writes_lost"] {
        assert!(matches!(
            ready().hear(system(subtype))[..],
            [Output::Item { body: Body::Notice { .. }, .. }]
        ));
    }
}

#[test]
fn a_stopped_process_that_begins_a_turn_by_itself_is_ended() {
    let (mut chat, init) = (ready(), json!({ "type": "system", "subtype": "init" }));
    chat.send("Go");
    chat.hear(init.clone());
    chat.tell(Input::Interrupt);
    assert!(
        !chat.hear(json!({ "type": "result", "terminal_reason": "aborted_tools" })).contains(&Output::Quit)
    );
    assert_eq!(chat.hear(init), [Output::Quit]);
}
