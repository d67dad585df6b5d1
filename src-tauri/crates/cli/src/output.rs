//! Printing. Text from agents cannot drive the terminal, and a closed pipe is not a crash.

use std::io::Write;

use tokio::io::{AsyncBufReadExt, BufReader};

/// A longer cell pushes only its own row out of line.
const MAX_COLUMN: usize = 60;

/// Writes to standard output, with no newline.
pub fn print(text: &str) {
    let mut out = std::io::stdout().lock();
    out.write_all(visible(text).as_bytes()).and_then(|()| out.flush()).ok();
}

pub fn line(text: &str) {
    print(&format!("{text}\n"));
}

/// One line of JSON, which escapes for itself.
pub fn json(value: &serde_json::Value) {
    writeln!(std::io::stdout(), "{value}").ok();
}

/// Rows with their columns lined up.
pub fn table<const N: usize>(rows: impl Iterator<Item = [String; N]>) {
    let rows: Vec<_> = rows.collect();
    let widths: [usize; N] = std::array::from_fn(|column| {
        rows.iter().map(|row| row[column].chars().count().min(MAX_COLUMN)).max().unwrap_or(0)
    });
    for row in rows {
        let cells: Vec<_> = row.iter().zip(widths).map(|(cell, width)| format!("{cell:width$}")).collect();
        line(cells.join("  ").trim_end());
    }
}

/// A name from the wire, for people.
pub fn word(value: impl serde::Serialize) -> String {
    serde_json::json!(value).as_str().unwrap_or_default().replace('_', " ")
}

/// Writes to standard error, with no newline.
pub fn prompt(text: &str) {
    std::io::stderr().write_all(visible(text).as_bytes()).ok();
}

/// Asks at the terminal. Anything but a yes is a no.
pub async fn agrees(question: &str) -> bool {
    prompt(&format!("{question} [y/N] "));
    let answer = BufReader::new(tokio::io::stdin()).lines().next_line().await.ok().flatten();
    matches!(answer.unwrap_or_default().trim().to_lowercase().as_str(), "y" | "yes")
}

/// A line on standard error.
pub fn note(text: &str) {
    prompt(&format!("{text}\n"));
}

/// Spells out control characters, and those that hide or reorder text.
fn visible(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for letter in text.replace("\r\n", "\n").chars() {
        let hides = matches!(letter, '\u{61c}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{feff}');
        if hides || (letter.is_control() && !matches!(letter, '\n' | '\t')) {
            shown.extend(letter.escape_unicode());
        } else {
            shown.push(letter);
        }
    }
    shown
}

#[cfg(test)]
mod tests {
    #[test]
    fn escape_sequences_and_direction_changes_are_spelled_out() {
        assert_eq!(
            super::visible("a\x1b]52;c\x07\rb\u{202e}é\r\n"),
            "a\\u{1b}]52;c\\u{7}\\u{d}b\\u{202e}é\n"
        );
    }
}
