//! Finds a profile's host, starts it on demand, and talks to it over the local socket.

mod client;
mod once;
mod profile;
pub mod socket;
mod start;

pub use client::{Client, Incoming, Update};
pub use once::call_once;
pub use profile::Profile;
pub use start::{HOST_ARGUMENT, READY_LINE};
