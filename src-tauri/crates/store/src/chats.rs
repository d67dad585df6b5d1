//! Stored transcripts, drafts and images.

use reins_types::{
    Error, ErrorCode, Result,
    chat::{ChatState, Item},
    session::Timestamp,
};
use rusqlite::Row;

use super::{Db, Json, json_column};

impl Db {
    pub fn chat_state(&self, session: &str) -> Result<ChatState> {
        Ok(self.one("SELECT state FROM chats WHERE session = ?", [session], json_column)?.unwrap_or_default())
    }

    pub fn put_chat_state(&self, session: &str, state: &ChatState) -> Result<()> {
        self.execute("INSERT OR REPLACE INTO chats VALUES (?, ?)", (session, Json(state)))
    }

    pub fn draft(&self, session: &str) -> Result<String> {
        let draft = self.one("SELECT text FROM drafts WHERE session = ?", [session], |row| row.get(0))?;
        Ok(draft.unwrap_or_default())
    }

    pub fn put_draft(&self, session: &str, text: &str) -> Result<()> {
        self.execute("INSERT OR REPLACE INTO drafts VALUES (?, ?)", (session, text))
    }

    pub fn item_count(&self, session: &str) -> Result<u32> {
        let sql = "SELECT position + 1 FROM items WHERE session = ? ORDER BY position DESC LIMIT 1";
        Ok(self.one(sql, [session], |row| row.get(0))?.unwrap_or_default())
    }

    pub fn item(&self, session: &str, position: u32) -> Result<Item> {
        let sql = "SELECT position, parent, body FROM items WHERE session = ? AND position = ?";
        self.one(sql, (session, position), read_item)?
            .ok_or_else(|| ErrorCode::NotFound.with(format!("This chat has no item {position}.")))
    }

    /// Hands over the items before a position, newest first, for as long as `take` wants more.
    pub fn items_before(&self, session: &str, before: u32, mut take: impl FnMut(Item) -> bool) -> Result<()> {
        let sql = "SELECT position, parent, body FROM items WHERE session = ? AND position < ? ORDER BY position DESC";
        self.with(|db| {
            for item in db.prepare_cached(sql)?.query_map((session, before), read_item)? {
                if !take(item?) {
                    break;
                }
            }
            Ok(())
        })
    }

    /// Running tool calls and unanswered requests.
    pub fn open_items(&self, session: &str) -> Result<Vec<Item>> {
        self.all(
            "SELECT position, parent, body FROM items INDEXED BY items_open
             WHERE session = ? AND open ORDER BY position",
            [session],
            read_item,
        )
    }

    pub fn put_item(&self, session: &str, item: &Item) -> Result<()> {
        self.execute(
            "INSERT INTO items (session, position, parent, open, body) VALUES (?1, ?2, ?3, ?4, ?5)
             ON CONFLICT DO UPDATE SET parent = ?3, open = ?4, body = ?5",
            (session, item.position, item.parent, item.body.is_open(), Json(&item.body)),
        )?;
        self.item_changed();
        Ok(())
    }

    /// The media type and bytes.
    pub fn image(&self, session: &str, id: &str) -> Result<(String, Vec<u8>)> {
        let sql = "SELECT media_type, data FROM images JOIN sessions ON sessions.id = session
                   WHERE session = ? AND images.id = ?";
        self.one(sql, (session, id), |row| row.try_into())?.ok_or_else(no_image)
    }

    pub fn image_size(&self, session: &str, id: &str) -> Result<u32> {
        let sql = "SELECT length(data) FROM images WHERE session = ? AND id = ?";
        self.one(sql, (session, id), |row| row.get(0))?.ok_or_else(no_image)
    }

    pub fn put_image(&self, session: &str, id: &str, media_type: &str, data: &[u8]) -> Result<()> {
        self.execute("INSERT INTO images VALUES (?, ?, ?, ?)", (session, id, media_type, data))
    }

    /// Also deletes those that no message has taken in a week.
    pub fn stage_image(&self, id: &str, media_type: &str, data: &[u8], now: Timestamp) -> Result<()> {
        self.execute("DELETE FROM staged_images WHERE added < ?", [now - 7 * 24 * 3_600_000])?;
        self.execute("INSERT INTO staged_images VALUES (?, ?, ?, ?)", (id, now, media_type, data))
    }

    pub fn staged_image(&self, id: &str) -> Result<(String, Vec<u8>)> {
        self.one("SELECT media_type, data FROM staged_images WHERE id = ?", [id], |row| row.try_into())?
            .ok_or_else(no_image)
    }

    /// Copies the image into the chat, if it is a staged one. It stays staged until [`Db::unstage_image`].
    pub fn adopt_image(&self, session: &str, id: &str) -> Result<()> {
        let sql =
            "INSERT OR IGNORE INTO images SELECT ?, id, media_type, data FROM staged_images WHERE id = ?";
        self.execute(sql, (session, id))
    }

    pub fn unstage_image(&self, id: &str) -> Result<()> {
        self.execute("DELETE FROM staged_images WHERE id = ?", [id])
    }
}

fn no_image() -> Error {
    ErrorCode::NotFound.with("That image is not in this chat. Attach it again.")
}

pub(super) fn read_item(row: &Row) -> rusqlite::Result<Item> {
    let (position, parent, Json(body)) = row.try_into()?;
    Ok(Item { position, parent, body, clipped: false })
}
