//! Linux and macOS. A supervisor adopts what its program leaves behind, and ends it with signals.

pub(crate) mod ancestry;
pub mod console;
mod descendants;
pub mod files;
pub(crate) mod login;
pub(crate) mod memory;
mod open_files;
pub(crate) mod ports;
pub(crate) mod pty;
pub(crate) mod signals;
pub mod socket;
pub(crate) mod start;
pub(crate) mod supervisor;

pub use open_files::open_files;
