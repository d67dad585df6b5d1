//! How Claude Code is asked whether it is signed in.

use reins_types::app::SignIn;
use serde_json::Value;

use crate::sign_in::SignInCheck;

pub fn check() -> SignInCheck {
    SignInCheck::report(&["auth", "status", "--json"], |printed| {
        let mut values = printed.match_indices('{').filter_map(|(at, _)| {
            serde_json::Deserializer::from_str(&printed[at..]).into_iter::<Value>().next()?.ok()
        });
        match values.find_map(|status| status["loggedIn"].as_bool()) {
            Some(true) => SignIn::SignedIn,
            Some(false) => SignIn::SignedOut,
            None => SignIn::Unknown,
        }
    })
}
