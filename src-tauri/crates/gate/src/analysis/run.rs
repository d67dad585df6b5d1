//! Follows one command through its wrappers, inner shells and scripts to the programs that it starts.

use std::ops::Range;

use super::{
    ANY_OPERANDS, ANY_WORDS, Action, Arg, Found, Need, Run, UNKNOWN, Use, among,
    options::Options,
    program_name,
    scripts::{joined, with_arguments},
    walk::{Input, Step, Walker},
    wrappers::{self, Trust, Wrapper},
};
use crate::shell::Word;

/// Variables that change how a program reports, never what it runs.
const HARMLESS: &str = "CI NO_COLOR FORCE_COLOR CLICOLOR CLICOLOR_FORCE TERM COLORTERM COLUMNS LINES LANG LC_ALL \
    LC_CTYPE LC_COLLATE TZ DEBUG NODE_ENV RUST_BACKTRACE RUST_LOG RUST_TEST_THREADS CARGO_TERM_COLOR \
    PYTHONUNBUFFERED PYTHONDONTWRITEBYTECODE GOOS GOARCH CGO_ENABLED GIT_TERMINAL_PROMPT";

/// A command, and the wrappers that it was found behind.
#[derive(Clone)]
pub(super) struct Line {
    pub words: Vec<Arg>,
    pub starts: Vec<usize>,
    /// What the command needs, unless it is harmless.
    pub need: Need,
}

impl Line {
    pub fn new(words: Vec<Arg>) -> Self {
        Self { words, starts: vec![0], need: Need::Rule }
    }

    pub fn start(&self) -> usize {
        self.starts.last().copied().unwrap_or(0)
    }

    /// The words after the program.
    pub fn args(&self) -> &[Arg] {
        &self.words[self.start() + 1..]
    }

    pub fn args_mut(&mut self) -> &mut [Arg] {
        let start = self.start();
        &mut self.words[start + 1..]
    }

    /// Moves on to the command that starts at `start`, which a wrapper's allow rule must then name.
    pub fn enter(&mut self, start: usize) {
        self.starts.push(start);
        self.words.get_mut(start).map(Arg::pin);
    }

    /// Pins those that may change what runs, and tells whether none does.
    pub fn pin_assignments(&mut self, range: Range<usize>) -> bool {
        let harmless = |word: &Arg| {
            let (name, value) = word.text.split_once('=').unwrap_or((&word.text, ""));
            let is_tool = name.ends_with("PAGER") || name.ends_with("EDITOR");
            among(HARMLESS, name) || is_tool && !word.varies && among("cat true", value)
        };
        self.words[range].iter_mut().filter(|word| !harmless(word)).map(Arg::pin_name).count() == 0
    }
}

