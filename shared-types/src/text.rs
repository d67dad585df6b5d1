//! Which characters of an agent's text cannot be shown as they are, and titles made from such text.

const MAX_TITLE: usize = 80;

/// Whether the character controls a terminal, breaks the line, or changes the direction of the text around it.
pub fn disturbs(letter: char) -> bool {
    let reorders = matches!(letter, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let breaks = matches!(letter, '\u{2028}' | '\u{2029}');
    reorders || breaks || letter.is_control() && !matches!(letter, '\n' | '\t')
}

/// Whether the character [`disturbs`], is invisible, or looks like a space. Prose needs some of these, but in a
/// command they can hide what it does.
pub fn is_unseen(letter: char) -> bool {
    // Letters and marks by their category, and so printable to the standard library, but drawn as nothing.
    let blank = matches!(
        letter,
        '\u{34f}' | '\u{115f}' | '\u{1160}' | '\u{17b4}' | '\u{17b5}' | '\u{180b}'..='\u{180f}' | '\u{2800}'
            | '\u{3164}' | '\u{fe00}'..='\u{fe0f}' | '\u{ffa0}' | '\u{e0100}'..='\u{e01ef}'
    );
    // After another letter an accent is left alone, and only what is not printable is escaped.
    let unprintable = || format!("a{letter}").escape_debug().nth(1) == Some('\\');
    disturbs(letter) || blank || !letter.is_ascii() && unprintable()
}

/// The first line that says something, cut to fit a list.
pub fn title_from(text: &str) -> String {
    let line = text.lines().map(str::trim).find(|line| !line.is_empty()).unwrap_or_default();
    let mut shown = line.chars().map(|letter| if letter == '\t' || disturbs(letter) { ' ' } else { letter });
    let title: String = shown.by_ref().take(MAX_TITLE).collect();
    if shown.next().is_some() { format!("{}…", title.trim_end()) } else { title }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn prose_keeps_its_joiners_and_a_command_only_what_is_seen() {
        let kept = |text: &str, lost: fn(char) -> bool| text.replace(lost, "");
        let plain = "a \\'\"\n\te\u{301}ü漢हिंदी🙂";
        let quiet = "\u{a0}\u{ad}\u{200b}\u{200d}\u{2003}\u{3164}\u{fe0f}\u{feff}\u{e0041}";
        let all = format!("{plain}{quiet}\r\x1b\x7f\u{9b}\u{2028}\u{202e}\u{2067}");
        assert_eq!(kept(&all, disturbs), format!("{plain}{quiet}"));
        assert_eq!(kept(&all, is_unseen), plain);
    }
}
