//! The monitor on Linux, by seccomp user notification: the kernel stops each call that `filter` names, and waits
//! for `serve` to let it go on or fail it.

mod caller;
mod decode;
mod filter;
mod host;
mod mounts;
mod outside;
pub mod password;
mod pool;
mod proc_folder;
mod resolve;
mod serve;
pub mod stand_in;
mod starts;
mod syscalls;
mod tags;

use std::{fs, io, os::unix::net::UnixStream, path::Path, process::Command, sync::mpsc, thread};

use filter::Listener;
use host::Host;
use outside::Outside;

use crate::FromMonitor;

/// `close_range`, and all else that the monitor uses, is in this version.
const OLDEST_KERNEL: (u32, u32) = (5, 9);

#[derive(Default)]
pub struct Seccomp {
    outside: Outside,
}

impl reins_process::Monitor for Seccomp {
    fn start(&mut self, mut program: Command, host: UnixStream) -> io::Result<u32> {
        // Each thread would otherwise get a heap of its own, and they allocate little.
        #[cfg(target_env = "gnu")]
        // SAFETY: no other thread runs yet.
        unsafe {
            libc::mallopt(libc::M_ARENA_MAX, 1);
        }
        let host = Host::new(host)?;
        if outside::gains_rights(Path::new(program.get_program())) {
            host.send(&FromMonitor::Unavailable { why: starts::AGENT_OUTSIDE.into() });
            return Ok(program.spawn()?.id());
        }
        let ((give_listener, listener), (give_pid, pid)) = (mpsc::channel(), mpsc::channel());
        // The filter binds only the thread that installs it, which leaves the others free to serve it.
        thread::Builder::new().spawn(move || {
            let _ = give_listener.send(install());
            let _ = give_pid.send(program.spawn().map(|child| child.id()));
            // The program is killed when the thread that started it ends.
            loop {
                thread::park();
            }
        })?;
        match listener.recv().map_err(io::Error::other)? {
            Ok(listener) => serve::start(listener, host, self.outside.clone())?,
            Err(why) => host.send(&FromMonitor::Unavailable { why }),
        }
        pid.recv().map_err(io::Error::other)?
    }

    fn reaped(&self, pid: u32, wait_status: i32) {
        self.outside.reaped(pid, wait_status);
    }
}

pub fn availability() -> Result<(), String> {
    let tried =
        thread::Builder::new().spawn(|| install().map(drop)).ok().and_then(|thread| thread.join().ok());
    tried.unwrap_or_else(|| Err("The monitor could not start a thread.".into()))
}

fn install() -> Result<Listener, String> {
    let setting = |name: &str| fs::read_to_string(format!("/proc/sys/kernel/{name}")).unwrap_or_default();
    let release = setting("osrelease");
    let mut numbers =
        release.split(|c: char| !c.is_ascii_digit()).map_while(|number| number.parse::<u32>().ok());
    if numbers.next().zip(numbers.next()).is_none_or(|version| version < OLDEST_KERNEL) {
        return Err(format!(
            "The monitor needs Linux {}.{} or later, with /proc.",
            OLDEST_KERNEL.0, OLDEST_KERNEL.1
        ));
    }
    if syscalls::ABIS.is_empty() {
        return Err("The monitor needs an x86-64 or 64-bit Arm processor.".into());
    }
    if setting("yama/ptrace_scope").trim().parse().is_ok_and(|scope: u32| scope > 1) {
        return Err("The monitor cannot see into programs while kernel.yama.ptrace_scope is above 1.".into());
    }
    // A container's own filter may forbid this.
    let probe = [1u8];
    if let Err(error) = caller::Caller(std::process::id().cast_signed()).read(probe.as_ptr() as u64, &mut [0])
    {
        return Err(format!("The monitor may not read the memory of programs here: {error}."));
    }
    if !tags::Tags::are_possible() {
        return Err("The monitor needs the hard limit on file locks (ulimit -Hx) to be unlimited.".into());
    }
    Listener::install().map_err(|error| match error.raw_os_error() {
        Some(libc::EBUSY) => {
            "Something else already monitors Reins' system calls, and Linux allows only one.".into()
        }
        _ => format!("The system refused the monitor's seccomp filter: {error}."),
    })
}
