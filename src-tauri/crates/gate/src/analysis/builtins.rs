//! The shell's own commands that move it, set its variables or run text, and what a few programs print.

use std::mem;

use super::{
    Action, Arg, Need, UNKNOWN, Use, among,
    options::Options,
    run::Line,
    scripts::{is_piped, joined},
    walk::{Input, MAX_FOLDERS, Step, Walker},
};
use crate::{
    Entry,
    paths::{self, Place},
    shell::is_name,
};

impl Walker<'_> {
    /// Returns false if `program` is none of these.
    pub fn builtin(&mut self, program: &str, line: &mut Line, input: &Input) -> Step<bool> {
        if among("let printf test [ read unset wait", program) {
            let names = line.args().iter().take(if program == "printf" { 2 } else { usize::MAX });
            let is_format =
                program == "printf" && !line.args().first().is_some_and(|arg| arg.text.starts_with("-v"));
            names.filter(|_| !is_format).try_for_each(|arg| self.check_subscript(&arg.text))?;
        }
        if among("read mapfile readarray unset getopts", program) {
            for name in line.args().iter().filter(|arg| is_name(&arg.text)) {
                self.set(&name.text, Arg { found: self.piped.clone(), ..Arg::unknown(UNKNOWN) });
            }
        }
        let options = Options::leading(line.args(), "");
        let operands = line.args()[options.end..].to_vec();
        match program {
            "cd" | "pushd" | "popd" | "chdir" => {
                let stays_inside = self.cd(program, operands.first())?;
                let is_builtin = line.words[line.words.len() - line.args().len() - 1].text == program;
                self.record(line, if stays_inside && is_builtin { Need::Nothing } else { line.need })?;
                return Ok(true);
            }
            "export" | "declare" | "typeset" | "local" | "readonly" => {
                line.pin_assignments(line.words.len() - operands.len()..line.words.len());
                operands.iter().try_for_each(|assignment| self.assign(assignment))?;
                // A reference or a case conversion makes a variable something other than what it was set to.
                self.unusual |= options.has("-n -l -u -c -i");
            }
            "eval" | "iex" | "invoke-expression" => self.carried(line, &joined(&operands))?,
            "trap" if operands.len() > 1 => self.later(line, &operands[0])?,
            "alias" => {
                for (alias, (_, script)) in
                    operands.iter().filter_map(|arg| Some((arg, arg.text.split_once('=')?)))
                {
                    self.later(line, &alias.part(&format!("{script} \"$@\"")))?;
                }
            }
            "source" | "." if operands.first().is_some_and(is_piped) => {
                self.script_on_input(if operands[0].text == "/dev/stdin" { input } else { &Input::Unknown })?;
            }
            "source" | "." => {
                self.record(line, line.need)?;
                if let Some(file) = operands.first() {
                    self.touch(file, Use::Read, Need::Nothing)?;
                    // As for any script, a rule may name it.
                    if file.shape.is_none() {
                        self.record(&Line::new(operands), Need::Nothing)?;
                    }
                }
                return Ok(true);
            }
            "hash" | "enable" if options.has("-p -f") => {
                self.doubt("it changes what a command's name runs")?
            }
            "mapfile" | "readarray" | "compgen" if options.has("-C") => self.doubt("it runs a callback")?,
            "pwsh" | "powershell" | "cmd" => {
                let is_switch = |arg: &&Arg| among("-c -command /c /k //c", &arg.text.to_ascii_lowercase());
                let mut script = line.args().iter().skip_while(|arg| !is_switch(arg));
                if script.next().is_none() {
                    return Ok(false);
                }
                self.doubt("only bash's syntax is understood")?;
                self.later(line, &joined(script))?;
            }
            _ => return Ok(false),
        }
        self.record(line, line.need)?;
        Ok(true)
    }

    /// Follows a script that runs at another time, when variables may have other values.
    pub fn later(&mut self, line: &Line, script: &Arg) -> Step {
        let unusual = mem::replace(&mut self.unusual, true);
        self.apart(|walker| walker.carried(line, script))?;
        self.unusual = unusual;
        Ok(())
    }

    /// Notes `NAME=value`.
    pub fn assign(&mut self, assignment: &Arg) -> Step {
        self.check_subscript(&assignment.text)?;
        let Some((target, text)) = assignment.text.split_once('=') else { return Ok(()) };
        let name = target.split(['+', '[']).next().unwrap_or(target);
        let value = match self.variables.get(name) {
            Some((old, _)) if target.ends_with('+') => {
                Arg { text: format!("{}{text}", old.text), ..Arg::unknown(UNKNOWN) }
            }
            _ if name != target => Arg { text: text.into(), ..Arg::unknown(UNKNOWN) },
            _ => assignment.part(text),
        };
        self.bytes.spend(value.text.len())?;
        if among("BASH_ENV ENV PS4", name) && text.contains(['$', '`']) || name.starts_with("BASH_FUNC_") {
            self.doubt("a variable in it holds commands")?;
        }
        if name.ends_with("PAGER")
            || name.ends_with("EDITOR")
            || among("VISUAL GIT_SSH_COMMAND GIT_EXTERNAL_DIFF", name)
        {
            // The assignment itself is what an allow rule must name.
            if !among("cat true :", text) && !value.varies {
                self.apart(|walker| walker.inner_script(&value))?;
            }
        }
        self.set(name, value);
        Ok(())
    }

    /// Tells whether it is certain to end within the workspace.
    fn cd(&mut self, program: &str, folder: Option<&Arg>) -> Step<bool> {
        let home = Arg::plain("~");
        let folder = folder.unwrap_or(&home);
        let goes_back = folder.text == "-" || program == "popd" || program == "pushd" && folder.text == "~";
        let before = self.folders.clone();
        if goes_back {
            self.folders = self.visited.last().cloned().into_iter().collect();
            self.also_in(self.visited.iter().rev().take(MAX_FOLDERS).cloned().collect());
            self.also_in(vec![self.context.cwd.to_owned()]);
        } else {
            self.change_folder(folder)?;
        }
        self.visited.extend(before);
        let files = self.context.files;
        self.may_stay = folder.shape.is_some()
            || self.folders.iter().any(|folder| paths::target(folder, files) != Some(Entry::Folder));
        let workspace = Place::new(self.context.workspace, files);
        let inside =
            self.folders.iter().all(|folder| paths::resolve(folder, files).starts_with(&workspace.real));
        Ok(inside && folder.shape.is_none() && !goes_back)
    }

    pub fn change_folder(&mut self, folder: &Arg) -> Step {
        let mut folders = Vec::new();
        for named in self.paths(folder)?.iter().take(MAX_FOLDERS) {
            // Every later command pays for each folder that is kept, so they weigh more than other text.
            self.bytes.spend(16 * named.as_os_str().len())?;
            // `cd link/..` goes back the way it came, unless that fails or it is told otherwise.
            folders.push(paths::tidy(named));
            folders.extend(folder.text.contains("..").then(|| paths::resolve(named, self.context.files)));
        }
        self.actions.extend(folders.iter().cloned().map(Action::Enter));
        if !folders.is_empty() {
            self.folders.clear();
            self.also_in(folders);
        }
        Ok(())
    }

    pub fn output(&self, program: &str, args: &[Arg], input: &Input) -> Option<Arg> {
        let text = match (program, args, input) {
            ("cat", [], Input::Text(text)) => return Some(text.clone()),
            ("echo", ..) => joined(args.iter().skip_while(|arg| among("-n -e -E", &arg.text))).text,
            ("printf", [format, values @ ..], _) => {
                let mut pieces = format.text.split("%s");
                let first = pieces.next().unwrap_or("").to_owned();
                let mut values = values.iter().map(|value| value.text.as_str());
                let text = pieces.fold(first, |text, piece| text + values.next().unwrap_or("") + piece);
                values.fold(text, |text, value| text + " " + value)
            }
            ("pwd", ..) => self.folders.first()?.to_string_lossy().into(),
            ("which" | "command" | "realpath" | "readlink", [.., last], _) => last.text.clone(),
            _ => return None,
        };
        let found = args.iter().find_map(|arg| arg.found.clone());
        Some(Arg { text: text.replace("\\n", "\n"), found, ..Arg::unknown(UNKNOWN) })
    }
}
