//! Files, where the systems differ. What is created here takes its folder's access list, which within the user's
//! profile admits only its owner and the administrators.

use std::{
    fs::{self, File, Metadata, OpenOptions},
    io,
    os::windows::fs::{FileTypeExt, MetadataExt, symlink_dir, symlink_file},
    path::{Path, PathBuf},
};

use atomic_write_file::AtomicWriteFile;

pub fn create_folder(path: &Path) -> io::Result<()> {
    fs::create_dir_all(path)
}

pub fn append_to(path: &Path) -> io::Result<File> {
    // A file that is open only for appending cannot be locked.
    OpenOptions::new().read(true).append(true).create(true).open(path)
}

pub fn replace(path: &Path) -> io::Result<AtomicWriteFile> {
    AtomicWriteFile::open(path)
}

/// Makes a link at `to` that leads where the one at `from` does.
pub fn copy_link(from: &Path, to: &Path) -> io::Result<()> {
    let (kind, target) = (from.symlink_metadata()?.file_type(), from.read_link()?);
    if kind.is_symlink_dir() { symlink_dir(target, to) } else { symlink_file(target, to) }
}

pub fn make_link(target: &Path, link: &Path) -> io::Result<()> {
    let is_folder = link.parent().is_some_and(|folder| folder.join(target).is_dir());
    if is_folder { symlink_dir(target, link) } else { symlink_file(target, link) }
}

/// Windows has no such permissions.
pub fn mode_of(_: &Metadata) -> u32 {
    0o644
}

pub fn create_with_mode(path: &Path, _mode: u32) -> io::Result<File> {
    File::create_new(path)
}

/// It differs after a write.
pub fn stamp(file: &Metadata) -> String {
    format!("{} {} {}", file.len(), file.creation_time(), file.last_write_time())
}

/// Windows marks none, and Git's shell runs any file.
pub fn is_executable(_: &Metadata) -> bool {
    true
}

/// A path as git prints it.
pub fn exact_path(bytes: &[u8]) -> PathBuf {
    String::from_utf8_lossy(bytes).into_owned().into()
}
