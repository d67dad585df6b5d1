//! The host: the one process per profile that owns agents, terminals, settings and the database.
//!
//! Clients reach it through [`connection`], over the local socket or the [`web`] port. A call goes through
//! [`dispatch`] to its handler in [`commands`], and from there to a [`chat`], a [`terminal`] or one of the
//! [`services`]. It runs on one thread and never polls.

mod activity;
mod callers;
mod chat;
mod commands;
mod connection;
mod detection;
mod devices;
mod dispatch;
mod environment;
mod feed;
mod files;
mod folders;
mod gate;
mod hook_shell;
mod host;
mod launcher;
mod links;
mod orca;
mod push;
mod repeats;
mod revisions;
mod search;
mod secrets;
mod services;
mod sessions;
mod settings;
mod tasks;
mod terminal;
mod transcript;
mod trust;
mod web;
mod workers;

use reins_store as db;

pub use chat::progress::CUT_SHORT;
pub use commands::EXAMINE_ARGUMENT;
pub use detection::version_in;
pub use host::{Options, Started, start};
pub use launcher::{HOOK_ARGUMENT, MCP_ARGUMENT, SESSION_VARIABLE};
pub use reins_agents::hooks::{command as hook_command, wiring::PATIENCE as HOOK_PATIENCE};
