//! The true state of a terminal, with no I/O: a program's output goes in, and out come the bytes for viewers,
//! the answers for the program, and on request a snapshot.
//!
//! Viewers never get the program's own bytes. They get whole sequences, written anew from what was understood,
//! so a snapshot can be taken between any two reads, and no query can reach them through it. Character
//! sets, tab stops, origin mode and saved cursors are resolved here and need no place in a snapshot.
//!
//! `vte` parses. The grid is our own because it must behave as xterm.js does, and because the ready-made ones
//! keep scrollback at over twenty bytes a cell.

mod controls;
mod cursor;
mod grid;
mod keyboard;
mod modes;
mod packed;
mod parse;
mod prompt;
mod queries;
mod resize;
mod row;
mod snapshot;
mod style;
mod write;

use reins_types::terminal::{TerminalColours, TerminalSize};
use vte::Parser;

use self::{
    cursor::Cursor,
    grid::{Grid, Scrollback},
    modes::Modes,
};
pub use self::{prompt::Prompt, snapshot::Extent};

/// The longest title or link.
const MAX_STRING: usize = 4096;
const MIN_SIZE: u16 = 2;
const MAX_COLS: u16 = 1000;
const MAX_ROWS: u16 = 500;

pub struct Screen {
    parser: Box<Parser<MAX_STRING>>,
    /// The start of a character that the last read cut short. The parser can lose text if given one.
    partial: Vec<u8>,
    state: State,
}

/// What one piece of output gave rise to.
pub struct Fed<'a> {
    pub for_viewers: &'a [u8],
    pub for_program: &'a [u8],
}

struct State {
    grid: Grid,
    /// The normal screen, and the cursor's row on it, while the alternate one is showing.
    hidden: Option<(Grid, usize)>,
    /// Those of the hidden screen.
    hidden_key_flags: Vec<usize>,
    cursor: Cursor,
    /// One for each screen, the normal one first.
    saved: [Cursor; 2],
    modes: Modes,
    /// Absent while they are every eighth column.
    tabs: Option<Vec<bool>>,
    colours: TerminalColours,
    title: String,
    earlier_titles: Vec<String>,
    last_printed: Option<char>,
    between_sequences: bool,
    /// Without this, `out` is thrown away, so its commonest parts are not written.
    has_viewers: bool,
    out: Vec<u8>,
    answers: Vec<u8>,
}

impl State {
    fn new(cols: usize, rows: usize) -> Self {
        Self {
            grid: Grid::new(cols, rows, Some(Scrollback::default())),
            hidden: None,
            hidden_key_flags: Vec::new(),
            cursor: Cursor::default(),
            saved: Default::default(),
            modes: Modes::default(),
            tabs: None,
            colours: TerminalColours::default(),
            title: String::new(),
            earlier_titles: Vec::new(),
            last_printed: None,
            between_sequences: true,
            has_viewers: true,
            out: Vec::new(),
            answers: Vec::new(),
        }
    }
}

impl Screen {
    /// The size is brought within limits, here and on resizing.
    pub fn new(size: TerminalSize) -> Self {
        let (cols, rows) = within_limits(size);
        Self { parser: Box::new(Parser::new_with_size()), partial: Vec::new(), state: State::new(cols, rows) }
    }

    pub fn feed(&mut self, output: &[u8]) -> Fed<'_> {
        self.state.has_viewers = true;
        self.take(output);
        Fed { for_viewers: &self.state.out, for_program: &self.state.answers }
    }

    /// The same but quicker, when no viewer is to get it. Returns the answers for the program.
    pub fn feed_unseen(&mut self, output: &[u8]) -> &[u8] {
        self.state.has_viewers = false;
        self.take(output);
        &self.state.answers
    }

    fn take(&mut self, output: &[u8]) {
        self.state.out.clear();
        self.state.answers.clear();
        self.partial.extend_from_slice(output);
        let whole = self.partial.len() - unfinished(&self.partial);
        parse::parse(&mut self.parser, &mut self.state, &self.partial[..whole]);
        self.partial.drain(..whole);
    }

    pub fn size(&self) -> TerminalSize {
        TerminalSize { cols: self.state.grid.cols as u16, rows: self.state.grid.rows.len() as u16 }
    }

    /// Returns the new size, if it differs.
    pub fn resize(&mut self, size: TerminalSize) -> Option<TerminalSize> {
        let (cols, rows) = within_limits(size);
        let State { grid, hidden, cursor, saved: [saved, _], .. } = &mut self.state;
        if (cols, rows) == (grid.cols, grid.rows.len()) {
            return None;
        }
        cursor.x = cursor.x.min(cols - 1);
        cursor.y = grid.resize(cols, rows, cursor.y);
        if let Some((normal, y)) = hidden {
            let moved = normal.resize(cols, rows, *y);
            saved.y = (saved.y + moved).saturating_sub(*y);
            *y = moved;
        }
        Some(self.size())
    }

    pub fn set_colours(&mut self, colours: TerminalColours) {
        self.state.colours = colours;
    }

    pub fn takes_bracketed_paste(&self) -> bool {
        self.state.modes.is_on(modes::BRACKETED_PASTE)
    }
}

fn within_limits(size: TerminalSize) -> (usize, usize) {
    (size.cols.clamp(MIN_SIZE, MAX_COLS).into(), size.rows.clamp(MIN_SIZE, MAX_ROWS).into())
}

/// How many of the last bytes begin a character without completing it.
fn unfinished(bytes: &[u8]) -> usize {
    let cut_short = |tail| str::from_utf8(tail).is_err_and(|error| error.error_len().is_none());
    (1..=bytes.len().min(3)).find(|length| cut_short(&bytes[bytes.len() - length..])).unwrap_or(0)
}

/// What follows an OSC's number, with nothing in it that could end the sequence in a viewer.
fn osc_text(params: &[&[u8]]) -> String {
    let text = params.get(1..).unwrap_or_default().join(&b';');
    String::from_utf8_lossy(&text).chars().filter(|character| !character.is_control()).collect()
}
