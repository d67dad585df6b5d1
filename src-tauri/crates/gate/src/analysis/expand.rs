//! Expands a word as the shell would, as far as that can be known before it runs.

use std::{collections::HashMap, mem};

use super::{
    ANY_WORDS, Action, Arg, Found, Need, UNKNOWN, braces,
    run::Line,
    walk::{Step, Walker},
};
use crate::{
    glob,
    shell::{
        Command, Form, Piece,
        Quoting::{self, Bare, Quoted},
        Redirect, Script, Target, Word,
    },
};

use Confidence::{Certain, Guess};

/// How well a value is known before the command runs.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Confidence {
    Certain,
    Guess,
}

/// A piece of a word, with its value in place.
#[derive(Clone)]
pub(super) struct Chunk {
    pub text: String,
    certain: bool,
    /// Unquoted text of the command itself, in which braces count.
    pub bare: bool,
    /// Spaces in it separate words.
    splits: bool,
    /// Wildcards in it match files.
    globs: bool,
    variable: Option<String>,
    found: Found,
}

impl Chunk {
    pub fn text(text: &str, quoting: Quoting) -> Self {
        Self {
            text: text.into(),
            certain: true,
            bare: quoting == Bare,
            splits: false,
            globs: quoting == Bare,
            variable: None,
            found: None,
        }
    }

    pub fn value(text: Option<String>, confidence: Confidence, quoting: Quoting) -> Self {
        let certain = confidence == Certain;
        let text = text.filter(|text| certain || !text.trim().is_empty()).unwrap_or_else(|| UNKNOWN.into());
        Self {
            text,
            certain,
            bare: false,
            splits: quoting == Bare,
            globs: quoting == Bare,
            variable: None,
            found: None,
        }
    }
}

/// A word being put together, in each of the forms that an `Arg` keeps.
#[derive(Default)]
struct Field {
    arg: Arg,
    written: String,
    shape: String,
    pattern: String,
    started: bool,
}

impl Field {
    fn add(&mut self, text: &str, chunk: &Chunk) {
        self.started |= !text.is_empty() || !chunk.splits;
        self.arg.text += text;
        self.arg.varies |= !chunk.certain;
        self.arg.found = self.arg.found.take().or_else(|| chunk.found.clone());
        match &chunk.variable {
            Some(name) => self.written.extend(["$", name]),
            None => self.written += text,
        }
        match chunk.certain {
            true => self.shape += text,
            false => self.shape.push(if chunk.splits { ANY_WORDS } else { UNKNOWN }),
        }
        match chunk.globs || !text.contains(['*', '?', '[', '\\']) {
            true => self.pattern += text,
            false => self.pattern += &glob::escape(text),
        }
    }

    fn finish(self, home: &str) -> Arg {
        let Self { mut arg, written, mut shape, pattern, .. } = self;
        if glob::literal(&pattern).is_none() {
            let wild = |c| "*?[]".contains(c);
            if let (Some(first), Some(last)) = (shape.find(wild), shape.rfind(wild)) {
                let marker = if shape.contains(ANY_WORDS) { ANY_WORDS } else { UNKNOWN };
                shape.replace_range(first..=last, &marker.to_string());
            }
            arg.pattern = Some(pattern);
        }
        arg.shape = (arg.varies || arg.pattern.is_some()).then_some(shape);
        let in_home = arg.text.strip_prefix('~').or(arg.text.strip_prefix(home));
        if let Some(rest) = in_home.filter(|rest| rest.is_empty() || rest.starts_with('/')) {
            arg.aliases.extend(["~", "$HOME", home].map(|home| format!("{home}{rest}")));
        }
        if written != arg.text {
            arg.aliases.push(written);
        }
        arg
    }
}

