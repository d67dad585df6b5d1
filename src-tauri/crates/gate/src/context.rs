//! Where and how a call is made.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use reins_types::PermissionMode;

use crate::{Files, KnownAgents};

/// Paths are absolute, and may pass through links.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub mode: PermissionMode,
    /// The folder that the call runs in: the `cwd` of the hook's input.
    pub cwd: &'a Path,
    /// The session's project folder or worktree, where relative patterns start.
    pub workspace: &'a Path,
    pub home: &'a Path,
    /// Reins' own settings and data: files or folders.
    pub own: &'a [PathBuf],
    /// The folders within `own` that agents work in, such as the one for worktrees.
    pub exempt: &'a [PathBuf],
    /// A linked worktree's git folder and common folder.
    pub git_folders: &'a [PathBuf],
    /// Other folders that are an agent's own, as an account's is, each with the name that it would have at home.
    pub agent_folders: &'a [(PathBuf, String)],
    /// The agent's environment.
    pub variables: &'a BTreeMap<String, String>,
    /// The aliases of the shell that reads a command, by name. A program that has already started has none.
    pub aliases: &'a BTreeMap<String, String>,
    pub agents: &'a KnownAgents,
    pub files: &'a dyn Files,
    /// Each file will be judged as it is opened, so a search of a folder can start unasked.
    pub is_monitored: bool,
}
