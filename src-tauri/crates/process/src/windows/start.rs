//! Starting a process: in a job of its own, or apart from this one and its console.

use std::{
    ffi::OsString,
    io,
    os::windows::{
        io::{AsRawHandle, OwnedHandle},
        process::CommandExt,
    },
    process::{Command, Stdio},
    ptr::{null, null_mut},
};

use tokio::process::Child;
use windows_sys::Win32::{
    Foundation::{HANDLE_FLAG_INHERIT, STATUS_CONTROL_C_EXIT, SetHandleInformation},
    System::{
        JobObjects::{
            CreateJobObjectW, IsProcessInJob, JOB_OBJECT_LIMIT_BREAKAWAY_OK,
            JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE, JOBOBJECT_EXTENDED_LIMIT_INFORMATION,
            JobObjectBasicProcessIdList, JobObjectExtendedLimitInformation, QueryInformationJobObject,
            SetInformationJobObject, TerminateJobObject,
        },
        Threading::{
            CREATE_BREAKAWAY_FROM_JOB, CREATE_NEW_PROCESS_GROUP, CREATE_NO_WINDOW, TerminateProcess,
        },
    },
};

use super::{ancestry::parents, owned, succeeded, supervisor, wide};
use crate::{Spec, cannot_start, shim};

/// The code of a tree that was stopped. Windows gives it to a program that Ctrl-C ends.
const STOPPED: i32 = STATUS_CONTROL_C_EXIT;
const MAX_PROCESSES: usize = 4096;

/// The only handle on a job that stays open, and the supervisor, which joins that job as it starts.
#[derive(Debug)]
pub(crate) struct Control {
    job: OwnedHandle,
    supervisor: OwnedHandle,
}

/// A job that waits for its supervisor.
pub(super) struct Job {
    handle: OwnedHandle,
    /// The supervisor's arguments.
    pub arguments: Vec<OsString>,
}

impl Job {
    pub fn new(spec: &Spec) -> io::Result<Self> {
        spec.require_folder()?;
        let program = which::which_in(&spec.program, spec.env.get("PATH"), &spec.cwd)
            .map_err(|_| cannot_start(&spec.program, &io::ErrorKind::NotFound.into()))?;
        let (program, leading) = shim::target(&program).unwrap_or((program, Vec::new()));

        let name = format!(r"Local\reins-{}", uuid::Uuid::new_v4());
        let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
        limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE;
        // SAFETY: the name ends in a zero, and the structure is the one that the class names.
        let handle = unsafe {
            let job = owned(CreateJobObjectW(null(), wide(&name).as_ptr()))?;
            let (class, size) = (JobObjectExtendedLimitInformation, size_of_val(&limits) as u32);
            succeeded(SetInformationJobObject(job.as_raw_handle(), class, (&raw const limits).cast(), size))?;
            job
        };
        let own = [supervisor::FLAG.into(), name.into(), program.into()].into_iter();
        let arguments = own.chain(leading.into_iter().map(OsString::from));
        Ok(Self { handle, arguments: arguments.chain(spec.args.iter().map(OsString::from)).collect() })
    }

    /// `supervisor` is the handle of the process that was started with [`Job::arguments`].
    pub fn run_by(self, supervisor: Option<std::os::windows::io::RawHandle>) -> io::Result<Control> {
        let supervisor = supervisor.ok_or_else(|| io::Error::other("The program has already ended."))?;
        // SAFETY: the caller still holds the child that this handle belongs to.
        let supervisor = unsafe { std::os::windows::io::BorrowedHandle::borrow_raw(supervisor) };
        Ok(Control { job: self.handle, supervisor: supervisor.try_clone_to_owned()? })
    }
}

impl Control {
    pub fn stop(&self) {
        // SAFETY: both handles are open.
        unsafe {
            // It may not have joined the job yet.
            TerminateProcess(self.supervisor.as_raw_handle(), STOPPED.cast_unsigned());
            TerminateJobObject(self.job.as_raw_handle(), STOPPED.cast_unsigned());
        }
    }

