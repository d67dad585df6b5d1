//! The syntax of git's configuration files, as git-config(1) describes it. Git refuses to run with a malformed file,
//! so a malformed line is only skipped.

use std::{iter::Peekable, str::Chars};

type Text<'a> = Peekable<Chars<'a>>;

/// The aliases and includes in a file, as keys such as `alias.st` with their values.
pub(super) fn settings(text: &str) -> Vec<(String, String)> {
    let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
    let (mut text, mut section, mut settings) = (text.chars().peekable(), None, Vec::new());
    while let Some(c) = text.next() {
        if c == '[' {
            section = Some(header(&mut text)).filter(|section| is_wanted(section));
        } else if c.is_ascii_alphabetic() {
            let mut name = String::from(c);
            name.extend(std::iter::from_fn(|| text.next_if(|c| c.is_ascii_alphanumeric() || *c == '-')));
            while text.next_if(|c| matches!(c, ' ' | '\t')).is_some() {}
            if text.next_if_eq(&'=').is_some() {
                let value = value(&mut text);
                settings.extend(section.as_ref().map(|section| (format!("{section}.{name}"), value)));
            }
        } else if !c.is_whitespace() {
            text.find(|c| *c == '\n');
        }
    }
    settings
}

/// Each key repeats its section, so an endless one is left out too.
fn is_wanted(section: &str) -> bool {
    let name = section.split('.').next().unwrap_or(section);
    section.len() <= 512 && ["alias", "include", "includeif"].iter().any(|it| name.eq_ignore_ascii_case(it))
}

/// Reads the rest of `[section "subsection"]` as `section.subsection`.
fn header(text: &mut Text) -> String {
    let (mut name, mut quoted) = (String::new(), false);
    while let Some(c) = text.next_if(|c| *c != '\n') {
        match (c, quoted) {
            (']', false) => break,
            ('"', _) => {
                quoted = !quoted;
                name.extend(quoted.then_some('.'));
            }
            ('\\', true) => name.extend(text.next()),
            (' ' | '\t', false) => {}
            _ => name.push(c),
        }
    }
    name
}

fn value(text: &mut Text) -> String {
    // Blanks outside quotes count only between other characters.
    let (mut value, mut kept, mut quoted) = (String::new(), 0, false);
    while let Some(c) = text.next_if(|c| *c != '\n') {
        match c {
            '#' | ';' if !quoted => {
                text.find(|c| *c == '\n');
                break;
            }
            ' ' | '\t' | '\r' if !quoted => {
                value.extend((!value.is_empty()).then_some(c));
                continue;
            }
            '"' => quoted = !quoted,
            '\\' => match text.next() {
                Some('\n') | None => {}
                Some('n') => value.push('\n'),
                Some('t') => value.push('\t'),
                Some('b') => value.push('\u{8}'),
                Some(other) => value.push(other),
            },
            _ => value.push(c),
        }
        kept = value.len();
    }
    value.truncate(kept);
    value
}

/// Splits an alias as git does: it knows quotes and backslashes, and expands nothing.
pub(crate) fn split_words(text: &str) -> Vec<String> {
    let (mut words, mut word, mut quote, mut chars) = (Vec::new(), None::<String>, None, text.chars());
    while let Some(c) = chars.next() {
        if quote.is_none() && c.is_ascii_whitespace() {
            words.extend(word.take());
            continue;
        }
        let word = word.get_or_insert_default();
        match c {
            '\'' | '"' if quote.is_none() => quote = Some(c),
            _ if quote == Some(c) => quote = None,
            '\\' if quote != Some('\'') => word.extend(chars.next()),
            _ => word.push(c),
        }
    }
    words.extend(word);
    words
}