impl Walker<'_> {
    pub fn record(&mut self, line: &Line, need: Need) -> Step {
        let words = line.words.iter().chain(self.carriers.iter().flatten());
        self.bytes.spend(words.map(|word| word.text.len() + size_of::<Arg>() / 4).sum())?;
        if need == Need::Rule {
            self.owner = Some(self.actions.len());
        }
        let (starts, carriers) = (line.starts.clone(), self.carriers.clone());
        self.emit(Action::Run(Run { line: line.words.clone(), starts, carriers, need }))
    }

    pub fn simple(&mut self, assignments: &[Word], words: &[Word], input: &Input) -> Step<Option<Arg>> {
        let mut line = Line::new(Vec::new());
        for word in words {
            line.words.extend(self.fields(word)?);
        }
        let is_alias = words.first().and_then(|word| self.shell_alias(word)).is_some();
        let aliased = is_alias.then(|| (line.words.clone(), self.folders.clone()));
        let output = match (assignments, &line.words[..]) {
            ([], _) => self.run(line, input),
            (_, []) => self.assigning(assignments, line, input),
            // These assignments last only for this command.
            _ => self.perhaps(|walker| walker.assigning(assignments, line, input)),
        };
        self.owner = None;
        let listed = self.take_listed();
        let output = output?;
        if let Some((written, from)) = aliased {
            self.follow_shell_alias(words, written, from)?;
        }
        Ok(listed.or(output))
    }

    fn assigning(&mut self, assignments: &[Word], mut line: Line, input: &Input) -> Step<Option<Arg>> {
        let mut before = Vec::new();
        for word in assignments {
            let assignment = self.whole(word)?;
            self.assign(&assignment)?;
            before.push(assignment);
        }
        line.words.splice(..0, before);
        let harmless = line.pin_assignments(0..assignments.len());
        self.record(&line, if harmless { Need::Nothing } else { Need::Rule })?;
        line.enter(assignments.len());
        self.run(line, input)
    }

    /// Returns a guess at what the command prints.
    pub fn run(&mut self, mut line: Line, input: &Input) -> Step<Option<Arg>> {
        let Some(first) = line.words.get(line.start()).cloned() else { return Ok(None) };
        let program = program_name(&first.text);
        wrappers::pin_changing(&program, line.args_mut());
        if first.text.contains('/') && line.need == Need::Rule {
            self.touch_program(&first)?;
        }
        if let Some(wrapper) = wrappers::find(&program)
            && self.nested(|walker| walker.unwrap(&program, wrapper, &line, input))?
        {
            return Ok(None);
        }
        if wrappers::is_shell(&program) {
            self.shell(line, input)?;
        } else if program == "git" {
            self.git(line)?;
        } else if !self.builtin(&program, &mut line, input)? {
            self.record(&line, line.need)?;
            self.note_scripts(&program, &line);
            self.program(&program, &line, input)?;
            self.pass_on_names(&program, input);
            return Ok(self.output(&program, line.args(), input));
        }
        Ok(None)
    }

    /// Returns false if, with these arguments, the program wraps nothing.
    fn unwrap(&mut self, program: &str, wrapper: &Wrapper, line: &Line, input: &Input) -> Step<bool> {
        let (mut line, mut options) = (line.clone(), Options::default());
        let mut at = line.start() + 1;
        let mut pass_options = |at: &mut usize| {
            let more = Options::leading(&line.words[*at..], wrapper.valued);
            *at += more.end;
            options.flags.extend(more.flags);
        };
        pass_options(&mut at);
        if wrapper.subcommands == "-m" {
            if line.words[at - 1].text != "-m" {
                return Ok(false);
            }
        } else if !wrapper.subcommands.is_empty() {
            if !line.words.get(at).is_some_and(|word| among(wrapper.subcommands, &word.text)) {
                return Ok(false);
            }
            at += 1;
            pass_options(&mut at);
        }
        if wrapper.operands > 0 && at < line.words.len() {
            at += wrapper.operands;
            pass_options(&mut at);
        }
        if program == "command" && options.has("-v -V") {
            return Ok(false);
        }
        let sets = wrapper.trust != Trust::Clear || program == "env";
        let is_setting =
            |word: &&Arg| sets && word.text.contains('=') || program == "env" && word.text == "-";
        let settings = at..at + line.words[at..].iter().take_while(is_setting).count();
        at = settings.end;
        let own = &line.words[line.start()..settings.start];
        let is_plain = own.iter().all(|word| word.shape.is_none()) && !own[0].text.contains('/');
        let changes = program == "env" && !options.flags.is_empty() || options.has(wrapper.outputs);
        let clear =
            line.pin_assignments(settings.clone()) && wrapper.trust == Trust::Clear && is_plain && !changes;
        self.record(&line, if clear && at < line.words.len() { Need::Nothing } else { line.need })?;
        options.values(wrapper.outputs).try_for_each(|file| self.touch(file, Use::Write, Need::Nothing))?;
        options
            .values("-a -e --arg-file --env-file")
            .try_for_each(|file| self.touch(file, Use::Named, Need::Nothing))?;
        self.note_splitting(&line.words[line.start()..at])?;

        let unusual = self.unusual;
        self.unusual |= !clear;
        let inside = |walker: &mut Self| {
            options.values(wrapper.folders).try_for_each(|folder| walker.change_folder(folder))?;
            line.words[settings].iter().try_for_each(|setting| walker.assign(setting))?;
            walker.inside(program, wrapper, &options, line, at, input)
        };
        if among("command builtin", program) { inside(self) } else { self.apart(inside) }?;
        self.unusual = unusual || self.unusual && clear;
        Ok(true)
    }

    /// Follows the command that starts at `at` in a wrapper's line.
    fn inside(
        &mut self,
        program: &str,
        wrapper: &Wrapper,
        options: &Options,
        mut line: Line,
        at: usize,
        input: &Input,
    ) -> Step {
        if let Some(script) = options.values(wrapper.scripts).last() {
            if program != "env" {
                return self.carried(&line, script);
            }
            self.doubt("env -S splits words in its own way")?;
            return self.carried(&line, &with_arguments(script, &line.words[at..]));
        }
        if at == line.words.len() {
            let opens_shell = among("su script chroot unshare parallel", program)
                || program == "sudo" && options.has("-s -i");
            return if opens_shell { self.script_on_input(input) } else { Ok(()) };
        }
        if program == "watch" && !options.has("-x --exec") {
            return self.carried(&line, &joined(&line.words[at..]));
        }
        if program == "parallel" {
            self.doubt("parallel builds its commands as it runs")?;
            return self.carried(&line, &joined(line.words[at..].iter().filter(|word| word.text != ":::")));
        }
        if program == "xargs" {
            supply(&mut line.words, at, options, input);
        }
        if wrapper.trust == Trust::Runner {
            line.need = Need::Nothing;
            // An option that is not listed may have taken that word as its value.
            if line.words[at - 1].text.starts_with("--") && line.words[at - 1].text.len() > 2 {
                self.record(&Line::new(line.words[at + 1..].to_vec()), Need::Perhaps)?;
            }
        }
        line.enter(at);
        self.run(line, if program == "xargs" { &Input::File } else { input }).map(drop)
    }

    /// A pattern, or a value with spaces in it, among these words could start any command.
    pub fn note_splitting(&mut self, words: &[Arg]) -> Step {
        let splits = |word: &Arg| {
            word.pattern.is_some()
                || word.shape.as_ref().is_some_and(|shape| shape.contains([ANY_WORDS, ANY_OPERANDS]))
        };
        if words.iter().any(splits) {
            self.record(&Line::new(vec![Arg::unknown(ANY_WORDS)]), Need::Perhaps)
        } else {
            Ok(())
        }
    }
}