impl Walker<'_> {
    /// The words that `word` becomes as a command's argument.
    pub fn fields(&mut self, word: &Word) -> Step<Vec<Arg>> {
        if let Some(args) = self.appended(word)? {
            return Ok(args);
        }
        let (chunks, home, mut args) = (self.chunks(word)?, self.context.home.to_string_lossy(), Vec::new());
        for chunks in braces::expand(chunks, &mut self.bytes)? {
            let mut field = Field::default();
            for chunk in &chunks {
                for (index, text) in chunk.text.split(|c| chunk.splits && " \t\n".contains(c)).enumerate() {
                    if index > 0 && field.started {
                        self.bytes.spend(size_of::<Arg>())?;
                        args.push(mem::take(&mut field).finish(&home));
                    }
                    field.add(text, chunk);
                }
            }
            args.extend(field.started.then(|| field.finish(&home)));
        }
        Ok(args)
    }

    /// `word` where the shell neither splits it nor matches it against files.
    pub fn whole(&mut self, word: &Word) -> Step<Arg> {
        let mut field = Field::default();
        for mut chunk in self.chunks(word)? {
            (chunk.splits, chunk.globs) = (false, false);
            field.add(&chunk.text, &chunk);
        }
        Ok(field.finish(&self.context.home.to_string_lossy()))
    }

    fn chunks(&mut self, word: &Word) -> Step<Vec<Chunk>> {
        let mut chunks = Vec::with_capacity(word.len());
        for piece in word {
            let chunk = self.chunk(piece)?;
            self.bytes.spend(chunk.text.len() + size_of::<Chunk>())?;
            chunks.push(chunk);
        }
        Ok(chunks)
    }

    fn chunk(&mut self, piece: &Piece) -> Step<Chunk> {
        Ok(match piece {
            Piece::Text { text, quoting } => Chunk::text(text, *quoting),
            Piece::Variable { name, quoting } => self.variable(name, *quoting),
            Piece::Substitution { script, quoting } => {
                let message = self.here_message(script)?;
                let is_here = lone(script, "pwd").is_some_and(<[_]>::is_empty)
                    && self.visited.is_empty()
                    && !self.unusual;
                let confidence =
                    if message.is_some() && *quoting == Quoted || is_here { Certain } else { Guess };
                let output = match message {
                    Some(message) => Some(Arg::plain(&message)),
                    None => self.apart(|walker| walker.block(script))?,
                };
                let text = output.as_ref().map(|output| output.text.trim_end_matches('\n').into());
                Chunk {
                    found: output.and_then(|output| output.found),
                    ..Chunk::value(text, confidence, *quoting)
                }
            }
            Piece::Process(script) => {
                self.apart(|walker| walker.block(script))?;
                Chunk::text("/dev/fd/63", Quoted)
            }
            Piece::Computed { text, name, inner, quoting } => {
                self.emit(Action::Syntax(text.clone()))?;
                let operand = self.nested(|walker| walker.whole(inner))?.text;
                // An array's elements may start with a subscript.
                self.check_subscript(&format!("_{}", operand.replace(" [", "_[")))?;
                if text.starts_with("$((") {
                    return Ok(Chunk::value(Some("0".into()), Guess, Quoted));
                }
                let own = Some(self.variable(name, Quoted).text).filter(|own| !own.starts_with(UNKNOWN));
                let default = operand.trim_start_matches(':').strip_prefix(['-', '=', '+']).map(String::from);
                let guess = if name.is_empty() { Some(operand) } else { own.or(default) };
                Chunk::value(guess, Guess, if text.contains('@') { Bare } else { *quoting })
            }
        })
    }

    /// The text of `$(cat <<EOF ...)`, which is how agents quote a long message.
    fn here_message(&mut self, script: &Script) -> Step<Option<String>> {
        if let Some([Redirect { target: Target::Here(text), to_input: true }]) = lone(script, "cat")
            && let Some([Piece::Text { text, .. }]) = text.get().map(Vec::as_slice)
            && !self.unusual
        {
            self.record(&Line::new(vec![Arg::plain("cat")]), Need::Nothing)?;
            return Ok(Some(text.clone()));
        }
        Ok(None)
    }

    /// A value is certain only if the command cannot have set the variable in any other place.
    fn variable(&mut self, name: &str, quoting: Quoting) -> Chunk {
        let source = self.source;
        let mentions = self.mentions.get_or_insert_with(|| mentions(source));
        let settled = |times| {
            let is_settled =
                !self.unusual && !mentions.contains_key("IFS") && mentions.get(name).copied() == times;
            if is_settled { Certain } else { Guess }
        };
        let mut chunk = match (self.variables.get(name), self.context.variables.get(name), name) {
            (Some((value, scope)), ..) => {
                let confidence = if value.shape.is_none() && self.scopes.contains(scope) {
                    settled(Some(1))
                } else {
                    Guess
                };
                let chunk = Chunk::value(Some(value.text.clone()), confidence, quoting);
                Chunk { globs: chunk.globs || value.pattern.is_some(), found: value.found.clone(), ..chunk }
            }
            (None, _, "PWD") => {
                let here = self.folders.first().map(|folder| folder.to_string_lossy().into());
                Chunk::value(here, if self.visited.is_empty() { settled(None) } else { Guess }, quoting)
            }
            (None, _, "HOME") => {
                Chunk::value(Some(self.context.home.to_string_lossy().into()), settled(None), quoting)
            }
            (None, _, "?" | "$" | "!" | "#") => Chunk::value(Some("0".into()), Guess, Quoted),
            (None, _, "@") => Chunk::value(None, Guess, Bare),
            (None, _, "_" | "OLDPWD") => Chunk::value(None, Guess, quoting),
            // The agent's own variables may be secrets, and a verdict is shown and logged.
            (None, Some(value), _) if is_shown(name, value) => {
                Chunk::value(Some(value.clone()), settled(None), quoting)
            }
            (None, ..) => Chunk::value(None, Guess, quoting),
        };
        chunk.variable = Some(name.into());
        chunk
    }

    pub fn set(&mut self, name: &str, value: Arg) {
        self.variables.insert(name.into(), (value, self.scopes.last().copied().unwrap_or(0)));
    }

    /// Where a name is expected, bash runs the substitutions in `name[...]`, even quoted ones.
    pub fn check_subscript(&mut self, text: &str) -> Step {
        let (mut open, mut last) = (0usize, ' ');
        for c in text.chars() {
            match (last, c) {
                ('$', '(') | (_, '`') if open > 0 => return self.doubt("a subscript in it may run commands"),
                (_, '[') if open > 0 || last.is_ascii_alphanumeric() || last == '_' => open += 1,
                (_, ']') => open = open.saturating_sub(1),
                _ => {}
            }
            last = c;
        }
        Ok(())
    }
}

