//! Images attached to messages.

use base64::{Engine, engine::general_purpose::STANDARD};
use reins_store::Db;
use reins_types::{
    ErrorCode, Result,
    chat::{Image, Message},
    session::Timestamp,
};

use crate::ids::new_id;

const MAX_BYTES: usize = 20 << 20;
/// A message goes to the agent as one line, and Codex sends it back as one.
const MAX_TOTAL: usize = 40 << 20;

/// By what the bytes are. A model's service refuses a conversation for good over one false image.
fn media_type(data: &[u8]) -> Option<&'static str> {
    Some(match data {
        [0x89, b'P', b'N', b'G', b'\r', b'\n', 0x1a, b'\n', _, ..] => "image/png",
        [0xff, 0xd8, 0xff, _, ..] => "image/jpeg",
        [b'G', b'I', b'F', b'8', b'7' | b'9', b'a', _, ..] => "image/gif",
        [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', _, ..] => "image/webp",
        _ => return None,
    })
}

pub fn from_bytes(data: &[u8]) -> Option<Image> {
    Some(Image { media_type: media_type(data)?.to_owned(), base64: STANDARD.encode(data) })
}

pub fn add(db: &Db, session: Option<&str>, image: &Image, now: Timestamp) -> Result<String> {
    let data = STANDARD
        .decode(&image.base64)
        .map_err(|error| ErrorCode::Invalid.with(format!("The image is damaged: {error}")))?;
    if data.len() > MAX_BYTES {
        return Err(ErrorCode::TooLarge.with(format!("An image may be at most {} MB.", MAX_BYTES >> 20)));
    }
    let what = if data.is_empty() { "is empty" } else { "is none of these" };
    let refusal = || {
        ErrorCode::Invalid
            .with(format!("Only PNG, JPEG, GIF and WebP images can be attached, and this file {what}."))
    };
    let (id, media_type) = (new_id(), media_type(&data).ok_or_else(refusal)?);
    match session {
        Some(session) => db.put_image(session, &id, media_type, &data)?,
        None => db.stage_image(&id, media_type, &data, now)?,
    }
    Ok(id)
}

/// Also fails for an image that is not in the chat.
pub fn check_total(db: &Db, session: &str, ids: &[String]) -> Result<()> {
    let sizes = ids.iter().map(|id| db.image_size(session, id).map(|size| size as usize));
    if sizes.sum::<Result<usize>>()? > MAX_TOTAL {
        let limit = MAX_TOTAL >> 20;
        return Err(ErrorCode::TooLarge.with(format!("A message's images may total at most {limit} MB.")));
    }
    Ok(())
}

pub fn read(db: &Db, session: Option<&str>, id: &str) -> Result<Image> {
    let (media_type, data) = session.map_or_else(|| db.staged_image(id), |session| db.image(session, id))?;
    Ok(Image { media_type, base64: STANDARD.encode(data) })
}

pub fn of(db: &Db, session: &str, message: &Message) -> Result<Vec<Image>> {
    message.images.iter().map(|image| read(db, Some(session), image)).collect()
}
