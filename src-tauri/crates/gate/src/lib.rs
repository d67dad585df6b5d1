//! The policy that every tool call of an agent passes: rules, guards and session grants.
//!
//! [`judge`] is a pure function of its arguments. It sees the disk only through [`Files`], and whatever it
//! cannot read, or is past its [`limits`], ends in asking.

mod agents;
mod analysis;
mod call;
mod context;
mod files;
mod git_config;
mod glob;
mod grants;
mod guards;
mod judge;
pub mod limits;
mod operation;
mod paths;
mod propose;
mod read_only;
mod repository;
mod rules;
mod ruling;
mod search;
mod shell;

pub use agents::{ENVIRONMENT_FILES, KnownAgents, PatchProgram};
pub use call::{CallKind, Digest, ToolCall};
pub use context::Context;
pub use files::{Disk, Entry, Files};
pub use grants::Grants;
pub use guards::{secret_marks, secrets_at_home};
pub use judge::{is_mention, judge};
pub use operation::Operation;
pub use propose::propose_rules;
pub use read_only::read_only_rules;
pub use rules::{BadRule, Rules, stem};
pub use ruling::{Allowed, Ruling, denial};
pub use search::Search;
