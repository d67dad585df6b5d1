//! How the screen compares with xterm.js is tested end to end. These are the promises beside that.
#![cfg(test)]

use reins_terminal::{Extent, Screen};
use reins_types::terminal::TerminalSize;

const SIZE: TerminalSize = TerminalSize { cols: 20, rows: 5 };

fn fed(output: &str) -> (String, String) {
    let mut screen = Screen::new(SIZE);
    let fed = screen.feed(output.as_bytes());
    (String::from_utf8(fed.for_viewers.into()).unwrap(), String::from_utf8(fed.for_program.into()).unwrap())
}

#[test]
fn queries_are_answered_and_kept_from_viewers() {
    for (query, answer) in [
        ("\x1b[6n", "\x1b[1;3R"),
        ("\x1b[c", "\x1b[?1;2c"),
        ("\x1b[18t", "\x1b[8;5;20t"),
        ("\x1b[?2004$p", "\x1b[?2004;2$y"),
        ("\x1b[?9999$p", "\x1b[?9999;0$y"),
        ("\x1b]4;196;?\x07", "\x1b]4;196;rgb:ffff/0000/0000\x07"),
        ("\x1bP+q544e\x1b\\", "\x1bP0+r\x1b\\"),
    ] {
        assert_eq!(fed(&format!("ab{query}c")), ("abc".into(), answer.into()));
    }
}

#[test]
fn the_clipboard_the_title_and_the_window_are_out_of_a_programs_reach() {
    for request in [
        "\x1b]52;c;aGk=\x07",
        "\x1b]52;c;?\x1b\\",
        "\x1b[21t",
        "\x1b[8;1;1t",
        "\x1b_Gi=1\x1b\\",
        "\x05",
        "\u{9b}",
    ] {
        assert_eq!(fed(&format!("a{request}b")), ("ab".into(), String::new()));
    }
    assert_eq!(fed("\x1b]2;a\u{9c}\u{9b}6n\x07").0, "\x1b]2;a6n\x1b\\");
}

#[test]
fn a_link_survives_in_the_scrollback_and_a_resize() {
    let link = "\x1b]8;;https://example.com/a;b\x1b\\here\x1b]8;;\x1b\\";
    let mut screen = Screen::new(SIZE);
    screen.feed(format!("{link} and then enough to wrap{}", "\r\n".repeat(9)).as_bytes());
    screen.resize(TerminalSize { cols: 40, ..SIZE });
    assert!(screen.snapshot(Extent::Whole).starts_with(link.as_bytes()));
}

#[test]
fn ten_thousand_rows_are_kept_at_about_a_byte_a_cell() {
    let mut screen = Screen::new(TerminalSize { cols: 150, rows: 50 });
    for line in 0..10_100 {
        screen.feed(format!("\r\n{line:x<150}").as_bytes());
    }
    let snapshot = screen.snapshot(Extent::Whole);
    assert!(snapshot.starts_with(b"50x"));
    assert!(snapshot.len() < 10_050 * 153);
}

#[test]
fn last_lines_are_plain_and_whole() {
    let mut screen = Screen::new(SIZE);
    screen
        .feed(b"first\r\n\x1b[31merror:\x1b[0m a message that is wider than the screen\r\n\r\nlast\r\n\r\n");
    assert_eq!(screen.last_lines(2), "error: a message that is wider than the screen\nlast");
}

/// Random pieces of sequences, with resizes between. The snapshot must also survive being drawn and taken again.
#[test]
fn no_output_breaks_the_screen_and_it_does_not_matter_where_reads_end() {
    let pieces: Vec<&[u8]> = "\x1b[ \x1b[ \x1b[ \x1b[? \x1b] \x1b \x1bP \x1b\\ \x1b(0 \x07 \r \n \t \x08 ; : 0 1 2 3 4 6 7 8 38 \
        1049 65535 @ A B C D E G H I J K L M P S T X Z b c d g h l m n r s u !p é a 漢 🙂 \u{301} \x1b[4h \x1b[?7l"
        .split(' ')
        .map(str::as_bytes)
        .chain([&b"\xff"[..], b"\xe6\xbc"])
        .collect();
    let mut seed = 1_u64;
    let mut below = |limit: usize| {
        seed = seed.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (seed >> 33) as usize % limit
    };
    for _ in 0..300 {
        let [mut whole, mut split, mut unseen] = [SIZE; 3].map(Screen::new);
        for _ in 0..10 {
            let output: Vec<u8> = (0..100).flat_map(|_| pieces[below(pieces.len())]).copied().collect();
            let in_pieces: Vec<u8> =
                output.chunks(1 + below(5)).flat_map(|read| split.feed(read).for_viewers.to_vec()).collect();
            assert_eq!(whole.feed(&output).for_viewers, in_pieces, "{}", output.escape_ascii());
            assert_eq!(whole.snapshot(Extent::Whole), split.snapshot(Extent::Whole));
            unseen.feed_unseen(&output);
            assert_eq!(whole.snapshot(Extent::Whole), unseen.snapshot(Extent::Whole));

            let mut late = Screen::new(whole.size());
            late.feed(&whole.snapshot(Extent::Whole));
            assert_eq!(late.last_lines(usize::MAX), whole.last_lines(usize::MAX));

            let size = TerminalSize { cols: below(12) as u16, rows: below(8) as u16 };
            unseen.resize(size);
            assert_eq!(whole.resize(size), split.resize(size));
        }
    }
}

#[test]
fn rows_that_are_scrolled_off_the_top_are_kept_by_the_screen_and_its_viewers() {
    let [mut screen, mut viewer] = [TerminalSize { rows: 6, ..SIZE }; 2].map(Screen::new);
    viewer.feed(screen.feed(b"L1\r\nL2\r\nL3\r\nL4\r\nL5\r\nbox\x1b[1;5r\x1b[2S\x1b[r").for_viewers);
    for screen in [screen, viewer] {
        assert_eq!(screen.text(), "L3\nL4\nL5\n\n\nbox");
        assert_eq!(screen.last_lines(9), "L1\nL2\nL3\nL4\nL5\nbox");
    }
}

#[test]
fn each_screen_has_its_own_key_flags_and_viewers_are_left_with_none() {
    let (_, answers) =
        fed("\x1b[>7u\x1b[?u\x1b[?1049h\x1b[?u\x1b[=1u\x1b[?u\x1b[?1049l\x1b[?u\x1b[<u\x1b[?u");
    assert_eq!(answers, "\x1b[?5u\x1b[?0u\x1b[?1u\x1b[?5u\x1b[?0u");
    let [mut screen, mut viewer] = [SIZE; 2].map(Screen::new);
    screen.feed(b"\x1b[>1u\x1b[?1049h\x1b[>5u\x1b[>4;2m");
    viewer.feed(&screen.snapshot(Extent::Whole));
    assert!(viewer.takes_extended_keys());
    assert_eq!([b"\x1bb", b"\x1b["].map(|keys| screen.spell(keys.into())), [&b"\x1b[98;3u"[..], b"\x1b["]);
    viewer.feed(&screen.undo());
    assert_eq!(screen.spell(b"\x1bb".into()), b"\x1bb");
    assert!(!viewer.takes_extended_keys());
}
