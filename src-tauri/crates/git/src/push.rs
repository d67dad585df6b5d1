//! Pushing a branch under its own name. Only commits that the branch itself once had are ever replaced, with a lease.

use std::{
    collections::{BTreeSet, HashSet},
    time::Duration,
};

use reins_types::{ErrorCode, Result};

use crate::{
    Git,
    refs::head_ref,
    remote::{REMOTES, explained},
};

/// For listing one branch. The upload that follows may take much longer.
const ANSWER_WITHIN: Duration = Duration::from_secs(20);
/// What the address of a page for a pull request holds, on the usual forges.
const REQUEST_WORDS: [&str; 3] = ["/pull", "merge_request", "/compare/"];

/// Where the checked-out branch would be pushed.
pub struct Destination {
    pub remote: String,
    pub branch: String,
    /// Empty if the branch follows no other yet.
    upstream: String,
    /// The remote's commit for the branch, if it has one.
    tip: Option<String>,
    /// The push may replace `tip`, if the remote is still there.
    has_lease: bool,
}

pub struct Pushed {
    /// Such as `origin/fix-login`.
    pub branch: String,
    /// The link that the remote printed, which usually leads to a pull request.
    pub link: Option<String>,
}

impl Git {
    /// Asks the remote what it has.
    pub async fn destination(&self) -> Result<Destination> {
        let branch = self.current_branch().await?.ok_or_else(|| {
            ErrorCode::Invalid
                .with("No branch is checked out, so there is none to push. Switch to one first.")
        })?;
        let (name, format) = (head_ref(&branch), "--format=%(push:remotename)\t%(upstream)");
        let configured = self.call(["for-each-ref", format, &name]).text().await?;
        let (preferred, upstream) = configured.split_once('\t').unwrap_or_default();
        let preferred = self.remotes().await?.into_iter().find(|remote| remote == preferred);
        let remote = preferred.or(self.default_remote().await?).ok_or_else(|| {
            ErrorCode::Invalid
                .with("There is no remote named origin to push to. Add one with `git remote add`.")
        })?;
        let url = self.call(["remote", "get-url", "--push", "--", &remote]).text().await?;
        let failure = format!("{branch} was not pushed to {remote}.");
        let tip = self.tip_at(&url, &branch, &failure).await?;
        Ok(Destination { remote, branch, upstream: upstream.into(), tip, has_lease: false })
    }

    /// The commit that a repository has for the branch now.
    pub(crate) async fn tip_at(&self, url: &str, branch: &str, failure: &str) -> Result<Option<String>> {
        let name = head_ref(branch);
        let listed = self.call(["ls-remote", "--", url, &name]).run_within(ANSWER_WITHIN, failure).await;
        let listed = listed.map_err(explained)?;
        Ok(listed.lines().find_map(|line| line.strip_suffix(&name)?.strip_suffix('\t')).map(Into::into))
    }

    /// Lets the push replace what the branch had before it was rebased or amended.
    pub async fn with_lease(&self, to: Destination) -> Result<Destination> {
        let has_lease = match &to.tip {
            Some(tip) => self.once_had(&to.branch, tip).await? && !self.is_ancestor(tip, "HEAD").await?,
            None => false,
        };
        Ok(Destination { has_lease, ..to })
    }

    pub async fn push(
        &self,
        Destination { remote, branch, upstream, tip, has_lease }: &Destination,
    ) -> Result<Pushed> {
        let name = head_ref(branch);
        let lease = tip.as_ref().filter(|_| *has_lease).map(|tip| format!("--force-with-lease={name}:{tip}"));
        let words = ["push", "--quiet"].into_iter().chain(upstream.is_empty().then_some("--set-upstream"));
        let push =
            self.call(words.chain(lease.as_deref())).arg("--").arg(remote).arg(format!("{name}:{name}"));
        let said = push.run_with_hooks_and_read(&format!("{branch} was not pushed to {remote}.")).await;
        Ok(Pushed { branch: format!("{remote}/{branch}"), link: link_in(&said.map_err(explained)?) })
    }

    /// Warnings to show before a task is pushed. The task began at `start`, and is compared with `base`.
    pub async fn push_warnings(&self, to: &Destination, base: &str, start: &str) -> Result<Vec<String>> {
        let Destination { remote, branch, .. } = to;
        let pushed = format!("--remotes={remote}");
        let (foreign, replaced, hidden, private) = tokio::try_join!(
            self.is_foreign(to, base, start),
            self.replaced_commits(to, base),
            self.hidden_files(&pushed, base),
            self.private_commits(base, start)
        )?;
        let foreign = foreign.then(|| {
            format!(
                "{remote} already has a branch {branch}, which this task did not make. Pushing adds the task's \
                 commits to it. For a branch of its own, rename the task's with `git branch -m`."
            )
        });
        Ok(foreign.into_iter().chain(replaced).chain(hidden).chain(private).collect())
    }

