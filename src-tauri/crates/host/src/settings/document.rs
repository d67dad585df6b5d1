//! Editing a TOML file that people also write by hand. Its comments, line endings and BOM are kept.

use reins_types::{ErrorCode, Result};
use toml_edit::{Decor, DocumentMut, Item, RawString, Table};

const BOM: &str = "\u{feff}";
/// Starts a line that is left out when the document is written. No valid TOML holds it.
const DROPPED: char = '\0';

/// The text after the change.
pub fn edit_document(text: &str, change: impl FnOnce(&mut Table) -> Result<()>) -> Result<String> {
    let mut document: DocumentMut =
        text.parse().map_err(|error| ErrorCode::SettingsBroken.with(format!("{error}")))?;
    let before = document.to_string();
    // In a file of comments alone, they would otherwise end up below the first key.
    let header = if document.is_empty() { std::mem::take(&mut document).to_string() } else { String::new() };
    change(document.as_table_mut())?;
    let separator =
        if header.is_empty() || header.ends_with('\n') || document.is_empty() { "" } else { "\n" };
    let written = format!("{header}{separator}{document}");
    let mut after: String = written.split_inclusive('\n').filter(|line| !line.starts_with(DROPPED)).collect();
    if after == before {
        return Ok(text.to_owned());
    }
    if text.contains("\r\n") {
        after = after.replace("\r\n", "\n").replace('\n', "\r\n");
    }
    Ok(if text.starts_with(BOM) { format!("{BOM}{}", after.trim_start_matches(BOM)) } else { after })
}

/// Removes a key or a whole table, within [`edit_document`], and leaves its comments where they are.
///
/// The parser stores a comment as part of the entry below it. So an entry with comments stays in the document, and
/// only its own line is marked to be dropped.
pub fn remove_key(table: &mut Table, name: &str) {
    let Some((mut key, item)) = table.get_key_value_mut(name) else { return };
    let stays = match item {
        Item::Value(value) => {
            let marked = marked_prefix(key.leaf_decor(), value.decor());
            // The old value may have had several lines.
            *value = "".into();
            marked.map(|prefix| key.leaf_decor_mut().set_prefix(prefix)).is_some()
        }
        Item::Table(inner) => {
            let names: Vec<_> = inner.iter().map(|(name, _)| name.to_owned()).collect();
            names.iter().for_each(|name| remove_key(inner, name));
            let marked = marked_prefix(inner.decor(), inner.decor());
            let stays = marked.is_some() || !inner.is_empty();
            let plain = format!("{}{DROPPED}", text_of(inner.decor().prefix()).trim_end_matches([' ', '\t']));
            *inner.decor_mut() = Decor::new(marked.unwrap_or(plain), "");
            stays
        }
        Item::ArrayOfTables(_) | Item::None => false,
    };
    if !stays {
        table.remove(name);
    }
}

/// The comments above a line and at its end, followed by the mark. `None` if there are no comments.
fn marked_prefix(above: &Decor, end: &Decor) -> Option<String> {
    let (above, end) = (text_of(above.prefix()).trim_end_matches([' ', '\t']), text_of(end.suffix()).trim());
    let line_break = if end.is_empty() { "" } else { "\n" };
    Some(format!("{above}{end}{line_break}{DROPPED}")).filter(|prefix| prefix.contains('#'))
}

fn text_of(raw: Option<&RawString>) -> &str {
    raw.and_then(RawString::as_str).unwrap_or_default()
}
