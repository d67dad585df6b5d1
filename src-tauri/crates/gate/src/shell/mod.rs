//! Reads bash's syntax into a tree, in time linear in the text and to a bounded depth.
//!
//! It is written for the gate because a misreading must end in an error, never in a command taken for text.
//! Where bash, dash and zsh disagree on what would run, it gives up, and the gate asks.

mod compound;
mod cursor;
mod grammar;
mod redirect;
mod word;

use std::{cell::OnceCell, rc::Rc};

use cursor::Parser;
pub(crate) use cursor::is_name;

use crate::limits::Stop;

pub(crate) type Script = Vec<Chain>;
pub(crate) type Word = Vec<Piece>;

/// Pipelines joined by `&&` and `||`.
pub(crate) struct Chain {
    pub pipelines: Vec<Pipeline>,
    pub background: bool,
}

pub(crate) struct Pipeline {
    /// It may run although the one before it failed.
    pub after_failure: bool,
    pub commands: Vec<Command>,
}

pub(crate) struct Command {
    pub form: Form,
    pub redirects: Vec<Redirect>,
}

pub(crate) enum Form {
    Simple {
        assignments: Vec<Word>,
        words: Vec<Word>,
    },
    Subshell(Script),
    Group(Script),
    /// `if`, `case`, `while` and `until`: any of the scripts may run.
    Branches {
        words: Vec<Word>,
        scripts: Vec<Script>,
    },
    For {
        name: String,
        values: Vec<Word>,
        body: Script,
    },
    /// `[[ ]]` and `(( ))`.
    Test {
        text: String,
        words: Vec<Word>,
    },
    Function {
        name: String,
        body: Box<Command>,
    },
}

pub(crate) struct Redirect {
    pub target: Target,
    /// It replaces the standard input.
    pub to_input: bool,
}

pub(crate) enum Target {
    Read(Word),
    Write(Word),
    /// `>&word`: a descriptor, or else a file.
    Duplicate(Word),
    /// A here-string or here-document. The latter's text comes after the end of its line.
    Here(Rc<OnceCell<Word>>),
}

pub(crate) enum Piece {
    Text {
        text: String,
        quoting: Quoting,
    },
    Variable {
        name: String,
        quoting: Quoting,
    },
    Substitution {
        script: Script,
        quoting: Quoting,
    },
    /// `<(...)` and `>(...)`.
    Process(Script),
    /// Arithmetic, an array, or `${name...}` with an operator. `inner` is all that it may expand.
    Computed {
        text: String,
        name: String,
        inner: Word,
        quoting: Quoting,
    },
}

/// Also returns the commands before an error, since a shell runs those.
pub(crate) fn parse(text: &str, depth: usize) -> (Script, Result<(), Stop>) {
    let mut script = Script::new();
    let end = Parser::new(text, depth).whole(&mut script);
    (script, end)
}

/// `word` as the shell must be given it.
pub(crate) fn quote(word: &str) -> String {
    let is_plain =
        !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || "-_./=:,+@%~^[]".contains(c));
    if is_plain { word.into() } else { format!("'{}'", word.replace('\'', "'\"'\"'")) }
}

/// Whether a piece of a word is within quotes or escaped, so that the shell neither splits nor globs it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Quoting {
    Quoted,
    Bare,
}
