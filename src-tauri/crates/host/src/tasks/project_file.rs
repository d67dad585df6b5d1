//! A project's `.reins/project.toml`, always the one in its own checkout. A write keeps all else in the file.

use std::path::{Path, PathBuf};

use reins_types::{Error, ErrorCode, Result, task::ProjectFile};
use toml_edit::{Array, DocumentMut, Item, Table, value};

use crate::{files, settings};

fn path(project: &str) -> PathBuf {
    Path::new(project).join(".reins/project.toml")
}

pub fn read(project: &str) -> Result<ProjectFile> {
    let file = path(project);
    interpret(&file, &open(&file)?.1)
}

pub fn write(project: &str, wanted: ProjectFile) -> Result<ProjectFile> {
    let (file, wanted) = (path(project), tidy(wanted));
    let (before, document) = open(&file)?;
    let old = interpret(&file, &document)?;
    if old == wanted {
        return Ok(old);
    }
    let after = settings::edit_document(&before, |table| {
        if old.setup != wanted.setup {
            set(table, "setup", wanted.setup.as_ref().map(value));
        }
        if old.copy != wanted.copy {
            let list = Some(Array::from_iter(&wanted.copy)).filter(|list| !list.is_empty());
            set(table, "copy", list.map(value));
        }
        Ok(())
    })?;
    // A cloned repository could otherwise lead this write to any file of the user's.
    if file.ancestors().take(2).any(Path::is_symlink) {
        return Err(ErrorCode::Invalid.with(format!("{} is behind a link. Edit it by hand.", file.display())));
    }
    file.parent().map(std::fs::create_dir);
    files::save(&file, &after)?;
    Ok(wanted)
}

fn open(file: &Path) -> Result<(String, DocumentMut)> {
    let text = settings::read_file(file).map_err(|error| broken(file, error))?;
    let document = text.parse().map_err(|error| broken(file, error))?;
    Ok((text, document))
}

fn interpret(file: &Path, document: &DocumentMut) -> Result<ProjectFile> {
    let text = |item: Option<&str>, problem| item.map(str::to_owned).ok_or_else(|| broken(file, problem));
    let setup = document.get(&key(document, "setup"));
    let setup = setup.map(|item| text(item.as_str(), "`setup` must be a command in quotes")).transpose()?;
    let copy = match document.get(&key(document, "copy")) {
        Some(item) => {
            item.as_array().map_or(vec![item.as_str()], |list| list.iter().map(|it| it.as_str()).collect())
        }
        None => vec![],
    };
    let copy = copy.into_iter().map(|item| text(item, "`copy` must be a list of paths in quotes"));
    Ok(tidy(ProjectFile { setup, copy: copy.collect::<Result<_>>()? }))
}

fn tidy(ProjectFile { setup, copy }: ProjectFile) -> ProjectFile {
    let filled = |text: String| Some(text.trim().replace("\r\n", "\n")).filter(|text| !text.is_empty());
    ProjectFile { setup: setup.and_then(filled), copy: copy.into_iter().filter_map(filled).collect() }
}

/// The key as the file spells it.
fn key(document: &Table, name: &str) -> String {
    document.iter().map(|(key, _)| key).find(|key| key.eq_ignore_ascii_case(name)).unwrap_or(name).to_owned()
}

fn set(document: &mut Table, name: &str, item: Option<Item>) {
    let key = key(document, name);
    let Some(mut item) = item else { return settings::remove_key(document, &key) };
    if let (Some(old), Some(new)) = (document.get(&key).and_then(Item::as_value), item.as_value_mut()) {
        *new.decor_mut() = old.decor().clone();
    }
    document[key.as_str()] = item;
}

fn broken(file: &Path, cause: impl std::fmt::Display) -> Error {
    let cause = cause.to_string();
    ErrorCode::SettingsBroken.with(format!(
        "Cannot use {}. Fix the file:\n{}",
        file.display(),
        cause.trim_end()
    ))
}
