//! A rewind's files. The steps are stored before the first is taken, and are struck off in the transaction that
//! records the rewind. If that never comes, by a failure or a kill, they are taken back.

use std::path::{Path, PathBuf};

use reins_git::{
    checkpoint::{Checkpoint, IfChanged, Step},
    off_thread,
};
use reins_store::Fact;
use reins_types::{
    ErrorCode, Result,
    chat::{Body, Level},
    rewind::Rewind,
    session::{Session, SessionId},
    turn::TurnFiles,
};
use serde::{Deserialize, Serialize};

use super::{Timeline, history::History};
use crate::{
    checkpoints::{Checkout, KEPT_DAYS},
    ids::new_id,
};

/// A place in the order of a session's turns and rewinds.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Moment {
    pub turn: u32,
    /// 0 for the turn itself, and otherwise the number of a rewind that followed it.
    pub rewind: u32,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Unfinished {
    pub checkpoint: String,
    #[serde(default)]
    session: SessionId,
    top: PathBuf,
    folder: PathBuf,
}

/// The changes that a move takes back.
pub struct Changes {
    /// As from [`checkpoints_of`].
    pub names: Vec<Result<String, String>>,
    /// Of the first checkpoint, only what follows this mark.
    pub mark: Option<u32>,
    /// A file that is kept would otherwise lose the version that was asked for, so that is named.
    pub is_undo: bool,
}

const NO_MARK: &str = "No checkpoint was made at that message.";
const MOST_NAMED: usize = 20;

/// The checkpoint of each turn and rewind that `wanted` picks, oldest first, or else why it has none.
pub fn checkpoints_of(history: &History, wanted: impl Fn(Moment) -> bool) -> Vec<Result<String, String>> {
    let turns = history.turns.iter().map(|turn| {
        let name = match (&turn.files, &turn.checkpoint) {
            (Some(TurnFiles::Unknown { why }), _) => Err(why.clone()),
            (_, name) => name.clone().ok_or_else(|| "No checkpoint was made.".to_owned()),
        };
        (Moment { turn: turn.number, rewind: 0 }, name)
    });
    let rewinds = history.rewinds.iter().filter_map(|rewind| {
        Some((Moment { turn: rewind.after_turn, rewind: rewind.number }, Ok(rewind.checkpoint.clone()?)))
    });
    let mut all: Vec<_> = turns.chain(rewinds).filter(|(moment, _)| wanted(*moment)).collect();
    all.sort_by_key(|(moment, _)| *moment);
    all.into_iter().map(|(_, name)| name).collect()
}

impl Timeline {
    /// The steps that take these checkpoints' changes back, which `report` is told of.
    pub(super) async fn plan_files(
        &self,
        checkout: &mut Checkout,
        Changes { names, mark, is_undo }: Changes,
        report: &mut Rewind,
    ) -> Result<Vec<Step>> {
        let (git, now, store) =
            (checkout.git().await?, checkout.look().await?, self.checkpoints.store.clone());
        let pruned = || format!("Checkpoints are kept for {KEPT_DAYS} days.");
        let load = move |name: Result<String, String>| store.load(&name?).ok_or_else(pruned);
        let mut loaded: Vec<_> = off_thread(move || names.into_iter().map(load).collect()).await?;
        if let Some((first, mark)) = loaded.first_mut().zip(mark) {
            *first = first.clone().and_then(|whole| whole.since(mark).ok_or_else(|| NO_MARK.to_owned()));
        }
        if let Some(Err(why)) = loaded.first().filter(|_| loaded.iter().all(Result::is_err)) {
            return Err(ErrorCode::NotFound.with(why));
        }
        let mut all = Checkpoint::default();
        let mut warn = |warning: String| {
            if !report.warnings.contains(&warning) {
                report.warnings.push(warning);
            }
        };
        for checkpoint in loaded {
            let Ok(checkpoint) =
                checkpoint.map_err(|why| warn(format!("Some turns' files stay as they are. {why}")))
            else {
                continue;
            };
            if checkpoint.start.head.is_some() && checkpoint.start.head != now.head {
                warn(
                    "Commits and branches stay as they are, so what goes back shows as uncommitted changes."
                        .into(),
                );
            }
            checkpoint.warning.into_iter().for_each(&mut warn);
            all.steps.extend(checkpoint.steps);
            all.left_out.extend(checkpoint.left_out);
        }
        let store = self.checkpoints.store.clone();
        let plan = git.plan_reversal(&store, &now, &all.steps).await?;
        for path in plan.kept.iter().chain(&plan.left_out).filter(|_| is_undo).take(MOST_NAMED) {
            let copy = all.steps.iter().find(|step| step.path == *path).and_then(|it| store.copy_before(it));
            copy.into_iter().for_each(|copy| {
                warn(format!("{path} as it was before the rewind is in {}", copy.display()))
            });
        }
        all.left_out.extend(plan.left_out);
        (report.kept, report.left_out) =
            (plan.kept.into_iter().collect(), all.left_out.into_iter().collect());
        let steps;
        (report.files, steps) = off_thread(move || (store.describe(&plan.steps), plan.steps)).await?;
        Ok(steps)
    }

