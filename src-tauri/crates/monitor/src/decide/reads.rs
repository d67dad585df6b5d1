//! Judges the reading of a file. A deny rule holds against every program but git. The secrets guard holds only
//! against those that would bring a secret to the model: tests load `.env`, and ssh its key.

use std::path::Path;

use reins_gate::Operation;
use reins_types::{
    PermissionMode,
    rules::{Decision, Guard, Reason},
};

use super::{
    Asker, Stop, Target, file_name,
    index::Family,
    kinds::Kind,
    program::{Author, Side},
};
use crate::{Clearance, Duty};

impl Asker<'_> {
    pub(super) fn read(&self, file: &Target) -> Result<(), Stop> {
        let program = self.program;
        // What git prints is judged from its command line.
        if program.kind == Kind::Git || !file.real.symlink_metadata().is_ok_and(|about| !about.is_dir()) {
            return Ok(());
        }
        if !self.policy.is_ruled(Family::Read, file)
            && !self.policy.is_own(&file.real)
            && !self.could_leak(file)
        {
            return Ok(());
        }
        let by = self.reason(Family::Read, file);
        let attempt =
            || self.attempt(Operation::Read { paths: vec![file.real.display().to_string()] }, by.clone());
        let is_secret = matches!(by, Reason::Guard { guard: Guard::Secrets, .. });
        let asks = match &by {
            Reason::Guard { .. } => is_secret && self.could_leak(file),
            Reason::Reins { .. } => program.kind != Kind::Reins && !program.was_shown(&by),
            by if by.decision() == Decision::Deny => return Err(self.refuse(&attempt())),
            by => by.decision() == Decision::Ask,
        };
        // The hook has asked about whatever the agent reads for its model.
        let is_hooked = self.policy.duty() == Duty::BehindHook && program.is_agent();
        let is_cleared = program.is_agents_side() && self.session.cleared.lock().covers_read(&file.real);
        if !asks || is_hooked || is_cleared {
            return Ok(());
        }
        if self.is_search(file) {
            return Err(self.skip(&attempt()));
        }
        if program.is_starting() && self.policy.duty() == Duty::Guards {
            return Ok(());
        }
        let covered = program.command().is_some_and(|command| match command.clearance {
            Clearance::Person { .. } => true,
            // The hook let it through, so the rule names this file too.
            Clearance::Rule => {
                self.policy.duty() == Duty::BehindHook && command.names(&file_name(&file.real))
            }
            Clearance::Unasked => false,
        });
        if is_secret && covered {
            return Ok(());
        }
        self.ask(attempt())?;
        if !program.is_agents_side() && !is_secret {
            program.allow([by]);
        }
        Ok(())
    }

    /// Whether this program, given a secret, is likely to hand it to the model.
    fn could_leak(&self, file: &Target) -> bool {
        let program = self.program;
        let command = match &program.side {
            _ if self.policy.in_system(&file.real) => return false,
            Side::Agent(_) => {
                return !self.policy.in_agent_state(&file.real)
                    && (!program.is_starting() || self.is_search_thread());
            }
            Side::Helper => return matches!(program.kind, Kind::Printer | Kind::Copier),
            Side::Command(command) => command,
        };
        // The shell's start-up files load what they like from the home folder, before each command.
        let is_startup = (program.depth == 0 || program.depth == 1 && !program.is_direct)
            && !self.policy.in_workspace(&file.real)
            && !command.names(&file_name(&file.real));
        let ran_unasked = command.author == Author::Model
            && command.clearance == Clearance::Unasked
            && self.policy.mode() == PermissionMode::Ask;
        match program.kind {
            _ if is_startup => false,
            Kind::Printer => true,
            Kind::Copier => program.is_direct || ran_unasked,
            Kind::Shell | Kind::Interpreter => program.is_inline && program.is_direct || ran_unasked,
            Kind::Feeder | Kind::Wrapper | Kind::Other => ran_unasked,
            Kind::Git | Kind::Launcher | Kind::SignsIn | Kind::KeyHolder | Kind::Reins => false,
        }
    }

    fn is_search_thread(&self) -> bool {
        let start = self.policy.habits().search_threads.as_ref().filter(|_| self.program.is_agent());
        start.is_some_and(|start| self.process.thread_name().starts_with(start))
    }

    /// Whether the program came upon the file among many, and was not given it by name.
    fn is_search(&self, file: &Target) -> bool {
        let is_named = |given: &Path| {
            let names = |word: &String| {
                [word.as_str(), word.rsplit('=').next().unwrap_or(word)].map(Path::new).contains(&given)
            };
            self.process.arguments().iter().any(names)
        };
        let in_command = self.program.command().is_some_and(|command| command.names(&file_name(&file.real)));
        self.is_search_thread()
            || matches!(self.program.kind, Kind::Printer | Kind::Copier)
                && (self.program.is_fed && !in_command
                    || !file.given.as_ref().is_some_and(|given| is_named(Path::new(given))))
    }
}
