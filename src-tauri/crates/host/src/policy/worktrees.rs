//! Keeps rules such as `Read(./config/prod.yml)` in force for an agent, or a subagent, that has moved into another
//! worktree, where the same files have other paths.

use std::path::{Path, PathBuf};

use reins_gate::{Grants, Operation};
use reins_types::{
    PermissionMode, Result,
    rules::{Decision, Verdict},
};

use super::{Policy, git_folders};
use crate::folders;

impl Policy {
    /// As [`Self::judge_off_thread`]. In another worktree, the call is also judged as if that were the workspace, which
    /// can only make the verdict stricter.
    pub async fn judge_in_checkout(
        &self,
        call: &Operation,
        cwd: &Path,
        mode: PermissionMode,
        grants: &Grants,
    ) -> Result<(Verdict, Vec<PathBuf>)> {
        let here = self.judge_off_thread(call, cwd, mode, grants).await?;
        let Some(moved) = self.moved_to(cwd) else { return Ok(here) };
        let there = moved.judge_off_thread(call, cwd, mode, grants).await?;
        Ok(if strictness(there.0.decision) > strictness(here.0.decision) { there } else { here })
    }

    /// The same policy with its workspace in the worktree that holds `cwd`, if that is another one.
    pub(super) fn moved_to(&self, cwd: &Path) -> Option<Self> {
        let workspace = counterpart(&self.workspace, cwd)?;
        Some(Self { workspace, ..self.clone() })
    }
}

/// The workspace's folder in the worktree that holds `cwd`, if that is another worktree of the same repository.
fn counterpart(workspace: &Path, cwd: &Path) -> Option<PathBuf> {
    let (own, other) = (folders::repository(workspace), folders::repository(cwd));
    let common = |top: &Path| git_folders(top).pop().unwrap_or_else(|| top.join(".git"));
    let within = workspace.strip_prefix(own).ok()?;
    (own != other && common(own) == common(other)).then(|| other.join(within))
}

const fn strictness(decision: Decision) -> u8 {
    match decision {
        Decision::Allow | Decision::Agent => 0,
        Decision::Ask => 1,
        Decision::Deny => 2,
    }
}
