//! Sends each command and file of a command line down the chain.

use std::{collections::HashSet, path::Path};

use reins_types::rules::{Guard, Reason, RuleKind};

use super::Judge;
use super::file::OwningCommand;
use crate::{
    analysis::{self, Access, Action, Arg, Need, Run, UNKNOWN},
    limits::Stop,
    paths, repository,
    rules::{CommandRule, CompiledRule, Subject},
    shell::quote,
};

/// A part's text is a caption. The whole command is shown elsewhere.
const MAX_SHOWN_CHARS: usize = 300;

/// The accesses of a command line that are already judged.
pub(super) type JudgedAccesses<'a> = HashSet<(&'a Access, OwningCommand)>;

type CommandEntry = CompiledRule<Option<CommandRule>>;

impl<'a> Judge<'a> {
    fn commands(&self, kind: RuleKind) -> impl Iterator<Item = &'a CommandEntry> + use<'a> {
        self.entries(kind, |list| &list.commands)
    }

    fn any_command(&self, kind: RuleKind) -> Option<Reason> {
        self.commands(kind).find(|entry| entry.pattern.is_none()).map(CompiledRule::matched)
    }

    pub(super) fn command(&mut self, command: &str) {
        let actions = analysis::analyse(command, self.context);
        if !actions.iter().any(|action| matches!(action, Action::Run(_))) {
            let by = self.any_command(RuleKind::Deny).or_else(|| self.any_command(RuleKind::Ask));
            self.parts.extend(by.map(|by| (shown(command), by)));
        }
        self.leaves_project = self.commands(RuleKind::Allow).any(CompiledRule::is_for_one_project)
            && (self.is_other_repository(self.context.cwd) || self.enters_other_repository(&actions));
        self.actions(command, &actions, &mut JudgedAccesses::new());
    }

    fn is_other_repository(&self, folder: &Path) -> bool {
        repository::is_other(folder, self.context.workspace, self.context.files)
    }

    fn enters_other_repository(&self, actions: &[Action]) -> bool {
        actions.iter().any(|action| match action {
            Action::Enter(folder) => self.is_other_repository(folder),
            Action::Alias(alias) => self.enters_other_repository(&alias.actions),
            Action::Run(_)
            | Action::File(..)
            | Action::Sweep(_)
            | Action::Stash { .. }
            | Action::Scripts(_)
            | Action::Syntax(_)
            | Action::Unreadable(_) => false,
        })
    }

