//! Makes a process that is about to start one program start a stand-in instead: this executable, which waits for an
//! exit status from the monitor, passes its own signals there, and then ends with that status.
//!
//! A trapped call can only go ahead or fail. So the caller is traced for a moment, to point the call's arguments
//! elsewhere and have the kernel make it again.

use std::{
    env,
    io::{self, Read},
    os::{
        fd::{AsFd, FromRawFd},
        unix::{net::UnixStream, process::ExitStatusExt},
    },
    process::{self, ExitStatus},
    thread,
    time::Duration,
};

use super::{
    caller::Caller,
    decode::Exec,
    filter::{Listener, Notification, Reply},
    syscalls::Abi,
};

pub const FLAG: &str = "--stand-in";
const NAME: &str = "reins-stand-in";
/// The kernel's own code for "make this call again", which a program never sees.
const ERESTARTNOINTR: i32 = 513;
/// A function may use this much below its stack pointer.
const RED_ZONE: u64 = 128;
const STOP_POLL: Duration = Duration::from_micros(200);
const PASSED_ON: [i32; 6] =
    [libc::SIGHUP, libc::SIGINT, libc::SIGQUIT, libc::SIGTERM, libc::SIGUSR1, libc::SIGUSR2];

/// Answers the call, and returns the socket to the stand-in. After an error the call may still need its answer, as
/// when a debugger traces the caller already.
pub fn substitute(
    listener: &Listener,
    call: &Notification,
    abi: &Abi,
    exec: &Exec,
) -> io::Result<UnixStream> {
    let caller = Caller(call.pid.cast_signed());
    let (ours, theirs) = UnixStream::pair()?;
    let trace = |request, address: usize, data: *mut libc::iovec| {
        // SAFETY: `data` is null, or describes a buffer that outlives the call.
        match unsafe { libc::ptrace(request, caller.0, address, data) } {
            -1 => Err(io::Error::last_os_error()),
            _ => Ok(()),
        }
    };
    let none = std::ptr::null_mut();
    trace(libc::PTRACE_SEIZE, 0, none)?;
    let fd = listener.give(call, theirs.as_fd());
    trace(libc::PTRACE_INTERRUPT, 0, none)?;
    listener.reply(call, Reply::Fail(if fd.is_ok() { ERESTARTNOINTR } else { libc::EACCES }));

    let mut registers = [0u8; 512];
    let mut buffer = libc::iovec { iov_base: registers.as_mut_ptr().cast(), iov_len: registers.len() };
    // The supervisor's own `wait` may take the news of the stop, so this asks until the caller has stopped.
    while let Err(error) = trace(libc::PTRACE_GETREGSET, libc::NT_PRSTATUS as usize, &mut buffer) {
        if caller.status("State").is_none_or(|state| state.starts_with(['Z', 'X'])) {
            return Err(error);
        }
        thread::sleep(STOP_POLL);
    }
    let redirected = fd.and_then(|fd| redirect(caller, abi, exec, fd, &mut registers)).and_then(|()| {
        buffer.iov_base = registers.as_mut_ptr().cast();
        trace(libc::PTRACE_SETREGSET, libc::NT_PRSTATUS as usize, &mut buffer)
    });
    if redirected.is_err() && !listener.is_waiting(call) {
        // Left alone, it would make the same call for ever.
        // SAFETY: a traced thread's id cannot have gone to another.
        unsafe { libc::kill(caller.0, libc::SIGKILL) };
    }
    trace(libc::PTRACE_DETACH, 0, none)?;
    redirected.map(|()| ours)
}

/// Writes the stand-in's path and arguments below the caller's stack, and points the call at them.
fn redirect(caller: Caller, abi: &Abi, exec: &Exec, fd: i32, registers: &mut [u8]) -> io::Result<()> {
    let word = abi.word_bytes;
    let mut stack = [0; 8];
    stack[..word].copy_from_slice(&registers[abi.stack_register * word..][..word]);
    let strings = [NAME.into(), FLAG.into(), fd.to_string(), format!("/proc/{}/exe", process::id())];
    let pointers = 4 * word;
    let length = pointers + strings.iter().map(|text| text.len() + 1).sum::<usize>();
    let start = u64::from_le_bytes(stack).wrapping_sub(RED_ZONE + length as u64) & !15;

    let mut block = vec![0; pointers];
    let addresses = strings.map(|text| {
        let address = start + block.len() as u64;
        block.extend(text.bytes().chain([0]));
        address
    });
    for (slot, address) in block.chunks_mut(word).zip(&addresses[..3]) {
        slot.copy_from_slice(&address.to_le_bytes()[..word]);
    }
    caller.write(start, &block)?;
    // The null pointer that ends the arguments is also an empty environment.
    let values = [addresses[3], start, start + 3 * word as u64];
    for (register, value) in abi.argument_registers[exec.path_argument..].iter().zip(values) {
        registers[register * word..][..word].copy_from_slice(&value.to_le_bytes()[..word]);
    }
    Ok(())
}

/// If this process is a stand-in, does that job and never returns.
pub fn run_if_asked() {
    let mut args = env::args_os().skip(1);
    if args.next().is_none_or(|flag| flag != FLAG) {
        return;
    }
    let Some(fd) = args.next().and_then(|fd| fd.to_str()?.parse::<i32>().ok()) else { process::exit(2) };
    extern "C" fn pass_on(signal: i32) {
        // SAFETY: `write` is safe in a signal handler.
        unsafe { libc::write(0, [signal as u8].as_ptr().cast(), 1) };
    }
    // SAFETY: the monitor put this descriptor here, and nothing in this process uses any other.
    let mut monitor = unsafe {
        libc::dup2(fd, 0);
        // Held here, a pipe would hide from its other end that the real program has closed it.
        libc::syscall(libc::SYS_close_range, 1, u32::MAX, 0);
        for signal in PASSED_ON {
            libc::signal(signal, pass_on as *const () as libc::sighandler_t);
        }
        UnixStream::from_raw_fd(0)
    };
    let mut status = [0; 4];
    let status =
        monitor.read_exact(&mut status).ok().map(|()| ExitStatus::from_raw(i32::from_ne_bytes(status)));
    if let Some(signal) = status.and_then(|status| status.signal()) {
        // SAFETY: the default action is not a handler of ours.
        unsafe {
            libc::signal(signal, libc::SIG_DFL);
            libc::raise(signal);
        }
    }
    process::exit(status.and_then(|status| status.code()).unwrap_or(126))
}
