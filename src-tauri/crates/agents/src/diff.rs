//! Hunks in the form of `FileChange::diff`, from what the agents give.

use similar::{ChangeTag, TextDiff};

/// Past this many lines a replacement is shown as all removed and all added, since comparing is quadratic at
/// worst.
const MAX_COMPARED_LINES: usize = 4000;

pub fn added(text: &str) -> String {
    format!("@@ -0,0 +1,{} @@\n{}", text.lines().count(), marked('+', text))
}

pub fn removed(text: &str) -> String {
    format!("@@ -1,{} +0,0 @@\n{}", text.lines().count(), marked('-', text))
}

/// One piece of a file, at an unknown place, replaced by another.
pub fn replaced(old: &str, new: &str) -> String {
    let (before, after): (Vec<_>, Vec<_>) = (old.lines().collect(), new.lines().collect());
    if before.len() + after.len() > MAX_COMPARED_LINES {
        return format!("@@\n{}{}", marked('-', old), marked('+', new));
    }
    let mut hunk = String::from("@@\n");
    for change in TextDiff::from_slices(&before, &after).iter_all_changes() {
        hunk.push(match change.tag() {
            ChangeTag::Equal => ' ',
            ChangeTag::Delete => '-',
            ChangeTag::Insert => '+',
        });
        hunk.push_str(change.value());
        hunk.push('\n');
    }
    hunk
}

fn marked(mark: char, text: &str) -> String {
    text.lines().map(|line| format!("{mark}{line}\n")).collect()
}
