//! The one place for platform code: programs and their whole process trees, terminals, the local socket, signals,
//! private files and the user's environment. `unix` and `windows` offer the same names.
//!
//! Each program runs under a supervisor of its own, a second run of this executable, so that all it starts ends when
//! it exits, when told to, or when the host dies.

mod aliases;
mod blocking;
mod input_mode;
#[cfg_attr(unix, path = "unix/mod.rs")]
#[cfg_attr(windows, path = "windows/mod.rs")]
mod os;
mod port;
mod probe;
mod shim;
mod signals;
mod text;
mod tree;

use std::{collections::BTreeMap, io, path::PathBuf};

pub use aliases::shell_aliases;
pub use blocking::spawn_blocking;
/// With links resolved, and on Windows without the `\\?\` that most programs cannot read.
pub use dunce::canonicalize as real_path;
pub use input_mode::InputMode;
#[cfg(unix)]
pub use os::supervisor::{Monitor, supervise_with};
pub use os::{
    ancestry::{Lineage, has_connection_from},
    console, files,
    login::{account_shell, login_environment, own_environment, posix_shell, user_shell},
    memory::{return_free_pages, return_large_blocks},
    open_files,
    ports::listening,
    pty::{Pty, spawn_pty},
    socket,
    start::{detach, end_detached, ignore_interrupts, outlast},
    supervisor::supervise_if_asked,
};
pub use port::Listener;
pub use shim::can_be_given;
pub use signals::{Signal, Signals};
pub use text::read_text;
use tokio::process::{ChildStderr, ChildStdin, ChildStdout};
pub use tree::Tree;

pub type Environment = BTreeMap<String, String>;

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
    pub env: Environment,
    pub monitoring: Monitoring,
}

/// Whether the supervisor also runs a monitor over the program. Only Linux has one.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Monitoring {
    #[default]
    Off,
    /// The program waits for its policy, which the caller sends over [`Tree::take_monitor_socket`].
    On,
}

impl Spec {
    /// The system would blame the program, or start it in the home folder.
    fn require_folder(&self) -> io::Result<()> {
        let gone = || format!("The folder {} no longer exists.", self.cwd.display());
        if self.cwd.is_dir() { Ok(()) } else { Err(io::Error::new(io::ErrorKind::NotFound, gone())) }
    }
}

pub struct Piped {
    pub stdin: ChildStdin,
    pub stdout: ChildStdout,
    pub stderr: ChildStderr,
    pub tree: Tree,
}

/// Starts a program on pipes, with no terminal. Call it inside a tokio runtime.
pub fn spawn_piped(spec: &Spec) -> io::Result<Piped> {
    let (mut child, control) = os::start::piped(spec)?;
    let pipes = (child.stdin.take(), child.stdout.take(), child.stderr.take());
    let tree = Tree::of_child(child, control);
    match pipes {
        (Some(stdin), Some(stdout), Some(stderr)) => Ok(Piped { stdin, stdout, stderr, tree }),
        _ => Err(io::Error::other("The program was started without its pipes.")),
    }
}

fn cannot_start(program: &std::path::Path, error: &io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("Could not start {}: {error}.", program.display()))
}
