//! Judges what a call does to files: which rules bind it, and whether a change must be asked about.

use std::{fs, path::Path};

use reins_gate::Operation;
use reins_types::{
    PermissionMode,
    rules::{Decision, Reason, RuleKind},
};

use super::{
    Access, Asker, Change, Stop, Target,
    edits::meant,
    index::{Breadth, Family, Indexed},
    kinds::Kind,
    policy::Unwalked,
};
use crate::{Attempt, Clearance, Duty, Outcome, Verb};

impl Asker<'_> {
    pub fn access(&self, access: &Access) -> Result<(), Stop> {
        match access {
            Access::Read(file) => self.read(file),
            Access::Update(file) => self.read(file).and_then(|()| self.change(&[(file, Change::Write)])),
            Access::Change(file, change) => {
                if *change == Change::Restrict {
                    self.contents(file, file)?;
                }
                self.change(&[(file, *change)])
            }
            Access::Rename(from, _) | Access::Link(from, _)
                if !exists(&from.real) && !is_unnamed(&from.real) =>
            {
                Ok(())
            }
            Access::Rename(from, to) => {
                self.moved(from, to)?;
                self.contents(from, to)?;
                self.session.edits.lock().follow(&from.real, &to.real);
                self.change(&[(from, Change::Remove), (to, Change::Write)])
            }
            Access::Swap(one, other) => {
                for (from, to) in [(one, other), (other, one)] {
                    self.moved(from, to).and_then(|()| self.contents(from, to))?;
                }
                self.change(&[(one, Change::Write), (other, Change::Write)])
            }
            Access::Link(from, to) => {
                self.moved(from, to)?;
                // The file could then be changed under its new name.
                self.bound_change(from)?;
                self.change(&[(to, Change::Create)])
            }
        }
    }

    /// The gate's reason for one file, by the rules that bind this program there.
    pub(super) fn reason(&self, family: Family, file: &Target) -> Reason {
        let (program, path) = (self.program, &file.real);
        let needed_to_run = family == Family::Read && self.policy.in_system(path)
            || path.starts_with("/dev")
            || program.is_agents_side() && self.policy.in_agent_state(path);
        let binds = |rule: &Indexed| {
            let reaches = match rule.breadth {
                Breadth::Anchored => true,
                Breadth::Loose => !needed_to_run,
                // It is about the agent's tools and the project. Otherwise no program could so much as load.
                Breadth::Everything => {
                    let is_tool = program.is_agents_side() || program.is_direct;
                    let is_startup = family == Family::Read && program.is_starting();
                    self.policy.in_workspace(path)
                        && !needed_to_run
                        && !is_startup
                        && (is_tool || rule.kind == RuleKind::Deny)
                }
            };
            reaches && !(rule.kind == RuleKind::Ask && program.was_shown(&rule.reason()))
        };
        let paths = file.spellings().map(|path| path.display().to_string()).collect();
        let call = if family == Family::Read { Operation::Read { paths } } else { Operation::Edit { paths } };
        self.policy
            .judge(
                &call,
                &self.policy.file_rules(family, file, binds),
                Path::new("/"),
                &Unwalked { leaf: Some(path) },
            )
            .by
    }

    /// To give a file a name that is not covered is to read it.
    fn moved(&self, from: &Target, to: &Target) -> Result<(), Stop> {
        let is_covered = |file| self.policy.is_ruled(Family::Read, file) || self.policy.is_sensitive(file);
        if !is_covered(from) {
            return Ok(());
        }
        let (before, after) = (self.reason(Family::Read, from), self.reason(Family::Read, to));
        // A file that is written as `.env.tmp` and then renamed stays as guarded as it was.
        if before.label() == after.label() { Ok(()) } else { self.read(from) }
    }

    /// To move or lock a folder is to do that to each file in it.
    fn contents(&self, from: &Target, to: &Target) -> Result<(), Stop> {
        if self.program.kind == Kind::Git || !self.policy.may_hold_ruled(from) {
            return Ok(());
        }
        let mut folders = vec![from.real.clone()];
        while let Some(folder) = folders.pop() {
            for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
                let mut old = Target::at(entry.path());
                let mut new =
                    Target::at(to.real.join(old.real.strip_prefix(&from.real).unwrap_or(&old.real)));
                [&mut old, &mut new].into_iter().for_each(|file| self.policy.links.add_names(file));
                if self.policy.is_ruled(Family::Read, &old) {
                    self.moved(&old, &new)?;
                }
                self.bound_change(&old).and_then(|()| self.bound_change(&new))?;
                folders.extend(entry.file_type().is_ok_and(|kind| kind.is_dir()).then_some(old.real));
            }
        }
        Ok(())
    }

    /// For a change that follows from another: only rules and Reins' own files stop it.
    fn bound_change(&self, file: &Target) -> Result<(), Stop> {
        let Some(by) = self.rule_against_change(file) else { return Ok(()) };
        let call = Operation::Edit { paths: vec![file.real.display().to_string()] };
        self.settle(std::slice::from_ref(&by), |by| self.attempt(call.clone(), by.clone()))?;
        if !self.program.is_agent() {
            self.program.allow([by]);
        }
        Ok(())
    }

    fn rule_against_change(&self, file: &Target) -> Option<Reason> {
        let (policy, program) = (self.policy, self.program);
        let is_bound = match program.kind {
            // Checkouts and rebases change whatever is in the repository. Git is judged as a command.
            Kind::Git => policy.is_own(&file.real),
            _ => policy.is_ruled(Family::Edit, file) || policy.may_be_reins(file),
        };
        let by = is_bound.then(|| self.reason(Family::Edit, file))?;
        let counts = match &by {
            Reason::Rule { kind: RuleKind::Deny, .. } => return Some(by),
            Reason::Rule { kind: RuleKind::Ask, .. } => true,
            // The host decides what `reins` may do for an agent.
            Reason::Reins { .. } if program.kind == Kind::Reins => false,
            // A copy of the project in the temporary folder has no say in any session.
            Reason::Reins { .. } => {
                (policy.is_own(&file.real) || !policy.in_scratch(&file.real)) && !program.was_shown(&by)
            }
            _ => false,
        };
        (counts && !(program.is_agents_side() && self.session.cleared.lock().covers_edit(&file.real)))
            .then_some(by)
    }

    /// Whether this program's changes are the agent's own edits, which meet the guards and the mode here.
    fn is_editing(&self) -> bool {
        let is_agents = match (self.policy.duty(), self.program.command()) {
            (Duty::BehindHook, _) | (Duty::Guards, Some(_)) => false,
            (Duty::Guards | Duty::Mode, None) => true,
            // It ran because it seemed only to read. The shell's own start-up files are the person's.
            (Duty::Mode, Some(command)) => {
                self.program.is_direct
                    && self.program.depth > 0
                    && command.clearance == Clearance::Unasked
                    && self.policy.mode() != PermissionMode::Bypass
            }
        };
        is_agents && !matches!(self.program.kind, Kind::Git | Kind::Reins)
    }

    /// The guard or the mode that stops one of the agent's edits, or else what lets it go ahead. `None` if it is
    /// housekeeping.
    fn reason_for_edit(&self, file: &Target, change: Change) -> Option<Reason> {
        let (policy, path) = (self.policy, file.real.as_path());
        let is_free = policy.in_scratch(path)
            || policy.in_agent_state(path)
            || change == Change::MakeFolder && policy.leads_to_agent_state(path)
            || path.iter().any(|name| name == "__pycache__");
        // A chat's agent may have asked about this edit over its protocol.
        let is_cleared = self.program.is_agents_side() && self.session.cleared.lock().covers_edit(path);
        if is_cleared || is_free && !policy.is_shell_startup(path) {
            return None;
        }
        let by = self.reason(Family::Edit, file);
        let mode_allows = match policy.mode() {
            _ if policy.duty() != Duty::Mode => true,
            PermissionMode::Bypass => true,
            PermissionMode::AcceptEdits => policy.in_workspace(path) && !policy.is_shell_startup(path),
            PermissionMode::Ask | PermissionMode::Auto => false,
        };
        Some(if by == Reason::Mode && mode_allows { Reason::Harmless } else { by })
    }

    /// One question for all the files of one call.
    fn change(&self, changes: &[(&Target, Change)]) -> Result<(), Stop> {
        let is_editing = self.is_editing();
        let (mut stops, mut passed) = (Vec::new(), None);
        for &(file, change) in changes {
            let is_agents = self.program.is_agents_side();
            // A sandbox makes and removes empty folders, as places to mount on.
            let is_mount_point = is_agents
                && self.policy.habits().mount_points.iter().any(|name| file.real.ends_with(name))
                && (change == Change::MakeFolder || change == Change::Remove && file.real.is_dir());
            let target = meant(&file.real).filter(|_| is_agents).map(Target::at);
            let subject = target.as_ref().unwrap_or(file);
            let by = self.rule_against_change(file).or_else(|| self.rule_against_change(target.as_ref()?));
            let by = by.or_else(|| is_editing.then(|| self.reason_for_edit(subject, change))?);
            let Some(by) = by.filter(|_| !is_mount_point && can_succeed(&file.real, change)) else {
                continue;
            };
            let path = subject.real.display().to_string();
            match by.decision() {
                Decision::Allow if change == Change::Write && target.is_none() => passed = Some((path, by)),
                Decision::Allow => {}
                Decision::Ask | Decision::Agent
                    if is_editing && self.session.edits.lock().covers(&file.real, change, &by) => {}
                Decision::Deny | Decision::Ask | Decision::Agent => stops.push((path, by, file, change)),
            }
        }
        // The card gives the first reason, and the mode is the least of them.
        stops.sort_by_key(|(_, by, ..)| (by.decision() != Decision::Deny, *by == Reason::Mode));
        let reasons = Vec::from_iter(stops.iter().map(|(_, by, ..)| by.clone()));
        let denies = reasons.first().is_some_and(|by| by.decision() == Decision::Deny);
        let mut paths =
            Vec::from_iter(stops.iter().take(if denies { 1 } else { 2 }).map(|(path, ..)| path.clone()));
        paths.dedup();
        let verb = match changes {
            [(_, Change::Remove)] => Verb::Remove,
            [(_, Change::MakeFolder)] => Verb::MakeFolder,
            _ => Verb::Change,
        };
        let attempt = |by: &Reason| Attempt {
            verb,
            ..self.attempt(Operation::Edit { paths: paths.clone() }, by.clone())
        };
        if !self.settle(&reasons, attempt)? {
            if let Some((path, by)) = passed {
                self.log(self.attempt(Operation::Edit { paths: vec![path] }, by), Outcome::Passed);
            }
        } else if is_editing || self.program.is_agent() {
            let mut edits = self.session.edits.lock();
            stops.into_iter().for_each(|(_, by, file, change)| edits.allow(&file.real, change, by));
        } else {
            self.program.allow(reasons);
        }
        Ok(())
    }
}

fn exists(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

/// A file that was made without a name gets its first by a link.
fn is_unnamed(path: &Path) -> bool {
    path.to_string_lossy().ends_with(" (deleted)")
}

/// Programs make folders that exist and remove files that do not. The kernel's own error serves those.
fn can_succeed(path: &Path, change: Change) -> bool {
    let has_folder = || path.parent().is_some_and(Path::is_dir);
    match change {
        Change::Write => has_folder(),
        Change::Create | Change::CreatePrivate | Change::MakeFolder => !exists(path) && has_folder(),
        Change::Remove | Change::SetMode | Change::Restrict => exists(path),
    }
}
