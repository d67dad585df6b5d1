//! The process that stands between the host and one program. It joins the host's job before it starts the program,
//! so nothing that the program starts is ever outside it, and it ends the job with the program's code.

use std::{
    env,
    ffi::OsString,
    io,
    os::windows::io::{AsRawHandle, OwnedHandle},
    path::Path,
    process::{self, Command},
};

use windows_sys::Win32::System::{
    Console::SetConsoleCtrlHandler,
    JobObjects::{AssignProcessToJobObject, OpenJobObjectW, TerminateJobObject},
    SystemServices::{JOB_OBJECT_ASSIGN_PROCESS, JOB_OBJECT_TERMINATE},
    Threading::GetCurrentProcess,
};

use super::{owned, succeeded, wide};

pub(super) const FLAG: &str = "--supervise";
const CANNOT_START: i32 = 127;

/// Call this first in `main`. If this process was started as a supervisor, it does that job and never returns.
pub fn supervise_if_asked() {
    let mut args = env::args_os().skip(1);
    if args.next().is_none_or(|flag| flag != FLAG) {
        return;
    }
    let (Some(Ok(job)), Some(program)) = (args.next().map(OsString::into_string), args.next()) else {
        process::exit(2)
    };
    let code = run(&job, Command::new(&program).args(args)).unwrap_or_else(|error| {
        eprintln!("{}", crate::cannot_start(Path::new(&program), &error));
        CANNOT_START
    });
    if let Ok(job) = open(&job) {
        // SAFETY: the handle is open.
        unsafe { TerminateJobObject(job.as_raw_handle(), code.cast_unsigned()) };
    }
    process::exit(code)
}

fn run(job: &str, program: &mut Command) -> io::Result<i32> {
    // Held any longer, the handle would keep the job alive after the host.
    // SAFETY: both handles are open.
    succeeded(unsafe { AssignProcessToJobObject(open(job)?.as_raw_handle(), GetCurrentProcess()) })?;
    extern "system" fn handled(_event: u32) -> i32 {
        1
    }
    // Ctrl-C is the program's. To ignore it is inherited, and a handler is not.
    // SAFETY: the handler does nothing.
    unsafe {
        SetConsoleCtrlHandler(None, 0);
        SetConsoleCtrlHandler(Some(handled), 1);
    }
    Ok(program.status()?.code().unwrap_or(CANNOT_START))
}

fn open(job: &str) -> io::Result<OwnedHandle> {
    // SAFETY: the name ends in a zero.
    unsafe { owned(OpenJobObjectW(JOB_OBJECT_ASSIGN_PROCESS | JOB_OBJECT_TERMINATE, 0, wide(job).as_ptr())) }
}
