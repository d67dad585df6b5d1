//! One session's gate. Hooks, a chat's requests, workers and the monitor all enter by [`Gate::check`], which has the call judged by
//! the rules, has the session's machine decide, and waits for the person if they are to be asked.
//!
//! [`hooks`] maps a hook's events to that, [`answers`] takes the person's answers, and [`findings`] gathers what the
//! rules and the disk say of a call. [`monitor`] talks to the session's monitor.

mod answers;
mod findings;
mod hooks;
mod monitor;
mod removed_rules;
mod scripts;

use std::sync::Arc;

use parking_lot::Mutex;
use reins_gate::{Allowed, Ruling, ToolCall};
use reins_process::Tree;
use reins_session::{Decided, Machine, Next, Question, Stage};
use reins_types::{
    Error, ErrorCode, PermissionMode, Result,
    chat::{Action, Request},
    rules::Decision,
    session::{GateState, Surface},
};
use tokio::time::Instant;

use crate::{
    callers::Callers,
    environment::{ShellAliases, Variables},
    policy::{Policies, Policy, why_mode_asks},
    records::{Pending, Record, Records},
    secrets::Secrets,
    trust::{RepositoryAccess, TrustStore},
};

const NO_ANSWER: &str = "The user has not answered yet, and this call cannot wait any longer, so it was denied. \
    End your turn, and say what you need them to allow.";

pub struct GateContext {
    pub records: Arc<Records>,
    pub policies: Arc<Policies>,
    pub trust: Arc<TrustStore>,
    pub callers: Arc<Callers>,
    pub secrets: Arc<Secrets>,
}

pub struct Gate {
    record: Record,
    context: Arc<GateContext>,
    launch: Mutex<Launch>,
    monitor: Mutex<Option<monitor::Monitor>>,
}

/// What the agent's process was started with.
#[derive(Clone, Default)]
struct Launch {
    variables: Arc<Variables>,
    aliases: Arc<ShellAliases>,
    repository_access: Option<RepositoryAccess>,
}

impl Gate {
    pub fn new(record: Record, context: Arc<GateContext>) -> Arc<Self> {
        Arc::new(Self { record, context, launch: Mutex::default(), monitor: Mutex::default() })
    }

    /// Waits for the person, if they are to be asked. Dropping it withdraws the request. An error is a denial.
    /// `parent` is the position in the transcript of the subagent's call that this one belongs to.
    pub async fn check(&self, call: Arc<ToolCall>, stage: Stage, parent: Option<u32>) -> Result<Decided> {
        let (began, prompting) = (Instant::now(), self.record.read(Machine::prompting));
        let patience = prompting.hook_patience.filter(|_| match stage {
            Stage::BeforeRun(_) => true,
            // Only a prompt that came by a hook has no id.
            Stage::Prompt => call.id.is_none(),
            Stage::Request(_) | Stage::Worker(_) | Stage::Monitor(_) => false,
        });
        let decide = |findings| {
            self.record.update(|_, machine| Ok(machine.decide(call.clone(), stage.clone(), findings)))
        };
        let saved = self.context.policies.saved.subscribe();
        let (policy, findings) = self.findings(&call, &stage).await?;
        self.update_monitor(&policy);
        let covered = findings.covered.clone();
        let clear = |ruling| self.clear(&call, &stage, ruling, &policy, &covered);
        let decided = match decide(findings.clone())? {
            Next::Rule(ruling) => Decided::Ruled(ruling),
            Next::Ask(mut question) => {
                // The agent's own prompt can be answered in its terminal, and the call then runs before we hear of it.
                if matches!(stage, Stage::Prompt) && !prompting.gate_keeps_mode {
                    clear(Ruling::Allow(Allowed::ByPerson)).await;
                }
                let mode = self.record.read(|machine| machine.guard_mode(None));
                question.mode_reason = why_mode_asks(&call.operation, &findings, mode);
                question.plain_edit = findings.verdict.decision == Decision::Agent
                    && findings.silent_from == PermissionMode::AcceptEdits;
                let asked_about = question.takes_offers().cloned();
                let pending = self.ask(*question, &policy, parent).await?;
                // What was asked in spite of an allow rule is not answered by another.
                let coverable = asked_about.filter(|_| findings.verdict.decision != Decision::Allow);
                let by_rule = self.answer_when_covered(coverable, &stage, pending.position(), saved);
                let decided = async {
                    match patience {
                        Some(patience) => pending.decided_by(began + patience).await.unwrap_or_else(|| {
                            // After a prompt's hook the agent asks in its own way, or else refuses.
                            Decided::Ruled(if matches!(stage, Stage::Prompt) {
                                Ruling::Pass
                            } else {
                                Ruling::Deny(NO_ANSWER.into())
                            })
                        }),
                        None => pending.decided().await,
                    }
                };
                // In a terminal, a call can be answered and run without our hearing of it.
                let sees_next_call = self.record.session().surface == Surface::Chat
                    && self.record.read(Machine::has_gate)
                    && !matches!(stage, Stage::Monitor(_));
                tokio::select! {
                    decided = decided => decided,
                    never = by_rule => never,
                    never = self.context.records.checkpoints.while_asking(self.record.id()), if sees_next_call => never,
                }
            }
        };
        if !matches!(decided.clone().ruling(), Ruling::Allow(_)) {
            clear(decided.clone().ruling()).await;
            return Ok(decided);
        }
        // A request can wait for days, and a deny rule that was added meanwhile outranks its answer.
        if matches!(decided, Decided::Asked(_)) {
            let (_, findings) = self.findings(&call, &stage).await?;
            if findings.verdict.decision == Decision::Deny
                && let Next::Rule(denial) = decide(findings)?
            {
                return Ok(Decided::Ruled(denial));
            }
        }
        match &stage {
            Stage::Prompt => self.make_folders(&call.action).await,
            Stage::Request(Request::Approval { action, .. }) => self.make_folders(action).await,
            Stage::Request(_) | Stage::BeforeRun(_) | Stage::Worker(_) | Stage::Monitor(_) => {}
        }
        clear(decided.clone().ruling()).await;
        Ok(decided)
    }

