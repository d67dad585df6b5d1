//! Keeps the system calls of one of the agent's edits to one question. An edit may make its folders, write a
//! temporary file, set its mode and rename it; the next write to the same file is another edit.

use std::{
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use reins_types::rules::Reason;

use super::{Change, among, answers::shows, file_name};

/// Far longer than the calls of one edit take.
const LASTS: Duration = Duration::from_secs(10);

#[derive(Default)]
pub struct Edits(Vec<Edit>);

struct Edit {
    path: PathBuf,
    shown: Reason,
    stage: Stage,
    since: Instant,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Stage {
    /// The first file that is written in this folder is what it was made for.
    Folder,
    Unwritten,
    Written,
    /// A temporary file that nobody was asked about. The question comes when it is renamed.
    Scratch,
}

impl Edits {
    pub fn allow(&mut self, path: &Path, change: Change, shown: Reason) {
        let stage = match change {
            Change::MakeFolder => Stage::Folder,
            Change::Write | Change::Create | Change::CreatePrivate => Stage::Written,
            Change::Remove | Change::SetMode | Change::Restrict => Stage::Unwritten,
        };
        self.begin(path, shown, stage);
    }

    fn begin(&mut self, path: &Path, shown: Reason, stage: Stage) {
        self.0.retain(|edit| edit.since.elapsed() < LASTS && edit.path != path);
        self.0.push(Edit { path: path.to_owned(), shown, stage, since: Instant::now() });
    }

    /// Whether the change is a step of an edit that was allowed.
    pub fn covers(&mut self, path: &Path, change: Change, by: &Reason) -> bool {
        if change == Change::CreatePrivate && *by == Reason::Mode && is_temporary(&file_name(path)) {
            self.begin(path, Reason::Mode, Stage::Scratch);
            return true;
        }
        let fits = |edit: &&mut Edit| {
            let is_there = edit.path == path || edit.stage == Stage::Folder && path.starts_with(&edit.path);
            is_there && edit.since.elapsed() < LASTS && (*by == Reason::Mode || shows(&edit.shown, by))
        };
        let Some(edit) = self.0.iter_mut().rev().find(fits) else { return false };
        let writes = matches!(change, Change::Write | Change::Create | Change::CreatePrivate);
        match edit.stage {
            Stage::Scratch => true,
            Stage::Folder | Stage::Unwritten => {
                if writes {
                    (edit.path, edit.stage) = (path.to_owned(), Stage::Written);
                }
                true
            }
            Stage::Written => match change {
                Change::SetMode | Change::Restrict => true,
                Change::Remove => is_temporary(&file_name(path)),
                // Some programs make the file first, and open it again to fill it.
                _ => path.metadata().is_ok_and(|about| about.len() == 0),
            },
        }
    }

    /// A temporary file that was allowed is about to be renamed to the file that it was named after.
    pub fn follow(&mut self, from: &Path, to: &Path) {
        let (temporary, target) = (file_name(from), file_name(to));
        let is_for_target =
            from.parent() == to.parent() && is_temporary(&temporary) && temporary.contains(&*target);
        let allowed =
            self.0.iter().find(|edit| edit.path == from && edit.stage == Stage::Written && is_for_target);
        if let Some(shown) = allowed.map(|edit| edit.shown.clone()) {
            self.begin(to, shown, Stage::Unwritten);
        }
    }
}

fn is_marker(part: &str) -> bool {
    among("tmp temp swp part", part) || part.starts_with("tmp-") || part.starts_with("tmp_")
}

fn is_id(part: &str) -> bool {
    let is_hex = part.len() >= 8 && part.chars().all(|c| c.is_ascii_hexdigit() || c == '-');
    is_hex || !part.is_empty() && part.chars().all(|c| c.is_ascii_digit())
}

fn is_temporary(name: &str) -> bool {
    name.contains("tmp") || name.split('.').skip(1).any(|part| is_marker(part) || is_id(part))
}

/// The file that a temporary one stands for, if its name tells: `a.txt` for `a.txt.4711.tmp`.
pub fn meant(path: &Path) -> Option<PathBuf> {
    let name = file_name(path);
    let (mut rest, mut markers, mut ids) = (&*name, 0, 0);
    while let Some((before, last)) =
        rest.rsplit_once('.').filter(|(before, last)| !before.is_empty() && (is_marker(last) || is_id(last)))
    {
        *(if is_marker(last) { &mut markers } else { &mut ids }) += 1;
        rest = before;
    }
    (markers > 0 && ids > 0 && !rest.trim_matches('.').is_empty()).then(|| path.with_file_name(rest))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_temporary_name_tells_its_target() {
        let target =
            |name: &str| meant(&Path::new("/w").join(name)).map(|path| file_name(&path).into_owned());
        assert_eq!(target("a.txt.0b9c1f3e-77aa-4c1d-9e55-0123456789ab.tmp").as_deref(), Some("a.txt"));
        assert_eq!(target(".env.tmp.412.1700000000").as_deref(), Some(".env"));
        assert_eq!([target("notes.tmp"), target("v1.2.3"), target(".1.tmp")], [None, None, None]);
        let mut random = fastrand::Rng::with_seed(7);
        for _ in 0..20_000 {
            let name = String::from_iter(
                (0..random.usize(1..8)).map(|_| random.choice([".", "tmp", "7", "é", "a"]).unwrap()),
            );
            let found = meant(&Path::new("/w").join(&name));
            assert!(found.is_none_or(
                |path| path.parent() == Some(Path::new("/w")) && name.starts_with(&*file_name(&path))
            ));
        }
    }
}
