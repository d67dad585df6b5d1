//! Runs a program that gains rights as it starts, such as `sudo`, outside the filter, where it could gain none. It
//! gets the caller's descriptors, folder and environment, and a stand-in takes its place below the caller.

use std::{
    collections::HashMap,
    ffi::OsStr,
    fs,
    io::{self, Read, Write},
    os::{
        fd::{AsRawFd, OwnedFd},
        unix::{ffi::OsStrExt, net::UnixStream, process::CommandExt},
    },
    path::Path,
    process::Command,
    sync::Arc,
    thread,
};

use parking_lot::Mutex;
use rustix::{
    fs::{Mode, StatVfsMountFlags, getxattr, stat, statvfs},
    io::fcntl_dupfd_cloexec,
    process::{getegid, geteuid},
};

use super::{caller::Caller, decode::Exec, password, syscalls::Abi};

/// The wait status of a program that exits with 126, as a shell does for one that it cannot start.
pub const CANNOT_START: i32 = 126 << 8;

/// Whether starting this file would give the supervisor's user more rights.
pub fn gains_rights(file: &Path) -> bool {
    let Ok(about) = stat(file) else { return false };
    let mode = Mode::from_raw_mode(about.st_mode);
    let gains = mode.contains(Mode::SUID) && about.st_uid != geteuid().as_raw()
        || mode.contains(Mode::SGID | Mode::XGRP) && about.st_gid != getegid().as_raw()
        || getxattr(file, "security.capability", &mut [0u8; 0]).is_ok();
    gains
        && !geteuid().is_root()
        && rustix::thread::no_new_privs() == Ok(false)
        && statvfs(file).is_ok_and(|system| !system.f_flag.contains(StatVfsMountFlags::NOSUID))
        // Its group serves only to keep debuggers out, and it can start any command.
        && !file.ends_with("ssh-agent")
}

/// Whether the caller is in no sandbox but the monitor. Nothing may be let out of another.
pub fn is_unconfined(caller: Caller) -> bool {
    let own = Caller(std::process::id().cast_signed());
    let filters = |process: Caller| process.status("Seccomp_filters")?.parse::<u32>().ok();
    let shares = |entry| caller.link(entry).ok() == own.link(entry).ok();
    ["root", "ns/mnt", "ns/user", "ns/pid", "ns/net", "ns/ipc", "ns/uts"].into_iter().all(shares)
        && ["Uid", "Gid", "CapBnd"].iter().all(|field| caller.status(field) == own.status(field))
        && filters(own).is_some_and(|own| filters(caller) == Some(own + 1))
}

/// The command that the caller was about to run. Call it while the caller still waits.
pub fn command(caller: Caller, abi: &Abi, exec: &Exec) -> io::Result<Command> {
    let mut command = Command::new(&exec.file.real);
    if let Some((name, args)) = exec.args.split_first() {
        command.arg0(name).args(args);
    }
    command.current_dir(caller.link("cwd")?).env_clear();
    for variable in caller.strings(exec.environment, abi.word_bytes)? {
        let mut parts = variable.as_bytes().splitn(2, |byte| *byte == b'=').map(OsStr::from_bytes);
        command.envs(parts.next().zip(parts.next()));
    }
    password::offer(&mut command, caller);
    let ignored = caller.status("SigIgn").and_then(|mask| u64::from_str_radix(&mask, 16).ok()).unwrap_or(0);
    let umask = caller.status("Umask").and_then(|mask| u32::from_str_radix(&mask, 8).ok()).unwrap_or(0o022);
    let descriptors = inherited(caller)?;
    reins_process::detach(&mut command);
    // SAFETY: these are system calls, which are safe between fork and exec.
    unsafe {
        command.pre_exec(move || {
            libc::umask(umask);
            for signal in (1..32).filter(|signal| ignored & 1 << (signal - 1) != 0) {
                libc::signal(signal, libc::SIG_IGN);
            }
            for (number, fd) in &descriptors {
                if libc::dup2(fd.as_raw_fd(), *number) == -1 {
                    return Err(io::Error::last_os_error());
                }
            }
            Ok(())
        });
    }
    Ok(command)
}

/// Copies of the descriptors that an `exec` would keep, each with its number there.
fn inherited(caller: Caller) -> io::Result<Vec<(i32, OwnedFd)>> {
    let is_kept = |number: &i32| {
        let info = fs::read_to_string(caller.proc(format_args!("fdinfo/{number}"))).unwrap_or_default();
        let flags =
            info.lines().find_map(|line| i32::from_str_radix(line.strip_prefix("flags:")?.trim(), 8).ok());
        flags.is_some_and(|flags| flags & libc::O_CLOEXEC == 0)
    };
    let entries = fs::read_dir(caller.proc("fd"))?.flatten();
    let numbers =
        Vec::from_iter(entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).filter(is_kept));
    // The copies lie above all of those numbers, so that putting one in its place closes no other.
    let above = numbers.iter().max().map_or(0, |highest| highest + 1);
    numbers
        .into_iter()
        .map(|number| Ok((number, fcntl_dupfd_cloexec(caller.descriptor(number)?, above)?)))
        .collect()
}

/// The programs that run outside, by their ids, each with the socket to its stand-in.
#[derive(Clone, Default)]
pub struct Outside(Arc<Mutex<HashMap<u32, UnixStream>>>);

impl Outside {
    pub fn run(&self, mut command: Command, mut stand_in: UnixStream) -> io::Result<()> {
        // Held from before the start, so that a program that ends at once is found by `reaped`.
        let mut running = self.0.lock();
        let (status, pid) = (stand_in.try_clone()?, command.spawn()?.id());
        running.insert(pid, status);
        let outside = self.clone();
        let pass_signals = move || {
            let mut signal = [0];
            while stand_in.read_exact(&mut signal).is_ok() {
                outside.signal(pid, signal[0].into());
            }
            outside.signal(pid, libc::SIGKILL);
        };
        thread::Builder::new().spawn(pass_signals).map(drop)
    }

    fn signal(&self, pid: u32, signal: i32) {
        if self.0.lock().contains_key(&pid) {
            // SAFETY: no memory is passed.
            unsafe { libc::killpg(pid.cast_signed(), signal) };
        }
    }

    pub fn reaped(&self, pid: u32, wait_status: i32) {
        if let Some(mut stand_in) = self.0.lock().remove(&pid) {
            let _ = stand_in.write_all(&wait_status.to_ne_bytes());
        }
    }
}