    /// Makes the folders that an allowed action needs and the agent's sandbox would not let it make. If we cannot
    /// either, the agent says so itself.
    async fn make_folders(&self, action: &Action) {
        let driver = reins_agents::driver(&self.record.session().agent);
        if let Some(folders) = driver.map(|driver| driver.folders_needed(action)).filter(|it| !it.is_empty())
        {
            reins_process::spawn_blocking(move || folders.iter().try_for_each(std::fs::create_dir_all))
                .await
                .ok();
        }
    }

    async fn ask(&self, question: Question, policy: &Policy, parent: Option<u32>) -> Result<Pending> {
        let offers = question.takes_offers().map(|call| policy.offers(call, &question.covered));
        let request = policy.with_losses(question.request(offers.unwrap_or_default())).await;
        self.record.ask(question, request, parent)
    }

    /// Waits for the person's answer to the question of [`reins_session::Machine::reviewer_denied`].
    pub async fn offer_to_overrule(&self, question: Question, parent: Option<u32>) -> Result<Decided> {
        Ok(self.ask(question, &self.policy(), parent).await?.decided().await)
    }

    /// From now on, whatever in this tree calls the host does so as this session's agent.
    pub fn attach(&self, tree: &Tree, variables: Variables, repository_access: Option<RepositoryAccess>) {
        self.context.secrets.learn(&variables);
        self.context.callers.add_agent(self.record.id(), tree);
        self.record.warn(self.record.observe(|stored, _| stored.supervisor = Some(tree.pid())));
        self.note_first_rules();
        let variables = Arc::new(variables);
        let aliases = ShellAliases::new(variables.clone());
        // The shell answers while the agent starts, so that its first command need not wait.
        if reins_agents::driver(&self.record.session().agent).is_some() {
            let aliases = aliases.clone();
            tokio::spawn(async move { aliases.get().await });
        }
        *self.launch.lock() = Launch { variables, aliases, repository_access };
    }

    /// Records whether the gate's hook was seen in place. Without it, only the person's word lets the agent work.
    pub fn prove(&self, proof: Result<(), String>) -> Result<()> {
        let gate = match proof.map_err(|reason| self.context.secrets.hide(reason)) {
            Ok(()) => GateState::On,
            Err(reason) if self.record.stored().gate_waived => GateState::Off { reason },
            Err(reason) => return Err(missing(&reason)),
        };
        self.record.observe(|_, machine| machine.set_gate(gate))
    }

    /// Whether the repository or its trust has changed since the agent started.
    pub async fn is_behind(&self) -> bool {
        let Some(repository_access) = self.repository_access() else { return false };
        repository_access.is_behind(&self.context.trust).await
    }

    fn repository_access(&self) -> Option<RepositoryAccess> {
        self.launch.lock().repository_access.clone()
    }

    fn policy(&self) -> Policy {
        let Launch { variables, aliases, repository_access } = self.launch.lock().clone();
        let mut policy = self.context.policies.at(&self.record.session().folder, variables);
        policy.aliases = aliases.known();
        policy.carried =
            repository_access.map(|repository_access| repository_access.carried).unwrap_or_default();
        policy.is_monitored = self.record.read(Machine::is_monitored);
        self.recall_rules(&mut policy);
        policy
    }
}

fn missing(reason: &str) -> Error {
    ErrorCode::GateMissing.with(format!(
        "Reins cannot put its gate in this agent, so your rules and the guards would not apply. {reason} \
         You can choose to go on without it (`--without-gate` on the command line)."
    ))
}
