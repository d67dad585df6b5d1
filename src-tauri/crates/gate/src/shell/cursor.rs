//! The parser's place in the text. A backslash before a newline vanishes here, even inside an operator.

use super::redirect::Pending;
use crate::limits::{MAX_NESTING, MAX_PIECES, Stop};

pub(super) type Parsed<T> = Result<T, Stop>;

pub(super) struct Parser<'a> {
    pub text: &'a str,
    pub at: usize,
    depth: usize,
    pieces: usize,
    /// Here-documents whose text starts on the next line.
    pub pending: Vec<Pending>,
    pub in_substitution: bool,
    /// This substitution has had a here-document.
    pub after_document: bool,
    /// How often `((` was read again as two brackets.
    pub retries: usize,
}

pub(crate) fn is_name(text: &str) -> bool {
    text.starts_with(|c: char| !c.is_ascii_digit()) && text.chars().all(is_name_char)
}

pub(super) fn is_name_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

pub(super) fn ends_word(c: char) -> bool {
    matches!(c, ' ' | '\t' | '\n' | '|' | '&' | ';' | '(' | ')' | '<' | '>')
}

impl<'a> Parser<'a> {
    pub fn new(text: &'a str, depth: usize) -> Self {
        Self {
            text,
            at: 0,
            depth,
            pieces: 0,
            pending: Vec::new(),
            in_substitution: false,
            after_document: false,
            retries: 0,
        }
    }

    pub fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    pub fn peek(&mut self) -> Option<char> {
        while self.rest().starts_with("\\\n") {
            self.at += 2;
        }
        self.rest().chars().next()
    }

    /// The very next character, whatever it is.
    pub fn take(&mut self) -> Option<char> {
        let c = self.rest().chars().next()?;
        self.at += c.len_utf8();
        Some(c)
    }

    pub fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> String {
        let mut text = String::new();
        while self.peek().is_some_and(&wanted) {
            text.extend(self.take());
        }
        text
    }

    pub fn eat(&mut self, token: &str) -> bool {
        self.peek();
        let start = self.at;
        let found = token.chars().all(|c| self.peek() == Some(c) && self.take().is_some());
        if !found {
            self.at = start;
        }
        found
    }

    pub fn sees(&mut self, token: &str) -> bool {
        self.peek();
        let start = self.at;
        let found = self.eat(token);
        self.at = start;
        found
    }

    pub fn keyword(&mut self, keyword: &str) -> bool {
        self.blanks();
        let start = self.at;
        let found = self.eat(keyword) && self.peek().is_none_or(ends_word);
        if !found {
            self.at = start;
        }
        found
    }

    pub fn require(&mut self, keyword: &str) -> Parsed<()> {
        self.keyword(keyword).then_some(()).ok_or(Stop::Syntax("a block is not closed as the shell expects"))
    }

    /// Passes spaces and a comment, up to the end of the line.
    pub fn blanks(&mut self) {
        while matches!(self.peek(), Some(' ' | '\t')) {
            self.at += 1;
        }
        if self.peek() == Some('#') {
            self.at += self.rest().find('\n').unwrap_or(self.rest().len());
        }
    }

    pub fn newlines(&mut self) -> Parsed<()> {
        self.blanks();
        while self.eat("\n") {
            self.here_documents()?;
            self.blanks();
        }
        Ok(())
    }

    pub fn count(&mut self) -> Parsed<()> {
        self.pieces += 1;
        if self.pieces > MAX_PIECES { Err(Stop::Pieces) } else { Ok(()) }
    }

    pub fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth >= MAX_NESTING {
            return Err(Stop::Nesting);
        }
        self.depth += 1;
        let result = read(self);
        self.depth -= 1;
        result
    }

    /// Reads text that the shell first cuts out and then reads again, under the same limits.
    pub fn within<T>(&mut self, text: &str, read: impl FnOnce(&mut Parser) -> Parsed<T>) -> Parsed<T> {
        let mut inner =
            Parser { pieces: self.pieces, retries: self.retries, ..Parser::new(text, self.depth) };
        let result = inner.nested(|inner| read(inner));
        (self.pieces, self.retries) = (inner.pieces, inner.retries);
        result
    }
}
