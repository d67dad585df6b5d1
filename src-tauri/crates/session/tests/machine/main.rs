//! The state machine, fed as a chat or a terminal would feed it.

#![expect(clippy::unwrap_used, reason = "helpers of tests")]

mod approvals;
mod modes;
mod properties;
mod support;
mod timed;
