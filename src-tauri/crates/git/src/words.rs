//! The words that differ between a removed line and the added line that takes its place.

use std::ops::Range;

use similar::{DiffTag, TextDiff};

/// Longer lines are generated, and comparing them takes time that grows with the square.
const MAX_WORDS: usize = 300;
const MAX_PAIRS: usize = 1000;

/// For unified hunks: each range's line, and its start and end in UTF-16 units after the sign. In a run of changed
/// lines, the first removed one is paired with the first added one, and so on, as they are side by side.
pub(crate) fn changed_words(hunks: &str) -> Vec<(u32, u32, u32)> {
    let (mut removed, mut pairs) = (std::collections::VecDeque::new(), Vec::new());
    for (index, line) in (0..).zip(hunks.split('\n')) {
        match line.split_at_checked(1) {
            Some(("-", text)) => removed.push_back((index, text)),
            Some(("+", text)) => pairs.extend(removed.pop_front().map(|old| [old, (index, text)])),
            Some(("\\", _)) => {}
            _ => removed.clear(),
        }
    }
    let ranges = |pair: &[(u32, &str); 2]| {
        let sides = pair.map(|(index, _)| index).into_iter().zip(differing(pair[0].1, pair[1].1));
        sides.flat_map(|(index, ranges)| ranges.into_iter().map(move |range| (index, range.start, range.end)))
    };
    pairs.iter().take(MAX_PAIRS).flat_map(ranges).collect()
}

/// Nothing where the lines have too little in common for marks to help.
fn differing(old: &str, new: &str) -> [Vec<Range<u32>>; 2] {
    let sides = [words(old), words(new)];
    if sides.iter().any(|words| words.len() > MAX_WORDS) {
        return Default::default();
    }
    let length = |words: &[&str]| words.iter().map(|word| word.encode_utf16().count() as u32).sum::<u32>();
    let ink = |words: &[&str]| words.iter().map(|word| word.trim().len()).sum::<usize>();
    let (mut ranges, mut shared) = ([Vec::<Range<u32>>::new(), Vec::new()], 0);
    let diff = TextDiff::from_slices(&sides[0], &sides[1]);
    let steps = diff.ops();
    for (at, step) in steps.iter().enumerate() {
        if step.tag() == DiffTag::Equal {
            let ink = ink(&sides[0][step.old_range()]);
            shared += ink;
            // The space between two changed words is marked with them.
            if ink > 0 || at == 0 || at == steps.len() - 1 {
                continue;
            }
        }
        for ((words, ranges), span) in sides.iter().zip(&mut ranges).zip([step.old_range(), step.new_range()])
        {
            let (start, end) = (length(&words[..span.start]), length(&words[..span.end]));
            match ranges.last_mut() {
                Some(last) if last.end == start => last.end = end,
                _ if start < end => ranges.push(start..end),
                _ => {}
            }
        }
    }
    if shared * 3 < ink(&sides[0]).max(ink(&sides[1])) { Default::default() } else { ranges }
}

/// Runs of letters and digits, runs of white space, and each other character by itself.
fn words(line: &str) -> Vec<&str> {
    let in_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    let (mut words, mut rest) = (Vec::new(), line);
    while let Some(first) = rest.chars().next().filter(|_| words.len() <= MAX_WORDS) {
        let end = match first {
            _ if in_word(first) => rest.find(|letter| !in_word(letter)),
            _ if first.is_whitespace() => rest.find(|letter: char| !letter.is_whitespace()),
            _ => Some(first.len_utf8()),
        };
        let word;
        (word, rest) = rest.split_at(end.unwrap_or(rest.len()));
        words.push(word);
    }
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    fn marked(hunks: &str) -> Vec<(u32, String)> {
        let lines: Vec<Vec<u16>> = hunks.lines().map(|line| line.encode_utf16().skip(1).collect()).collect();
        let text = |(line, start, end): (u32, u32, u32)| {
            (line, String::from_utf16(&lines[line as usize][start as usize..end as usize]).unwrap())
        };
        changed_words(hunks).into_iter().map(text).collect()
    }

    #[test]
    fn only_the_words_that_differ_are_marked() {
        let hunks = "@@ -1,3 +1,3 @@\n-let a = \"🦀\" + old;\n-// keep this very note\n\
                     +let a = \"🦀\" + größer;\n+// keep this one remark\n same\n+let a = 1;\n";
        let expected = [(1, "old"), (3, "größer"), (2, "very note"), (4, "one remark")];
        assert_eq!(marked(hunks), expected.map(|(line, text)| (line, text.to_owned())));
    }

    #[test]
    fn lines_with_little_in_common_have_no_marks() {
        assert_eq!(marked("@@ -1 +1 @@\n-return total(items);\n+throw new Error(\"empty cart\");\n"), []);
    }
}
