//! Hunks in the form of `FileChange::diff`, from what the agents give.

use similar::{Change, ChangeTag, TextDiff};

/// Past this many lines a replacement is shown as all removed and all added, since comparing is quadratic at
/// worst.
const MAX_COMPARED_LINES: usize = 4000;
/// How many unchanged lines are shown on each side of a change.
const CONTEXT_LINES: usize = 3;
/// Longer lines around a change, as in a minified file, would bury it.
const MAX_CONTEXT_BYTES: usize = 4096;

pub fn added(text: &str) -> String {
    format!("@@ -0,0 +1,{} @@\n{}", text.lines().count(), marked('+', text))
}

pub fn removed(text: &str) -> String {
    format!("@@ -1,{} +0,0 @@\n{}", text.lines().count(), marked('-', text))
}

/// One piece of a file, at an unknown place, replaced by another.
pub fn replaced(old: &str, new: &str) -> String {
    let (mut before, mut after): (Vec<_>, Vec<_>) = (old.lines().collect(), new.lines().collect());
    // A last line break that only one of them has joins or splits two lines of the file.
    match (old.ends_with('\n'), new.ends_with('\n')) {
        (true, false) if !new.is_empty() => before.push(""),
        (false, true) if !old.is_empty() => after.push(""),
        _ => {}
    }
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
    hunks(&before, &after, 0)
}

/// A hunk at an unknown place, with its line numbers and the lines around it. `None` unless what it replaces is in the
/// file exactly once.
pub fn placed(file: &str, hunk: &str) -> Option<String> {
    let lines = Vec::from_iter(hunk.strip_prefix("@@\n")?.lines());
    let side = |mark| Vec::from_iter(lines.iter().filter_map(|line| line.strip_prefix([' ', mark])));
    let (old, new) = (side('-').join("\n"), side('+').join("\n"));
    let is_one_hunk = lines.iter().all(|line| line.starts_with([' ', '-', '+']));
    // Where nothing takes its place, the hunk does not say whether the line break goes too.
    if !is_one_hunk || old.is_empty() || new.is_empty() || lines.len() > MAX_COMPARED_LINES {
        return None;
    }
    let file = file.replace("\r\n", "\n");
    let start = file.find(&old).filter(|start| file.rfind(&old) == Some(*start))?;
    let (head, tail) = (&file[..start], &file[start + old.len()..]);
    let head = &head[head.rmatch_indices('\n').nth(CONTEXT_LINES).map_or(0, |(at, _)| at + 1)..];
    let tail = &tail[..tail.match_indices('\n').nth(CONTEXT_LINES).map_or(tail.len(), |(at, _)| at + 1)];
    if head.len() + tail.len() > MAX_CONTEXT_BYTES {
        return None;
    }
    let skipped = file[..start - head.len()].matches('\n').count();
    let [before, after] = [old, new].map(|text| [head, &text, tail].concat());
    Some(hunks(&Vec::from_iter(before.lines()), &Vec::from_iter(after.lines()), skipped))
        .filter(|hunks| !hunks.is_empty())
}

/// `skipped` lines of the file come before these.
fn hunks(before: &[&str], after: &[&str], skipped: usize) -> String {
    let diff = TextDiff::from_slices(before, after);
    let mut hunks = String::new();
    for group in diff.grouped_ops(CONTEXT_LINES) {
        let (Some(first), Some(last)) = (group.first(), group.last()) else { continue };
        let (old, new) = (first.old_range().start, first.new_range().start);
        let (old_lines, new_lines) = (last.old_range().end - old, last.new_range().end - new);
        hunks.push_str(&format!(
            "@@ -{},{old_lines} +{},{new_lines} @@\n",
            skipped + old + 1,
            skipped + new + 1
        ));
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
    fn a_replacement_is_shown_at_its_one_place_in_the_file() {
        let file = "1\n2\n3\n4\nlet a = 5;\n6\n7\n8\n9\n";
        let shown = |old, new| placed(file, &replaced(old, new));
        let changed = "@@ -2,7 +2,7 @@\n 2\n 3\n 4\n-let a = 5;\n+let b = 5;\n 6\n 7\n 8\n";
        assert_eq!(shown("a =", "b =").unwrap(), changed);
        assert_eq!(placed(&file.replace('\n', "\r\n"), &replaced("a =", "b =")).unwrap(), changed);
        assert!(shown("4\n", "// ").unwrap().contains("\n-4\n-let a = 5;\n+// let a = 5;\n"));
        for (old, new) in [("absent", "x"), (" ", "_"), ("4\n", ""), ("", "x")] {
            assert_eq!(shown(old, new), None, "{old:?}");
        }
    }

    #[test]
    fn an_overwritten_file_shows_the_lines_that_go_and_their_place() {
        let old = "1\n2\n3\n4\n5\n6\n";
        assert_eq!(overwritten(old, &added("1\n2\n3\n4\n5\n+x\n")), "@@ -3,4 +3,4 @@\n 3\n 4\n 5\n-6\n++x\n");
        assert_eq!(overwritten(old, &added(old)), "");
    }
}
