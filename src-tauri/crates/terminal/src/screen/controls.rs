//! What each control sequence does, and what viewers are sent for it. One that is not named here goes nowhere.

use vte::{Params, Perform};

use super::{
    MAX_COLS, State,
    cursor::Direction,
    modes::{self, Switch},
    osc_text,
    parse::Runs,
    style::Style,
    write,
};

const MAX_TITLES: usize = 10;

impl Runs for State {
    #[inline]
    fn print_ascii(&mut self, text: &[u8]) {
        self.print_run(text);
    }

    fn between_sequences(&mut self) -> &mut bool {
        &mut self.between_sequences
    }
}

impl Perform for State {
    fn terminated(&self) -> bool {
        self.between_sequences
    }

    #[inline]
    fn print(&mut self, character: char) {
        if character != '\x7f' {
            self.print_character(character);
        }
    }

    fn execute(&mut self, byte: u8) {
        match byte {
            0x07 => {}
            0x08 => self.go_to(self.cursor.x.min(self.grid.cols - 1).saturating_sub(1), self.cursor.y),
            b'\n' | 0x0b | 0x0c => self.line_feed(),
            b'\r' => self.cursor.x = 0,
            b'\t' => return self.tab(1, Direction::Forward),
            0x0e | 0x0f => return self.cursor.shifted = byte == 0x0e,
            _ => return,
        }
        self.out.push(byte);
    }

    fn esc_dispatch(&mut self, intermediates: &[u8], _: bool, byte: u8) {
        self.between_sequences = true;
        match (intermediates, byte) {
            ([], b'D' | b'E' | b'M') => {
                if byte == b'E' {
                    self.cursor.x = 0;
                }
                if byte == b'M' {
                    self.reverse_index()
                } else {
                    self.index()
                }
                self.out.extend_from_slice(&[0x1b, byte]);
            }
            ([], b'7') => self.save_cursor(),
            ([], b'8') => self.restore_cursor(),
            ([], b'H') => self.set_tab_stop(Switch::On),
            ([], b'c') => self.full_reset(),
            ([], b'=') => self.set_mode(modes::APPLICATION_KEYPAD, Switch::On),
            ([], b'>') => self.set_mode(modes::APPLICATION_KEYPAD, Switch::Off),
            ([set @ (b'(' | b')')], _) => self.cursor.line_drawing[usize::from(*set == b')')] = byte == b'0',
            _ => {}
        }
    }

    fn csi_dispatch(&mut self, params: &Params, intermediates: &[u8], too_long: bool, action: char) {
        self.between_sequences = true;
        let mut numbers = params.iter().filter_map(|param| param.first().copied());
        match (intermediates, action) {
            _ if too_long => {}
            ([], 'm') => {
                self.cursor.pen.style.apply(params);
                if self.has_viewers {
                    self.cursor.pen.style.write(&mut self.out);
                }
            }
            ([b'?'], 'h') => numbers.for_each(|mode| self.set_mode(mode, Switch::On)),
            ([b'?'], 'l') => numbers.for_each(|mode| self.set_mode(mode, Switch::Off)),
            ([], 'h' | 'l') if numbers.any(|mode| mode == 4) => {
                self.change_modes(|modes| modes.insert = action == 'h')
            }
            _ => {
                let [first, second] = [(); 2].map(|()| numbers.next().map_or(0, usize::from));
                self.control(intermediates, action as u8, first, second);
            }
        }
    }

    fn osc_dispatch(&mut self, params: &[&[u8]], bell_terminated: bool) {
        match params {
            [b"0" | b"2", _, ..] => self.set_title(osc_text(params)),
            [b"8", ..] => {
                self.cursor.pen.set_link(&osc_text(params));
                write::osc(&mut self.out, 8, self.cursor.pen.link().unwrap_or(";"));
            }
            _ => self.answer_colours(params, if bell_terminated { "\x07" } else { "\x1b\\" }),
        }
    }

    fn hook(&mut self, _: &Params, intermediates: &[u8], _: bool, action: char) {
        self.refuse_request(intermediates, action);
    }
}

