//! Hands over plain text in whole runs, where `vte` would go a character at a time. It still reads every sequence.

use vte::{Parser, Perform};

use super::MAX_STRING;

pub trait Runs: Perform {
    /// As [`Perform::print`] for each of these printable ASCII characters.
    fn print_ascii(&mut self, text: &[u8]);

    /// What [`Perform::terminated`] returns. Set it when a CSI or escape sequence ends: the parser is then idle.
    fn between_sequences(&mut self) -> &mut bool;
}

/// The bytes must not end inside a character.
#[inline]
pub fn parse(parser: &mut Parser<MAX_STRING>, into: &mut impl Runs, mut bytes: &[u8]) {
    while let Some(&first) = bytes.first() {
        let run = |within: fn(&u8) -> bool| {
            &bytes[..bytes.iter().position(|byte| !within(byte)).unwrap_or(bytes.len())]
        };
        let taken = match first {
            _ if !*into.between_sequences() => parser.advance_until_terminated(into, bytes),
            b' '..=b'~' => {
                let text = run(|byte| matches!(byte, b' '..=b'~'));
                into.print_ascii(text);
                text.len()
            }
            ..0x1b => {
                into.execute(first);
                1
            }
            0x80.. if let Ok(text) = str::from_utf8(run(|byte| !byte.is_ascii())) => {
                text.chars().filter(|character| *character > '\u{9f}').for_each(|it| into.print(it));
                text.len()
            }
            _ => {
                *into.between_sequences() = false;
                parser.advance_until_terminated(into, bytes)
            }
        };
        bytes = &bytes[taken..];
    }
}
