//! Answers the program's questions about its terminal. No answer repeats text that the program supplied.

use reins_types::terminal::TerminalColours;

use super::State;

impl State {
    pub(super) fn answer(&mut self, intermediates: &[u8], action: u8, param: usize) {
        let row = self.cursor.y.saturating_sub(self.origin()) + 1;
        let column = self.grid.cols.min(self.cursor.x + 1);
        let status = |on: Option<bool>| on.map_or(0, |on| if on { 1 } else { 2 });
        let answer = match (intermediates, action, param) {
            ([], b'c', 0) => "[?1;2c".into(),
            (b">", b'c', 0) => "[>0;276;0c".into(),
            (b">", b'q', 0) => format!("P>|Reins {}\x1b\\", env!("CARGO_PKG_VERSION")),
            ([], b'n', 5) => "[0n".into(),
            ([], b'n', 6) => format!("[{row};{column}R"),
            (b"?", b'n', 6) => format!("[?{row};{column}R"),
            (b"?", b'u', _) => format!("[?{}u", self.modes.keys.flags()),
            ([], b't', 18) => format!("[8;{};{}t", self.grid.rows.len(), self.grid.cols),
            (b"$", b'p', mode) => format!("[{mode};{}$y", status((mode == 4).then_some(self.modes.insert))),
            (b"?$", b'p', mode) => format!("[?{mode};{}$y", status(self.mode(mode as u16))),
            _ => return,
        };
        self.reply(&answer);
    }

    /// `end` is the terminator that the question used, which the answer repeats.
    pub(super) fn answer_colours(&mut self, params: &[&[u8]], end: &str) {
        let TerminalColours { foreground, background } = self.colours;
        let number = |text| str::from_utf8(text).ok()?.parse::<u8>().ok();
        let asked: Vec<(String, [u8; 3])> =
            match params.split_first().map(|(code, rest)| (number(code), rest)) {
                Some((Some(4), pairs)) => (pairs.chunks_exact(2).filter(|pair| pair[1] == b"?"))
                    .filter_map(|pair| number(pair[0]).map(|index| (format!("4;{index}"), palette(index))))
                    .collect(),
                // Each further slot is about the next of: text, background, cursor.
                Some((Some(first @ 10..=12), slots)) => {
                    ((first..=12).zip(slots).filter(|(_, slot)| **slot == b"?"))
                        .map(|(code, _)| (code.to_string(), if code == 11 { background } else { foreground }))
                        .collect()
                }
                _ => return,
            };
        for (what, colour) in asked {
            let [r, g, b] = colour.map(|level| u16::from(level) * 0x101);
            self.reply(&format!("]{what};rgb:{r:04x}/{g:04x}/{b:04x}{end}"));
        }
    }

    /// Says no to a request for a setting or a terminfo entry, so that the program does not wait.
    pub(super) fn refuse_request(&mut self, intermediates: &[u8], action: char) {
        if let ([kind @ (b'$' | b'+')], 'q') = (intermediates, action) {
            self.reply(&format!("P0{}r\x1b\\", char::from(*kind)));
        }
    }

    fn reply(&mut self, after_escape: &str) {
        self.answers.push(0x1b);
        self.answers.extend_from_slice(after_escape.as_bytes());
    }
}

/// The conventional 256 colours: sixteen named ones, a cube, and greys.
fn palette(index: u8) -> [u8; 3] {
    match index {
        8 => [0x7f; 3],
        0..16 => [1, 2, 4].map(|bit| {
            if index & bit == 0 {
                0
            } else if index < 8 {
                0xcd
            } else {
                0xff
            }
        }),
        16..232 => [36, 6, 1]
            .map(|step| (index - 16) / step % 6)
            .map(|level| if level == 0 { 0 } else { 55 + 40 * level }),
        232.. => [8 + 10 * (index - 232); 3],
    }
}
