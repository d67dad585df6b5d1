use reins_types::terminal::TerminalSize;

use super::*;
use crate::{LastScreen, removal::DELETE_ONE_ROW};

fn screen(byte: u8, length: usize) -> LastScreen {
    LastScreen { size: TerminalSize::default(), snapshot: vec![byte; length], code: Some(3) }
}

fn session_tables(db: &Db) -> Vec<String> {
    let sql = "SELECT name FROM sqlite_schema, pragma_foreign_key_list(name) WHERE \"table\" = 'sessions'";
    db.all(sql, [], |row| row.get(0)).unwrap()
}

#[test]
fn removal_knows_every_table_that_belongs_to_a_session() {
    let profile = Profile::new();
    let tables = session_tables(&profile.open());
    assert_eq!(tables.len(), DELETE_ONE_ROW.len());
    for table in tables {
        assert!(
            DELETE_ONE_ROW.iter().any(|sql| sql.starts_with(&format!("DELETE FROM {table} "))),
            "{table}"
        );
    }
}

#[test]
fn a_removed_session_is_gone_at_once_and_the_next_host_finishes_deleting_it() {
    let profile = Profile::new();
    let db = profile.open();
    add_chat(&db, "kept", ["egret".to_owned()]);
    db.upkeep(0, words).unwrap();
    db.empty_wal().unwrap();
    let small = profile.bytes();
    add_chat(&db, "gone", long_chat());
    db.put_image("gone", "image", "image/png", &[0; 100_000]).unwrap();
    db.put_last_screen("gone", || screen(1, 500_000)).unwrap();
    db.put_draft("gone", "draft").unwrap();
    db.put_chat_state("gone", &Default::default()).unwrap();
    db.begin_turn("gone", 1, None, 0, 0).unwrap();
    assert_eq!(found(&db, "heron7x7"), ["gone 7"]);

    db.remove_session("gone").unwrap();
    assert_eq!(count(&db, "items"), 601);
    assert!(found(&db, "heron7x7").is_empty());
    assert!(db.image("gone", "image").is_err());
    assert!(db.put_item("gone", &text_item(600, "late".into())).is_err());
    db.delete_removed_rows().unwrap();
    assert!((2..601).contains(&count(&db, "items")));
    drop(db);

    let db = profile.open();
    db.upkeep(0, words).unwrap();
    for table in session_tables(&db) {
        assert_eq!(count(&db, &table), i64::from(table == "items"), "{table}");
    }
    assert!(profile.bytes() < small + 100_000, "{} after {small}", profile.bytes());
    assert_eq!(found(&db, "egret"), ["kept 0"]);
}

#[test]
fn a_new_screen_replaces_all_parts_of_the_old_one() {
    let profile = Profile::new();
    let db = profile.open();
    add_chat(&db, "s", []);
    for (byte, length) in [(1, 1_000_000), (2, 0), (3, 300_000), (4, 10)] {
        db.put_last_screen("s", || screen(byte, length)).unwrap();
        assert!(db.last_screen("s").unwrap() == Some(screen(byte, length)));
    }
    assert_eq!(count(&db, "screen_parts"), 1);
    // As a host leaves it that is killed while it stores a screen.
    db.execute("INSERT INTO screen_parts VALUES ('s', 5, 0, x'09')", []).unwrap();
    assert_eq!(db.last_screen("s").unwrap(), Some(screen(4, 10)));
    db.remove_last_screen("s").unwrap();
    assert_eq!(db.last_screen("s").unwrap(), None);
    db.put_last_screen("s", || screen(5, 1)).unwrap();
    assert_eq!((db.last_screen("s").unwrap(), count(&db, "screen_parts")), (Some(screen(5, 1)), 1));
}
