//! Writes the pieces of escape sequences. A flood has millions of them, which `write!` is too slow for.

pub fn number(out: &mut Vec<u8>, value: usize) {
    if value >= 10 {
        number(out, value / 10);
    }
    out.push(b'0' + (value % 10) as u8);
}

#[inline]
pub fn character(out: &mut Vec<u8>, character: char) {
    if character.is_ascii() {
        out.push(character as u8);
    } else {
        out.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes());
    }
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

pub fn private_mode(out: &mut Vec<u8>, mode: u16, on: bool) {
    out.extend_from_slice(b"\x1b[?");
    number(out, mode.into());
    out.push(if on { b'h' } else { b'l' });
}

pub fn osc(out: &mut Vec<u8>, code: usize, text: &str) {
    out.extend_from_slice(b"\x1b]");
    number(out, code);
    out.push(b';');
    out.extend_from_slice(text.as_bytes());
    out.extend_from_slice(b"\x1b\\");
}
