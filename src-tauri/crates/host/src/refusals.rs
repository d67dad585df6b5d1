//! Refusals of web clients, and their lines in the log. A line holds nothing that the client sent, and a flood
//! of one kind neither fills the log nor hides another kind.

use std::{
    collections::HashMap,
    net::IpAddr,
    time::{Duration, Instant},
};

use axum::{
    Json,
    http::StatusCode,
    response::{IntoResponse, Response},
};
use parking_lot::Mutex;
use reins_types::ErrorCode;

const LINES_PER_MINUTE: u32 = 5;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Refusal {
    pub status: StatusCode,
    /// Follows "Refused" in the log.
    pub what: &'static str,
    /// For the person at the other end.
    pub message: &'static str,
}

pub const FROM_AGENT: Refusal = Refusal {
    status: StatusCode::FORBIDDEN,
    what: "a process inside an agent's session",
    message: "An agent may not use this link.",
};

/// Rate-limits the log: for each kind of refusal, when the current minute began and the count since.
#[derive(Default)]
pub struct Refusals(Mutex<HashMap<&'static str, (Instant, u32)>>);

impl Refusals {
    pub fn log(&self, what: &'static str, peer: IpAddr) {
        let mut kinds = self.0.lock();
        let (since, count) = kinds.entry(what).or_insert((Instant::now(), 0));
        if since.elapsed() > Duration::from_secs(60) {
            (*since, *count) = (Instant::now(), 0);
        }
        *count = count.saturating_add(1);
        if *count < LINES_PER_MINUTE {
            tracing::warn!("Refused {what}, from {peer}");
        } else if *count == LINES_PER_MINUTE {
            tracing::warn!("Refused {what}, from {peer}. More of these within the minute are not logged");
        }
    }

    pub fn answer(&self, Refusal { status, what, message }: Refusal, peer: IpAddr) -> Response {
        self.log(what, peer);
        (status, Json(ErrorCode::Forbidden.with(message))).into_response()
    }
}
