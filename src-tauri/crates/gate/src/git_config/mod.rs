//! Finds what a git alias stands for, by reading git's configuration in the order that git does.
//!
//! The gate runs no git for this: a call must be judged without starting anything.

mod syntax;

use std::{
    env,
    path::{Path, PathBuf},
};

pub(crate) use syntax::split_words;

use crate::{
    Context, Entry,
    glob::{self, Case},
    limits::{Budget, MAX_CONFIG_BYTES, Stop},
    paths,
    repository::Checkout,
};

/// Git's own limit.
const MAX_INCLUDE_DEPTH: usize = 10;
/// What opening a file costs, in bytes of the budget. It bounds a tangle of includes that are all tiny.
const OPEN_COST: usize = 512;

/// One start of git.
pub(crate) struct Invocation<'a> {
    pub folder: &'a Path,
    pub variable: &'a dyn Fn(&str) -> Option<String>,
    /// The keys and values of its `-c` options.
    pub settings: &'a [(String, String)],
}

/// Whether a file is read. A condition on a remote's address is not evaluated, so its file may be.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Included {
    Surely,
    Perhaps,
}

struct Lookup<'a> {
    name: &'a str,
    context: &'a Context<'a>,
    home: PathBuf,
    git_folder: Option<PathBuf>,
    bytes: &'a mut Budget,
    values: Vec<String>,
}

/// Every value that the alias may have: usually one, or none.
pub(crate) fn alias(
    name: &str,
    git: &Invocation,
    context: &Context,
    bytes: &mut Budget,
) -> Result<Vec<String>, Stop> {
    let files = context.files;
    let path = |name| (git.variable)(name).map(|text| paths::absolute(&text, git.folder, context.home));
    let home = path("HOME").unwrap_or_else(|| context.home.to_owned());
    let here = paths::resolve(git.folder, files);
    let is_bare = || ["HEAD", "objects", "refs"].iter().all(|name| files.entry(&here.join(name)).is_some());
    let git_folder = path("GIT_DIR")
        .or_else(|| is_bare().then(|| here.clone()))
        .or_else(|| Some(Checkout::holding(&here, files)?.own));

    let mut scopes = path("GIT_CONFIG_SYSTEM").map_or_else(|| system_files(git, context), |file| vec![file]);
    let is_true = |text: String| !["", "0", "false", "no", "off"].contains(&&*text.to_ascii_lowercase());
    if (git.variable)("GIT_CONFIG_NOSYSTEM").is_some_and(is_true) {
        scopes.clear();
    }
    let xdg = path("XDG_CONFIG_HOME").filter(|folder| folder != git.folder).unwrap_or(home.join(".config"));
    let usual = vec![xdg.join("git/config"), home.join(".gitconfig")];
    scopes.extend(path("GIT_CONFIG_GLOBAL").map_or(usual, |file| vec![file]));
    if let Some(own) = &git_folder {
        let common = path("GIT_COMMON_DIR").unwrap_or_else(|| Checkout::common_folder(own, files));
        scopes.extend([common.join("config"), own.join("config.worktree")]);
    }

    let mut lookup = Lookup { name, context, home, git_folder, bytes, values: Vec::new() };
    scopes.iter().try_for_each(|file| lookup.file(file, Included::Surely, 0))?;
    for (key, value) in from_variables(git).iter().chain(git.settings) {
        lookup.setting(key, value, git.folder, Included::Surely, 0)?;
    }
    Ok(lookup.values)
}

/// Whether `key` defines this alias, as `alias.NAME` or as `alias.NAME.command`.
pub(crate) fn defines(key: &str, name: &str) -> bool {
    key.split_once('.').is_some_and(|(section, rest)| {
        section.eq_ignore_ascii_case("alias")
            && (rest.eq_ignore_ascii_case(name) || rest.strip_suffix(".command") == Some(name))
    })
}

/// The system's file is under the folder that git was installed in, as with Homebrew and Git for Windows.
fn system_files(git: &Invocation, context: &Context) -> Vec<PathBuf> {
    let has_git = |folder: &PathBuf| {
        ["git", "git.exe"].iter().any(|git| context.files.entry(&folder.join(git)).is_some())
    };
    let programs = env::split_paths(&(git.variable)("PATH").unwrap_or_default()).find(has_git);
    let prefixes = programs.iter().flat_map(|folder| folder.ancestors().skip(1).take(2));
    let installed = prefixes.filter(|prefix| prefix.parent().is_some()).map(|it| it.join("etc/gitconfig"));
    [PathBuf::from("/etc/gitconfig")].into_iter().chain(installed).collect()
}

