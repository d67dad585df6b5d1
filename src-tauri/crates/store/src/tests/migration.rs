use reins_types::{
    ErrorCode,
    chat::{Level, Message, TurnOutcome},
};
use rusqlite::Connection;

use super::*;
use crate::Json;

/// A database of format 1, with a chat for each id, status and list of bodies.
fn format_1(chats: Vec<(&str, &str, Vec<Body>)>) -> Profile {
    let profile = Profile::new();
    let db = Connection::open(profile.path()).unwrap();
    db.execute_batch("PRAGMA journal_mode = WAL; BEGIN; PRAGMA user_version = 1").unwrap();
    db.execute_batch(include_str!("../schema.sql")).unwrap();
    db.execute("INSERT INTO projects VALUES ('p')", []).unwrap();
    for (id, status, bodies) in chats {
        let record = serde_json::json!({ "session": { "status": status } });
        db.execute("INSERT INTO sessions VALUES (?, 'p', 1, ?)", (id, Json(record))).unwrap();
        for (position, body) in (0..).zip(bodies) {
            let parent = (body == text("from a subagent")).then_some(0);
            db.execute("INSERT INTO items VALUES (NULL, ?, ?, ?, 0, ?)", (id, position, parent, Json(body)))
                .unwrap();
        }
    }
    db.execute_batch("COMMIT").unwrap();
    profile
}

fn user(id: &str) -> Body {
    let message =
        Message { id: id.into(), text: "Go".into(), images: vec![], unattended: false, verbatim: false };
    Body::User { message }
}

fn text(text: &str) -> Body {
    Body::Text { text: text.into() }
}

fn notice(level: Level, text: &str) -> Body {
    Body::Notice { level, text: text.into() }
}

#[test]
fn chats_get_a_turn_for_each_message() {
    let host_stopped = "Reins was stopped during this turn. Send a message to go on.";
    let ended = [
        vec![notice(Level::Info, "Before any turn")],
        vec![
            user("a"),
            notice(Level::Error, "It went on after this"),
            text("Done"),
            notice(Level::Info, "Other"),
        ],
        vec![
            user("b"),
            notice(Level::Info, "Stopped."),
            text("from a subagent"),
            notice(Level::Info, "Other"),
        ],
        vec![user("c"), notice(Level::Error, "It \"broke\"")],
        vec![user("d"), text("Half"), notice(Level::Warning, host_stopped)],
        vec![user("e"), text("Stopped.")],
    ];
    let profile = format_1(vec![
        ("ended", "done", ended.concat()),
        ("killed", "needs_you", vec![user("a"), user("b"), text("Half")]),
        ("empty", "working", vec![]),
    ]);
    let db = profile.open();
    let turns = |session| {
        let turns = db.turns(session).unwrap().into_iter();
        Vec::from_iter(
            turns.map(|it| (it.number, it.message.unwrap(), it.first_item, it.end_item, it.outcome)),
        )
    };
    let (completed, interrupted) = (Some(TurnOutcome::Completed), Some(TurnOutcome::Interrupted));
    let failed = |message: &str| Some(TurnOutcome::Failed { error: ErrorCode::AgentFailed.with(message) });
    assert_eq!(
        turns("ended"),
        [
            (1, "a".into(), 1, Some(5), completed.clone()),
            (2, "b".into(), 5, Some(9), interrupted),
            (3, "c".into(), 9, Some(11), failed("It \"broke\"")),
            (4, "d".into(), 11, Some(14), failed(host_stopped)),
            (5, "e".into(), 14, Some(16), completed.clone()),
        ]
    );
    assert_eq!(turns("killed"), [(1, "a".into(), 0, Some(1), completed), (2, "b".into(), 1, None, None)]);
    assert_eq!(turns("empty"), []);
}

#[test]
fn an_upgraded_database_is_searched_whole_and_shrinks() {
    let long = long_chat().map(|said| text(&said)).collect();
    let profile = format_1(vec![("long", "done", long), ("short", "done", vec![text("egret")])]);
    let db = profile.open();
    assert_eq!(
        (found(&db, "heron0x0"), found(&db, "egret")),
        (vec!["long 0".into()], vec!["short 0".into()])
    );
    assert!(profile.bytes() > 2_000_000);
    db.remove_session("long").unwrap();
    db.upkeep(0, words).unwrap();
    assert!(profile.bytes() < 400_000, "{}", profile.bytes());
}

#[test]
fn workers_and_a_tasks_sessions_are_found_by_an_index() {
    let profile = Profile::new();
    let db = profile.open();
    for sql in [crate::sessions::WORKERS, crate::sessions::IN_TASK] {
        let plan: Vec<String> =
            db.all(&format!("EXPLAIN QUERY PLAN {sql}"), ["id"], |row| row.get(3)).unwrap();
        assert!(matches!(&plan[..], [step] if step.contains("USING INDEX")), "{plan:?}");
    }
}
