//! The system calls that are trapped, with their numbers for this processor's 64-bit and 32-bit programs.

/// Where a call has a path among its arguments.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PathAt {
    /// In this argument, from the working folder.
    Plain(usize),
    /// A folder's descriptor in this argument, and the path in the next.
    Relative(usize),
    /// Only a descriptor, in the first argument.
    Descriptor,
}

/// Whether a link at the end of a path is followed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Follows {
    Always,
    Never,
    /// Unless this argument has `AT_SYMLINK_NOFOLLOW`.
    UnlessFlag(usize),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Syscall {
    /// The flags and then the mode follow the path.
    Open(PathAt),
    Creat,
    OpenHow,
    /// The arguments and then the environment follow the path.
    Exec(PathAt),
    Truncate,
    Remove(PathAt),
    MakeFolder(PathAt),
    /// A symbolic link, a pipe or a device.
    MakeNode(PathAt),
    /// The mode follows the path.
    SetMode(PathAt, Follows),
    SetOwner(PathAt, Follows),
    Rename(PathAt, PathAt),
    RenameWithFlags,
    Link,
    LinkAt,
    Prctl,
    Connect,
    /// After one of these, a path may mean another file to some process than it does to the monitor.
    ChangeView,
    /// Its queues open and change files without any system call.
    IoUring,
}

impl PathAt {
    /// The argument that follows the path.
    pub const fn next(self) -> usize {
        match self {
            Self::Plain(at) => at + 1,
            Self::Relative(at) => at + 2,
            Self::Descriptor => 1,
        }
    }
}

/// One way of calling the kernel.
#[derive(Debug)]
pub struct Abi {
    /// Its `AUDIT_ARCH` value.
    pub arch: u32,
    /// Its place among the numbers of a row in `TABLE`.
    column: usize,
    pub word_bytes: usize,
    /// Where the first four arguments and the stack pointer are in the registers that `ptrace` gives.
    pub argument_registers: [usize; 4],
    pub stack_register: usize,
}

const fn abi(arch: u32, column: usize, word_bytes: usize, arguments: [usize; 4], stack: usize) -> Abi {
    Abi { arch, column, word_bytes, argument_registers: arguments, stack_register: stack }
}

/// Empty on a processor that the monitor does not know.
pub static ABIS: &[Abi] = if cfg!(target_arch = "x86_64") {
    &[abi(0xC000_003E, 0, 8, [14, 13, 12, 7], 19), abi(0x4000_0003, 1, 4, [0, 1, 2, 3], 15)]
} else if cfg!(target_arch = "aarch64") {
    &[abi(0xC000_00B7, 2, 8, [0, 1, 2, 3], 31), abi(0x4000_0028, 3, 4, [0, 1, 2, 3], 13)]
} else {
    &[]
};

const NONE: u32 = u32::MAX;

use Follows::{Always, Never, UnlessFlag};
use PathAt::{Descriptor, Plain, Relative};

