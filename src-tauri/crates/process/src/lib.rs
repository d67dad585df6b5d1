//! The one place for platform code: starting programs, ending their whole process trees, and learning the
//! login shell's environment.
//!
//! Each program runs under a supervisor of its own, a second run of this executable, which adopts whatever
//! the program leaves behind and ends it all when the program exits, when told to, or when the host dies.

mod ancestry;
mod descendants;
mod login;
mod memory;
mod open_files;
mod pty;
mod supervisor;
mod tree;

use std::{
    collections::BTreeMap,
    io,
    os::unix::process::CommandExt,
    path::PathBuf,
    process::{Command, Stdio},
};

pub use ancestry::{ancestry, has_connection_from};
pub use login::login_environment;
pub use open_files::open_files;
pub use pty::{Pty, spawn_pty};
pub use supervisor::supervise_if_asked;
use tokio::process::{ChildStderr, ChildStdin, ChildStdout};
pub use tree::{Tree, outlast};

/// What to run. No shell reads it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Spec {
    /// An executable whose `main` begins with [`supervise_if_asked`].
    pub supervisor: PathBuf,
    /// A bare name is looked up on the `PATH` of `env`.
    pub program: PathBuf,
    pub args: Vec<String>,
    pub cwd: PathBuf,
    /// The whole environment: nothing is inherited.
    pub env: BTreeMap<String, String>,
}

pub struct Piped {
    pub stdin: ChildStdin,
    pub stdout: ChildStdout,
    pub stderr: ChildStderr,
    pub tree: Tree,
}

/// Starts a program on pipes, with no terminal. Call it inside a tokio runtime.
pub fn spawn_piped(spec: &Spec) -> io::Result<Piped> {
    let stdio = [Stdio::piped(), Stdio::piped(), Stdio::piped()];
    let (mut child, control) = tree::start(spec, stdio)?;
    let pipes = (child.stdin.take(), child.stdout.take(), child.stderr.take());
    let tree = Tree::watch(child, control);
    match pipes {
        (Some(stdin), Some(stdout), Some(stderr)) => Ok(Piped { stdin, stdout, stderr, tree }),
        _ => Err(io::Error::other("The program was started without its pipes.")),
    }
}

/// Makes the child outlive its parent and its parent's terminal. The caller still chooses its stdio.
pub fn detach(command: &mut Command) {
    // SAFETY: `setsid` is one system call, which is safe between fork and exec.
    unsafe { command.pre_exec(|| Ok(rustix::process::setsid().map(drop)?)) };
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
fn die_with_parent(command: &mut Command) {
    // SAFETY: `prctl` is one system call, which is safe between fork and exec.
    #[cfg(target_os = "linux")]
    unsafe {
        use rustix::process::{Signal, set_parent_process_death_signal};
        command.pre_exec(|| Ok(set_parent_process_death_signal(Some(Signal::KILL))?));
    }
}
