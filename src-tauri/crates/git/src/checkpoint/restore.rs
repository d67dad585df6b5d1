//! Taking steps back. An edit that was made since is kept: merged where it can be, and otherwise with its whole file.

use std::{
    collections::{BTreeMap, BTreeSet, HashSet},
    fs, io,
    path::{Path, PathBuf},
};

use reins_process::files::{create_with_mode, exact_path, make_link};
use reins_types::{ErrorCode, Result};

use super::{
    Kind, Snapshot, Step, Store, Version,
    store::{Found, version_of},
};
use crate::{
    Git,
    files::{self, cannot},
    off_thread,
    paths::on_disk,
};

/// Beside the file that is being written. It has one name, so that what a kill leaves behind can be found.
const UNFINISHED: &str = ".reins-rewind";

#[derive(Debug, Default)]
pub struct Plan {
    /// From the files as they are. Both sides are in the store.
    pub steps: Vec<Step>,
    /// Files that stay as they are, because they have been changed again in the same place.
    pub kept: BTreeSet<String>,
    /// Files that stay as they are, because they are now ignored or too large.
    pub left_out: BTreeSet<String>,
}

/// What to do about a file that is no longer as its step found it.
#[derive(Clone, Copy, PartialEq)]
pub enum IfChanged {
    Fail,
    Skip,
}

impl Git {
    /// What it would take to undo `steps`, which are oldest first. `now` has just been taken.
    pub async fn plan_reversal(&self, store: &Store, now: &Snapshot, steps: &[Step]) -> Result<Plan> {
        let (mut plan, mut histories) = (Plan::default(), BTreeMap::<String, Vec<&Step>>::new());
        for step in steps {
            files::checked(&step.path)?;
            histories.entry(step.path.clone()).or_default().push(step);
        }
        let (kept_in, top) = (store.clone(), self.folder.clone());
        let covered: Vec<_> = histories.keys().map(|path| (path.clone(), now.covers(path))).collect();
        let read = move |(path, is_covered): (String, bool)| match is_covered.then(|| Found::at(&top, &path))
        {
            Some(Found::Absent) => Ok(Some(None)),
            Some(Found::File(kind, bytes)) => kept_in.keep(kind, &bytes).map(|version| Some(Some(version))),
            Some(Found::LeftOut) | None => Ok(None),
        };
        let present = off_thread(move || covered.into_iter().map(read).collect::<Result<Vec<_>>>()).await??;

        for ((path, history), present) in histories.into_iter().zip(present) {
            let Some(before) = present else {
                plan.left_out.insert(path);
                continue;
            };
            match self.take_back(store, before.clone(), &history).await? {
                Some(after) if after == before => {}
                Some(after) => plan.steps.push(Step { path, before, after }),
                None => drop(plan.kept.insert(path)),
            }
        }
        let top = self.folder.clone();
        off_thread(move || without_blocked(&top, plan)).await
    }

    /// `None` where a later edit is in the way.
    async fn take_back(
        &self,
        store: &Store,
        mut current: Option<Version>,
        history: &[&Step],
    ) -> Result<Option<Option<Version>>> {
        for Step { before, after, .. } in history.iter().rev() {
            if current == *after || current == *before {
                current.clone_from(before);
                continue;
            }
            let (Some(edited), Some(after), Some(before)) = (&current, after, before) else {
                return Ok(None);
            };
            let Some(merged) = self.merge_versions(store, [edited, after, before]).await? else {
                return Ok(None);
            };
            current = Some(merged);
        }
        Ok(Some(current))
    }

    /// Applies to the first version what leads from the second to the third.
    async fn merge_versions(&self, store: &Store, versions: [&Version; 3]) -> Result<Option<Version>> {
        if versions.iter().any(|version| version.kind == Kind::Link) {
            return Ok(None);
        }
        let [edited, base, wanted] = versions;
        let kind = if edited.kind == base.kind { wanted.kind } else { edited.kind };
        let call = self.call(["merge-file", "--stdout", "--quiet"]);
        let merged = versions.iter().fold(call, |call, it| call.arg(store.content_file(it))).output().await?;
        // It fails on a conflict, and on a binary file.
        if !merged.status.success() {
            return Ok(None);
        }
        let store = store.clone();
        off_thread(move || store.keep(kind, &merged.stdout).map(Some)).await?
    }
}

