//! The state machine, fed as a chat or a terminal would feed it.

#![expect(clippy::unwrap_used, clippy::expect_used, reason = "helpers of tests")]

mod account;
mod approvals;
mod kept_mode;
mod lookalikes;
mod modes;
mod monitor;
mod properties;
mod support;
mod timed;
