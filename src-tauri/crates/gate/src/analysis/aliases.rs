//! The user's shell aliases, and what all aliases share.
//!
//! A command is always judged as it is written, since not every shell has the alias. What the alias stands for is
//! judged beside it, and can only make the verdict stricter.

use std::{env, mem, path::PathBuf};

use super::{
    Action, Arg, Need, Run, among,
    run::Line,
    walk::{Step, Walker},
};
use crate::{
    limits::MAX_NESTING,
    shell::{Piece, Quoting, Word},
};

/// A word that stands for the arguments that follow an alias or a script. No command can hold it.
const APPENDED: &str = "\0\u{3}";

/// The shell's own commands, which no file on `PATH` need stand for.
const BUILT_IN: &str = ". : [ cd command echo eval exec exit export false popd printf pushd pwd read set source test \
    time true type unset wait";

/// Programs, what people run in their place, and the options that make neither do more. `-` is any option.
const EQUIVALENT: &[(&str, &str, &str)] = &[
    ("ls", "gls eza exa lsd", "-"),
    ("tree df du free", "", "-h -H -C -m -k"),
    ("cat", "bat batcat", "-p -pp -P -n -v --plain --paging= --style= --theme="),
    ("grep", "ggrep", "-n -I --exclude= --exclude-dir="),
    ("egrep fgrep", "grep", "-E -F --exclude= --exclude-dir="),
    ("rm cp mv ln", "", "-i -I -v -iv -vi -Iv --interactive --verbose --preserve-root"),
    ("mkdir", "", "-p -v -pv"),
    ("python", "python3", ""),
    ("pip", "pip3", ""),
    ("sed", "gsed", ""),
];

/// What an alias stands for, in one place where it is used.
pub(crate) struct Expansion {
    /// Such as "the git alias `st`".
    pub source: String,
    /// An allow rule that covers this names the alias itself, and so allows what it stands for.
    pub named: Option<Run>,
    pub actions: Vec<Action>,
}

/// What the walker keeps about aliases.
#[derive(Default)]
pub(super) struct AliasState {
    /// It is in a shell that has not read the user's start-up files.
    pub in_bare_shell: bool,
    /// The aliases that are being followed, which do not expand again.
    pub open: Vec<String>,
    pub appended: Option<Vec<Arg>>,
    /// The `-c` options of the gits that it is within.
    pub git_settings: Vec<(String, String)>,
    /// What `git config` was told earlier in the command.
    pub git_configured: Vec<(String, String)>,
}

impl<'a> Walker<'a> {
    /// The words that `word` stands for, if it is the one that [`Self::with_appended`] adds.
    pub fn appended(&mut self, word: &Word) -> Step<Option<Vec<Arg>>> {
        let Some(args) = self.aliases.appended.as_ref().filter(|_| unquoted(word) == Some(APPENDED)) else {
            return Ok(None);
        };
        self.bytes.spend(args.iter().map(|arg| arg.text.len() + size_of::<Arg>()).sum())?;
        Ok(Some(args.clone()))
    }

    /// Follows `script` with these words after it. They keep what is known of them, which quoting would lose.
    pub fn with_appended(&mut self, script: &str, args: &[Arg]) -> Step {
        let script = if args.is_empty() { script.into() } else { format!("{script} {APPENDED}") };
        let outer = self.aliases.appended.replace(args.to_vec());
        let result = self.nested(|walker| walker.text(&script));
        self.aliases.appended = outer;
        result
    }

    /// Keeps what `walk` finds apart, as an [`Expansion`].
    pub fn expansion(
        &mut self,
        source: String,
        named: Option<Line>,
        walk: impl FnOnce(&mut Self) -> Step,
    ) -> Step {
        let (actions, owner, carriers) =
            (mem::take(&mut self.actions), self.owner.take(), mem::take(&mut self.carriers));
        let named = named.map(|Line { words, starts, need }| Run {
            line: words,
            starts,
            carriers: carriers.clone(),
            need,
        });
        let result = self.nested(walk);
        let actions = mem::replace(&mut self.actions, actions);
        (self.owner, self.carriers) = (owner, carriers);
        // What was found before a limit was met still counts.
        self.actions.push(Action::Alias(Expansion { source, named, actions }));
        result
    }

    /// For what runs in a shell that has none of the user's aliases.
    pub fn in_bare_shell(&mut self, walk: impl FnOnce(&mut Self) -> Step) -> Step {
        let outer = mem::replace(&mut self.aliases.in_bare_shell, true);
        let result = walk(self);
        self.aliases.in_bare_shell = outer;
        result
    }

