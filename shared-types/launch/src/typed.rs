//! Everything that a person typed for one launch (Command, Arguments and Environment), read into items.

use reins_types::{
    Result,
    launch::{Field, LaunchMachine, Problem, Shell},
    session::Surface,
    settings::Settings,
};

use super::{
    agent::{Agent, assignment, listed, take_assignments},
    catalog::Role,
    fault::Fault,
    item::{Item, Kind},
    options::{Scanner, conflict},
    shell::{self, Lookup, Word},
    table::Table,
};

/// The programs to look for when detecting an agent: the one in the user's Command, or else the catalog's names.
pub fn program(settings: &Settings, machine: &LaunchMachine, id: &str) -> Result<Vec<String>> {
    let mut agent = Agent::find(settings, id)?;
    if agent.is_own() && agent.typed_command().is_none() {
        agent.surface = Surface::Chat;
    }
    let shell = settings.shell.unwrap_or(machine.shell);
    let command = Command::read(agent, shell, &|name| shell::variable(shell, &machine.variables, name))?;
    let aliases = agent.row.aliases.split_whitespace().filter(|_| agent.typed_command().is_none());
    Ok(command.words.into_iter().take(1).map(|word| word.text).chain(aliases.map(String::from)).collect())
}

struct Command {
    env: Vec<(String, String)>,
    /// Never empty.
    words: Vec<Word>,
}

impl Command {
    fn read(agent: Agent, shell: Shell, lookup: Lookup) -> Result<Self, Problem> {
        let Some(text) = agent.typed_command() else {
            let own = || vec![Word { text: agent.id.into(), span: 0..0 }];
            return Ok(Self {
                env: Vec::new(),
                words: if agent.is_own() { own() } else { listed(agent.default_command()) },
            });
        };
        // PowerShell needs its call operator before a quoted path. A space in its place keeps every position.
        let called = shell == Shell::Powershell && text.trim_start().starts_with('&');
        let source = if called { text.replacen('&', " ", 1) } else { text.into() };
        let mut words =
            shell::read(shell, &source, lookup).map_err(|fault| fault.place(Field::Command, text))?;
        if matches!(&words[..], [env, next, ..] if stem(&env.text) == "env" && assignment(&next.text).is_some())
        {
            words.remove(0);
        }
        let env = take_assignments(&mut words);
        match words.first() {
            Some(program) if !program.text.is_empty() => Ok(Self { env, words }),
            Some(_) | None => {
                Err(Problem::of(Field::Command, "This names no program. Add one, or clear the field."))
            }
        }
    }
}

/// The bare name in a path or a package: `C:\bin\Codex.exe` and `@openai/codex@latest` both give `codex`.
fn stem(word: &str) -> String {
    let name = word.rsplit(['/', '\\']).next().unwrap_or(word);
    name.split(['.', '@']).next().unwrap_or(name).to_ascii_lowercase()
}

/// What the texts of a launch are read with.
#[derive(Clone, Copy)]
pub(super) struct Reading<'a> {
    pub agent: Agent<'a>,
    pub table: &'a Table<'a>,
    pub shell: Shell,
    pub lookup: Lookup<'a>,
}

pub(super) struct Typed<'a> {
    /// The program, after any wrapper and the wrapper's own options.
    pub program: Vec<String>,
    /// Whether `program` ends in the agent itself, and not in a wrapper that we know nothing of.
    pub direct: bool,
    /// The words of the arguments.
    pub args: Vec<String>,
    /// Variables, then what follows `program` in the Command, then the arguments.
    pub items: Vec<Item<'a>>,
    command_text: &'a str,
    args_text: &'a str,
}

