//! Which paths are guarded, and which are Reins' own.

use std::path::{Path, PathBuf};

use reins_types::rules::Guard;

use crate::{
    Context, Entry, KnownAgents,
    agents::Names,
    analysis::{Use, among},
    paths::{self, Place},
};

const SECRET_FILES: &str =
    ".netrc _netrc .npmrc .pypirc .git-credentials .pgpass .vault-token .boto .s3cfg kubeconfig";
/// Below the home folder or any other.
const SECRET_PATHS: &str = ".gnupg .aws .azure .kube .oci .config/gcloud .config/doctl .config/gh/hosts.yml \
    .config/git/credentials .docker/config.json .cargo/credentials .cargo/credentials.toml \
    .terraform.d/credentials.tfrc.json";
const KEY_NAMES: [&str; 4] = ["id_rsa", "id_dsa", "id_ecdsa", "id_ed25519"];
const KEY_ENDINGS: &str = "pem key p8 p12 pfx ppk jks keystore";
const PUBLIC_WORDS: &str = "pub public pubkey cert certs cacert certificate crt chain fullchain ca";

/// How much of a folder an access reaches.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Depth {
    Itself,
    WithContents,
}

/// The path of every file that the secrets guard covers holds one of these, in some letter case.
pub fn secret_marks(agents: &KnownAgents) -> Vec<String> {
    let last_names = SECRET_PATHS.split(' ').filter_map(|path| path.rsplit('/').next());
    let last_names = last_names.chain(agents.credentials.iter().filter_map(|path| path.last().copied()));
    let names = SECRET_FILES.split(' ').chain(last_names).chain(KEY_NAMES).chain([".env", ".ssh"]);
    names
        .map(|name| format!("/{name}"))
        .chain(KEY_ENDINGS.split(' ').map(|ending| format!(".{ending}")))
        .collect()
}

/// The guarded files and folders that a home folder may have.
pub fn secrets_at_home() -> impl Iterator<Item = &'static str> {
    SECRET_FILES.split(' ').chain(SECRET_PATHS.split(' ')).chain([".ssh"])
}

pub(crate) struct Hit {
    pub guard: Guard,
    /// The name in the path that is guarded. An allow rule lifts the guard by spelling it out.
    pub name: String,
}

/// The context's folders, with their links resolved.
pub(crate) struct Places<'a> {
    context: &'a Context<'a>,
    pub workspace: Place,
    pub home: Place,
    own: Vec<Place>,
    exempt: Vec<Place>,
    git: Vec<Place>,
    agents: Vec<(Place, &'a str)>,
}

impl<'a> Places<'a> {
    pub fn new(context: &'a Context<'a>) -> Self {
        let place = |path: &Path| Place::new(path, context.files);
        let all = |paths: &[PathBuf]| paths.iter().map(|path| place(path)).collect();
        let moved = (context.agents.folders.iter())
            .filter_map(|(variable, name)| Some((Path::new(context.variables.get(*variable)?), *name)))
            .chain(context.agent_folders.iter().map(|(folder, name)| (folder.as_path(), name.as_str())));
        let mut agents =
            Vec::from_iter(moved.filter(|(it, _)| it.is_absolute()).map(|(it, name)| (place(it), name)));
        // One may lie inside another, and the nearest decides.
        agents.sort_by_key(|(folder, _)| std::cmp::Reverse(folder.real.as_os_str().len()));
        Self {
            context,
            workspace: place(context.workspace),
            home: place(context.home),
            own: all(context.own),
            exempt: all(context.exempt),
            git: all(context.git_folders),
            agents,
        }
    }

    pub fn is_own(&self, path: &Path, kind: Use, depth: Depth) -> bool {
        let deep = depth == Depth::WithContents;
        let writes = matches!(kind, Use::Write | Use::Named);
        let inside = |places: &[Place]| places.iter().any(|place| place.holds(path).is_some());
        kind != Use::List && inside(&self.own) && !inside(&self.exempt)
            || writes && self.names(path).iter().any(|name| name == ".reins")
            || writes
                && deep
                && self.own.iter().any(|own| own.spellings().any(|own| paths::below(own, path).is_some()))
            || writes && deep && self.encloses(path, ".reins")
    }

    /// Whether `path` is or holds the workspace, and that has an entry of this name.
    fn encloses(&self, path: &Path, name: &str) -> bool {
        paths::below(&self.workspace.real, path).is_some()
            && self.context.files.entry(&self.workspace.real.join(name)).is_some()
    }

