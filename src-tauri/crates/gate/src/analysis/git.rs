//! Git: the commands that it is told to run, and the working files that it prints or overwrites.
//! Its use of its own folder is no access.

use super::{
    Action, Arg, Certainty, Meets, Need, Sweep, Use, among, grep,
    options::Options,
    run::Line,
    scripts::joined,
    walk::{Step, Walker},
    wrappers::pin_options,
};
use crate::{Entry, Search};

/// Those that come before the subcommand.
pub(crate) const OPTIONS_WITH_VALUES: &str =
    "-C -c --git-dir --work-tree --namespace --config-env --super-prefix --attr-source";

const CHANGING: &str =
    "--upload-pack --receive-pack --exec --extcmd --ext-diff --output --open-files-in-pager --template";

impl Walker<'_> {
    pub fn git(&mut self, mut line: Line) -> Step {
        let global = Options::leading(line.args(), OPTIONS_WITH_VALUES);
        let subcommand = line.args().get(global.end).map_or("", |arg| &arg.text).to_owned();
        let (before, after) = line.args_mut().split_at_mut(global.end);
        pin_options("-c --config-env --exec-path", before);
        pin_options(CHANGING, after);
        match subcommand.as_str() {
            "rebase" | "difftool" => pin_options("-x", after),
            "clone" | "ls-remote" => pin_options("-u -c --config", after),
            "grep" => pin_options("-O", after),
            _ => {}
        }
        self.record(&line, line.need)?;
        let args = line.args().get(global.end + 1..).unwrap_or_default();
        self.apart(|walker| {
            global.values("-C").try_for_each(|folder| walker.change_folder(folder))?;
            for setting in global.values("-c") {
                walker.git_setting(&line, setting)?;
            }
            walker.git_alias(&line, &global)?;
            walker.git_commands(&line, &subcommand, args)?;
            match subcommand.as_str() {
                "stash" => walker.git_stash(args),
                "ls-files" | "ls-tree" => walker.git_list(args),
                _ => walker.git_files(&subcommand, args),
            }
        })
    }

    fn git_setting(&mut self, line: &Line, setting: &Arg) -> Step {
        let Some((key, value)) = setting.text.split_once('=') else { return Ok(()) };
        let key = key.to_ascii_lowercase();
        let is_command =
            ["pager", "editor", "command", "fsmonitor", "external"].iter().any(|end| key.ends_with(end));
        if is_command && !among("cat true false :", value) {
            self.later(line, &setting.part(value))
        } else {
            Ok(())
        }
    }

    fn git_commands(&mut self, line: &Line, subcommand: &str, args: &[Arg]) -> Step {
        let after = |word: &str| args.iter().position(|arg| arg.text == word).map(|at| &args[at + 1..]);
        match (subcommand, after("foreach"), after("run")) {
            ("submodule", Some(rest), _) => {
                self.later(line, &joined(&rest[Options::leading(rest, "").end..]))
            }
            ("bisect", _, Some(rest)) => self.run_carried(line, rest.to_vec()),
            ("rebase" | "difftool" | "fetch" | "pull" | "push" | "clone" | "ls-remote", ..) => {
                let scripts = "-x --exec --extcmd --upload-pack --receive-pack";
                Options::all(args, scripts).values(scripts).try_for_each(|script| self.later(line, script))
            }
            _ => Ok(()),
        }
    }

    fn git_stash(&mut self, args: &[Arg]) -> Step {
        let operands = Options::all(args, "-m --message").operands;
        let named = match operands.first().map(|verb| verb.text.as_str()) {
            Some("pop" | "apply" | "drop") => operands.get(1),
            Some("branch") => operands.get(2),
            Some("clear") => operands.first(),
            _ => return Ok(()),
        };
        let number = |name: &Arg| name.text.trim_start_matches("stash@{").trim_end_matches('}').parse().ok();
        let entry = named.map_or(Some(0), |name| number(name).filter(|_| !name.varies));
        let owner = self.owner;
        self.folders
            .clone()
            .into_iter()
            .try_for_each(|folder| self.emit(Action::Stash { folder, entry, owner }))
    }

    fn git_list(&mut self, args: &[Arg]) -> Step {
        let options = Options::all(args, "-x -X --exclude --exclude-from --format");
        let others = options.has("-o --others");
        let search = Search {
            tracked: !others,
            ignored: others && (!options.has("--exclude-standard") || options.has("-i --ignored")),
            ..Search::everything()
        };
        let mut pathspecs = self.pathspecs(&options.operands, &search).into_iter();
        pathspecs.try_for_each(|(folder, search)| self.lists(&[folder], &search))
    }

    /// Where the search goes for these operands. A word that is neither a path nor a pattern is a revision.
    fn pathspecs(&self, operands: &[Arg], search: &Search) -> Vec<(Arg, Search)> {
        let (mut places, mut left_out) = (Vec::new(), Vec::new());
        for operand in operands {
            let excluded = [":!", ":^", ":(exclude)"].iter().find_map(|mark| operand.text.strip_prefix(mark));
            if let Some(path) = excluded {
                left_out.push(format!("!{}{path}", if path.starts_with('*') { "**/" } else { "/" }));
            } else if self.is(operand, &Entry::Folder) || self.is(operand, &Entry::File) {
                places.push((operand.clone(), None));
            } else if operand.text.contains(['*', '?', '[']) && !operand.text.starts_with(':') {
                // Its stars cross folders, so only the ending narrows anything.
                let ending = operand.text.rsplit(['*', '?', ']', '/']).next().unwrap_or_default();
                let start = operand.text.split(['*', '?', '[']).next().unwrap_or_default();
                let folder = start.rsplit_once('/').map_or(".", |(folder, _)| folder);
                places.push((Arg::plain(folder), Some(format!("*{ending}"))));
            } else if operand.varies || operand.text.starts_with(':') {
                places.push((Arg::plain("."), None));
            }
        }
        places.extend(places.is_empty().then(|| (Arg::plain("."), None)));
        let narrowed = |only: Option<String>| Search {
            globs: only.into_iter().chain(left_out.iter().cloned()).collect(),
            ..search.clone()
        };
        places.into_iter().map(|(folder, only)| (folder, narrowed(only))).collect()
    }

    /// For a command that may print any tracked file among its paths. Which of them it will is not known, so a deny
    /// rule asks. A guard does not, or a committed `.npmrc` would make every diff a question.
    fn git_contents(&mut self, operands: &[Arg]) -> Step {
        let names_one_file =
            |operand: &Arg| operand.text.split_once(':').is_some_and(|(revision, _)| !revision.is_empty());
        if !operands.is_empty() && operands.iter().all(names_one_file) {
            return Ok(());
        }
        for (folder, search) in self.pathspecs(operands, &Search { tracked: true, ..Search::everything() }) {
            if !self.is(&folder, &Entry::File) {
                for listing in self.listings(&folder, &search)? {
                    let (kind, certainty, meets) = (Use::Read, Certainty::AtMost, Meets::RulesOnly);
                    self.emit(Action::Sweep(Sweep { listing, kind, certainty, meets }))?;
                }
            }
        }
        Ok(())
    }

    fn git_files(&mut self, subcommand: &str, args: &[Arg]) -> Step {
        let valued = match subcommand {
            "commit" | "tag" | "merge" | "notes" => "-m -F --message --file",
            "grep" => "-e -f -A -B -C -m",
            _ => "-S -G -L -b -B --grep --author --format --pretty --output --source",
        };
        let options = Options::all(args, valued);
        options.values("--output").try_for_each(|file| self.touch(file, Use::Write, Need::Nothing))?;
        if subcommand != "config" {
            options.values("-F --file").try_for_each(|file| self.touch(file, Use::Read, Need::Nothing))?;
        }
        let names_only = options.has("--stat --name-only --name-status --quiet --numstat");
        let (kind, skip) = match subcommand {
            "show" | "diff" | "blame" | "annotate" | "cat-file" | "add" if !names_only => (Use::Read, 0),
            "log" if options.has("-p -u --patch") => (Use::Read, 0),
            "archive" | "format-patch" => (Use::Read, 0),
            "grep" => (Use::Read, usize::from(!options.has("-e -f"))),
            "rm" | "mv" | "restore" | "checkout" if !options.has("--cached --staged") => (Use::Write, 0),
            _ => return Ok(()),
        };
        if let Some(search) = grep::search(subcommand, &options).filter(|_| subcommand == "grep") {
            let search = Search {
                tracked: !options.has("--no-index --untracked --recurse-submodules"),
                ignored: options.has("--no-index --no-exclude-standard"),
                ..search
            };
            for (folder, search) in self.pathspecs(options.operands.get(skip..).unwrap_or_default(), &search)
            {
                self.search_through(&[folder], &search, grep::prints(subcommand, &options))?;
            }
        } else if subcommand == "diff" && options.has("--no-index") {
            self.pack(&options.operands, &Search::everything())?;
        } else if among("show diff log archive format-patch", subcommand)
            && !options.has("-s --no-patch --shortstat")
        {
            self.git_contents(&options.operands)?;
        }
        for operand in options.operands.iter().skip(skip) {
            // `HEAD:path` is that file's contents, and `:!path` leaves it out.
            let file = match operand.text.split_once(':') {
                Some(("", rest)) if rest.starts_with(['!', '^', '(']) => continue,
                Some((_, path)) => operand.part(path),
                None => operand.clone(),
            };
            if !file.text.split('/').any(|name| name == ".git") && self.looks_like_file(&file) {
                self.touch(&file, kind, Need::Nothing)?;
            }
        }
        Ok(())
    }
}
