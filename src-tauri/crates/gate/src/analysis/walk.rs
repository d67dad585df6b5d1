//! Walks the tree in the order of execution, keeping the folders that the shell may be in and what is known
//! of its variables.

use std::{collections::HashMap, mem, path::PathBuf};

use super::{Action, Arg, Found, Need, UNKNOWN, Use, aliases::AliasState, scripts::is_piped};
use crate::{
    Context,
    limits::{Budget, MAX_COMMAND_BYTES, MAX_ENTRIES, MAX_EXPANDED_BYTES, MAX_NESTING, MAX_PARTS, Stop},
    shell::{self, Chain, Command, Form, Piece, Redirect, Script, Target, Word},
};

pub(super) type Step<T = ()> = Result<T, Stop>;

/// A loop is followed once for each value, while that makes no more rounds than this.
const MAX_ROUNDS: usize = 64;
/// How many of the folders that the shell may be in are kept.
pub(super) const MAX_FOLDERS: usize = 8;

/// What a command's standard input holds.
#[derive(Clone, Default)]
pub(super) enum Input {
    /// Whatever the agent's shell has: no pipe of this command's.
    #[default]
    Inherited,
    Unknown,
    File,
    Text(Arg),
}

pub(super) struct Walker<'a> {
    pub context: &'a Context<'a>,
    pub source: &'a str,
    pub actions: Vec<Action>,
    /// Where the shell may be, the likeliest first.
    pub folders: Vec<PathBuf>,
    /// Where it has been, for `cd -` and `popd`.
    pub visited: Vec<PathBuf>,
    /// The latest `cd` may leave it where it was.
    pub may_stay: bool,
    /// Each with the number of the scope that set it. It is certain only while that scope is open.
    pub variables: HashMap<String, (Arg, usize)>,
    pub scopes: Vec<usize>,
    /// How often the source holds each name other than to expand it or within a path.
    pub mentions: Option<HashMap<&'a str, usize>>,
    /// A function, or a wrapper that changes the environment, may have made the usual meanings wrong.
    pub unusual: bool,
    pub carriers: Vec<Vec<Arg>>,
    /// The action whose arguments are being looked at.
    pub owner: Option<usize>,
    /// The names that the command being looked at prints.
    pub listed: Found,
    /// The names that were last piped into a command, which a `read` within it may take.
    pub piped: Found,
    pub aliases: AliasState,
    pub bytes: Budget,
    pub entries: Budget,
    parts: Budget,
    depth: usize,
    rounds: usize,
    opened: usize,
}

impl<'a> Walker<'a> {
    pub fn new(source: &'a str, context: &'a Context<'a>) -> Self {
        Self {
            context,
            source,
            actions: Vec::new(),
            folders: vec![context.cwd.to_owned()],
            visited: Vec::new(),
            may_stay: false,
            variables: HashMap::new(),
            scopes: vec![0],
            mentions: None,
            unusual: false,
            carriers: Vec::new(),
            owner: None,
            listed: None,
            piped: None,
            aliases: AliasState::default(),
            bytes: Budget::new(MAX_EXPANDED_BYTES, Stop::Expansion),
            entries: Budget::new(MAX_ENTRIES, Stop::Entries),
            parts: Budget::new(MAX_PARTS, Stop::Parts),
            depth: 0,
            rounds: 1,
            opened: 0,
        }
    }

    pub fn finish(mut self) -> Vec<Action> {
        let end = match self.source {
            source if source.len() > MAX_COMMAND_BYTES => Err(Stop::Size),
            source if source.contains(UNKNOWN) => Err(Stop::Syntax("it holds a null character")),
            source => self.text(source),
        };
        self.actions.extend(end.err().map(Action::Unreadable));
        self.actions
    }

    pub fn emit(&mut self, action: Action) -> Step {
        self.parts.spend(1)?;
        self.actions.push(action);
        Ok(())
    }

    pub fn doubt(&mut self, why: &'static str) -> Step {
        self.emit(Action::Unreadable(Stop::Syntax(why)))
    }

    pub fn text(&mut self, text: &str) -> Step {
        self.bytes.spend(text.len())?;
        let (script, end) = shell::parse(text, self.depth);
        self.script(&script)?;
        match end {
            Err(Stop::Syntax(why)) => self.doubt(why),
            end => end,
        }
    }

    pub fn nested<T>(&mut self, walk: impl FnOnce(&mut Self) -> Step<T>) -> Step<T> {
        if self.depth >= MAX_NESTING {
            return Err(Stop::Nesting);
        }
        self.depth += 1;
        let result = walk(self);
        self.depth -= 1;
        result
    }

    fn open_scope(&mut self) {
        self.opened += 1;
        self.scopes.push(self.opened);
    }

    /// For what runs in a process of its own.
    pub fn apart<T>(&mut self, walk: impl FnOnce(&mut Self) -> Step<T>) -> Step<T> {
        let before = (self.folders.clone(), self.may_stay);
        self.open_scope();
        let result = walk(self);
        self.scopes.pop();
        (self.folders, self.may_stay) = before;
        result
    }

    /// For what may or may not run in this shell.
    pub fn perhaps<T>(&mut self, walk: impl FnOnce(&mut Self) -> Step<T>) -> Step<T> {
        let before = self.folders.clone();
        self.open_scope();
        let result = walk(self);
        self.scopes.pop();
        self.also_in(before);
        result
    }

    pub fn also_in(&mut self, folders: Vec<PathBuf>) {
        for folder in folders {
            if !self.folders.contains(&folder) {
                // The last to be added is the one from before the branches, and matters most.
                self.folders.truncate(MAX_FOLDERS - 1);
                self.folders.push(folder);
            }
        }
    }

