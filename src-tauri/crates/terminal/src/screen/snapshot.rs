//! The state as bytes that bring a freshly reset terminal of the same size to it, and as plain text.

use super::{
    Screen,
    grid::Grid,
    modes::{self, Modes},
    packed::{self, Packed},
    row::{Cell, Kind, Pen, Row},
    write,
};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    /// Without the scrollback, for a viewer that will need another in a moment.
    ScreenOnly,
    Whole,
}

impl Screen {
    pub fn snapshot(&self, extent: Extent) -> Vec<u8> {
        let state = &self.state;
        let mut out = Vec::new();
        if let Some((normal, y)) = &state.hidden {
            draw(normal, extent, &mut out);
            write::csi(&mut out, &[y + 1], b'H');
            write::private_mode(&mut out, modes::ALTERNATE_SCREEN, modes::Switch::On);
            write::csi(&mut out, &[], b'H');
        }
        draw(&state.grid, extent, &mut out);

        let (x, y) = (state.cursor.x, state.cursor.y);
        // Only printing the last character again leaves the cursor about to wrap.
        let reprinted = match state.grid.rows[y].cells.get(state.grid.cols - 1) {
            _ if x < state.grid.cols => &[][..],
            Some(last) if !last.is_blank() => {
                &state.grid.rows[y].cells[x - 1 - usize::from(last.kind == Kind::Tail)..]
            }
            last => &[Cell { character: ' ', ..last.cloned().unwrap_or_default() }],
        };
        if !out.is_empty() || (x, y) != (0, 0) {
            write::csi(&mut out, &[y + 1, x - reprinted.len() + 1], b'H');
        }
        packed::draw(reprinted, &mut out);
        state.cursor.pen.write(&Pen::default(), &mut out);
        state.modes.write(&Modes::default(), &mut out);
        if !state.title.is_empty() {
            write::osc(&mut out, 2, &state.title);
        }
        out
    }

    /// Bytes that give the user's own terminal back after it has shown this screen: on the normal screen,
    /// with every mode as it was at first.
    pub fn undo(&mut self) -> Vec<u8> {
        let state = &mut self.state;
        state.out.clear();
        if state.hidden.is_some() {
            state.set_mode(modes::ALTERNATE_SCREEN, modes::Switch::Off);
        }
        state.change_modes(|modes| *modes = Modes::default());
        state.soft_reset();
        std::mem::take(&mut state.out)
    }

    /// The rows that are showing, one to a line.
    pub fn text(&self) -> String {
        self.state.grid.rows.iter().map(Row::text).collect::<Vec<_>>().join("\n")
    }

    /// The last so many lines that are not empty, with wrapped rows joined.
    pub fn last_lines(&self, count: usize) -> String {
        let grid = &self.state.grid;
        let earlier = grid.scrollback.iter().flat_map(|scrollback| scrollback.rows()).map(Packed::unpack);
        let mut rows = grid.rows.iter().cloned().rev().chain(earlier.rev());
        let mut lines = Vec::new();
        while lines.len() < count
            && let Some(mut row) = rows.next()
        {
            let mut parts = vec![row.text()];
            while row.wrapped
                && let Some(above) = rows.next()
            {
                parts.push(above.text());
                row = above;
            }
            let line: String = parts.into_iter().rev().collect();
            lines.extend(Some(line.trim_end().to_owned()).filter(|line| !line.is_empty()));
        }
        lines.reverse();
        lines.join("\n")
    }
}

fn draw(grid: &Grid, extent: Extent, out: &mut Vec<u8>) {
    let earlier =
        grid.scrollback.iter().filter(|_| extent == Extent::Whole).flat_map(|scrollback| scrollback.rows());
    let scratch = &mut Vec::new();
    let mut screen: Vec<_> = grid.rows.iter().map(|row| Packed::new(row, scratch)).collect();
    if earlier.clone().next().is_none() {
        while screen.pop_if(|row| row.cells == 0 && !row.wrapped).is_some() {}
    }

    let mut rows = earlier.chain(&screen).peekable();
    while let Some(row) = rows.next() {
        let continues = rows.peek().map(|next| next.wrapped);
        if continues == Some(true) {
            // A terminal joins two rows only when text runs over the edge: run two spaces over, and erase them.
            write::csi(out, &[grid.cols], b'G');
            out.extend_from_slice(b"  \r\x1b[X\x1b[A");
            write::csi(out, &[grid.cols], b'G');
            out.extend_from_slice(b"\x1b[X\r");
        }
        out.extend_from_slice(&row.bytes);
        match continues {
            Some(true) => out.extend_from_slice(b"\r\x1b[B"),
            Some(false) => out.extend_from_slice(b"\r\n"),
            None => {}
        }
    }
    if grid.region() != (0..=grid.last_row()) {
        write::csi(out, &[grid.top + 1, grid.bottom + 1], b'r');
    }
}
