//! Repositories inside a worktree: submodules, and those made there with `git init` or `git clone`.
//!
//! The outer repository records at most the id of their commit. The commit itself is stored with the worktree, and
//! would be deleted with it.

use std::{
    fs,
    path::{Path, PathBuf},
};

use reins_types::Result;

use crate::{Git, files, off_thread, reclaimable::is_cache, run::Invocation, worktree::registered};

/// In the project's git folder, for whole copies of nested repositories.
const COPIES: &str = "reins-nested";

/// A nested repository with commits that neither its remotes nor the project's own checkout have.
pub struct Unshared {
    /// From the top of the worktree. For a submodule it is its name, which is its path unless it was moved.
    pub path: PathBuf,
    pub commits: usize,
    git_folder: PathBuf,
}

/// A nested repository's git folder.
struct Found {
    path: PathBuf,
    git_folder: PathBuf,
}

impl Git {
    /// To be asked in the project's own checkout.
    pub async fn unshared_in(&self, worktree: &Path) -> Result<Vec<Unshared>> {
        let (own, common) = tokio::try_join!(self.own_folder(), self.common_folder())?;
        let linked = registered(&common, worktree);
        let (top, stored) = (worktree.to_owned(), linked.clone());
        let found = off_thread(move || {
            let mut found = stored.map_or_else(Vec::new, |stored| submodules(&stored, Path::new("")));
            find_in_files(&top, Path::new(""), &mut found);
            found
        });
        let mut unshared = Vec::new();
        for Found { path, git_folder } in found.await? {
            let as_module = linked.as_ref().and_then(|linked| git_folder.strip_prefix(linked).ok());
            let twins = [Some(self.folder.join(&path).join(".git")), as_module.map(|place| own.join(place))];
            // The commits at which a shallow clone's history ends were fetched, even if no remote branch has them.
            let fetched = fs::read_to_string(git_folder.join("shallow")).unwrap_or_default();
            let mut shared: String = fetched.lines().map(|commit| format!("^{commit}\n")).collect();
            for twin in twins.iter().flatten().filter(|twin| twin.exists()) {
                let tips = self.list_commits(twin, ["--no-walk", "--all"]).text().await?;
                shared.extend(tips.lines().map(|tip| format!("^{tip}\n")));
            }
            let only_here = ["--stdin", "HEAD", "refs/stash", "--branches", "--not", "--remotes"];
            let listed = self.list_commits(&git_folder, only_here).input(shared.as_bytes())?.text().await?;
            let commits = listed.lines().count();
            unshared.extend((commits > 0).then_some(Unshared { path, commits, git_folder }));
        }
        Ok(unshared)
    }

    /// Copies into this repository the nested commits that `head` records, so that they outlive the worktree.
    pub(crate) async fn keep_nested_commits(&self, worktree: &Path, head: &str) -> Result<()> {
        for Unshared { path, git_folder, .. } in self.unshared_in(worktree).await? {
            let entry = self.call(["ls-tree", head, "--"]).arg(&path).text().await?;
            let Some(commit) = entry.strip_prefix("160000 commit ").and_then(|rest| rest.split('\t').next())
            else {
                continue;
            };
            let fetch = ["fetch", "--quiet", "--no-tags", "--no-recurse-submodules", "--no-write-fetch-head"];
            let name = format!("refs/reins/nested/{commit}");
            self.call(fetch).arg(&git_folder).arg(format!("{commit}:{name}")).output().await?;
            // Git fetches nothing from a shallow or partial clone whose history this repository cannot complete.
            if self.commit_of(&name).await?.is_none() {
                self.copy_repository(git_folder, commit).await?;
            }
        }
        Ok(())
    }

    async fn copy_repository(&self, git_folder: PathBuf, commit: &str) -> Result<()> {
        let copy = self.common_folder().await?.join(COPIES).join(commit);
        let config = copy.join("config");
        off_thread(move || files::remove(&copy).and_then(|()| files::copy_folder(&git_folder, &copy)))
            .await??;
        // A submodule names its folder there, and git would refuse to work once that is gone.
        let unset = self.call(["config", "--file"]).arg(config).arg("--unset").arg("core.worktree");
        unset.output().await.map(drop)
    }

    /// Whether a submodule has another commit checked out than this checkout records.
    pub async fn has_moved_submodule(&self) -> bool {
        let status = self.call(["submodule", "status", "--recursive"]).text().await;
        status.is_ok_and(|status| status.lines().any(|line| line.starts_with('+')))
    }

    fn list_commits<'a>(&self, git_folder: &Path, words: impl IntoIterator<Item = &'a str>) -> Invocation {
        // Git would fail to enter a submodule's folder that is gone, so it is given one that exists.
        let call = self.call(["--work-tree=.", "--git-dir"]).arg(git_folder);
        // With `--missing`, git fetches nothing from a remote that the nested repository names.
        let list = ["rev-list", "--missing=allow-any", "--ignore-missing"];
        list.into_iter().chain(words).fold(call, Invocation::arg).arg("--")
    }
}

/// A `.git` that is a file leads to a git folder elsewhere: a submodule's, or one that stays when this worktree goes.
fn find_in_files(folder: &Path, path: &Path, found: &mut Vec<Found>) {
    for (name, inner) in folders_in(folder) {
        if name == Path::new(".git") {
            found.extend(submodules(&inner, path));
            found.extend(is_git_folder(&inner).then(|| Found { path: path.to_owned(), git_folder: inner }));
        } else if !is_cache(&inner) {
            find_in_files(&inner, &path.join(name), found);
        }
    }
}

/// Those that a git folder stores, at any depth, whether or not they are still checked out.
fn submodules(git_folder: &Path, path: &Path) -> Vec<Found> {
    let (mut found, mut left) = (Vec::new(), vec![(path.to_owned(), git_folder.join("modules"))]);
    while let Some((path, folder)) = left.pop() {
        if is_git_folder(&folder) {
            found.extend(submodules(&folder, &path));
            found.push(Found { path, git_folder: folder });
        } else {
            left.extend(folders_in(&folder).map(|(name, inner)| (path.join(name), inner)));
        }
    }
    found
}

fn is_git_folder(folder: &Path) -> bool {
    folder.join("HEAD").is_file() && folder.join("objects").is_dir()
}

/// The name and path of each. Links are left out.
fn folders_in(folder: &Path) -> impl Iterator<Item = (PathBuf, PathBuf)> + use<> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let folders = entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()));
    folders.map(|entry| (entry.file_name().into(), entry.path()))
}
