//! Launch composition: from settings and a request to the exact program, arguments and mode.

mod types;

pub use types::*;
