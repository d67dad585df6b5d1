//! Tests on real database files.

mod connections;
mod migration;
mod removal;
mod search;

use std::path::PathBuf;

use reins_types::chat::{Body, Item};

use super::Db;

struct Profile(tempfile::TempDir);

impl Profile {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self) -> PathBuf {
        self.0.path().join("reins.db")
    }

    fn open(&self) -> Db {
        Db::open(&self.path()).unwrap()
    }

    /// Of all its files.
    fn bytes(&self) -> u64 {
        std::fs::read_dir(&self.0).unwrap().map(|file| file.unwrap().metadata().unwrap().len()).sum()
    }
}

fn add_chat(db: &Db, id: &str, texts: impl IntoIterator<Item = String>) {
    db.add_project("p").unwrap();
    db.execute("INSERT INTO sessions VALUES (?, 'p', 0, '{}')", [id]).unwrap();
    db.atomically(|| {
        (0..).zip(texts).try_for_each(|(position, text)| db.put_item(id, &text_item(position, text)))
    })
    .unwrap();
}

fn text_item(position: u32, text: String) -> Item {
    Item { position, parent: None, body: Body::Text { text }, clipped: false }
}

/// About 2 MB, in words that all differ.
fn long_chat() -> impl Iterator<Item = String> {
    (0..600).map(|item| (0..300).map(|word| format!("heron{item}x{word} ")).collect())
}

fn words(item: Item) -> Option<String> {
    if let Body::Text { text } = item.body { Some(text) } else { None }
}

fn found(db: &Db, expression: &str) -> Vec<String> {
    let found = db.matching_items(words, expression, 1000).unwrap();
    found.into_iter().map(|(session, position)| format!("{session} {position}")).collect()
}

fn count(db: &Db, table: &str) -> i64 {
    db.number(&format!("SELECT count(*) FROM {table}"), []).unwrap()
}
