//! Completing `@` from a list of a folder's paths, which is kept while somebody types. No key waits for the list to
//! be made again, unless that is over in a moment.

use std::{
    cmp::Reverse,
    collections::HashMap,
    sync::Arc,
    time::{Duration, Instant},
};

use nucleo_matcher::{
    Config, Matcher, Utf32Str,
    pattern::{AtomKind, CaseMatching, Normalization, Pattern},
};
use parking_lot::Mutex;
use reins_git::off_thread;
use reins_types::Result;
use tokio::sync::watch;

/// Completion looks no further, so that a home folder opened as a project stays quick.
const MAX_FILES: usize = 200_000;
const MAX_MATCHES: usize = 30;
const KEPT_FOR: Duration = Duration::from_secs(120);
const MOMENT: Duration = Duration::from_millis(10);
/// A list is made again once it is so many times older than it took to make.
const FRESH_FOR: u32 = 10;

#[derive(Clone, Default)]
pub struct FileIndex(Arc<Mutex<HashMap<String, Folder>>>);

struct Folder {
    listing: watch::Sender<Option<Arc<Listing>>>,
    walking: bool,
    used: Instant,
}

struct Listing {
    /// Shortest first. Each ends in a NUL, and a folder's in a slash before that.
    paths: String,
    made: Instant,
    took: Duration,
}

impl FileIndex {
    /// Files and folders that git would not ignore, best match first; among equals, the shortest path.
    pub async fn find(&self, folder: &str, query: String) -> Result<Vec<String>> {
        let (mut latest, is_quick) = self.refresh(folder);
        if is_quick {
            tokio::time::timeout(MOMENT * FRESH_FOR, latest.changed()).await.ok();
        }
        let listing = latest.wait_for(Option::is_some).await.ok().and_then(|it| it.clone());
        off_thread(move || listing.map(|it| it.best(&query)).unwrap_or_default()).await
    }

    /// Begins a walk if one is due. Also says whether that is worth waiting for.
    fn refresh(&self, path: &str) -> (watch::Receiver<Option<Arc<Listing>>>, bool) {
        let mut folders = self.0.lock();
        let folder = folders.entry(path.to_owned()).or_insert_with(|| {
            tokio::spawn(self.clone().forget_later(path.to_owned()));
            Folder { listing: watch::Sender::new(None), walking: false, used: Instant::now() }
        });
        folder.used = Instant::now();
        let (latest, last) = (folder.listing.subscribe(), folder.listing.borrow().clone());
        let is_due = last.as_ref().is_none_or(|last| last.made.elapsed() > last.took * FRESH_FOR);
        if is_due && !std::mem::replace(&mut folder.walking, true) {
            let (this, path) = (self.clone(), path.to_owned());
            tokio::task::spawn_blocking(move || {
                let listing = Arc::new(Listing::of(&path));
                if let Some(folder) = this.0.lock().get_mut(&path) {
                    folder.walking = false;
                    folder.listing.send_replace(Some(listing));
                }
            });
        }
        (latest, is_due && last.is_some_and(|last| last.took < MOMENT))
    }

    async fn forget_later(self, path: String) {
        loop {
            tokio::time::sleep(KEPT_FOR).await;
            let mut folders = self.0.lock();
            if folders.get(&path).is_none_or(|folder| folder.used.elapsed() >= KEPT_FOR) {
                return drop(folders.remove(&path));
            }
        }
    }
}

impl Listing {
    fn of(folder: &str) -> Self {
        let (began, mut found) = (Instant::now(), String::new());
        let walk = ignore::WalkBuilder::new(folder)
            .hidden(false)
            .require_git(false)
            .filter_entry(|entry| entry.file_name() != ".git")
            .build();
        for entry in walk.flatten().skip(1).take(MAX_FILES) {
            let relative = entry.path().strip_prefix(folder).ok().and_then(|path| path.to_str());
            let end = if entry.file_type().is_some_and(|kind| kind.is_dir()) { "/\0" } else { "\0" };
            found.extend(relative.into_iter().flat_map(|path| [path, end]));
        }
        let mut paths = Vec::from_iter(found.split_inclusive('\0'));
        paths.sort_unstable_by_key(|path| (path.len(), *path));
        Self { paths: paths.concat(), made: Instant::now(), took: began.elapsed() }
    }

