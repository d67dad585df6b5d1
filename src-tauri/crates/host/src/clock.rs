//! The time is passed in, so that a test can set it.

use reins_types::session::Timestamp;

pub type Clock = fn() -> Timestamp;
