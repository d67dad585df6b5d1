//! The open turns in one checkout, and which of them each change belongs to.
//!
//! A change belongs to the turn that last began a call. So where sessions work in one folder at once, a snapshot is
//! also taken whenever another of them acts.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use reins_git::{
    Git,
    checkpoint::{Checkpoint, Mark, Snapshot, Store, net},
    off_thread,
};
use reins_types::{
    Error, ErrorCode, Result,
    review::LineCounts,
    session::{Session, SessionId},
    turn::TurnFiles,
};
use tokio::sync::{OwnedRwLockReadGuard, RwLock};

use crate::{environment::Environment, ids::new_id};

/// A turn's first call waits no longer for its checkpoint.
const PATIENCE: Duration = Duration::from_secs(30);
const SHARED: &str = "Another session worked in this folder at the same time. What its commands wrote while one of \
                      this session's ran may be counted here, and the reverse.";
const NOT_ITS_OWN: &str =
    "What changed while a turn waited for you, or while Reins merged, is left out of that turn.";
const CUT_OFF: &str = "Reins was stopped during a turn, so all that was edited until it started again counts as that \
                       turn's.";

pub struct Checkout {
    pub top: PathBuf,
    store: Store,
    environment: Arc<Environment>,
    in_use: Arc<RwLock<()>>,
    /// Keeps the store from being pruned.
    using: Option<OwnedRwLockReadGuard<()>>,
    /// The files when they were last looked at.
    last: Snapshot,
    /// The one that acted last comes last.
    turns: Vec<OpenTurn>,
    /// Until a turn begins another call, what changes is the person's doing.
    persons: bool,
}

struct OpenTurn {
    session: SessionId,
    /// Why it is no longer known what the turn has changed.
    checkpoint: Result<Checkpoint>,
}

pub fn unknown(error: &Error) -> TurnFiles {
    TurnFiles::Unknown { why: error.message.clone() }
}

impl Checkout {
    pub fn new(top: PathBuf, store: Store, environment: Arc<Environment>, in_use: Arc<RwLock<()>>) -> Self {
        Self {
            top,
            store,
            environment,
            in_use,
            using: None,
            last: Snapshot::default(),
            turns: Vec::new(),
            persons: false,
        }
    }

    pub async fn git(&mut self) -> Result<Git> {
        if !self.top.join(".git").exists() {
            crate::folders::require(&self.top)?;
            return Err(
                ErrorCode::NotRepository.with(format!("{} is not in a git repository.", self.top.display()))
            );
        }
        if self.using.is_none() {
            self.using = Some(self.in_use.clone().read_owned().await);
        }
        Ok(Git::new(&self.top, self.environment.login().await))
    }

    /// Takes a snapshot, and gives what has changed since the last one to the turn that acted last.
    pub async fn look(&mut self) -> Result<Snapshot> {
        let looking = async {
            let git = self.git().await?;
            let now = git.snapshot(&self.store, &self.last).await?;
            let found = match self.turns.is_empty() {
                true => Default::default(),
                false => git.steps(&self.store, &self.last, &now).await?,
            };
            Ok((now, found))
        };
        let late =
            |_| ErrorCode::GitFailed.with(format!("Git took more than {} seconds.", PATIENCE.as_secs()));
        let looked: Result<_> = tokio::time::timeout(PATIENCE, looking).await.map_err(late).and_then(|it| it);
        let (now, (steps, left_out)) = looked.inspect_err(|error| {
            self.turns.iter_mut().for_each(|turn| turn.checkpoint = Err(error.clone()));
        })?;
        if let Some(OpenTurn { checkpoint: Ok(checkpoint), .. }) = self.turns.last_mut() {
            if !self.persons {
                checkpoint.steps.extend(steps);
            } else if !steps.is_empty() {
                checkpoint.left_out.extend(steps.into_iter().map(|step| step.path));
                checkpoint.warning.get_or_insert_with(|| NOT_ITS_OWN.into());
            }
            checkpoint.left_out.extend(left_out);
        }
        self.last.clone_from(&now);
        Ok(now)
    }

    /// After a rewind, whose changes belong to no open turn.
    pub async fn disown_changes(&mut self) {
        if !self.turns.is_empty() {
            self.turns.push(OpenTurn { session: SessionId::new(), checkpoint: Ok(Checkpoint::default()) });
            self.look().await.ok();
            self.turns.pop();
        }
    }

    pub(super) fn acted_last(&self, session: &str) -> bool {
        self.turns.last().is_some_and(|turn| turn.session == session)
    }

    /// Returns whether that is a change.
    pub(super) async fn give_to_person(&mut self) -> bool {
        let changes = !self.turns.is_empty() && !self.persons;
        if changes {
            self.look().await.ok();
            self.persons = true;
        }
        changes
    }

    pub(super) async fn take_from_person(&mut self) {
        if self.persons {
            self.look().await.ok();
            self.persons = false;
        }
    }

    /// For a message that joins the session's turn, and has this position in the transcript.
    pub(super) async fn mark(&mut self, session: &str, position: u32) {
        let Ok(files) = self.look().await else { return };
        let turn = self.turns.iter_mut().find(|turn| turn.session == session);
        if let Some(OpenTurn { checkpoint: Ok(checkpoint), .. }) = turn {
            checkpoint.marks.insert(position, Mark { steps: checkpoint.steps.len(), files });
        }
    }

