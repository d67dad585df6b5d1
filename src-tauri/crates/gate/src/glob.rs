//! Patterns for one file name: `*`, `?`, `[...]` and `\`. They are matched as written, since compiling a
//! thousand of them would cost more than all their matches.

use std::borrow::Cow;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Case {
    Exact,
    Any,
}

/// The name itself, if the pattern has no wildcard.
pub(crate) fn literal(pattern: &str) -> Option<Cow<'_, str>> {
    if !pattern.contains(['*', '?', '[', '\\']) {
        return Some(pattern.into());
    }
    let (mut name, mut chars) = (String::new(), pattern.chars());
    let after_last_close = pattern.rsplit_once(']').map(|(_, after)| after.len());
    while let Some(c) = chars.next() {
        match c {
            '*' | '?' => return None,
            '[' if after_last_close.is_some_and(|after| chars.as_str().len() > after) => return None,
            '\\' => name.push(chars.next().unwrap_or(c)),
            _ => name.push(c),
        }
    }
    Some(name.into())
}

pub(crate) fn escape(name: &str) -> String {
    name.chars().flat_map(|c| "*?[\\{".contains(c).then_some('\\').into_iter().chain([c])).collect()
}

pub(crate) fn matches(mut pattern: &str, mut name: &str, case: Case) -> bool {
    // After a mismatch only the latest star need take one more character.
    let mut retry = None;
    loop {
        if let Some(rest) = pattern.strip_prefix('*') {
            pattern = rest;
            retry = Some((pattern, name));
            continue;
        }
        let Some(c) = name.chars().next() else { return pattern.is_empty() };
        if let Some(rest) = step(pattern, c, case) {
            (pattern, name) = (rest, &name[c.len_utf8()..]);
        } else if let Some((after_star, from)) = retry {
            (pattern, name) = (after_star, &from[from.chars().next().map_or(0, char::len_utf8)..]);
            retry = Some((pattern, name));
        } else {
            return false;
        }
    }
}

/// The pattern after its first element, if that fits `c`.
fn step(pattern: &str, c: char, case: Case) -> Option<&str> {
    let mut chars = pattern.chars();
    let wanted = match chars.next()? {
        '?' => c,
        '\\' => chars.next().unwrap_or('\\'),
        '[' => match class(chars.as_str(), c) {
            Some((fits, rest)) => return fits.then_some(rest),
            None => '[',
        },
        other => other,
    };
    (wanted == c || case == Case::Any && wanted.eq_ignore_ascii_case(&c)).then_some(chars.as_str())
}

/// Whether the class at the start of `text` holds `c`, and what follows it.
fn class(text: &str, c: char) -> Option<(bool, &str)> {
    let (negated, text) = text.strip_prefix(['!', '^']).map_or((false, text), |rest| (true, rest));
    // A named class such as `[:alpha:]` is taken to hold everything.
    if let Some((_, rest)) = text.strip_prefix("[:").and_then(|named| named.split_once(":]]")) {
        return Some((true, rest));
    }
    let (end, _) = text.char_indices().skip(1).find(|(_, c)| *c == ']')?;
    let (mut members, mut holds) = (text[..end].chars(), false);
    while let Some(low) = members.next() {
        let mut ahead = members.clone();
        if let (Some('-'), Some(high)) = (ahead.next(), ahead.next()) {
            holds |= (low..=high).contains(&c);
            members = ahead;
        } else {
            holds |= low == c;
        }
    }
    Some((holds != negated, &text[end + 1..]))
}