    pub(super) fn actions<'x>(
        &mut self,
        command: &str,
        actions: &'x [Action],
        seen: &mut JudgedAccesses<'x>,
    ) {
        let mut exact = HashSet::new();
        for (index, action) in actions.iter().enumerate() {
            let part = match action {
                Action::Run(run) => {
                    let allowed = self.allowing(run);
                    if allowed.is_some_and(is_exact) {
                        exact.insert(index);
                    }
                    self.run(run, allowed).map(|by| (caption(run.words()), by))
                }
                Action::File(access, owner) => {
                    // A rule without a wildcard has named its command's files too.
                    let named = owner.is_some_and(|owner| exact.contains(&owner));
                    let command = if named { OwningCommand::SpeltOut } else { OwningCommand::Other };
                    if seen.insert((access, command)) {
                        self.file(access, command);
                    }
                    None
                }
                Action::Sweep(sweep) => {
                    self.sweep(sweep);
                    None
                }
                Action::Stash { owner: Some(owner), .. } if exact.contains(owner) => None,
                Action::Stash { folder, entry, .. } => self.stash(folder, *entry),
                Action::Enter(_) => None,
                Action::Alias(alias) => {
                    self.alias(command, alias, seen);
                    None
                }
                Action::Scripts(call) => {
                    self.scripts(call);
                    None
                }
                Action::Syntax(text) => {
                    Some((shown(text), self.any_command(RuleKind::Allow).unwrap_or(Reason::Mode)))
                }
                Action::Unreadable(stop) => Some((shown(command), self.unreadable(command, *stop))),
            };
            self.parts.extend(part);
        }
    }

    fn stash(&self, folder: &Path, entry: Option<usize>) -> Option<(String, Reason)> {
        let files = self.guards_apply().then_some(self.context.files)?;
        let branch = repository::other_stasher(&paths::resolve(folder, files), entry, files)?;
        Some(("Take from the stash".into(), Reason::Guard { guard: Guard::Stash, path: shown(&branch) }))
    }

    fn run(&self, run: &Run, allowed: Option<&CommandEntry>) -> Option<Reason> {
        let subject = Subject::new(run.words())?;
        let strict = || self.commands(RuleKind::Deny).chain(self.commands(RuleKind::Ask));
        let caught = strict().find(|entry| entry.pattern.as_ref().is_none_or(|rule| rule.catches(&subject)));
        let doubted =
            || strict().find(|entry| entry.pattern.as_ref().is_some_and(|rule| rule.may_catch(&subject)));
        let otherwise = match run.need {
            Need::Perhaps => return caught.or_else(doubted).map(CompiledRule::may_match),
            Need::Nothing => Reason::Harmless,
            Need::Rule => allowed.map_or(Reason::Mode, CompiledRule::matched),
        };
        Some(
            caught
                .map(CompiledRule::matched)
                .or_else(|| doubted().map(CompiledRule::may_match))
                .unwrap_or(otherwise),
        )
    }

    /// The allow rule that covers a command, by preference one without a wildcard.
    pub(super) fn allowing(&self, run: &Run) -> Option<&'a CommandEntry> {
        let program = run.words().first().filter(|_| run.need == Need::Rule)?;
        if program.shape.is_some()
            || program.aliases.iter().any(|alias| alias.starts_with('$') && !alias.contains('/'))
        {
            return None;
        }
        let spellings = || {
            run.starts.iter().map(|start| &run.line[*start..]).chain(run.carriers.iter().map(Vec::as_slice))
        };
        let covers = |rule: &CommandRule| spellings().any(|words| rule.covers(words));
        let holding = self
            .commands(RuleKind::Allow)
            .filter(|entry| !(self.leaves_project && entry.is_for_one_project()));
        let covering = holding.filter(|entry| entry.pattern.as_ref().is_none_or(covers));
        covering.min_by_key(|entry| !is_exact(entry))
    }

    /// What cannot be read asks, if any rule or guard could apply to it.
    fn unreadable(&self, command: &str, stop: Stop) -> Reason {
        let has_rules = self
            .rules
            .iter()
            .flat_map(|rules| [RuleKind::Deny, RuleKind::Ask].map(|kind| rules.list(kind)))
            .any(|list| !(list.commands.is_empty() && list.reads.is_empty() && list.edits.is_empty()));
        let names_reins = || {
            let is_named = |path: &std::path::PathBuf| command.contains(&*path.to_string_lossy());
            command.to_ascii_lowercase().contains("reins") || self.context.own.iter().any(is_named)
        };
        let could_apply = self.guards_apply() || has_rules || names_reins();
        if could_apply || !matches!(stop, Stop::Syntax(_)) { stop.into() } else { Reason::Mode }
    }
}

pub(super) fn is_exact(entry: &CommandEntry) -> bool {
    entry.pattern.as_ref().is_some_and(|rule| !rule.has_wildcard())
}

fn caption(words: &[Arg]) -> String {
    let word = |word: &Arg| match word.aliases.last().filter(|_| word.text.contains(UNKNOWN)) {
        Some(written) => shown(written),
        None if word.pattern.is_some() || word.text.contains(UNKNOWN) => shown(&word.text),
        None => quote(&shown(&word.text)),
    };
    shown(&Vec::from_iter(words.iter().take(MAX_SHOWN_CHARS).map(word)).join(" "))
}

pub(super) fn shown(text: &str) -> String {
    let mut chars = text.chars().map(|c| if c == UNKNOWN { '…' } else { c });
    let start: String = chars.by_ref().take(MAX_SHOWN_CHARS).collect();
    if chars.next().is_some() { start + "…" } else { start }
}
