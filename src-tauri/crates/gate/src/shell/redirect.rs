//! Redirects, and the here-documents that follow their line.

use std::{cell::OnceCell, mem, rc::Rc};

use super::Quoting::{Bare, Quoted};
use super::{
    Piece, Redirect, Target, Word,
    cursor::{Parsed, Parser, is_name_char},
};
use crate::limits::Stop;

pub(super) struct Pending {
    delimiter: String,
    strip_tabs: bool,
    expands: bool,
    text: Rc<OnceCell<Word>>,
}

impl Parser<'_> {
    pub fn redirect(&mut self) -> Parsed<Option<Redirect>> {
        self.blanks();
        let start = self.at;
        if self.eat("&>>") || self.eat("&>") {
            let file = self.required_word()?;
            // To dash this is `&`, and the words after the file are a command.
            if self.at_word() && !self.rest().starts_with("2>") {
                return Err(Stop::Syntax("shells disagree on the words after &>"));
            }
            return Ok(Some(Redirect { target: Target::Write(file), to_input: false }));
        }
        let mut descriptor = self.take_while(|c| c.is_ascii_digit());
        if descriptor.is_empty() && self.eat("{") {
            descriptor = self.take_while(is_name_char);
            if !self.eat("}") || descriptor.is_empty() {
                self.at = start;
            }
        }
        if self.sees("<(") || self.sees(">(") || !matches!(self.peek(), Some('<' | '>')) {
            self.at = start;
            return Ok(None);
        }
        let to_input = if descriptor.is_empty() { self.sees("<") } else { descriptor.parse() == Ok(0) };
        let target = if self.eat("<<<") {
            Target::Here(Rc::new(self.required_word()?.into()))
        } else if self.eat("<<") {
            Target::Here(self.announce()?)
        } else if self.eat(">&") || self.eat("<&") {
            self.blanks();
            // The dash is a word of its own, whatever follows it.
            let closes = self.eat("-").then(|| vec![Piece::Text { text: "-".into(), quoting: Quoted }]);
            Target::Duplicate(closes.map_or_else(|| self.required_word(), Ok)?)
        } else if self.eat(">>") || self.eat(">|") || self.eat("<>") || self.eat(">") {
            Target::Write(self.required_word()?)
        } else {
            self.eat("<");
            Target::Read(self.required_word()?)
        };
        Ok(Some(Redirect { target, to_input }))
    }

    fn announce(&mut self) -> Parsed<Rc<OnceCell<Word>>> {
        // After a false start with `((`, bash runs a here-document's lines.
        if self.retries > 0 {
            return Err(Stop::Syntax("shells disagree on a here-document after (("));
        }
        self.after_document = self.in_substitution;
        let strip_tabs = self.eat("-");
        let (mut delimiter, mut expands, start) = (String::new(), true, self.at);
        let word = self.required_word()?;
        for piece in word {
            match piece {
                Piece::Text { text, quoting } if !self.text[start..self.at].contains('$') => {
                    delimiter += &text;
                    expands &= quoting == Bare;
                }
                _ => return Err(Stop::Syntax("a here-document's delimiter is not plain")),
            }
        }
        let text = Rc::<OnceCell<Word>>::default();
        self.pending.push(Pending { delimiter, strip_tabs, expands, text: text.clone() });
        Ok(text)
    }

    pub fn here_documents(&mut self) -> Parsed<()> {
        for pending in mem::take(&mut self.pending) {
            let body = self.body(&pending)?;
            let word = if pending.expands {
                self.within(&body, |inner| {
                    let mut word = Word::new();
                    inner.quoted(&mut word, None)?;
                    Ok(word)
                })?
            } else {
                vec![Piece::Text { text: body, quoting: Quoted }]
            };
            pending.text.get_or_init(|| word);
        }
        Ok(())
    }

    fn body(&mut self, pending: &Pending) -> Parsed<String> {
        let mut body = String::new();
        while !self.rest().is_empty() {
            let (start, mut whole, mut joined) = (self.at, String::new(), false);
            loop {
                let line = self.rest().split_inclusive('\n').next().unwrap_or("");
                self.at += line.len();
                let text = line.strip_suffix('\n').unwrap_or(line);
                let backslashes = text.len() - text.trim_end_matches('\\').len();
                let continues = pending.expands && backslashes % 2 == 1 && text.len() < line.len();
                whole += &text[..text.len() - usize::from(continues)];
                joined |= continues;
                if !continues {
                    break;
                }
            }
            let line = if pending.strip_tabs { whole.trim_start_matches('\t') } else { &whole };
            match line.strip_prefix(&pending.delimiter) {
                Some("") if !joined => break,
                Some(")" | ")\"") if self.in_substitution && !joined => {
                    self.at = start + whole.len() - line.len() + pending.delimiter.len();
                    break;
                }
                Some(rest) if rest.is_empty() || self.in_substitution && rest.contains(')') => {
                    return Err(Stop::Syntax("shells disagree on where its here-document ends"));
                }
                _ => body.extend([line, "\n"]),
            }
        }
        Ok(body)
    }
}
