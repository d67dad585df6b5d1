//! What the arguments of `git` say of its work.

use std::path::Path;

use super::among;

/// Git's own commands that run others of its own for their work, as `stash` runs `reset --hard`. An alias cannot
/// take one of these names. What an alias stands for, git starts as a new `git`, which is judged like any other.
const COMPOSITE: &str = "am bisect checkout cherry-pick clone commit fetch gc maintenance merge pull push rebase \
    receive-pack remote repack revert stash status submodule--helper switch upload-pack worktree";

/// Those that can change a repository or its files.
const CHANGING: &str = "add am apply branch checkout cherry-pick clean commit config filter-branch merge mv pull \
    push rebase reflog remote reset restore revert rm stash submodule switch symbolic-ref tag update-ref worktree";

/// Those with which agents look at a repository, or begin one for their snapshots.
const LOOKING: &str = "blame cat-file check-attr check-ignore count-objects describe diff diff-files diff-index \
    diff-tree for-each-ref grep hash-object init log ls-files ls-remote ls-tree merge-base name-rev rev-list \
    rev-parse shortlog show show-ref status var version write-tree";

const EXTENSIONS: &str =
    "git-lfs git-crypt git-annex git-filter-repo git-receive-pack git-upload-pack git-shell";

/// Whether a program is git or a part of it. A person's own `git-release` script is neither.
pub fn is_git(name: &str, real: &Path) -> bool {
    name == "git"
        || name.starts_with("git-") && real.parent().is_some_and(|folder| folder.ends_with("git-core"))
        || ["git-remote-", "git-credential-"].iter().any(|start| name.starts_with(start))
        || among(EXTENSIONS, name)
}

pub struct GitCommand<'a> {
    /// Empty if there is none.
    pub name: &'a str,
    /// What `--git-dir` names.
    pub folder: Option<&'a Path>,
    words: &'a [String],
}

impl<'a> GitCommand<'a> {
    pub fn new(program: &'a str, words: &'a [String]) -> Self {
        if let Some(name) = program.strip_prefix("git-") {
            return Self { name, folder: None, words };
        }
        let (mut words, mut folder) = (words.iter(), None);
        while let Some(word) = words.next() {
            if word == "--git-dir" {
                folder = words.next().map(Path::new);
            } else if let Some(value) = word.strip_prefix("--git-dir=") {
                folder = Some(Path::new(value));
            } else if among("-C -c --work-tree --namespace --config-env --attr-source", word) {
                words.next();
            } else if !word.starts_with('-') {
                return Self { name: word, folder, words: words.as_slice() };
            }
        }
        Self { name: "", folder, words: &[] }
    }

    fn operands(&self) -> impl Iterator<Item = &'a String> {
        self.words.iter().filter(|word| !word.starts_with('-'))
    }

    fn has(&self, starts: &[&str]) -> bool {
        self.words.iter().any(|word| starts.iter().any(|start| word.starts_with(start)))
    }

    pub fn is_composite(&self) -> bool {
        // `submodule foreach` runs whatever it is given, and needs no shell for it.
        among(COMPOSITE, self.name) && self.operands().next().is_none_or(|first| first != "foreach")
    }

    pub fn only_looks(&self) -> bool {
        let (first, count) = (self.operands().next(), self.operands().count());
        match self.name {
            _ if self.has(&["--set-", "--unset", "--delete", "--remove-"]) => false,
            "branch" | "tag" => count == 0 || self.has(&["-l", "--list", "--contains", "--merged"]),
            "config" => count < 2 || self.has(&["--get"]) || first.is_some_and(|first| first == "get"),
            "symbolic-ref" => count < 2 && !self.has(&["-d"]),
            "reflog" | "remote" | "stash" | "submodule" | "worktree" => {
                first.map_or(self.name != "stash", |first| among("list show status get-url", first))
            }
            name => name.is_empty() || among(LOOKING, name),
        }
    }

    pub fn changes(&self) -> bool {
        among(CHANGING, self.name) && !self.only_looks()
    }
}