/// The numbers are for x86-64, i386, AArch64 and 32-bit Arm. The most frequent calls come first.
const TABLE: &[(&str, [u32; 4], Syscall)] = &[
    ("openat", [257, 295, 56, 322], Syscall::Open(Relative(0))),
    ("open", [2, 5, NONE, 5], Syscall::Open(Plain(0))),
    ("openat2", [437; 4], Syscall::OpenHow),
    ("creat", [85, 8, NONE, 8], Syscall::Creat),
    ("execve", [59, 11, 221, 11], Syscall::Exec(Plain(0))),
    ("execveat", [322, 358, 281, 387], Syscall::Exec(Relative(0))),
    ("truncate", [76, 92, 45, 92], Syscall::Truncate),
    ("truncate64", [NONE, 193, NONE, 193], Syscall::Truncate),
    ("unlink", [87, 10, NONE, 10], Syscall::Remove(Plain(0))),
    ("unlinkat", [263, 301, 35, 328], Syscall::Remove(Relative(0))),
    ("rmdir", [84, 40, NONE, 40], Syscall::Remove(Plain(0))),
    ("mkdir", [83, 39, NONE, 39], Syscall::MakeFolder(Plain(0))),
    ("mkdirat", [258, 296, 34, 323], Syscall::MakeFolder(Relative(0))),
    ("mknod", [133, 14, NONE, 14], Syscall::MakeNode(Plain(0))),
    ("mknodat", [259, 297, 33, 324], Syscall::MakeNode(Relative(0))),
    ("symlink", [88, 83, NONE, 83], Syscall::MakeNode(Plain(1))),
    ("symlinkat", [266, 304, 36, 331], Syscall::MakeNode(Relative(1))),
    ("chmod", [90, 15, NONE, 15], Syscall::SetMode(Plain(0), Always)),
    ("fchmod", [91, 94, 52, 94], Syscall::SetMode(Descriptor, Never)),
    ("fchmodat", [268, 306, 53, 333], Syscall::SetMode(Relative(0), Always)),
    ("fchmodat2", [452; 4], Syscall::SetMode(Relative(0), UnlessFlag(3))),
    ("chown", [92, 182, NONE, 182], Syscall::SetOwner(Plain(0), Always)),
    ("chown32", [NONE, 212, NONE, 212], Syscall::SetOwner(Plain(0), Always)),
    ("lchown", [94, 16, NONE, 16], Syscall::SetOwner(Plain(0), Never)),
    ("lchown32", [NONE, 198, NONE, 198], Syscall::SetOwner(Plain(0), Never)),
    ("fchownat", [260, 298, 54, 325], Syscall::SetOwner(Relative(0), UnlessFlag(4))),
    ("rename", [82, 38, NONE, 38], Syscall::Rename(Plain(0), Plain(1))),
    ("renameat", [264, 302, 38, 329], Syscall::Rename(Relative(0), Relative(2))),
    ("renameat2", [316, 353, 276, 382], Syscall::RenameWithFlags),
    ("link", [86, 9, NONE, 9], Syscall::Link),
    ("linkat", [265, 303, 37, 330], Syscall::LinkAt),
    ("prctl", [157, 172, 167, 172], Syscall::Prctl),
    ("connect", [42, 362, 203, 283], Syscall::Connect),
    ("mount", [165, 21, 40, 21], Syscall::ChangeView),
    ("move_mount", [429; 4], Syscall::ChangeView),
    ("pivot_root", [155, 217, 41, 218], Syscall::ChangeView),
    ("chroot", [161, 61, 51, 61], Syscall::ChangeView),
    ("setns", [308, 346, 268, 375], Syscall::ChangeView),
    ("io_uring_setup", [425; 4], Syscall::IoUring),
];

impl Abi {
    pub fn of(arch: u32) -> Option<&'static Self> {
        ABIS.iter().find(|abi| abi.arch == arch)
    }

    pub fn calls(&self) -> impl Iterator<Item = (u32, Syscall)> {
        let numbered = TABLE.iter().map(|(_, numbers, call)| (numbers[self.column], *call));
        numbered.filter(|(number, _)| *number != NONE)
    }

    pub fn call(&self, number: u32) -> Option<Syscall> {
        self.calls().find(|(own, _)| *own == number).map(|(_, call)| call)
    }
}

#[cfg(test)]
mod tests {
    use std::process::Command;

    use super::*;

    #[test]
    fn the_numbers_are_those_of_the_kernels_headers() {
        let options: &[&[&str]] =
            if cfg!(target_arch = "x86_64") { &[&[], &["-U__x86_64__", "-D__i386__"]] } else { &[&[]] };
        for (abi, options) in ABIS.iter().zip(options) {
            let read = ["-E", "-dM", "-include", "asm/unistd.h", "-x", "c", "/dev/null"];
            let macros = Command::new("cc").args(*options).args(read).output().unwrap().stdout;
            let macros = String::from_utf8(macros).unwrap();
            let mut compared = 0;
            for (name, numbers, _) in TABLE {
                let prefix = format!("#define __NR_{name} ");
                if let Some(number) =
                    macros.lines().find_map(|line| line.strip_prefix(&prefix)?.parse::<u32>().ok())
                {
                    assert_eq!(numbers[abi.column], number, "{name}");
                    compared += 1;
                }
            }
            assert!(compared > 20);
        }
    }
}
