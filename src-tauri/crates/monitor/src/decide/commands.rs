//! Judges each program as it starts. A shell that the agent starts with `-c` begins a command, which all that
//! follows from it belongs to.

use std::path::Path;

use reins_gate::{Disk, Files, Operation, Rules, read_only_rules};
use reins_types::{
    PermissionMode,
    rules::{Decision, Guard, Part, Reason, RuleKind},
};

use super::{
    Asker, Launch, Program, Relation, Rights, Stop,
    index::{Breadth, Family, Indexed},
    kinds::Kind,
    links::real,
    policy::Unwalked,
    program::{Author, Command, Side},
};
use crate::{Attempt, Clearance, Duty, Outcome};

const NO_WALKS: Unwalked = Unwalked { leaf: None };

impl Asker<'_> {
    /// Returns what the calling process becomes.
    pub fn launch(&self, launch: &Launch) -> Result<Program, Stop> {
        let program = match self.new_command(launch) {
            Some(text) => {
                self.policy.links.refresh();
                self.program.child(launch, Side::Command(self.begin(text)?.into()))
            }
            None => {
                let program = self.program.child(launch, self.side(launch));
                self.judge_program(launch, &program)?;
                program
            }
        };
        if launch.rights == Rights::Gained {
            let call = Operation::Command { command: launch.command() };
            self.log(self.attempt(call, Reason::Harmless), Outcome::RanOutside);
        }
        Ok(program)
    }

    /// The text of the command that this launch begins, if it begins one.
    fn new_command(&self, launch: &Launch) -> Option<String> {
        let parent = self.program;
        // `npx` starts an agent or an MCP server through a shell.
        if !parent.is_agents_side() || parent.kind == Kind::Launcher {
            return None;
        }
        if let Some(script) = launch.script() {
            return Some(script.into());
        }
        // An agent may also type its commands into one shell that it keeps, or run git without any.
        let is_typed = parent.kind == Kind::Shell && parent.is_inline && !parent.is_agent();
        let is_git = launch.kind() == Kind::Git
            && parent.kind != Kind::Git
            && launch.git().changes()
            && !self.is_agents_repository(launch);
        let outlives = launch.rights == Rights::Gained && !parent.may_launch_agent();
        (self.policy.duty() == Duty::Mode && (is_typed || is_git || outlives)).then(|| launch.command())
    }

    /// An agent may pass through several programs as it starts, and may start itself again.
    fn side(&self, launch: &Launch) -> Side {
        let is_tool =
            matches!(launch.kind(), Kind::Git | Kind::Printer | Kind::Copier | Kind::Feeder | Kind::Reins);
        let is_agent = match launch.relation {
            Relation::SameProgram => true,
            Relation::SameOutput => self.program.is_starting() || self.program.kind == Kind::Launcher,
            Relation::Reins | Relation::Other => false,
        };
        match &self.program.side {
            Side::Agent(_) if is_tool || !is_agent => Side::Helper,
            // As in `sh -c 'exec agent < prompt'`, where the shell is only how the agent is started.
            Side::Agent(_) if self.program.kind == Kind::Shell && self.program.is_inline => {
                Side::Agent(launch.name.as_str().into())
            }
            side => side.clone(),
        }
    }

    fn begin(&self, text: String) -> Result<Command, Stop> {
        let author = match self.policy.duty() {
            Duty::BehindHook => {
                return Ok(match self.session.cleared.lock().command(&text) {
                    Some((text, clearance)) => Command::new(text, clearance, Author::Model),
                    None => Command::new(self.unwrapped(&text).into(), Clearance::Unasked, Author::Agent),
                });
            }
            Duty::Guards if self.program.is_starting() => {
                return Ok(Command::new(text, Clearance::Unasked, Author::Agent));
            }
            Duty::Guards | Duty::Mode => Author::Model,
        };
        if let Some((text, clearance)) = self.session.cleared.lock().take_allowed(&text) {
            return Ok(Command::new(text, clearance, author));
        }
        let clearance = self.clear(&text)?;
        Ok(Command::new(self.unwrapped(&text).into(), clearance, author))
    }

    /// The model's command, to show in place of the whole script.
    fn unwrapped<'t>(&self, script: &'t str) -> &'t str {
        let inner =
            |(before, after): &(String, String)| Some(script.split_once(before)?.1.rsplit_once(after)?.0);
        self.policy.habits().wrapper.as_ref().and_then(inner).unwrap_or(script)
    }

    /// Does for a command what the hook would, if the agent had one. What only running it can show is left for then.
    fn clear(&self, text: &str) -> Result<Clearance, Stop> {
        let (call, cwd) = (Operation::Command { command: text.into() }, self.process.cwd());
        let mut rules = Vec::from_iter(self.rules_for_line(text).into_iter().map(Indexed::rules));
        let by_users = self.policy.judge(&call, &rules, &cwd, &NO_WALKS).parts;
        let user_rule = by_users
            .into_iter()
            .map(|part| part.by)
            .find(|by| matches!(by, Reason::Rule { kind: RuleKind::Allow, .. }));
        rules.push(read_only_rules());
        let parts = self.policy.judge(&call, &rules, &cwd, &NO_WALKS).parts;
        let parts =
            Vec::from_iter(parts.into_iter().filter(|part| !waits_for_open(part)).map(|part| part.by));
        let is_allowed = parts.iter().all(|by| by.decision() == Decision::Allow);
        let mut stops = Vec::from_iter(parts.into_iter().filter(is_certain));
        stops.extend((!is_allowed && self.mode_asks_for_commands()).then_some(Reason::Mode));

        let attempt = |by: &Reason| {
            self.attempt(Operation::Command { command: self.unwrapped(text).into() }, by.clone())
        };
        if self.settle(&stops, attempt)? {
            self.program.note_connection();
            return Ok(Clearance::Person { shown: stops });
        }
        let user_rule = user_rule.filter(|_| is_allowed);
        self.log(attempt(user_rule.as_ref().unwrap_or(&Reason::Mode)), Outcome::Passed);
        // An agent that keeps its own mode may have asked, and only it knows.
        Ok(if user_rule.is_some() || self.policy.duty() == Duty::Guards {
            Clearance::Rule
        } else {
            Clearance::Unasked
        })
    }

    /// The rules that could match a command line, or a file that it names.
    fn rules_for_line(&self, text: &str) -> Vec<&Indexed> {
        let as_path = text.replace([' ', '\'', '"', ':', '=', '<', '>', ';', '\n'], "/");
        let text = format!("{text} {}/{as_path}/", self.process.cwd().display());
        let of = |family| {
            self.policy
                .strict_rules(family, text.as_bytes())
                .chain(self.policy.allow_rules(family, text.as_bytes()))
        };
        [Family::Command, Family::Read, Family::Edit].into_iter().flat_map(of).collect()
    }

    fn mode_asks_for_commands(&self) -> bool {
        let asks = match self.policy.mode() {
            PermissionMode::Ask | PermissionMode::AcceptEdits | PermissionMode::Auto => true,
            PermissionMode::Bypass => false,
        };
        asks && self.policy.duty() == Duty::Mode
    }

    /// Refuses or asks, if there is a reason to. Says whether a person allowed it.
    pub(super) fn settle(
        &self,
        reasons: &[Reason],
        attempt: impl Fn(&Reason) -> Attempt,
    ) -> Result<bool, Stop> {
        if let Some(by) = reasons.iter().find(|by| by.decision() == Decision::Deny) {
            return Err(self.refuse(&attempt(by)));
        }
        reasons.first().map_or(Ok(false), |by| self.ask(attempt(by)).map(|()| true))
    }

    fn judge_program(&self, launch: &Launch, program: &Program) -> Result<(), Stop> {
        if self.is_plumbing(launch, program) {
            return Ok(());
        }
        // Nothing sees these open their files, so their words are judged for that too.
        let names_files = launch.rights == Rights::Gained || program.kind == Kind::Git && program.is_direct;
        for text in launch.spellings() {
            let mut rules = match names_files {
                true => self.rules_for_line(&text),
                false => self.policy.strict_rules(Family::Command, text.as_bytes()).collect(),
            };
            if rules.is_empty() && !names_files {
                continue;
            }
            let call = Operation::Command { command: text };
            rules.retain(|rule| self.binds(rule, &call, program));
            let compiled: Vec<&Rules> = rules.iter().map(|rule| rule.rules()).collect();
            let files: &dyn Files = if names_files { &Disk } else { &NO_WALKS };
            let parts = self.policy.judge(&call, &compiled, &self.process.cwd(), files).parts;
            // The hook has left searches to the monitor, so no card has spoken of what these would reach.
            let searches = launch.rights == Rights::Gained || launch.git().name == "grep";
            let is_covered = |by: &Reason| match by {
                Reason::Guard { .. } if program.was_shown(by) => true,
                Reason::Guard { .. } => program.command().is_none_or(|command| {
                    command.author == Author::Agent
                        || !searches && matches!(command.clearance, Clearance::Person { .. })
                }),
                _ => by.decision() == Decision::Ask && program.was_shown(by),
            };
            let counts = |by: &Reason| match by {
                Reason::TooLarge { .. } => !rules.is_empty() && !names_files,
                Reason::Guard { .. } | Reason::Reins { .. } | Reason::MayMatch { .. } => names_files,
                by => is_certain(by),
            };
            let stops = Vec::from_iter(
                parts.into_iter().map(|part| part.by).filter(|by| counts(by) && !is_covered(by)),
            );
            self.settle(&stops, |by| self.attempt(call.clone(), by.clone()))?;
            program.allow(stops);
        }
        Ok(())
    }

    /// Whether a launch is only a step of something else, which is judged in its own right.
    fn is_plumbing(&self, launch: &Launch, program: &Program) -> bool {
        let is_models = program.command().is_some_and(|command| command.author == Author::Model);
        match (&program.side, program.kind) {
            // Its programs are judged as they start, and a branch that is not taken starts none.
            (_, Kind::Shell) if launch.script().is_some() => true,
            (_, Kind::Git) if self.program.is_composite_git => true,
            (_, Kind::Reins) => !is_models || launch.args.get(1).is_some_and(|first| first == "hook"),
            (Side::Agent(name), kind) => {
                launch.relation == Relation::SameProgram
                    || launch.name == **name
                    || matches!(kind, Kind::Interpreter | Kind::Launcher | Kind::Wrapper | Kind::Shell)
            }
            (Side::Helper, Kind::Git) => launch.git().only_looks() || self.is_agents_repository(launch),
            // The hook has judged the search that this serves.
            (Side::Helper, Kind::Printer) => self.policy.duty() == Duty::BehindHook,
            (Side::Helper | Side::Command(_), _) => false,
        }
    }

    /// Whether git is to work on a repository that the agent keeps for itself, as for snapshots or plugins.
    fn is_agents_repository(&self, launch: &Launch) -> bool {
        let (git, cwd) = (launch.git(), self.process.cwd());
        let is_agents = match git.folder {
            Some(folder) => !self.policy.in_repository(&real(&cwd.join(folder))),
            None => {
                let mut named = launch.args.iter().map(Path::new).chain([cwd.as_path()]);
                named.any(|path| self.policy.in_agent_state(path) && !self.policy.in_workspace(path))
            }
        };
        is_agents && git.name != "push"
    }

    /// The model's commands meet every rule. What the agent runs for itself is not asked about, unless it could be
    /// the model's doing and changes something.
    fn binds(&self, rule: &Indexed, call: &Operation, program: &Program) -> bool {
        let author = program.command().map(|command| command.author);
        let is_broad = rule.breadth == Breadth::Everything;
        let only_reads = || {
            self.policy.judge(call, &[read_only_rules()], &self.process.cwd(), &NO_WALKS).decision
                == Decision::Allow
        };
        match (rule.kind, author) {
            (RuleKind::Allow, _) => true,
            (RuleKind::Ask, _) if program.was_shown(&rule.reason()) => false,
            (RuleKind::Deny | RuleKind::Ask, Some(Author::Model)) => true,
            (RuleKind::Deny, Some(Author::Agent)) => !is_broad || !only_reads(),
            (RuleKind::Deny, None) => !is_broad,
            (RuleKind::Ask, None) if self.policy.duty() != Duty::Mode && self.program.is_starting() => false,
            (RuleKind::Ask, Some(Author::Agent) | None) => !is_broad && !only_reads(),
        }
    }
}

/// Whether a reason stops a call for what it is known to do, and not for what cannot be read from its text.
fn is_certain(reason: &Reason) -> bool {
    match reason {
        Reason::Rule { kind: RuleKind::Deny | RuleKind::Ask, .. }
        | Reason::Reins { .. }
        | Reason::Guard { .. } => true,
        Reason::Rule { kind: RuleKind::Allow, .. }
        | Reason::MayMatch { .. }
        | Reason::Removed { .. }
        | Reason::Grant
        | Reason::Unreadable { .. }
        | Reason::TooLarge { .. }
        | Reason::Harmless
        | Reason::Mode => false,
    }
}

/// A secret is asked about when it is opened, and so is a ruled file in a folder: a search goes on without either.
fn waits_for_open(part: &Part) -> bool {
    match &part.by {
        Reason::Guard { guard: Guard::Secrets, .. } => !part.text.starts_with("Edit "),
        Reason::MayMatch { text, .. } => text.starts_with("Read"),
        _ => false,
    }
}
