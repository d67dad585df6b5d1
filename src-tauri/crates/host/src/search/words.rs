//! Text as the index reads it, and as a hit shows it.

use reins_types::search::Excerpt;

const SHOWN_BEFORE: usize = 40;
const SHOWN_AFTER: usize = 160;

/// The index parts words at spaces and signs. In scripts that have none, each letter is made a word.
pub fn spaced(text: &str) -> String {
    let mut spaced = String::with_capacity(text.len());
    for letter in text.chars() {
        match letter {
            '\u{e00}'..='\u{eff}'
            | '\u{3040}'..='\u{9fff}'
            | '\u{f900}'..='\u{faff}'
            | '\u{20000}'..='\u{3ffff}' => spaced.extend([' ', letter, ' ']),
            '\0' => spaced.push(' '),
            _ => spaced.push(letter),
        }
    }
    spaced
}

fn terms(query: &str) -> impl Iterator<Item = &str> {
    let terms = query.split_whitespace();
    terms.map(|term| term.trim_matches(|letter: char| !letter.is_alphanumeric())).filter(|t| !t.is_empty())
}

/// Each term as a quoted prefix. `None` where the query has no word.
pub fn expression(query: &str) -> Option<String> {
    let phrases: Vec<_> =
        terms(query).map(|term| format!("\"{}\"*", spaced(term).replace('"', " "))).collect();
    (!phrases.is_empty()).then(|| phrases.join(" "))
}

pub fn holds_all(text: &str, query: &str) -> bool {
    let text = fold(text);
    let starts_word = |at: usize| !text[..at].ends_with(|letter: char| letter.is_ascii_alphanumeric());
    terms(query).all(|term| text.match_indices(&fold(term)).any(|(at, _)| starts_word(at)))
}

/// Around the whole query, or else its first term that is there as typed, or else the start of the text.
pub fn excerpt(text: &str, query: &str) -> Excerpt {
    let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
    let folded = fold(&text);
    let place = |term: &str| folded.find(&fold(term)).map(|start| (start, start + term.len()));
    let (start, end) = std::iter::once(query.trim()).chain(terms(query)).find_map(place).unwrap_or_default();

    let before = &text[..start];
    let before = match before.char_indices().rev().nth(SHOWN_BEFORE) {
        Some((cut, _)) => format!("…{}", &before[cut..]),
        None => before.to_owned(),
    };
    let after = &text[end..];
    let after = match after.char_indices().nth(SHOWN_AFTER) {
        Some((cut, _)) => format!("{}…", &after[..cut]),
        None => after.to_owned(),
    };
    Excerpt { before, found: text[start..end].to_owned(), after }
}

/// Lower case, except where that would move a letter's place in the text.
fn fold(text: &str) -> String {
    let lower = |letter: char| letter.to_lowercase().next().filter(|low| low.len_utf8() == letter.len_utf8());
    text.chars().map(|letter| lower(letter).unwrap_or(letter)).collect()
}
