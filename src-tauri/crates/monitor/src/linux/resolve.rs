//! Finds the file that a path means to the thread that named it, and that file's path for the host.

use std::{
    cell::OnceCell,
    ffi::OsString,
    fs, io,
    os::unix::ffi::OsStrExt,
    path::{Component, Path, PathBuf},
};

use rustix::{
    fs::{AtFlags, CWD, StatxFlags, statat, statx},
    io::Errno,
};

use super::{
    caller::{Caller, file_id},
    mounts,
    proc_folder::ProcFolder,
};
use crate::decide::{LastLink, Target, has_no_links};

/// The system's own limit on links in one path.
const MAX_LINKS: usize = 40;

/// Whether a thread has the monitor's own root folder and mounts.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum View {
    Same,
    Other,
}

impl View {
    fn of(caller: Caller) -> Self {
        // Each mount namespace has its own ids for its mounts.
        let root = |path: &str| {
            let found = statx(CWD, path, AtFlags::empty(), StatxFlags::INO | StatxFlags::MNT_ID);
            found.map(|root| (root.stx_mnt_id, root.stx_ino))
        };
        if root(&caller.proc("root")) == root("/") { Self::Same } else { Self::Other }
    }
}

pub struct Resolver<'a> {
    pub caller: Caller,
    proc: &'a ProcFolder,
    /// Known from the start while no process of the session has changed its view.
    view: OnceCell<View>,
}

impl<'a> Resolver<'a> {
    pub fn new(caller: Caller, proc: &'a ProcFolder, view: Option<View>) -> Self {
        Self { caller, proc, view: view.map(OnceCell::from).unwrap_or_default() }
    }

    pub fn view(&self) -> View {
        *self.view.get_or_init(|| View::of(self.caller))
    }

    /// `folder` is a descriptor or `AT_FDCWD`. `None` for what the host has no path for, such as a pipe, or a file
    /// in a sandbox's own temporary folder.
    pub fn resolve(&self, folder: i32, given: OsString, last: LastLink) -> io::Result<Option<Target>> {
        let path = Path::new(&given);
        let (entry, rest) = match (path.strip_prefix("/"), folder) {
            (Ok(rest), _) => ("root".into(), rest),
            (Err(_), libc::AT_FDCWD) => ("cwd".into(), path),
            (Err(_), fd) => (format!("fd/{fd}"), path),
        };
        let start = if path.is_absolute() { "/".into() } else { self.proc.link(self.caller, &entry)? };
        if !start.is_absolute() {
            return Ok(None);
        }
        let named = joined(&start, rest);
        // What /proc gives for a folder has no links in it.
        let is_bare = last == LastLink::Keep && !given.as_bytes().contains(&b'/');
        let (real, named) = if (is_bare || has_no_links(&named, last)) && self.agrees(&entry, &start, rest) {
            (tidy(named), None)
        } else {
            let named = if path.is_absolute() { named } else { joined(&self.inside(start), rest) };
            let Some(real) = self.follow(&named, last).and_then(|real| self.outside(real)) else {
                return Ok(None);
            };
            // The name means the same to the host only if it leads to the same file there.
            let is_shared = |named: &PathBuf| self.view() == View::Same || file_id(named) == file_id(&real);
            let named = Some(tidy(named)).filter(|named| *named != real && is_shared(named));
            (real, named)
        };
        let given = (folder == libc::AT_FDCWD).then_some(given);
        Ok(Some(Target { real, named: named.into_iter().collect(), given }))
    }

    /// Whether `rest` is the same file from the thread's `entry` in /proc as it is from the host's `start`. So it is in
    /// most sandboxes, which show a folder under its own name. For a missing file, the nearest folder above decides.
    fn agrees(&self, entry: &str, start: &Path, rest: &Path) -> bool {
        let compare = |rest: &Path| {
            let ours = statat(CWD, start.join(rest), AtFlags::SYMLINK_NOFOLLOW);
            match (self.proc.stat(self.caller, &Path::new(entry).join(rest)), ours) {
                (Ok(theirs), Ok(ours)) => Some((theirs.st_dev, theirs.st_ino) == (ours.st_dev, ours.st_ino)),
                (Err(Errno::NOENT), Err(Errno::NOENT)) => None,
                _ => Some(false),
            }
        };
        self.view.get() == Some(&View::Same) || rest.ancestors().find_map(compare) == Some(true)
    }

    pub fn cwd(&self) -> PathBuf {
        let found = self.resolve(libc::AT_FDCWD, OsString::new(), LastLink::Keep);
        found.ok().flatten().map_or_else(|| "/".into(), |folder| folder.real)
    }

    /// A path of the thread's, in a form that the monitor can open.
    fn reach(&self, path: &Path) -> PathBuf {
        match self.view() {
            View::Same => path.to_owned(),
            View::Other => Path::new(&self.caller.proc("root")).join(path.strip_prefix("/").unwrap_or(path)),
        }
    }

