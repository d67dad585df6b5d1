//! A program's writes to the clipboard (OSC 52). One counts only just after the person's own key or click, and a read
//! never does. They are found apart from the screen, whose parser keeps no string this long.

use std::time::Duration;

use tokio::time::Instant;

use crate::has_key;

const START: &[u8] = b"\x1b]52;";
const FOLLOWS_WITHIN: Duration = Duration::from_secs(5);
/// Of base64. With more, a viewer would count as having fallen behind.
const MAX_BYTES: usize = 256 << 10;

#[derive(Default)]
pub struct Clipboard {
    gesture: Option<Instant>,
    /// The sequence so far.
    begun: Vec<u8>,
}

impl Clipboard {
    pub fn typed(&mut self, input: &[u8]) {
        // A selection ends when the button is let go.
        if has_key(input) || input.split(|byte| *byte == 0x1b).any(|it| matches!(it, [b'[', b'<', .., b'm']))
        {
            self.gesture = Some(Instant::now());
        }
    }

    /// The last write that ends in this output, as a sequence that is safe to pass on.
    pub fn find(&mut self, mut output: &[u8]) -> Option<Vec<u8>> {
        self.gesture.take_if(|at| at.elapsed() > FOLLOWS_WITHIN);
        if self.gesture.is_none() {
            self.begun = Vec::new();
            return None;
        }
        if self.begun.is_empty() && !output.contains(&b']') {
            output = &output[output.len().saturating_sub(1)..];
        }
        let mut found = None;
        for &byte in output {
            let has_started = self.begun.len() >= START.len();
            let goes_on = match has_started {
                true => byte.is_ascii_graphic() && self.begun.len() < MAX_BYTES,
                false => byte == START[self.begun.len()],
            };
            if !goes_on {
                if has_started && matches!(byte, 0x07 | 0x1b) {
                    found = write_in(&self.begun[START.len()..]).or(found);
                }
                self.begun.clear();
            }
            if goes_on || byte == 0x1b {
                self.begun.push(byte);
            }
        }
        found
    }
}

/// Takes the writes out of what a viewer is sent, wherever its pieces end.
#[derive(Default)]
pub struct ClipboardFilter {
    /// How much of the start of a write has been held back. All of it, until the write ends.
    held: usize,
}

impl ClipboardFilter {
    pub fn strip(&mut self, output: &[u8]) -> Vec<u8> {
        let mut kept = Vec::with_capacity(output.len());
        for &byte in output {
            match START.get(self.held) {
                None if matches!(byte, 0x07 | 0x1b) => self.held = usize::from(byte == 0x1b),
                None => {}
                Some(next) if byte == *next => self.held += 1,
                Some(_) => {
                    kept.extend_from_slice(&START[..self.held]);
                    kept.extend((byte != 0x1b).then_some(byte));
                    self.held = usize::from(byte == 0x1b);
                }
            }
        }
        kept
    }
}

/// One that is only for X's primary selection must not replace what was copied.
fn write_in(request: &[u8]) -> Option<Vec<u8>> {
    let (places, text) = str::from_utf8(request).ok()?.split_once(';')?;
    let is_base64 = text.chars().all(|it| it.is_ascii_alphanumeric() || "+/=".contains(it));
    let is_clipboard = places.is_empty() || places.contains(['c', 's']);
    (is_clipboard && is_base64 && !text.is_empty()).then(|| format!("\x1b]52;c;{text}\x07").into())
}

#[cfg(test)]
mod tests {
    use super::*;

    const WRITE: &[u8] = b"\x1b]52;c;aGk=\x07";

    fn after(input: &str) -> Clipboard {
        let mut clipboard = Clipboard::default();
        clipboard.typed(input.as_bytes());
        clipboard
    }

    #[tokio::test(start_paused = true)]
    async fn a_write_counts_only_just_after_a_key_or_a_click() {
        for (input, counts) in
            [("y", true), ("\x1b[<0;3;4m", true), ("\x1b[<35;3;4M", false), ("\x1b[I", false)]
        {
            let mut clipboard = after(input);
            assert_eq!(clipboard.find(WRITE).is_some(), counts, "{input:?}");
            tokio::time::advance(FOLLOWS_WITHIN * 2).await;
            assert_eq!(clipboard.find(WRITE), None);
        }
    }

    #[test]
    fn a_write_is_stripped_wherever_pieces_end_and_nothing_else_is() {
        let others: &[u8] = b"a\x1b[1m\x1b]2;52;\x07b";
        let output = [others, WRITE, WRITE, others].concat();
        for length in 1..=output.len() {
            let mut filter = ClipboardFilter::default();
            assert_eq!(
                Vec::from_iter(output.chunks(length).flat_map(|it| filter.strip(it))),
                others.repeat(2)
            );
        }
    }

    #[test]
    fn a_write_is_found_wherever_reads_end_and_nothing_else_is() {
        let output = b"a\x1b\x1b]52;;aGk=\x1b\\b";
        for length in 1..output.len() {
            let mut clipboard = after("y");
            assert_eq!(Vec::from_iter(output.chunks(length).filter_map(|it| clipboard.find(it))), [WRITE]);
        }
        for request in ["c;?", "c;", "p;aGk=", "c;a\nb", &format!("c;{}", "a".repeat(MAX_BYTES))] {
            assert_eq!(after("y").find(format!("\x1b]52;{request}\x07").as_bytes()), None);
        }
    }
}
