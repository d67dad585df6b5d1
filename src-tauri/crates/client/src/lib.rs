//! Finds a profile's host, starts it on demand, and talks to it over the local socket or through ssh.

mod client;
mod lock;
mod once;
mod profile;
pub mod ssh;
mod start;
pub mod versions;

pub use client::{Client, Incoming, Update, codec};
pub use lock::claim;
pub use once::call_once;
pub use profile::Profile;
pub use start::{HOST_ARGUMENT, QUIET_WEBKIT, READY_LINE};
