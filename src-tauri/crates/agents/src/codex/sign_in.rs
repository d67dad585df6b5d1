//! How Codex is asked whether it is signed in.

use reins_types::app::SignIn;
use serde_json::json;

use crate::sign_in::{QUESTION, SignInCheck};

/// `codex login status` would call it signed out under a provider that needs no sign-in.
pub fn check() -> SignInCheck {
    SignInCheck::protocol(&["app-server"], "account/read", json!({}), |message| {
        let result = &message["result"];
        (message["id"] == QUESTION).then(|| match result["requiresOpenaiAuth"].as_bool() {
            Some(true) if result["account"].is_null() => SignIn::SignedOut,
            Some(_) => SignIn::SignedIn,
            None => SignIn::Unknown,
        })
    })
}
