//! Writes the pieces of escape sequences. A flood has millions of them, which `write!` is too slow for.

use super::modes::Switch;

pub fn number(out: &mut Vec<u8>, value: usize) {
    let digit = |place: usize| b'0' + (value / place % 10) as u8;
    match value {
        ..10 => out.push(digit(1)),
        10..100 => out.extend_from_slice(&[digit(10), digit(1)]),
        _ => {
            number(out, value / 100);
            out.extend_from_slice(&[digit(10), digit(1)]);
        }
    }
}

#[inline]
pub fn character(out: &mut Vec<u8>, character: char) {
    // Copying all four bytes and then truncating avoids a call to `memcpy`.
    let mut bytes = [0; 4];
    let end = out.len() + character.encode_utf8(&mut bytes).len();
    out.extend_from_slice(&bytes);
    out.truncate(end);
}

pub fn csi(out: &mut Vec<u8>, params: &[usize], action: u8) {
    out.extend_from_slice(b"\x1b[");
    for (index, param) in params.iter().enumerate() {
        if index > 0 {
            out.push(b';');
        }
        number(out, *param);
    }
    out.push(action);
}

pub fn private_mode(out: &mut Vec<u8>, mode: u16, switch: Switch) {
    out.extend_from_slice(b"\x1b[?");
    number(out, mode.into());
    out.push(if switch == Switch::On { b'h' } else { b'l' });
}

pub fn osc(out: &mut Vec<u8>, code: usize, text: &str) {
    out.extend_from_slice(b"\x1b]");
    number(out, code);
    out.push(b';');
    out.extend_from_slice(text.as_bytes());
    out.extend_from_slice(b"\x1b\\");
}
