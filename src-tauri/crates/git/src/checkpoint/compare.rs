//! Steps as a person reads them: files with their counts of lines, and diffs.

use std::{collections::BTreeMap, time::Duration};

use reins_types::{
    Result,
    review::{Change, FileDiff, FileStatus, LineCounts},
};
use similar::{DiffTag, TextDiff};

use super::{Step, Store, Version};
use crate::{changes::BINARY_PROBE, diff::LIMIT_MB};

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

pub(super) fn is_binary(bytes: &[u8]) -> bool {
    bytes.iter().take(BINARY_PROBE).any(|byte| *byte == 0)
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
            let texts = (budget > 0).then(|| self.texts(step).ok().flatten()).flatten();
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

    pub fn diff(&self, step: &Step) -> Result<FileDiff> {
        let Some([before, after]) = self.texts(step)? else { return Ok(FileDiff::Binary) };
        if before.len() + after.len() > (LIMIT_MB as usize) << 20 {
            return Ok(FileDiff::TooLarge { limit_mb: LIMIT_MB });
        }
        let diff = TextDiff::configure().timeout(PATIENCE).diff_lines(before.as_str(), after.as_str());
        let hunks = diff.unified_diff().to_string();
        Ok(if hunks.is_empty() { FileDiff::NoLines } else { FileDiff::Text { hunks } })
    }

    /// `None` if either side is binary.
    fn texts(&self, step: &Step) -> Result<Option<[String; 2]>> {
        let read = |side: &Option<Version>| side.as_ref().map_or(Ok(Vec::new()), |it| self.read(it));
        let sides = [read(&step.before)?, read(&step.after)?];
        let is_text = !sides.iter().any(|bytes| is_binary(bytes));
        Ok(is_text.then(|| sides.map(|bytes| String::from_utf8_lossy(&bytes).into_owned())))
    }
}

fn count_lines(before: &str, after: &str) -> LineCounts {
    let diff = TextDiff::configure().timeout(PATIENCE).diff_lines(before, after);
    let changed = || diff.ops().iter().filter(|op| op.tag() != DiffTag::Equal);
    LineCounts {
        added: changed().map(|op| op.new_range().len() as u32).sum(),
        removed: changed().map(|op| op.old_range().len() as u32).sum(),
    }
}
