//! Finds the names that links give to ruled files. With `~/.aws` a link to `~/dotfiles/aws`, a program that has entered
//! that folder opens `~/dotfiles/aws/credentials`, and a rule about `~/.aws` must still hold.

use std::{
    collections::BTreeSet,
    os::unix::ffi::OsStrExt,
    path::{Path, PathBuf},
};

use parking_lot::RwLock;
use rustix::{
    fs::{CWD, Mode, OFlags, ResolveFlags, openat2},
    io::Errno,
};

use super::Target;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum LastLink {
    Follow,
    Keep,
}

pub struct Links {
    /// The files and folders that rules and guards name.
    places: Vec<PathBuf>,
    /// Those with a link on the way, and where each leads.
    linked: RwLock<Vec<(PathBuf, PathBuf)>>,
}

impl Links {
    pub fn new(places: BTreeSet<PathBuf>) -> Self {
        let links = Self { places: places.into_iter().collect(), linked: RwLock::default() };
        links.refresh();
        links
    }

    pub fn refresh(&self) {
        let linked = self.places.iter().filter(|place| !has_no_links(place, LastLink::Follow));
        let linked = linked.map(|place| (place.clone(), real(place))).collect();
        *self.linked.write() = linked;
    }

    pub fn add_names(&self, file: &mut Target) {
        for (place, real) in self.linked.read().iter().filter(|(_, real)| within(&file.real, real)) {
            let name = PathBuf::from_iter(place.iter().chain(file.real.iter().skip(real.iter().count())));
            if !file.spellings().any(|known| known == name) {
                file.named.push(name);
            }
        }
    }
}

/// One system call, where following a path takes one for each name.
pub fn has_no_links(path: &Path, last: LastLink) -> bool {
    let keep = if last == LastLink::Keep { OFlags::NOFOLLOW } else { OFlags::empty() };
    let opened =
        openat2(CWD, path, OFlags::PATH | OFlags::CLOEXEC | keep, Mode::empty(), ResolveFlags::NO_SYMLINKS);
    matches!(opened, Ok(_) | Err(Errno::NOENT | Errno::NOTDIR))
}

/// With the links of its existing part followed.
pub fn real(path: &Path) -> PathBuf {
    let resolved = |above: &Path| {
        Some(above.canonicalize().ok()?.iter().chain(path.strip_prefix(above).ok()?).collect())
    };
    path.ancestors().find_map(resolved).unwrap_or_else(|| path.to_owned())
}

/// As `Path::starts_with`, and several times faster, for paths that are tidy.
pub fn within(path: &Path, folder: &Path) -> bool {
    let rest = path.as_os_str().as_bytes().strip_prefix(folder.as_os_str().as_bytes());
    rest.is_some_and(|rest| rest.first().is_none_or(|next| *next == b'/') || folder.as_os_str() == "/")
}
