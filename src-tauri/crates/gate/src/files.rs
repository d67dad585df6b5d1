//! All that the gate asks of a file system, and the real one.

use std::{
    cell::RefCell,
    collections::HashMap,
    ffi::OsString,
    fs,
    path::{Path, PathBuf},
};

use crate::Search;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Entry {
    File,
    Folder,
    /// With its target as written.
    Link(PathBuf),
}

pub trait Files {
    /// What is at `path`, without following a link at its end.
    fn entry(&self, path: &Path) -> Option<Entry>;
    /// At most `limit` of the names in `folder`.
    fn names(&self, folder: &Path, limit: usize) -> Vec<String>;
    /// The files in `folder` that a search from `cwd` would open. Each entry that is looked at comes off `left`.
    fn searched(&self, folder: &Path, cwd: &Path, search: &Search, left: &mut usize) -> Vec<PathBuf>;
    /// A file's contents, unless it is longer than `limit`.
    fn bytes(&self, file: &Path, limit: u64) -> Option<Vec<u8>>;
}

pub struct Disk;

impl Files for Disk {
    fn entry(&self, path: &Path) -> Option<Entry> {
        let kind = fs::symlink_metadata(path).ok()?.file_type();
        if kind.is_symlink() {
            return fs::read_link(path).ok().map(Entry::Link);
        }
        Some(if kind.is_dir() { Entry::Folder } else { Entry::File })
    }

    fn names(&self, folder: &Path, limit: usize) -> Vec<String> {
        let entries = fs::read_dir(folder).into_iter().flatten().flatten();
        entries.take(limit).map(|entry| entry.file_name().to_string_lossy().into_owned()).collect()
    }

    fn searched(&self, folder: &Path, cwd: &Path, search: &Search, left: &mut usize) -> Vec<PathBuf> {
        search.walk(folder, cwd, left)
    }

    fn bytes(&self, file: &Path, limit: u64) -> Option<Vec<u8>> {
        // Reading a pipe or a device might never end.
        fs::metadata(file)
            .ok()
            .filter(|about| about.is_file() && about.len() <= limit)
            .and_then(|_| fs::read(file).ok())
    }
}

/// Looks at each path once. The paths of one call share most of their folders.
pub(crate) struct Remembered<'a>(&'a dyn Files, RefCell<HashMap<OsString, Option<Entry>>>);

impl<'a> Remembered<'a> {
    pub fn new(files: &'a dyn Files) -> Self {
        Self(files, RefCell::default())
    }
}

impl Files for Remembered<'_> {
    fn entry(&self, path: &Path) -> Option<Entry> {
        self.1.borrow_mut().entry(path.into()).or_insert_with(|| self.0.entry(path)).clone()
    }

    fn names(&self, folder: &Path, limit: usize) -> Vec<String> {
        self.0.names(folder, limit)
    }

    fn searched(&self, folder: &Path, cwd: &Path, search: &Search, left: &mut usize) -> Vec<PathBuf> {
        self.0.searched(folder, cwd, search, left)
    }

    fn bytes(&self, file: &Path, limit: u64) -> Option<Vec<u8>> {
        self.0.bytes(file, limit)
    }
}
