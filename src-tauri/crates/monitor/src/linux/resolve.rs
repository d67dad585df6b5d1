//! Finds the file that a path means to the thread that named it, and that file's path for the host.

use std::{
    ffi::OsString,
    fs, io,
    os::unix::ffi::OsStrExt,
    path::{Component, Path, PathBuf},
};

use rustix::fs::{AtFlags, CWD, StatxFlags, statx};

use super::{
    caller::{Caller, file_id},
    mounts,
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
    pub fn of(caller: Caller) -> Self {
        // Each mount namespace has its own ids for its mounts.
        let root = |path: &str| {
            let found = statx(CWD, path, AtFlags::empty(), StatxFlags::INO | StatxFlags::MNT_ID);
            found.map(|root| (root.stx_mnt_id, root.stx_ino))
        };
        if root(&caller.proc("root")) == root("/") { Self::Same } else { Self::Other }
    }
}

pub struct Resolver {
    pub caller: Caller,
    pub view: View,
}

impl Resolver {
    /// `folder` is a descriptor or `AT_FDCWD`. `None` for what the host has no path for, such as a pipe, or a file
    /// in a sandbox's own temporary folder.
    pub fn resolve(&self, folder: i32, given: OsString, last: LastLink) -> io::Result<Option<Target>> {
        let mut named = match folder {
            _ if given.as_bytes().starts_with(b"/") => PathBuf::new(),
            libc::AT_FDCWD => self.inside(self.caller.link("cwd")?),
            fd => self.inside(self.caller.link(format_args!("fd/{fd}"))?),
        };
        if !given.is_empty() {
            named.push(&given);
        }
        if !named.is_absolute() {
            return Ok(None);
        }
        // What /proc gives for a folder has no links in it.
        let is_bare = last == LastLink::Keep && !given.as_bytes().contains(&b'/');
        let given = (folder == libc::AT_FDCWD).then_some(given);
        if self.view == View::Same && (is_bare || has_no_links(&named, last)) {
            return Ok(Some(Target { real: tidy(named), named: Vec::new(), given }));
        }
        let real = self.follow(&named, last).and_then(|real| self.outside(real));
        let named = Some(tidy(named)).filter(|named| self.view == View::Same && Some(named) != real.as_ref());
        Ok(real.map(|real| Target { real, named: named.into_iter().collect(), given }))
    }

    pub fn cwd(&self) -> PathBuf {
        let found = self.resolve(libc::AT_FDCWD, OsString::new(), LastLink::Keep);
        found.ok().flatten().map_or_else(|| "/".into(), |folder| folder.real)
    }

    /// A path of the thread's, in a form that the monitor can open.
    fn reach(&self, path: &Path) -> PathBuf {
        match self.view {
            View::Same => path.to_owned(),
            View::Other => Path::new(&self.caller.proc("root")).join(path.strip_prefix("/").unwrap_or(path)),
        }
    }

    /// A path that /proc gave, as the thread would write it after a `chroot`.
    fn inside(&self, path: PathBuf) -> PathBuf {
        let root = (self.view == View::Other).then(|| self.caller.link("root").ok()).flatten();
        root.and_then(|root| Some(Path::new("/").join(path.strip_prefix(root).ok()?))).unwrap_or(path)
    }

    /// The host's path for one of the thread's, which has no links in it.
    fn outside(&self, path: PathBuf) -> Option<PathBuf> {
        if self.view == View::Same {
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
        for _ in 0..5_000 {
            let names =
                (0..random.usize(1..6)).map(|_| random.choice(["a", "b", "l", "f", "..", ".", ""]).unwrap());
            let path = format!("{}/{}", root.display(), Vec::from_iter(names).join("/"));
            for view in [View::Same, View::Other] {
                let resolver = Resolver { caller: Caller(std::process::id().cast_signed()), view };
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
