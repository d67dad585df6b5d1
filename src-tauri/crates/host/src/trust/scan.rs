//! Collects what a folder would run or allow. Whatever is not known to be harmless counts, and so does a file
//! that cannot be read or parsed, since an agent may make more of it than we do.

use std::{
    collections::{BTreeSet, HashMap, HashSet},
    io::ErrorKind,
    path::{Path, PathBuf},
};

use reins_agents::{
    DRIVERS,
    config::{MAX_FILE, ProjectFolder, parse},
};
use reins_process::real_path;
use reins_types::{
    launch::Shell,
    rules::{RuleKind, RuleLists, parse_rule_as},
    task::{RUN, TEARDOWN},
    trust::{Content, ContentKind, REINS},
};
use serde_json::{Map, Value, json};
use sha2::{Digest, Sha256};

use super::{agent_scan::AgentScan, checkout::Checkout};
use crate::{files, project_file::SCRIPTS};

/// The most files that are looked at in one folder of skills or rules.
const MAX_FILES: usize = 10_000;
const SCRIPT_ENDINGS: &str = "sh bash zsh fish py js mjs cjs ts mts rb pl php lua ps1";

/// Who would act on a piece of content: an agent's id, or [`REINS`]. It is part of the content's digest.
type Reader = &'static str;

pub struct Scan {
    pub checkout: Checkout,
    pub content: Vec<Content>,
    /// The deny and ask rules in each agent's files, as Reins writes them.
    pub rules: HashMap<Reader, RuleLists>,
    /// The scripts that an agent runs anew at each use, unlike a server's or a plugin's, which run once as it starts.
    /// A path counts as it is named too, since a script can appear there, or a link be turned to another.
    pub rerun: BTreeSet<(Reader, PathBuf)>,
    folder: PathBuf,
    ids: HashSet<String>,
}

/// A file that is being read, and who would act on it.
#[derive(Clone, Copy)]
pub struct Source<'a> {
    pub reader: Reader,
    pub path: &'a Path,
}

impl Scan {
    pub fn empty(folder: &Path) -> Self {
        Self {
            checkout: Checkout::of(folder),
            rerun: BTreeSet::new(),
            content: vec![],
            rules: HashMap::new(),
            folder: folder.to_owned(),
            ids: HashSet::new(),
        }
    }

    /// `nested` are the folders below this one that [`super::agent_scan::nested_folders`] has found.
    pub fn of(folder: &Path, home: &Path, nested: &[PathBuf]) -> Self {
        let mut scan = Self::empty(folder);
        let (top, main) = (scan.checkout.top.clone(), scan.checkout.main.clone());
        // What the home folder holds is the user's own configuration.
        let home = real_path(home).unwrap_or_else(|_| home.to_owned());
        let in_repository = top.join(".git").exists();
        for above in folder.ancestors().take_while(|above| **above != home) {
            if in_repository && !above.starts_with(&top) {
                scan.for_each_agent(ProjectFolder::Outside(above));
            } else {
                scan.for_each_agent(ProjectFolder::Within(above));
                // A task is set up by the file in the project's own checkout, which its branch may lack.
                let twin =
                    main.as_ref().zip(above.strip_prefix(&top).ok()).map(|(main, part)| main.join(part));
                for owner in twin.as_deref().into_iter().chain([above]) {
                    scan.setup(&owner.join(".reins/project.toml"));
                }
            }
        }
        if let Some(main) = main.filter(|main| *main != home) {
            scan.for_each_agent(ProjectFolder::MainCheckout { main: &main, worktree: &top });
        }
        for below in nested.iter().filter(|below| **below != home) {
            scan.for_each_agent(ProjectFolder::Below(below));
        }
        scan
    }

    fn for_each_agent(&mut self, folder: ProjectFolder) {
        for driver in DRIVERS {
            driver.scan_project(&mut AgentScan { scan: self, reader: driver.vendor().id }, folder);
        }
    }

