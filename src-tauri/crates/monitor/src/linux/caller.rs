//! The thread that made a trapped call: its memory, its descriptors and what /proc says of it.

use std::{
    ffi::OsString,
    fs, io,
    os::{fd::OwnedFd, unix::ffi::OsStringExt},
    path::PathBuf,
};

use rustix::{
    event::{PollFd, PollFlags, Timespec, poll},
    process::{Pid, PidfdFlags, PidfdGetfdFlags, pidfd_getfd, pidfd_open},
};

/// No system has smaller pages. A read that stays within one cannot fail halfway.
const PAGE: usize = 4096;
/// Most paths are shorter.
const FIRST_READ: usize = 256;
/// The kernel's own limits on one argument, and on all of them.
const MAX_STRING: usize = 32 * PAGE;
const MAX_STRINGS: usize = 6 << 20;

/// A file's device and inode.
pub type FileId = (u64, u64);

pub fn file_id(path: impl rustix::path::Arg) -> Option<FileId> {
    rustix::fs::stat(path).ok().map(|stat| (stat.st_dev, stat.st_ino))
}

/// A thread's id.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Caller(pub i32);

impl Caller {
    pub fn read(self, address: u64, into: &mut [u8]) -> io::Result<()> {
        let local = libc::iovec { iov_base: into.as_mut_ptr().cast(), iov_len: into.len() };
        let remote = libc::iovec { iov_base: address as *mut _, iov_len: into.len() };
        // SAFETY: only `into` is written, and no more than its length.
        whole(unsafe { libc::process_vm_readv(self.0, &local, 1, &remote, 1, 0) }, into.len())
    }

    pub fn write(self, address: u64, bytes: &[u8]) -> io::Result<()> {
        let local = libc::iovec { iov_base: bytes.as_ptr().cast_mut().cast(), iov_len: bytes.len() };
        let remote = libc::iovec { iov_base: address as *mut _, iov_len: bytes.len() };
        // SAFETY: this process's memory is only read.
        whole(unsafe { libc::process_vm_writev(self.0, &local, 1, &remote, 1, 0) }, bytes.len())
    }

    pub fn string(self, address: u64) -> io::Result<OsString> {
        let mut text = Vec::new();
        while text.len() <= MAX_STRING {
            let (start, at) = (text.len(), address.wrapping_add(text.len() as u64));
            let rest_of_page = PAGE - at as usize % PAGE;
            text.resize(start + if start == 0 { rest_of_page.min(FIRST_READ) } else { rest_of_page }, 0);
            self.read(at, &mut text[start..])?;
            if let Some(end) = text[start..].iter().position(|byte| *byte == 0) {
                text.truncate(start + end);
                return Ok(OsString::from_vec(text));
            }
        }
        Err(io::Error::from_raw_os_error(libc::ENAMETOOLONG))
    }

    /// A list of pointers to strings that ends with a null one, as `execve` takes.
    pub fn strings(self, mut address: u64, word_bytes: usize) -> io::Result<Vec<OsString>> {
        let (mut strings, mut bytes) = (Vec::new(), 0);
        while address != 0 {
            let mut pointer = [0; 8];
            self.read(address, &mut pointer[..word_bytes])?;
            let string = match u64::from_le_bytes(pointer) {
                0 => break,
                pointer => self.string(pointer).map_err(|error| match error.raw_os_error() {
                    Some(libc::ENAMETOOLONG) => io::Error::from_raw_os_error(libc::E2BIG),
                    _ => error,
                })?,
            };
            bytes += string.len() + word_bytes;
            if bytes > MAX_STRINGS {
                return Err(io::Error::from_raw_os_error(libc::E2BIG));
            }
            strings.push(string);
            address += word_bytes as u64;
        }
        Ok(strings)
    }

    pub fn proc(self, entry: impl std::fmt::Display) -> String {
        format!("/proc/{}/{entry}", self.0)
    }

    pub fn link(self, entry: impl std::fmt::Display) -> io::Result<PathBuf> {
        fs::read_link(self.proc(entry))
    }

    /// The value of one line of its `status` file.
    pub fn status(self, field: &str) -> Option<String> {
        let status = fs::read(self.proc("status")).ok()?;
        let status = String::from_utf8_lossy(&status);
        status.lines().find_map(|line| Some(line.strip_prefix(field)?.strip_prefix(':')?.trim().to_owned()))
    }

    pub fn parent(self) -> Option<Self> {
        self.status("PPid")?.parse().ok().filter(|pid| *pid > 0).map(Self)
    }

    /// The arguments of the program that it is running now.
    pub fn arguments(self) -> Vec<String> {
        let line = fs::read(self.proc("cmdline")).unwrap_or_default();
        String::from_utf8_lossy(&line).split_terminator('\0').map(String::from).collect()
    }

    /// A copy of one of its descriptors.
    pub fn descriptor(self, fd: i32) -> io::Result<OwnedFd> {
        let process = self.status("Tgid").and_then(|id| Pid::from_raw(id.parse().ok()?));
        let process = pidfd_open(process.ok_or(io::ErrorKind::NotFound)?, PidfdFlags::empty())?;
        Ok(pidfd_getfd(process, fd, PidfdGetfdFlags::empty())?)
    }

    /// Writes a short line to its standard error, unless that would wait.
    pub fn tell(self, line: &str) {
        let Ok(stderr) = self.descriptor(2) else { return };
        if poll(&mut [PollFd::new(&stderr, PollFlags::OUT)], Some(&Timespec::default())) == Ok(1) {
            let line = format!("{}\n", &line[..line.floor_char_boundary(libc::PIPE_BUF - 1)]);
            let _ = rustix::io::write(&stderr, line.as_bytes());
        }
    }
}

fn whole(done: isize, wanted: usize) -> io::Result<()> {
    match usize::try_from(done) {
        Ok(done) if done == wanted => Ok(()),
        Ok(_) => Err(io::Error::from_raw_os_error(libc::EFAULT)),
        Err(_) => Err(io::Error::last_os_error()),
    }
}
