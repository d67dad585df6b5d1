//! Keeps a caller's folder in /proc open while its calls follow one another. Finding that folder again for each is a good
//! part of what a trapped call costs.

use std::{
    cell::RefCell,
    ffi::OsString,
    os::{
        fd::{AsFd, BorrowedFd, OwnedFd},
        unix::ffi::OsStringExt,
    },
    path::{Path, PathBuf},
};

use rustix::{
    fs::{AtFlags, CWD, Mode, OFlags, Stat, open, readlinkat, statat},
    io::{Errno, Result},
};

use super::caller::Caller;

/// The last caller, and its folder once it has come twice.
#[derive(Default)]
pub struct ProcFolder(RefCell<Option<(Caller, Option<OwnedFd>)>>);

impl ProcFolder {
    pub fn link(&self, caller: Caller, entry: &str) -> Result<PathBuf> {
        let target =
            self.at(caller, Path::new(entry), |folder, path| readlinkat(folder, path, Vec::new()))?;
        Ok(OsString::from_vec(target.into_bytes()).into())
    }

    /// Does not follow a link at the end.
    pub fn stat(&self, caller: Caller, entry: &Path) -> Result<Stat> {
        self.at(caller, entry, |folder, path| statat(folder, path, AtFlags::SYMLINK_NOFOLLOW))
    }

    fn at<T>(
        &self,
        caller: Caller,
        entry: &Path,
        call: impl Fn(BorrowedFd, &Path) -> Result<T>,
    ) -> Result<T> {
        let kept = &mut *self.0.borrow_mut();
        if let Some((_, folder)) = kept.as_mut().filter(|(last, _)| *last == caller) {
            let flags = OFlags::PATH | OFlags::CLOEXEC;
            *folder = folder.take().or_else(|| open(caller.proc(""), flags, Mode::empty()).ok());
            match folder.as_ref().map(|folder| call(folder.as_fd(), entry)) {
                // The folder may be that of an earlier thread with this id.
                None | Some(Err(Errno::SRCH)) => {}
                Some(result) => return result,
            }
        }
        *kept = Some((caller, None));
        call(CWD, &Path::new(&caller.proc("")).join(entry))
    }
}

#[cfg(test)]
mod tests {
    use std::process::{Command, Stdio};

    use super::*;

    #[test]
    fn the_folder_of_a_thread_that_has_ended_is_not_used_for_the_next_with_its_id() {
        let mut ended = Command::new("cat").stdin(Stdio::piped()).spawn().unwrap();
        let folder = open(format!("/proc/{}", ended.id()), OFlags::PATH, Mode::empty()).unwrap();
        ended.wait().unwrap();
        let caller = Caller(std::process::id().cast_signed());
        let proc = ProcFolder(RefCell::new(Some((caller, Some(folder)))));
        assert_eq!(proc.link(caller, "cwd").unwrap(), std::env::current_dir().unwrap());
    }
}
