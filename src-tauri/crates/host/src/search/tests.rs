use reins_store::Db;
use reins_types::chat::{Body, Item};

use super::find;

fn chat(texts: &[&str]) -> (tempfile::TempDir, Db) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("db");
    let db = Db::open(&path).unwrap();
    let rows = "INSERT INTO projects VALUES ('p'); INSERT INTO sessions VALUES ('s', 'p', 0, '{}')";
    rusqlite::Connection::open(path).unwrap().execute_batch(rows).unwrap();
    (0..).zip(texts).for_each(|(position, text)| put(&db, position, text));
    (folder, db)
}

fn put(db: &Db, position: u32, text: &str) {
    let body = Body::Text { text: text.into() };
    db.put_item("s", &Item { position, parent: None, body, clipped: false }).unwrap();
}

fn found(db: &Db, query: &str) -> Vec<(u32, String)> {
    find(db, &Default::default(), query, 1000)
        .unwrap()
        .into_iter()
        .map(|hit| (hit.position, hit.excerpt.found))
        .collect()
}

#[test]
fn every_word_must_be_there_in_any_case_and_script() {
    let (_folder, db) =
        chat(&["İ: Die GRÖSSE in src/auth.rs", "ログイン画面を直す", "authors NOT found", "un café"]);
    assert_eq!(found(&db, "auth"), [(2, "auth".into()), (0, "auth".into())]);
    assert_eq!(found(&db, "grösse auth.rs"), [(0, "GRÖSSE".into())]);
    assert_eq!(found(&db, "画面"), [(1, "画面".into())]);
    assert_eq!(found(&db, "面画"), []);
    assert_eq!(found(&db, "cafe"), [(3, String::new())]);
    assert_eq!(found(&db, "authors NOT found"), [(2, "authors NOT found".into())]);
    assert_eq!(found(&db, "authors OR café"), []);
}

#[test]
fn no_query_is_read_as_syntax() {
    let pieces = ["\"", "*", "(", "text:", "^", "-", "NEAR", " ", "\0", "'", "İ", "ẞ", "画", "a", "\u{345}"];
    let (_folder, db) = chat(&[&pieces.concat()]);
    for first in pieces {
        for second in pieces {
            for query in [format!("{first}{second}"), format!("a{first}{second}a")] {
                assert!(find(&db, &Default::default(), &query, 1).is_ok(), "{query:?}");
            }
        }
    }
    assert!(find(&db, &Default::default(), &"a ".repeat(1000), 1).is_err());
}