    fn setup(&mut self, path: &Path) {
        let source = Source { reader: REINS, path };
        for (key, value) in self.table(source) {
            match &*key.to_ascii_lowercase() {
                "setup" => self.add(source, ContentKind::Setup, "", &value),
                RUN | TEARDOWN => self.add(source, ContentKind::Setup, &key, &value),
                SCRIPTS => {
                    for (name, command) in value.as_object().into_iter().flatten() {
                        self.add(source, ContentKind::Setup, name, command);
                    }
                }
                _ => {}
            }
        }
    }

    pub fn push(
        &mut self,
        id: String,
        reader: Reader,
        kind: ContentKind,
        file: &str,
        name: &str,
        text: String,
    ) {
        if self.ids.insert(id.clone()) {
            let (reader, file, name) = (reader.to_owned(), file.to_owned(), name.to_owned());
            self.content.push(Content { id, reader, kind, file, name, text, trusted: false });
        }
    }

    /// Also adds the scripts that it names.
    pub fn add(&mut self, source: Source, kind: ContentKind, name: &str, value: &Value) {
        let (file, text) = (self.checkout.name(source.path), readable(value));
        if text.is_empty() {
            return;
        }
        match kind {
            ContentKind::Allow | ContentKind::Script => {}
            // Of a program's many words, only the files that it imports.
            ContentKind::Plugin if name.is_empty() => {
                let imports =
                    text.split(['"', '\'']).filter(|it| it.starts_with("./") || it.starts_with("../"));
                let spellings =
                    imports.flat_map(|it| ["", ".js", ".ts"].map(|ending| format!("{it}{ending}")));
                spellings.for_each(|import| self.scripts(source, kind, &import));
            }
            _ => self.scripts(source, kind, &text),
        }
        self.push(digest(&json!([source.reader, file, name, value])), source.reader, kind, &file, name, text);
    }

    /// Nothing for a file that is not there. One that cannot be read is added as such.
    pub fn text(&mut self, source: Source) -> Option<String> {
        match files::read_text(source.path, MAX_FILE) {
            Ok(text) => Some(text.trim_start_matches('\u{feff}').replace("\r\n", "\n")),
            Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => None,
            Err(error) => {
                self.unread(source, ContentKind::Unreadable, &error.to_string());
                None
            }
        }
    }

    /// A JSON or TOML file's keys. One that cannot be parsed is added whole.
    pub fn table(&mut self, source: Source) -> Map<String, Value> {
        let text = self.text(source).unwrap_or_default();
        parse(source.path, &text).unwrap_or_else(|cause| {
            self.add(source, ContentKind::Unreadable, &cause, &text.into());
            Map::new()
        })
    }

    /// Every file in a folder and below it, through links, in a fixed order.
    pub fn files_in(&mut self, source: Source) -> Vec<PathBuf> {
        if !source.path.is_dir() {
            return vec![];
        }
        let mut walk = ignore::WalkBuilder::new(source.path);
        let walk = walk.standard_filters(false).follow_links(true).sort_by_file_name(Ord::cmp).build();
        let paths: Vec<_> = walk.flatten().map(ignore::DirEntry::into_path).take(MAX_FILES + 1).collect();
        if paths.len() > MAX_FILES {
            self.unread(source, ContentKind::Unreadable, &format!("it has more than {MAX_FILES} files"));
        }
        paths.into_iter().filter(|path| !path.is_dir()).collect()
    }

    /// With no text to go by, any write to the file counts as a change.
    fn unread(&mut self, source: Source, kind: ContentKind, cause: &str) {
        let file = self.checkout.name(source.path);
        let stamp = source.path.metadata().ok().map(|about| reins_process::files::stamp(&about));
        let id = digest(&json!([source.reader, file, stamp]));
        self.push(id, source.reader, kind, &file, "", format!("Not shown: {cause}."));
    }

