//! Running git in one folder, with no terminal, editor or password dialog to wait on.

use std::{
    collections::BTreeMap,
    ffi::OsStr,
    io::{self, Read, Seek, SeekFrom, Write},
    path::{Path, PathBuf},
    process::{Command, Output, Stdio},
    sync::Arc,
    time::Duration,
};

use reins_types::{Error, ErrorCode, Result};
use tokio::io::AsyncReadExt;

use crate::paths::on_disk;

/// How long hooks and an upload may take.
const TIME_LIMIT: Duration = Duration::from_secs(30 * 60);
const MAX_SAID: u64 = 16 << 10;

/// Each would lead git to another repository, read paths another way, or open a dialog.
const UNSET: [&str; 12] = [
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_COMMON_DIR",
    "GIT_INDEX_FILE",
    "GIT_OBJECT_DIRECTORY",
    "GIT_NAMESPACE",
    "GIT_LITERAL_PATHSPECS",
    "GIT_GLOB_PATHSPECS",
    "GIT_NOGLOB_PATHSPECS",
    "GIT_ICASE_PATHSPECS",
    "GIT_DIFF_OPTS",
    "SSH_ASKPASS",
];
const SET: [(&str, &str); 6] = [
    ("GIT_TERMINAL_PROMPT", "0"),
    ("GIT_ASKPASS", ""),
    ("SSH_ASKPASS_REQUIRE", "never"),
    ("GCM_INTERACTIVE", "never"),
    ("GIT_EDITOR", "true"),
    ("GIT_OPTIONAL_LOCKS", "0"),
];

#[derive(Clone)]
pub struct Git {
    pub(crate) folder: PathBuf,
    pub(crate) runs_hooks: bool,
    pub(crate) variables: Arc<BTreeMap<String, String>>,
}

/// One call of git.
pub(crate) struct Invocation(Command);

impl Git {
    /// Most calls want `folder` to be the top of a checkout. `variables` is the whole environment.
    pub fn new(folder: impl Into<PathBuf>, variables: Arc<BTreeMap<String, String>>) -> Self {
        Self { folder: folder.into(), runs_hooks: true, variables }
    }

    pub fn at(&self, folder: impl Into<PathBuf>) -> Self {
        Self { folder: folder.into(), ..self.clone() }
    }

    pub fn with_variables(self, variables: BTreeMap<String, String>) -> Self {
        Self { variables: Arc::new(variables), ..self }
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub(crate) fn call<'a>(&self, words: impl IntoIterator<Item = &'a str>) -> Invocation {
        let mut command = Command::new("git");
        let kept = self.variables.iter().filter(|(name, _)| !UNSET.contains(&name.as_str()));
        // Even `git status` runs the fsmonitor program, which an agent could name in a repository that it made in
        // the checkout.
        command.args(["-c", "core.fsmonitor=false"]);
        if !self.runs_hooks {
            command.args(["-c", "core.hooksPath=/dev/null"]);
        }
        command.args(words).current_dir(&self.folder).env_clear().envs(kept).envs(SET);
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        // Without a controlling terminal, ssh and gpg have nowhere to ask.
        reins_process::detach(&mut command);
        Invocation(command)
    }
}

impl Invocation {
    pub fn arg(mut self, word: impl AsRef<OsStr>) -> Self {
        self.0.arg(word);
        self
    }

