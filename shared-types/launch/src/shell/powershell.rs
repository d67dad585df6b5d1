//! The grammar in which PowerShell 7 reads the arguments of a program. Of its variables, only `$env:NAME` and
//! `$HOME` exist here. A line break is a space.

use std::collections::BTreeMap;

use super::{Fault, Reader, is_name_character};

/// PowerShell takes typographic quotes and dashes for plain ones.
fn is_single_quote(character: char) -> bool {
    matches!(character, '\'' | '\u{2018}'..='\u{201b}')
}

fn is_double_quote(character: char) -> bool {
    matches!(character, '"' | '\u{201c}'..='\u{201e}')
}

fn is_quote(character: char) -> bool {
    is_single_quote(character) || is_double_quote(character)
}

fn is_dash(character: char) -> bool {
    matches!(character, '-' | '\u{2013}'..='\u{2015}')
}

fn ends_token(character: char) -> bool {
    character.is_whitespace() || "|&;(){},".contains(character)
}

pub(super) fn read(reader: &mut Reader) -> Result<(), Fault> {
    while let Some(character) = reader.peek() {
        let start = reader.at;
        if reader.rest().strip_prefix('`').unwrap_or(reader.rest()).starts_with(char::is_whitespace) {
            reader.next();
        } else if character == '#' {
            reader.take_while(|character| character != '\n' && character != '\r');
        } else if reader.eat("<#") {
            let unclosed = || Fault::at(start..reader.at, "This comment is never closed. End it with #>.");
            reader.at += reader.rest().find("#>").ok_or_else(unclosed)? + 2;
        } else {
            argument(reader)?;
            reader.end_word(reader.at);
        }
    }
    Ok(())
}

/// One token, or several joined by commas, which a program receives as one word.
fn argument(reader: &mut Reader) -> Result<(), Fault> {
    let start = reader.at;
    token(reader)?;
    if reader.peek() == Some(',') {
        let more = reader.take_while(|next| next == ',' || !ends_token(next));
        let typed = &reader.text[start..reader.at];
        let is_plain = |part: &str| {
            let plain = |character: char| character.is_alphanumeric() || "_-./\\:=".contains(character);
            part.starts_with(|first| first != '-') && part.chars().all(plain)
        };
        if !typed.trim_start_matches('-').split(',').all(is_plain) {
            return Err(Fault::at(
                start..reader.at,
                "PowerShell reads this comma as a list. Quote the word.",
            ));
        }
        reader.word(start).push_str(more);
    }
    if reader.peek() == Some('(') {
        reader.next();
        return Err(reader.operator(reader.at - 1, '('));
    }
    Ok(())
}

fn token(reader: &mut Reader) -> Result<(), Fault> {
    let (start, rest) = (reader.at, reader.rest());
    let mut characters = rest.chars();
    let (Some(character), second) = (characters.next(), characters.next()) else { return Ok(()) };
    if ends_token(character) || "<>@".contains(character) {
        reader.next();
        return Err(reader.operator(start, character));
    }
    if second == Some('>') && "123456*".contains(character) {
        reader.at += 2;
        return Err(reader.operator(start, '>'));
    }
    let leads_expression = |next| is_quote(next) || "$`".contains(next);
    if character == ']' || "!.~".contains(character) && second.is_some_and(leads_expression) {
        reader.next();
        return Err(taken_apart(reader, start));
    }
    if is_quote(character) {
        quoted(reader)?;
        return no_member(reader, start);
    }
    if is_dash(character)
        && second.is_some_and(|next| next.is_alphabetic() || "_?".contains(next))
        && parameter(reader)?
    {
        return Ok(());
    }
    if character == '$' && second.is_some_and(starts_variable) {
        reader.next();
        let value = variable(reader, start)?;
        no_member(reader, start)?;
        if reader.eat("=") {
            return Err(taken_apart(reader, start));
        }
        if let Some(value) = value {
            reader.word(start).push_str(&value);
        }
    } else if character == '~' && second.is_none_or(|next| next.is_whitespace() || "/\\".contains(next)) {
        reader.next();
        let home = home(reader)?;
        reader.word(start).push_str(home.as_deref().unwrap_or("~"));
    }
    bare(reader, start)?;
    // In a word with a variable, PowerShell reads the quoted and escaped parts a second time.
    let typed = &reader.text[start..reader.at];
    if typed.contains('$')
        && (typed.contains('`') || typed.contains(is_single_quote) && has_bare_dollar(typed))
    {
        return Err(taken_apart(reader, start));
    }
    let text = reader.word.as_ref().map_or("", |word| &word.text);
    if text.starts_with('~') && character != '~' {
        return Err(taken_apart(reader, start));
    }
    if text == "--%" {
        return Err(Fault::at(start..reader.at, "Reins does not read --%. Remove it, and quote the words."));
    }
    Ok(())
}

fn has_bare_dollar(word: &str) -> bool {
    word.contains(is_double_quote) || word.split(is_single_quote).step_by(2).any(|part| part.contains('$'))
}

fn taken_apart(reader: &Reader, start: usize) -> Fault {
    Fault::at(start..reader.at, "PowerShell would not pass this word on as it is. Quote all of it.")
}

/// `-name`, which PowerShell passes on unread. False where a quote makes it an ordinary word after all.
fn parameter(reader: &mut Reader) -> Result<bool, Fault> {
    let start = reader.at;
    let name = reader.take_while(|next| !ends_token(next) && !is_quote(next) && !".[:".contains(next));
    match reader.peek() {
        Some(next) if is_quote(next) && !name.contains(['$', '`']) => {
            reader.at = start;
            Ok(false)
        }
        Some(next) if !next.is_whitespace() && !"|&;".contains(next) => {
            reader.next();
            Err(taken_apart(reader, start))
        }
        Some(_) | None => {
            reader.word(start).push_str(name);
            Ok(true)
        }
    }
}

