//! The host's side of a session's monitor. It keeps the monitor's policy current, tells it what has passed the hook,
//! and brings what it asks to [`Gate::check`].

use std::{collections::HashMap, path::PathBuf, sync::Arc};

use reins_gate::{Allowed, Operation, Ruling, ToolCall};
use reins_monitor::{Answer, Attempt, Clearance, Duty, FromMonitor, Link, Outcome, Reports, ToMonitor, Verb};
use reins_process::Tree;
use reins_session::{Decided, Machine, Stage, Trapped};
use reins_types::{
    PermissionMode, Result,
    chat::{Action, Body, ChangeKind, FileChange, Level},
    log::{Decider, LogOutcome},
    monitor::Habits,
    session::Surface,
};
use serde_json::json;
use tokio::task::{AbortHandle, JoinSet};

use super::Gate;
use crate::{launcher::private_files, policy::Policy};

pub(super) struct Monitor {
    link: Link,
    habits: Habits,
    /// What it was last sent.
    sent: Option<(Policy, PermissionMode, Duty)>,
}

impl Gate {
    /// Call it once the machine knows that the agent has started. Until then a monitored agent waits.
    pub fn follow_monitor(self: &Arc<Self>, tree: &Tree, habits: Habits) {
        let Some((link, reports)) = Link::open(tree) else {
            *self.monitor.lock() = None;
            return;
        };
        *self.monitor.lock() = Some(Monitor { link: link.clone(), habits, sent: None });
        self.update_monitor(&self.policy());
        tokio::spawn(self.clone().hear_monitor(link, reports));
    }

    async fn hear_monitor(self: Arc<Self>, link: Link, mut reports: Reports) {
        let (mut changes, mut standing) = (self.record.changes(), self.standing());
        // Dropping a task withdraws its request.
        let (mut tasks, mut asks) = (JoinSet::new(), HashMap::<u64, AbortHandle>::new());
        loop {
            let report = tokio::select! {
                biased;
                _ = changes.changed() => {
                    let (mode, duty, turn) = std::mem::replace(&mut standing, self.standing());
                    if (mode, duty) != (standing.0, standing.1) {
                        self.update_monitor(&self.policy());
                    }
                    if turn.is_some() && standing.2.is_none() {
                        link.send(&ToMonitor::TurnEnded);
                    }
                    continue;
                }
                Some(ended) = tasks.join_next() => {
                    ended.ok().and_then(|id| asks.remove(&id));
                    continue;
                }
                report = reports.next() => report,
            };
            match report {
                Some(FromMonitor::Started) => {}
                Some(FromMonitor::Unavailable { why }) => {
                    self.record.warn(self.record.observe(|_, machine| machine.monitor_failed(why)));
                }
                Some(FromMonitor::RulesChanged) => {
                    let policy = self.settled_policy().await;
                    self.monitor.lock().iter_mut().for_each(|monitor| monitor.sent = None);
                    self.update_monitor(&policy);
                }
                Some(FromMonitor::Ask { id, attempt }) => {
                    asks.insert(id, tasks.spawn(self.clone().answer_monitor(link.clone(), id, attempt)));
                }
                Some(FromMonitor::Withdrawn { id }) => asks.remove(&id).iter().for_each(AbortHandle::abort),
                Some(FromMonitor::Decided { attempt, outcome }) => {
                    self.record.warn(self.log_attempt(&attempt, outcome))
                }
                None => return,
            }
        }
    }

    /// The mode and the duty that the monitor must have now, and the turn under way.
    fn standing(&self) -> (PermissionMode, Duty, Option<u32>) {
        self.record.read(|machine| {
            let duty = match (machine.has_hook(), machine.monitor_keeps_mode()) {
                (_, true) => Duty::Mode,
                (true, false) => Duty::BehindHook,
                (false, false) => Duty::Guards,
            };
            (machine.guard_mode(None), duty, machine.turn().map(|turn| turn.number))
        })
    }

    pub(super) fn update_monitor(&self, policy: &Policy) {
        let (mode, duty, _) = self.standing();
        let is_current =
            |sent: &(Policy, _, _)| (sent.1, sent.2) == (mode, duty) && sent.0.has_same_rules(policy);
        if self.monitor.lock().as_ref().is_none_or(|monitor| monitor.sent.as_ref().is_some_and(is_current)) {
            return;
        }
        // The stamps come first, so that a change in between is noticed later.
        let stamps = self.context.policies.stamps(&self.record.session().folder);
        let policy = self.policy();
        if let Some(Monitor { link, habits, sent }) = &mut *self.monitor.lock() {
            let mut message = policy.for_monitor(mode, duty, habits.clone(), stamps);
            // The agent is told to read these, though they lie among Reins' own data.
            let [_, instructions, prompt] = private_files(&self.context.policies.profile, self.record.id());
            message.exempt.extend([instructions, prompt]);
            link.send(&ToMonitor::Policy(message.into()));
            *sent = Some((policy, mode, duty));
        }
    }

