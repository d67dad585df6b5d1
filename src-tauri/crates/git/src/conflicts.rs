//! Finding conflicts that nobody has resolved, and giving up a merge.
//!
//! The index cannot say what is resolved. `git add` clears a conflict whatever the file holds, and a sandboxed
//! agent resolves files without being able to add them. So this looks at the files themselves.

use std::{
    collections::{BTreeSet, HashSet},
    fs::File,
    io::{BufRead, BufReader},
    path::Path,
};

use reins_types::{ErrorCode, Result};

use crate::{
    Git,
    changes::BINARY_PROBE,
    files, off_thread,
    paths::{bytes_of, on_disk, path_of},
    run::records,
};

/// The `conflict-marker-size` attribute makes them longer.
const MARKERS: [&[u8]; 2] = [b"<<<<<<<", b">>>>>>>"];

impl Git {
    /// What the person should hear before the checkout's changes are committed or merged. `base` is as for
    /// [`Git::changes`]. Markers are an error during a merge; at other times they may be meant, as in a manual.
    pub async fn conflict_warnings(&self, base: Option<&str>) -> Result<Vec<String>> {
        let (marked, unmarked_conflicts) =
            tokio::try_join!(self.marked(base), self.unmarked_conflicts(base))?;
        if !marked.is_empty() && (self.is_merging().await? || !self.conflicted().await?.is_empty()) {
            let paths = marked.join(", ");
            return Err(ErrorCode::Invalid.with(format!("Resolve the conflict markers in {paths} first.")));
        }
        let marked = marked.iter().map(|path| format!("{path} has conflict markers."));
        let unmarked_conflicts = unmarked_conflicts.iter().map(|path| {
            format!("{path} was in conflict and has not been touched, so one side's change to it is dropped.")
        });
        Ok(marked.chain(unmarked_conflicts).collect())
    }

    /// The changed files that have more marker lines than they began with.
    async fn marked(&self, base: Option<&str>) -> Result<Vec<String>> {
        let (point, top) = (self.fork_point(base).await?, self.folder.clone());
        let (changed, dirty_paths) = tokio::try_join!(self.changed_since(&point), self.dirty_paths())?;
        let paths: BTreeSet<_> = changed.into_iter().chain(dirty_paths.into_keys()).collect();
        let counted = off_thread(move || {
            let count = |path: String| Some((markers_on_disk(&top, &path)?, path));
            Vec::from_iter(paths.into_iter().filter_map(count).filter(|(markers, _)| *markers > 0))
        });
        let mut marked = Vec::new();
        for (markers, path) in counted.await? {
            let mut allowed = 0;
            for commit in [&point, "MERGE_HEAD"] {
                let blob = self.call(["cat-file", "blob"]).arg(on_disk(&format!("{commit}:{path}")));
                allowed = allowed.max(count_markers(&blob.output().await?.stdout[..]));
            }
            marked.extend((markers > allowed).then_some(path));
        }
        Ok(marked)
    }

    /// Conflicts that git cannot mark, such as in a binary file or one that a side deleted, whose files are still
    /// as the merge left them. It covers a merge under way, and those committed since `base`.
    async fn unmarked_conflicts(&self, base: Option<&str>) -> Result<BTreeSet<String>> {
        let mut merges = self.heads().await?.join(" ");
        if let Some(base) = base {
            let range = format!("{base}..HEAD");
            let parents = ["rev-list", "--merges", "--no-commit-header", "--format=%P", &range, "--"];
            merges += &format!("\n{}", self.call(parents).text().await?);
        }
        let mut untouched = BTreeSet::new();
        for parents in merges.lines() {
            let [ours, theirs] = parents.split(' ').collect::<Vec<_>>()[..] else { continue };
            // This fails for unrelated histories, and in an old git. Neither should stop a commit.
            let Ok(merged) = self.merged_tree(ours, theirs).await else { continue };
            if !merged.conflicts.is_empty() {
                let touched = self.changed_since(&merged.tree).await?;
                untouched.extend(merged.conflicts.into_iter().filter(|path| !touched.contains(path)));
            }
        }
        Ok(untouched)
    }

    /// The files that have been edited since the merge under way began, which aborting it would lose.
    pub async fn resolutions(&self) -> Result<Vec<String>> {
        let [ours, theirs, ..] = &self.heads().await?[..] else {
            return Err(ErrorCode::Invalid.with("No merge is under way."));
        };
        let mut paths = self.staged().await?;
        if let Ok(merged) = self.merged_tree(ours, theirs).await {
            let touched: HashSet<_> = self.changed_since(&merged.tree).await?;
            paths.retain(|path| touched.contains(path));
        }
        paths.retain(|path| self.place_of(path).is_ok());
        Ok(paths)
    }

    /// Save the [`Git::resolutions`] first. Edits to files that the merge did not touch stay.
    pub async fn abort_merge(&self) -> Result<()> {
        let paths = self.staged().await?;
        let abort = async {
            // Git refuses to abort while a file that the merge changed has unstaged edits.
            let listed: String = paths.iter().map(|path| format!("{path}\0")).collect();
            let stage = self.call(["update-index", "--add", "--remove", "--replace", "-z", "--stdin"]);
            stage.input(&bytes_of(&listed))?.bytes().await?;
            self.call(["merge", "--abort"]).run_with_hooks("The merge is still under way.").await
        };
        self.all_or_nothing(&paths, abort).await?;
        self.follow_submodules("The merge was aborted").await
    }

    /// The last commit if there is one, and the other side of a merge under way.
    pub(crate) async fn heads(&self) -> Result<Vec<String>> {
        let (head, other) = tokio::try_join!(self.commit_of("HEAD"), self.commit_of("MERGE_HEAD"))?;
        Ok(head.into_iter().chain(other).collect())
    }

    async fn staged(&self) -> Result<Vec<String>> {
        let listed = self.call(["diff-index", "--cached", "--name-only", "-z", "HEAD", "--"]).bytes().await?;
        Ok(records(&listed).map(path_of).collect())
    }
}

/// `None` for anything but a text file.
fn markers_on_disk(top: &Path, path: &str) -> Option<usize> {
    let file = files::unlinked(top, &on_disk(path)).filter(|file| !file.is_symlink() && file.is_file())?;
    let mut reader = BufReader::with_capacity(BINARY_PROBE, File::open(file).ok()?);
    (!reader.fill_buf().ok()?.contains(&0)).then(|| count_markers(reader))
}

fn count_markers(text: impl BufRead) -> usize {
    let is_marker = |line: &Vec<u8>| {
        let opens = MARKERS.iter().any(|marker| line.starts_with(marker));
        opens && line.iter().find(|byte| **byte != line[0]) == Some(&b' ')
    };
    text.split(b'\n').map_while(Result::ok).filter(is_marker).count()
}
