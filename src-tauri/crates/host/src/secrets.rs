//! The keys in agents' environments, and text without them. Agents print their keys in errors and commands, so they
//! are taken out of what is logged, what is said of a failure, and all that a device is sent.
//!
//! A key is found whole, at either side of the ellipsis where a text was cut, and in the pieces of a stream. One that
//! is encoded gets past.

use std::{cmp::Reverse, collections::BTreeSet, path::Path};

use parking_lot::Mutex;
use reins_launch::MASK;
use reins_types::Error;

use crate::environment::Variables;

/// How a word in the name of a secret variable ends. Any other value, such as a model's id, must reach a device whole.
const ENDINGS: [&str; 9] =
    ["KEY", "TOKEN", "SECRET", "PASSWORD", "PASSWD", "PASS", "CREDENTIAL", "AUTH", "HEADER"];
/// A shorter value could be any word, and masking it would garble the rest.
const SHORTEST: usize = 12;
/// Up to this many characters of a key's start or end are left unmasked, since they could be any text.
const HARMLESS_LENGTH: usize = 3;

/// Longest first, since one may hold another. None is forgotten: old transcripts may still hold it.
#[derive(Default)]
pub struct Secrets(Mutex<BTreeSet<(Reverse<usize>, String)>>);

impl Secrets {
    pub fn learn(&self, variables: &Variables) {
        let values = variables.iter().filter(|(name, value)| is_secret(name, value)).map(|(_, value)| value);
        let forms = values.flat_map(|value| {
            let json = serde_json::Value::from(value.as_str()).to_string();
            [value.clone(), json[1..json.len() - 1].to_owned()]
        });
        self.0.lock().extend(forms.map(|form| (Reverse(form.len()), form)));
    }

    /// For plain text and JSON alike.
    pub fn hide(&self, text: String) -> String {
        let hide = |text: String, (_, secret): &(_, String)| match text.contains(secret) {
            true => text.replace(secret, MASK),
            false => text,
        };
        let text = self.0.lock().iter().fold(text, hide);
        if text.contains('…') { self.hide_at_cuts(&text) } else { text }
    }

    /// A cut is marked by an ellipsis, which may have a line of its own.
    fn hide_at_cuts(&self, text: &str) -> String {
        let secrets = self.0.lock();
        let mut parts: Vec<_> = text.split('…').map(str::to_owned).collect();
        let last = parts.len() - 1;
        for (index, part) in parts.iter_mut().enumerate() {
            for (_, secret) in secrets.iter() {
                if index < last {
                    hide_before_cut(part, secret);
                }
                if index > 0 {
                    hide_after_cut(part, secret);
                }
            }
        }
        parts.join("…")
    }

    pub fn hide_in_error(&self, error: Error) -> Error {
        error.code.with(self.hide(error.message))
    }

    /// Masks keys in the next piece of a stream, including a start of a key that may continue in the piece after.
    /// Nothing is delayed and the length is kept, since terminal layout and acknowledgements count bytes.
    pub fn hide_in_piece(&self, stream: &mut Unfinished, piece: &[u8]) -> Vec<u8> {
        let text = [&stream.0, piece].concat();
        let (mut shown, mut unfinished) = (text.clone(), text.len());
        for (Reverse(length), secret) in self.0.lock().iter() {
            let key = secret.as_bytes();
            for at in (0..text.len()).filter(|at| text[*at] == key[0]) {
                if text[at..].starts_with(key) {
                    shown[at..at + length].fill(b'*');
                } else if key.starts_with(&text[at..]) {
                    shown[text.len().min(at + harmless_prefix(secret))..].fill(b'*');
                    unfinished = unfinished.min(at);
                }
            }
        }
        stream.0 = text[unfinished..].to_vec();
        shown.split_off(text.len() - piece.len())
    }

    /// As [`Self::hide_in_piece`], but a whole key gets the usual mask.
    pub fn hide_in_streamed_text(&self, stream: &mut Unfinished, text: &mut String) {
        let shown = self.hide_in_piece(stream, self.hide(std::mem::take(text)).as_bytes());
        *text = String::from_utf8_lossy(&shown).into_owned();
    }
}

/// The end of a stream so far, if it could be the start of a key.
#[derive(Default)]
pub struct Unfinished(Vec<u8>);

