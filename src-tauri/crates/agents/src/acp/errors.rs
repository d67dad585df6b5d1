//! What an agent's error means. Few use the protocol's codes, so its words count too.

use reins_types::{Error, ErrorCode};
use serde_json::Value;

use super::AcpChat;
use crate::{json::Json, vendor::sentence};

pub const AUTHENTICATION_REQUIRED: i64 = -32000;
pub const NOT_FOUND: i64 = -32002;

/// The most telling part, which may be within a service's whole JSON reply.
pub fn text_of(error: &Value) -> String {
    let said = error["data"]["details"].some_text().unwrap_or_else(|| error["message"].text().into());
    let reply: Value = serde_json::from_str(&said).unwrap_or_default();
    reply["error"]["message"]
        .some_text()
        .unwrap_or_else(|| said.trim_start_matches("Internal error: ").into())
}

fn says(error: &Value, status: u16, phrases: &[&str]) -> bool {
    let text = format!("{} {}", text_of(error), error["data"]["errorName"].text()).to_lowercase();
    let mut words = text.split(|letter: char| !letter.is_alphanumeric());
    error["code"] == status
        || words.any(|word| word == status.to_string())
        || phrases.iter().any(|phrase| text.contains(phrase))
}

pub fn is_signed_out(error: &Value) -> bool {
    error["code"] == AUTHENTICATION_REQUIRED
        || says(error, 401, &["authenticat", "autherror", "unauthorized", "api key", "api-key"])
}

/// For the error of a session that was to be loaded.
pub fn is_lost(error: &Value) -> bool {
    error["code"] == NOT_FOUND
        || error["data"]["service"] == "session"
        || says(error, 404, &["not found", "invalid session", "no previous session"])
}

impl AcpChat {
    pub(super) fn signed_out(&self) -> Error {
        if self.quirks.checked {
            return self.driver.vendor.signed_out();
        }
        let hint = self.handshake.sign_in.as_ref().map(|how| format!(" It says: {}", sentence(how)));
        ErrorCode::SignedOut.with(format!(
            "{} is not signed in, or its key was refused. Open it in a terminal and sign in there, then send your \
             message again.{}",
            self.driver.vendor.name,
            hint.unwrap_or_default()
        ))
    }

    pub(super) fn turn_error(&self, error: &Value) -> Error {
        if is_signed_out(error) {
            self.signed_out()
        } else if says(error, 429, &["quota", "rate limit", "usage limit"]) {
            self.driver.vendor.usage_limit(&text_of(error))
        } else {
            self.driver.vendor.turn_failed(&text_of(error))
        }
    }
}
