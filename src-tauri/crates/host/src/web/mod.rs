//! The web UI and its socket: on loopback for the [`link`] that `reins serve` prints, and on a port of its own
//! for [`paired`] devices. Neither port takes the other's tokens.

mod assets;
mod certificate;
mod device_listener;
mod device_port;
mod link;
mod listener;
mod paired;
mod socket;

use axum::http::{HeaderMap, header, uri::Authority};
pub use certificate::cryptography;
pub use device_port::DevicePort;
pub use link::WebLinks;
use listener::{Listener, Site};
pub use socket::{NewClient, Sockets};

fn named_host(headers: &HeaderMap) -> Option<Authority> {
    headers.get(header::HOST)?.to_str().ok()?.parse().ok()
}

pub fn is_loopback(host: &str) -> bool {
    matches!(host, "127.0.0.1" | "localhost" | "[::1]")
}

/// Only pages send an Origin, and every page sends one for a socket or a POST.
fn comes_from(headers: &HeaderMap, origin: &str) -> bool {
    headers.get(header::ORIGIN).is_none_or(|sent| sent.as_bytes().eq_ignore_ascii_case(origin.as_bytes()))
}