    /// Returns the name of the turn's checkpoint.
    pub(super) async fn begin(&mut self, session: &Session) -> Result<String> {
        let start = self.look().await?;
        // A turn with no gate begins no call that we hear of.
        self.persons = false;
        let inside = Path::new(&session.folder).strip_prefix(&self.top).unwrap_or(Path::new(""));
        if !start.covers(&inside.iter().map(|part| format!("{}/", part.display())).collect::<String>()) {
            return Err(ErrorCode::NotRepository.with(format!("Git ignores {}.", session.folder)));
        }
        let (name, checkpoint) = (new_id(), Checkpoint { start, ..Checkpoint::default() });
        let checkpoint = self.save(&name, checkpoint).await?;
        self.turns.insert(0, OpenTurn { session: session.id.clone(), checkpoint: Ok(checkpoint) });
        Ok(name)
    }

    pub(super) async fn give_to(&mut self, session: &str) {
        self.take_from_person().await;
        let Some(at) = self.turns.iter().position(|turn| turn.session == session) else { return };
        if at + 1 == self.turns.len() {
            return;
        }
        self.look().await.ok();
        self.turns[at..].rotate_left(1);
        for checkpoint in self.turns.iter_mut().filter_map(|turn| turn.checkpoint.as_mut().ok()) {
            checkpoint.warning = Some(SHARED.into());
        }
    }

    /// `None` for a turn that began without a checkpoint.
    pub(super) async fn end(&mut self, session: &str, name: Option<String>) -> Result<Option<TurnFiles>> {
        let at = self.turns.iter().position(|turn| turn.session == session);
        if at.is_some_and(|at| at + 1 == self.turns.len()) {
            self.look().await.ok();
        }
        let (open, Some(name)) = (at.map(|at| self.turns.remove(at)), name) else { return Ok(None) };
        let checkpoint = match open {
            Some(turn) => turn.checkpoint?,
            None => self.cut_off(&name).await?,
        };
        let left_out = checkpoint.newly_left_out() as u32;
        let (steps, store) = (net(&self.save(&name, checkpoint).await?.steps), self.store.clone());
        let files = off_thread(move || store.describe(&steps)).await?;
        let sum = |side: fn(LineCounts) -> u32| files.iter().filter_map(|file| file.lines).map(side).sum();
        let lines = LineCounts { added: sum(|lines| lines.added), removed: sum(|lines| lines.removed) };
        Ok(Some(TurnFiles::Changed { count: files.len() as u32, lines, left_out }))
    }

    /// For a turn that an earlier host began.
    async fn cut_off(&mut self, name: &str) -> Result<Checkpoint> {
        let (store, name) = (self.store.clone(), name.to_owned());
        let (git, now) = (self.git().await?, self.look().await?);
        let begun = off_thread(move || store.load(&name)).await?;
        let start = begun.ok_or_else(|| ErrorCode::NotFound.with("Its checkpoint is gone."))?.start;
        let (steps, left_out) = git.steps(&self.store, &start, &now).await?;
        Ok(Checkpoint { start, steps, left_out, warning: Some(CUT_OFF.into()), ..Checkpoint::default() })
    }

    pub async fn save(&self, name: &str, checkpoint: Checkpoint) -> Result<Checkpoint> {
        let (store, name) = (self.store.clone(), name.to_owned());
        off_thread(move || store.save(&name, &checkpoint).map(|()| checkpoint)).await?
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[tokio::test]
    async fn what_changes_while_a_turn_waits_for_the_person_is_named_and_is_not_its_own() {
        let root = tempfile::tempdir().unwrap();
        let (top, home) = (root.path().join("project"), root.path().display().to_string());
        let variables =
            [("PATH", std::env::var("PATH").unwrap()), ("HOME", home), ("SHELL", "/bin/sh".into())];
        let variables =
            crate::environment::Variables::from(variables.map(|(name, it)| (name.to_owned(), it)));
        let mut git = std::process::Command::new("git");
        assert!(git.env_clear().envs(&variables).args(["init", "-q"]).arg(&top).status().unwrap().success());
        let store = Store::new(root.path().join("data/checkpoints"));
        let mut checkout =
            Checkout::new(top.clone(), store.clone(), Environment::new(variables).into(), Arc::default());
        let start = checkout.look().await.unwrap();
        checkout.turns.push(OpenTurn {
            session: "s".into(),
            checkpoint: Ok(Checkpoint { start, ..Default::default() }),
        });
        let write = |name: &str| std::fs::write(top.join(name), name).unwrap();

        write("before");
        checkout.give_to_person().await;
        write("mine");
        checkout.give_to("s").await;
        write("later");
        checkout.end("s", Some("turn".into())).await.unwrap();
        let Checkpoint { steps, left_out, warning, .. } = store.load("turn").unwrap();
        assert_eq!(Vec::from_iter(steps.into_iter().map(|step| step.path)), ["before", "later"]);
        assert_eq!((Vec::from_iter(left_out), warning.as_deref()), (vec!["mine".into()], Some(NOT_ITS_OWN)));
    }
}
