//! Putting a worktree away, and bringing it back as it was.
//!
//! Its folder and its git folder are moved, not copied, so every kind of work goes along: staged, untracked,
//! ignored, or inside a submodule. Refs keep its commits and staged files from git's clean-up. Only then is space
//! won back, by deleting what can be made again. Either direction can be cut short and run again.

use std::{
    fs,
    path::{Path, PathBuf},
    time::SystemTime,
};

use reins_process::files::exact_path;
use reins_types::{ErrorCode, Result};

use crate::{
    Git,
    changes::path_of,
    files::{self, cannot, exists},
    first_free, is_worktree,
    names::free_branch,
    off_thread,
    refs::head_ref,
    run::records,
    worktree::registered,
};

/// Folders that tools fill again, besides those that say so themselves with a `CACHEDIR.TAG`.
const CACHES: [&str; 2] = ["node_modules", "__pycache__"];
const FILES: &str = "files";
/// Lists the files that were deleted because git has them.
const THINNED: &str = "thinned";

/// One worktree, and where it is kept while it is put away.
pub struct Shelf {
    /// In the repository's own checkout.
    pub git: Git,
    pub id: String,
    pub worktree: PathBuf,
    /// On the same disk as `worktree`.
    pub place: PathBuf,
}

pub struct Restored {
    pub branch: String,
    /// No files were kept, so they were checked out anew.
    pub fresh: bool,
}

/// What need not be kept, as of a moment.
struct Spare {
    clean: Vec<u8>,
    ignored: Vec<u8>,
    seen: SystemTime,
}

impl Shelf {
    pub fn has_repository(&self) -> bool {
        self.git.folder.join(".git").exists()
    }

    /// The commit that is checked out, which git knows even if the folder is gone.
    pub async fn head(&self) -> Result<Option<String>> {
        let Some(own) = registered(&self.git.common_folder().await?, &self.worktree) else { return Ok(None) };
        self.git
            .call(["--git-dir"])
            .arg(own)
            .arg("rev-parse")
            .arg("-q")
            .arg("--verify")
            .arg("HEAD")
            .maybe()
            .await
    }

    pub async fn put_away(&self, branch: &str) -> Result<()> {
        if !self.has_repository() {
            return self.move_files();
        }
        let head = self.head().await?.or(self.git.branch_commit(branch).await?);
        self.keep("head", head).await?;
        let (inside, mut spare) = (self.git.at(&self.worktree), None);
        if is_worktree(&self.worktree) {
            // An index with conflicts has no tree. Then every file stays.
            let staged = inside.call(["write-tree"]).text().await.ok();
            if staged.is_some() {
                spare = Some(inside.spare().await?);
            }
            self.keep("staged", staged).await?;
        }
        let common = self.git.common_folder().await?;
        let own = registered(&common, &self.worktree);
        self.move_files()?;
        own.map_or(Ok(()), |own| files::rename(&own, &self.kept_git_folder(&common)))?;
        let place = self.place.clone();
        off_thread(move || spare.map(|spare| spare.delete(&place))).await.map(drop)
    }

    /// Also mends a worktree that was deleted or broken by hand. `start` serves if all of its commits are gone.
    pub async fn bring_back(&self, branch: &str, start: &str) -> Result<Restored> {
        let common = self.git.common_folder().await?;
        let kept = self.git.commit_of(&self.name("head")).await?;
        let fallback = kept.clone().or(self.git.branch_commit(branch).await?);
        let fallback = fallback.unwrap_or_else(|| start.to_owned());
        let fresh = self.return_files()?;
        let relinked = self.link(&common, branch)?;

        let inside = self.git.at(&self.worktree);
        let commit = kept.or(inside.commit_of("HEAD").await?).unwrap_or(fallback);
        let branch = inside.attach(&commit).await?.unwrap_or_else(|| branch.to_owned());
        if relinked {
            inside.call(["read-tree", "HEAD"]).bytes().await?;
        }
        let checkout = inside.call(["checkout-index", "--index", "--quiet"]);
        if fresh {
            checkout.arg("--all").bytes().await?;
        } else if let Ok(thinned) = fs::read(self.place.join(THINNED)) {
            let top = self.worktree.clone();
            let absent = off_thread(move || {
                let absent = records(&thinned).filter(|path| !exists(&top.join(exact_path(path))));
                absent.collect::<Vec<_>>().join(&0)
            });
            checkout.arg("-z").arg("--stdin").input(&absent.await?)?.bytes().await?;
        }
        self.delete().await?;
        Ok(Restored { branch, fresh })
    }

    /// Deletes all that was kept.
    pub async fn delete(&self) -> Result<()> {
        let mut kept = vec![self.place.clone()];
        if self.has_repository() {
            for name in ["head", "staged"] {
                self.git.call(["update-ref", "-d", &self.name(name)]).bytes().await?;
            }
            kept.push(self.kept_git_folder(&self.git.common_folder().await?));
        }
        off_thread(move || kept.iter().try_for_each(|folder| files::remove(folder))).await?
    }

    fn name(&self, part: &str) -> String {
        format!("refs/reins/removed/{}/{part}", self.id)
    }

