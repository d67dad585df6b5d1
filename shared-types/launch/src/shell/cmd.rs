//! The grammar of cmd's command line, by Microsoft's documented rules. Text passes three stages, each blind to
//! the next: variables expand, cmd removes its carets, and the program's C runtime splits what is left.

use std::{collections::BTreeMap, iter::repeat_n, ops::Range};

use super::{Fault, Reader};

/// Characters, each with the bytes that it came from.
type Stage = Vec<(Range<usize>, char)>;

pub(super) fn read(reader: &mut Reader) -> Result<(), Fault> {
    let expanded = expand(reader)?;
    let line = remove_carets(reader, expanded)?;
    split(reader, line)
}

/// A variable that is not set stays as typed.
fn expand(reader: &mut Reader) -> Result<Stage, Fault> {
    let mut stage = Stage::new();
    while let Some((start, character)) = reader.next() {
        if character == '%'
            && let Some((inside, _)) = reader.rest().split_once('%')
            && let Some(value) = reader.variable(inside.split(':').next().unwrap_or_default())?
        {
            reader.at += inside.len() + 1;
            if inside.contains(':') {
                return Err(Fault::at(start..reader.at, "Write a variable as %NAME%."));
            }
            stage.extend(value.chars().map(|character| (start..reader.at, character)));
        } else {
            stage.push((start..reader.at, character));
        }
    }
    stage.retain(|(_, character)| *character != '\r');
    Ok(stage)
}

fn remove_carets(reader: &mut Reader, expanded: Stage) -> Result<Stage, Fault> {
    let mut stage = Stage::new();
    let mut quoted = false;
    let mut characters = expanded.into_iter().peekable();
    while let Some((span, character)) = characters.next() {
        match character {
            '^' if !quoted => {
                // After a caret, a line break vanishes and escapes the character that follows it.
                characters.next_if(|(_, next)| *next == '\n');
                stage.extend(
                    characters.next().map(|(escaped, character)| (span.start..escaped.end, character)),
                );
            }
            '&' | '|' | '<' | '>' if !quoted => {
                reader.at = span.end;
                return Err(reader.operator(span.start, character));
            }
            '\n' if !quoted => stage.push((span, ' ')),
            _ => {
                quoted ^= character == '"';
                stage.push((span, character));
            }
        }
    }
    Ok(stage)
}

fn split(reader: &mut Reader, line: Stage) -> Result<(), Fault> {
    let mut open = None;
    let mut escaped_quote = false;
    let mut backslashes = 0;
    let mut previous_end = 0;
    let mut characters = line.into_iter().peekable();
    while let Some((span, character)) = characters.next() {
        if open.is_none() && matches!(character, ' ' | '\t') {
            // A space inside a variable has the same bytes as the word before it.
            reader.end_word(span.start.max(previous_end));
        } else if character == '"' {
            // Backslashes count only before a quote: each pair is one, and an odd one makes the quote text.
            let word = reader.word(span.start);
            word.truncate(word.len() - backslashes + backslashes / 2);
            escaped_quote = backslashes % 2 == 1;
            if escaped_quote || open.is_some() && characters.next_if(|(_, next)| *next == '"').is_some() {
                word.push('"');
            } else {
                open = open.xor(Some(span.start));
            }
        } else {
            reader.word(span.start).push(character);
        }
        backslashes = if character == '\\' { backslashes + 1 } else { 0 };
        previous_end = span.end;
    }
    let Some(start) = open else { return Ok(()) };
    let mut fault = reader.unclosed(start);
    if escaped_quote {
        fault.message =
            r#"This quote is never closed, because \" stands for a quote. End a folder with \\"."#.into();
    }
    Err(fault)
}

pub(super) fn quote(word: &str) -> String {
    let word = word.replace('\r', "");
    if !word.is_empty()
        && word.chars().all(|character| character.is_alphanumeric() || "_-./\\:+@=".contains(character))
    {
        return word;
    }
    let mut text = String::from('"');
    let mut backslashes = 0;
    for character in word.chars() {
        if character == '"' {
            text.extend(repeat_n('\\', backslashes + 1));
        }
        backslashes = if character == '\\' { backslashes + 1 } else { 0 };
        text.push(character);
    }
    text.extend(repeat_n('\\', backslashes));
    text.push('"');
    // Quotes hide neither of these from cmd, and a caret works only outside quotes.
    if word.contains(['"', '%', '\n']) { with_carets(&text) } else { text }
}

fn with_carets(text: &str) -> String {
    let mut escaped = String::new();
    for character in text.chars() {
        match character {
            '\n' => escaped.push_str("^\n\n"),
            // A caret after `%` keeps cmd from reading what follows as a variable's name.
            _ if "\"^&|<>()".contains(character) || escaped.ends_with('%') => {
                escaped.extend(['^', character])
            }
            _ => escaped.push(character),
        }
    }
    escaped
}

pub(super) fn start(env: &BTreeMap<String, String>, unset: &[String], program: &str) -> String {
    let set = |name: &str, value: &str| {
        let text = format!("\"{name}={value}\"");
        format!("set {} && ", if value.contains(['"', '%', '\n']) { with_carets(&text) } else { text })
    };
    let mut line: String = unset.iter().map(|name| set(name, "")).collect();
    line.extend(env.iter().map(|(name, value)| set(name, value)));
    // cmd ends a program's name at `=`.
    line + &if program.contains('=') { format!("\"{program}\"") } else { quote(program) }
}
