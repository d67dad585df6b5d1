//! Standard input as keys. A terminal is in raw mode for exactly as long as this exists.

use std::{
    io::{IsTerminal, Write},
    time::{Duration, Instant},
};

use reins_process::{
    InputMode,
    console::{self, RawMode},
};
use reins_types::{ErrorCode, Result, terminal::TerminalColours};
use tokio::{
    io::{AsyncReadExt, Stdin},
    time::{Interval, interval_at},
};

pub const DETACH_NAME: &str = "Ctrl-\\";
const DETACH: u8 = 0x1c;
const END_OF_FILE: u8 = 0x04;
const END_OF_FILE_PERIOD: Duration = Duration::from_millis(200);
const ANSWER_TIMEOUT: Duration = Duration::from_millis(300);

pub struct Keyboard {
    /// Absent once it has ended.
    stdin: Option<Stdin>,
    /// Absent for a pipe.
    raw: Option<RawMode>,
    /// To be sent before anything more is read.
    ahead: Vec<u8>,
    /// One Ctrl-D can be lost while a shell changes modes, or be taken by a command, so it is repeated.
    end_of_file: Option<Interval>,
    /// The last line sent has no newline yet.
    line_open: bool,
}

pub enum Input {
    Keys(Vec<u8>),
    Detach,
}

impl Keyboard {
    pub fn open() -> Result<Self> {
        let raw = RawMode::enter()
            .map_err(|error| ErrorCode::System.with(format!("Cannot set up this terminal: {error}.")))?;
        Ok(Self {
            stdin: Some(tokio::io::stdin()),
            raw,
            ahead: Vec::new(),
            end_of_file: None,
            line_open: false,
        })
    }

    /// Lets the terminal edit and echo whole lines, or makes it raw again.
    pub fn set_mode(&mut self, mode: InputMode) {
        if let Some(raw) = &self.raw {
            raw.switch_to(mode);
        }
    }

    pub fn is_terminal(&self) -> bool {
        self.raw.is_some()
    }

    /// Sends a command ahead of the input, and passes the input's end on, as a pipe into the shell would.
    pub fn feed_a_shell(&mut self, command: Option<String>) {
        self.ahead.extend(command.map(|command| command + "\n").unwrap_or_default().bytes());
        let mut ticks = interval_at(tokio::time::Instant::now() + END_OF_FILE_PERIOD, END_OF_FILE_PERIOD);
        ticks.set_missed_tick_behavior(tokio::time::MissedTickBehavior::Delay);
        self.end_of_file = Some(ticks);
    }

    /// Cancel-safe. Never resolves once there is nothing more to send.
    pub async fn next(&mut self) -> Input {
        if self.ahead.is_empty()
            && let Some(stdin) = &mut self.stdin
        {
            self.ahead.reserve(16 << 10);
            if stdin.read_buf(&mut self.ahead).await.unwrap_or(0) == 0 {
                self.stdin = None;
            }
        }
        let keys = std::mem::take(&mut self.ahead);
        if self.is_terminal() {
            // A terminal's input ends only when the terminal has been closed.
            return match (0..keys.len()).find(|at| begins_with_detach(&keys[*at..])) {
                _ if keys.is_empty() => Input::Detach,
                Some(0) => Input::Detach,
                Some(at) => {
                    self.ahead.push(DETACH);
                    Input::Keys(keys[..at].to_vec())
                }
                None => Input::Keys(keys),
            };
        }
        if let Some(last) = keys.last() {
            self.line_open = *last != b'\n';
            return Input::Keys(keys);
        }
        let Some(ticks) = &mut self.end_of_file else { return std::future::pending().await };
        ticks.tick().await;
        Input::Keys(vec![if std::mem::take(&mut self.line_open) { b'\n' } else { END_OF_FILE }])
    }

    /// Asks this terminal for its colours, so that programs can suit them. Keys typed meanwhile are kept.
    pub fn ask_colours(&mut self) -> Option<TerminalColours> {
        let mut stdout = std::io::stdout();
        if !self.is_terminal() || !stdout.is_terminal() {
            return None;
        }
        // Every terminal answers the last of these, which ends the wait on one that ignores the others.
        stdout.write_all(b"\x1b]10;?\x07\x1b]11;?\x07\x1b[c").and_then(|()| stdout.flush()).ok()?;
        let deadline = Instant::now() + ANSWER_TIMEOUT;
        while take(&mut self.ahead, b"\x1b[?", b"c").is_none() {
            let (left, mut buffer) = (deadline.saturating_duration_since(Instant::now()), [0; 1024]);
            let Some(answer) = console::read_within(left, &mut buffer) else { break };
            self.ahead.extend(answer);
        }
        let [foreground, background] = [b"\x1b]10;", b"\x1b]11;"].map(|start| colour(&mut self.ahead, start));
        Some(TerminalColours { foreground: foreground?, background: background? })
    }
}

/// Where the program has asked for extended keys, the terminal spells this one out too.
fn begins_with_detach(keys: &[u8]) -> bool {
    const BACKSLASH: &str = "92";
    const CONTROL: u16 = 4;
    const LOCKS: u16 = 64 | 128;
    let spelled = || {
        let rest = keys.strip_prefix(b"\x1b[")?;
        let end = rest.iter().position(|byte| !matches!(byte, b'0'..=b';'))?;
        let (codes, held) = str::from_utf8(&rest[..end]).ok()?.split_once(';')?;
        let is_control = held.parse::<u16>().ok()?.checked_sub(1)? & !LOCKS == CONTROL;
        Some(rest[end] == b'u' && is_control && codes.split(':').any(|code| code == BACKSLASH))
    };
    keys.starts_with(&[DETACH]) || keys.starts_with(b"\x1b[27;5;92~") || spelled() == Some(true)
}

/// Removes the answer that begins with `start` and ends in one of `ends`, and returns what lies between.
fn take(input: &mut Vec<u8>, start: &[u8], ends: &[u8]) -> Option<Vec<u8>> {
    let from = input.windows(start.len()).position(|window| window == start)?;
    let length = input[from + start.len()..].iter().position(|byte| ends.contains(byte))?;
    Some(input.drain(from..=from + start.len() + length).skip(start.len()).take(length).collect())
}

/// An answer is `rgb:RRRR/GGGG/BBBB`, ended by a bell or by Escape and a backslash.
fn colour(input: &mut Vec<u8>, start: &[u8]) -> Option<[u8; 3]> {
    let answer = String::from_utf8(take(input, start, b"\x07\\")?).ok()?;
    let mut levels =
        answer.split_once(':')?.1.split('/').map(|level| u8::from_str_radix(level.get(..2)?, 16).ok());
    Some([levels.next()??, levels.next()??, levels.next()??])
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_detach_key_is_known_in_each_spelling() {
        for key in ["\x1c", "\x1b[92;5u", "\x1b[92;133u", "\x1b[1105::92;5u", "\x1b[27;5;92~"] {
            assert!(super::begins_with_detach(key.as_bytes()), "{key:?}");
        }
        for key in ["\\", "\x1b[92;3u", "\x1b[99;5u", "\x1b[92;5H", "\x1b[92;0u", "\x1b[92"] {
            assert!(!super::begins_with_detach(key.as_bytes()), "{key:?}");
        }
    }
}