    fn kept_git_folder(&self, common: &Path) -> PathBuf {
        common.join("reins-removed").join(&self.id)
    }

    async fn keep(&self, part: &str, object: Option<String>) -> Result<()> {
        let Some(object) = object else { return Ok(()) };
        self.git.call(["update-ref", &self.name(part), &object]).bytes().await.map(drop)
    }

    fn move_files(&self) -> Result<()> {
        if exists(&self.worktree) { files::rename(&self.worktree, &self.place.join(FILES)) } else { Ok(()) }
    }

    /// Returns whether there were none.
    fn return_files(&self) -> Result<bool> {
        let (kept, worktree) = (self.place.join(FILES), &self.worktree);
        let in_the_way = exists(worktree) && exists(&kept);
        if in_the_way || worktree.is_symlink() || worktree.join(".git").is_dir() {
            return Err(ErrorCode::Invalid.with(format!(
                "Something else is at {} now. Move it away, and restore the task again.",
                worktree.display()
            )));
        }
        if kept.symlink_metadata().is_ok_and(|found| found.is_dir()) {
            files::rename(&kept, worktree)?;
        }
        fs::create_dir_all(worktree).map_err(cannot("create", worktree))?;
        let entries = fs::read_dir(worktree).map_err(cannot("read", worktree))?;
        Ok(entries.flatten().all(|entry| entry.file_name() == ".git") && !exists(&self.place.join(THINNED)))
    }

    /// Makes the folder and a git folder name each other. Returns whether that git folder is a new one.
    fn link(&self, common: &Path, branch: &str) -> Result<bool> {
        let (kept, all) = (self.kept_git_folder(common), common.join("worktrees"));
        let name = self.worktree.file_name().unwrap_or_default().to_string_lossy();
        let own = registered(common, &self.worktree);
        let new = own.is_none() && !exists(&kept);
        let own = own.unwrap_or_else(|| all.join(first_free(&name, |name| exists(&all.join(name)))));
        let write =
            |file: PathBuf, line: String| fs::write(&file, line + "\n").map_err(cannot("write", &file));
        if new {
            // The three files that gitrepository-layout(5) asks of a worktree's git folder.
            fs::create_dir_all(&own).map_err(cannot("create", &own))?;
            write(own.join("commondir"), "../..".to_owned())?;
            write(own.join("HEAD"), format!("ref: {}", head_ref(branch)))?;
        } else if !exists(&own) {
            files::rename(&kept, &own)?;
        }
        let link = self.worktree.join(".git");
        write(own.join("gitdir"), link.display().to_string())?;
        files::remove(&link)?;
        write(link, format!("gitdir: {}", own.display()))?;
        Ok(new)
    }
}

impl Git {
    async fn spare(&self) -> Result<Spare> {
        let seen = SystemTime::now();
        // A filter may leave out part of a file, such as a notebook's output, and git still calls it clean.
        let tracked = self.call(["ls-files", "-z", "-v", "--", ":(attr:!filter)"]).bytes();
        let ignored = ["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"];
        let (tracked, ignored, dirt) = tokio::try_join!(tracked, self.call(ignored).bytes(), self.dirt())?;
        // Any other tag is a file that git was told not to look at.
        let watched = records(&tracked).filter_map(|record| record.strip_prefix(b"H "));
        let clean: Vec<_> = watched.filter(|path| !dirt.contains_key(&path_of(path))).collect();
        Ok(Spare { clean: clean.join(&0), ignored, seen })
    }

    /// Sees that the checked-out branch is at the commit. If it has moved on or is in use, a new one is made.
    async fn attach(&self, commit: &str) -> Result<Option<String>> {
        let Some(branch) = self.current_branch().await? else { return Ok(None) };
        let is_at = self.commit_of("HEAD").await?.as_deref() == Some(commit);
        if is_at && self.checkouts_of(&branch).await?.len() == 1 {
            return Ok(Some(branch));
        }
        let branch = free_branch(&branch, &self.branches().await?);
        self.call(["update-ref", &head_ref(&branch), commit, ""]).bytes().await?;
        self.call(["symbolic-ref", "HEAD", &head_ref(&branch)]).bytes().await?;
        Ok(Some(branch))
    }
}

impl Spare {
    /// What cannot be deleted merely stays.
    fn delete(self, place: &Path) -> Option<()> {
        fs::write(place.join(THINNED), &self.clean).ok()?;
        let top = place.join(FILES);
        let found = |path: &[u8]| {
            let path = files::unlinked(&top, &exact_path(path))?;
            Some((path.symlink_metadata().ok()?, path))
        };
        for (found, file) in records(&self.clean).filter_map(found) {
            if found.is_file() && found.modified().is_ok_and(|modified| modified < self.seen) {
                fs::remove_file(file).ok();
            }
        }
        for (found, folder) in records(&self.ignored).filter_map(found) {
            if found.is_dir()
                && (CACHES.iter().any(|name| folder.ends_with(name)) || exists(&folder.join("CACHEDIR.TAG")))
            {
                fs::remove_dir_all(folder).ok();
            }
        }
        Some(())
    }
}
