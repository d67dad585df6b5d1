//! Taking a snapshot, and finding the steps from an earlier one.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::Path,
    time::Duration,
};

use reins_types::{ErrorCode, Result};

use super::{
    MAX_BYTES, MAX_FILE_MB, MAX_FILES, Snapshot, Step, Store, Version, filters::Unfiltered, store::Found,
};
use crate::{
    Git, off_thread,
    paths::{on_disk, path_of},
    run::{records, text},
};

const STATUS: [&str; 9] = [
    "status",
    "--porcelain=v2",
    "-z",
    "--branch",
    "--no-ahead-behind",
    "--untracked-files=all",
    "--ignored=matching",
    "--no-renames",
    "--ignore-submodules=all",
];
/// Keeps an index of our own from leaving anything in the repository, or from skipping files.
const OWN_INDEX: [&str; 4] = ["-c", "core.splitIndex=false", "-c", "core.sparseCheckout=false"];
/// So many fit on any platform's command line.
pub(super) const PATHS_AT_ONCE: usize = 100;
/// A file that was written more recently could be written again within the same tick of the clock.
const SETTLED: Duration = Duration::from_secs(2);

/// Files as they were read. A path that is in neither part had no file.
#[derive(Default)]
struct Copies {
    files: BTreeMap<String, Option<Version>>,
    left_out: BTreeSet<String>,
    bytes: u64,
}

impl Copies {
    fn add(&mut self, store: &Store, top: &Path, path: String) -> Result<()> {
        let found = if self.bytes > MAX_BYTES { Found::LeftOut } else { Found::at(top, &path) };
        match found {
            Found::Absent => drop(self.files.insert(path, None)),
            Found::LeftOut => drop(self.left_out.insert(path)),
            Found::File(kind, bytes) => {
                self.bytes += bytes.len() as u64;
                self.files.insert(path, Some(store.keep(kind, &bytes)?));
            }
        }
        Ok(())
    }
}

impl Git {
    /// `earlier` spares reading the files that have not been written since.
    pub async fn snapshot(&self, store: &Store, earlier: &Snapshot) -> Result<Snapshot> {
        let status = Unfiltered::of(self).await?.git.call(STATUS).bytes().await?;
        let (store, top, earlier) = (store.clone(), self.folder.clone(), earlier.clone());
        off_thread(move || {
            let (mut snapshot, mut dirty) = read_status(&status);
            // A checkout can hold the store, as a home folder does.
            if let Ok(own) = store.folder.parent().unwrap_or(&store.folder).strip_prefix(&top) {
                let parts = own.iter().map(|part| path_of(part.as_encoded_bytes()) + "/");
                snapshot.ignored.insert(parts.collect());
            }
            dirty.retain(|path| snapshot.covers(path));
            require_few(dirty.len())?;
            let mut copies = Copies::default();
            for path in dirty {
                let stamp = settled_stamp(&top.join(on_disk(&path)));
                match earlier
                    .files
                    .get(&path)
                    .filter(|_| stamp.is_some() && earlier.stamps.get(&path) == stamp.as_ref())
                {
                    Some(known) => drop(copies.files.insert(path.clone(), known.clone())),
                    None => copies.add(&store, &top, path.clone())?,
                }
                snapshot.stamps.extend(stamp.map(|stamp| (path, stamp)));
            }
            snapshot.files = copies.files;
            snapshot.left_out.extend(copies.left_out);
            Ok(snapshot)
        })
        .await?
    }

    /// What has changed from `then` to `now`, which has just been taken; and the paths of which that is not known.
    pub async fn steps(
        &self,
        store: &Store,
        then: &Snapshot,
        now: &Snapshot,
    ) -> Result<(Vec<Step>, BTreeSet<String>)> {
        if then.head == now.head && then.files == now.files {
            return Ok((Vec::new(), then.left_out.union(&now.left_out).cloned().collect()));
        }
        let unfiltered = Unfiltered::of(self).await?;
        let mut paths = unfiltered.git.differing_paths(then.head.as_deref(), now.head.as_deref()).await?;
        paths.extend(then.files.keys().chain(now.files.keys()).cloned());
        paths.retain(|path| then.covers(path) && now.covers(path));
        require_few(paths.len())?;
        let clean_in = |snapshot: &Snapshot| -> Vec<String> {
            paths.iter().filter(|path| !snapshot.files.contains_key(*path)).cloned().collect()
        };
        let committed = match &then.head {
            Some(head) => unfiltered.committed(store, head, &clean_in(then)).await?,
            None => Copies::default(),
        };
        let present = copy_all(store, &self.folder, clean_in(now)).await?;

        let left_out = [&then.left_out, &now.left_out, &committed.left_out, &present.left_out];
        let mut left_out: BTreeSet<String> = left_out.into_iter().flatten().cloned().collect();
        left_out.extend(unfiltered.git.spelled_alike(&paths).await?);
        if let Some(head) = &then.head {
            let added =
                paths.iter().filter(|it| !then.files.contains_key(*it) && !committed.files.contains_key(*it));
            let submodules = unfiltered.git.submodules_above(head, added).await?;
            paths.retain(|path| !submodules.iter().any(|it| path.starts_with(it)));
            left_out.extend(submodules);
        }
        let version = |snapshot: &Snapshot, clean: &Copies, path: &String| {
            snapshot.files.get(path).or(clean.files.get(path)).cloned().flatten()
        };
        let steps = paths.into_iter().filter(|path| !left_out.contains(path)).map(|path| Step {
            before: version(then, &committed, &path),
            after: version(now, &present, &path),
            path,
        });
        Ok((steps.filter(|step| step.before != step.after).collect(), left_out))
    }

