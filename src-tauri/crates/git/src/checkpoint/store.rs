//! The folder that holds checkpoints, and one copy of each content that they name.

use std::{
    collections::HashSet,
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
    time::SystemTime,
};

use reins_process::files::{create_folder, mode_of};
use reins_types::{ErrorCode, Result};
use sha2::{Digest, Sha256};

use super::{Checkpoint, Kind, MAX_FILE_MB, Step, Version};
use crate::{
    files::{self, cannot},
    paths::on_disk,
};

/// All of its methods may block.
#[derive(Clone, PartialEq)]
pub struct Store {
    pub(super) folder: PathBuf,
}

/// What is at a path.
pub(super) enum Found {
    /// Nothing, or a folder.
    Absent,
    File(Kind, Vec<u8>),
    LeftOut,
}

impl Found {
    /// Follows no link, in the path or at its end.
    pub fn at(top: &Path, path: &str) -> Self {
        let Some(file) = files::unlinked(top, &on_disk(path)) else { return Self::Absent };
        let read = || {
            Ok::<_, io::Error>(match file.symlink_metadata()? {
                found if found.is_dir() => Self::Absent,
                found if found.is_symlink() => {
                    Self::File(Kind::Link, file.read_link()?.into_os_string().into_encoded_bytes())
                }
                found if found.is_file() && found.len() <= MAX_FILE_MB << 20 => {
                    Self::File(Kind::File { mode: mode_of(&found) }, fs::read(&file)?)
                }
                _ => Self::LeftOut,
            })
        };
        read().unwrap_or_else(|error| match error.kind() {
            io::ErrorKind::NotFound => Self::Absent,
            _ => Self::LeftOut,
        })
    }
}

pub(super) fn version_of(kind: Kind, bytes: &[u8]) -> Version {
    Version { digest: format!("{:x}", Sha256::digest(bytes)), kind }
}

impl Store {
    pub fn new(folder: PathBuf) -> Self {
        Self { folder }
    }

    fn contents(&self) -> PathBuf {
        self.folder.join("contents")
    }

    fn records(&self) -> PathBuf {
        self.folder.join("records")
    }

    pub(super) fn content_file(&self, version: &Version) -> PathBuf {
        self.contents().join(&version.digest)
    }

    /// The copy of a file as the step found it, if there was one.
    pub fn copy_before(&self, step: &Step) -> Option<PathBuf> {
        step.before.as_ref().map(|version| self.content_file(version))
    }

    /// For work in progress. What a killed host leaves there is pruned.
    pub(super) fn scratch(&self) -> Result<tempfile::TempDir> {
        let folder = self.contents();
        create_folder(&folder)
            .and_then(|()| tempfile::tempdir_in(&folder))
            .map_err(cannot("write to", &folder))
    }

    pub(super) fn keep(&self, kind: Kind, bytes: &[u8]) -> Result<Version> {
        let version = version_of(kind, bytes);
        let file = self.content_file(&version);
        if !file.metadata().is_ok_and(|kept| kept.len() == bytes.len() as u64) {
            write(&self.contents(), &file, bytes)?;
        }
        Ok(version)
    }

    pub(super) fn read(&self, version: &Version) -> Result<Vec<u8>> {
        let file = self.content_file(version);
        let bytes = fs::read(&file).map_err(cannot("read the checkpoint's copy", &file))?;
        if version_of(version.kind, &bytes) != *version {
            return Err(
                ErrorCode::System.with(format!("The checkpoint's copy {} is damaged.", file.display()))
            );
        }
        Ok(bytes)
    }

    pub fn save(&self, name: &str, checkpoint: &Checkpoint) -> Result<()> {
        let json =
            serde_json::to_vec(checkpoint).map_err(|error| ErrorCode::System.with(error.to_string()))?;
        write(&self.records(), &self.records().join(name), &json)
    }

    /// `None` if it has been pruned, or cannot be read.
    pub fn load(&self, name: &str) -> Option<Checkpoint> {
        serde_json::from_slice(&fs::read(self.records().join(name)).ok()?).ok()
    }

    /// Deletes the checkpoints that are not `wanted` or were saved before `oldest`, and the contents that only they
    /// named. Nothing else may be using the store.
    pub fn prune(&self, wanted: &HashSet<String>, oldest: SystemTime) -> Result<()> {
        let mut named = HashSet::new();
        for (name, path) in entries(&self.records())? {
            let is_old = path.metadata().and_then(|it| it.modified()).is_ok_and(|saved| saved < oldest);
            if is_old || !wanted.contains(&name) {
                files::remove(&path)?;
                continue;
            }
            let json = fs::read(&path).map_err(cannot("read", &path))?;
            if let Ok(checkpoint) = serde_json::from_slice::<Checkpoint>(&json) {
                named.extend(checkpoint.digests().cloned());
            }
        }
        let unnamed = entries(&self.contents())?.into_iter().filter(|(name, _)| !named.contains(name));
        unnamed.into_iter().try_for_each(|(_, path)| files::remove(&path))
    }
}

fn entries(folder: &Path) -> Result<Vec<(String, PathBuf)>> {
    let named = |entry: fs::DirEntry| (entry.file_name().display().to_string(), entry.path());
    match fs::read_dir(folder) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Vec::new()),
        listed => {
            listed.and_then(|it| it.map(|entry| entry.map(named)).collect()).map_err(cannot("read", folder))
        }
    }
}

/// The file is whole or absent, even after a kill.
fn write(folder: &Path, file: &Path, bytes: &[u8]) -> Result<()> {
    let write = || {
        create_folder(folder)?;
        let mut temporary = tempfile::NamedTempFile::new_in(folder)?;
        temporary.write_all(bytes)?;
        temporary.persist(file).map(drop).map_err(|failed| failed.error)
    };
    write().map_err(cannot("write", file))
}
