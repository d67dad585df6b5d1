//! The process that stands between the host and one program, and exits only when no descendant is left.
//!
//! It keeps out of the program's session and terminal, so job control and Ctrl-C never meet it. Over the
//! control socket it sends one number, the error of starting the program or zero, and then waits for that
//! socket to close. It exits with the program's code, or by a signal if there is none.

use std::{
    env,
    ffi::OsString,
    fs::File,
    io::{self, IsTerminal, Read, Write},
    os::{
        fd::FromRawFd,
        unix::{net::UnixStream, process::CommandExt},
    },
    process::{self, Command},
    time::{Duration, Instant},
};

use rustix::{
    event::{PollFd, PollFlags, Timespec, poll},
    io::{Errno, FdFlags, fcntl_setfd},
    process::{Pid, Signal, WaitOptions, getpid, kill_process, kill_process_group, wait},
    stdio,
};
use signal_hook::{consts::signal::*, low_level::pipe};

use super::{descendants, start::die_with_parent};

pub(crate) const FLAG: &str = "--supervise";
pub(crate) const NAME: &str = "reins-session";

const HANGUP_GRACE: Duration = Duration::from_millis(500);
const TERMINATE_GRACE: Duration = Duration::from_millis(1500);
const KILL_ROUND: Duration = Duration::from_millis(50);
/// What outlasts these belongs to another user, or is stuck in the kernel.
const KILL_ROUNDS: usize = 100;

/// Watches a program from within its supervisor.
pub trait Monitor {
    /// Starts the program, and returns its id. `host` is the other end of [`crate::Tree::take_monitor_socket`].
    fn start(&mut self, program: Command, host: UnixStream) -> io::Result<u32>;
    /// The supervisor has collected this child, which may be one that the monitor started.
    fn reaped(&self, pid: u32, wait_status: i32);
}

/// Call this first in `main`. If this process was started as a supervisor, it does that job and never returns.
pub fn supervise_if_asked() {
    supervise_with(None);
}

/// The same, in an executable that has a monitor for the programs whose [`crate::Spec`] asks for one.
pub fn supervise_with(monitor: Option<Box<dyn Monitor>>) {
    let mut args = env::args_os().skip(1);
    if args.next().is_none_or(|flag| flag != FLAG) {
        return;
    }
    let numbers = args.next().and_then(|numbers| numbers.into_string().ok()).unwrap_or_default();
    let fds = numbers.split(',').map_while(|fd| fd.parse().ok().filter(|fd| *fd > 2));
    // SAFETY: the host left these descriptors open for us, and nothing else in this process knows of them.
    let mut sockets = fds.map(|fd| unsafe { UnixStream::from_raw_fd(fd) });
    let (Some(mut control), Some(program)) = (sockets.next(), args.next()) else { process::exit(2) };

    let started = Supervisor::start(&control, monitor.zip(sockets.next()), program, args);
    let errno = started.as_ref().err().map_or(0, |error| error.raw_os_error().unwrap_or(libc::EINVAL));
    // If the host has died meanwhile, `run` finds the socket closed.
    let _ = control.write_all(&errno.to_be_bytes());
    match started.map(|supervisor| supervisor.run(&control)) {
        Ok(Some(code)) => process::exit(code),
        Ok(None) => drop(kill_process(getpid(), Signal::KILL)),
        Err(_) => {}
    }
    process::exit(127)
}

struct Supervisor {
    program: Pid,
    on_terminal: bool,
    /// Set once the program has ended.
    code: Option<Option<i32>>,
    child_ended: UnixStream,
    told_to_stop: UnixStream,
    monitor: Option<Box<dyn Monitor>>,
}

