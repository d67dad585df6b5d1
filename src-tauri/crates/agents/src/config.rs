//! An agent's own settings, in a project or the user's home. They are only ever read.

use std::{
    io::ErrorKind,
    path::{Path, PathBuf},
};

use jsonc_parser::ParseOptions;
use reins_process::{Environment, read_text};
use reins_types::{rules::RuleKind, trust::ContentKind};
use serde_json::{Map, Value};

use crate::Vendor;

pub const MAX_FILE: usize = 1 << 20;
/// No more than the agents' own parsers take.
const COMMENTED: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_trailing_commas: true,
    allow_bare_decimal_point_numbers: false,
    allow_extended_string_escapes: false,
    allow_hexadecimal_numbers: false,
    allow_loose_object_property_names: false,
    allow_missing_commas: false,
    allow_non_finite_numbers: false,
    allow_single_quoted_strings: false,
    allow_unary_plus_numbers: false,
};

/// A folder in which an agent may find a project's files, by where it lies from the session's own.
#[derive(Debug, Clone, Copy)]
pub enum ProjectFolder<'a> {
    /// The session's folder or one above it, up to the top of the repository.
    Within(&'a Path),
    /// One above the repository, and below the home folder.
    Outside(&'a Path),
    /// The main checkout of the linked worktree that the session is in.
    MainCheckout { main: &'a Path, worktree: &'a Path },
    /// One below the session's folder that has the driver's [`nested_folder`](crate::Driver::nested_folder).
    Below(&'a Path),
}

/// Collects what one agent would run or allow in a project. A file that cannot be read or parsed is collected as such,
/// and then reads as empty.
pub trait ProjectScan {
    fn text(&mut self, file: &Path) -> Option<String>;
    /// The keys of a JSON or TOML file.
    fn table(&mut self, file: &Path) -> Map<String, Value>;
    /// Every file in a folder and below it.
    fn files_in(&mut self, folder: &Path) -> Vec<PathBuf>;
    /// Something in the file that needs the person's trust.
    fn add(&mut self, file: &Path, kind: ContentKind, name: &str, value: &Value);
    /// A deny or ask rule, as Reins writes it. These need no trust.
    fn restrict(&mut self, kind: RuleKind, rule: &str);

    /// One piece of content for each handler of each event.
    fn hooks(&mut self, file: &Path, events: &Value) {
        let Some(events) = events.as_object() else { return self.add(file, ContentKind::Hook, "", events) };
        for (event, groups) in events {
            for group in one_or_many(groups) {
                let Some(handlers) = group["hooks"].as_array() else {
                    self.add(file, ContentKind::Hook, event, group);
                    continue;
                };
                let matcher = group["matcher"].as_str().filter(|matcher| !matcher.is_empty());
                let name = matcher.map_or_else(|| event.clone(), |matcher| format!("{event} on {matcher}"));
                handlers.iter().for_each(|handler| self.add(file, ContentKind::Hook, &name, handler));
            }
        }
    }

    fn servers(&mut self, file: &Path, servers: &Value) {
        match servers.as_object() {
            Some(all) => all.iter().for_each(|(name, one)| self.add(file, ContentKind::Server, name, one)),
            None => self.add(file, ContentKind::Server, "", servers),
        }
    }
}

impl Vendor {
    /// The folder of the user's own settings, for an agent with this environment.
    pub(crate) fn config_folder(&self, env: &Environment) -> PathBuf {
        let (variable, name) = reins_launch::footprint(self.id).and_then(|it| it.folder).unwrap_or_default();
        let home = Path::new(env.get("HOME").map_or("/", String::as_str));
        env.get(variable).filter(|folder| !folder.is_empty()).map_or_else(|| home.join(name), PathBuf::from)
    }
}

/// A file that is not there has no keys.
pub(crate) fn table(file: &Path) -> Result<Map<String, Value>, String> {
    match read_text(file, MAX_FILE) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(Map::new()),
        text => parse(file, &text.map_err(|error| error.to_string())?),
    }
}

/// TOML, or JSON that may have comments and trailing commas, by the file's name. An empty file has no keys.
pub fn parse(path: &Path, text: &str) -> Result<Map<String, Value>, String> {
    let text = text.trim_start_matches('\u{feff}');
    if text.trim().is_empty() {
        Ok(Map::new())
    } else if path.extension().is_some_and(|ending| ending == "toml") {
        toml_edit::de::from_str(text).map_err(|error| error.message().to_owned())
    } else {
        let commented = |strict: serde_json::Error| {
            jsonc_parser::parse_to_serde_value(text, &COMMENTED).map_err(|_| strict.to_string())
        };
        serde_json::from_str(text).or_else(commented)
    }
}

/// Lays one object of settings over another, as a launch does.
pub(crate) fn merge(base: &mut Value, over: Value) {
    if let (Value::Object(base), Value::Object(over)) = (base, over) {
        reins_launch::merge(base, over);
    }
}

pub(crate) fn one_or_many(value: &Value) -> &[Value] {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice)
}
