//! Files in a checkout. A link is copied or removed as a link, and never followed.

use std::{
    fs, io,
    path::{Component, Path, PathBuf},
};

use reins_types::{Error, ErrorCode, Result};

use crate::paths::on_disk;

/// A path from a client has to stay in the checkout, and out of git's own files.
pub(crate) fn checked(path: &str) -> Result<PathBuf> {
    let plain =
        |part: Component| matches!(part, Component::Normal(name) if !name.eq_ignore_ascii_case(".git"));
    Some(on_disk(path))
        .filter(|path| path.file_name().is_some() && path.components().all(plain))
        .ok_or_else(|| ErrorCode::Invalid.with(format!("{path:?} is not a path in this checkout.")))
}

/// The path under `top`, unless a link or a file stands where one of its folders would be.
pub(crate) fn unlinked(top: &Path, path: &Path) -> Option<PathBuf> {
    let mut folders = path.ancestors().skip(1).filter(|folder| !folder.as_os_str().is_empty());
    let blocked =
        folders.any(|folder| top.join(folder).symlink_metadata().is_ok_and(|found| !found.is_dir()));
    (!blocked).then(|| top.join(path.components().as_path()))
}

pub(crate) fn exists(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

/// `to` must not exist.
pub(crate) fn copy(from: &Path, to: &Path) -> Result<()> {
    let copy = || {
        to.parent().map_or(Ok(()), fs::create_dir_all)?;
        match from.symlink_metadata()?.file_type() {
            kind if kind.is_symlink() => reins_process::files::copy_link(from, to),
            kind if kind.is_file() => fs::copy(from, to).map(drop),
            _ => Err(io::Error::other("it is not a file")),
        }
    };
    copy().map_err(cannot("copy", from))
}

/// `to` must not exist. What is neither a file, a link nor a folder, such as a socket, is left out.
pub(crate) fn copy_folder(from: &Path, to: &Path) -> Result<()> {
    fs::create_dir_all(to).map_err(cannot("create", to))?;
    for entry in fs::read_dir(from).map_err(cannot("read", from))? {
        let entry = entry.map_err(cannot("read", from))?;
        let (from, to) = (entry.path(), to.join(entry.file_name()));
        match entry.file_type().map_err(cannot("read", &from))? {
            kind if kind.is_dir() => copy_folder(&from, &to)?,
            kind if kind.is_file() || kind.is_symlink() => copy(&from, &to)?,
            _ => {}
        }
    }
    Ok(())
}

pub(crate) fn rename(from: &Path, to: &Path) -> Result<()> {
    to.parent()
        .map_or(Ok(()), fs::create_dir_all)
        .and_then(|()| fs::rename(from, to))
        .map_err(cannot("move", from))
}

/// Removes whatever is there, if anything is.
pub(crate) fn remove(path: &Path) -> Result<()> {
    match path.symlink_metadata() {
        Ok(found) if found.is_dir() => fs::remove_dir_all(path),
        Ok(_) => fs::remove_file(path),
        Err(_) => Ok(()),
    }
    .map_err(cannot("remove", path))
}

pub(crate) fn cannot(verb: &str, path: &Path) -> impl FnOnce(io::Error) -> Error {
    move |error| ErrorCode::System.with(format!("Cannot {verb} {}: {error}.", path.display()))
}
