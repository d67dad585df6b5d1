//! One row of cells. A wide character is never left with only one of its two cells.

use std::{ops::Range, sync::Arc};

use unicode_width::UnicodeWidthChar;

use super::{style::Style, write};

const MAX_MARK_BYTES: usize = 64;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Cell {
    /// NUL where nothing was printed, which differs from a space when rows are rewrapped.
    pub character: char,
    pub kind: Kind,
    pub pen: Pen,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Kind {
    #[default]
    Narrow,
    Wide,
    /// The second cell of a wide character.
    Tail,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Pen {
    pub style: Style,
    pub rare: Option<Arc<Rare>>,
}

/// What few cells have, kept out of line.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Rare {
    /// The parameters and address of an OSC 8 link.
    pub link: Option<Arc<str>>,
    /// The combining characters that follow the cell's own.
    pub marks: String,
}

impl Pen {
    pub fn link(&self) -> Option<&str> {
        self.rare.as_ref()?.link.as_deref()
    }

    /// Takes the text of an OSC 8, in which no address ends the link.
    pub fn set_link(&mut self, text: &str) {
        let opens = text.split_once(';').is_some_and(|(_, address)| !address.is_empty());
        self.rare = opens.then(|| Arc::new(Rare { link: Some(text.into()), marks: String::new() }));
    }

    /// Writes what turns `from` into this pen.
    pub fn write(&self, from: &Pen, out: &mut Vec<u8>) {
        if self.style != from.style {
            self.style.write(out);
        }
        if self.link() != from.link() {
            write::osc(out, 8, self.link().unwrap_or(";"));
        }
    }
}

impl Cell {
    pub fn blank(style: Style) -> Self {
        Self { pen: Pen { style, rare: None }, ..Self::default() }
    }

    pub fn is_blank(&self) -> bool {
        self.character == '\0' && self.kind == Kind::Narrow
    }

    pub fn marks(&self) -> &str {
        self.pen.rare.as_ref().map_or("", |rare| &rare.marks)
    }
}

/// How many cells a character takes: none for one that combines with the last.
#[inline]
pub fn width(character: char) -> usize {
    match character {
        // The soft hyphen is among these, and terminals give it a cell.
        ..'\u{300}' => 1,
        _ => character.width().unwrap_or(1).min(2),
    }
}

#[derive(Debug, Clone, Default)]
pub struct Row {
    /// Those past the end are blank.
    pub cells: Vec<Cell>,
    /// It continues the row above.
    pub wrapped: bool,
}

impl Row {
    #[inline]
    pub fn put(&mut self, x: usize, character: char, width: usize, pen: &Pen) {
        match width {
            2 => self.put_all(x, [(character, Kind::Wide), ('\0', Kind::Tail)].into_iter(), pen),
            _ => self.put_all(x, [(character, Kind::Narrow)].into_iter(), pen),
        }
    }

    #[inline]
    pub fn put_ascii(&mut self, x: usize, text: &[u8], pen: &Pen) {
        self.put_all(x, text.iter().map(|byte| (char::from(*byte), Kind::Narrow)), pen);
    }

    #[inline(always)]
    fn put_all(&mut self, x: usize, characters: impl ExactSizeIterator<Item = (char, Kind)>, pen: &Pen) {
        let end = x + characters.len();
        let mut cells = characters.map(|(character, kind)| Cell { character, kind, pen: pen.clone() });
        if x < self.cells.len() {
            self.split(x, pen.style);
            self.split(end, pen.style);
            self.cells[x..].iter_mut().zip(&mut cells).for_each(|(old, new)| *old = new);
        }
        self.reach(x);
        self.cells.extend(cells);
    }

    /// Adds a combining character to the one that ends before `x`, if there is one with room.
    pub fn combine(&mut self, x: usize, mark: char) -> bool {
        let before =
            self.cells.get_mut(..x).and_then(|cells| cells.iter_mut().rfind(|cell| cell.kind != Kind::Tail));
        let cell = before.filter(|cell| !cell.is_blank() && cell.marks().len() < MAX_MARK_BYTES);
        cell.map(|cell| Arc::make_mut(cell.pen.rare.get_or_insert_default()).marks.push(mark)).is_some()
    }

    pub fn erase(&mut self, range: Range<usize>, style: Style) {
        self.split(range.start, style);
        self.split(range.end, style);
        if style == Style::default() && range.end >= self.cells.len() {
            self.cells.truncate(range.start);
        } else {
            self.reach(range.end);
            self.cells[range].fill(Cell::blank(style));
        }
    }

    pub fn reset(&mut self, cols: usize, style: Style) {
        self.erase(0..cols, style);
        self.wrapped = false;
    }

    pub fn insert(&mut self, x: usize, count: usize, cols: usize, style: Style) {
        self.split(x, style);
        self.reach(x);
        self.cells.splice(x..x, std::iter::repeat_n(Cell::blank(style), count.min(cols - x)));
        self.cut(cols, style);
    }

    pub fn delete(&mut self, x: usize, count: usize, cols: usize, style: Style) {
        let end = cols.min(x + count);
        self.split(x, style);
        self.split(end, style);
        self.reach(cols);
        self.cells.drain(x..end);
        self.cells.resize(cols, Cell::blank(style));
    }

    pub fn cut(&mut self, cols: usize, style: Style) {
        self.split(cols, style);
        self.cells.truncate(cols);
    }

    /// The cells up to the last one that was printed.
    pub fn printed(&self) -> usize {
        self.cells.iter().rposition(|cell| !cell.is_blank()).map_or(0, |last| last + 1)
    }

    pub fn text(&self) -> String {
        let mut text = String::new();
        for cell in self.cells[..self.printed()].iter().filter(|cell| cell.kind != Kind::Tail) {
            text.push(if cell.is_blank() { ' ' } else { cell.character });
            text.push_str(cell.marks());
        }
        text
    }

    fn reach(&mut self, length: usize) {
        if self.cells.len() < length {
            self.cells.resize_with(length, Cell::default);
        }
    }

    /// Blanks a wide character that lies across the boundary before `x`.
    fn split(&mut self, x: usize, style: Style) {
        if self.cells.get(x).is_some_and(|cell| cell.kind == Kind::Tail) {
            self.cells[x.saturating_sub(1)..=x].fill(Cell::blank(style));
        }
    }
}
