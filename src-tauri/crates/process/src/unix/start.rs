//! Starting a process: under a supervisor, or apart from this one and its terminal.

use std::{
    io::{self, Read},
    net::Shutdown,
    os::{
        fd::AsRawFd,
        unix::{net::UnixStream, process::CommandExt},
    },
    path::Path,
    process::{Command, Stdio},
    sync::Mutex,
    time::{Duration, Instant},
};

use rustix::{
    io::{FdFlags, fcntl_setfd},
    process::{Pid, Signal, kill_process_group},
};
use tokio::process::Child;

use super::{ancestry::parent_of, descendants, supervisor};
use crate::{Monitoring, Spec, cannot_start};

/// Well above the time that a supervisor gives its tree.
const END_TIMEOUT: Duration = Duration::from_secs(5);
const START_TIMEOUT: Duration = Duration::from_secs(10);

#[derive(Debug)]
pub(crate) struct Control {
    /// Its closing tells the supervisor to end its tree.
    socket: UnixStream,
    pub monitor: Mutex<Option<UnixStream>>,
}

impl Control {
    pub fn stop(&self) {
        // This fails only if the supervisor has already gone.
        let _ = self.socket.shutdown(Shutdown::Write);
    }

    /// A supervisor with no code to pass on exits by a signal.
    pub fn is_programs_code(_: &i32) -> bool {
        true
    }

    pub fn processes(&self, supervisor: u32) -> Vec<u32> {
        let below = Pid::from_raw(supervisor.cast_signed()).into_iter().flat_map(descendants::of);
        below.map(|pid| pid.as_raw_pid().cast_unsigned()).collect()
    }

    pub fn has_orphans(supervisor: u32, processes: &[u32]) -> bool {
        let adopted = |pid: &&u32| parent_of(pid.cast_signed()) == Some(supervisor.cast_signed());
        // One of the supervisor's children is the program.
        processes.iter().filter(adopted).count() > 1
    }
}

pub(crate) fn piped(spec: &Spec) -> io::Result<(Child, Control)> {
    supervised(spec, [Stdio::piped(), Stdio::piped(), Stdio::piped()])
}

/// Starts the supervisor, and waits to hear that it has started the program.
pub(super) fn supervised(spec: &Spec, [stdin, stdout, stderr]: [Stdio; 3]) -> io::Result<(Child, Control)> {
    spec.require_folder()?;
    let (mut control, theirs) = UnixStream::pair()?;
    let (monitor, their_monitor) = match spec.monitoring {
        Monitoring::On => Some(UnixStream::pair()?).unzip(),
        Monitoring::Off => (None, None),
    };
    let inherited = Vec::from_iter([theirs].into_iter().chain(their_monitor));
    let numbers = Vec::from_iter(inherited.iter().map(|socket| socket.as_raw_fd().to_string()));
    let mut command = Command::new(same_build(&spec.supervisor));
    command.arg0(supervisor::NAME).arg(supervisor::FLAG).arg(numbers.join(","));
    command.arg(&spec.program).args(&spec.args).current_dir(&spec.cwd).env_clear().envs(&spec.env);
    command.stdin(stdin).stdout(stdout).stderr(stderr);
    detach(&mut command);
    // SAFETY: `fcntl` is one system call, which is safe between fork and exec.
    unsafe {
        command
            .pre_exec(move || Ok(inherited.iter().try_for_each(|fd| fcntl_setfd(fd, FdFlags::empty()))?));
    }

    let child = tokio::process::Command::from(command).spawn().map_err(|error| match error.kind() {
        io::ErrorKind::NotFound => cannot_start(&spec.supervisor, &error),
        _ => cannot_start(&spec.program, &error),
    })?;
    let mut errno = [0; 4];
    control.set_read_timeout(Some(START_TIMEOUT))?;
    control.read_exact(&mut errno).map_err(|error| cannot_start(&spec.supervisor, &error))?;
    match i32::from_be_bytes(errno) {
        0 => Ok((child, Control { socket: control, monitor: Mutex::new(monitor) })),
        errno => Err(cannot_start(&spec.program, &io::Error::from_raw_os_error(errno))),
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

/// Makes the child outlive its parent and its parent's terminal. The caller still chooses its stdio.
pub fn detach(command: &mut Command) {
    // SAFETY: `setsid` is one system call, which is safe between fork and exec.
    unsafe { command.pre_exec(|| Ok(rustix::process::setsid().map(drop)?)) };
}

/// Ends a child that was detached, with what it has started.
pub fn end_detached(child: &Child) {
    if let Some(group) = child.id().and_then(|id| Pid::from_raw(id.cast_signed())) {
        let _ = kill_process_group(group, Signal::TERM);
    }
}

/// Keeps Ctrl-C and a hang-up from a child that shares its parent's terminal, for the parent to handle.
pub fn ignore_interrupts(command: &mut Command) {
    // SAFETY: `signal` is safe between fork and exec.
    unsafe {
        command.pre_exec(|| {
            libc::signal(libc::SIGINT, libc::SIG_IGN);
            libc::signal(libc::SIGHUP, libc::SIG_IGN);
            Ok(())
        });
    }
}

/// Has the child killed if the thread that starts it dies. Only Linux offers this.
#[cfg_attr(not(target_os = "linux"), allow(unused_variables))]
pub(super) fn die_with_parent(command: &mut Command) {
    // SAFETY: `prctl` is one system call, which is safe between fork and exec.
    #[cfg(target_os = "linux")]
    unsafe {
        command.pre_exec(|| Ok(rustix::process::set_parent_process_death_signal(Some(Signal::KILL))?));
    }
}