    /// Limits the call to paths, which are never read as patterns.
    pub fn paths<'a>(self, paths: impl IntoIterator<Item = &'a str>) -> Self {
        paths.into_iter().fold(self.arg("--"), |call, path| call.arg(on_disk(&format!(":(literal){path}"))))
    }

    /// Has it work on an index of our own, and not the checkout's.
    pub fn index(mut self, file: &Path) -> Self {
        self.0.env("GIT_INDEX_FILE", file);
        self
    }

    pub fn input(mut self, bytes: &[u8]) -> Result<Self> {
        let mut file = temporary_file()?;
        file.write_all(bytes).and_then(|()| file.rewind()).map_err(cannot_run)?;
        self.0.stdin(file);
        Ok(self)
    }

    /// The system reports a missing folder just as it does a missing program.
    fn command(self) -> Result<tokio::process::Command> {
        match self.0.get_current_dir().filter(|folder| !folder.is_dir()) {
            Some(folder) => {
                Err(ErrorCode::FolderGone.with(format!("The folder {} does not exist.", folder.display())))
            }
            None => Ok(self.0.into()),
        }
    }

    pub async fn output(self) -> Result<Output> {
        self.command()?.output().await.map_err(cannot_run)
    }

    pub async fn bytes(self) -> Result<Vec<u8>> {
        let Output { status, stdout, stderr } = self.output().await?;
        if status.success() { Ok(stdout) } else { Err(failed(&stderr)) }
    }

    pub async fn text(self) -> Result<String> {
        Ok(text(&self.bytes().await?))
    }

    /// For questions that git answers "no" to with code 1.
    pub async fn maybe(self) -> Result<Option<String>> {
        let Output { status, stdout, stderr } = self.output().await?;
        match status.code() {
            Some(0) => Ok(Some(text(&stdout))),
            Some(1) => Ok(None),
            _ => Err(failed(&stderr)),
        }
    }

    /// A diff, or `None` past the limit.
    pub async fn capped(self, limit: u64) -> Result<Option<Vec<u8>>> {
        let mut child = self.command()?.kill_on_drop(true).spawn().map_err(cannot_run)?;
        let mut written = Vec::new();
        if let Some(stdout) = child.stdout.take() {
            stdout.take(limit + 1).read_to_end(&mut written).await.map_err(cannot_run)?;
        }
        if written.len() as u64 > limit {
            return Ok(None);
        }
        let Output { status, stderr, .. } = child.wait_with_output().await.map_err(cannot_run)?;
        if status.success() || !written.is_empty() { Ok(Some(written)) } else { Err(failed(&stderr)) }
    }

    /// For calls that run hooks or use the network. The error is `failure`, followed by the output of git and its
    /// hooks.
    pub async fn run_with_hooks(self, failure: &str) -> Result<()> {
        self.run_with_hooks_and_read(failure).await.map(drop)
    }

    /// As [`Self::run_with_hooks`], and returns the end of standard output and standard error.
    pub async fn run_with_hooks_and_read(self, failure: &str) -> Result<String> {
        self.run_within(TIME_LIMIT, failure).await
    }

    /// As [`Self::run_with_hooks_and_read`], with a time limit of its own.
    pub async fn run_within(mut self, limit: Duration, failure: &str) -> Result<String> {
        // A pipe would stay open for as long as anything that a hook left running.
        let mut log = temporary_file()?;
        self.0.stdout(log.try_clone().map_err(cannot_run)?).stderr(log.try_clone().map_err(cannot_run)?);
        let mut child = self.command()?.spawn().map_err(cannot_run)?;
        let waited = tokio::time::timeout(limit, child.wait()).await;
        let succeeded = matches!(waited, Ok(Ok(status)) if status.success());
        let late = match (waited, limit.as_secs()) {
            (Ok(_), _) => String::new(),
            (Err(_), seconds) => {
                reins_process::end_detached(&child);
                match seconds {
                    ..120 => format!(" There was no answer within {seconds} seconds."),
                    _ => format!(" It was stopped after {} minutes.", seconds / 60),
                }
            }
        };
        let mut said = Vec::new();
        let length = log.seek(SeekFrom::End(0)).map_err(cannot_run)?;
        log.seek(SeekFrom::Start(length.saturating_sub(MAX_SAID))).map_err(cannot_run)?;
        log.take(MAX_SAID).read_to_end(&mut said).map_err(cannot_run)?;
        if succeeded {
            return Ok(text(&said));
        }
        Err(ErrorCode::GitFailed.with(format!("{failure}{late}\n{}", text(&said)).trim_end()))
    }
}

pub(crate) fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).trim_end_matches('\n').to_owned()
}

/// The records of output that was asked for with `-z`.
pub(crate) fn records(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    bytes.split(|byte| *byte == 0).filter(|record| !record.is_empty())
}

pub(crate) fn failed(stderr: &[u8]) -> Error {
    ErrorCode::GitFailed.with(format!("Git failed.\n{}", text(stderr)))
}

fn temporary_file() -> Result<std::fs::File> {
    tempfile::tempfile().map_err(|error| {
        ErrorCode::System.with(format!(
            "Cannot make a temporary file in {}: {}. Create that folder, or correct TMPDIR and restart Reins.",
            std::env::temp_dir().display(),
            error.kind()
        ))
    })
}

fn cannot_run(error: io::Error) -> Error {
    ErrorCode::System.with(match error.kind() {
        io::ErrorKind::NotFound => {
            "Cannot run git. Install it, so that it is on your login shell's PATH.".into()
        }
        _ => format!("Cannot run git: {error}."),
    })
}

/// For work on the disk that may take a while.
pub async fn off_thread<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Result<T> {
    reins_process::spawn_blocking(work).await.map_err(|error| ErrorCode::System.with(error.to_string()))
}
