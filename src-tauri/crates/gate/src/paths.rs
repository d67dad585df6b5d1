//! Turns what a call names into the file that the system would open.

use std::{
    borrow::Cow,
    path::{Component, Path, PathBuf},
};

use crate::{
    Context, Entry, Files, glob,
    limits::{Budget, MAX_ENTRIES, Stop},
};

/// The system's own limit on links in one path.
const MAX_LINKS: usize = 40;

/// `text` from `cwd`, with a leading `~` expanded.
pub(crate) fn absolute(text: &str, cwd: &Path, home: &Path) -> PathBuf {
    if let Some(path) = on_drive(text).filter(|_| cfg!(windows)) {
        return path.into();
    }
    let Some(rest) = text.strip_prefix('~') else { return cwd.join(text) };
    let (user, rest) = rest.split_once('/').unwrap_or((rest, ""));
    let base = match user {
        "" => home.to_owned(),
        "+" => cwd.to_owned(),
        user if home.ends_with(user) => home.to_owned(),
        _ => return cwd.join(text),
    };
    base.join(rest.trim_start_matches('/'))
}

/// Git Bash writes `C:/x` as `/c/x`.
fn on_drive(text: &str) -> Option<String> {
    let rest = text.strip_prefix('/')?;
    let (drive, rest) = rest.split_once('/').unwrap_or((rest, ""));
    matches!(drive.as_bytes(), [letter] if letter.is_ascii_alphabetic()).then(|| format!("{drive}:/{rest}"))
}

/// Without `.` and `..`, as if nothing were a link.
pub(crate) fn tidy(path: &Path) -> PathBuf {
    let mut tidy = PathBuf::new();
    for component in path.components() {
        match component {
            Component::ParentDir => drop(tidy.pop()),
            Component::CurDir => {}
            other => tidy.push(other),
        }
    }
    tidy
}

/// With every link followed, whether or not the file exists yet.
pub(crate) fn resolve(path: &Path, files: &dyn Files) -> PathBuf {
    let (mut real, mut links) = (PathBuf::new(), 0);
    follow(path, &mut real, &mut links, files);
    real
}

fn follow(path: &Path, real: &mut PathBuf, links: &mut usize, files: &dyn Files) {
    // How far the path has gone below the last folder that exists.
    let mut missing = 0usize;
    for component in path.components() {
        match component {
            Component::ParentDir => {
                real.pop();
                missing = missing.saturating_sub(1);
            }
            Component::CurDir => {}
            Component::Prefix(_) | Component::RootDir => real.push(component),
            Component::Normal(name) => {
                real.push(name);
                // Links under /proc would lead to this process's files, not the agent's.
                match (missing == 0 && !real.starts_with("/proc")).then(|| files.entry(real)).flatten() {
                    Some(Entry::Link(target)) if *links < MAX_LINKS => {
                        *links += 1;
                        real.pop();
                        follow(&target, real, links, files);
                    }
                    Some(_) => {}
                    None => missing += 1,
                }
            }
        }
    }
}

/// What `path` leads to.
pub(crate) fn target(path: &Path, files: &dyn Files) -> Option<Entry> {
    match files.entry(path)? {
        Entry::Link(_) => files.entry(&resolve(path, files)),
        entry => Some(entry),
    }
}

/// The null device and a process's own streams are no files.
pub(crate) fn is_stream(path: &Path) -> bool {
    let Some(name) = path.to_str().and_then(|path| path.strip_prefix("/dev/")) else { return false };
    matches!(name, "null" | "stdin" | "stdout" | "stderr" | "tty" | "zero" | "random" | "urandom")
        || name.strip_prefix("fd/").is_some_and(|number| number.parse::<u32>().is_ok())
}

/// A path's names from the root down. A drive is its letter, as in rules.
pub(crate) fn names(path: &Path) -> Vec<Cow<'_, str>> {
    let names = path.components().filter_map(|component| match component {
        Component::Normal(name) => Some(name.to_string_lossy()),
        Component::Prefix(drive) => {
            Some(drive.as_os_str().to_string_lossy().trim_matches(['\\', '?', ':']).to_lowercase().into())
        }
        _ => None,
    });
    names.collect()
}

/// What is left of `path` below `folder`. Letter case is ignored, since many file systems ignore it.
pub(crate) fn below<'a>(path: &'a Path, folder: &Path) -> Option<&'a Path> {
    let mut rest = path.components();
    let same = |name: Component| rest.next().is_some_and(|own| own.as_os_str().eq_ignore_ascii_case(name));
    folder.components().all(same).then_some(rest.as_path())
}

/// The files that a shell pattern matches now.
pub(crate) fn matching(
    pattern: &str,
    cwd: &Path,
    context: &Context,
    entries: &mut Budget,
) -> Result<Vec<PathBuf>, Stop> {
    let (start, rest) = match pattern.split_once('/') {
        Some(("", rest)) => (PathBuf::from("/"), rest),
        Some((user, rest)) if user.starts_with('~') => (absolute(user, cwd, context.home), rest),
        _ => (cwd.to_owned(), pattern),
    };
    let mut found = vec![start];
    for segment in rest.split('/').filter(|segment| !segment.is_empty()) {
        entries.spend(found.len())?;
        if let Some(name) = glob::literal(segment) {
            found.iter_mut().for_each(|path| path.push(&*name));
            continue;
        }
        let mut next = Vec::new();
        for folder in &found {
            let names = context.files.names(folder, MAX_ENTRIES + 1);
            // A long pattern costs more for each name.
            entries.spend(names.len() * (1 + segment.len() / 64))?;
            let visible = |name: &&String| !name.starts_with('.') || segment.starts_with('.');
            let fits =
                names.iter().filter(visible).filter(|name| glob::matches(segment, name, glob::Case::Exact));
            next.extend(fits.map(|name| folder.join(name)));
        }
        found = next;
    }
    found.retain(|path| context.files.entry(path).is_some());
    found.sort();
    Ok(found)
}

/// A path as it was named, and where its links lead.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Place {
    pub named: PathBuf,
    pub real: PathBuf,
}

impl Place {
    pub fn new(path: &Path, files: &dyn Files) -> Self {
        Self { named: tidy(path), real: resolve(path, files) }
    }

    /// One path, or two if they differ.
    pub fn spellings(&self) -> impl Iterator<Item = &Path> {
        [self.real.as_path()].into_iter().chain((self.named != self.real).then_some(self.named.as_path()))
    }

    /// What is left of `path` below this folder, by either spelling.
    pub fn holds<'a>(&self, path: &'a Path) -> Option<&'a Path> {
        self.spellings().find_map(|folder| below(path, folder))
    }
}