fn from_variables(git: &Invocation) -> Vec<(String, String)> {
    let variable = git.variable;
    let count = variable("GIT_CONFIG_COUNT").and_then(|count| count.trim().parse().ok()).unwrap_or(0usize);
    let numbered = (0..count).map_while(|index| {
        variable(&format!("GIT_CONFIG_KEY_{index}")).zip(variable(&format!("GIT_CONFIG_VALUE_{index}")))
    });
    // This is how git hands its `-c` options down: `'key'='value'` or `'key=value'`.
    let handed = split_words(&variable("GIT_CONFIG_PARAMETERS").unwrap_or_default());
    let handed = handed.iter().filter_map(|word| word.split_once('='));
    numbered.chain(handed.map(|(key, value)| (key.into(), value.into()))).collect()
}

impl Lookup<'_> {
    fn file(&mut self, file: &Path, included: Included, depth: usize) -> Result<(), Stop> {
        self.bytes.spend(OPEN_COST)?;
        if depth > MAX_INCLUDE_DEPTH || paths::target(file, self.context.files) != Some(Entry::File) {
            return Ok(());
        }
        let Some(bytes) = self.context.files.bytes(file, MAX_CONFIG_BYTES) else {
            return if paths::is_stream(file) { Ok(()) } else { Err(Stop::GitConfig) };
        };
        self.bytes.spend(bytes.len())?;
        let folder = file.parent().unwrap_or(file);
        let settings = syntax::settings(&String::from_utf8_lossy(&bytes));
        settings.iter().try_for_each(|(key, value)| self.setting(key, value, folder, included, depth))
    }

    fn setting(
        &mut self,
        key: &str,
        value: &str,
        folder: &Path,
        included: Included,
        depth: usize,
    ) -> Result<(), Stop> {
        if defines(key, self.name) {
            self.values.retain(|earlier| included == Included::Perhaps && earlier != value);
            self.values.push(value.into());
            return Ok(());
        }
        let Some((section, rest)) = key.split_once('.') else { return Ok(()) };
        let holds = match (&*section.to_ascii_lowercase(), rest.rsplit_once('.')) {
            ("include", None) if rest.eq_ignore_ascii_case("path") => Some(Included::Surely),
            ("includeif", Some((condition, name))) if name.eq_ignore_ascii_case("path") => {
                self.condition(condition, folder)
            }
            _ => None,
        };
        let Some(holds) = holds else { return Ok(()) };
        let included = if holds == Included::Surely { included } else { holds };
        self.file(&paths::absolute(value, folder, &self.home), included, depth + 1)
    }

    fn condition(&self, condition: &str, folder: &Path) -> Option<Included> {
        let files = self.context.files;
        let (kind, pattern) = condition.split_once(':')?;
        let below = if pattern.ends_with('/') { "**" } else { "" };
        let holds = match kind {
            "gitdir" | "gitdir/i" => {
                let case = if kind == "gitdir" && !cfg!(windows) { Case::Exact } else { Case::Any };
                let start = match pattern.split_once('/') {
                    Some(("~", rest)) => paths::resolve(&self.home, files).join(rest),
                    Some((".", rest)) => paths::resolve(folder, files).join(rest),
                    _ => Path::new("**").join(pattern),
                };
                let place = paths::Place::new(self.git_folder.as_ref()?, files);
                place.spellings().any(|path| path_matches(&start.join(below), path, case))
            }
            "onbranch" => {
                let head = files.bytes(&self.git_folder.as_ref()?.join("HEAD"), MAX_CONFIG_BYTES)?;
                match String::from_utf8_lossy(&head).trim().strip_prefix("ref: refs/heads/")? {
                    // A reftable repository keeps its branch elsewhere.
                    ".invalid" => return Some(Included::Perhaps),
                    branch => path_matches(&Path::new(pattern).join(below), Path::new(branch), Case::Exact),
                }
            }
            _ => return Some(Included::Perhaps),
        };
        holds.then_some(Included::Surely)
    }
}

/// `**` stands for any number of names.
fn path_matches(pattern: &Path, path: &Path, case: Case) -> bool {
    let names = paths::names(path);
    // For each count of names, whether the pattern so far matches that many.
    let mut reached = Vec::from_iter((0..=names.len()).map(|count| count == 0));
    for part in paths::names(pattern) {
        let step = |count: usize| match &*part {
            "**" => reached[..=count].contains(&true),
            part => count > 0 && reached[count - 1] && glob::matches(part, &names[count - 1], case),
        };
        reached = (0..=names.len()).map(step).collect();
    }
    reached[names.len()]
}