impl Unfinished {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

/// How many of a key's first bytes give nothing away. For a URL, that is its scheme.
fn harmless_prefix(secret: &str) -> usize {
    let scheme = secret
        .split_once("://")
        .filter(|(scheme, _)| scheme.chars().all(|it| it.is_ascii_lowercase() || it == '+'));
    scheme.map_or(secret.floor_char_boundary(HARMLESS_LENGTH), |(scheme, _)| scheme.len() + "://".len())
}

/// What can separate a key from the ellipsis of a cut: a line break, its JSON escape, or nothing.
const LINE_BREAKS: [&str; 3] = ["\n", "\\n", ""];

fn hide_before_cut(part: &mut String, secret: &str) {
    let Some(end) = LINE_BREAKS.iter().find_map(|gap| part.strip_suffix(gap)).map(str::len) else { return };
    let mut starts =
        (harmless_prefix(secret) + 1..secret.len()).rev().filter_map(|length| secret.get(..length));
    if let Some(before) = starts.find_map(|start| part[..end].strip_suffix(start)) {
        // In JSON, the letter after a backslash belongs to the character before.
        let escaped = before.ends_with('\\');
        part.replace_range(part.ceil_char_boundary(before.len() + usize::from(escaped))..end, MASK);
    }
}

fn hide_after_cut(part: &mut String, secret: &str) {
    let Some(start) = LINE_BREAKS.iter().find(|gap| part.starts_with(**gap)).map(|gap| gap.len()) else {
        return;
    };
    let mut ends = (1..secret.len() - HARMLESS_LENGTH).filter_map(|from| secret.get(from..));
    if let Some(end) = ends.find(|end| part[start..].starts_with(end)) {
        part.replace_range(start..start + end.len(), MASK);
    }
}

fn is_secret(name: &str, value: &str) -> bool {
    let name = name.to_ascii_uppercase();
    let says_so = name.split('_').any(|word| {
        ENDINGS.iter().any(|ending| word.ends_with(ending) || word.strip_suffix('S') == Some(ending))
    });
    let login = value.split_once("://").and_then(|(_, rest)| rest.split('/').next()?.split_once('@'));
    let has_password = login.is_some_and(|(login, _)| login.contains(':'));
    // A key in base64 may begin with a slash too.
    let names_a_file = || Path::new(value).is_absolute() && Path::new(value).exists();
    value.len() >= SHORTEST && (has_password || says_so && !names_a_file())
}

#[cfg(test)]
mod tests {
    use super::*;

    const KEY: &str = "sk-0123456789abcdef";

    fn knowing(value: &str) -> Secrets {
        let secrets = Secrets::default();
        secrets.learn(&[("API_KEY".to_owned(), value.to_owned())].into());
        secrets
    }

    #[test]
    fn a_key_is_hidden_in_pieces_of_any_size() {
        for size in 1..10 {
            let (secrets, mut stream) = (knowing(KEY), Unfinished::default());
            let text = format!("{KEY} asks");
            let pieces = text.as_bytes().chunks(size);
            let shown: Vec<_> = pieces.flat_map(|piece| secrets.hide_in_piece(&mut stream, piece)).collect();
            assert_eq!(String::from_utf8(shown).unwrap(), "sk-**************** asks", "{size}");
        }
    }

    #[test]
    fn a_scheme_alone_is_not_taken_for_the_start_of_a_password() {
        let (secrets, mut stream) = (knowing("https://me:pw@example.com"), Unfinished::default());
        assert_eq!(secrets.hide_in_piece(&mut stream, b"https://"), b"https://");
        assert_eq!(secrets.hide_in_piece(&mut stream, b"me:pw"), b"*****");
    }

    #[test]
    fn a_key_is_hidden_on_both_sides_of_a_cut() {
        let json = |text: &str| serde_json::Value::from(text).to_string();
        for gap in ["…", "\n…\n"] {
            for at in 4..KEY.len() - 3 {
                let (cut, hidden) =
                    (format!("a {}{gap}{} b", &KEY[..at], &KEY[at..]), format!("a {MASK}{gap}{MASK} b"));
                assert_eq!(knowing(KEY).hide(json(&cut)), json(&hidden));
                assert_eq!(knowing(KEY).hide(cut), hidden);
            }
        }
        assert_eq!(knowing(KEY).hide("Tasks… f".into()), "Tasks… f");
        assert_eq!(knowing("n0123456789ab").hide(json("\n01234…")), json(&format!("\n{MASK}…")));
    }

    #[test]
    fn keys_are_hidden_and_what_only_sits_beside_them_is_not() {
        for (name, value, hidden) in [
            ("AWS_SECRET_ACCESS_KEY", "/0123456789ab", true),
            ("npm_config__authToken", "0123456789ab", true),
            ("PGPASSWORD", "a \"quoted\" one\\", true),
            ("ANTHROPIC_CUSTOM_HEADERS", "X-Key: 0123456789", true),
            ("DATABASE_URL", "postgres://me:pw@db/app", true),
            ("ANTHROPIC_BASE_URL", "https://example.com:8443/a@b", false),
            ("ANTHROPIC_MODEL", "claude-opus-4-5", false),
            ("GIT_AUTHOR_EMAIL", "test@example.com", false),
            ("SSH_AUTH_SOCK", env!("CARGO_MANIFEST_DIR"), false),
            ("USE_TOKEN", "true", false),
        ] {
            let secrets = Secrets::default();
            secrets.learn(&[(name.to_owned(), value.to_owned())].into());
            let twice = |value: &str| format!("<{value}{value}>");
            let json = |value: &str| serde_json::json!([twice(value)]).to_string();
            let (mask, stars) = if hidden { (MASK, "*".repeat(value.len())) } else { (value, value.into()) };
            assert_eq!(secrets.hide(twice(value)), twice(mask), "{name}");
            assert_eq!(secrets.hide(json(value)), json(mask), "{name}");
            assert_eq!(
                secrets.hide_in_piece(&mut Unfinished::default(), twice(value).as_bytes()),
                twice(&stars).as_bytes(),
                "{name}"
            );
        }
    }
}
