//! Finds the settings that Orca itself would load. Its folder is only read, and a store that it has replaced is
//! never used in place of one that is damaged.

use std::{
    fs::File,
    io::{self, Read},
    path::{Path, PathBuf},
};

use reins_process::real_path;
use reins_types::{ErrorCode, Result};
use rusqlite::{Connection, OptionalExtension};
use serde_json::Value;

use super::document::{Document, without_bom};

const INDEX: &str = "orca-profile-index.json";
const DATABASE: &str = "profile-state.db";
/// Says that the database has taken over from the JSON file.
const AUTHORITY: &str = "profile-state.db.authority";
const JSON: &str = "orca-data.json";
const DEFAULT_PROFILE: &str = "local-default";

const MAX_FILE: u64 = 512 << 20;
const COPY_ATTEMPTS: usize = 5;

pub struct Stored {
    pub file: PathBuf,
    pub(crate) document: Document,
    pub problems: Vec<String>,
}

/// Reads the first of `folders` that holds a profile. A database is copied into `scratch` for the while.
pub fn read(folders: &[String], scratch: &Path) -> Result<Stored> {
    for folder in folders.iter().map(Path::new) {
        let mut problems = Vec::new();
        let active = active_profile(folder).unwrap_or_else(|cause| {
            problems.push(format!("{INDEX} does not say which profile is in use: {cause}."));
            None
        });
        let profiles = active.as_deref().into_iter().chain([DEFAULT_PROFILE]);
        let places = profiles.map(|id| folder.join("profiles").join(id)).chain([folder.to_owned()]);
        for (tried, place) in places.enumerate() {
            let Some((file, document)) = read_place(&place, scratch)? else { continue };
            if let Some(id) = active.as_ref().filter(|id| tried > 0 && *id != DEFAULT_PROFILE) {
                problems.push(format!("The profile in use, {id:?}, has no settings, so others were read."));
            }
            return Ok(Stored { file, document, problems });
        }
    }
    let places = if folders.is_empty() { "the usual places".into() } else { folders.join(" or ") };
    Err(ErrorCode::NotFound
        .with(format!("There is no Orca profile in {places}. Name the folder that holds {INDEX} or {JSON}.")))
}

fn active_profile(folder: &Path) -> Result<Option<String>, String> {
    let file = folder.join(INDEX);
    if !file.exists() {
        return Ok(None);
    }
    let bytes = read_bytes(&file).map_err(|error| error.to_string())?;
    let index: Value = serde_json::from_slice(without_bom(&bytes)).map_err(|error| error.to_string())?;
    let named = index["activeProfileId"].as_str().or(index["profiles"][0]["id"].as_str());
    match named.ok_or("it names none")? {
        id if matches!(id, "" | "." | "..") || id.contains(['/', '\\', ':', '\0']) => {
            Err(format!("{id:?} is not a profile's name"))
        }
        id => Ok(Some(id.to_owned())),
    }
}

fn read_place(place: &Path, scratch: &Path) -> Result<Option<(PathBuf, Document)>> {
    // A link that leads nowhere still shows that the file was in use.
    let has = |name| place.join(name).symlink_metadata().is_ok();
    let (name, document) = if has(DATABASE) {
        (DATABASE, query(place, scratch).and_then(|payload| Ok(Document::of_settings(&payload)?)))
    } else if has(AUTHORITY) {
        let cause = format!("it is missing, and {JSON} has been out of date since Orca moved to it");
        (DATABASE, Err(cause.into()))
    } else if has(JSON) {
        let bytes = read_bytes(&place.join(JSON)).map_err(Cause::from);
        (JSON, bytes.and_then(|bytes| Ok(Document::of_profile(&bytes)?)))
    } else {
        return Ok(None);
    };
    let file = place.join(name);
    match document {
        Ok(document) => Ok(Some((file, document))),
        Err(cause) => Err(ErrorCode::Invalid.with(format!(
            "Cannot read Orca's settings from {}: {cause}. Open Orca to check them, quit it, and try again.",
            file.display()
        ))),
    }
}

type Cause = Box<dyn std::error::Error>;

/// SQLite writes `-shm` even for a reader, and `immutable` would hide what is still in the log. A copy has neither
/// fault, and waits for no lock.
fn query(place: &Path, scratch: &Path) -> Result<Vec<u8>, Cause> {
    let copy = copy_database(place, scratch)?;
    let sql = "SELECT CAST(payload AS BLOB) FROM profile_state_documents WHERE domain = 'settings'";
    let payload = Connection::open(copy.path().join(DATABASE))?.query_row(sql, [], |row| row.get(0));
    Ok(payload.optional()?.ok_or("it holds no settings")?)
}

/// The database and its logs, as they were at one moment.
fn copy_database(place: &Path, scratch: &Path) -> io::Result<tempfile::TempDir> {
    // SQLite keeps the logs beside the file that a link leads to.
    let database = real_path(place.join(DATABASE))?;
    let files = ["", "-wal", "-journal"].map(|suffix| {
        let mut path = database.clone().into_os_string();
        path.push(suffix);
        (PathBuf::from(path), format!("{DATABASE}{suffix}"))
    });
    let stamps = || {
        files.each_ref().map(|(path, _)| path.metadata().ok().map(|file| (file.len(), file.modified().ok())))
    };
    for _ in 0..COPY_ATTEMPTS {
        let copy = tempfile::tempdir_in(scratch)?;
        let before = stamps();
        let mut present = files.iter().zip(&before).filter(|(_, stamp)| stamp.is_some());
        let copied = present.try_for_each(|((path, name), _)| {
            io::copy(&mut open(path)?, &mut File::create(copy.path().join(name))?).map(drop)
        });
        if stamps() == before {
            return copied.map(|()| copy);
        }
    }
    Err(io::Error::other("Orca keeps writing to it"))
}

fn read_bytes(path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    open(path)?.read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Refuses a pipe or a device, which could block for ever.
fn open(path: &Path) -> io::Result<File> {
    match path.metadata()? {
        file if !file.is_file() => Err(io::Error::other("it is not a file")),
        file if file.len() > MAX_FILE => {
            Err(io::Error::other(format!("it is larger than the limit of {} MB", MAX_FILE >> 20)))
        }
        _ => File::open(path),
    }
}
