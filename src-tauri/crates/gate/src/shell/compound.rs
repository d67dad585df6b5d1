//! The commands that hold other commands.

use super::{
    Chain, Command, Form, Piece, Pipeline, Script,
    cursor::{Parsed, Parser, ends_word, is_name_char},
    grammar::UNEXPECTED,
};
use crate::limits::Stop;

impl Parser<'_> {
    pub fn compound(&mut self) -> Parsed<Option<Form>> {
        self.blanks();
        let start = self.at;
        Ok(Some(if let Some(inner) = self.arithmetic()? {
            Form::Test { text: self.text[start..self.at].into(), words: vec![inner] }
        } else if self.eat("(") {
            let script = self.list()?;
            self.eat(")").then_some(Form::Subshell(script)).ok_or(Stop::Syntax("a bracket is not closed"))?
        } else if self.keyword("{") {
            Form::Group(self.block("}")?)
        } else if self.keyword("if") {
            self.conditional()?
        } else if self.keyword("while") || self.keyword("until") {
            Form::Branches { words: Vec::new(), scripts: vec![self.block("do")?, self.block("done")?] }
        } else if self.keyword("for") || self.keyword("select") {
            self.for_loop()?
        } else if self.keyword("case") {
            self.case()?
        } else if self.keyword("[[") {
            self.test(start)?
        } else if self.keyword("function") {
            self.blanks();
            let name = self.take_while(|c| is_name_char(c) || "-:.".contains(c));
            self.function(name)?
        } else if self.keyword("coproc") {
            return Err(Stop::Syntax("it starts a coprocess"));
        } else {
            return Ok(None);
        }))
    }

    fn block(&mut self, closer: &str) -> Parsed<Script> {
        let script = self.list()?;
        self.require(closer)?;
        Ok(script)
    }

    fn conditional(&mut self) -> Parsed<Form> {
        let mut scripts = vec![self.block("then")?, self.list()?];
        while self.keyword("elif") {
            scripts.extend([self.block("then")?, self.list()?]);
        }
        if self.keyword("else") {
            scripts.push(self.list()?);
        }
        self.require("fi")?;
        Ok(Form::Branches { words: Vec::new(), scripts })
    }

    fn for_loop(&mut self) -> Parsed<Form> {
        self.blanks();
        let start = self.at;
        if let Some(inner) = self.arithmetic()? {
            let form = Form::Test { text: self.text[start..self.at].into(), words: vec![inner] };
            let commands = vec![Command { form, redirects: Vec::new() }];
            let head =
                Chain { pipelines: vec![Pipeline { after_failure: false, commands }], background: false };
            return Ok(Form::Branches { words: Vec::new(), scripts: vec![vec![head], self.loop_body()?] });
        }
        let name = self.take_while(is_name_char);
        self.newlines()?;
        let mut values = Vec::new();
        if self.keyword("in") {
            while self.at_word() {
                values.push(self.word()?);
            }
        } else {
            values.push(vec![Piece::Variable { name: "@".into(), quoting: super::Quoting::Quoted }]);
        }
        Ok(Form::For { name, values, body: self.loop_body()? })
    }

    fn loop_body(&mut self) -> Parsed<Script> {
        self.blanks();
        self.eat(";");
        self.newlines()?;
        self.require("do")?;
        self.block("done")
    }

    fn case(&mut self) -> Parsed<Form> {
        let (mut words, mut scripts) = (vec![self.required_word()?], Vec::new());
        self.newlines()?;
        self.require("in")?;
        loop {
            self.newlines()?;
            if self.keyword("esac") {
                return Ok(Form::Branches { words, scripts });
            }
            self.eat("(");
            loop {
                words.push(self.required_word()?);
                self.blanks();
                if !self.eat("|") {
                    break;
                }
            }
            if !self.eat(")") {
                return Err(UNEXPECTED);
            }
            scripts.push(self.list()?);
            if !(self.eat(";;&") || self.eat(";;") || self.eat(";&")) {
                self.require("esac")?;
                return Ok(Form::Branches { words, scripts });
            }
        }
    }

    fn test(&mut self, start: usize) -> Parsed<Form> {
        let mut words = Vec::new();
        loop {
            self.take_while(|c| c == ' ' || c == '\t');
            match self.peek() {
                // Within a regular expression's brackets this is no comment.
                None | Some(';' | '#') => return Err(UNEXPECTED),
                Some(']') if self.keyword("]]") => {
                    return Ok(Form::Test { text: self.text[start..self.at].into(), words });
                }
                Some('\n') => self.newlines()?,
                Some(c) if ends_word(c) && !self.at_word() => self.at += 1,
                Some(_) => words.push(self.word()?),
            }
        }
    }

    /// What follows a function's name.
    pub fn function(&mut self, name: String) -> Parsed<Form> {
        self.blanks();
        if self.eat("(") {
            self.blanks();
            if !self.eat(")") {
                return Err(UNEXPECTED);
            }
        }
        self.newlines()?;
        Ok(Form::Function { name, body: Box::new(self.nested(Self::command)?) })
    }
}