    /// The names that decide, in lower case. Those above the workspace do not, wherever it is kept.
    fn names(&self, path: &Path) -> Vec<String> {
        let agent =
            self.agents.iter().find_map(|(folder, name)| Some((Some((*name).into()), folder.holds(path)?)));
        let in_workspace = self
            .workspace
            .holds(path)
            .map(|rest| (self.workspace.real.file_name().map(|name| name.to_string_lossy()), rest));
        let in_exempt = || self.exempt.iter().find_map(|folder| Some((None, folder.holds(path)?)));
        let (first, rest) = agent.or(in_workspace).or_else(in_exempt).unwrap_or((None, path));
        first.into_iter().chain(paths::names(rest)).map(|name| name.to_ascii_lowercase()).collect()
    }

    pub fn guards(&self, path: &Path, kind: Use, depth: Depth) -> Vec<Hit> {
        let deep = depth == Depth::WithContents;
        let (names, mut hits) = (self.names(path), Vec::new());
        if kind == Use::List {
            return hits;
        }
        let mut hit = |guard, name: &str| hits.push(Hit { guard, name: name.into() });
        let agents = self.context.agents;
        for (at, name) in names.iter().enumerate() {
            let (from_here, after) = (&names[at..], &names[at + 1..]);
            if let Some(name) = secret_path(from_here).or_else(|| among_paths(&agents.credentials, from_here))
            {
                hit(Guard::Secrets, name);
            }
            if name == ".ssh"
                && !after.last().is_some_and(|file| file.ends_with(".pub") || file.starts_with("known_hosts"))
            {
                hit(Guard::Secrets, name);
            }
            if name == ".git" {
                hit(Guard::Git, name);
            }
            if kind != Use::Read
                && let Some(name) = among_paths(&agents.config, from_here)
                && among_paths(&agents.notes, after).is_none()
            {
                hit(Guard::AgentConfig, name);
            }
        }
        let in_ssh = names.iter().any(|name| name == ".ssh");
        if let Some(file) = names.last().filter(|file| !in_ssh && self.is_secret(file, path, kind)) {
            hit(Guard::Secrets, file);
        }
        // A bare repository may keep its worktrees inside itself.
        let in_git = |folder: &&Place| {
            folder.holds(path).is_some()
                && (self.workspace.holds(path).is_none() || self.workspace.holds(&folder.real).is_some())
        };
        if let Some(name) = self
            .git
            .iter()
            .filter(in_git)
            .filter(|folder| !folder.real.iter().any(|name| name == ".git"))
            .find_map(|folder| folder.real.file_name())
        {
            hit(Guard::Git, &name.to_string_lossy());
        }
        if deep && kind == Use::Write && self.encloses(path, ".git") {
            hit(Guard::Git, ".git");
        }
        // A folder is read only to be searched.
        if (deep || kind == Use::Read)
            && paths::below(&self.home.real, path).is_some()
            && self.workspace.holds(path).is_none()
        {
            hit(Guard::Secrets, ".ssh");
        }
        hits
    }

    fn is_secret(&self, file: &str, path: &Path, kind: Use) -> bool {
        let entry = || paths::target(path, self.context.files);
        let (stem, ending) = file.rsplit_once('.').unwrap_or((file, ""));
        if file == ".env" || file.starts_with(".env.") {
            // A folder of that name is a Python environment.
            return !among("example sample template", ending) && entry() != Some(Entry::Folder);
        }
        if among(KEY_ENDINGS, ending) {
            let mut words = stem.split(['.', '-', '_']);
            let public = ending != "key"
                && !stem.contains("key")
                && words.clone().any(|word| among(PUBLIC_WORDS, word))
                || words.any(|word| word.starts_with("pub"));
            // A setting's name, such as `user.key`, looks the same.
            return !public && (kind != Use::Named || entry().is_some());
        }
        among(SECRET_FILES, file) || KEY_NAMES.iter().any(|key| file.starts_with(key)) && ending != "pub"
    }
}

/// The last name of the secret path that `names` start with.
fn secret_path(names: &[String]) -> Option<&'static str> {
    // Each of them is hidden, which rules out most names at once.
    names.first().filter(|name| name.starts_with('.'))?;
    SECRET_PATHS.split(' ').find(|path| starts_with(names, path.split('/')))?.rsplit('/').next()
}

/// The last name of the one among `paths` that `names` start with.
fn among_paths(paths: &[Names], names: &[String]) -> Option<&'static str> {
    paths.iter().find(|path| starts_with(names, path.iter().copied()))?.last().copied()
}

fn starts_with<'a>(names: &[String], mut path: impl Iterator<Item = &'a str>) -> bool {
    let mut names = names.iter();
    path.all(|wanted| names.next().is_some_and(|name| name == wanted || wanted == "*"))
}
