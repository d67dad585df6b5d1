//! Counts a transcript's changes and remembers which items the latest touched, so that a viewer who was away is
//! sent only those.

use std::collections::{BTreeMap, HashMap};

/// A viewer who missed changes to more items than this starts from a snapshot.
const REMEMBERED: usize = 500;

pub struct Revisions {
    latest: u64,
    /// All changes after this one are known.
    oldest: u64,
    last_change: HashMap<u32, u64>,
    positions: BTreeMap<u64, u32>,
}

impl Revisions {
    /// The count starts at random, so that one from an earlier host means nothing. It fits a JavaScript number.
    pub fn new() -> Self {
        let start = uuid::Uuid::new_v4().as_u64_pair().1 & ((1 << 52) - 1);
        Self { latest: start, oldest: start, last_change: HashMap::new(), positions: BTreeMap::new() }
    }

    pub fn latest(&self) -> u64 {
        self.latest
    }

    pub fn record(&mut self, position: u32) {
        self.latest += 1;
        if let Some(before) = self.last_change.insert(position, self.latest) {
            self.positions.remove(&before);
        }
        self.positions.insert(self.latest, position);
        if self.positions.len() > REMEMBERED
            && let Some((revision, position)) = self.positions.pop_first()
        {
            self.last_change.remove(&position);
            self.oldest = revision;
        }
    }

    /// In the order of the transcript. `None` if that is not known.
    pub fn changed_since(&self, revision: u64) -> Option<Vec<u32>> {
        (self.oldest..=self.latest).contains(&revision).then(|| {
            let mut changed =
                Vec::from_iter(self.positions.range(revision + 1..).map(|(_, position)| *position));
            changed.sort_unstable();
            changed
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_viewer_is_told_of_exactly_the_items_that_changed_or_starts_over() {
        let (mut revisions, mut random) = (Revisions::new(), fastrand::Rng::with_seed(3));
        let start = revisions.latest();
        let changes = Vec::from_iter((0..3000).map(|count| random.u32(0..=count / 2)));
        changes.iter().for_each(|position| revisions.record(*position));
        for seen in 0..=changes.len() {
            let missed =
                Vec::from_iter(std::collections::BTreeSet::from_iter(changes[seen..].iter().copied()));
            let expected = (missed.len() <= REMEMBERED).then_some(missed);
            assert_eq!(revisions.changed_since(start + seen as u64), expected, "after {seen}");
        }
        assert_eq!(revisions.changed_since(revisions.latest() + 1), None);
    }
}