    /// Takes the steps, and then has `record` store the rewind with its checkpoint's name. `record` must call
    /// [`Self::strike_off`] in its transaction.
    pub(super) async fn change_files(
        &self,
        checkout: &mut Checkout,
        session: &Session,
        steps: Vec<Step>,
        record: impl FnOnce(&Unfinished) -> Result<()>,
    ) -> Result<()> {
        let work = Unfinished {
            checkpoint: new_id(),
            session: session.id.clone(),
            top: checkout.top.clone(),
            folder: session.folder.clone().into(),
        };
        let steps =
            checkout.save(&work.checkpoint, Checkpoint { steps, ..Checkpoint::default() }).await?.steps;
        self.db.set_fact(Fact::UnfinishedRewinds, &[self.unfinished()?, vec![work.clone()]].concat())?;
        let done = match self.apply(&work, steps, IfChanged::Fail).await.and_then(|()| record(&work)) {
            Ok(()) => Ok(()),
            Err(error) => Err(error.code.with(match self.take_back(&work).await {
                Ok(()) => format!("Nothing was rewound. {error}"),
                Err(second) => {
                    format!("{error} Some files had been rewound, and could not be put back yet. {second}")
                }
            })),
        };
        checkout.disown_changes().await;
        done
    }

    pub(super) fn strike_off(&self, work: &Unfinished) -> Result<()> {
        let rest: Vec<_> = self.unfinished()?.into_iter().filter(|other| other != work).collect();
        self.db.set_fact(Fact::UnfinishedRewinds, &rest)
    }

    /// Puts back the files of each rewind that an earlier host was killed in.
    pub async fn recover(&self) -> Result<()> {
        for work in self.unfinished()? {
            if let Err(error) = self.take_back(&work).await {
                let text = format!("A rewind was cut short, and its files are not all back yet. {error}");
                tracing::warn!("{}: {text}", work.top.display());
                if let Ok(record) = self.sessions.records.get(&work.session) {
                    record.warn(
                        record
                            .transcript()
                            .push(None, Body::Notice { level: Level::Warning, text })
                            .map(drop),
                    );
                }
            }
        }
        Ok(())
    }

    /// Before another rewind in the checkout, which a later taking back would otherwise undo.
    pub(super) async fn take_back_earlier(&self, checkout: &mut Checkout) -> Result<()> {
        let top: &Path = &checkout.top.clone();
        for work in self.unfinished()?.iter().filter(|work| work.top == top) {
            checkout.look().await.ok();
            let taken = self.take_back(work).await;
            checkout.disown_changes().await;
            taken.map_err(|error| {
                error.code.with(format!("The files of an earlier rewind are not all back yet. {error}"))
            })?;
        }
        Ok(())
    }

    /// If it fails it stays listed, to be tried again by the next host or rewind, until its checkpoint is pruned.
    async fn take_back(&self, work: &Unfinished) -> Result<()> {
        if let Ok(Checkpoint { steps, .. }) = self.checkpoints.load(Some(work.checkpoint.clone())).await {
            // Files are not written where a checkout that has moved used to be.
            crate::folders::require(&work.top)?;
            self.apply(work, steps.iter().map(Step::reversed).collect(), IfChanged::Skip).await?;
        }
        // On a full disk it stays listed, and the next host finds nothing left to take back.
        self.strike_off(work).ok();
        Ok(())
    }

    async fn apply(&self, work: &Unfinished, steps: Vec<Step>, if_changed: IfChanged) -> Result<()> {
        let (store, work) = (self.checkpoints.store.clone(), work.clone());
        off_thread(move || store.apply(&work.top, &steps, &work.folder, if_changed)).await?
    }

    fn unfinished(&self) -> Result<Vec<Unfinished>> {
        Ok(self.db.fact(Fact::UnfinishedRewinds)?.unwrap_or_default())
    }
}
