//! Resizing and rewrapping, by xterm.js's rules, so that a viewer that resizes itself agrees with the host.

use std::collections::VecDeque;

use super::{
    grid::Grid,
    packed::Packed,
    row::{Cell, Kind, Row},
    style::Style,
};

impl Grid {
    /// Takes the cursor's row, and returns its new one.
    pub fn resize(&mut self, cols: usize, rows: usize, y: usize) -> usize {
        let mut y = self.set_height(rows, y);
        if cols != self.cols {
            y = self.rewrap(cols, y);
            self.rows.iter_mut().for_each(|row| row.cut(cols, Style::default()));
            self.cols = cols;
        }
        self.reset_region();
        y
    }

    fn set_height(&mut self, rows: usize, mut y: usize) -> usize {
        while self.rows.len() < rows {
            let at_bottom = y == self.last_row();
            match self.scrollback.as_mut().filter(|_| at_bottom).and_then(|scrollback| scrollback.pop()) {
                Some(row) => {
                    self.rows.push_front(row);
                    y += 1;
                }
                None => self.rows.push_back(Row::default()),
            }
        }
        while self.rows.len() > rows {
            if y < self.last_row() {
                self.rows.pop_back();
                continue;
            }
            if let (Some(row), Some(scrollback)) = (self.rows.pop_front(), &mut self.scrollback) {
                scrollback.pack(&row);
            }
            y -= 1;
        }
        y
    }

    fn rewrap(&mut self, cols: usize, y: usize) -> usize {
        let Some(scrollback) = &mut self.scrollback else { return y };
        let height = self.rows.len();
        let scratch = &mut Vec::new();
        let mut old = scrollback.take();
        let (above, total) = (old.len(), old.len() + height);
        old.extend(self.rows.drain(..).map(|row| Packed::new(&row, scratch)));

        let mut new = VecDeque::with_capacity(total);
        while !old.is_empty() {
            let start = total - old.len();
            let length = 1 + old.iter().skip(1).take_while(|row| row.wrapped).count();
            if length == 1 && usize::from(old[0].cells) <= cols {
                new.extend(old.pop_front());
                continue;
            }
            let mut line: Vec<Row> = old.drain(..length).map(|row| row.unpack()).collect();
            // The program redraws the line that it is editing, and counts on its rows staying where they were.
            let has_cursor = (start..start + length).contains(&(above + y));
            if !has_cursor && (length > 1 || line[0].printed() > cols) {
                line = wrap(line, self.cols, cols);
            }
            for row in &mut line {
                row.cut(cols, Style::default());
                new.push_back(Packed::new(row, scratch));
            }
        }

        let mut y = y.saturating_sub(height.saturating_sub(new.len()));
        if above == 0 {
            // With nothing scrolled off yet, added rows first push the cursor down.
            let pushed = new.len().saturating_sub(total).min(height - 1 - y);
            new.truncate(new.len() - pushed);
            y += pushed;
        }
        self.rows.extend(new.drain(new.len().saturating_sub(height)..).map(|row| row.unpack()));
        self.rows.resize(height, Row::default());
        new.into_iter().for_each(|row| scrollback.push(row));
        y
    }
}

/// Breaks one line anew.
fn wrap(line: Vec<Row>, old_cols: usize, cols: usize) -> Vec<Row> {
    let mut rows = Vec::new();
    let mut current = Row { cells: Vec::new(), wrapped: line[0].wrapped };
    let mut line = line.into_iter().peekable();
    while let Some(mut row) = line.next() {
        let printed = row.printed();
        let length = match line.peek().map(|next| next.cells.first().map(|cell| cell.kind)) {
            None => printed,
            // That last cell is only where the wide character did not fit.
            Some(Some(Kind::Wide)) if printed < old_cols => old_cols - 1,
            Some(_) => old_cols,
        };
        row.cells.resize(length, Cell::default());
        for cell in row.cells {
            if current.cells.len() + usize::from(cell.kind == Kind::Wide) >= cols {
                rows.push(std::mem::replace(&mut current, Row { cells: Vec::new(), wrapped: true }));
            }
            current.cells.push(cell);
        }
    }
    rows.push(current);
    while cols > old_cols && rows.len() > 1 && rows.last().is_some_and(|row| row.printed() == 0) {
        rows.pop();
    }
    rows
}
