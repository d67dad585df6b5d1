//! The files of a workspace: the checkout that holds a folder, or the folder itself outside git. No path leads out of
//! it or into git's own files, whether by `..` or by a link. All of this blocks, apart from the streams.

mod content;
mod mentions;
mod search;
#[cfg(test)]
#[cfg(unix)]
mod tests;
mod watch;

use std::{
    fs, io,
    path::{Component, Path, PathBuf},
};

use reins_git::{on_disk, path_of};
use reins_process::real_path;
use reins_types::{Error, ErrorCode, Result, editor::Editor, workspace::FolderEntries};

use crate::folders;

const MAX_ENTRIES: usize = 10_000;

#[derive(Clone)]
pub struct Workspace {
    top: PathBuf,
    /// Where sessions run, at or under `top`.
    folder: PathBuf,
}

impl Workspace {
    /// `folder` is absolute and has no links.
    pub fn of(folder: impl Into<PathBuf>) -> Self {
        let folder = folder.into();
        Self { top: folders::repository(&folder).to_owned(), folder }
    }

    pub fn top(&self) -> &Path {
        &self.top
    }

    /// `path` is that of a folder, and empty for the top.
    pub fn entries(&self, path: &str) -> Result<FolderEntries> {
        let name = |entry: fs::DirEntry| {
            let kind = entry.file_type().ok().filter(|_| !entry.file_name().eq_ignore_ascii_case(".git"))?;
            let is_folder = kind.is_dir()
                || kind.is_symlink() && self.inside(&entry.path()).is_ok_and(|real| real.is_dir());
            Some(path_of(entry.file_name().as_encoded_bytes()) + if is_folder { "/" } else { "" })
        };
        let entries = fs::read_dir(self.resolve(path)?).map_err(|error| unreadable(path, &error))?;
        let mut names: Vec<_> = entries.flatten().filter_map(name).collect();
        names.sort_by_cached_key(|name| (!name.ends_with('/'), name.to_lowercase()));
        let unlisted = names.len().saturating_sub(MAX_ENTRIES) as u32;
        names.truncate(MAX_ENTRIES);
        Ok(FolderEntries { names, unlisted })
    }

    pub fn editor_link(&self, editor: Editor, ssh: Option<&str>, path: &str, line: u32) -> Result<String> {
        Ok(editor.link(ssh, &with_slashes(&self.resolve(path)?), line))
    }

    /// The real path of what is there.
    fn resolve(&self, path: &str) -> Result<PathBuf> {
        self.inside(&self.top.join(on_disk(path))).map_err(|error| unreadable(path, &error))
    }

    /// The disk is not asked about a path that is plainly outside. On Windows that could reach another machine.
    fn inside(&self, path: &Path) -> io::Result<PathBuf> {
        let checked = |path: PathBuf| {
            let is_plain = |part: Component| !part.as_os_str().eq_ignore_ascii_case(".git");
            let is_inside = path.strip_prefix(&self.top).is_ok_and(|rest| rest.components().all(is_plain));
            if is_inside { Ok(path) } else { Err(io::Error::from(io::ErrorKind::CrossesDevices)) }
        };
        checked(real_path(checked(without_dots(path))?)?)
    }

    /// The name that clients know a path under the top by.
    fn name_of(&self, path: &Path) -> String {
        path_of(&with_slashes(path.strip_prefix(&self.top).unwrap_or(path)))
    }
}

fn without_dots(path: &Path) -> PathBuf {
    path.components().fold(PathBuf::new(), |mut plain, part| {
        match part {
            Component::ParentDir => drop(plain.pop()),
            part => plain.push(part),
        }
        plain
    })
}

fn with_slashes(path: &Path) -> Vec<u8> {
    let bytes = path.as_os_str().as_encoded_bytes().iter();
    bytes.map(|byte| if std::path::is_separator(char::from(*byte)) { b'/' } else { *byte }).collect()
}

fn unreadable(path: &str, error: &io::Error) -> Error {
    match error.kind() {
        io::ErrorKind::NotFound => {
            ErrorCode::NotFound.with(format!("{path} does not exist. It may have been moved or deleted."))
        }
        io::ErrorKind::CrossesDevices => ErrorCode::Forbidden
            .with(format!("{path} leads out of the workspace or into git's own files, so it is not opened.")),
        _ => ErrorCode::System.with(format!("Cannot read {path}: {error}.")),
    }
}

fn utf16_length(text: &str) -> u32 {
    text.encode_utf16().count() as u32
}