/// The redirects of a script that is only `program`, with no arguments.
fn lone<'a>(script: &'a Script, program: &str) -> Option<&'a [Redirect]> {
    let [chain] = &script[..] else { return None };
    let [pipeline] = &chain.pipelines[..] else { return None };
    let [Command { form: Form::Simple { assignments, words }, redirects }] = &pipeline.commands[..] else {
        return None;
    };
    let ([], [word]) = (&assignments[..], &words[..]) else { return None };
    matches!(&word[..], [Piece::Text { text, .. }] if text == program).then_some(redirects)
}

/// Paths and programs are worth knowing. Nothing else in the environment is.
fn is_shown(name: &str, value: &str) -> bool {
    value.starts_with(['/', '~', '.'])
        || super::among("USER LOGNAME EDITOR VISUAL PAGER CC CXX PYTHON MAKE", name)
}

fn mentions(source: &str) -> HashMap<&str, usize> {
    let (mut counts, mut at) = (HashMap::new(), 0);
    for run in source.as_bytes().split(|byte| !byte.is_ascii_alphanumeric() && *byte != b'_') {
        let before = &source.as_bytes()[..at];
        if !run.is_empty() && !matches!(before, [.., b'$' | b'/'] | [.., b'$', b'{']) {
            *counts.entry(&source[at..at + run.len()]).or_default() += 1;
        }
        at += run.len() + 1;
    }
    counts
}
