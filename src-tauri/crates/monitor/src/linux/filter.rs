//! The seccomp filter, and the listener that its trapped calls arrive on.

use std::{
    io,
    mem::{offset_of, zeroed},
    os::fd::{AsRawFd, BorrowedFd, FromRawFd, OwnedFd},
};

use libc::{seccomp_data, sock_filter};

use super::syscalls::{ABIS, Abi, Syscall};

/// The x32 calls have this bit, and share x86-64's `arch`.
const X32: u32 = 0x4000_0000;
const SYNC_WAKE_UP: libc::c_ulong = 1;

const ALLOW: sock_filter = give(libc::SECCOMP_RET_ALLOW);
const TRAP: sock_filter = give(libc::SECCOMP_RET_USER_NOTIF);
/// What an old kernel would answer, so that programs fall back.
const NO_SUCH_CALL: sock_filter = give(libc::SECCOMP_RET_ERRNO | libc::ENOSYS as u32);

const fn give(action: u32) -> sock_filter {
    sock_filter { code: (libc::BPF_RET | libc::BPF_K) as u16, jt: 0, jf: 0, k: action }
}

const fn load(offset: usize) -> sock_filter {
    sock_filter { code: (libc::BPF_LD | libc::BPF_W | libc::BPF_ABS) as u16, jt: 0, jf: 0, k: offset as u32 }
}

/// The low half of an argument.
const fn load_argument(index: usize) -> sock_filter {
    load(offset_of!(seccomp_data, args) + 8 * index)
}

/// Runs `body`, which must return, if the loaded word passes the test.
fn when(test: u32, value: u32, body: &[sock_filter]) -> Vec<sock_filter> {
    let jump = sock_filter { code: (libc::BPF_JMP | test) as u16, jt: 0, jf: body.len() as u8, k: value };
    [&[jump], body].concat()
}

fn action(call: Syscall) -> Vec<sock_filter> {
    match call {
        Syscall::IoUring => vec![NO_SUCH_CALL],
        // Neither flag gives a file's contents, and a walk through a tree opens many folders.
        Syscall::Open(path) => {
            let harmless = when(libc::BPF_JSET, (libc::O_DIRECTORY | libc::O_PATH) as u32, &[ALLOW]);
            [vec![load_argument(path.next())], harmless, vec![TRAP]].concat()
        }
        Syscall::Prctl => {
            let options = [libc::PR_SET_DUMPABLE, libc::PR_SET_NO_NEW_PRIVS];
            let trapped = options.map(|option| when(libc::BPF_JEQ, option as u32, &[TRAP])).concat();
            [vec![load_argument(0)], trapped, vec![ALLOW]].concat()
        }
        _ => vec![TRAP],
    }
}

fn program() -> Vec<sock_filter> {
    let section = |abi: &Abi| {
        let mut body = vec![load(offset_of!(seccomp_data, nr))];
        body.extend(abi.calls().flat_map(|(number, call)| when(libc::BPF_JEQ, number, &action(call))));
        body.extend(when(libc::BPF_JSET, X32, &[NO_SUCH_CALL]));
        body.push(ALLOW);
        when(libc::BPF_JEQ, abi.arch, &body)
    };
    let arch = load(offset_of!(seccomp_data, arch));
    [arch].into_iter().chain(ABIS.iter().flat_map(section)).chain([NO_SUCH_CALL]).collect()
}

/// One trapped call. Its thread waits until it gets a [`Reply`].
pub type Notification = libc::seccomp_notif;

#[derive(Debug, Clone, Copy)]
pub enum Reply {
    Continue,
    Fail(i32),
    /// Reports success without making the call.
    Pretend,
}

pub struct Listener(OwnedFd);