    /// A warning of the base's commits that would be pushed with the task's, though no remote has them yet.
    pub(crate) async fn private_commits(&self, base: &str, start: &str) -> Result<Option<String>> {
        // The first push to a new remote is expected to take everything.
        if self.call(["for-each-ref", "--count=1", REMOTES]).text().await?.is_empty() {
            return Ok(None);
        }
        // Once the task has been merged, its own commits are the base's too.
        let shared = if self.is_ancestor("HEAD", base).await? {
            start.to_owned()
        } else {
            self.fork_point(Some(base)).await?
        };
        let list = [
            "rev-list",
            "--no-merges",
            "--no-commit-header",
            "--format=%s",
            &shared,
            "--not",
            "--remotes",
            "--",
        ];
        let subjects = self.call(list).text().await?;
        Ok(subjects.lines().next().map(|newest| {
            let commits = match subjects.lines().count() {
                1 => format!("the commit “{newest}”,"),
                count => format!("{count} commits, up to “{newest}”,"),
            };
            format!("Pushing also publishes {commits} which the task got from its base and no remote has.")
        }))
    }

    /// Whether the push would move a remote branch whose last commit is not one of the task's own.
    async fn is_foreign(&self, to: &Destination, base: &str, start: &str) -> Result<bool> {
        let Destination { remote, branch, upstream, tip: Some(tip), .. } = to else { return Ok(false) };
        // The base's commits are not the task's own, unless the task pushed them before it was merged.
        let has_pushed = *upstream == format!("refs/remotes/{remote}/{branch}");
        let own = ["rev-list", "--first-parent", "HEAD", "--not", start].into_iter();
        let own = self.call(own.chain((!has_pushed).then_some(base))).arg("--").text().await?;
        // Update merges what others have pushed to the task's branch.
        let was_merged_in = has_pushed && !self.is_ancestor(tip, start).await.unwrap_or(true);
        // Git itself refuses to push over commits that the branch lacks.
        let forwards = self.is_ancestor(tip, "HEAD").await.unwrap_or(false);
        Ok(forwards && !was_merged_in && !own.lines().any(|commit| commit == tip))
    }

    /// Warnings of the commits that the lease would replace with nothing like them, and of other people's that it would
    /// rewrite. A rebase keeps a commit's author, date and subject.
    async fn replaced_commits(&self, to: &Destination, base: &str) -> Result<Vec<String>> {
        let Destination { remote, branch, tip: Some(tip), has_lease: true, .. } = to else {
            return Ok(vec![]);
        };
        let list = |range: &[&str]| {
            let list = ["rev-list", "--no-merges", "--no-commit-header", "--format=%ae %at%x09%s"];
            self.call(list.into_iter().chain(range.iter().copied())).arg("--").text()
        };
        let (old, new) =
            tokio::try_join!(list(&[tip, "--not", "HEAD", base]), list(&["HEAD", "--not", tip]))?;
        let new: HashSet<_> = new.lines().collect();
        let (kept, dropped): (Vec<_>, Vec<_>) = old.lines().partition(|commit| new.contains(commit));
        let dropped = dropped.iter().filter_map(|commit| commit.split_once('\t')).map(|(_, subject)| {
            format!(
                "Pushing takes the commit “{subject}” off {remote}/{branch}, since the task no longer has it."
            )
        });
        let person = self.call(["var", "GIT_AUTHOR_IDENT"]).text().await.unwrap_or_default().to_lowercase();
        let authors = kept.iter().filter_map(|commit| Some(commit.split_once(' ')?.0.to_lowercase()));
        let others = BTreeSet::from_iter(authors.filter(|author| !person.contains(&format!("<{author}>"))));
        let rewritten = others.iter().map(|author| {
            format!(
                "Pushing rewrites commits by {author} on {remote}/{branch}, who may still be working on them."
            )
        });
        Ok(dropped.chain(rewritten).collect())
    }

    /// Warnings of files that unpushed commits wrote and that the review does not show, as after a discard. `pushed`
    /// names the commits that are there already.
    pub(crate) async fn hidden_files(&self, pushed: &str, base: &str) -> Result<Vec<String>> {
        let written = self.paths_written_by(&["HEAD", "--not", base, pushed]).await?;
        let shown = self.changed_since(&self.fork_point(Some(base)).await?).await?;
        let hidden = BTreeSet::from_iter(written.into_iter().filter(|path| !shown.contains(path)));
        let warning = |path| {
            format!(
                "{path} is no longer among the changes, but a commit still holds it, and would be pushed."
            )
        };
        Ok(hidden.into_iter().map(warning).collect())
    }
}

/// Only the remote's own lines count, and not a local hook's.
fn link_in(said: &str) -> Option<String> {
    let words = said.lines().filter_map(|line| line.strip_prefix("remote:")).flat_map(str::split_whitespace);
    let is_link = |word: &&str| {
        (word.starts_with("https://") || word.starts_with("http://"))
            && word.bytes().all(|it| it.is_ascii_graphic())
    };
    let links = Vec::from_iter(words.filter(is_link));
    let request = links.iter().find(|link| REQUEST_WORDS.iter().any(|word| link.contains(word)));
    request.or(links.first()).map(|link| (*link).to_owned())
}