impl State {
    fn control(&mut self, intermediates: &[u8], action: u8, first: usize, second: usize) {
        let count = first.max(1);
        let (x, y) = (self.cursor.x.min(self.grid.cols - 1), self.cursor.y);
        match (intermediates, action) {
            ([], b'H' | b'f') => self.place(second.max(1) - 1, self.origin() + count - 1),
            ([], b'd') => self.place(x, self.origin() + count - 1),
            ([], b'e') => self.place(x, y + count),
            ([], b'I') => self.tab(count, Direction::Forward),
            ([], b'Z') => self.tab(count, Direction::Back),
            ([], b'g') if first == 0 => self.set_tab_stop(Switch::Off),
            ([], b'g') if first == 3 => self.tab_stops().fill(false),
            ([], b'b') => {
                let repeated = self.last_printed.into_iter().cycle().take(count.min(MAX_COLS.into()));
                repeated.for_each(|character| self.print_character(character));
            }
            ([], b'r') => self.set_region(count, second),
            ([], b's') => self.save_cursor(),
            ([], b'u') => self.restore_cursor(),
            ([], b't') if first == 22 && second != 1 && self.earlier_titles.len() < MAX_TITLES => {
                self.earlier_titles.push(self.title.clone());
            }
            ([], b't') if first == 23 && second != 1 => {
                self.earlier_titles.pop().into_iter().for_each(|title| self.set_title(title));
            }
            ([] | [b'?'], b'J') => self.erase_display(first),
            ([] | [b'?'], b'K') if first <= 2 => {
                self.erase_line(first);
                write::csi(&mut self.out, &[first], b'K');
            }
            ([b' '], b'q') if first <= 6 => self.change_modes(|modes| modes.cursor_shape = first),
            ([b'!'], b'p') => self.soft_reset(),
            ([mark @ (b'>' | b'<' | b'=')], b'u') => self.change_key_flags(*mark, first, second),
            ([b'>'], b'm') if first == 4 => self.change_modes(|modes| modes.keys.other_keys = second.min(2)),
            ([], b'S') if self.grid.top == 0 && self.grid.scrollback.is_some() => {
                // xterm.js would drop these rows, so viewers get line feeds at the region's end instead.
                write::csi(&mut self.out, &[self.grid.bottom + 1], b'H');
                for _ in 0..count.min(self.grid.bottom + 1) {
                    self.grid.feed(self.cursor.pen.style.erased());
                    self.out.extend_from_slice(b"\x1bD");
                }
                self.place(x, y);
            }
            ([], b'@'..=b'G' | b'L' | b'M' | b'P' | b'S' | b'T' | b'X' | b'`' | b'a') => {
                // More than this changes nothing more, but keeps a viewer busy.
                let count = count.min(MAX_COLS.into());
                self.repeatable(action, count);
                write::csi(&mut self.out, &[count], action);
            }
            _ => self.answer(intermediates, action, first),
        }
    }

    fn repeatable(&mut self, action: u8, count: usize) {
        if !matches!(action, b'S' | b'T') {
            self.end_pending_wrap();
        }
        let (x, y, style) = (self.cursor.x, self.cursor.y, self.cursor.pen.style.erased());
        let (cols, top, bottom) = (self.grid.cols, self.grid.top, self.grid.bottom);
        match action {
            b'A' => self.up(x, count),
            b'B' => self.down(x, count),
            b'C' | b'a' => self.go_to(x + count, y),
            b'D' => self.go_to(x.saturating_sub(count), y),
            b'E' => self.down(0, count),
            b'F' => self.up(0, count),
            b'G' | b'`' => self.go_to(count - 1, y),
            b'@' => self.grid.rows[y].insert(x, count, cols, style),
            b'P' => self.grid.rows[y].delete(x, count, cols, style),
            b'X' => self.grid.rows[y].erase(x..cols.min(x + count), style),
            b'S' => self.grid.move_row(top, bottom, count, style),
            b'T' => self.grid.move_row(bottom, top, count, Style::default()),
            b'L' | b'M' if self.grid.region().contains(&y) => {
                let (from, to) = if action == b'L' { (bottom, y) } else { (y, bottom) };
                self.grid.move_row(from, to, count, style);
                self.cursor.x = 0;
            }
            _ => {}
        }
    }

    /// 0 is from the cursor on, 1 up to it, and 2 all.
    fn erase_line(&mut self, part: usize) {
        let (x, cols) = (self.cursor.x, self.grid.cols);
        let range = match part {
            0 => x..cols,
            1 => 0..cols.min(x + 1),
            _ => 0..cols,
        };
        let row = &mut self.grid.rows[self.cursor.y];
        row.wrapped &= part == 1 || range.start > 0;
        row.erase(range, self.cursor.pen.style.erased());
    }

    /// As for a line; 3 is the scrollback.
    fn erase_display(&mut self, part: usize) {
        let (x, y, style) = (self.cursor.x, self.cursor.y, self.cursor.pen.style.erased());
        let rows = self.grid.rows.len();
        match part {
            0 => {
                self.erase_line(0);
                self.grid.clear(y + 1..rows, style);
            }
            1 if x + 1 >= self.grid.cols => {
                // Asked this in the last column, xterm.js throws or changes a row of its scrollback.
                self.out.extend_from_slice(b"\r");
                self.cursor.x = 0;
                self.erase_display(1);
                self.control(&[], b'K', 2, 0);
                return self.place(x, y);
            }
            1 => {
                self.erase_line(1);
                self.grid.rows[y].wrapped = false;
                self.grid.clear(0..y, style);
            }
            2 => self.grid.clear(0..rows, style),
            3 => self.grid.scrollback.iter_mut().for_each(|scrollback| drop(scrollback.take())),
            _ => return,
        }
        write::csi(&mut self.out, &[part], b'J');
    }

    /// Counts from 1, and 0 for `bottom` is the last row.
    fn set_region(&mut self, top: usize, bottom: usize) {
        let rows = self.grid.rows.len();
        let bottom = if bottom == 0 { rows } else { bottom.min(rows) };
        if top < bottom {
            (self.grid.top, self.grid.bottom) = (top - 1, bottom - 1);
            write::csi(&mut self.out, &[top, bottom], b'r');
            self.place(0, 0);
        }
    }

    fn set_tab_stop(&mut self, switch: Switch) {
        let x = self.cursor.x;
        self.tab_stops()[x] = switch == Switch::On;
    }

    fn set_title(&mut self, title: String) {
        write::osc(&mut self.out, 2, &title);
        self.title = title;
    }
}
