//! The POSIX grammar, as bash reads it. Patterns and braces stay as typed, and a line break is a space.

use std::collections::BTreeMap;

use super::{Fault, Reader, is_name_character, is_variable_name};

pub(super) fn read(reader: &mut Reader) -> Result<(), Fault> {
    // Where the typed word began. It can differ from the word being read, since a variable may split or vanish.
    let mut token = None;
    let mut assignment = false;
    let mut tilde_expands = true;
    while let Some((start, character)) = reader.next() {
        if character == '\\' && reader.eat_line_end() {
            continue;
        }
        if matches!(character, ' ' | '\t' | '\n') || character == '\r' && reader.eat("\n") {
            reader.end_word(start);
            (token, assignment, tilde_expands) = (None, false, true);
            continue;
        }
        if character == '#' && token.is_none() {
            reader.take_while(|character| character != '\n');
            continue;
        }
        if token.is_none() {
            let name = reader.text[start..].split(|character| !is_name_character(character)).next();
            let name = name.filter(|name| is_variable_name(name)).unwrap_or_default();
            assignment = !name.is_empty() && reader.text[start + name.len()..].starts_with('=');
            token = Some(start + name.len());
        }
        match character {
            '|' | '&' | ';' | '<' | '>' | '(' | ')' => return Err(reader.operator(start, character)),
            '`' => return Err(reader.needs_shell(start, "a substitution")),
            '\\' => {
                let escaped = reader.next().map_or('\\', |(_, escaped)| escaped);
                reader.word(start).push(escaped);
            }
            '\'' => {
                let text = reader.take_while(|character| character != '\'');
                if !reader.eat("'") {
                    return Err(reader.unclosed(start));
                }
                reader.word(start).push_str(text);
            }
            '"' => double_quoted(reader, start)?,
            '$' if reader.eat("\"") => double_quoted(reader, start)?,
            '$' if reader.eat("'") => escape_quoted(reader, start)?,
            '$' => {
                for character in expansion(reader, start)?.chars() {
                    match character {
                        ' ' | '\t' | '\n' => reader.end_word(reader.at),
                        _ => reader.word(start).push(character),
                    }
                }
            }
            '~' if tilde_expands && reader.peek().is_none_or(|next| " \t\r\n/:".contains(next)) => {
                let home = reader.variable("HOME")?;
                reader.word(start).push_str(home.as_deref().unwrap_or("~"));
            }
            _ => reader.word(start).push(character),
        }
        tilde_expands = assignment && (character == ':' || token == Some(start));
    }
    Ok(())
}

fn double_quoted(reader: &mut Reader, open: usize) -> Result<(), Fault> {
    reader.word(open);
    while let Some((start, character)) = reader.next() {
        match character {
            '"' => return Ok(()),
            '`' => return Err(reader.needs_shell(start, "a substitution")),
            '$' => {
                let value = expansion(reader, start)?;
                reader.word(open).push_str(&value);
            }
            '\\' if reader.eat_line_end() => {}
            '\\' => {
                let escaped = ["$", "`", "\"", "\\"].into_iter().find(|special| reader.eat(special));
                reader.word(open).push_str(escaped.unwrap_or("\\"));
            }
            _ => reader.word(open).push(character),
        }
    }
    Err(reader.unclosed(open))
}

/// What the `$` at `start` stands for.
fn expansion(reader: &mut Reader, start: usize) -> Result<String, Fault> {
    let name = match reader.peek() {
        Some('{') => {
            reader.next();
            let name = reader.take_while(is_name_character);
            if !is_variable_name(name) || !reader.eat("}") {
                return Err(Fault::at(start..reader.at, "Write a variable as $NAME or ${NAME}."));
            }
            name
        }
        Some('(' | '[' | '0'..='9' | '$' | '?' | '!' | '#' | '@' | '*' | '-') => {
            reader.next();
            return Err(reader.needs_shell(start, "a substitution"));
        }
        _ => reader.take_while(is_name_character),
    };
    if reader.rest().starts_with("\\\n") {
        return Err(Fault::at(start..reader.at, "Put a space between this and the line break."));
    }
    if name.is_empty() { Ok("$".into()) } else { Ok(reader.variable(name)?.unwrap_or_default()) }
}

/// `$'...'`, in which backslash escapes stand for characters.
fn escape_quoted(reader: &mut Reader, open: usize) -> Result<(), Fault> {
    reader.word(open);
    while let Some((start, character)) = reader.next() {
        let character = match character {
            '\'' => return Ok(()),
            '\\' => escape(reader).ok_or_else(|| {
                Fault::at(start..reader.at, "Reins does not read this escape. Type the character itself.")
            })?,
            _ => character,
        };
        reader.word(open).push(character);
    }
    Err(reader.unclosed(open))
}

fn escape(reader: &mut Reader) -> Option<char> {
    let number = |reader: &mut Reader, radix, most| {
        let mut count = 0..most;
        let digits = reader.take_while(|digit| digit.is_digit(radix) && count.next().is_some());
        u32::from_str_radix(digits, radix).ok().and_then(char::from_u32)
    };
    if reader.peek()?.is_digit(8) {
        return number(reader, 8, 3).filter(char::is_ascii);
    }
    match reader.next()?.1 {
        'x' => number(reader, 16, 2).filter(char::is_ascii),
        'u' => number(reader, 16, 4),
        'U' => number(reader, 16, 8),
        'a' => Some('\x07'),
        'b' => Some('\x08'),
        'e' | 'E' => Some('\x1b'),
        'f' => Some('\x0c'),
        'n' => Some('\n'),
        'r' => Some('\r'),
        't' => Some('\t'),
        'v' => Some('\x0b'),
        literal @ ('\\' | '\'' | '"' | '?') => Some(literal),
        _ => None,
    }
}

pub(super) fn quote(word: &str) -> String {
    // zsh, which people also paste into, expands a word that starts with `=`.
    let plain = |character| is_name_character(character) || "-./:=,+@%".contains(character);
    if word.starts_with(|first| first != '=') && word.chars().all(plain) {
        word.into()
    } else {
        single_quoted(word)
    }
}

fn single_quoted(word: &str) -> String {
    format!("'{}'", word.replace('\'', r"'\''"))
}

pub(super) fn start(env: &BTreeMap<String, String>, unset: &[String], program: &str) -> String {
    let mut line = String::from(if unset.is_empty() { "" } else { "env " });
    line.extend(unset.iter().map(|name| format!("-u {name} ")));
    line.extend(env.iter().map(|(name, value)| format!("{name}={} ", quote(value))));
    line + &if program.contains('=') { single_quoted(program) } else { quote(program) }
}
