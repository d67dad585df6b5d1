//! Images attached to messages.

use base64::{Engine, engine::general_purpose::STANDARD};
use reins_store::Db;
use reins_types::{ErrorCode, Result, chat::Image};

use crate::ids::new_id;

const MAX_BYTES: usize = 20 << 20;
/// A message goes to the agent as one line, and Codex sends it back as one.
const MAX_TOTAL: usize = 40 << 20;
const MEDIA_TYPES: [&str; 4] = ["image/png", "image/jpeg", "image/gif", "image/webp"];

pub fn add(db: &Db, session: &str, image: &Image) -> Result<String> {
    if !MEDIA_TYPES.contains(&image.media_type.as_str()) {
        return Err(ErrorCode::Invalid.with("Only PNG, JPEG, GIF and WebP images can be attached."));
    }
    let data = STANDARD
        .decode(&image.base64)
        .map_err(|error| ErrorCode::Invalid.with(format!("The image is damaged: {error}")))?;
    if data.len() > MAX_BYTES {
        return Err(ErrorCode::TooLarge.with(format!("An image may be at most {} MB.", MAX_BYTES >> 20)));
    }
    let id = new_id();
    db.put_image(session, &id, &image.media_type, &data)?;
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

pub fn read(db: &Db, session: &str, id: &str) -> Result<Image> {
    let (media_type, data) = db.image(session, id)?;
    Ok(Image { media_type, base64: STANDARD.encode(data) })
}
