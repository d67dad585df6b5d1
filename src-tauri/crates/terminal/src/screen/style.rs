//! Colours and attributes, read from and written as SGR sequences.

use vte::{Params, ParamsIter};

/// It has no padding, so that it is copied and compared as one value.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Style {
    fg: Colour,
    bg: Colour,
    underline_colour: Colour,
    /// Zero for none, else the number after `4:`.
    underline: u16,
    /// One bit for each of [`ATTRIBUTES`].
    attributes: u16,
}

/// The kind in the top byte and the value below, so that comparing two is one instruction.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
struct Colour(u32);

const NAMED: u8 = 1;
const INDEXED: u8 = 5;
const RGB: u8 = 2;

/// The codes that turn each on and off: bold, dim, italic, blink, inverse, hidden, struck out, overlined.
const ATTRIBUTES: [(u16, u16); 8] = [(1, 22), (2, 22), (3, 23), (5, 25), (7, 27), (8, 28), (9, 29), (53, 55)];
const DIM: u16 = 1 << 1;

impl Style {
    /// What erased cells get: the background alone.
    pub fn erased(self) -> Self {
        Self { bg: self.bg, ..Self::default() }
    }

    pub fn is_dim(self) -> bool {
        self.attributes & DIM != 0
    }

    pub fn apply(&mut self, params: &Params) {
        let mut params = params.iter();
        while let Some(param) = params.next() {
            match *param {
                [0, ..] => *self = Self::default(),
                [4, kind @ 0..=5, ..] => self.underline = kind,
                [4, ..] => self.underline = 1,
                [21] => self.underline = 2,
                [24] => self.underline = 0,
                [code @ 30..=37] => self.fg = Colour::named(code - 30),
                [code @ 40..=47] => self.bg = Colour::named(code - 40),
                [code @ 90..=97] => self.fg = Colour::named(code - 82),
                [code @ 100..=107] => self.bg = Colour::named(code - 92),
                [38, ref rest @ ..] => self.fg = Colour::read(rest, &mut params).unwrap_or(self.fg),
                [48, ref rest @ ..] => self.bg = Colour::read(rest, &mut params).unwrap_or(self.bg),
                [58, ref rest @ ..] => {
                    self.underline_colour = Colour::read(rest, &mut params).unwrap_or_default()
                }
                [39] => self.fg = Colour::default(),
                [49] => self.bg = Colour::default(),
                [59] => self.underline_colour = Colour::default(),
                [code] => {
                    for (bit, (on, off)) in ATTRIBUTES.into_iter().enumerate() {
                        if code == on {
                            self.attributes |= 1 << bit;
                        } else if code == off {
                            self.attributes &= !(1 << bit);
                        }
                    }
                }
                _ => {}
            }
        }
    }

    /// Writes the sequence that sets exactly this style, whatever came before.
    pub fn write(self, out: &mut Vec<u8>) {
        if self == Self::default() {
            return out.extend_from_slice(b"\x1b[0m");
        }
        out.extend_from_slice(b"\x1b[0");
        for (bit, (on, _)) in ATTRIBUTES.into_iter().enumerate() {
            if self.attributes & (1 << bit) != 0 {
                parameter(out, on);
            }
        }
        match self.underline {
            0 => {}
            1 => out.extend_from_slice(b";4"),
            kind => out.extend_from_slice(&[b';', b'4', b':', b'0' + kind as u8]),
        }
        self.fg.write(30, out);
        self.bg.write(40, out);
        self.underline_colour.write(50, out);
        out.push(b'm');
    }
}

impl Colour {
    fn new(kind: u8, [a, b, c]: [u16; 3]) -> Self {
        Self(u32::from_be_bytes([kind, a as u8, b as u8, c as u8]))
    }

    fn named(index: u16) -> Self {
        Self::new(NAMED, [index, 0, 0])
    }

    /// Reads what follows 38, 48 or 58, whether joined by colons or by semicolons.
    fn read(joined: &[u16], following: &mut ParamsIter) -> Option<Self> {
        let mut next = || following.next()?.first().copied();
        match *joined {
            [] => match next()? {
                5 => Some(Self::new(INDEXED, [next()?, 0, 0])),
                2 => Some(Self::new(RGB, [next()?, next()?, next()?])),
                _ => None,
            },
            [5, index] => Some(Self::new(INDEXED, [index, 0, 0])),
            [2, r, g, b] | [2, _, r, g, b, ..] => Some(Self::new(RGB, [r, g, b])),
            _ => None,
        }
    }

    fn write(self, base: u16, out: &mut Vec<u8>) {
        let mut write = |numbers: &[u16]| numbers.iter().for_each(|number| parameter(out, *number));
        let [kind, value @ ..] = self.0.to_be_bytes();
        match (kind, value.map(u16::from)) {
            (NAMED, [index @ 0..8, ..]) => write(&[base + index]),
            (NAMED, [index, ..]) => write(&[base + 52 + index]),
            (INDEXED, [index, ..]) => write(&[base + 8, 5, index]),
            (RGB, [r, g, b]) => write(&[base + 8, 2, r, g, b]),
            _ => {}
        }
    }
}

fn parameter(out: &mut Vec<u8>, number: u16) {
    out.push(b';');
    super::write::number(out, number.into());
}
