//! Finds the characters that make a rule look right and never match. They come with text that is pasted from a web
//! page or a word processor.

use super::parse::Fault;
use crate::text::is_unseen;

/// Each with the character that it passes for. File names and messages do hold these.
const PUNCTUATION: [(&str, char); 4] = [("‐‑‒–—―−﹣", '-'), ("‘’‚‛′´", '\''), ("“”„‟″", '"'), ("…․", '.')];
const SYMBOLS: [(&str, char); 3] = [("∗⁎✱﹡", '*'), ("∕⁄⧸", '/'), ("∼˜⁓", '~')];
/// Cyrillic and Greek letters that are drawn like Latin ones.
const TWINS: &str = "аеорсухіјѕԁһАВЕКМНОРСТХІЈЅοΑΒΕΖΗΙΚΜΝΟΡΤΥΧ";

/// For a whole rule.
pub(super) fn refuse_unseen(text: &str) -> Result<(), Fault<'_>> {
    let Some((at, letter)) = text.char_indices().find(|(_, letter)| is_unseen(*letter)) else {
        return Ok(());
    };
    let advice = match letter.is_whitespace() {
        true => "is not a plain space. Type a space",
        false => "cannot be seen. Delete it",
    };
    Err(fault(text, at, letter, &format!("{advice}, or write * where it is meant")))
}

/// Refuses look-alike characters in a command, except inside quotes.
pub(super) fn check_command(pattern: &str) -> Result<(), Fault<'_>> {
    let mut quote = None;
    check(pattern, |_, letter| {
        quote = match (quote, letter) {
            (None, '\'' | '"') => Some(letter),
            (open, _) => open.filter(|open| *open != letter),
        };
        quote.is_none().then(|| passes_for(&PUNCTUATION, letter).or_else(|| symbol(letter)))
    })
}

/// Refuses look-alike characters in a path. Typographic punctuation is allowed, except at the start.
pub(super) fn check_path(pattern: &str) -> Result<(), Fault<'_>> {
    check(pattern, |at, letter| {
        let punctuation = passes_for(&PUNCTUATION, letter).filter(|_| at == 0);
        Some(punctuation.or_else(|| symbol(letter).filter(|plain| "*/.~".contains(*plain))))
    })
}

/// `resembles` gives `None` for a character that is exempt, and otherwise what it passes for, if anything.
fn check(
    pattern: &str,
    mut resembles: impl FnMut(usize, char) -> Option<Option<char>>,
) -> Result<(), Fault<'_>> {
    for (at, letter) in pattern.char_indices() {
        let advice = match resembles(at, letter).filter(|_| !pattern[..at].ends_with('\\')) {
            Some(Some(plain)) => format!("only looks like {plain}. Type that"),
            Some(None) if is_stray_twin(pattern, at, letter) => {
                "is not a Latin letter. Retype the word".into()
            }
            Some(None) | None => continue,
        };
        return Err(fault(pattern, at, letter, &format!("{advice}, or put \\ before it if it is meant")));
    }
    Ok(())
}

fn passes_for(table: &[(&str, char)], letter: char) -> Option<char> {
    table.iter().find(|(others, _)| others.contains(letter)).map(|(_, plain)| *plain)
}

fn symbol(letter: char) -> Option<char> {
    match letter {
        // The full-width forms are in the order of ASCII.
        '！'..='～' => char::from_u32(u32::from(letter) - u32::from('！') + u32::from('!')),
        _ => passes_for(&SYMBOLS, letter),
    }
}

/// Whether the letter is a Cyrillic or Greek look-alike in a word that is otherwise Latin.
fn is_stray_twin(pattern: &str, at: usize, letter: char) -> bool {
    let before = pattern[..at].chars().rev().take_while(|letter| letter.is_alphabetic());
    let mut word = before.chain(pattern[at..].chars().take_while(|letter| letter.is_alphabetic()));
    TWINS.contains(letter)
        && word.clone().any(|letter| letter.is_ascii())
        && word.all(|letter| letter.is_ascii() || TWINS.contains(letter))
}

fn fault<'a>(text: &'a str, at: usize, letter: char, advice: &str) -> Fault<'a> {
    (&text[at..at + letter.len_utf8()], format!("The character U+{:04X} {advice}.", u32::from(letter)))
}
