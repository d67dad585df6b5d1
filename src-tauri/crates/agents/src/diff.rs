//! Hunks in the form of `FileChange::diff`, from what the agents give.

use similar::{Change, ChangeTag, TextDiff};

/// Past this many lines a replacement is shown as all removed and all added, since comparing is quadratic at
/// worst.
const MAX_COMPARED_LINES: usize = 4000;
/// How many unchanged lines are shown on each side of a change.
const CONTEXT_LINES: usize = 3;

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
    let lines: String = TextDiff::from_slices(&before, &after).iter_all_changes().map(line).collect();
    format!("@@\n{lines}")
}

/// A file that holds `old`, written anew with the lines that the hunk `written` adds. Empty if no line changes.
pub fn overwritten(old: &str, written: &str) -> String {
    let before: Vec<_> = old.lines().collect();
    let after: Vec<_> = written.lines().filter_map(|line| line.strip_prefix('+')).collect();
    if before.len() + after.len() > MAX_COMPARED_LINES {
        let added: String = after.iter().map(|line| format!("+{line}\n")).collect();
        return format!("@@ -1,{} +1,{} @@\n{}{added}", before.len(), after.len(), marked('-', old));
    }
    let diff = TextDiff::from_slices(&before, &after);
    let mut hunks = String::new();
    for group in diff.grouped_ops(CONTEXT_LINES) {
        let (Some(first), Some(last)) = (group.first(), group.last()) else { continue };
        let (old, new) = (first.old_range().start, first.new_range().start);
        let (old_lines, new_lines) = (last.old_range().end - old, last.new_range().end - new);
        hunks.push_str(&format!("@@ -{},{old_lines} +{},{new_lines} @@\n", old + 1, new + 1));
        hunks.extend(group.iter().flat_map(|op| diff.iter_changes(op)).map(line));
    }
    hunks
}

fn line(change: Change<&str>) -> String {
    let mark = match change.tag() {
        ChangeTag::Equal => ' ',
        ChangeTag::Delete => '-',
        ChangeTag::Insert => '+',
    };
    format!("{mark}{}\n", change.value())
}

fn marked(mark: char, text: &str) -> String {
    text.lines().map(|line| format!("{mark}{line}\n")).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_overwritten_file_shows_the_lines_that_go_and_their_place() {
        let old = "1\n2\n3\n4\n5\n6\n";
        assert_eq!(overwritten(old, &added("1\n2\n3\n4\n5\n+x\n")), "@@ -3,4 +3,4 @@\n 3\n 4\n 5\n-6\n++x\n");
        assert_eq!(overwritten(old, &added(old)), "");
    }
}