impl<'a> Reading<'a> {
    pub fn typed(self, field: Field, args_text: &'a str) -> Result<Typed<'a>, Problem> {
        let command_text = self.agent.typed_command().unwrap_or_default();
        let in_command = |fault: Fault| fault.place(Field::Command, command_text);
        let in_args = |fault: Fault| fault.place(field, args_text);
        let Command { env, mut words } = Command::read(self.agent, self.shell, self.lookup)?;
        let mut scanner = Scanner::new(self.table);
        for (name, value) in &self.agent.settings.env {
            if !shell::is_variable_name(name) || value.contains('\0') {
                let message =
                    format!("\"{name}\" cannot be set. Name it with letters, digits and _, and use no NUL.");
                return Err(Problem::of(Field::Env, message));
            }
            scanner.variable(Field::Env, 0..0, name, value).map_err(|fault| fault.place(Field::Env, ""))?;
        }
        for (name, value) in &env {
            scanner.variable(Field::Command, 0..0, name, value).map_err(in_command)?;
        }

        let found = self.find_agent(&words);
        let (end, direct) = if command_text.is_empty() { (words.len(), true) } else { found };
        self.check_wrapper(&words, end).map_err(in_command)?;
        scanner.words(Field::Command, words.split_off(end)).map_err(in_command)?;
        let literal = self.agent.stated_modes().is_empty();
        if let Some(rest) = scanner.items.last().filter(|item| item.kind == Kind::Rest && !literal) {
            let message =
                "After this --, the permission options would not be read. Remove it, or use a script.";
            return Err(in_command(rest.fault(message.into())));
        }

        let args = shell::read(self.shell, args_text, self.lookup).map_err(in_args)?;
        let texts = |words: &[Word]| words.iter().map(|word| word.text.clone()).collect();
        let (program, read) = (texts(&words), texts(&args));
        scanner.words(field, args).map_err(in_args)?;
        let mut typed = Typed { program, direct, args: read, items: scanner.items, command_text, args_text };
        typed.check(self.table, typed.items.iter())?;
        typed.keep_last_document();
        Ok(typed)
    }

    /// Where the agent's own words begin in a Command, and whether its program was seen there. A wrapper's options,
    /// such as the `-y` of `npx -y`, are not the agent's.
    fn find_agent(self, words: &[Word]) -> (usize, bool) {
        let is_permission =
            |word: &Word| word.text.starts_with("--") && self.table.sets_permissions(&word.text);
        let before = &words[..words.iter().position(is_permission).unwrap_or(words.len())];
        let is_agent = |word: &Word| {
            let stem = stem(&word.text);
            !word.text.starts_with('-') && self.agent.program_names().any(|name| name == stem)
        };
        match (before.iter().position(is_agent), before.windows(2).rposition(|pair| pair[0].text == "--")) {
            (Some(program), _) => (program + 1, true),
            (None, Some(separator)) => (separator + 2, false),
            (None, None) => (1, false),
        }
    }

    /// Refuses a wrapper that would keep our options from the agent, or hand it permissions that we cannot remove.
    fn check_wrapper(self, words: &[Word], end: usize) -> Result<(), Fault> {
        if self.agent.stated_modes().is_empty() {
            return Ok(());
        }
        let mut in_shell = false;
        for (at, pair) in words.windows(2).enumerate() {
            let (before, word) = (&pair[0].text, &pair[1]);
            in_shell |= ["sh", "bash", "dash", "zsh", "ksh", "fish"].contains(&stem(before).as_str());
            let is_script =
                in_shell && before.starts_with('-') && !before.starts_with("--") && before.ends_with('c');
            // In `sh -c SCRIPT WORD…` the first word is `$0`, not part of `"$@"`. So one word must come before our
            // options.
            let passes_on = word.text.contains("$argv") || word.text.contains("$@") && at + 2 < words.len();
            if is_script && !passes_on {
                let message = r#"This script would not receive the permission options. End it with "$@", and put a word after it."#;
                return Err(Fault::at(word.span.clone(), message));
            }
            let sets = |part: &str| match assignment(part) {
                Some((name, _)) => self.table.variable(name).is_some(),
                None => part.starts_with("--") && self.table.sets_permissions(part),
            };
            let hidden = is_script || at + 1 < end || assignment(&word.text).is_some();
            if hidden && word.text.split([' ', '\t', '\n', ';', '"', '\'']).any(sets) {
                let message = "This sets permissions where Reins cannot change them. Move it to Arguments or Environment.";
                return Err(Fault::at(word.span.clone(), message));
            }
        }
        Ok(())
    }
}

impl<'a> Typed<'a> {
    /// Refuses options that the agent rejects together, blaming the later one.
    pub fn check<'i>(&self, table: &Table, items: impl Iterator<Item = &'i Item<'i>>) -> Result<(), Problem> {
        conflict(table, items).map_or(Ok(()), |(field, fault)| Err(self.place(field, fault)))
    }

    pub fn place(&self, field: Field, fault: Fault) -> Problem {
        fault.place(field, if field == Field::Command { self.command_text } else { self.args_text })
    }

    /// A later document replaces an earlier one whole.
    fn keep_last_document(&mut self) {
        let is_document = |item: &Item| item.role() == Role::Document;
        let mut earlier = 1..self.items.iter().filter(|item| is_document(item)).count();
        self.items.retain(|item| !is_document(item) || earlier.next().is_none());
    }
}