    /// Returns a guess at what it prints.
    pub fn script(&mut self, script: &Script) -> Step<Option<Arg>> {
        let mut output = None;
        for chain in script {
            output =
                if chain.background { self.apart(|walker| walker.chain(chain)) } else { self.chain(chain) }?;
        }
        Ok(output)
    }

    fn chain(&mut self, chain: &Chain) -> Step<Option<Arg>> {
        let (mut left_in, mut output, scopes) = (Vec::new(), None, self.scopes.len());
        for (index, pipeline) in chain.pipelines.iter().enumerate() {
            if pipeline.after_failure {
                self.also_in(mem::take(&mut left_in));
            }
            if index == 1 || pipeline.after_failure {
                self.scopes.truncate(scopes);
                self.open_scope();
            }
            let before = self.folders.clone();
            self.may_stay = false;
            output = self.pipeline(&pipeline.commands)?;
            if before != self.folders && (index > 0 || self.may_stay) {
                left_in.splice(0..0, before.clone());
                if pipeline.after_failure {
                    self.also_in(before);
                }
            }
        }
        self.scopes.truncate(scopes);
        self.also_in(left_in);
        Ok(output)
    }

    fn pipeline(&mut self, commands: &[Command]) -> Step<Option<Arg>> {
        let mut output = None;
        for (index, command) in commands.iter().enumerate() {
            let input =
                output.take().map_or(if index == 0 { Input::Inherited } else { Input::Unknown }, Input::Text);
            let walk = |walker: &mut Self| walker.command(command, input);
            output = match commands.len() - index {
                1 if index == 0 => walk(self),
                // zsh runs the last in the shell itself.
                1 => self.perhaps(walk),
                _ => self.apart(walk),
            }?;
        }
        Ok(output)
    }

    fn command(&mut self, command: &Command, mut input: Input) -> Step<Option<Arg>> {
        for redirect in &command.redirects {
            let source = self.redirect(redirect)?;
            if redirect.to_input {
                input = source;
            }
        }
        match &input {
            Input::Text(text) => self.piped.clone_from(&text.found),
            Input::File | Input::Unknown => self.piped = None,
            Input::Inherited => {}
        }
        match &command.form {
            Form::Simple { assignments, words } => return self.simple(assignments, words, &input),
            Form::Subshell(script) => return self.apart(|walker| walker.block(script)),
            Form::Group(script) if command.redirects.is_empty() => return self.block(script),
            // A redirect that fails skips the group.
            Form::Group(script) => return self.perhaps(|walker| walker.block(script)),
            Form::Branches { words, scripts } => {
                for word in words {
                    self.whole(word)?;
                }
                for script in scripts {
                    self.perhaps(|walker| walker.block(script))?;
                }
            }
            Form::For { name, values, body } => self.for_loop(name, values, body)?,
            Form::Test { text, words } => {
                self.emit(Action::Syntax(text.clone()))?;
                for word in words {
                    let value = self.whole(word)?;
                    self.check_subscript(&value.text)?;
                }
            }
            Form::Function { name, body } => {
                self.emit(Action::Syntax(format!("{name}()")))?;
                self.unusual = true;
                self.perhaps(|walker| walker.nested(|walker| walker.command(body, Input::Inherited)))?;
            }
        }
        Ok(None)
    }

    pub fn block(&mut self, script: &Script) -> Step<Option<Arg>> {
        self.nested(|walker| walker.script(script))
    }

    /// Returns what a command would read from it.
    fn redirect(&mut self, redirect: &Redirect) -> Step<Input> {
        let (word, kind) = match &redirect.target {
            Target::Here(text) => {
                return Ok(Input::Text(
                    text.get().map(|word| self.whole(word)).transpose()?.unwrap_or_default(),
                ));
            }
            Target::Read(word) if let [Piece::Process(script)] = &word[..] => {
                let output = self.apart(|walker| walker.block(script))?;
                self.touch(&Arg::plain("/dev/fd/63"), Use::Read, Need::Rule)?;
                return Ok(output
                    .filter(|output| output.found.is_some())
                    .map_or(Input::Unknown, Input::Text));
            }
            Target::Read(word) => (word, Use::Read),
            Target::Write(word) | Target::Duplicate(word) => (word, Use::Write),
        };
        let mut files = self.fields(word)?;
        if matches!(redirect.target, Target::Duplicate(_)) {
            files.retain(|file| file.varies || !file.text.chars().all(|c| c.is_ascii_digit() || c == '-'));
        }
        files.iter().try_for_each(|file| self.touch(file, kind, Need::Rule))?;
        if files.iter().all(|file| file.text == "/dev/null") {
            return Ok(Input::Inherited);
        }
        Ok(if kind == Use::Read && !files.iter().any(is_piped) { Input::File } else { Input::Unknown })
    }

    fn for_loop(&mut self, name: &str, words: &[Word], body: &Script) -> Step {
        if name.contains(char::is_uppercase) || name == "path" || self.context.variables.contains_key(name) {
            self.emit(Action::Syntax(format!("for {name}")))?;
        }
        let mut values = Vec::new();
        for word in words {
            values.extend(self.fields(word)?);
        }
        if values.is_empty() || self.rounds * values.len() > MAX_ROUNDS {
            self.named(&values)?;
            values = vec![Arg::unknown(UNKNOWN)];
        }
        let outer = self.rounds;
        self.rounds *= values.len();
        self.perhaps(|walker| {
            values.into_iter().try_for_each(|value| {
                walker.set(name, value);
                walker.block(body).map(drop)
            })
        })?;
        self.rounds = outer;
        Ok(())
    }
}
