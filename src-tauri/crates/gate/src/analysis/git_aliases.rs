//! Follows a git alias to the git command, or the shell script, that it stands for.

use std::mem;

use super::{
    Action, Arg, UNKNOWN, among,
    options::Options,
    run::Line,
    scripts::joined,
    walk::{Step, Walker},
};
use crate::{
    git_config::{self, Invocation},
    limits::Stop,
    paths,
    repository::Checkout,
};

/// Gives a variable's value.
type Lookup<'a> = &'a dyn Fn(&str) -> Option<String>;

/// Git ignores an alias with the name of one of its commands, so these need no look at its configuration.
/// A name that is missing here only costs that look.
const COMMANDS: &str = "add am annotate apply archive bisect blame branch bundle cat-file check-attr check-ignore \
    checkout cherry cherry-pick clean clone commit commit-tree config count-objects describe diff diff-files \
    diff-index diff-tree difftool fetch for-each-ref format-patch fsck gc grep hash-object help init log ls-files \
    ls-remote ls-tree merge merge-base merge-file merge-tree mv name-rev notes prune pull push range-diff read-tree \
    rebase reflog remote repack replace rerere reset restore rev-list rev-parse revert rm shortlog show show-branch \
    show-ref sparse-checkout stage stash status submodule switch symbolic-ref tag update-index update-ref var \
    verify-commit verify-tag version worktree write-tree";

impl Walker<'_> {
    /// Follows the subcommand of `line` if it is an alias. `global` are the options before it.
    pub fn git_alias(&mut self, line: &Line, global: &Options) -> Step {
        let Some((name, args)) = line.args()[global.end..].split_first() else { return Ok(()) };
        if name.text == "config" {
            self.note_git_config(args);
        }
        if among(COMMANDS, &name.text) {
            return Ok(());
        }
        // Git hands both down to whatever it starts.
        let outer = self.aliases.git_settings.len();
        self.note_git_settings(global);
        if let Some(folder) = global.values("--git-dir").last() {
            self.set("GIT_DIR", folder.clone());
        }
        let mut named = line.clone();
        named.args_mut()[global.end].pin();
        for value in self.git_alias_values(&name.text)? {
            // A shell alias may call itself with other arguments, and end.
            let call = format!("git {} {value} {}", name.text, joined(args).text);
            if self.aliases.open.contains(&call) {
                continue;
            }
            self.aliases.open.push(call);
            let source = format!("the git alias `{}`", name.text);
            self.expansion(source, Some(named.clone()), |walker| walker.git_alias_value(&value, args))?;
            self.aliases.open.pop();
        }
        self.aliases.git_settings.truncate(outer);
        Ok(())
    }

    fn git_alias_value(&mut self, value: &str, args: &[Arg]) -> Step {
        if value.contains(UNKNOWN) {
            self.doubt("what a git alias stands for is known only once it runs")?;
        }
        let Some(script) = value.strip_prefix('!') else {
            let words = git_config::split_words(value);
            let head = ["git"].into_iter().chain(words.iter().map(String::as_str)).map(Arg::plain);
            return self.git(Line::new(head.chain(args.iter().cloned()).collect()));
        };
        let unusual = mem::replace(&mut self.unusual, true);
        self.apart(|walker| {
            // The script runs at the top of the working tree.
            let files = walker.context.files;
            for folder in &mut walker.folders {
                if let Some(checkout) = Checkout::holding(&paths::resolve(folder, files), files) {
                    *folder = checkout.top.to_owned();
                }
            }
            for (index, value) in args.iter().take(9).enumerate() {
                walker.set(&(index + 1).to_string(), value.clone());
            }
            walker.set("@", joined(args));
            walker.in_bare_shell(|walker| walker.with_appended(script, args))
        })?;
        self.unusual = unusual;
        Ok(())
    }

    fn note_git_settings(&mut self, global: &Options) {
        for flag in global.flags.iter().filter(|flag| among("-c --config-env", &flag.name)) {
            let Some(setting) = &flag.value else { continue };
            let Some((key, value)) = setting.text.split_once('=') else { continue };
            let value = match flag.name.as_str() {
                "-c" => guess(value, setting),
                _ => self.variable_text(value).unwrap_or_else(|| UNKNOWN.into()),
            };
            self.aliases.git_settings.push((key.into(), value));
        }
    }

    /// The disk does not show yet what `git config alias.p push && git p` will find there.
    fn note_git_config(&mut self, args: &[Arg]) {
        let operands = Options::all(args, "-f --file --type --comment").operands;
        let operands = Vec::from_iter(operands.iter().skip_while(|word| word.text == "set"));
        if let [key, value, ..] = operands[..] {
            self.aliases.git_configured.push((key.text.clone(), guess(&value.text, value)));
        }
    }

    fn variable_text(&self, name: &str) -> Option<String> {
        let own = self.variables.get(name).map(|(value, _)| &value.text);
        own.or_else(|| self.context.variables.get(name)).cloned()
    }

    fn git_alias_values(&mut self, name: &str) -> Step<Vec<String>> {
        let configured = self.aliases.git_configured.iter().filter(|(key, _)| git_config::defines(key, name));
        let mut values = Vec::from_iter(configured.map(|(_, value)| value.clone()));
        let (context, own) = (self.context, &self.variables);
        let inherited = |name: &str| context.variables.get(name).cloned();
        let assigned = |name: &str| match own.get(name) {
            Some((value, _)) if value.text.contains(UNKNOWN) && !name.starts_with("GIT_CONFIG_VALUE") => None,
            Some((value, _)) => Some(value.text.clone()),
            None => inherited(name),
        };
        // What the command assigns may not be exported, or no longer be set, so both are tried.
        let assigns = own.keys().any(|name| name.starts_with("GIT_") || among("HOME XDG_CONFIG_HOME", name));
        let environments: [Lookup; 2] = [&inherited, &assigned];
        let mut unreadable = false;
        for folder in &self.folders {
            for variable in environments.into_iter().take(1 + usize::from(assigns)) {
                let git = Invocation { folder, variable, settings: &self.aliases.git_settings };
                match git_config::alias(name, &git, context, &mut self.bytes) {
                    Err(Stop::GitConfig) => unreadable = true,
                    found => values.extend(found?),
                }
            }
        }
        if unreadable {
            self.emit(Action::Unreadable(Stop::GitConfig))?;
        }
        values.sort();
        values.dedup();
        Ok(values)
    }
}

/// `text`, which is part of `word`, with a mark if it is only a guess.
fn guess(text: &str, word: &Arg) -> String {
    if word.varies { format!("{text} {UNKNOWN}") } else { text.into() }
}
