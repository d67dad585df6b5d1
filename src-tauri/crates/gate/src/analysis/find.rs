//! `find` and `fd`. Looking for names opens nothing; what counts is what is then done with them.

use std::path::Path;

use super::{
    ANY_OPERANDS, Arg, UNKNOWN, Use, among,
    run::{Line, substitute},
    searched,
    walk::{Input, Step, Walker},
};

/// A command is followed once for each name that is looked for, up to this many.
const MAX_NAMES: usize = 8;

impl Walker<'_> {
    pub fn find(&mut self, line: &Line) -> Step {
        let args = line.args();
        let starts = args.iter().skip_while(|arg| among("-H -L -P", &arg.text));
        let mut folders =
            Vec::from_iter(starts.take_while(|arg| !arg.text.starts_with(['-', '(', '!'])).cloned());
        folders.extend(folders.is_empty().then(|| Arg::plain(".")));
        // `negated` holds whether each open bracket, and the next test, is under a `!`.
        let (mut names, mut negated, mut at) = (Vec::new(), vec![false], 0);
        while let Some(arg) = args.get(at) {
            at += 1;
            let is_negated = negated.contains(&true);
            match (arg.text.as_str(), args.get(at)) {
                ("-name" | "-iname" | "-path", Some(name)) if !is_negated && names.len() < MAX_NAMES => {
                    names.push(name.text.as_str())
                }
                ("-prune", _) => names.clear(),
                ("-fprint" | "-fprint0" | "-fprintf" | "-fls", Some(file)) => {
                    self.touch(file, Use::Write, None, false)?
                }
                ("-delete", _) => {
                    self.each(&folders, Use::Write, None)?;
                    for folder in &folders {
                        names.iter().try_for_each(|name| self.filtered(folder, name, Use::Write))?;
                    }
                }
                ("-exec" | "-execdir" | "-ok" | "-okdir", _) => {
                    let ends = |end: &usize| {
                        args[*end].text == ";" || args[*end].text == "+" && args[*end - 1].text == "{}"
                    };
                    let end = (at..args.len()).find(ends).unwrap_or(args.len());
                    for folder in &folders {
                        self.on_found(line, &args[at..end], folder, &names)?;
                    }
                    at = end;
                }
                ("(", _) => negated.push(false),
                (")", _) if negated.len() > 1 => drop(negated.pop()),
                _ => {}
            }
            if let Some(next) = negated.last_mut() {
                *next = among("! -not", &arg.text);
            }
        }
        Ok(())
    }

    fn on_found(&mut self, line: &Line, command: &[Arg], folder: &Arg, names: &[&str]) -> Step {
        let found = names.iter().flat_map(|name| searched(Path::new(&folder.text), name)).take(MAX_NAMES);
        let mut found = Vec::from_iter(found.map(|path| path.to_string_lossy().into_owned()));
        found.extend(found.is_empty().then(|| format!("{}/{UNKNOWN}", folder.text)));
        for file in found {
            let mut words = command.to_vec();
            substitute(&mut words, "{}", &file);
            // What find passes starts with its folder, so it is seldom a subcommand and never an option.
            for (word, _) in words.iter_mut().zip(command).skip(1).filter(|(_, written)| written.text == "{}")
            {
                word.shape = Some(format!("{}{UNKNOWN}", folder.shape.as_ref().unwrap_or(&folder.text)));
            }
            self.run_carried(line, words)?;
        }
        Ok(())
    }

    pub fn fd(&mut self, line: &Line) -> Step {
        let args = line.args();
        let Some(at) = args.iter().position(|arg| among("-x -X --exec --exec-batch", &arg.text)) else {
            return Ok(());
        };
        let mut words = Vec::from_iter(args[at + 1..].iter().take_while(|arg| arg.text != ";").cloned());
        substitute(&mut words, "{}", &UNKNOWN.to_string());
        words.push(Arg::unknown(ANY_OPERANDS));
        self.run_carried(line, words)
    }

    /// Follows a command that is among the arguments of `line`.
    pub fn run_carried(&mut self, line: &Line, words: Vec<Arg>) -> Step {
        let run = |walker: &mut Self| walker.run(Line::new(words), &Input::Inherited).map(drop);
        self.carrying(line, |walker| walker.apart(|walker| walker.nested(run)))
    }
}