impl Listener {
    /// Puts the calling thread, and all that it goes on to start, under the filter. Other threads stay free.
    pub fn install() -> io::Result<Self> {
        rustix::thread::set_no_new_privs(true)?;
        let mut instructions = program();
        let program = libc::sock_fprog { len: instructions.len() as u16, filter: instructions.as_mut_ptr() };
        let install = |flags: libc::c_ulong| {
            // Without SPEC_ALLOW, some kernels slow every filtered program down with a mitigation for sandboxes.
            let flags = flags | libc::SECCOMP_FILTER_FLAG_NEW_LISTENER | libc::SECCOMP_FILTER_FLAG_SPEC_ALLOW;
            // SAFETY: `program` and its instructions outlive the call, which returns a new descriptor.
            match unsafe { libc::syscall(libc::SYS_seccomp, libc::SECCOMP_SET_MODE_FILTER, flags, &program) }
            {
                -1 => Err(io::Error::last_os_error()),
                fd => Ok(Self(unsafe { OwnedFd::from_raw_fd(fd as i32) })),
            }
        };
        // Since Linux 5.19, a signal that is handled need not interrupt a call that waits for its answer.
        let listener = install(libc::SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV).or_else(|error| {
            if error.raw_os_error() == Some(libc::EINVAL) { install(0) } else { Err(error) }
        })?;
        // Since 6.6, caller and monitor can take turns on one processor, which is faster.
        listener.set_flags(SYNC_WAKE_UP);
        Ok(listener)
    }

    fn set_flags(&self, flags: libc::c_ulong) {
        // SAFETY: this request takes its flags by value.
        unsafe { libc::ioctl(self.0.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_SET_FLAGS, flags) };
    }

    fn request<T>(&self, request: libc::Ioctl, argument: &mut T) -> io::Result<i32> {
        // SAFETY: each caller passes the structure that its request is defined with.
        match unsafe { libc::ioctl(self.0.as_raw_fd(), request, std::ptr::from_mut(argument)) } {
            -1 => Err(io::Error::last_os_error()),
            result => Ok(result),
        }
    }

    /// Waits for the next call. Fails if its thread has died meanwhile, or a signal has come.
    pub fn receive(&self) -> io::Result<Notification> {
        // SAFETY: the structure is plain numbers, and the kernel wants it zeroed.
        let mut call = unsafe { zeroed() };
        self.request(libc::SECCOMP_IOCTL_NOTIF_RECV, &mut call).map(|_| call)
    }

    pub fn reply(&self, call: &Notification, reply: Reply) {
        let (error, flags) = match reply {
            Reply::Continue => (0, libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32),
            Reply::Fail(errno) => (-errno, 0),
            Reply::Pretend => (0, 0),
        };
        let mut response = libc::seccomp_notif_resp { id: call.id, val: 0, error, flags };
        // This fails if the thread has died. A signal to this one must not lose the reply.
        while self
            .request(libc::SECCOMP_IOCTL_NOTIF_SEND, &mut response)
            .is_err_and(|error| error.kind() == io::ErrorKind::Interrupted)
        {}
    }

    /// A plain reply wakes the caller on this thread's processor, which would gather parallel programs on one.
    pub fn reply_on_any_processor(&self, call: &Notification, reply: Reply) {
        self.set_flags(0);
        self.reply(call, reply);
        self.set_flags(SYNC_WAKE_UP);
    }

    pub fn is_waiting(&self, call: &Notification) -> bool {
        let valid = self.request(libc::SECCOMP_IOCTL_NOTIF_ID_VALID, &mut { call.id });
        valid.err().is_none_or(|error| error.kind() == io::ErrorKind::Interrupted)
    }

    /// Gives the caller a copy of a descriptor, and returns its number there.
    pub fn give(&self, call: &Notification, fd: BorrowedFd) -> io::Result<i32> {
        let srcfd = fd.as_raw_fd().cast_unsigned();
        let mut request =
            libc::seccomp_notif_addfd { id: call.id, flags: 0, srcfd, newfd: 0, newfd_flags: 0 };
        self.request(libc::SECCOMP_IOCTL_NOTIF_ADDFD, &mut request)
    }
}
