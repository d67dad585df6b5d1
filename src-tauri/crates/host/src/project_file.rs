//! A project's `.reins/project.toml`, always the one in its own checkout. A write keeps all else in the file.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use reins_types::{
    Error, ErrorCode, Result,
    task::{ProjectFile, RUN, TEARDOWN},
};
use toml_edit::{Array, DocumentMut, Item, Table, value};

use crate::{files, settings};

/// The table of further scripts. [`RUN`] and [`TEARDOWN`] stand beside it.
pub const SCRIPTS: &str = "scripts";

fn path(project: &str) -> PathBuf {
    Path::new(project).join(".reins/project.toml")
}

pub fn read(project: &str) -> Result<ProjectFile> {
    let file = path(project);
    interpret(&file, &open(&file)?.1)
}

/// The command of one script.
pub fn script(project: &str, name: &str) -> Result<String> {
    let mut scripts = read(project)?.scripts;
    scripts.remove(name).ok_or_else(|| {
        let known = Vec::from_iter(scripts.into_keys()).join(", ");
        let advice = if known.is_empty() {
            "Add one, such as `run = \"npm run dev\"`".into()
        } else {
            format!("It has {known}")
        };
        ErrorCode::NotFound.with(format!("{} has no script {name}. {advice}.", path(project).display()))
    })
}

pub fn write(project: &str, wanted: ProjectFile) -> Result<ProjectFile> {
    let file = path(project);
    let (before, document) = open(&file)?;
    let old = interpret(&file, &document)?;
    let scripts = old.scripts.clone().into_iter().chain(wanted.scripts).collect();
    let wanted = tidy(ProjectFile { scripts, ..wanted });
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
        for name in old.scripts.keys().chain(wanted.scripts.keys()) {
            if old.scripts.get(name) != wanted.scripts.get(name) {
                set_script(table, name, wanted.scripts.get(name));
            }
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
    let named = document.get(&key(document, SCRIPTS));
    let named =
        named.map(|item| item.as_table_like().ok_or_else(|| broken(file, "`scripts` must be a table")));
    let usual =
        [RUN, TEARDOWN].into_iter().filter_map(|name| Some((name, document.get(&key(document, name))?)));
    let script = |(name, item): (&str, &Item)| {
        let command =
            item.as_str().ok_or_else(|| broken(file, format!("`{name}` must be a command in quotes")))?;
        Ok((name.to_owned(), command.to_owned()))
    };
    let scripts = named.transpose()?.into_iter().flat_map(|table| table.iter()).chain(usual).map(script);
    Ok(tidy(ProjectFile {
        setup,
        copy: copy.collect::<Result<_>>()?,
        scripts: scripts.collect::<Result<_>>()?,
    }))
}

fn tidy(ProjectFile { setup, copy, scripts }: ProjectFile) -> ProjectFile {
    let filled = |text: String| Some(tidy_command(&text)).filter(|text| !text.is_empty());
    let scripts =
        BTreeMap::from_iter(scripts.into_iter().filter_map(|(name, text)| Some((name, filled(text)?))));
    ProjectFile {
        setup: setup.and_then(filled),
        copy: copy.into_iter().filter_map(filled).collect(),
        scripts,
    }
}

pub fn tidy_command(text: &str) -> String {
    text.trim().replace("\r\n", "\n")
}

/// [`RUN`] and [`TEARDOWN`] go at the top, unless the file has them among the others.
fn set_script(document: &mut Table, name: &str, command: Option<&String>) {
    let scripts = key(document, SCRIPTS);
    let is_among_others = document.get(&scripts).is_some_and(|others| others.get(name).is_some());
    if [RUN, TEARDOWN].contains(&name) && (!is_among_others || document.contains_key(&key(document, name))) {
        return set(document, name, command.map(value));
    }
    if let Some(others) = document.entry(&scripts).or_insert_with(toml_edit::table).as_table_like_mut() {
        match command {
            Some(command) => others.insert(name, value(command)),
            None => others.remove(name),
        };
    }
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

#[cfg(test)]
mod tests {
    use super::*;

    fn project(text: &str) -> (tempfile::TempDir, String) {
        let folder = tempfile::tempdir().unwrap();
        std::fs::create_dir(folder.path().join(".reins")).unwrap();
        let project = folder.path().display().to_string();
        std::fs::write(path(&project), text).unwrap();
        (folder, project)
    }

    #[test]
    fn saving_changes_only_the_scripts_that_are_given() {
        let (_folder, project) =
            project("Run = 'old' # ours\n\n[scripts]\ntest = 'make test'\nteardown = 'down'\n");
        let scripts =
            [(RUN, "new"), (TEARDOWN, ""), ("lint", "make lint")].map(|(a, b)| (a.into(), b.into())).into();
        let saved = write(&project, ProjectFile { scripts, ..Default::default() }).unwrap();
        assert_eq!(
            std::fs::read_to_string(path(&project)).unwrap(),
            "Run = \"new\" # ours\n\n[scripts]\ntest = 'make test'\nlint = \"make lint\"\n"
        );
        assert_eq!(read(&project).unwrap(), saved);
    }

    #[test]
    fn a_script_that_is_missing_or_malformed_is_named() {
        for (text, cause) in [
            ("", "has no script run. Add one"),
            ("scripts = { test = 'make' }", "has no script run. It has test."),
            ("run = ['a']", "`run` must be a command"),
            ("scripts = 'a'", "`scripts` must be a table"),
            ("[scripts.test]\ncommand = 'a'", "`test` must be a command"),
        ] {
            let error = script(&project(text).1, RUN).unwrap_err();
            assert!(error.message.contains(cause), "{error}");
        }
    }
}