/// Puts `value`, which stands for what was `found`, wherever `mark` is in `words`.
pub(super) fn substitute(words: &mut [Arg], mark: &str, value: &str, found: &Found) {
    let value = if value.len() > 256 { "\0" } else { value };
    for word in words.iter_mut().filter(|word| !mark.is_empty() && word.text.contains(mark)) {
        let shape = word.shape.as_ref().unwrap_or(&word.text).replace(mark, &UNKNOWN.to_string());
        let text = word.text.replacen(mark, value, 4);
        let found = found.clone().filter(|_| word.text.ends_with(mark));
        *word = Arg { text, shape: Some(shape), varies: true, pinned: word.pinned, found, ..Arg::default() };
    }
}

/// Adds the words that `xargs` takes from its input.
fn supply(words: &mut Vec<Arg>, at: usize, options: &Options, input: &Input) {
    let (given, found) = match input {
        Input::Text(text) => (text.text.trim(), &text.found),
        Input::File | Input::Unknown | Input::Inherited => ("\0", &None),
    };
    if options.has("-I -J -i --replace") {
        let mark = options.values("-I -J --replace").next().map_or("{}", |mark| &mark.text);
        substitute(&mut words[at..], mark, given, found);
    } else {
        let given = given.split_whitespace().take(64).chain(given.is_empty().then_some("\0"));
        words.extend(given.map(|text| Arg {
            text: text.into(),
            found: found.clone(),
            ..Arg::unknown(ANY_OPERANDS)
        }));
    }
}
