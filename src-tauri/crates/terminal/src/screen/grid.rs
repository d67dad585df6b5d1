//! The rows of one screen, normal or alternate, and those that have scrolled off its top.

use std::{collections::VecDeque, ops::RangeInclusive};

use super::{packed::Packed, row::Row, style::Style};

pub const SCROLLBACK_ROWS: usize = 10_000;
/// Only rows with a new colour or link in nearly every cell come to this.
const SCROLLBACK_BYTES: usize = 16 << 20;

#[derive(Debug)]
pub struct Grid {
    pub cols: usize,
    pub rows: VecDeque<Row>,
    /// The first and last rows that scroll.
    pub top: usize,
    pub bottom: usize,
    /// Absent on the alternate screen.
    pub scrollback: Option<Scrollback>,
}

#[derive(Debug, Default)]
pub struct Scrollback {
    rows: VecDeque<Packed>,
    bytes: usize,
    scratch: Vec<u8>,
}

impl Scrollback {
    pub fn rows(&self) -> &VecDeque<Packed> {
        &self.rows
    }

    pub fn take(&mut self) -> VecDeque<Packed> {
        std::mem::take(self).rows
    }

    pub fn pack(&mut self, row: &Row) {
        let packed = Packed::new(row, &mut self.scratch);
        self.push(packed);
    }

    pub fn push(&mut self, row: Packed) {
        self.bytes += row.bytes.len();
        // Doubling the capacity again would leave a third of the ring unused, and a ring touches all of its memory
        // in time.
        if self.rows.len() == self.rows.capacity() && self.rows.len() * 2 > SCROLLBACK_ROWS {
            self.rows.reserve_exact(SCROLLBACK_ROWS + 1 - self.rows.len());
        }
        self.rows.push_back(row);
        while self.rows.len() > SCROLLBACK_ROWS || self.bytes > SCROLLBACK_BYTES {
            self.bytes -= self.rows.pop_front().map_or(0, |row| row.bytes.len());
        }
    }

    pub fn pop(&mut self) -> Option<Row> {
        let row = self.rows.pop_back()?;
        self.bytes -= row.bytes.len();
        Some(row.unpack())
    }
}

impl Grid {
    pub fn new(cols: usize, rows: usize, scrollback: Option<Scrollback>) -> Self {
        Self { cols, rows: vec![Row::default(); rows].into(), top: 0, bottom: rows - 1, scrollback }
    }

    pub fn last_row(&self) -> usize {
        self.rows.len() - 1
    }

    pub fn region(&self) -> RangeInclusive<usize> {
        self.top..=self.bottom
    }

    pub fn reset_region(&mut self) {
        (self.top, self.bottom) = (0, self.last_row());
    }

    /// Scrolls as a line feed on the region's last row does. A row that leaves the screen's top is kept.
    pub fn feed(&mut self, style: Style) {
        if let (0, Some(scrollback)) = (self.top, &mut self.scrollback) {
            scrollback.pack(&self.rows[0]);
        }
        self.move_row(self.top, self.bottom, 1, style);
    }

    /// Removes the row at `from` and adds a blank one at `to`, so many times.
    pub fn move_row(&mut self, from: usize, to: usize, times: usize, style: Style) {
        for _ in 0..times.min(from.abs_diff(to) + 1) {
            if let Some(mut row) = self.rows.remove(from) {
                row.reset(self.cols, style);
                self.rows.insert(to, row);
            }
        }
    }

    pub fn clear(&mut self, rows: impl Iterator<Item = usize>, style: Style) {
        rows.for_each(|y| self.rows[y].reset(self.cols, style));
    }
}
