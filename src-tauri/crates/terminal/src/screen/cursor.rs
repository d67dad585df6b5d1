//! Moving the cursor, and printing at it.

use super::{
    MAX_COLS, State, modes,
    row::{self, Pen},
    write,
};

const TAB_WIDTH: usize = 8;
/// What `_` to `~` stand for in the line-drawing character set.
const LINE_DRAWING: &str = "_◆▒␉␌␍␊°±␤␋┘┐┌└┼⎺⎻─⎼⎽├┤┴┬│≤≥π≠£·";

#[derive(Debug, Clone, Default)]
pub struct Cursor {
    /// One past the last column when the next character will wrap.
    pub x: usize,
    pub y: usize,
    pub pen: Pen,
    /// Whether each of the two character sets is the line-drawing one, and which is in use.
    pub line_drawing: [bool; 2],
    pub shifted: bool,
}

/// Along the row.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    Forward,
    Back,
}

impl State {
    #[inline]
    pub(super) fn print_character(&mut self, mut character: char) {
        if self.cursor.line_drawing[usize::from(self.cursor.shifted)] && character >= '_' {
            character = LINE_DRAWING.chars().nth(character as usize - '_' as usize).unwrap_or(character);
        }
        let (width, cols) = (row::width(character), self.grid.cols);
        if width == 0 {
            if self.grid.rows[self.cursor.y].combine(self.cursor.x, character) {
                write::character(&mut self.out, character);
            }
            return;
        }
        if self.has_viewers {
            write::character(&mut self.out, character);
        }
        self.last_printed = Some(character);
        if self.cursor.x + width > cols && !self.wrap(width) {
            return;
        }
        let Cursor { x, y, pen, .. } = &mut self.cursor;
        let row = &mut self.grid.rows[*y];
        if self.modes.insert {
            row.insert(*x, width, cols, pen.style);
        }
        row.put(*x, character, width, pen);
        *x += width;
    }

    /// Prints ASCII, as much at once as fits in the row.
    pub(super) fn print_run(&mut self, mut text: &[u8]) {
        let plain = !self.modes.insert && !self.cursor.line_drawing[usize::from(self.cursor.shifted)];
        while let Some(&first) = text.first() {
            let room = if plain { self.grid.cols - self.cursor.x } else { 0 };
            let (run, rest) = text.split_at(text.len().min(room.max(1)));
            text = rest;
            if room == 0 {
                self.print_character(first.into());
                continue;
            }
            self.grid.rows[self.cursor.y].put_ascii(self.cursor.x, run, &self.cursor.pen);
            self.cursor.x += run.len();
            self.last_printed = run.last().map(|last| char::from(*last));
            if self.has_viewers {
                self.out.extend_from_slice(run);
            }
        }
    }

    /// Makes room for a character that does not fit, and says whether it is to be printed.
    #[cold]
    fn wrap(&mut self, width: usize) -> bool {
        let cols = self.grid.cols;
        if !self.modes.is_on(modes::AUTOWRAP) {
            self.cursor.x = cols - 1;
            return width == 1;
        }
        if self.cursor.x < cols {
            self.grid.rows[self.cursor.y].erase(self.cursor.x..cols, self.cursor.pen.style.erased());
        }
        self.cursor.x = 0;
        self.index();
        self.grid.rows[self.cursor.y].wrapped = true;
        true
    }

    pub(super) fn line_feed(&mut self) {
        let from = self.cursor.y;
        self.index();
        if self.cursor.y != from {
            self.grid.rows[self.cursor.y].wrapped = false;
        }
    }

    pub(super) fn index(&mut self) {
        self.end_pending_wrap();
        if self.cursor.y == self.grid.bottom {
            self.grid.feed(self.cursor.pen.style.erased());
        } else {
            self.cursor.y = self.grid.last_row().min(self.cursor.y + 1);
        }
    }

    pub(super) fn reverse_index(&mut self) {
        self.end_pending_wrap();
        if self.cursor.y == self.grid.top {
            self.grid.move_row(self.grid.bottom, self.grid.top, 1, self.cursor.pen.style.erased());
        } else {
            self.cursor.y = self.cursor.y.saturating_sub(1);
        }
    }

    pub(super) fn end_pending_wrap(&mut self) {
        self.cursor.x = self.cursor.x.min(self.grid.cols - 1);
    }

    /// Moves to a place on the screen, or as near as is allowed.
    pub(super) fn go_to(&mut self, x: usize, y: usize) {
        let (top, bottom) =
            if self.modes.origin { self.grid.region().into_inner() } else { (0, self.grid.last_row()) };
        (self.cursor.x, self.cursor.y) = (x.min(self.grid.cols - 1), y.clamp(top, bottom));
    }

    /// The row that the program counts from.
    pub(super) fn origin(&self) -> usize {
        if self.modes.origin { self.grid.top } else { 0 }
    }

    /// Moves, and tells viewers where to in absolute terms.
    pub(super) fn place(&mut self, x: usize, y: usize) {
        self.go_to(x, y);
        write::csi(&mut self.out, &[self.cursor.y + 1, self.cursor.x + 1], b'H');
    }

    pub(super) fn up(&mut self, x: usize, count: usize) {
        let limit = if self.cursor.y >= self.grid.top { self.grid.top } else { 0 };
        self.go_to(x, self.cursor.y.saturating_sub(count).max(limit));
    }

    pub(super) fn down(&mut self, x: usize, count: usize) {
        let limit = if self.cursor.y <= self.grid.bottom { self.grid.bottom } else { self.grid.last_row() };
        self.go_to(x, limit.min(self.cursor.y + count));
    }

    pub(super) fn tab(&mut self, count: usize, direction: Direction) {
        let (x, cols) = (self.cursor.x, self.grid.cols);
        if x == cols {
            return;
        }
        let is_stop = |x: &usize| self.tabs.as_ref().map_or(x.is_multiple_of(TAB_WIDTH), |tabs| tabs[*x]);
        self.cursor.x = match direction {
            Direction::Forward => (x + 1..cols).filter(is_stop).nth(count - 1).unwrap_or(cols - 1),
            Direction::Back => (0..x).rev().filter(is_stop).nth(count - 1).unwrap_or(0),
        };
        if direction == Direction::Forward && count == 1 && self.tabs.is_none() {
            self.out.push(b'\t');
        } else {
            write::csi(&mut self.out, &[self.cursor.x + 1], b'G');
        }
    }

    pub(super) fn tab_stops(&mut self) -> &mut [bool] {
        self.tabs
            .get_or_insert_with(|| (0..=usize::from(MAX_COLS)).map(|x| x.is_multiple_of(TAB_WIDTH)).collect())
    }

    pub(super) fn save_cursor(&mut self) {
        self.saved[usize::from(self.hidden.is_some())] = self.cursor.clone();
    }

    pub(super) fn restore_cursor(&mut self) {
        let mut saved = self.saved[usize::from(self.hidden.is_some())].clone();
        // A link is ended by its own sequence alone.
        saved.pen.rare = self.cursor.pen.rare.take();
        self.cursor = saved;
        self.cursor.pen.style.write(&mut self.out);
        self.place(self.cursor.x, self.cursor.y);
    }
}
