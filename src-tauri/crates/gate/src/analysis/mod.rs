//! Finds every command that a command line may run and every file that it may touch.
//!
//! It errs on one side only: what depends on a value that is not known yet is marked so, and keeps the best
//! guess beside the mark. A guess can deny a call, but never allow one.

mod access;
mod aliases;
mod archives;
mod braces;
mod builtins;
mod expand;
mod find;
mod find_filter;
mod git;
mod git_aliases;
mod grep;
mod listings;
mod options;
mod packages;
mod programs;
mod run;
mod scripts;
mod walk;
mod wrappers;

use std::{path::PathBuf, rc::Rc};

use crate::{Context, Search, limits::Stop};

/// Stands for text that is not known, within one word.
pub(crate) const UNKNOWN: char = '\0';
/// Stands for any number of words.
pub(crate) const ANY_WORDS: char = '\u{1}';
/// Stands for any number of words that are not options, such as the names that `xargs` adds.
pub(crate) const ANY_OPERANDS: char = '\u{2}';

pub(crate) enum Action {
    Run(Run),
    /// With the place in the list of the command whose arguments name the file.
    File(Access, Option<usize>),
    Sweep(Sweep),
    /// A command that takes entries off the stash of the repository that holds `folder`.
    Stash {
        folder: PathBuf,
        /// Counted from the top. `None` for any or all of them.
        entry: Option<usize>,
        owner: Option<usize>,
    },
    /// A folder that some of the command may run in, as after `cd` or `git -C`.
    Enter(PathBuf),
    Alias(Expansion),
    Scripts(ScriptCall),
    /// Shell syntax that runs no program, but that no pattern can vouch for.
    Syntax(String),
    Unreadable(Stop),
}

pub(crate) struct Run {
    /// The command with the assignments and wrappers before it.
    pub line: Vec<Arg>,
    /// Where each of those starts in `line`. The last is the command itself.
    pub starts: Vec<usize>,
    /// The commands that were given this one as a script. A rule that spells one out covers this too.
    pub carriers: Vec<Vec<Arg>>,
    pub need: Need,
}

impl Run {
    pub fn words(&self) -> &[Arg] {
        &self.line[self.starts.last().copied().unwrap_or(0)..]
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Need {
    /// The call is allowed only if a rule allows this.
    Rule,
    /// Deny and ask rules apply, but it needs no allow rule.
    Nothing,
    /// These words may or may not be run as a command.
    Perhaps,
}

pub(crate) type Found = Option<Rc<[Listing]>>;

/// One word as a program receives it.
#[derive(Debug, Clone, Default)]
pub(crate) struct Arg {
    /// The best guess, with `UNKNOWN` where there is none.
    pub text: String,
    /// Other ways in which a rule may write it, such as `$HOME` for the home folder.
    pub aliases: Vec<String>,
    /// The text with a marker for all that is not certain, if anything is not.
    pub shape: Option<String>,
    /// The pattern that the shell matches against files.
    pub pattern: Option<String>,
    /// It depends on a value that is not certain, and not only on which files exist.
    pub varies: bool,
    /// How many of its first bytes an allow rule must spell out, because they change what runs.
    pub pinned: usize,
    /// It stands for the names of these files, as `find` or `ls` printed them.
    pub found: Found,
}

impl Arg {
    pub fn plain(text: &str) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    pub fn unknown(marker: char) -> Self {
        Self { text: UNKNOWN.into(), shape: Some(marker.into()), varies: true, ..Self::default() }
    }

    /// The same word, cut down to `text`.
    fn part(&self, text: &str) -> Self {
        Self {
            text: text.into(),
            shape: self.shape.as_ref().map(|_| UNKNOWN.into()),
            varies: self.varies,
            found: self.found.clone(),
            ..Self::default()
        }
    }

    fn pin(&mut self) {
        self.pinned = self.text.len();
    }

    /// Pins an option's or a variable's name, and leaves its value free.
    fn pin_name(&mut self) {
        self.pinned = self.pinned.max(self.text.find('=').unwrap_or(self.text.len()));
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Use {
    /// Only the names in a folder.
    List,
    Read,
    Write,
    /// Given to a program that may do anything with it.
    Named,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct Access {
    /// Absolute, but not yet resolved.
    pub path: PathBuf,
    pub kind: Use,
    /// A folder's contents are changed too.
    pub deep: bool,
    /// The call is allowed only if a file rule allows this, as for a redirect.
    pub needs_rule: bool,
    /// The path is only a guess.
    pub varies: bool,
}

/// The files below a folder that a program finds.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Listing {
    pub folder: PathBuf,
    /// Where the program runs.
    pub from: PathBuf,
    pub search: Search,
}

/// An access to each file of a listing.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Sweep {
    pub listing: Listing,
    pub kind: Use,
    pub certainty: Certainty,
    pub meets: Meets,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Certainty {
    Sure,
    /// The program may be given only some of the files, so a deny rule asks.
    AtMost,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Meets {
    RulesAndGuards,
    /// For a folder that is copied, moved or removed as a whole. The copy of a guarded file is guarded by its name.
    RulesOnly,
}

/// A program's name without its folder, letter case or Windows ending.
pub(crate) fn program_name(word: &str) -> String {
    let mut name = word.rsplit('/').next().unwrap_or(word).to_ascii_lowercase();
    if name.ends_with(".exe") || name.ends_with(".cmd") {
        name.truncate(name.len() - 4);
    }
    name
}

/// Whether `word` is in a list of words with spaces between them.
pub(crate) fn among(list: &str, word: &str) -> bool {
    !word.is_empty() && list.as_bytes().split(|byte| *byte == b' ').any(|member| member == word.as_bytes())
}

pub(crate) use access::searched;
pub(crate) use aliases::Expansion;
pub(crate) use git::OPTIONS_WITH_VALUES as GIT_OPTIONS_WITH_VALUES;
pub(crate) use packages::{ScriptCall, ScriptReader};

pub(crate) fn analyse(command: &str, context: &Context) -> Vec<Action> {
    walk::Walker::new(command, context).finish()
}
