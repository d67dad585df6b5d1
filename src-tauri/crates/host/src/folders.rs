//! Looking into the host's folders for a client that cannot.

use std::{fs, io, path::Path};

use reins_process::real_path;
use reins_types::{
    Error, ErrorCode, Result,
    app::{FolderListing, Project},
};

/// The absolute path, with `~` and links resolved, of a folder that exists.
pub fn resolve(home: &str, typed: &str) -> Result<String> {
    let path = match Path::new(typed).strip_prefix("~") {
        Ok(rest) => Path::new(home).join(rest),
        Err(_) => typed.into(),
    };
    if !path.is_absolute() {
        return Err(ErrorCode::Invalid.with(format!("Give the folder's full path, not {typed:?}.")));
    }
    require(&path)?;
    let resolved = real_path(&path).map_err(|error| unusable(&path, &error))?;
    resolved.into_os_string().into_string().map_err(|_| {
        ErrorCode::Invalid.with(format!("The path of {typed} is not valid UTF-8. Rename the folder."))
    })
}

/// The top of the git checkout that holds the folder, or the folder itself.
pub fn repository(folder: &Path) -> &Path {
    folder.ancestors().find(|above| above.join(".git").exists()).unwrap_or(folder)
}

pub fn require(folder: &Path) -> Result<()> {
    match fs::metadata(folder) {
        Ok(found) if found.is_dir() => Ok(()),
        Ok(_) => Err(unusable(folder, &io::ErrorKind::NotADirectory.into())),
        Err(error) => Err(unusable(folder, &error)),
    }
}

fn unusable(folder: &Path, error: &io::Error) -> Error {
    let folder = folder.display();
    ErrorCode::FolderGone.with(match error.kind() {
        io::ErrorKind::NotFound => {
            format!("The folder {folder} does not exist. Put it back, or choose another.")
        }
        _ => format!("Cannot open the folder {folder}: {error}. Choose another."),
    })
}

pub fn named(path: String) -> Project {
    let name = Path::new(&path).file_name().map_or_else(|| path.clone(), |name| name.display().to_string());
    Project { path, name }
}

pub fn list(path: String) -> Result<FolderListing> {
    let folder = Path::new(&path);
    let entries = fs::read_dir(folder).map_err(|error| unusable(folder, &error))?;
    let inner = entries.filter_map(|entry| Some(entry.ok()?.path())).filter(|path| path.is_dir());
    let mut folders: Vec<_> = inner
        .filter_map(|path| Some(named(path.to_str()?.to_owned())))
        .filter(|folder| !folder.name.starts_with('.'))
        .collect();
    folders.sort_by_cached_key(|folder| folder.name.to_lowercase());
    Ok(FolderListing { parent: folder.parent().map(|parent| parent.display().to_string()), folders, path })
}
