//! The keys in agents' environments, and text without them. Agents print their keys in errors and commands, so they
//! are taken out of what is logged, what is said of a failure, and all that a device is sent.
//!
//! Only a whole value is found: a key that is printed in pieces or encoded gets past.

use std::{cmp::Reverse, collections::BTreeSet, path::Path};

use parking_lot::Mutex;
use reins_types::{Error, launch::MASK};

use crate::{environment::Variables, services::Services};

/// How a word in the name of a secret variable ends. Any other value, such as a model's id, must reach a device whole.
const ENDINGS: [&str; 9] =
    ["KEY", "TOKEN", "SECRET", "PASSWORD", "PASSWD", "PASS", "CREDENTIAL", "AUTH", "HEADER"];
/// A shorter value could be any word, and masking it would garble the rest.
const SHORTEST: usize = 12;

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
        self.0.lock().iter().fold(text, hide)
    }

    pub fn hide_in_error(&self, error: Error) -> Error {
        error.code.with(self.hide(error.message))
    }

    /// A terminal's output keeps its length, by which it is laid out and acknowledged.
    pub fn hide_in_output(&self, mut output: Vec<u8>) -> Vec<u8> {
        for (Reverse(length), secret) in self.0.lock().iter() {
            let mut from = 0;
            while let Some(at) = output[from..].windows(*length).position(|part| part == secret.as_bytes()) {
                from += at + length;
                output[from - length..from].fill(b'*');
            }
        }
        output
    }
}

impl Services {
    /// Learns those that agents would be given, for transcripts from before this host.
    pub async fn learn_secrets(&self) {
        self.secrets.learn(&*self.environment.login().await);
        self.settings.current().settings.agents.values().for_each(|agent| self.secrets.learn(&agent.env));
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
            assert_eq!(secrets.hide_in_output(twice(value).into()), twice(&stars).as_bytes(), "{name}");
        }
    }
}
