//! Tells what a person typed from what their terminal sends by itself.

use vte::{Params, Parser, Perform};

/// In a mouse report's first number, the bits that mean motion or the wheel.
const MOTION_OR_WHEEL: u16 = 32 | 64;

/// Whether the input holds a key or a click, and not only reports: of the focus, the mouse's motion, the cursor's
/// place, the terminal's kind or its colours.
pub fn has_key(input: &[u8]) -> bool {
    let mut found = Found::default();
    Parser::new().advance(&mut found, input);
    // A lone Escape begins a sequence that never ends, and is no report either.
    found.key || !found.report && !input.is_empty()
}

#[derive(Default)]
struct Found {
    key: bool,
    report: bool,
}

impl Perform for Found {
    fn print(&mut self, _: char) {
        self.key = true;
    }

    fn execute(&mut self, _: u8) {
        self.key = true;
    }

    fn csi_dispatch(&mut self, params: &Params, marks: &[u8], _: bool, last: char) {
        let first = params.iter().flatten().next().copied().unwrap_or_default();
        let is_report = match (marks, last) {
            (b"<", 'M') => first & MOTION_OR_WHEEL != 0,
            ([], 'I' | 'O' | 'R' | 'n' | 't') | ([_, ..], _) => true,
            _ => false,
        };
        *(if is_report { &mut self.report } else { &mut self.key }) = true;
    }

    fn esc_dispatch(&mut self, _: &[u8], _: bool, last: u8) {
        // A backslash ends a reply that is a string.
        self.key |= last != b'\\';
    }

    fn osc_dispatch(&mut self, _: &[&[u8]], _: bool) {
        self.report = true;
    }

    fn unhook(&mut self) {
        self.report = true;
    }
}

#[cfg(test)]
mod tests {
    use super::has_key;

    #[test]
    fn reports_are_no_keys_alone_or_in_a_row() {
        let reports = [
            "\x1b[I",
            "\x1b[O",
            "\x1b[12;40R",
            "\x1b[?1;2c",
            "\x1b[<35;3;4M",
            "\x1b[<64;3;4M",
            "\x1b]11;rgb:0/0/0\x1b\\",
            "\x1bP>|x\x1b\\",
        ];
        assert!(!has_key(reports.concat().as_bytes()));
        for report in reports {
            assert!(!has_key(report.as_bytes()), "{report:?}");
            for key in ["a", "\r", "\x1b[Z", "\x1b[9;2u", "\x1bm", "\x1b[<0;3;4M"] {
                assert!(has_key(key.as_bytes()) && has_key([report, key].concat().as_bytes()), "{key:?}");
            }
        }
        assert!(has_key(b"\x1b") && has_key(b"\x7f"));
    }
}
