//! Discarding, committing, merging, pushing and checkpoints, on real repositories with no configuration but their own.

#![cfg(unix)]
#![allow(clippy::unwrap_used)]

mod base;
mod checkpoints;
mod commit;
mod comparison;
mod conflicts;
mod discard;
mod merge;
mod push;
mod remote;

use std::{collections::BTreeMap, fs, path::PathBuf, process::Command, sync::Arc};

use reins_git::Git;
use tempfile::TempDir;

/// A checkout `project` on `main`, and beside it a worktree `task` on a branch of that name.
struct Repository {
    root: TempDir,
    variables: BTreeMap<String, String>,
}

impl Repository {
    /// `files` is a script that writes those of the first commit.
    fn new(files: &str) -> Self {
        let root = tempfile::tempdir().unwrap();
        let variables = [
            ("PATH", std::env::var("PATH").unwrap()),
            ("HOME", root.path().display().to_string()),
            ("GIT_CONFIG_NOSYSTEM", "1".to_owned()),
        ];
        let repository =
            Self { variables: variables.map(|(name, value)| (name.to_owned(), value)).into(), root };
        repository.sh(".", "git config --global user.name T; git config --global user.email t@example.com");
        repository.sh(".", "git init -b main project");
        repository.commit("project", files);
        repository.sh("project", "git worktree add -b task ../task");
        repository
    }

    /// With a bare `remote` as its origin, and a colleague's clone of that, `other`.
    fn with_origin(files: &str) -> Self {
        let repository = Self::new(files);
        repository.sh(".", "git init --bare -b main remote");
        repository.sh(
            "project",
            "git remote add origin \"$HOME/remote\"; git push -u origin main; git clone ../remote ../other",
        );
        repository
    }

    /// The colleague commits and pushes, and the project fetches.
    fn push_from_other(&self, script: &str) {
        self.commit("other", script);
        self.sh("other", "git push origin HEAD; git -C ../project fetch");
    }

    fn path(&self, path: &str) -> PathBuf {
        self.root.path().join(path)
    }

    fn git(&self, checkout: &str) -> Git {
        Git::new(self.path(checkout), Arc::new(self.variables.clone()))
    }

    fn sh(&self, folder: &str, script: &str) -> String {
        let mut command = Command::new("sh");
        command.args(["-ec", script]).current_dir(self.path(folder)).env_clear().envs(&self.variables);
        let output = command.output().unwrap();
        assert!(output.status.success(), "{script}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8_lossy(&output.stdout).trim_end().to_owned()
    }

    fn commit(&self, checkout: &str, script: &str) {
        self.sh(checkout, &format!("{script}; git add --all; git commit --message Change"));
    }

    fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    /// Its commit, index, folders and files.
    fn state(&self, checkout: &str) -> String {
        let files = "find . -name .git -prune -o -type f -exec cksum {} + -o -print | sort";
        self.sh(checkout, &format!("git rev-parse HEAD; git ls-files --stage; {files}"))
    }

    /// Commits a change on each side, and merges `main` into the task.
    async fn conflict(&self, on_main: &str, on_task: &str) -> Vec<String> {
        self.commit("project", on_main);
        self.commit("task", on_task);
        self.git("task").update_from("main", "main").await.unwrap()
    }
}
