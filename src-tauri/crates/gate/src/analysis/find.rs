//! `find` and `fd`. Looking for names opens nothing; what counts is what is then done with them.

use std::path::Path;

use super::{
    ANY_OPERANDS, Arg, Found, Need, UNKNOWN, Use, among, find_filter,
    options::Options,
    run::{Line, substitute},
    searched,
    walk::{Input, Step, Walker},
};
use crate::Search;

/// A command is followed once for each name that is looked for, up to this many.
const MAX_NAMES: usize = 8;

impl Walker<'_> {
    pub fn find(&mut self, line: &Line) -> Step {
        let args = line.args();
        let starts = args.iter().skip_while(|arg| among("-H -L -P", &arg.text));
        let mut folders =
            Vec::from_iter(starts.take_while(|arg| !arg.text.starts_with(['-', '(', '!'])).cloned());
        folders.extend(folders.is_empty().then(|| Arg::plain(".")));
        self.lists(&folders, &find_filter::search(args))?;
        let found = self.listed.take();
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
                    self.touch(file, Use::Write, Need::Nothing)?
                }
                ("-delete", _) => {
                    self.each(&folders, Use::Write)?;
                    self.sweep_found(&Arg { found: found.clone(), ..Arg::default() }, Use::Write)?;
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
                        self.on_found(line, &args[at..end], folder, &names, &found)?;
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
        // A command that it ran may have printed names of its own, as `grep -l` does.
        self.listed = self.listed.take().or(found);
        Ok(())
    }

    fn on_found(&mut self, line: &Line, command: &[Arg], folder: &Arg, names: &[&str], all: &Found) -> Step {
        let found = names.iter().flat_map(|name| searched(Path::new(&folder.text), name)).take(MAX_NAMES);
        let mut found = Vec::from_iter(found.map(|path| path.to_string_lossy().into_owned()));
        found.extend(found.is_empty().then(|| format!("{}/{UNKNOWN}", folder.text)));
        for file in found {
            let mut words = command.to_vec();
            substitute(&mut words, "{}", &file, all);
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
        let at = args.iter().position(|arg| among("-x -X --exec --exec-batch", &arg.text));
        let valued = "-e -E -t -d -S -j --extension --exclude --type --max-depth --size --threads";
        let options = Options::all(&args[..at.unwrap_or(args.len())], valued);
        let globs = options
            .values("-e --extension")
            .map(|ending| format!("*.{}", ending.text.trim_start_matches('.')));
        let search = Search {
            hidden: options.has("-H -u --hidden --unrestricted"),
            ignored: options.has("-I -u --no-ignore --no-ignore-vcs --unrestricted"),
            follows_links: options.has("-L --follow"),
            globs: globs.chain(options.values("-E --exclude").map(|it| format!("!{}", it.text))).collect(),
            ..Search::default()
        };
        self.lists(options.operands.get(1..).unwrap_or_default(), &search)?;
        let Some(at) = at else { return Ok(()) };
        let found = self.listed.take();
        let mut words = Vec::from_iter(args[at + 1..].iter().take_while(|arg| arg.text != ";").cloned());
        substitute(&mut words, "{}", &UNKNOWN.to_string(), &found);
        words.push(Arg { found, ..Arg::unknown(ANY_OPERANDS) });
        self.run_carried(line, words)
    }

    /// Follows a command that is among the arguments of `line`.
    pub fn run_carried(&mut self, line: &Line, words: Vec<Arg>) -> Step {
        let run = |walker: &mut Self| walker.run(Line::new(words), &Input::Inherited).map(drop);
        self.carrying(line, |walker| walker.apart(|walker| walker.nested(run)))
    }
}