    pub fn shell_alias(&self, word: &Word) -> Option<(&'a str, &'a str)> {
        let (name, value) = self.context.aliases.get_key_value(unquoted(word)?)?;
        let expands = !self.aliases.in_bare_shell && !self.aliases.open.contains(name);
        expands.then(|| (name.as_str(), value.trim_end_matches('\r')))
    }

    /// Follows the alias that `words` start with, from the folders that the command started in. `written` is what the
    /// words expand to without it.
    pub fn follow_shell_alias(&mut self, words: &[Word], written: Vec<Arg>, from: Vec<PathBuf>) -> Step {
        let after = mem::replace(&mut self.folders, from.clone());
        let result = self.expand_shell_alias(words, written);
        let moved_to = mem::replace(&mut self.folders, after);
        if moved_to != from {
            self.also_in(moved_to);
        }
        result
    }

    fn expand_shell_alias(&mut self, words: &[Word], written: Vec<Arg>) -> Step {
        // After an alias that ends in a blank, such as `sudo='sudo '`, the next word may be one too.
        let mut used = Vec::<(&str, &str)>::new();
        while used.last().is_none_or(|(_, value)| value.ends_with([' ', '\t']))
            && let Some(alias) = words.get(used.len()).and_then(|word| self.shell_alias(word))
        {
            used.push(alias);
        }
        let (Some((name, _)), Some(args)) = (used.last(), written.get(used.len()..)) else { return Ok(()) };
        let source = format!("the shell alias `{name}`");
        let later = used[1..].iter().map(|(name, value)| self.with_first_word_expanded(name, value));
        let script = String::from_iter([used[0].1.to_owned()].into_iter().chain(later));
        if let Some(head) = equivalent(&written[0].text, &script) {
            let line = Line::new(head.into_iter().chain(args.iter().cloned()).collect());
            return self.expansion(source, None, |walker| walker.record(&line, Need::Nothing));
        }
        // A rule about `ls` means the program, whatever has taken its name. One about `ll` can only mean the alias.
        let named = (!self.is_program(name)).then(|| {
            let mut line = Line::new(written.clone());
            line.words[..used.len()].iter_mut().for_each(Arg::pin);
            line
        });
        let open = self.aliases.open.len();
        self.aliases.open.extend(used.iter().map(|(name, _)| (*name).to_owned()));
        let unusual = mem::replace(&mut self.unusual, true);
        let result = self.expansion(source, named, |walker| walker.with_appended(&script, args));
        self.unusual = unusual;
        self.aliases.open.truncate(open);
        result
    }

    /// The value of an alias that does not start its command, whose own first word the walker would not expand.
    fn with_first_word_expanded(&self, name: &str, value: &str) -> String {
        let (mut seen, mut text) = (vec![name], value.to_owned());
        while seen.len() < MAX_NESTING
            && let Some((first, value)) =
                text.split(' ').next().and_then(|it| self.context.aliases.get_key_value(it))
            && !seen.contains(&first.as_str())
        {
            seen.push(first);
            text.replace_range(..first.len(), value.trim_end_matches('\r'));
        }
        text
    }

    fn is_program(&self, name: &str) -> bool {
        let Some(path) = self.context.variables.get("PATH") else { return true };
        let names = [name.to_owned(), format!("{name}{}", env::consts::EXE_SUFFIX)];
        among(BUILT_IN, name)
            || env::split_paths(path)
                .any(|folder| names.iter().any(|name| self.context.files.entry(&folder.join(name)).is_some()))
    }
}

/// Any quote or backslash in a word keeps it from being an alias.
fn unquoted(word: &Word) -> Option<&str> {
    match &word[..] {
        [Piece::Text { text, quoting: Quoting::Bare }] => Some(text),
        _ => None,
    }
}

/// The words of `script`, if it does no more than the program `name` does, as with `ls='ls --color'`.
fn equivalent(name: &str, script: &str) -> Option<Vec<Arg>> {
    let is_plain = script.chars().all(|c| c.is_ascii_alphanumeric() || " -_=.,{}".contains(c));
    let words = script.split_whitespace().skip_while(|word| among("command nocorrect noglob", word));
    let words = Vec::from_iter(words);
    let (program, options) = words.split_first().filter(|_| is_plain)?;
    let known = EQUIVALENT.iter().find(|(names, ..)| among(names, name));
    let (_, others, harmless) = known.copied().unwrap_or_default();
    let is_harmless = |option: &&str| {
        let key = option.find('=').map_or(*option, |at| &option[..=at]);
        among("--color --color= --colour --colour=", key)
            || among(harmless, key)
            || harmless == "-" && option.starts_with('-')
    };
    ((*program == name || among(others, program)) && options.iter().all(is_harmless))
        .then(|| words.iter().map(|word| Arg::plain(word)).collect())
}
