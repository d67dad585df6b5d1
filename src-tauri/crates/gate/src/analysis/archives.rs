//! Programs that copy, pack or compare whole folders.

use std::path::Path;

use super::{
    Arg, Meets, Need, Use, among,
    options::Options,
    walk::{Step, Walker},
};
use crate::{Entry, Search};

const TAR_VALUED: &str =
    "-f -C -T -X -I -b -g --file --directory --exclude --exclude-from --files-from --transform";

impl Walker<'_> {
    pub fn copy(&mut self, program: &str, args: &[Arg]) -> Step {
        let valued = match program {
            "rsync" => "-e -f --exclude --include --filter --rsh",
            "scp" => "-i -o -P -F -J",
            _ => "-t -S -m -o -g --target-directory --suffix --mode",
        };
        let options = Options::all(args, valued);
        let (folder, here) = (options.values("-t --target-directory").next(), Arg::plain("."));
        let (target, sources) = match (folder, &options.operands[..]) {
            (Some(folder), sources) => (folder, sources),
            (None, sources @ [_]) if program == "ln" => (&here, sources),
            (None, [sources @ .., target]) => (target, sources),
            (None, []) => return Ok(()),
        };
        self.each(sources, if program == "ln" { Use::Named } else { Use::Read })?;
        if program == "mv" {
            sources.iter().try_for_each(|source| self.change_whole(source))?;
        }
        if program == "mv" || program != "ln" && options.has("-r -R -a --recursive --archive") {
            let leaves = among("rsync scp", program)
                && target.text.split('/').next().is_some_and(|it| it.contains(':'));
            let meets = if leaves { Meets::RulesAndGuards } else { Meets::RulesOnly };
            // An rsync filter can bring back what is excluded.
            let excluded =
                options.values("--exclude").filter(|_| !options.has("-f --filter --include --include-from"));
            let search = Search {
                follows_links: options.has("-L --dereference --copy-links") || program == "scp",
                ..Search::except(excluded.filter(|it| !it.text.starts_with('/')).map(|it| anywhere(&it.text)))
            };
            sources.iter().try_for_each(|source| self.sweep(source, &search, Use::Read, meets))?;
        }
        if folder.is_none() && !target.text.ends_with('/') && !self.is(target, &Entry::Folder)
            || options.has("-T")
        {
            return self.touch(target, Use::Write, Need::Nothing);
        }
        for source in sources {
            for path in self.paths(source)? {
                let name = Path::file_name(&path).unwrap_or_default().to_string_lossy();
                self.touch(&target.part(&format!("{}/{name}", target.text)), Use::Write, Need::Nothing)?;
            }
        }
        Ok(())
    }

    pub fn tar(&mut self, args: &[Arg]) -> Step {
        self.named(args)?;
        let mut args = args.to_vec();
        // In `tar czf out.tgz`, the first word is options too.
        if let Some(first) = args.first_mut().filter(|first| !first.text.starts_with('-')) {
            let (valued, plain): (String, String) = first.text.chars().partition(|letter| *letter == 'f');
            first.text = format!("-{plain}{valued}");
        }
        let options = Options::all(&args, TAR_VALUED);
        if !options.has("-c -r -u --create --append --update") || options.has("--no-recursion") {
            return Ok(());
        }
        // GNU tar packs what comes before an `--exclude` whole.
        let leading = Options::leading(&args, TAR_VALUED);
        let search = Search {
            follows_links: options.has("-h --dereference"),
            ..Search::except(leading.values("--exclude").map(|pattern| anywhere(&pattern.text)))
        };
        if let Some(found) =
            self.piped.clone().filter(|_| options.values("-T --files-from").any(|it| it.text == "-"))
        {
            self.sweep_found(&Arg { found: Some(found), ..Arg::default() }, Use::Read)?;
        }
        self.apart(|walker| {
            options.values("-C --directory").try_for_each(|folder| walker.change_folder(folder))?;
            walker.pack(&options.operands, &search)
        })
    }

    pub fn zip(&mut self, args: &[Arg]) -> Step {
        // All that follows `-x` is left out.
        let mut parts = args.split(|arg| among("-x --exclude", &arg.text));
        let packed = parts.next().unwrap_or(args);
        self.named(packed)?;
        let options = Options::all(args, "-b -n -t -P -Z");
        if !options.has("-r --recurse-paths") {
            return Ok(());
        }
        // Its patterns are for the whole path.
        let excluded = parts.flatten().map(|pattern| match pattern.text.trim_start_matches("./") {
            pattern if pattern.starts_with('*') => format!("**/{pattern}"),
            pattern => format!("/{pattern}"),
        });
        let search = Search { follows_links: !options.has("-y --symlinks"), ..Search::except(excluded) };
        self.pack(Options::all(packed, "-b -n -t -P -Z").operands.get(1..).unwrap_or_default(), &search)
    }

    pub fn seven_zip(&mut self, args: &[Arg]) -> Step {
        self.named(args)?;
        match &Options::all(args, "").operands[..] {
            [verb, _, packed @ ..] if among("a u", &verb.text) => {
                self.pack(&super::listings::or_here(packed), &Search::everything())
            }
            _ => Ok(()),
        }
    }

    /// Given folders, `diff` prints the lines of their files.
    pub fn diff(&mut self, options: &Options) -> Step {
        if options.has("-q --brief") {
            return Ok(());
        }
        let search = Search {
            max_depth: (!options.has("-r --recursive")).then_some(1),
            follows_links: !options.has("--no-dereference"),
            ..Search::except(options.values("-x --exclude").map(|pattern| pattern.text.clone()))
        };
        self.pack(&options.operands, &search)
    }

    pub fn pack(&mut self, operands: &[Arg], search: &Search) -> Step {
        operands.iter().try_for_each(|operand| self.sweep(operand, search, Use::Read, Meets::RulesAndGuards))
    }
}

/// A pattern that matches at any depth, unless it starts with `./`, as a glob.
fn anywhere(pattern: &str) -> String {
    pattern.strip_prefix("./").map_or_else(|| format!("**/{pattern}"), |rest| format!("/{rest}"))
}