    fn best(&self, query: &str) -> Vec<String> {
        let pattern = Pattern::new(query, CaseMatching::Smart, Normalization::Smart, AtomKind::Fuzzy);
        let whole_name = format!("/{}", query.replace(' ', "/"));
        let best_in = |paths: &str| {
            let (mut matcher, mut letters) = (Matcher::new(Config::DEFAULT.match_paths()), Vec::new());
            let mut score_of = |path| pattern.score(Utf32Str::new(path, &mut letters), &mut matcher);
            let (perfect, mut best) = (score_of(&whole_name), std::collections::BinaryHeap::new());
            for path in paths.split_terminator('\0') {
                let Some(score) = score_of(path) else { continue };
                let rank = (Reverse(score), path.len(), path);
                if best.len() < MAX_MATCHES {
                    best.push(rank);
                } else if let Some(mut worst) = best.peek_mut().filter(|worst| rank < **worst) {
                    *worst = rank;
                }
                // The rest are longer, and can score no higher.
                if best.len() == MAX_MATCHES && best.peek().is_some_and(|worst| Some(worst.0.0) == perfect) {
                    break;
                }
            }
            Vec::from_iter(best.into_iter().map(|(score, length, path)| (score, length, path.to_owned())))
        };
        let mut best = std::thread::scope(|scope| {
            let others: Vec<_> = self.shares().map(|share| scope.spawn(move || best_in(share))).collect();
            Vec::from_iter(others.into_iter().flat_map(|share| share.join().unwrap_or_default()))
        });
        best.sort();
        best.into_iter().take(MAX_MATCHES).map(|(_, _, path)| path).collect()
    }

    /// One part for each core, and none of under 256 KB.
    fn shares(&self) -> impl Iterator<Item = &str> {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let (size, mut rest) = ((self.paths.len() / cores).max(256 << 10), self.paths.as_str());
        std::iter::from_fn(move || {
            let end =
                rest.bytes().skip(size).position(|byte| byte == 0).map_or(rest.len(), |at| size + at + 1);
            let share;
            (share, rest) = rest.split_at(end);
            Some(share).filter(|share| !share.is_empty())
        })
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn completion_ranks_matches_and_leaves_out_ignored_files() {
        let project = tempfile::tempdir().unwrap();
        for file in ["src/auth.rs", "src/a/unit/thing.rs", "target/auth.rs", ".git/auth", "README.md"] {
            let path = project.path().join(file);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, "").unwrap();
        }
        fs::write(project.path().join(".gitignore"), "target\n").unwrap();
        let listing = Listing::of(project.path().to_str().unwrap());
        assert_eq!(listing.best("auth"), ["src/auth.rs", "src/a/unit/thing.rs"]);
        assert_eq!(listing.best("unit"), ["src/a/unit/", "src/a/unit/thing.rs"]);
    }

    #[test]
    fn many_short_matches_do_not_hide_a_better_long_one() {
        let project = tempfile::tempdir().unwrap();
        let names = (0..40).flat_map(|number| [format!("oauth{number}"), format!("login{number:02}")]);
        for name in names.chain(["authentication.rs".into()]) {
            fs::write(project.path().join(name), "").unwrap();
        }
        let listing = Listing::of(project.path().to_str().unwrap());
        assert_eq!(listing.best("auth")[..2], ["authentication.rs", "oauth0"]);
        assert_eq!(listing.best("login"), Vec::from_iter((0..30).map(|number| format!("login{number:02}"))));
    }

    #[test]
    fn a_long_list_is_shared_out_whole() {
        let paths: String = (0..50_000).map(|number| format!("süß/file-{number}\0")).collect();
        let listing = Listing { paths, made: Instant::now(), took: Duration::ZERO };
        assert!(listing.shares().all(|share| share.starts_with("süß/")));
        assert_eq!(listing.shares().collect::<String>(), listing.paths);
        assert_eq!(listing.best("file-49999"), ["süß/file-49999"]);
    }
}
