//! Steps as a person reads them: files with their counts of lines, and diffs.

use std::{collections::BTreeMap, time::Duration};

use reins_types::{
    Result,
    review::{Change, FileDiff, FileStatus, LineCounts},
};
use similar::{DiffTag, TextDiff};

use super::{Step, Store, Version};
use crate::{
    Compared,
    diff::{LIMIT, TOO_LARGE},
    is_binary,
};

/// After this a comparison settles for a longer diff.
const PATIENCE: Duration = Duration::from_millis(500);
/// How many bytes are compared to count the lines of one list.
const COUNTING_BUDGET: usize = 16 << 20;

/// One step for each file that ends up changed, by path.
pub fn net(steps: &[Step]) -> Vec<Step> {
    let mut files = BTreeMap::<&str, Step>::new();
    for step in steps {
        files.entry(&step.path).or_insert_with(|| step.clone()).after.clone_from(&step.after);
    }
    files.into_values().filter(|step| step.before != step.after).collect()
}

impl Store {
    /// Each file's path, status and lines. Lines are absent where they cannot be counted.
    pub fn describe(&self, steps: &[Step]) -> Vec<Change> {
        let mut budget = COUNTING_BUDGET;
        let describe = |step: &Step| {
            let kind = match (&step.before, &step.after) {
                (None, _) => FileStatus::Added,
                (_, None) => FileStatus::Deleted,
                _ => FileStatus::Modified,
            };
            let texts = (budget > 0).then(|| texts(&self.sides(step).ok()?)).flatten();
            let lines = texts.map(|[before, after]| {
                budget = budget.saturating_sub(before.len() + after.len());
                count_lines(&before, &after)
            });
            Change {
                path: step.path.clone(),
                from: None,
                kind,
                lines,
                uncommitted: false,
                stamp: String::new(),
            }
        };
        steps.iter().map(describe).collect()
    }

    pub fn compare(&self, step: &Step) -> Result<Compared> {
        let sides = self.sides(step)?;
        if sides.iter().flatten().any(|bytes| bytes.len() as u64 > LIMIT) {
            return Ok(Compared::no_lines(TOO_LARGE));
        }
        let Some([before, after]) = texts(&sides) else { return Ok(Compared::Binary(sides)) };
        let (before, after) = (lines(&before), lines(&after));
        let diff =
            TextDiff::configure().timeout(PATIENCE).newline_terminated(true).diff_slices(&before, &after);
        Ok(match diff.unified_diff().context_radius(LIMIT as usize).to_string() {
            hunks if hunks.is_empty() => Compared::no_lines(FileDiff::NoLines),
            hunks => Compared::lines(hunks.as_bytes()),
        })
    }

    fn sides(&self, step: &Step) -> Result<[Option<Vec<u8>>; 2]> {
        let read = |side: &Option<Version>| side.as_ref().map(|version| self.read(version)).transpose();
        Ok([read(&step.before)?, read(&step.after)?])
    }
}

/// `None` if either side is binary.
fn texts(sides: &[Option<Vec<u8>>; 2]) -> Option<[String; 2]> {
    let sides = sides.each_ref().map(|side| side.as_deref().unwrap_or_default());
    let is_text = !sides.into_iter().any(is_binary);
    is_text.then(|| sides.map(|bytes| String::from_utf8_lossy(bytes).into_owned()))
}

/// Only a line feed ends a line, as for git.
fn lines(text: &str) -> Vec<&str> {
    text.split_inclusive('\n').collect()
}

fn count_lines(before: &str, after: &str) -> LineCounts {
    let (before, after) = (lines(before), lines(after));
    let diff = TextDiff::configure().timeout(PATIENCE).diff_slices(&before, &after);
    let changed = || diff.ops().iter().filter(|op| op.tag() != DiffTag::Equal);
    LineCounts {
        added: changed().map(|op| op.new_range().len() as u32).sum(),
        removed: changed().map(|op| op.old_range().len() as u32).sum(),
    }
}
