//! The gate's behaviour through its public interface, on real folders.
#![cfg(unix)]
#![allow(clippy::unwrap_used, reason = "helpers outside #[test] functions are tests too")]

mod allow;
mod calls;
mod chain;
mod deny;
mod files;
mod folders;
mod generate;
mod limits;
mod mutation;
mod proposals;
#[cfg(target_os = "linux")]
mod real_bash;
mod searches;
mod stash;
mod world;