impl Supervisor {
    fn start(
        control: &UnixStream,
        monitor: Option<(Box<dyn Monitor>, UnixStream)>,
        program: OsString,
        args: impl Iterator<Item = OsString>,
    ) -> io::Result<Self> {
        fcntl_setfd(control, FdFlags::CLOEXEC)?;
        #[cfg(target_os = "linux")]
        {
            rustix::process::set_child_subreaper(Some(getpid()))?;
            rustix::thread::set_name(&std::ffi::CString::new(NAME)?)?;
        }
        let child_ended = signals(&[SIGCHLD])?;
        let told_to_stop = signals(&[SIGTERM, SIGINT, SIGHUP])?;
        let null = File::options().read(true).write(true).open("/dev/null")?;
        let on_terminal = io::stdin().is_terminal();

        let mut command = Command::new(program);
        command.args(args);
        crate::detach(&mut command);
        die_with_parent(&mut command);
        // SAFETY: both make only system calls, which are safe between fork and exec.
        unsafe {
            command.pre_exec(reset_signals);
            if on_terminal {
                command.pre_exec(take_terminal);
            }
        }
        let (program, monitor) = match monitor {
            Some((mut monitor, host)) => {
                fcntl_setfd(&host, FdFlags::CLOEXEC)?;
                (monitor.start(command, host)?, Some(monitor))
            }
            None => (command.spawn()?.id(), None),
        };
        let program = Pid::from_raw(program.cast_signed()).ok_or(io::ErrorKind::InvalidData)?;

        // Held here, the pipes would hide from each side that the other has closed them.
        let _ = (stdio::dup2_stdin(&null), stdio::dup2_stdout(&null), stdio::dup2_stderr(&null));
        Ok(Self { program, on_terminal, code: None, child_ended, told_to_stop, monitor })
    }

    fn run(mut self, control: &UnixStream) -> Option<i32> {
        while self.reap() && self.code.is_none() {
            let mut fds =
                [control, &self.told_to_stop, &self.child_ended].map(|fd| PollFd::new(fd, PollFlags::IN));
            if poll(&mut fds, None).is_ok() && fds[..2].iter().any(|fd| !fd.revents().is_empty()) {
                break;
            }
        }
        let code = self.code.flatten();
        // An interactive shell ignores TERM, and saves its history on a hangup.
        let hangup = self.on_terminal.then_some((Signal::HUP, HANGUP_GRACE));
        let kills = [(Signal::KILL, KILL_ROUND); KILL_ROUNDS];
        for (signal, grace) in hangup.into_iter().chain([(Signal::TERM, TERMINATE_GRACE)]).chain(kills) {
            if !self.reap() {
                break;
            }
            for pid in descendants::of(getpid()) {
                // A suspended process acts on a signal only once it runs again.
                let _ = (kill_process(pid, signal), kill_process(pid, Signal::CONT));
            }
            self.wait_for_all(grace);
        }
        if cfg!(not(target_os = "linux")) {
            // Orphans are not handed to us here; those still in the program's group can be reached.
            let _ = kill_process_group(self.program, Signal::KILL);
        }
        code
    }

    fn wait_for_all(&mut self, grace: Duration) {
        let deadline = Instant::now() + grace;
        while self.reap()
            && let Some(left) = deadline.checked_duration_since(Instant::now())
        {
            let _ = poll(
                &mut [PollFd::new(&self.child_ended, PollFlags::IN)],
                Timespec::try_from(left).ok().as_ref(),
            );
        }
    }

    /// Collects the children that have ended, and says whether any is left.
    fn reap(&mut self) -> bool {
        let _ = self.child_ended.read(&mut [0; 256]);
        loop {
            match wait(WaitOptions::NOHANG) {
                // A process that the monitor traces for a moment reports its stop here.
                Ok(Some((_, status))) if status.stopped() => {}
                Ok(Some((pid, status))) if pid == self.program => self.code = Some(status.exit_status()),
                Ok(Some((pid, status))) => {
                    if let Some(monitor) = &self.monitor {
                        monitor.reaped(pid.as_raw_pid().cast_unsigned(), status.as_raw());
                    }
                }
                Err(Errno::INTR) => {}
                Ok(None) => return true,
                Err(_) => return false,
            }
        }
    }
}

/// A socket that becomes readable when one of the signals arrives.
fn signals(numbers: &[i32]) -> io::Result<UnixStream> {
    let (read, write) = UnixStream::pair()?;
    read.set_nonblocking(true)?;
    for number in numbers {
        pipe::register(*number, write.try_clone()?)?;
    }
    Ok(read)
}

/// Runs in the program's process, just before it is executed.
fn reset_signals() -> io::Result<()> {
    // An ignored signal stays ignored across exec: a host started with `&` would break Ctrl-C for all.
    for number in 1..32 {
        // SAFETY: the default action is not a handler of ours.
        unsafe { libc::signal(number, libc::SIG_DFL) };
    }
    Ok(())
}

/// Makes standard input the controlling terminal. It also runs just before the program is executed.
fn take_terminal() -> io::Result<()> {
    Ok(rustix::process::ioctl_tiocsctty(stdio::stdin())?)
}
