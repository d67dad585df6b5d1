//! Lists, chains, pipelines and simple commands.

use super::{
    Chain, Command, Form, Piece, Pipeline, Script, Word,
    cursor::{Parsed, Parser, ends_word, is_name, is_name_char},
};
use crate::limits::Stop;

const CLOSERS: [&str; 8] = ["then", "else", "elif", "fi", "do", "done", "esac", "}"];
pub(super) const UNEXPECTED: Stop = Stop::Syntax("it is not valid shell syntax");

impl Parser<'_> {
    pub fn whole(&mut self, script: &mut Script) -> Parsed<()> {
        self.extend(script)?;
        if self.peek().is_some() { Err(UNEXPECTED) } else { Ok(()) }
    }

    /// The commands up to whatever closes the enclosing block.
    pub fn list(&mut self) -> Parsed<Script> {
        let mut script = Script::new();
        self.nested(|parser| parser.extend(&mut script))?;
        Ok(script)
    }

    fn extend(&mut self, script: &mut Script) -> Parsed<()> {
        loop {
            self.newlines()?;
            if self.at_closer() {
                return Ok(());
            }
            let pipelines = self.chain()?;
            let background = self.eat("&");
            script.push(Chain { pipelines, background });
            // Bash 5.2 loses this semicolon, and joins two commands into one.
            if self.after_document && self.sees(";") {
                return Err(Stop::Syntax("shells disagree on what follows its here-document"));
            }
            if !background && !self.at_closer() && !self.eat(";") && self.peek() != Some('\n') {
                return Err(UNEXPECTED);
            }
        }
    }

    fn at_closer(&mut self) -> bool {
        self.blanks();
        let start = self.at;
        let found = matches!(self.peek(), None | Some(')'))
            || self.eat(";;")
            || self.eat(";&")
            || CLOSERS.iter().any(|closer| self.keyword(closer));
        self.at = start;
        found
    }

    fn chain(&mut self) -> Parsed<Vec<Pipeline>> {
        let (mut pipelines, mut after_failure) = (Vec::new(), false);
        loop {
            let negated = self.pipeline_prefix();
            let mut commands = vec![self.command()?];
            while !self.sees("||") && (self.eat("|&") || self.eat("|")) {
                self.newlines()?;
                commands.push(self.command()?);
            }
            pipelines.push(Pipeline { after_failure, commands });
            after_failure = match () {
                () if self.eat("||") => true,
                () if self.eat("&&") => negated,
                () => return Ok(pipelines),
            };
            self.newlines()?;
        }
    }

    /// Passes `!` and `time`, and tells whether there was a `!`.
    fn pipeline_prefix(&mut self) -> bool {
        let mut negated = false;
        loop {
            let start = self.at;
            if self.keyword("!") {
                negated = true;
            } else if self.keyword("time") {
                self.keyword("-p");
                self.blanks();
                // Other options belong to the program of that name.
                if self.peek() == Some('-') {
                    self.at = start;
                    return negated;
                }
            } else {
                return negated;
            }
        }
    }

    pub fn command(&mut self) -> Parsed<Command> {
        self.count()?;
        let Some(form) = self.compound()? else { return self.simple() };
        let mut redirects = Vec::new();
        while let Some(redirect) = self.redirect()? {
            redirects.push(redirect);
        }
        Ok(Command { form, redirects })
    }

    fn simple(&mut self) -> Parsed<Command> {
        if self.at_closer() {
            return Err(UNEXPECTED);
        }
        let (mut assignments, mut words, mut redirects) = (Vec::new(), Vec::<Word>::new(), Vec::new());
        loop {
            if let Some(redirect) = self.redirect()? {
                redirects.push(redirect);
            } else if self.at_word() {
                let start = self.at;
                let word = self.word()?;
                if words.is_empty() && is_assignment(&word, &self.text[start..self.at])? {
                    assignments.push(word);
                } else {
                    words.push(word);
                }
            } else {
                break;
            }
        }
        if let ([name], true) = (words.as_slice(), assignments.is_empty() && redirects.is_empty())
            && let [Piece::Text { text, .. }] = name.as_slice()
            && self.sees("(")
        {
            return Ok(Command { form: self.function(text.clone())?, redirects });
        }
        if assignments.is_empty() && words.is_empty() && redirects.is_empty() {
            return Err(UNEXPECTED);
        }
        Ok(Command { form: Form::Simple { assignments, words }, redirects })
    }

    pub fn at_word(&mut self) -> bool {
        self.blanks();
        self.peek().is_some_and(|c| !ends_word(c)) || self.sees("<(") || self.sees(">(")
    }
}

fn is_assignment(word: &Word, source: &str) -> Parsed<bool> {
    let Some(Piece::Text { text, quoting: super::Quoting::Bare }) = word.first() else { return Ok(false) };
    let (name, rest) = text.split_at(text.find(|c| !is_name_char(c)).unwrap_or(text.len()));
    if !is_name(name) {
        return Ok(false);
    }
    if !rest.starts_with('[') {
        return Ok(rest.starts_with('=') || rest.starts_with("+="));
    }
    // A subscript may hold spaces, and is evaluated whatever its quotes.
    match source.split_once(']') {
        Some((subscript, after))
            if !subscript.contains(['\'', '\\']) && subscript.matches('[').count() == 1 =>
        {
            Ok(after.starts_with('=') || after.starts_with("+="))
        }
        _ => Err(Stop::Syntax("an array's subscript is not plain")),
    }
}
