//! What the common programs do with their arguments: which are files read, which are files written, and
//! which are only text.

use super::{
    Access, Action, Arg, Need, Use, among, grep,
    listings::without_found,
    options::Options,
    run::Line,
    searched,
    walk::{Input, Step, Walker},
};
use crate::{Entry, PatchProgram, Search};

/// These open no file's contents.
const NAMES_ONLY: &str = "echo printf ls dir tree stat test [ true false : which type command whereis pwd basename \
    dirname realpath readlink du df sleep kill pgrep ps date tr seq expr set unset read shift exit return wait \
    let man help printenv uname id whoami getopts mapfile readarray trap hash";

/// These print nothing of what a file holds.
const COUNTERS: &str = "wc file md5sum sha1sum sha256sum shasum cksum";

/// Programs whose operands are all files, with their options that take a value.
const READERS: &[(&str, &str)] = &[
    (
        "cat tac rev less more bat nl wc od hexdump strings base64 file md5sum sha1sum sha256sum shasum cksum",
        "",
    ),
    ("comm cmp paste fold column zcat get-content gc", ""),
    ("head tail", "-n -c --lines --bytes"),
    ("cut", "-d -f -c -b --delimiter --fields"),
    ("sort", "-o -k -t -S -T --output --key --field-separator"),
    ("diff", "-x -I -U -C --exclude --label"),
];

const WRITERS: &[(&str, &str)] = &[
    ("rm rmdir unlink shred tee sponge trash remove-item del set-content add-content out-file new-item", ""),
    ("vi vim nvim nano emacs ed gzip gunzip chmod chown chgrp", ""),
    ("touch", "-d -r -t --date --reference"),
    ("mkdir", "-m --mode"),
    ("truncate", "-s -r --size --reference"),
];

/// Programs whose first operand is a pattern or a script, unless `-e` or `-f` gave one.
const SEARCHERS: &[(&str, &str)] = &[
    (
        "grep egrep fgrep zgrep",
        "-e -f -m -A -B -C -d -D --regexp --file --max-count --context --include --exclude --exclude-dir \
         --directories --after-context --before-context",
    ),
    (
        "rg ag ack",
        "-e -f -g -t -T -m -A -B -C -M -j -r -d --regexp --file --glob --iglob --type --type-not --max-count \
         --context --replace --max-depth --ignore --ignore-dir --ignore-file --sort --color --after-context \
         --before-context --max-columns --max-filesize --threads --type-add -E --encoding --colors --sortr --engine",
    ),
    ("sed gsed", "-e -f -l --expression --file"),
    ("awk gawk mawk", "-e -f -F -v -i"),
    ("jq yq", "-f --from-file --indent"),
];

/// Programs that are not followed further, with their options whose value is a file that they write.
const OUTPUTS: &[(&str, &str)] = &[
    ("curl", "-o --output -D -c"),
    ("wget", "-O -o -P --output-document"),
    ("unzip", "-d"),
    ("gcc cc clang g++ rustc pandoc", "-o"),
];

