//! A row kept as the bytes that draw it: about one byte a cell, and ready to be sent in a snapshot.

use vte::{Params, Parser, Perform};

use super::{
    osc_text,
    parse::{Runs, parse},
    row::{self, Cell, Kind, Pen, Row},
    write,
};

#[derive(Debug, Clone, Default)]
pub struct Packed {
    /// Starts and ends with the default pen.
    pub bytes: Box<[u8]>,
    /// How many cells it covers.
    pub cells: u16,
    pub wrapped: bool,
}

impl Packed {
    pub fn new(row: &Row, scratch: &mut Vec<u8>) -> Self {
        let used = row.cells.iter().rposition(|cell| *cell != Cell::default()).map_or(0, |last| last + 1);
        scratch.clear();
        draw(&row.cells[..used], scratch);
        Self { bytes: scratch.as_slice().into(), cells: used as u16, wrapped: row.wrapped }
    }

    pub fn unpack(&self) -> Row {
        let row = Row { cells: Vec::with_capacity(self.cells.into()), wrapped: self.wrapped };
        let mut reader = Reader { row, pen: Pen::default(), between_sequences: true };
        parse(&mut Parser::new_with_size(), &mut reader, &self.bytes);
        reader.row
    }
}

/// Writes what draws these cells on a blank row, from the cursor on.
pub fn draw(cells: &[Cell], out: &mut Vec<u8>) {
    let default = Pen::default();
    let mut pen = &default;
    let mut rest = cells;
    while let Some(cell) = rest.first() {
        if cell.kind != Kind::Tail && cell.pen != *pen {
            cell.pen.write(pen, out);
            pen = &cell.pen;
        }
        let plain = |cell: &&Cell| {
            matches!(cell.character, ' '..='~') && cell.pen.rare.is_none() && cell.pen.style == pen.style
        };
        let mut drawn = 1;
        if plain(&cell) {
            drawn = rest.iter().take_while(plain).count();
            out.extend(rest[..drawn].iter().map(|cell| cell.character as u8));
        } else if cell.is_blank() {
            drawn = rest.iter().take_while(|other| *other == cell).count();
            if *pen != default {
                write::csi(out, &[drawn], b'X');
            }
            write::csi(out, &[drawn], b'C');
        } else if cell.kind != Kind::Tail {
            write::character(out, cell.character);
            if let Some(rare) = &cell.pen.rare {
                out.extend_from_slice(rare.marks.as_bytes());
            }
        }
        rest = &rest[drawn..];
    }
    default.write(pen, out);
}

/// Reads back what [`draw`] wrote.
struct Reader {
    row: Row,
    pen: Pen,
    between_sequences: bool,
}

impl Runs for Reader {
    fn print_ascii(&mut self, text: &[u8]) {
        self.row.put_ascii(self.row.cells.len(), text, &self.pen);
    }

    fn between_sequences(&mut self) -> &mut bool {
        &mut self.between_sequences
    }
}

impl Perform for Reader {
    fn terminated(&self) -> bool {
        self.between_sequences
    }

    fn print(&mut self, character: char) {
        let x = self.row.cells.len();
        match row::width(character) {
            0 => drop(self.row.combine(x, character)),
            width => self.row.put(x, character, width, &self.pen),
        }
    }

    fn csi_dispatch(&mut self, params: &Params, _: &[u8], _: bool, action: char) {
        self.between_sequences = true;
        match (action, params.iter().next()) {
            ('m', _) => self.pen.style.apply(params),
            ('C', Some(&[count])) => {
                self.row.cells.extend(std::iter::repeat_n(Cell::blank(self.pen.style), count.into()));
            }
            _ => {}
        }
    }

    fn osc_dispatch(&mut self, params: &[&[u8]], _: bool) {
        self.pen.set_link(&osc_text(params));
    }
}
