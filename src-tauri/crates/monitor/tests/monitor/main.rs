//! The monitor on real programs, under a stand-in agent and a stand-in host.
#![cfg(target_os = "linux")]
#![allow(clippy::unwrap_used, reason = "helpers outside #[test] functions are tests too")]

mod approvals;
mod modes;
mod rules;
mod secrets;
mod system;
mod world;
