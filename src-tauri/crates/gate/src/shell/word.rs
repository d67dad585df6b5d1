//! Words: their quotes, escapes, variables and substitutions.

use std::mem;

use super::{
    Piece,
    Quoting::{self, Bare, Quoted},
    Script, Word,
    cursor::{Parsed, Parser, ends_word, is_name, is_name_char},
    grammar::UNEXPECTED,
};
use crate::limits::Stop;

const UNCLOSED: Stop = Stop::Syntax("a quote or a substitution is not closed");
const TRICKY: Stop = Stop::Syntax("an expansion in it may run commands");
/// Each retry reads its text again, so their number is kept small.
const MAX_RETRIES: usize = 8;

/// `${10}` is the tenth argument, and `$10` the first with a zero after it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Braces {
    Around,
    None,
}

fn push(word: &mut Word, more: &str, quoting: Quoting) {
    match word.last_mut() {
        Some(Piece::Text { text, quoting: same }) if *same == quoting => text.push_str(more),
        _ => word.push(Piece::Text { text: more.into(), quoting }),
    }
}

fn push_char(word: &mut Word, c: char, quoting: Quoting) {
    push(word, c.encode_utf8(&mut [0; 4]), quoting);
}

impl<'a> Parser<'a> {
    pub fn required_word(&mut self) -> Parsed<Word> {
        if self.at_word() { self.word() } else { Err(UNEXPECTED) }
    }

    pub fn word(&mut self) -> Parsed<Word> {
        let mut word = Word::new();
        loop {
            self.count()?;
            if self.eat("<(") || self.eat(">(") {
                word.push(Piece::Process(self.substitution()?));
                continue;
            }
            match self.peek() {
                Some('(') if starts_array(&word) => word.push(self.nested(Self::array)?),
                Some('\'') => push(&mut word, self.single_quoted()?, Quoted),
                Some('"') => self.double_quoted(&mut word)?,
                Some('\\') => {
                    self.take();
                    push_char(&mut word, self.take().unwrap_or('\\'), Quoted);
                }
                Some('$' | '`') => self.expansion(&mut word, Bare)?,
                Some(c) if !ends_word(c) => {
                    push(&mut word, &self.take_while(|c| !ends_word(c) && !"'\"\\$`".contains(c)), Bare);
                }
                _ => return Ok(word),
            }
        }
    }

    fn array(&mut self) -> Parsed<Piece> {
        let (start, mut inner) = (self.at, Word::new());
        self.take();
        loop {
            self.newlines()?;
            if self.eat(")") {
                let text = self.text[start..self.at].into();
                return Ok(Piece::Computed { text, name: String::new(), inner, quoting: Quoted });
            }
            inner.extend(self.required_word()?);
            push(&mut inner, " ", Quoted);
        }
    }