/// A file cannot come back where a folder now has other files, nor below what is now a file or a link.
fn without_blocked(top: &Path, mut plan: Plan) -> Plan {
    let deleted: HashSet<PathBuf> = plan
        .steps
        .iter()
        .filter(|step| step.after.is_none())
        .map(|step| top.join(on_disk(&step.path)))
        .collect();
    let is_blocked = |step: &Step| {
        let file = top.join(on_disk(&step.path));
        let mut above = file.ancestors().skip(1).take_while(|folder| *folder != top);
        let in_the_way =
            |it: &Path| it.symlink_metadata().is_ok_and(|it| !it.is_dir()) && !deleted.contains(it);
        let is_folder = files::unlinked(top, &on_disk(&step.path)).is_some() && is_folder(&file);
        step.after.is_some() && (above.any(in_the_way) || is_folder && !holds_only(&file, &deleted))
    };
    let blocked: Vec<_> = plan.steps.extract_if(.., |step| is_blocked(step)).collect();
    plan.kept.extend(blocked.into_iter().map(|step| step.path));
    plan
}

fn is_folder(path: &Path) -> bool {
    path.symlink_metadata().is_ok_and(|found| found.is_dir())
}

fn holds_only(folder: &Path, files: &HashSet<PathBuf>) -> bool {
    let is_one = |path: PathBuf| files.contains(&path) || is_folder(&path) && holds_only(&path, files);
    fs::read_dir(folder).is_ok_and(|mut entries| entries.all(|entry| entry.is_ok_and(|it| is_one(it.path()))))
}

impl Store {
    /// Each file is replaced whole or not at all, and a step that has been taken already is passed over. So after a
    /// failure or a kill, the reversed steps put everything back. `spared` is a folder that stays even if empty.
    pub fn apply(&self, top: &Path, steps: &[Step], spared: &Path, if_changed: IfChanged) -> Result<()> {
        let (deletions, writes): (Vec<_>, Vec<_>) = steps.iter().partition(|step| step.after.is_none());
        let mut outcome = Ok(());
        for step in deletions.into_iter().chain(writes) {
            match (self.take(top, step, spared), if_changed) {
                (Ok(true), _) | (Ok(false), IfChanged::Skip) => {}
                (Ok(false), IfChanged::Fail) => {
                    return Err(
                        ErrorCode::Invalid.with(format!("{} was changed just now. Try again.", step.path))
                    );
                }
                (Err(error), IfChanged::Fail) => return Err(error),
                (Err(error), IfChanged::Skip) => outcome = outcome.and(Err(error)),
            }
        }
        outcome
    }

    /// Returns false if the file is on neither side of the step.
    fn take(&self, top: &Path, step: &Step, spared: &Path) -> Result<bool> {
        let Some(file) = files::unlinked(top, &files::checked(&step.path)?) else {
            return Ok(step.after.is_none());
        };
        let unfinished = file.with_file_name(UNFINISHED);
        fs::remove_file(&unfinished).ok();
        let present = match Found::at(top, &step.path) {
            Found::Absent => None,
            Found::File(kind, bytes) => Some(version_of(kind, &bytes)),
            Found::LeftOut => return Ok(false),
        };
        if present == step.after || present != step.before {
            return Ok(present == step.after);
        }
        let Some(version) = &step.after else {
            fs::remove_file(&file).map_err(cannot("remove", &file))?;
            let mut emptied = file.ancestors().skip(1).take_while(|it| *it != top && *it != spared);
            emptied.try_for_each(fs::remove_dir).ok();
            return Ok(true);
        };
        // Git keeps no permissions but the one to run a file, so the rest stay as they are.
        let kind = present.map(|it| it.kind).filter(|kind| *kind == version.kind).unwrap_or(version.kind);
        let written = put(&file, &unfinished, kind, &self.read(version)?);
        written.inspect_err(|_| drop(fs::remove_file(&unfinished))).map_err(cannot("write", &file))?;
        Ok(true)
    }
}

fn put(file: &Path, unfinished: &Path, kind: Kind, bytes: &[u8]) -> io::Result<()> {
    file.parent().map_or(Ok(()), fs::create_dir_all)?;
    match kind {
        Kind::Link => make_link(&exact_path(bytes), unfinished)?,
        Kind::File { mode } => io::Write::write_all(&mut create_with_mode(unfinished, mode)?, bytes)?,
    }
    if is_folder(file) && holds_only(file, &HashSet::new()) {
        fs::remove_dir_all(file)?;
    }
    fs::rename(unfinished, file)
}