    pub fn is_programs_code(code: &i32) -> bool {
        *code != STOPPED
    }

    pub fn processes(&self, supervisor: u32) -> Vec<u32> {
        #[repr(C)]
        struct List {
            assigned: u32,
            length: u32,
            ids: [usize; MAX_PROCESSES],
        }
        let mut list = List { assigned: 0, length: 0, ids: [0; MAX_PROCESSES] };
        let (class, size) = (JobObjectBasicProcessIdList, size_of_val(&list) as u32);
        // SAFETY: this is the structure that the class names, with a longer array, and as long as the call is told.
        unsafe {
            QueryInformationJobObject(
                self.job.as_raw_handle(),
                class,
                (&raw mut list).cast(),
                size,
                null_mut(),
            )
        };
        let ids = list.ids.iter().take(list.length as usize).map(|id| *id as u32);
        ids.filter(|id| *id != supervisor).collect()
    }

    pub fn has_orphans(supervisor: u32, processes: &[u32]) -> bool {
        let parents = parents();
        let mut above = processes.iter().filter_map(|pid| parents.get(pid));
        above.any(|parent| *parent != supervisor && !processes.contains(parent))
    }

    pub fn holds(&self, process: &OwnedHandle) -> bool {
        let mut inside = 0;
        // SAFETY: both handles are open.
        unsafe { IsProcessInJob(process.as_raw_handle(), self.job.as_raw_handle(), &raw mut inside) };
        inside != 0
    }
}

pub(crate) fn piped(spec: &Spec) -> io::Result<(Child, Control)> {
    let job = Job::new(spec)?;
    let mut command = Command::new(&spec.supervisor);
    command.args(&job.arguments).current_dir(&spec.cwd).env_clear().envs(&spec.env);
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    detach(&mut command);
    let child = tokio::process::Command::from(command).spawn();
    let child = child.map_err(|error| cannot_start(&spec.supervisor, &error))?;
    let control = job.run_by(child.raw_handle())?;
    Ok((child, control))
}

/// The system has ended a dead host's trees already.
pub async fn outlast(_supervisor: u32) {}

/// Makes the child outlive its parent and its parent's console. The caller still chooses its stdio.
pub fn detach(command: &mut Command) {
    command.creation_flags(CREATE_NO_WINDOW | if may_leave_job() { CREATE_BREAKAWAY_FROM_JOB } else { 0 });
    // A child gets every handle that can be inherited, and would hold our pipes open for as long as it runs.
    for stream in [io::stdin().as_raw_handle(), io::stdout().as_raw_handle(), io::stderr().as_raw_handle()] {
        // SAFETY: the call checks the handle.
        unsafe { SetHandleInformation(stream, HANDLE_FLAG_INHERIT, 0) };
    }
}

/// A job, such as an SSH session's, may end all that is in it. Asking to leave one that forbids it fails the start.
fn may_leave_job() -> bool {
    let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
    let (class, size) = (JobObjectExtendedLimitInformation, size_of_val(&limits) as u32);
    // SAFETY: the structure is as long as the call is told. No handle means this process's own job.
    let read =
        unsafe { QueryInformationJobObject(null_mut(), class, (&raw mut limits).cast(), size, null_mut()) };
    read != 0 && limits.BasicLimitInformation.LimitFlags & JOB_OBJECT_LIMIT_BREAKAWAY_OK != 0
}

/// Ends a child that was detached, with what it has started.
pub fn end_detached(child: &Child) {
    let Some(pid) = child.id() else { return };
    let mut taskkill = Command::new("taskkill");
    detach(taskkill.args(["/T", "/F", "/PID", &pid.to_string()]).stdout(Stdio::null()));
    tokio::process::Command::from(taskkill).spawn().ok();
}

/// Keeps Ctrl-C from a child that shares its parent's console, for the parent to handle.
pub fn ignore_interrupts(command: &mut Command) {
    command.creation_flags(CREATE_NEW_PROCESS_GROUP);
}
