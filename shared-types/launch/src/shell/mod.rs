//! Words from text and text from words, in three grammars. Each reader makes one pass, yields what the real
//! shell would hand to a program, and refuses whatever would need a shell to run.

mod cmd;
mod posix;
mod powershell;

use std::{collections::BTreeMap, ops::Range};

use reins_types::{
    ErrorCode,
    launch::{Field, Problem, Shell},
};

use super::fault::Fault;

/// The most bytes that one text may hold, before and after its variables expand.
pub const MAX_TEXT: usize = 256 * 1024;

#[derive(Debug, Clone, Default, PartialEq)]
pub(super) struct Word {
    pub text: String,
    /// The bytes that it was read from.
    pub span: Range<usize>,
}

/// Gives a variable's value.
pub(super) type Lookup<'a> = &'a dyn Fn(&str) -> Option<String>;

/// The words that `shell` would hand to a program followed by `text`.
pub fn split(shell: Shell, text: &str, variables: &BTreeMap<String, String>) -> Result<Vec<String>, Problem> {
    let words = read(shell, text, &|name| variable(shell, variables, name));
    Ok(words.map_err(|fault| fault.place(Field::Args, text))?.into_iter().map(|word| word.text).collect())
}

/// Text that `split` reads as `words`. Only cmd loses anything: it has no way to write a carriage return.
pub fn join(shell: Shell, words: &[String]) -> String {
    let quote = match shell {
        Shell::Posix => posix::quote,
        Shell::Powershell => powershell::quote,
        Shell::Cmd => cmd::quote,
    };
    words.iter().map(|word| quote(word)).collect::<Vec<_>>().join(" ")
}

/// One line that runs `argv` with `env` set and `unset` removed.
pub(super) fn line(
    shell: Shell,
    env: &BTreeMap<String, String>,
    unset: &[String],
    argv: &[String],
) -> String {
    let Some((program, args)) = argv.split_first() else { return String::new() };
    let start = match shell {
        Shell::Posix => posix::start,
        Shell::Powershell => powershell::start,
        Shell::Cmd => cmd::start,
    };
    let start = start(env, unset, program);
    if args.is_empty() { start } else { format!("{start} {}", join(shell, args)) }
}

/// Windows knows a variable in any letter case.
pub(super) fn variable(shell: Shell, variables: &BTreeMap<String, String>, name: &str) -> Option<String> {
    let any_case = || match shell {
        Shell::Posix => None,
        Shell::Powershell | Shell::Cmd => {
            variables.iter().find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value)
        }
    };
    variables.get(name).or_else(any_case).cloned()
}

pub(super) fn is_variable_name(name: &str) -> bool {
    name.starts_with(|first: char| !first.is_ascii_digit()) && name.chars().all(is_name_character)
}

fn is_name_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}

pub(super) fn read(shell: Shell, text: &str, lookup: Lookup) -> Result<Vec<Word>, Fault> {
    if text.len() > MAX_TEXT {
        return Err(too_large());
    }
    if let Some(at) = text.find('\0') {
        return Err(Fault::at(at..at + 1, NUL));
    }
    let mut reader = Reader { text, at: 0, lookup, expanded: text.len(), word: None, words: Vec::new() };
    reader.eat("\u{feff}");
    match shell {
        Shell::Posix => posix::read(&mut reader)?,
        Shell::Powershell => powershell::read(&mut reader)?,
        Shell::Cmd => cmd::read(&mut reader)?,
    }
    reader.end_word(text.len());
    match reader.words.iter().find(|word| word.text.contains('\0')) {
        Some(word) => Err(Fault::at(word.span.clone(), NUL)),
        None => Ok(reader.words),
    }
}

pub(super) const NUL: &str = "A program cannot be given a NUL character. Remove it.";

fn too_large() -> Fault {
    let message = format!("This is over {} KB. Move long text into a file.", MAX_TEXT / 1024);
    Fault { code: ErrorCode::TooLarge, span: 0..0, message }
}

/// A position in the text, and the words so far.
struct Reader<'a> {
    text: &'a str,
    at: usize,
    lookup: Lookup<'a>,
    expanded: usize,
    word: Option<Word>,
    words: Vec<Word>,
}

impl<'a> Reader<'a> {
    fn rest(&self) -> &'a str {
        self.text.get(self.at..).unwrap_or_default()
    }

    fn peek(&self) -> Option<char> {
        self.rest().chars().next()
    }

    /// The next character and where it starts.
    fn next(&mut self) -> Option<(usize, char)> {
        let (start, character) = (self.at, self.peek()?);
        self.at += character.len_utf8();
        Some((start, character))
    }

    fn eat(&mut self, prefix: &str) -> bool {
        let found = self.rest().starts_with(prefix);
        self.at += if found { prefix.len() } else { 0 };
        found
    }

    fn eat_line_end(&mut self) -> bool {
        self.eat("\n") || self.eat("\r\n")
    }

    fn take_while(&mut self, mut wanted: impl FnMut(char) -> bool) -> &'a str {
        let rest = self.rest();
        let taken = rest.split(|character| !wanted(character)).next().unwrap_or_default();
        self.at += taken.len();
        taken
    }

    /// The text of the word being read, which begins at `start` if there is none yet.
    fn word(&mut self, start: usize) -> &mut String {
        &mut self.word.get_or_insert(Word { text: String::new(), span: start..start }).text
    }

    fn end_word(&mut self, end: usize) {
        if let Some(mut word) = self.word.take() {
            word.span.end = end;
            self.words.push(word);
        }
    }

    fn variable(&mut self, name: &str) -> Result<Option<String>, Fault> {
        let value = (self.lookup)(name);
        self.expanded += value.as_ref().map_or(0, String::len);
        if self.expanded > MAX_TEXT { Err(too_large()) } else { Ok(value) }
    }

    /// Refuses what lies between `start` and here.
    fn needs_shell(&self, start: usize, what: &str) -> Fault {
        let typed = self.text.get(start..self.at).unwrap_or_default();
        Fault::at(
            start..self.at,
            format!("{typed} is {what}, which Reins does not run. Quote it, or remove it."),
        )
    }

    fn operator(&self, start: usize, character: char) -> Fault {
        let what = match character {
            '|' => "a pipe",
            '<' | '>' => "a redirect",
            '&' | ';' => "a command separator",
            _ => "shell syntax",
        };
        self.needs_shell(start, what)
    }

    fn unclosed(&self, start: usize) -> Fault {
        Fault::at(start..self.text.len(), "This quote is never closed. Close it, or remove it.")
    }
}
