//! Files, where the systems differ. What is created here is for its owner only.

use std::{
    ffi::OsStr,
    fs::{DirBuilder, File, Metadata, OpenOptions, Permissions},
    io,
    os::unix::{
        ffi::OsStrExt,
        fs::{DirBuilderExt, MetadataExt, OpenOptionsExt, PermissionsExt},
    },
    path::{Path, PathBuf},
};

use atomic_write_file::AtomicWriteFile;

pub fn create_folder(path: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(path)
}

pub fn append_to(path: &Path) -> io::Result<File> {
    OpenOptions::new().append(true).create(true).mode(0o600).open(path)
}

pub fn replace(path: &Path) -> io::Result<AtomicWriteFile> {
    AtomicWriteFile::options().mode(0o600).open(path)
}

/// Makes a link at `to` that leads where the one at `from` does.
pub fn copy_link(from: &Path, to: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(from.read_link()?, to)
}

pub fn make_link(target: &Path, link: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(target, link)
}

pub fn mode_of(file: &Metadata) -> u32 {
    file.mode() & 0o777
}

/// A new file with exactly these permissions, whatever the umask.
pub fn create_with_mode(path: &Path, mode: u32) -> io::Result<File> {
    let file = OpenOptions::new().write(true).create_new(true).mode(0o600).open(path)?;
    // Some file systems have no permissions to set.
    file.set_permissions(Permissions::from_mode(mode)).ok();
    Ok(file)
}

/// It differs after any write, even one that puts the file's date back.
pub fn stamp(file: &Metadata) -> String {
    format!("{} {} {}", file.len(), file.ctime(), file.ctime_nsec())
}

pub fn is_executable(file: &Metadata) -> bool {
    file.mode() & 0o111 != 0
}

/// A path as git prints it.
pub fn exact_path(bytes: &[u8]) -> PathBuf {
    OsStr::from_bytes(bytes).into()
}