fn row(table: &[(&str, &'static str)], program: &str) -> Option<&'static str> {
    table.iter().find(|(programs, _)| among(programs, program)).map(|(_, options)| *options)
}

impl Walker<'_> {
    pub fn program(&mut self, program: &str, line: &Line, input: &Input) -> Step {
        let args = line.args();
        if program == "ls" {
            self.ls(args)
        } else if among(NAMES_ONLY, program) {
            Ok(())
        } else if let Some(valued) = row(READERS, program) {
            let options = Options::all(args, valued);
            self.each(options.values("-o --output"), Use::Write)?;
            if program == "diff" {
                self.diff(&options)?;
            }
            let files =
                if among(COUNTERS, program) { without_found(&options.operands) } else { options.operands };
            self.each(&files, Use::Read)
        } else if let Some(valued) = row(WRITERS, program) {
            let options = Options::all(args, valued);
            let deep = options.has("-r -R --recursive") && program != "touch" || program == "trash";
            match deep {
                true => options.operands.iter().try_for_each(|file| self.change_whole(file)),
                false => self.each(&options.operands, Use::Write),
            }
        } else if let Some(valued) = row(SEARCHERS, program) {
            self.search(program, &Options::all(args, valued), input)
        } else if let Some(patcher) =
            self.context.agents.patch_programs.iter().find(|it| it.names.contains(&program))
        {
            self.patch(patcher, args, input)
        } else {
            match program {
                "cp" | "mv" | "ln" | "install" | "rsync" | "scp" => self.copy(program, args),
                "tar" | "gtar" | "bsdtar" => self.tar(args),
                "zip" => self.zip(args),
                "7z" | "7za" | "7zz" => self.seven_zip(args),
                "find" => self.find(line),
                "fd" | "fdfind" => self.fd(line),
                _ => self.other(program, args),
            }
        }
    }

    pub fn each<'f>(&mut self, files: impl IntoIterator<Item = &'f Arg>, kind: Use) -> Step {
        files
            .into_iter()
            .filter(|file| file.text != "-")
            .try_for_each(|file| self.touch(file, kind, Need::Nothing))
    }

    fn search(&mut self, program: &str, options: &Options, input: &Input) -> Step {
        let (is_json, is_grep) = (among("jq yq", program), program.ends_with("grep"));
        let given = options.has(if is_json {
            "-f --from-file"
        } else {
            "-e -f --regexp --file --expression --files"
        });
        // A named value for jq comes as two more operands before its filter.
        let values = 2 * options.flags.iter().filter(|flag| among("--arg --argjson", &flag.name)).count();
        let files = options.operands.get(usize::from(!given) + values..).unwrap_or_default();
        self.each(options.values("-f --file --from-file"), Use::Read)?;
        if options.has("--files") {
            let search = grep::search(program, options).unwrap_or_default();
            return self.lists(files, &Search { pattern: None, ..search });
        }
        if among("sed gsed yq gawk awk", program) && options.has("-i --in-place --inplace") {
            self.each(files, Use::Write)?;
        }
        let recursive = is_grep && grep::is_recursive(options);
        let here = [Arg::plain(".")];
        let walks = recursive || among("rg ag ack", program);
        let reads_pipe = !is_grep && matches!(input, Input::Unknown | Input::Text(_));
        let has_pattern = given || !options.operands.is_empty();
        let files = if files.is_empty() && walks && !reads_pipe && has_pattern { &here } else { files };
        let texts = |names| Vec::from_iter(options.values(names).map(|value| value.text.clone()));
        for filter in texts("--include -g --glob --iglob") {
            files.iter().try_for_each(|folder| self.filtered(folder, &filter, Use::Read))?;
        }
        let Some(search) = grep::search(program, options) else { return self.each(files, Use::Read) };
        let search = if walks { search } else { Search { max_depth: Some(0), ..search } };
        self.search_through(files, &search, grep::prints(program, options))?;
        self.each(&without_found(files), Use::Read)
    }

    pub fn filtered(&mut self, folder: &Arg, filter: &str, kind: Use) -> Step {
        for path in self.paths(folder)?.iter().flat_map(|folder| searched(folder, filter)) {
            self.emit(Action::File(
                Access { path, kind, deep: false, needs_rule: false, varies: true },
                None,
            ))?;
        }
        Ok(())
    }

    fn patch(&mut self, program: &PatchProgram, args: &[Arg], input: &Input) -> Step {
        let text = match (args.first(), input) {
            (Some(text), _) | (None, Input::Text(text)) => text,
            (None, Input::File | Input::Unknown | Input::Inherited) => {
                return self.doubt("its patch is not in the command");
            }
        };
        if text.varies {
            self.doubt("its patch is known only once it runs")?;
        }
        (program.files)(&text.text)
            .iter()
            .try_for_each(|file| self.touch(&text.part(file), Use::Write, Need::Rule))
    }

    fn other(&mut self, program: &str, args: &[Arg]) -> Step {
        if let Some(outputs) = row(OUTPUTS, program) {
            self.each(Options::all(args, outputs).values(outputs), Use::Write)?;
        }
        let has = |option| args.iter().any(|arg| arg.text == option);
        match program {
            "dd" => {
                for arg in args {
                    arg.text
                        .strip_prefix("of=")
                        .map(|file| self.touch(&arg.part(file), Use::Write, Need::Nothing))
                        .transpose()?;
                }
            }
            "perl" | "ruby" if Options::all(args, "-e -E -M -I -r").has("-i") => {
                self.each(&Options::all(args, "-e -E -M -I -r").operands, Use::Write)?;
            }
            "uniq" => self.each(Options::all(args, "-f -s -w").operands.get(1), Use::Write)?,
            _ if has("--write") || has("--fix") => {
                let files = Vec::from_iter(args.iter().filter(|arg| self.is(arg, &Entry::File)));
                self.each(files, Use::Write)?;
            }
            _ => {}
        }
        // As in `doppler run -- ...`. For cargo and npm those words are arguments.
        if (has("exec") || has("run"))
            && !among("cargo npm pnpm yarn bun", program)
            && let Some(at) = args.iter().position(|arg| arg.text == "--")
            && args.get(at + 1).is_some_and(|first| first.shape.is_none())
        {
            self.record(&Line::new(args[at + 1..].to_vec()), Need::Perhaps)?;
        }
        self.named(args)
    }
}
