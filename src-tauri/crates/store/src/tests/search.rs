use std::fs;

use super::*;
use crate::search::{BATCH, index_path};

#[test]
fn the_index_follows_items_that_change_or_go() {
    let profile = Profile::new();
    let (db, items) = (profile.open(), BATCH as usize * 2 + 1);
    add_chat(&db, "s", vec!["draft".to_owned(); items]);
    assert_eq!(found(&db, "draft").len(), items);
    db.put_item("s", &text_item(3, "final".into())).unwrap();
    assert_eq!((found(&db, "draft").len(), found(&db, "final")), (items - 1, vec!["s 3".into()]));

    // The next chat's items get the ids of the removed one's.
    db.remove_session("s").unwrap();
    while db.delete_removed_rows().unwrap() {}
    add_chat(&db, "t", ["other".to_owned()]);
    assert_eq!((found(&db, "draft"), found(&db, "other")), (vec![], vec!["t 0".into()]));
}

#[test]
fn an_index_that_is_missing_damaged_or_out_of_step_is_built_again() {
    let profile = Profile::new();
    let (db, index) = (profile.open(), index_path(&profile.path()));
    add_chat(&db, "s", vec!["heron".to_owned(); BATCH as usize + 1]);
    found(&db, "heron");
    let old = fs::read(&index).unwrap();
    db.put_item("s", &text_item(0, "egret".into())).unwrap();
    found(&db, "egret");

    let damages: [&dyn Fn(Vec<u8>) -> std::io::Result<()>; 5] = [
        &|_| fs::remove_file(&index),
        &|_| fs::write(&index, ""),
        &|_| fs::write(&index, "not a database ".repeat(100)),
        &|whole| fs::write(&index, &whole[..whole.len() / 2]),
        &|_| fs::write(&index, &old),
    ];
    for damage in damages {
        damage(fs::read(&index).unwrap()).unwrap();
        assert_eq!((found(&db, "egret"), found(&db, "heron").len()), (vec!["s 0".into()], BATCH as usize));
    }
}

#[test]
fn upkeep_indexes_whole_batches_so_that_a_search_has_little_to_wait_for() {
    let profile = Profile::new();
    let db = profile.open();
    add_chat(&db, "few", ["heron".to_owned()]);
    db.upkeep(0, words).unwrap();
    assert!(!index_path(&profile.path()).exists());
    add_chat(&db, "many", vec!["heron".to_owned(); BATCH as usize]);
    db.upkeep(0, words).unwrap();
    assert_eq!((count(&db, "item_changes"), db.index_is_behind().unwrap()), (0, false));
}