    /// A word counts if it names a program or script in the checkout, after any variable that it starts with.
    fn scripts(&mut self, source: Source, named_by: ContentKind, command: &str) {
        let quoted = command.split(['"', '\'']);
        let bare = command.split(|letter: char| letter.is_whitespace() || "\"'`;|&()<>=,".contains(letter));
        let top = self.checkout.top.clone();
        let owners = source.path.ancestors().skip(1).take(3).chain([&*self.folder, &top]);
        let owners: Vec<_> = owners.map(Path::to_owned).collect();
        for word in bare.chain(quoted).filter(|word| word.contains(['.', '/'])) {
            let tail = if word.starts_with('$') { word.split_once('/').unwrap_or_default().1 } else { word };
            let tails = [tail, tail.trim_start_matches('/')];
            for path in owners.iter().flat_map(|owner| tails.map(|tail| owner.join(tail))) {
                self.script(Source { path: &path, ..source });
                let script = self.script_at(&path);
                // A skill is mostly prose, whose words are too many to watch.
                let may_appear = named_by != ContentKind::Skill && path.starts_with(&top);
                let named = (script.is_some() || may_appear).then_some(path);
                if !matches!(named_by, ContentKind::Server | ContentKind::Plugin) {
                    self.rerun.extend(named.into_iter().chain(script).map(|path| (source.reader, path)));
                }
            }
        }
    }

    /// The real path of the script in the checkout that this path leads to.
    fn script_at(&self, path: &Path) -> Option<PathBuf> {
        real_path(path).ok().filter(|path| path.starts_with(&self.checkout.top) && is_script(path))
    }

    pub fn script(&mut self, source: Source) {
        let Some(path) = self.script_at(source.path) else { return };
        let source = Source { path: &path, ..source };
        match files::read_text(source.path, MAX_FILE) {
            Ok(text) => self.add(source, ContentKind::Script, "", &text.into()),
            Err(error) if error.kind() == ErrorKind::NotFound => {}
            Err(error) => self.unread(source, ContentKind::Script, &error.to_string()),
        }
    }
}

fn is_script(path: &Path) -> bool {
    let named = path.extension().is_some_and(|ending| SCRIPT_ENDINGS.split(' ').any(|known| ending == known));
    path.metadata()
        .is_ok_and(|about| about.is_file() && (named || reins_process::files::is_executable(&about)))
}

/// Keeps a deny or ask rule, if the gate can apply it.
pub fn carry(rules: &mut RuleLists, kind: RuleKind, rule: &str) {
    if parse_rule_as(rule, kind, reins_launch::tools()).is_ok() {
        rules.list_mut(kind).push(rule.to_owned());
    }
}

pub fn rule_id(file: &str, rule: &str) -> String {
    digest(&json!([file, rule.trim()]))
}

fn digest(value: &Value) -> String {
    format!("{:x}", Sha256::digest(value.to_string()))
}

/// A command as it would be typed, and a line for every other value.
fn readable(value: &Value) -> String {
    let mut lines = Vec::new();
    let mut rest = value.clone();
    if let (Some(command), Some(rest)) = (value["command"].as_str(), rest.as_object_mut()) {
        let args = serde_json::from_value::<Vec<String>>(value["args"].clone()).ok();
        rest.retain(|key, value| match key.as_str() {
            "command" => false,
            "args" => args.is_none(),
            "type" => value != "command" && value != "stdio",
            _ => true,
        });
        let args = args.filter(|args| !args.is_empty()).map(|args| reins_launch::join(Shell::Posix, &args));
        lines.push(args.map_or_else(|| command.to_owned(), |args| format!("{command} {args}")));
    }
    flatten("", &rest, &mut lines);
    lines.join("\n")
}

fn flatten(path: &str, value: &Value, lines: &mut Vec<String>) {
    let label = if path.is_empty() { String::new() } else { format!("{path}: ") };
    match value {
        Value::Object(fields) => {
            let dot = if path.is_empty() { "" } else { "." };
            fields.iter().for_each(|(key, value)| flatten(&format!("{path}{dot}{key}"), value, lines));
        }
        Value::Array(values) => values.iter().for_each(|value| flatten(path, value, lines)),
        Value::String(text) => lines.push(format!("{label}{text}")),
        Value::Null | Value::Bool(_) | Value::Number(_) => lines.push(format!("{label}{value}")),
    }
}
