//! The ways in which a program asks to be told more about keys, such as Shift+Enter: kitty's keyboard protocol, and
//! xterm's `modifyOtherKeys`. Viewers are told, and one that knows neither goes on sending plain keys.

use super::{Screen, State, write};

/// Telling keys apart, and their shifted forms. The other flags would turn every key, or its release, into a sequence.
const KNOWN_FLAGS: usize = 1 | 4;
const MAX_PUSHED: usize = 16;

#[derive(Debug, Clone, Default)]
pub struct Keys {
    /// Each screen has a stack of its own. The last is in force.
    pub pushed: Vec<usize>,
    pub other_keys: usize,
}

impl Keys {
    pub fn flags(&self) -> usize {
        self.pushed.last().copied().unwrap_or_default()
    }

    /// Viewers get the flags that are in force, and keep no stack.
    pub fn write(&self, from: &Keys, out: &mut Vec<u8>) {
        for (start, now, before, end) in [
            ("\x1b[=", self.flags(), from.flags(), b'u'),
            ("\x1b[>4;", self.other_keys, from.other_keys, b'm'),
        ] {
            if now != before {
                out.extend_from_slice(start.as_bytes());
                write::number(out, now);
                out.push(end);
            }
        }
    }
}

impl Screen {
    /// Whether the program has asked for keys such as Shift+Enter as sequences.
    pub fn takes_extended_keys(&self) -> bool {
        self.state.modes.keys.flags() > 0 || self.state.modes.keys.other_keys > 0
    }

    /// Some programs stop reading the plain form of a key with Alt once they have asked for kitty's.
    pub fn spell(&self, keys: Vec<u8>) -> Vec<u8> {
        let asked = self.state.modes.keys.flags() & 1 != 0;
        match keys[..] {
            [0x1b, key @ (b'\r' | 0x7f | b' '..=b'9' | b'a'..=b'z')] if asked => {
                format!("\x1b[{key};3u").into()
            }
            _ => keys,
        }
    }
}

impl State {
    /// `>` pushes, `<` pops so many, and `=` sets, adds or removes flags, as `how` says.
    pub(super) fn change_key_flags(&mut self, mark: u8, first: usize, how: usize) {
        let (now, given) = (self.modes.keys.flags(), first & KNOWN_FLAGS);
        self.change_modes(|modes| {
            let pushed = &mut modes.keys.pushed;
            match mark {
                b'<' => pushed.truncate(pushed.len().saturating_sub(first.max(1))),
                b'>' => pushed.push(given),
                _ => {
                    pushed.pop();
                    pushed.push(match how {
                        2 => now | given,
                        3 => now & !given,
                        _ => given,
                    });
                }
            }
            pushed.drain(..pushed.len().saturating_sub(MAX_PUSHED));
        });
    }
}
