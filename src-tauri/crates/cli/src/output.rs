//! Printing. Text from agents cannot drive the terminal, and a closed pipe is not a crash.

use std::{
    io::{ErrorKind, IsTerminal, Write},
    sync::atomic::{AtomicBool, Ordering},
};

use clap::builder::{BoolValueParser, TypedValueParser};
use reins_types::{
    session::Timestamp,
    text::{disturbs, is_unseen},
};
use tokio::io::{AsyncBufReadExt, BufReader};

/// A longer cell pushes only its own row out of line.
const MAX_COLUMN: usize = 60;

/// Set once a write to standard output has failed. It is global because standard output is.
static LOST: AtomicBool = AtomicBool::new(false);

/// How a command prints its result.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Text,
    Json,
}

/// The `--json` flag as a [`Format`], for an argument's `value_parser`.
pub fn json_flag() -> impl TypedValueParser<Value = Format> {
    BoolValueParser::new().map(|json| if json { Format::Json } else { Format::Text })
}

/// Writes to standard output, with no newline.
pub fn print(text: &str) {
    write(&visible(text));
}

/// Whether some output was lost, as on a full disk. The command has then failed, whatever else it did.
pub fn was_lost() -> bool {
    LOST.load(Ordering::Relaxed)
}

fn write(text: &str) {
    let mut out = std::io::stdout().lock();
    if let Err(error) = out.write_all(text.as_bytes()).and_then(|()| out.flush())
        && error.kind() != ErrorKind::BrokenPipe
        && !LOST.swap(true, Ordering::Relaxed)
    {
        note(&format!("reins: Cannot write the output: {error}."));
    }
}

pub fn line(text: &str) {
    print(&format!("{text}\n"));
}

/// One line of JSON. It escapes more than JSON asks for, since some terminals obey the controls above ASCII too.
pub fn json(value: &serde_json::Value) {
    let escape =
        |letter: char| letter.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}")).collect();
    write(&format!("{}\n", rewrite(&value.to_string(), is_unseen, escape)));
}

/// Rows with their columns lined up.
pub fn table<const N: usize>(rows: impl Iterator<Item = [String; N]>) {
    let rows: Vec<_> = rows.map(|row| row.map(|cell| one_line(&cell))).collect();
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

/// A time in this machine's zone.
pub fn moment(at: Timestamp) -> String {
    let at = jiff::Timestamp::from_millisecond(at).unwrap_or_default();
    at.to_zoned(jiff::tz::TimeZone::system()).strftime("%F %T").to_string()
}

/// Whether there is a terminal to ask on.
pub fn is_attended() -> bool {
    std::io::stdin().is_terminal() && std::io::stderr().is_terminal()
}

/// Writes to standard error, with no newline.
pub fn prompt(text: &str) {
    std::io::stderr().write_all(visible(text).as_bytes()).ok();
}

/// Asks at the terminal. Anything but a yes is a no.
pub async fn confirm(question: &str) -> bool {
    prompt(&format!("{question} [y/N] "));
    let answer = BufReader::new(tokio::io::stdin()).lines().next_line().await.ok().flatten();
    matches!(answer.unwrap_or_default().trim().to_lowercase().as_str(), "y" | "yes")
}

/// A line on standard error.
pub fn note(text: &str) {
    prompt(&format!("{text}\n"));
}

/// Text that must be read as it is, such as a command: whatever would not be seen is spelled out.
pub fn exact(text: &str) -> String {
    rewrite(text, is_unseen, spell)
}

/// The same, where a second line could pass for one of ours.
pub fn one_line(text: &str) -> String {
    exact(text).replace('\n', " ⏎ ").replace('\t', " ")
}

/// As [`exact`], with a bar before each line after the first, so that none can pass for a line of ours.
pub fn with_margin_bar(text: &str) -> String {
    exact(text).replace('\n', "\n  | ")
}

/// Spells out control characters, but keeps the joiners and special spaces that prose needs.
fn visible(text: &str) -> String {
    rewrite(&text.replace("\r\n", "\n"), disturbs, spell)
}

fn spell(letter: char) -> String {
    letter.escape_unicode().to_string()
}

fn rewrite(text: &str, picks: fn(char) -> bool, with: fn(char) -> String) -> String {
    let mut shown = String::with_capacity(text.len());
    for letter in text.chars() {
        if picks(letter) { shown += &with(letter) } else { shown.push(letter) }
    }
    shown
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn prose_loses_only_what_disturbs_and_a_command_hides_nothing() {
        let text = "a\x1b]52;c\x07\u{202e}é\u{200d}\r\nb";
        assert_eq!(visible(text), "a\\u{1b}]52;c\\u{7}\\u{202e}é\u{200d}\nb");
        assert_eq!(with_margin_bar(text), "a\\u{1b}]52;c\\u{7}\\u{202e}é\\u{200d}\\u{d}\n  | b");
    }
}