    /// Tells the monitor how a call has come out of the hook, so that what was allowed is not asked about again.
    pub(super) async fn clear(
        &self,
        call: &ToolCall,
        stage: &Stage,
        ruling: Ruling,
        policy: &Policy,
        covered: &[PathBuf],
    ) {
        let Some(link) = self.monitor.lock().as_ref().map(|monitor| monitor.link.clone()) else { return };
        let clearance = match (stage, ruling) {
            (Stage::Worker(_) | Stage::Monitor(_), _) | (_, Ruling::Replies(_)) => return,
            (_, Ruling::Allow(Allowed::ByPerson) | Ruling::AskInTerminal) => {
                Clearance::Person { shown: policy.reasons_to_ask(call, covered) }
            }
            (_, Ruling::Allow(Allowed::ByRule)) => Clearance::Rule,
            (Stage::Prompt | Stage::Request(_), Ruling::Pass) => return,
            (Stage::BeforeRun(_), Ruling::Pass) | (_, Ruling::Allow(Allowed::ByMode) | Ruling::Deny(_)) => {
                Clearance::Unasked
            }
        };
        link.deliver(&ToMonitor::Cleared {
            call: call.operation.clone(),
            cwd: policy.folder_of(call),
            clearance,
        })
        .await;
    }

    async fn answer_monitor(self: Arc<Self>, link: Link, id: u64, attempt: Attempt) -> u64 {
        let decided = self.check(call_of(&attempt), Stage::Monitor(trapped(&attempt)), None).await;
        let answer = match decided.map(Decided::ruling) {
            Ok(Ruling::Allow(_)) => Answer::Allow,
            Ok(Ruling::Deny(message)) => Answer::Deny { message },
            Ok(Ruling::Pass | Ruling::AskInTerminal | Ruling::Replies(_)) => {
                Answer::Deny { message: reins_gate::denial(None) }
            }
            Err(error) => Answer::Deny { message: format!("Reins could not check this call: {error}") },
        };
        link.send(&ToMonitor::Answer { id, answer });
        id
    }

    fn log_attempt(&self, attempt: &Attempt, outcome: Outcome) -> Result<()> {
        let mut trapped = trapped(attempt);
        let (logged, decider, remark) = match (outcome, &attempt.by) {
            (Outcome::Refused, _) => (LogOutcome::Denied, Decider::Rule, None),
            (Outcome::Skipped, _) => {
                (LogOutcome::Denied, Decider::Rule, Some("It went on without this file."))
            }
            (Outcome::Passed, reins_types::rules::Reason::Rule { .. }) => {
                (LogOutcome::Allowed, Decider::Rule, None)
            }
            (Outcome::Passed, _) => (LogOutcome::LeftToMode, Decider::Mode, None),
            (Outcome::RanOutside, _) => (
                LogOutcome::Allowed,
                Decider::Reins,
                Some("It gains rights as it starts, so it ran outside the monitor."),
            ),
            (Outcome::Hidden, _) => {
                trapped.origin = None;
                (
                    LogOutcome::Allowed,
                    Decider::Reins,
                    Some("The system does not show the monitor what it does."),
                )
            }
        };
        trapped.origin = trapped
            .origin
            .into_iter()
            .chain(remark.map(String::from))
            .reduce(|all, more| format!("{all} {more}"));
        self.record
            .observe(|_, machine| machine.monitor_decided(call_of(attempt), &trapped, logged, decider))?;
        if outcome != Outcome::Refused {
            return Ok(());
        }
        let text = format!("Denied by Reins. {}. {}", attempt.summary(), attempt.by.sentence());
        match self.record.session().surface {
            Surface::Chat => {
                self.record.transcript().push(None, Body::Notice { level: Level::Warning, text }).map(drop)
            }
            // A command's output has the reason already, and the agent shows that.
            Surface::Terminal if !attempt.chain.is_empty() || attempt.verb == Verb::Run => Ok(()),
            Surface::Terminal => self.record.observe(|_, machine: &mut Machine| machine.show_refusal(text)),
        }
    }
}

fn trapped(attempt: &Attempt) -> Trapped {
    let says_more = !attempt.chain.is_empty() || attempt.verb == Verb::MakeFolder;
    Trapped { by: attempt.by.clone(), origin: says_more.then(|| format!("{}.", attempt.summary())) }
}

fn call_of(attempt: &Attempt) -> Arc<ToolCall> {
    let folder = attempt.cwd.display().to_string();
    let (tool, action) = match attempt.call.clone() {
        Operation::Command { command } => {
            ("Bash", Action::Command { command, cwd: Some(folder.clone()), description: None })
        }
        Operation::Read { paths } => ("Read", Action::Read { path: paths.join(", ") }),
        Operation::Edit { paths } => {
            // The monitor sees that a file is opened, and not what will be written.
            let kind = if attempt.verb == Verb::Remove { ChangeKind::Delete } else { ChangeKind::Update };
            let change = |path| FileChange { path, kind, moved_to: None, diff: String::new() };
            ("Edit", Action::Edit { changes: paths.into_iter().map(change).collect() })
        }
        _ => ("Other", Action::Other { name: attempt.summary(), fields: vec![] }),
    };
    Arc::new(ToolCall { folder, ..ToolCall::new(tool, json!(attempt), attempt.call.clone(), action) })
}
