//! Ignored files, such as `.env`: bringing chosen ones into a new worktree, and keeping git from overwriting them.

use std::{
    collections::{BTreeSet, HashSet},
    path::Path,
};

use reins_types::{ErrorCode, Result};

use crate::{
    Git, files, off_thread,
    paths::{bytes_of, on_disk, path_of},
    run::{failed, records},
};

const MAX_COPIED: usize = 10_000;
/// Few enough for a command line on Windows.
const PATHS_AT_ONCE: usize = 100;

impl Git {
    /// Git overwrites an ignored file without a word, and has no copy of it. `written` is what it is about to write.
    pub(crate) async fn require_no_ignored(&self, written: &[String]) -> Result<()> {
        let tracked = self.call(["ls-files", "-z"]).bytes().await?;
        let tracked = HashSet::<_>::from_iter(records(&tracked).map(path_of));
        let found = |path: &str| self.folder.join(on_disk(path)).symlink_metadata();
        let mut taken = BTreeSet::new();
        for path in written.iter().filter(|path| !tracked.contains(*path)) {
            let mut folders = path.match_indices('/').map(|(end, _)| &path[..end]);
            let file_above = folders.find(|folder| found(folder).is_ok_and(|it| !it.is_dir()));
            taken.extend(file_above.or_else(|| found(path).is_ok().then_some(path)));
        }
        for paths in Vec::from_iter(taken).chunks(PATHS_AT_ONCE) {
            let list = self.call(["ls-files", "-z", "--others", "--ignored", "--exclude-standard"]);
            if let Some(path) = records(&list.paths(paths.iter().copied()).bytes().await?).next() {
                return Err(ErrorCode::Invalid.with(format!(
                    "Nothing was changed, since a commit would overwrite the ignored file {}. Move it away first.",
                    path_of(path)
                )));
            }
        }
        Ok(())
    }

    /// Copies the ignored files under this folder that match the globs, and overwrites nothing. Returns the globs
    /// that matched none.
    pub async fn copy_ignored<'a>(&self, globs: &'a [String], to: &Path) -> Result<Vec<&'a str>> {
        let (mut paths, mut unmatched) = (BTreeSet::new(), Vec::new());
        for glob in globs {
            let list = self.call(["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--"]);
            let listed = list.arg(format!(":(glob){}", glob.trim_matches('/'))).bytes().await?;
            // A name that ends in a slash is a repository of its own.
            let found: Vec<_> = records(&listed).map(path_of).filter(|path| !path.ends_with('/')).collect();
            unmatched.extend(found.is_empty().then_some(glob.as_str()));
            paths.extend(found);
        }
        if paths.is_empty() {
            return Ok(unmatched);
        }
        if paths.len() > MAX_COPIED {
            return Err(ErrorCode::TooLarge.with(format!(
                "`copy` matches more than {MAX_COPIED} files. Have `setup` make them instead."
            )));
        }
        let is_free =
            |path: &String| files::unlinked(to, &on_disk(path)).is_some_and(|file| !files::exists(&file));
        let paths: Vec<_> = paths.into_iter().filter(is_free).collect();

        // A secret that the task's own branch does not ignore would go into its next commit.
        let asked: String = paths.iter().map(|path| format!("./{path}\0")).collect();
        let check = self.at(to).call(["check-ignore", "-z", "--stdin"]).input(&bytes_of(&asked))?;
        let checked = check.output().await?;
        // Code 1 says that none is ignored.
        if !matches!(checked.status.code(), Some(0 | 1)) {
            return Err(failed(&checked.stderr));
        }
        let ignored = path_of(&checked.stdout);
        let ignored: HashSet<_> = ignored.split('\0').filter_map(|path| path.strip_prefix("./")).collect();
        let (safe, exposed): (Vec<_>, Vec<_>) = paths.into_iter().partition(|path| ignored.contains(&**path));

        let (from, to) = (self.folder.clone(), to.to_owned());
        off_thread(move || {
            safe.iter()
                .map(|path| on_disk(path))
                .try_for_each(|path| files::copy(&from.join(&path), &to.join(&path)))
        })
        .await??;
        exposed.first().map_or(Ok(unmatched), |path| {
            Err(ErrorCode::Invalid.with(format!(
                "{path} was not copied, because the task's branch does not ignore it. Commit your .gitignore."
            )))
        })
    }
}
