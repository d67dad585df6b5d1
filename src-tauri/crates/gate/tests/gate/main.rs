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
mod git_aliases;
mod limits;
mod mutation;
mod one_project;
mod package_scripts;
mod proposals;
#[cfg(target_os = "linux")]
mod real_bash;
mod searches;
mod shell_aliases;
mod stash;
mod world;