    /// A path that /proc gave, as the thread would write it after a `chroot`.
    fn inside(&self, path: PathBuf) -> PathBuf {
        let root = (self.view() == View::Other).then(|| self.caller.link("root").ok()).flatten();
        root.and_then(|root| Some(Path::new("/").join(path.strip_prefix(root).ok()?))).unwrap_or(path)
    }

    /// The host's path for one of the thread's, which has no links in it.
    fn outside(&self, path: PathBuf) -> Option<PathBuf> {
        if self.view() == View::Same {
            return Some(path);
        }
        let (existing, id) = path.ancestors().find_map(|above| Some((above, file_id(self.reach(above))?)))?;
        let root = self.caller.link("root").ok()?;
        let in_root = |path: &Path| root.join(path.strip_prefix("/").unwrap_or(path));
        // Most sandboxes show a folder under its own name.
        if file_id(in_root(existing)) == Some(id) {
            return Some(in_root(&path));
        }
        let theirs = fs::read(self.caller.proc("mountinfo")).ok()?;
        mounts::translate(&path, &theirs, &fs::read("/proc/self/mountinfo").ok()?)
    }

    fn follow(&self, path: &Path, last: LastLink) -> Option<PathBuf> {
        let names = |path: &Path| Vec::from_iter(path.iter().rev().map(OsString::from));
        let (mut real, mut left, mut links) = (PathBuf::new(), names(path), 0);
        while let Some(name) = left.pop() {
            if name == ".." {
                real.pop();
                continue;
            }
            real.extend((name != ".").then_some(&name));
            if left.is_empty() && last == LastLink::Keep {
                break;
            }
            let Some(target) = self.link_at(&real) else { continue };
            links += 1;
            // A descriptor's link may read "pipe:[7]".
            if links > MAX_LINKS
                || real.starts_with("/proc")
                    && target.as_os_str().as_bytes().contains(&b'[')
                    && target.is_relative()
            {
                return None;
            }
            real.pop();
            left.extend(names(&target));
        }
        Some(real)
    }

    fn link_at(&self, path: &Path) -> Option<PathBuf> {
        // Read by the monitor, /proc/self would lead to the monitor.
        match ["/proc/self", "/proc/thread-self"].iter().find_map(|own| path.strip_prefix(own).ok()) {
            Some(rest) => self.caller.link(rest.display()).ok().map(|target| self.inside(target)),
            None => fs::read_link(self.reach(path)).ok(),
        }
    }
}

/// Without a slash at the end if `rest` is empty.
fn joined(start: &Path, rest: &Path) -> PathBuf {
    if rest.as_os_str().is_empty() { start.to_owned() } else { start.join(rest) }
}

/// Without `.`, `..` and doubled or trailing slashes.
fn tidy(path: PathBuf) -> PathBuf {
    let mut names = path.as_os_str().as_bytes().split(|byte| *byte == b'/').skip(1);
    if !names.any(|name| matches!(name, b"" | b"." | b"..")) {
        return path;
    }
    path.components().fold(PathBuf::new(), |mut tidy, component| {
        match component {
            Component::ParentDir => drop(tidy.pop()),
            other => tidy.push(other),
        }
        tidy
    })
}

#[cfg(test)]
mod tests {
    use std::os::unix::fs::symlink;

    use super::*;

    #[test]
    fn a_path_leads_where_the_kernel_says() {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().canonicalize().unwrap();
        fs::create_dir_all(root.join("a/b")).unwrap();
        fs::write(root.join("a/f"), "").unwrap();
        for (link, target) in
            [("l", Path::new("a/b")), ("a/l", &root), ("a/b/l", Path::new("../f")), ("f", Path::new("f"))]
        {
            symlink(target, root.join(link)).unwrap();
        }
        let (mut random, mut compared) = (fastrand::Rng::with_seed(1), 0);
        let proc = ProcFolder::default();
        for _ in 0..5_000 {
            let names =
                (0..random.usize(1..6)).map(|_| random.choice(["a", "b", "l", "f", "..", ".", ""]).unwrap());
            let path = format!("{}/{}", root.display(), Vec::from_iter(names).join("/"));
            for view in [Some(View::Same), Some(View::Other), None] {
                let resolver = Resolver::new(Caller(std::process::id().cast_signed()), &proc, view);
                let found = resolver.resolve(libc::AT_FDCWD, path.clone().into(), LastLink::Follow).unwrap();
                if let Ok(expected) = fs::canonicalize(&path) {
                    assert_eq!(found.unwrap().real, expected, "{path}");
                    compared += 1;
                }
            }
        }
        assert!(compared > 2_000);
    }
}
