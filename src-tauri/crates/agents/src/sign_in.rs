//! Asking an agent's own program whether it is signed in. No model is called, and Reins reads no credential.

use reins_types::app::SignIn;
use serde_json::{Value, json};

use crate::acp::errors::{AUTHENTICATION_REQUIRED, NOT_FOUND};

pub struct SignInCheck {
    /// The words that follow the agent's command.
    pub arguments: &'static [&'static str],
    pub variables: &'static [(&'static str, &'static str)],
    pub exchange: Exchange,
}

pub enum Exchange {
    /// The program ends by itself, and this reads all that it printed.
    Report(fn(&str) -> SignIn),
    /// The program is given these lines. `read` has no answer until the message that settles it.
    Protocol { input: String, read: fn(&Value) -> Option<SignIn> },
}

/// The id of the request whose reply is the answer.
pub(crate) const QUESTION: &str = "sign-in";

impl SignInCheck {
    pub(crate) fn report(arguments: &'static [&'static str], read: fn(&str) -> SignIn) -> Self {
        Self { arguments, variables: &[], exchange: Exchange::Report(read) }
    }

    /// Both Codex's protocol and the Agent Client Protocol start with `initialize`.
    pub(crate) fn protocol(
        arguments: &'static [&'static str],
        method: &str,
        params: Value,
        read: fn(&Value) -> Option<SignIn>,
    ) -> Self {
        let client = json!({ "name": "reins", "version": env!("CARGO_PKG_VERSION") });
        let hello = json!({ "protocolVersion": 1, "clientCapabilities": {}, "clientInfo": client });
        let requests =
            [("hello", "initialize", hello), (QUESTION, method, params)].map(|(id, method, params)| {
                format!("{}\n", json!({ "jsonrpc": "2.0", "id": id, "method": method, "params": params }))
            });
        Self { arguments, variables: &[], exchange: Exchange::Protocol { input: requests.concat(), read } }
    }

    /// An agent that is signed out refuses `session/new`. Some refuse `session/load` too, before they look for the
    /// session, which is quicker and makes none.
    pub(crate) fn acp(arguments: &'static [&'static str], method: &str, folder: &str) -> Self {
        let params =
            json!({ "cwd": folder, "mcpServers": [], "sessionId": uuid::Uuid::new_v4().to_string() });
        Self::protocol(arguments, method, params, |message| {
            (message["id"] == QUESTION).then(|| match message["error"]["code"].as_i64() {
                None | Some(NOT_FOUND) => SignIn::SignedIn,
                Some(AUTHENTICATION_REQUIRED) => SignIn::SignedOut,
                Some(_) => SignIn::Unknown,
            })
        })
    }
}