    async fn differing_paths(&self, one: Option<&str>, other: Option<&str>) -> Result<BTreeSet<String>> {
        let call = match (one, other) {
            (Some(one), Some(other)) if one != other => {
                self.call(["diff-tree", "-r", "-z", "--name-only", "--no-renames", one, other, "--"])
            }
            (Some(only), None) | (None, Some(only)) => {
                self.call(["ls-tree", "-r", "-z", "--name-only", only])
            }
            _ => return Ok(BTreeSet::new()),
        };
        Ok(records(&call.bytes().await?).map(path_of).collect())
    }
}

impl Unfiltered {
    /// The files as git would check them out, with its line endings.
    async fn committed(&self, store: &Store, commit: &str, paths: &[String]) -> Result<Copies> {
        let (mut entries, mut found, mut left_out, mut bytes) = (Vec::new(), Vec::new(), Vec::new(), 0);
        let filtered = self.filtered(paths).await?;
        for some in paths.chunks(PATHS_AT_ONCE) {
            let listing =
                self.git.call(["ls-tree", "-z", "--long", commit]).paths(some.iter().map(String::as_str));
            for record in records(&listing.bytes().await?) {
                let Some(tab) = record.iter().position(|byte| *byte == b'\t') else { continue };
                let (about, path) = (text(&record[..tab]), path_of(&record[tab + 1..]));
                let [mode, "blob", id, size] = about.split_whitespace().collect::<Vec<_>>()[..] else {
                    continue;
                };
                let size = size.parse().unwrap_or(u64::MAX);
                if size > MAX_FILE_MB << 20 || bytes > MAX_BYTES || filtered.contains(&path) {
                    left_out.push(path);
                    continue;
                }
                bytes += size;
                entries.extend([format!("{mode} {id}").as_bytes(), &record[tab..], b"\0"].concat());
                found.push(path);
            }
        }
        let mut copies = Copies::default();
        if !found.is_empty() {
            let scratch = store.scratch()?;
            let (index, files) = (scratch.path().join("index"), scratch.path().join("files"));
            let call =
                |words: [&'static str; 3]| self.git.call(OWN_INDEX.into_iter().chain(words)).index(&index);
            call(["update-index", "-z", "--index-info"]).input(&entries)?.bytes().await?;
            let mut prefix = files.clone().into_os_string();
            prefix.push("/");
            call(["checkout-index", "--all", "--prefix"]).arg(prefix).bytes().await?;
            copies = copy_all(store, &files, found).await?;
            off_thread(move || drop(scratch)).await?;
        }
        copies.left_out.extend(left_out);
        Ok(copies)
    }
}

async fn copy_all(store: &Store, top: &Path, paths: Vec<String>) -> Result<Copies> {
    let (store, top, mut copies) = (store.clone(), top.to_owned(), Copies::default());
    off_thread(move || paths.into_iter().try_for_each(|path| copies.add(&store, &top, path)).map(|()| copies))
        .await?
}

/// A snapshot with no files yet, and the paths that differ from its commit.
fn read_status(status: &[u8]) -> (Snapshot, BTreeSet<String>) {
    let (mut snapshot, mut dirty) = (Snapshot::default(), BTreeSet::new());
    for record in records(status) {
        let after = |fields: usize| record.splitn(fields + 1, |byte| *byte == b' ').nth(fields).map(path_of);
        match record {
            [b'1', ..] => dirty.extend(after(8)),
            [b'u', ..] => dirty.extend(after(10)),
            [b'?', .., b'/'] => snapshot.left_out.extend(after(1)),
            [b'?', ..] => dirty.extend(after(1)),
            [b'!', ..] => snapshot.ignored.extend(after(1)),
            _ if record.starts_with(b"# branch.oid ") => {
                snapshot.head = after(2).filter(|id| id != "(initial)")
            }
            _ => {}
        }
    }
    (snapshot, dirty)
}

fn settled_stamp(file: &Path) -> Option<String> {
    let found = file.symlink_metadata().ok()?;
    (found.modified().ok()?.elapsed().ok()? > SETTLED).then(|| reins_process::files::stamp(&found))
}

fn require_few(files: usize) -> Result<()> {
    if files <= MAX_FILES {
        return Ok(());
    }
    Err(ErrorCode::TooLarge.with(format!(
        "{files} files are changed or untracked, and a checkpoint holds {MAX_FILES}. Commit or ignore some."
    )))
}