    fn single_quoted(&mut self) -> Parsed<&'a str> {
        let (text, _) = self.rest()[1..].split_once('\'').ok_or(UNCLOSED)?;
        self.at += text.len() + 2;
        Ok(text)
    }

    fn double_quoted(&mut self, word: &mut Word) -> Parsed<()> {
        self.take();
        self.quoted(word, Some('"'))
    }

    /// The inside of double quotes, or with no `closer` a here-document.
    pub fn quoted(&mut self, word: &mut Word, closer: Option<char>) -> Parsed<()> {
        push(word, "", Quoted);
        loop {
            match self.peek() {
                c if c == closer => {
                    self.take();
                    return Ok(());
                }
                None => return Err(UNCLOSED),
                Some('$' | '`') => self.expansion(word, Quoted)?,
                Some('\\') => {
                    self.take();
                    let escapes = self.rest().starts_with(|c| "$`\\".contains(c) || Some(c) == closer);
                    push_char(word, escapes.then(|| self.take()).flatten().unwrap_or('\\'), Quoted);
                }
                Some(_) => {
                    let rest = self.rest();
                    let plain = rest.find(|c| "$`\\".contains(c) || Some(c) == closer).unwrap_or(rest.len());
                    push(word, &rest[..plain], Quoted);
                    self.at += plain;
                }
            }
        }
    }

    /// Whatever starts with `$` or a backquote.
    fn expansion(&mut self, word: &mut Word, quoting: Quoting) -> Parsed<()> {
        self.count()?;
        let start = self.at;
        if self.take() == Some('`') {
            word.push(Piece::Substitution { script: self.backquoted(quoting)?, quoting });
            return Ok(());
        }
        let (name, inner) = if let Some(inner) = self.arithmetic()? {
            (String::new(), inner)
        } else if self.eat("{") {
            let name = self.parameter(Braces::Around);
            if !name.is_empty() && self.eat("}") {
                word.push(Piece::Variable { name, quoting });
                return Ok(());
            }
            if name.is_empty() || self.sees("@P") {
                return Err(TRICKY);
            }
            (name, self.nested(|parser| parser.operand(quoting))?)
        } else {
            match self.peek() {
                Some('(') => {
                    self.take();
                    word.push(Piece::Substitution { script: self.substitution()?, quoting });
                }
                Some('[') => return Err(TRICKY),
                Some('\'') if quoting == Bare => push(word, &self.escaped()?, Quoted),
                Some('"') if quoting == Bare => self.double_quoted(word)?,
                _ => match self.parameter(Braces::None) {
                    name if name.is_empty() => push(word, "$", Quoted),
                    name => word.push(Piece::Variable { name, quoting }),
                },
            }
            return Ok(());
        };
        word.push(Piece::Computed { text: self.text[start..self.at].into(), name, inner, quoting });
        Ok(())
    }

    fn parameter(&mut self, braces: Braces) -> String {
        match self.peek() {
            Some(c) if "@*#?-$!".contains(c) || c.is_ascii_digit() && braces == Braces::None => {
                self.take().into_iter().collect()
            }
            _ => self.take_while(is_name_char),
        }
    }

    /// The rest of `${name...}`.
    fn operand(&mut self, quoting: Quoting) -> Parsed<Word> {
        let mut inner = Word::new();
        loop {
            // Single quotes protect nothing in a subscript, and only sometimes within double quotes.
            let harmless =
                |text: &str| !text.contains(|c| "$`".contains(c) || quoting == Quoted && "\"}\\".contains(c));
            match self.peek().ok_or(UNCLOSED)? {
                '}' => {
                    self.take();
                    return Ok(inner);
                }
                '\'' => push(
                    &mut inner,
                    Some(self.single_quoted()?).filter(|text| harmless(text)).ok_or(TRICKY)?,
                    Quoted,
                ),
                '$' if self.sees("$'") => {
                    self.eat("$");
                    push(
                        &mut inner,
                        &Some(self.escaped()?).filter(|text| harmless(text)).ok_or(TRICKY)?,
                        Quoted,
                    );
                }
                '"' => self.double_quoted(&mut inner)?,
                '$' | '`' => self.expansion(&mut inner, quoting)?,
                '<' | '>' if self.sees("<(") || self.sees(">(") => return Err(TRICKY),
                '@' if self.sees("@P") => return Err(TRICKY),
                c => {
                    self.take();
                    let c = if c == '\\' { self.take().ok_or(UNCLOSED)? } else { c };
                    push_char(&mut inner, c, Quoted);
                }
            }
        }
    }

    /// `((...))`, unless it proves to be one subshell in another.
    pub fn arithmetic(&mut self) -> Parsed<Option<Word>> {
        let start = self.at;
        if !self.eat("((") {
            return Ok(None);
        }
        let inner = self.nested(Self::expression)?;
        if inner.is_none() {
            self.at = start;
            self.retries += 1;
        }
        if self.retries > MAX_RETRIES { Err(Stop::Nesting) } else { Ok(inner) }
    }

    fn expression(&mut self) -> Parsed<Option<Word>> {
        let (mut inner, mut open, mut last) = (Word::new(), 0usize, ['(', '(']);
        loop {
            let c = self.peek().ok_or(UNCLOSED)?;
            match c {
                ')' if open == 0 => return Ok(self.eat("))").then_some(inner)),
                '$' | '`' => self.expansion(&mut inner, Quoted)?,
                '"' => self.double_quoted(&mut inner)?,
                '\'' | '\\' => return Err(TRICKY),
                // Two words in a row are no arithmetic, but dash runs them.
                _ if last[1] == ' ' && is_name_char(last[0]) && is_name_char(c) => return Ok(None),
                _ => {
                    open = open + usize::from(c == '(') - usize::from(c == ')');
                    self.take();
                }
            }
            if c != last[1] {
                last = [last[1], c];
            }
        }
    }

    /// What follows `$(` or `<(`.
    fn substitution(&mut self) -> Parsed<Script> {
        let outer = (
            mem::take(&mut self.pending),
            mem::replace(&mut self.in_substitution, true),
            mem::take(&mut self.after_document),
        );
        let script = self.list()?;
        if !self.eat(")") || !self.pending.is_empty() {
            return Err(UNCLOSED);
        }
        (self.pending, self.in_substitution, self.after_document) = outer;
        Ok(script)
    }

    fn backquoted(&mut self, quoting: Quoting) -> Parsed<Script> {
        let mut text = String::new();
        loop {
            self.peek();
            match self.take().ok_or(UNCLOSED)? {
                '`' => break,
                // Whether this backslash stays depends on the kind of quotes around it.
                '\\' if quoting == Quoted && self.rest().starts_with('"') => return Err(TRICKY),
                '\\' if self.rest().starts_with(['$', '`', '\\']) => text.extend(self.take()),
                c => text.push(c),
            }
        }
        self.within(&text, |inner| {
            let mut script = Script::new();
            inner.whole(&mut script)?;
            Ok(script)
        })
    }

    /// `'...'` after a `$`.
    fn escaped(&mut self) -> Parsed<String> {
        self.peek();
        self.take();
        let mut text = String::new();
        loop {
            let c = match self.take().ok_or(UNCLOSED)? {
                '\'' => return Ok(text),
                '\\' => match self.take().ok_or(UNCLOSED)? {
                    'n' => '\n',
                    't' => '\t',
                    'r' => '\r',
                    'e' | 'E' => '\x1b',
                    'x' => self.code(16, 2)?,
                    'u' => self.code(16, 4)?,
                    'U' => self.code(16, 8)?,
                    '0'..='7' => {
                        self.at -= 1;
                        self.code(8, 3)?
                    }
                    'c' => return Err(TRICKY),
                    c @ ('\\' | '\'' | '"' | '?') => c,
                    c => {
                        text.push('\\');
                        c
                    }
                },
                c => c,
            };
            // A null ends the text, and alone it is the usual way to name a delimiter.
            if c == '\0' {
                return if self.take() == Some('\'') { Ok(text) } else { Err(TRICKY) };
            }
            text.push(c);
        }
    }

    fn code(&mut self, radix: u32, most: usize) -> Parsed<char> {
        let digits = self.rest().chars().take(most).take_while(|c| c.is_digit(radix)).count();
        let code = u32::from_str_radix(&self.rest()[..digits], radix).ok();
        self.at += digits;
        code.and_then(|code| char::from_u32(if radix == 8 { code & 0xff } else { code })).ok_or(TRICKY)
    }
}

fn starts_array(word: &Word) -> bool {
    let [Piece::Text { text, quoting: Bare }] = word.as_slice() else { return false };
    text.strip_suffix('=').is_some_and(|name| is_name(name.trim_end_matches('+')))
}
