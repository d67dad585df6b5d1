//! The host's handle on a supervised program and on everything that it starts.

use std::{
    io::{self, Read},
    net::Shutdown,
    os::{
        fd::AsRawFd,
        unix::{net::UnixStream, process::CommandExt},
    },
    path::Path,
    process::{Command, Stdio},
    sync::Arc,
    time::{Duration, Instant},
};

use rustix::{
    io::{FdFlags, fcntl_setfd},
    process::Pid,
};
use tokio::{process::Child, sync::watch};

use crate::{Spec, descendants, supervisor};

/// Well above the time that a supervisor gives its tree.
const END_TIMEOUT: Duration = Duration::from_secs(5);
const START_TIMEOUT: Duration = Duration::from_secs(10);

/// Dropping the last clone stops the tree.
#[derive(Debug, Clone)]
pub struct Tree {
    pid: u32,
    /// The supervisor stops the tree when this closes, as it also does when the host is killed.
    control: Arc<UnixStream>,
    ended: watch::Receiver<Option<Option<i32>>>,
}

impl Tree {
    pub(crate) fn watch(mut supervisor: Child, control: UnixStream) -> Self {
        let pid = supervisor.id().unwrap_or_default();
        let (report, ended) = watch::channel(None);
        tokio::spawn(async move {
            let code = supervisor.wait().await.ok().and_then(|status| status.code());
            report.send_replace(Some(code));
        });
        Self { pid, control: Arc::new(control), ended }
    }

    /// The supervisor's id. On Linux it stays an ancestor of every process in the tree, daemons included.
    pub fn pid(&self) -> u32 {
        self.pid
    }

    /// The ids of the program and of all that it has started, parents first.
    pub fn processes(&self) -> Vec<u32> {
        // The id of a supervisor that has ended may be another process's by now.
        let root = Pid::from_raw(self.pid as i32).filter(|_| self.ended.borrow().is_none());
        root.into_iter().flat_map(descendants::of).map(|pid| pid.as_raw_pid() as u32).collect()
    }

    /// Whether a process has outlived the one that started it, as a daemon does. Only Linux shows these.
    pub fn has_orphans(&self) -> bool {
        let adopted =
            |pid: &u32| crate::ancestry::parent_of(pid.cast_signed()) == Some(self.pid.cast_signed());
        // One of the supervisor's children is the program.
        self.processes().into_iter().filter(adopted).count() > 1
    }

    /// The bytes that the program and all it has started use. `None` once they have ended.
    pub fn memory(&self) -> Option<u64> {
        self.processes().into_iter().filter_map(crate::memory::of).reduce(|sum, bytes| sum + bytes)
    }

    /// Resolves once the whole tree is gone, with the program's code: none if it was stopped or died of a
    /// signal. Cancel-safe.
    pub async fn exited(&self) -> Option<i32> {
        self.ended.clone().wait_for(Option::is_some).await.ok().and_then(|code| code.flatten())
    }

    /// Asks every process to end, kills those that do not, and returns once none is left.
    pub async fn stop(&self) {
        // This fails only if the supervisor has already gone.
        let _ = self.control.shutdown(Shutdown::Write);
        self.exited().await;
    }
}

/// Waits until the supervisor of this id, whose own host has died, has ended its tree.
pub async fn outlast(supervisor: u32) {
    // It is not our child, so there is no exit to be told of. Its id may also have gone to another process.
    let is_there = || match std::fs::read(format!("/proc/{supervisor}/cmdline")) {
        Ok(words) => words.starts_with(supervisor::NAME.as_bytes()),
        Err(_) if cfg!(target_os = "linux") => false,
        Err(_) => Pid::from_raw(supervisor.cast_signed())
            .is_some_and(|pid| rustix::process::test_kill_process(pid).is_ok()),
    };
    let deadline = Instant::now() + END_TIMEOUT;
    while is_there() && Instant::now() < deadline {
        tokio::time::sleep(Duration::from_millis(5)).await;
    }
}

/// Starts the supervisor, and waits to hear that it has started the program.
pub(crate) fn start(spec: &Spec, [stdin, stdout, stderr]: [Stdio; 3]) -> io::Result<(Child, UnixStream)> {
    if !spec.cwd.is_dir() {
        let message = format!("The folder {} no longer exists.", spec.cwd.display());
        return Err(io::Error::new(io::ErrorKind::NotFound, message));
    }
    let (mut control, theirs) = UnixStream::pair()?;
    let mut command = Command::new(same_build(&spec.supervisor));
    command.arg0(supervisor::NAME).arg(supervisor::FLAG).arg(theirs.as_raw_fd().to_string());
    command.arg(&spec.program).args(&spec.args).current_dir(&spec.cwd).env_clear().envs(&spec.env);
    command.stdin(stdin).stdout(stdout).stderr(stderr);
    crate::detach(&mut command);
    // SAFETY: `fcntl` is one system call, which is safe between fork and exec.
    unsafe { command.pre_exec(move || Ok(fcntl_setfd(&theirs, FdFlags::empty())?)) };

    let failed = |path: &Path, error: io::Error| {
        io::Error::new(error.kind(), format!("Could not start {}: {error}.", path.display()))
    };
    let child = tokio::process::Command::from(command).spawn().map_err(|error| match error.kind() {
        io::ErrorKind::NotFound => failed(&spec.supervisor, error),
        _ => failed(&spec.program, error),
    })?;
    let mut errno = [0; 4];
    control.set_read_timeout(Some(START_TIMEOUT))?;
    control.read_exact(&mut errno).map_err(|error| failed(&spec.supervisor, error))?;
    match i32::from_be_bytes(errno) {
        0 => Ok((child, control)),
        errno => Err(failed(&spec.program, io::Error::from_raw_os_error(errno))),
    }
}

/// An upgrade can replace or remove the running executable's file, but Linux can still run the original.
fn same_build(supervisor: &Path) -> &Path {
    let running = Path::new("/proc/self/exe");
    let is_running = running.read_link().is_ok_and(|path| {
        path == supervisor
            || path.to_str().and_then(|path| path.strip_suffix(" (deleted)")) == supervisor.to_str()
    });
    if is_running { running } else { supervisor }
}
