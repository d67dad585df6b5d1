//! Looking into the host's folders for a client that cannot.

use std::{fs, io, path::Path};

use nucleo_matcher::{
    Config, Matcher,
    pattern::{AtomKind, CaseMatching, Normalization, Pattern},
};
use reins_process::real_path;
use reins_types::{
    Error, ErrorCode, Result,
    app::{FolderListing, Project},
};

/// Completion looks no further, so that a home folder opened as a project stays quick.
const MAX_FILES: usize = 200_000;
const MAX_MATCHES: usize = 30;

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

/// Files that git would not ignore, best match first; among equals, the shortest path.
pub fn find_files(folder: &str, query: &str) -> Vec<String> {
    let walk = ignore::WalkBuilder::new(folder)
        .hidden(false)
        .require_git(false)
        .filter_entry(|entry| entry.file_name() != ".git")
        .build();
    let files = walk.flatten().take(MAX_FILES).filter_map(|entry| {
        let relative = entry.path().strip_prefix(folder).ok()?.to_str()?;
        (!entry.file_type()?.is_dir()).then(|| relative.to_owned())
    });
    let pattern = Pattern::new(query, CaseMatching::Smart, Normalization::Smart, AtomKind::Fuzzy);
    let mut matches = pattern.match_list(files, &mut Matcher::new(Config::DEFAULT.match_paths()));
    matches.sort_by(|(a, a_score), (b, b_score)| (b_score, a.len(), a).cmp(&(a_score, b.len(), b)));
    matches.into_iter().take(MAX_MATCHES).map(|(path, _)| path).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn completion_ranks_matches_and_leaves_out_ignored_files() {
        let project = tempfile::tempdir().unwrap();
        for file in ["src/auth.rs", "src/a/unit/thing.rs", "target/auth.rs", ".git/auth", "README.md"] {
            let path = project.path().join(file);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, "").unwrap();
        }
        fs::write(project.path().join(".gitignore"), "target\n").unwrap();
        assert_eq!(
            find_files(project.path().to_str().unwrap(), "auth"),
            ["src/auth.rs", "src/a/unit/thing.rs"]
        );
    }
}
