//! The modes that a program sets, and the switch between the two screens.

use std::collections::BTreeSet;

use super::{State, cursor::Cursor, grid::Grid, keyboard::Keys, write};

pub const APPLICATION_CURSOR: u16 = 1;
pub const ORIGIN: u16 = 6;
pub const AUTOWRAP: u16 = 7;
pub const CURSOR_BLINKS: u16 = 12;
pub const CURSOR_VISIBLE: u16 = 25;
pub const APPLICATION_KEYPAD: u16 = 66;
pub const FOCUS_EVENTS: u16 = 1004;
pub const WHEEL_AS_ARROWS: u16 = 1007;
pub const SAVED_CURSOR: u16 = 1048;
pub const ALTERNATE_SCREEN: u16 = 1049;
pub const BRACKETED_PASTE: u16 = 2004;
pub const SYNCHRONIZED: u16 = 2026;

const ALTERNATE_SCREENS: [u16; 3] = [47, 1047, ALTERNATE_SCREEN];
const ON_AT_FIRST: [u16; 2] = [AUTOWRAP, CURSOR_VISIBLE];
/// The modes that viewers act on. At most one of each group is on.
const GROUPS: [&[u16]; 11] = [
    &[APPLICATION_CURSOR],
    &[AUTOWRAP],
    &[CURSOR_BLINKS],
    &[CURSOR_VISIBLE],
    &[APPLICATION_KEYPAD],
    &[FOCUS_EVENTS],
    &[WHEEL_AS_ARROWS],
    &[BRACKETED_PASTE],
    &[SYNCHRONIZED],
    // Which mouse events are reported, and how they are written.
    &[9, 1000, 1002, 1003],
    &[1006, 1016],
];

/// What a sequence does to a mode or a tab stop.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Switch {
    On,
    Off,
}

#[derive(Debug, Clone)]
pub struct Modes {
    on: BTreeSet<u16>,
    pub insert: bool,
    pub origin: bool,
    pub cursor_shape: usize,
    pub keys: Keys,
}

impl Default for Modes {
    fn default() -> Self {
        Self { on: ON_AT_FIRST.into(), insert: false, origin: false, cursor_shape: 0, keys: Keys::default() }
    }
}

impl Modes {
    pub fn is_on(&self, mode: u16) -> bool {
        self.on.contains(&mode)
    }

    /// Writes what takes a viewer from one set of modes to this one.
    pub fn write(&self, from: &Modes, out: &mut Vec<u8>) {
        from.on.difference(&self.on).for_each(|mode| write_mode(out, *mode, Switch::Off));
        // Left on in a snapshot, it would hold back the very picture that was just drawn.
        self.on
            .difference(&from.on)
            .filter(|mode| **mode != SYNCHRONIZED)
            .for_each(|mode| write_mode(out, *mode, Switch::On));
        if self.insert != from.insert {
            write::csi(out, &[4], if self.insert { b'h' } else { b'l' });
        }
        if self.cursor_shape != from.cursor_shape {
            write::csi(out, &[self.cursor_shape], b' ');
            out.push(b'q');
        }
        self.keys.write(&from.keys, out);
    }
}

fn write_mode(out: &mut Vec<u8>, mode: u16, switch: Switch) {
    match mode {
        // More terminals know this older spelling.
        APPLICATION_KEYPAD => out.extend_from_slice(if switch == Switch::On { b"\x1b=" } else { b"\x1b>" }),
        _ => write::private_mode(out, mode, switch),
    }
}

fn group_of(mode: u16) -> Option<&'static [u16]> {
    GROUPS.into_iter().find(|group| group.contains(&mode))
}

impl State {
    pub(super) fn set_mode(&mut self, mode: u16, switch: Switch) {
        let on = switch == Switch::On;
        if let Some(group) = group_of(mode) {
            self.modes.on.retain(|other| !group.contains(other));
            self.modes.on.extend(on.then_some(mode));
            return write_mode(&mut self.out, mode, switch);
        }
        if mode == ORIGIN {
            self.modes.origin = on;
            self.place(0, 0);
        }
        let with_cursor = mode == SAVED_CURSOR || mode == ALTERNATE_SCREEN;
        if with_cursor && on {
            self.save_cursor();
        }
        if ALTERNATE_SCREENS.contains(&mode) && on != self.hidden.is_some() {
            self.switch_screen();
        }
        if with_cursor && !on {
            self.restore_cursor();
        }
    }

    /// Absent for a mode that we do not have.
    pub(super) fn mode(&self, mode: u16) -> Option<bool> {
        match mode {
            ORIGIN => Some(self.modes.origin),
            _ if ALTERNATE_SCREENS.contains(&mode) => Some(self.hidden.is_some()),
            _ => group_of(mode).map(|_| self.modes.is_on(mode)),
        }
    }

    pub(super) fn change_modes(&mut self, change: impl FnOnce(&mut Modes)) {
        let before = self.modes.clone();
        change(&mut self.modes);
        self.modes.write(&before, &mut self.out);
    }

    fn switch_screen(&mut self) {
        let switch = if self.hidden.is_none() { Switch::On } else { Switch::Off };
        let (left, next) = (self.modes.keys.pushed.clone(), std::mem::take(&mut self.hidden_key_flags));
        self.change_modes(|modes| modes.keys.pushed.clear());
        write::private_mode(&mut self.out, ALTERNATE_SCREEN, switch);
        self.change_modes(|modes| modes.keys.pushed = next);
        if switch == Switch::On {
            self.hidden_key_flags = left;
        }
        if let Some((normal, _)) = self.hidden.take() {
            self.grid = normal;
            self.cursor.pen.style.write(&mut self.out);
        } else {
            let rows = self.grid.rows.len();
            let mut alternate = Grid::new(self.grid.cols, rows, None);
            alternate.clear(0..rows, self.cursor.pen.style.erased());
            self.hidden = Some((std::mem::replace(&mut self.grid, alternate), self.cursor.y));
        }
        self.place(self.cursor.x, self.cursor.y);
    }

    /// Leaves the text, the cursor's place, the keys and the mouse as they are.
    pub(super) fn soft_reset(&mut self) {
        self.change_modes(|modes| {
            let mouse =
                modes.on.iter().copied().filter(|mode| group_of(*mode).is_some_and(|group| group.len() > 1));
            *modes = Modes {
                on: mouse.chain(ON_AT_FIRST).collect(),
                keys: modes.keys.clone(),
                ..Modes::default()
            };
        });
        let Cursor { x, y, pen, .. } = std::mem::take(&mut self.cursor);
        self.cursor.pen.write(&pen, &mut self.out);
        self.save_cursor();
        self.grid.reset_region();
        write::csi(&mut self.out, &[], b'r');
        self.place(x, y);
    }

    pub(super) fn full_reset(&mut self) {
        // xterm.js would keep its cursor hidden.
        self.soft_reset();
        self.change_modes(|modes| modes.keys = Keys::default());
        let fresh = State::new(self.grid.cols, self.grid.rows.len());
        let State { out, answers, title, colours, .. } = std::mem::replace(self, fresh);
        (self.out, self.answers, self.title, self.colours) = (out, answers, title, colours);
        self.out.extend_from_slice(b"\x1bc");
    }
}
