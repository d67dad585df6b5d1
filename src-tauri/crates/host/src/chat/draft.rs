//! A chat's one draft, which every tab and device shows and edits. None can erase text that it has not seen.

use reins_types::{ErrorCode, Result, chat::ChatEvent};

use super::Chat;

/// Above a message's limit, so that one which is refused can be kept and cut down.
const MAX_DRAFT: usize = 16 << 20;

impl Chat {
    /// `base` is the draft that the writer's edit began from. Returns the draft if it is now more than `text`.
    pub fn save_draft(&self, text: &str, base: Option<&str>) -> Result<Option<String>> {
        let stored = self.context.db.draft(self.record.id())?;
        // A device saw the draft with its keys masked.
        let seen =
            base.is_none_or(|base| base == stored || base == self.context.secrets.hide(stored.clone()));
        let merged = if seen { None } else { keep_both(&stored, text) };
        let draft = merged.as_deref().unwrap_or(text);
        if draft.len() > MAX_DRAFT {
            return Err(ErrorCode::TooLarge.with(format!("A draft may hold at most {} MB.", MAX_DRAFT >> 20)));
        }
        if draft != stored {
            self.context.db.put_draft(self.record.id(), draft)?;
            self.record.transcript().feed.publish(&ChatEvent::Draft { text: draft.to_owned() });
        }
        Ok(merged)
    }
}

/// Puts `unseen` before `text`, unless `text` goes on from it. The result always ends in `text`.
fn keep_both(unseen: &str, text: &str) -> Option<String> {
    if text.starts_with(unseen.trim_end()) {
        return None;
    }
    Some(if text.is_empty() { unseen.to_owned() } else { format!("{unseen}\n{text}") })
}

#[cfg(test)]
mod tests {
    use super::keep_both;

    #[test]
    fn text_that_the_writer_has_not_seen_is_kept() {
        assert_eq!(keep_both("From the desk", "ok").as_deref(), Some("From the desk\nok"));
        assert_eq!(keep_both("From the desk", "").as_deref(), Some("From the desk"));
        assert_eq!(keep_both("From the", "From the desk"), None);
        assert_eq!(keep_both("", "ok"), None);
    }
}
