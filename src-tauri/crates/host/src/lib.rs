//! The host: the one process per profile that owns agents, terminals, settings and the database.
//!
//! Clients reach it through [`connection`], over the local socket or a [`web`] port. A call goes through [`dispatch`]
//! to its handler in [`commands`], and from there to the parts that [`host`] puts together. Modules import in one
//! direction, which tests/layers.rs checks. It runs on one thread and never polls.

mod activity;
mod callers;
mod chat;
mod checkout;
mod checkpoints;
mod clock;
mod commands;
mod connection;
mod decision_log;
mod detection;
mod devices;
mod dispatch;
mod environment;
mod feed;
mod file_index;
mod files;
mod folders;
mod gate;
mod host;
mod idempotent_calls;
mod ids;
mod launcher;
mod masking;
mod orca;
mod page_connections;
mod policy;
mod project_file;
mod projects;
mod push;
mod records;
mod refusals;
mod revisions;
mod rule_files;
mod search;
mod secrets;
mod server;
mod sessions;
mod settings;
mod sign_in;
mod ssh_agent;
mod streams;
mod tasks;
mod terminal;
mod timeline;
mod transcript;
mod trust;
mod web;
mod workers;
mod workspace;
mod worktrees;

pub use chat::progress::CUT_SHORT;
pub use commands::EXAMINE_ARGUMENT;
pub use detection::version_in;
pub use host::Options;
pub use launcher::{HOOK_ARGUMENT, MCP_ARGUMENT, SESSION_VARIABLE};
pub use reins_agents::hooks::{command as hook_command, wiring::PATIENCE as HOOK_PATIENCE};
pub use server::{Started, start};
