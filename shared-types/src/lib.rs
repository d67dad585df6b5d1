//! Everything that the host, its clients and the page must agree on: wire types, the command table,
//! the permission modes and the syntax of rules. Nothing here does I/O, so all of it also runs as wasm.

pub mod agent;
pub mod app;
pub mod chat;
pub mod commands;
pub mod comparison;
pub mod device;
pub mod doctor;
pub mod editor;
mod error;
pub mod import;
pub mod inbox;
pub mod launch;
pub mod log;
mod mode;
pub mod monitor;
pub mod past;
pub mod pull_request;
pub mod review;
pub mod rewind;
pub mod rules;
pub mod search;
pub mod session;
pub mod settings;
pub mod task;
pub mod terminal;
pub mod text;
mod tolerant;
pub mod trust;
pub mod turn;
#[cfg(test)]
mod typescript;
pub mod usage;
pub mod wire;
pub mod worker;
pub mod workspace;

pub use error::{Error, ErrorCode, Result};
pub use mode::{LaunchMode, ModeSource, PermissionMode};
