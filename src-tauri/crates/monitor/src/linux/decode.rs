//! Reads a trapped call's arguments, and says what it would do.

use std::{
    ffi::{OsStr, OsString},
    io,
    path::PathBuf,
};

use super::{
    filter::Notification,
    resolve::Resolver,
    syscalls::{Abi, Follows, PathAt, Syscall},
};
use crate::decide::{Access, Change, LastLink, Target};

pub enum Event {
    File(Access),
    Exec(Exec),
    /// It connects to an address on a network.
    Connect,
    /// It asks that other processes not read its memory.
    Hide,
    /// It gives up gaining rights, as a sandbox does.
    Confine,
    ChangeView,
    Nothing,
}

pub struct Exec {
    pub file: Target,
    /// The path as the caller gave it.
    pub path: PathBuf,
    pub args: Vec<OsString>,
    /// The address of the new environment.
    pub environment: u64,
    /// Which of the call's arguments is the path.
    pub path_argument: usize,
}

pub struct Decoder<'a> {
    pub call: &'a Notification,
    pub abi: &'static Abi,
    pub resolver: &'a Resolver<'a>,
}

impl Decoder<'_> {
    pub fn event(&self) -> io::Result<Event> {
        use LastLink::{Follow, Keep};
        use PathAt::{Plain, Relative};
        let Some(syscall) = self.abi.call(self.call.data.nr.cast_unsigned()) else {
            return Ok(Event::Nothing);
        };
        match syscall {
            Syscall::Open(path) => self.open(path, self.int(path.next()), self.int(path.next() + 1)),
            Syscall::Creat => self.open(Plain(0), libc::O_CREAT | libc::O_WRONLY, self.int(1)),
            Syscall::OpenHow => self.open_how(),
            Syscall::Exec(path) => self.exec(path),
            Syscall::Truncate => self.change(Plain(0), Follow, Change::Write),
            Syscall::Remove(path) => self.change(path, Keep, Change::Remove),
            Syscall::MakeFolder(path) => self.change(path, Keep, Change::MakeFolder),
            Syscall::MakeNode(path) => self.change(path, Keep, Change::Create),
            Syscall::SetMode(path, follows) | Syscall::SetOwner(path, follows) => {
                let last = match follows {
                    Follows::UnlessFlag(at) if self.int(at) & libc::AT_SYMLINK_NOFOLLOW != 0 => Keep,
                    Follows::Always | Follows::UnlessFlag(_) => Follow,
                    Follows::Never => Keep,
                };
                let locks = matches!(syscall, Syscall::SetMode(..)) && self.int(path.next()) & 0o700 != 0o700;
                self.change(path, last, if locks { Change::Restrict } else { Change::SetMode })
            }
            Syscall::RenameWithFlags if self.int(4).cast_unsigned() & libc::RENAME_EXCHANGE != 0 => {
                self.pair(Relative(0), Keep, Relative(2), Access::Swap)
            }
            Syscall::RenameWithFlags => self.pair(Relative(0), Keep, Relative(2), Access::Rename),
            Syscall::Rename(from, to) => self.pair(from, Keep, to, Access::Rename),
            Syscall::Link => self.pair(Plain(0), Keep, Plain(1), Access::Link),
            Syscall::LinkAt => {
                let last = if self.int(4) & libc::AT_SYMLINK_FOLLOW == 0 { Keep } else { Follow };
                self.pair(Relative(0), last, Relative(2), Access::Link)
            }
            Syscall::Prctl => Ok(match (self.int(0), self.int(1)) {
                (libc::PR_SET_DUMPABLE, 0) => Event::Hide,
                (libc::PR_SET_NO_NEW_PRIVS, 1) => Event::Confine,
                _ => Event::Nothing,
            }),
            Syscall::Connect => {
                let mut family = [0; 2];
                self.resolver.caller.read(self.address(1), &mut family)?;
                let is_network = matches!(u16::from_ne_bytes(family).into(), libc::AF_INET | libc::AF_INET6);
                Ok(if is_network { Event::Connect } else { Event::Nothing })
            }
            Syscall::ChangeView => Ok(Event::ChangeView),
            Syscall::IoUring => Ok(Event::Nothing),
        }
    }

    fn int(&self, index: usize) -> i32 {
        self.call.data.args[index] as i32
    }

    fn address(&self, index: usize) -> u64 {
        self.call.data.args[index] & (u64::MAX >> (64 - 8 * self.abi.word_bytes))
    }

    /// The descriptor that a path starts from, and its text.
    fn named(&self, path: PathAt) -> io::Result<(i32, OsString)> {
        let text = |index| self.resolver.caller.string(self.address(index));
        Ok(match path {
            PathAt::Plain(at) => (libc::AT_FDCWD, text(at)?),
            PathAt::Relative(at) => (self.int(at), text(at + 1)?),
            PathAt::Descriptor => (self.int(0), OsString::new()),
        })
    }

    fn target(&self, path: PathAt, last: LastLink) -> io::Result<Option<Target>> {
        let (folder, text) = self.named(path)?;
        self.resolver.resolve(folder, text, last)
    }

    fn change(&self, path: PathAt, last: LastLink, change: Change) -> io::Result<Event> {
        Ok(self.target(path, last)?.map_or(Event::Nothing, |file| Event::File(Access::Change(file, change))))
    }

    fn pair(
        &self,
        from: PathAt,
        last: LastLink,
        to: PathAt,
        access: fn(Target, Target) -> Access,
    ) -> io::Result<Event> {
        let both = self.target(from, last)?.zip(self.target(to, LastLink::Keep)?);
        Ok(both.map_or(Event::Nothing, |(from, to)| Event::File(access(from, to))))
    }

    fn open(&self, path: PathAt, flags: i32, mode: i32) -> io::Result<Event> {
        let (folder, text) = self.named(path)?;
        self.opened(folder, text, flags, mode)
    }

    fn open_how(&self) -> io::Result<Event> {
        let mut how = [[0; 8]; 3];
        self.resolver.caller.read(self.address(2), how.as_flattened_mut())?;
        let [flags, mode, resolve] = how.map(u64::from_ne_bytes);
        let (folder, mut text) = self.named(PathAt::Relative(0))?;
        if resolve & libc::RESOLVE_IN_ROOT != 0 {
            text = [OsStr::new("./"), &text].into_iter().collect();
        }
        self.opened(folder, text, flags as i32, mode as i32)
    }

    fn opened(&self, folder: i32, text: OsString, flags: i32, mode: i32) -> io::Result<Event> {
        let has = |wanted| flags & wanted != 0;
        if has(libc::O_DIRECTORY | libc::O_PATH) {
            return Ok(Event::Nothing);
        }
        let is_new = has(libc::O_CREAT) && has(libc::O_EXCL);
        let last = if is_new || has(libc::O_NOFOLLOW) { LastLink::Keep } else { LastLink::Follow };
        let Some(file) = self.resolver.resolve(folder, text, last)? else { return Ok(Event::Nothing) };
        Ok(Event::File(match flags & libc::O_ACCMODE {
            _ if is_new && mode & 0o777 == 0o600 => Access::Change(file, Change::CreatePrivate),
            _ if is_new => Access::Change(file, Change::Create),
            libc::O_RDONLY if !has(libc::O_CREAT | libc::O_TRUNC) => Access::Read(file),
            libc::O_WRONLY => Access::Change(file, Change::Write),
            _ if has(libc::O_TRUNC) => Access::Change(file, Change::Write),
            _ => Access::Update(file),
        }))
    }

    fn exec(&self, at: PathAt) -> io::Result<Event> {
        let (folder, text) = self.named(at)?;
        // A search of PATH tries each folder. What is not there is not judged.
        let found = self.resolver.resolve(folder, text.clone(), LastLink::Follow)?;
        let is_missing =
            |file: &Target| !file.real.exists() && !file.real.to_string_lossy().ends_with(" (deleted)");
        if found.as_ref().is_some_and(is_missing) {
            return Ok(Event::Nothing);
        }
        let file = found.unwrap_or_else(|| Target::at(text.clone().into()));
        Ok(Event::Exec(Exec {
            path: if text.is_empty() { file.real.clone() } else { text.into() },
            file,
            args: self.resolver.caller.strings(self.address(at.next()), self.abi.word_bytes)?,
            environment: self.address(at.next() + 1),
            path_argument: at.next() - 1,
        }))
    }
}