/// A `.` or `[` straight after a string or a variable would start an expression.
fn no_member(reader: &mut Reader, start: usize) -> Result<(), Fault> {
    if reader.eat(".") || reader.eat("[") || reader.eat("::") || reader.eat("?.") || reader.eat("?[") {
        return Err(reader.needs_shell(start, "an expression"));
    }
    Ok(())
}

fn bare(reader: &mut Reader, token: usize) -> Result<(), Fault> {
    while let Some(character) = reader.peek().filter(|&next| !ends_token(next)) {
        if is_quote(character) {
            reader.word(token);
            quoted(reader)?;
        } else {
            expandable(reader, token)?;
        }
    }
    Ok(())
}

fn quoted(reader: &mut Reader) -> Result<(), Fault> {
    let Some((open, quote)) = reader.next() else { return Ok(()) };
    let closes = if is_single_quote(quote) { is_single_quote } else { is_double_quote };
    reader.word(open);
    while let Some(character) = reader.peek() {
        if closes(character) {
            reader.next();
            if !reader.peek().is_some_and(closes) {
                return Ok(());
            }
        } else if is_double_quote(quote) {
            expandable(reader, open)?;
            continue;
        }
        if let Some((_, literal)) = reader.next() {
            reader.word(open).push(literal);
        }
    }
    Err(reader.unclosed(open))
}

/// One character, escape or variable.
fn expandable(reader: &mut Reader, token: usize) -> Result<(), Fault> {
    let Some((start, character)) = reader.next() else { return Ok(()) };
    if character == '$' && reader.peek().is_some_and(starts_variable) {
        let value = variable(reader, start)?;
        reader.word(token).push_str(&value.unwrap_or_default());
        return Ok(());
    }
    let character = if character == '`' { escape(reader, start)? } else { character };
    reader.word(token).push(character);
    Ok(())
}

fn escape(reader: &mut Reader, start: usize) -> Result<char, Fault> {
    let nothing = || Fault::at(start..start + 1, "This backtick escapes nothing. Remove it.");
    Ok(match reader.next().ok_or_else(nothing)?.1 {
        '0' => '\0',
        'a' => '\x07',
        'b' => '\x08',
        'e' => '\x1b',
        'f' => '\x0c',
        'n' => '\n',
        'r' => '\r',
        't' => '\t',
        'v' => '\x0b',
        'u' => {
            let digits =
                if reader.eat("{") { reader.take_while(|digit| digit.is_ascii_hexdigit()) } else { "" };
            let code = u32::from_str_radix(digits, 16).ok().filter(|_| digits.len() <= 6 && reader.eat("}"));
            code.and_then(char::from_u32)
                .ok_or_else(|| Fault::at(start..reader.at, "Write a Unicode escape as `u{1F600}."))?
        }
        literal => literal,
    })
}

fn starts_variable(character: char) -> bool {
    character.is_alphanumeric() || "_?$^:{(".contains(character)
}

/// The value of the variable whose `$` is at `start`.
fn variable(reader: &mut Reader, start: usize) -> Result<Option<String>, Fault> {
    if reader.eat("(") {
        return Err(reader.needs_shell(start, "a substitution"));
    }
    let name = if reader.eat("{") {
        let name = reader.take_while(|character| !"{}`".contains(character));
        if reader.eat("}") { name } else { "" }
    } else {
        reader.take_while(|character| character.is_alphanumeric() || "_?:".contains(character))
    };
    match name.split_once(':') {
        Some((drive, name))
            if drive.eq_ignore_ascii_case("env") && !name.is_empty() && !name.contains(':') =>
        {
            reader.variable(name)
        }
        None if name.eq_ignore_ascii_case("home") => home(reader),
        Some(_) | None => Err(Fault::at(
            start..reader.at,
            "Write a variable as $env:NAME. For a dollar sign, put the word in single quotes.",
        )),
    }
}

fn home(reader: &mut Reader) -> Result<Option<String>, Fault> {
    reader.variable("USERPROFILE")?.map_or_else(|| reader.variable("HOME"), |home| Ok(Some(home)))
}

pub(super) fn quote(word: &str) -> String {
    let is_parameter = word.starts_with('-') && !word.starts_with("--");
    let marks = if is_parameter { "-/\\=" } else { "-/\\=.:+" };
    let plain = word.chars().all(|character| is_name_character(character) || marks.contains(character));
    // A script shim, such as npm installs, would lose a bare `--`.
    if plain && !word.is_empty() && word != "--" { word.into() } else { single_quoted(word) }
}

fn single_quoted(word: &str) -> String {
    let mut text = String::from('\'');
    for character in word.chars() {
        text.extend(is_single_quote(character).then_some(character));
        text.push(character);
    }
    text + "'"
}

pub(super) fn start(env: &BTreeMap<String, String>, unset: &[String], program: &str) -> String {
    let mut line: String = unset.iter().map(|name| format!("$env:{name} = $null; ")).collect();
    line.extend(env.iter().map(|(name, value)| format!("$env:{name} = {}; ", single_quoted(value))));
    // A path or a quoted name needs the call operator.
    if program.starts_with(|first: char| first.is_ascii_alphabetic()) && quote(program) == program {
        line + program
    } else {
        format!("{line}& {}", single_quoted(program))
    }
}
