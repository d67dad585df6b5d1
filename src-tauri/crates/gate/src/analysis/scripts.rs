//! Inner shells, and other text that is run as a script.

use std::mem;

use super::{
    Arg, Need, UNKNOWN,
    options::Options,
    run::Line,
    walk::{Input, Step, Walker},
};
use crate::shell::quote;

impl Walker<'_> {
    pub fn shell(&mut self, mut line: Line, input: &Input) -> Step {
        self.record(&line, line.need)?;
        let mut args = line.args().to_vec();
        for arg in args.iter_mut().filter(|arg| arg.text.starts_with('+')) {
            arg.text.replace_range(..1, "-");
        }
        let options = Options::leading(&args, "-o -O --rcfile --init-file");
        let at = options.end + usize::from(args.get(options.end).is_some_and(|arg| arg.text == "-"));
        let own = &args[..args.len().min(at + 1)];
        self.note_splitting(own)?;
        let may_be_option = |arg: &Arg| {
            arg.shape.as_ref().is_some_and(|shape| shape.starts_with([UNKNOWN, '-']) && !shape.contains('/'))
        };
        if args.len() > own.len() && own.iter().any(may_be_option) {
            self.doubt("a shell's options are known only once it runs")?;
        }
        let unusual = mem::replace(&mut self.unusual, true);
        // A shell has the user's aliases only if it is interactive.
        let was_bare = mem::replace(&mut self.aliases.in_bare_shell, !options.has("-i"));
        self.apart(|walker| match args.get(at) {
            Some(script) if options.has("-c --command") => {
                for (index, value) in args[at + 1..].iter().take(10).enumerate() {
                    walker.set(&index.to_string(), value.clone());
                }
                walker.set("@", joined(args.iter().skip(at + 2)));
                walker.carried(&line, script)
            }
            Some(file) if !options.has("-s") && !is_piped(file) => {
                walker.named(&args[at..])?;
                line.need = Need::Nothing;
                line.enter(line.start() + 1 + at);
                walker.record(&line, line.need)
            }
            Some(file) if !options.has("-s") && file.text != "/dev/stdin" => {
                walker.script_on_input(&Input::Unknown)
            }
            _ if options.has("--version --help") => Ok(()),
            _ => walker.script_on_input(input),
        })?;
        (self.unusual, self.aliases.in_bare_shell) = (unusual, was_bare);
        Ok(())
    }

    pub fn script_on_input(&mut self, input: &Input) -> Step {
        match input {
            Input::Text(script) => self.inner_script(script),
            Input::File => Ok(()),

            Input::Unknown | Input::Inherited => {
                self.doubt("a shell takes its commands from another program")
            }
        }
    }

    /// Follows a script that is among the arguments of `line`.
    pub fn carried(&mut self, line: &Line, script: &Arg) -> Step {
        self.carrying(line, |walker| walker.inner_script(script))
    }

    pub fn carrying(&mut self, line: &Line, walk: impl FnOnce(&mut Self) -> Step) -> Step {
        let (mut words, outer) = (line.words.clone(), self.carriers.len());
        words[line.start()..].iter_mut().for_each(Arg::pin);
        self.carriers.extend(line.starts.iter().map(|start| words[*start..].to_vec()));
        let result = walk(self);
        self.carriers.truncate(outer);
        result
    }

    pub fn inner_script(&mut self, script: &Arg) -> Step {
        if script.shape.is_some() {
            self.doubt("it runs a script that is known only once it runs")?;
        }
        self.nested(|walker| walker.text(&script.text))
    }
}

pub(super) fn is_piped(file: &Arg) -> bool {
    file.text.starts_with("/dev/") || file.text.starts_with("/proc/")
}

pub(super) fn joined<'a>(words: impl IntoIterator<Item = &'a Arg>) -> Arg {
    let words = Vec::from_iter(words);
    let text = Vec::from_iter(words.iter().map(|word| word.text.as_str())).join(" ");
    let certain = words.iter().all(|word| word.shape.is_none());
    let found = words.iter().find_map(|word| word.found.clone());
    if certain { Arg::plain(&text) } else { Arg { text, found, ..Arg::unknown(UNKNOWN) } }
}

/// A script that is given more arguments, which stay one word each.
pub(super) fn with_arguments(script: &Arg, args: &[Arg]) -> Arg {
    let quoted = Vec::from_iter(args.iter().map(|arg| arg.part(&quote(&arg.text))));
    joined([script].into_iter().chain(&quoted))
}
