//! The scripts in `package.json` that a command runs.
//!
//! The walker only notes such a command. Its scripts are read later, if there is a deny rule to hold them to, and
//! within limits of their own: nothing in a script makes a call ask.

mod manifest;
mod request;

use std::{collections::HashSet, path::PathBuf};

use manifest::Package;
use request::{Hooks, Request};

use super::{
    Action, Arg,
    aliases::AliasState,
    among,
    run::Line,
    scripts::joined,
    walk::{Step, Walker},
};
use crate::{Context, glob, limits::MAX_SCRIPTS};

/// A command that may run scripts, with the folders that it may run in.
pub(crate) struct ScriptCall {
    program: String,
    args: Vec<Arg>,
    folders: Vec<PathBuf>,
}

impl Walker<'_> {
    pub fn note_scripts(&mut self, program: &str, line: &Line) {
        if among(request::PROGRAMS, program) {
            let (args, folders) = (line.args().to_vec(), self.folders.clone());
            self.actions.push(Action::Scripts(ScriptCall { program: program.into(), args, folders }));
        }
    }
}

/// Reads the scripts of one call.
pub(crate) struct ScriptReader<'a> {
    walker: Walker<'a>,
    /// Each script is read once for the same arguments, which also ends a loop of scripts.
    read: HashSet<(PathBuf, String, String)>,
}

impl<'a> ScriptReader<'a> {
    pub fn new(context: &'a Context<'a>) -> Self {
        Self { walker: Walker::new("", context), read: HashSet::new() }
    }

    /// The name of each script that the command runs, with what the script does.
    pub fn scripts(&mut self, call: &ScriptCall) -> Vec<(String, Vec<Action>)> {
        let mut found = Vec::new();
        let Some(request) = Request::read(&call.program, &call.args) else { return found };
        for folder in &call.folders {
            for package in manifest::selected(&request, folder, &mut self.walker) {
                for (name, args) in run_by(&request, &package) {
                    let Some(script) = package.scripts.get(&name) else { continue };
                    let key = (package.folder.clone(), name.clone(), joined(args).text);
                    if self.read.len() < MAX_SCRIPTS && self.read.insert(key) {
                        // Whatever was found before a limit or a syntax error still counts.
                        let _ = self.walk(script, args, &package);
                        found.push((name, std::mem::take(&mut self.walker.actions)));
                    }
                }
            }
        }
        found
    }

    fn walk(&mut self, script: &str, args: &[Arg], package: &Package) -> Step {
        let walker = &mut self.walker;
        walker.folders = vec![package.folder.clone()];
        walker.aliases = AliasState { in_bare_shell: true, ..AliasState::default() };
        (walker.owner, walker.unusual) = (None, true);
        walker.variables.clear();
        walker.set("npm_execpath", Arg::plain("npm"));
        walker.with_appended(&script.replace("\r\n", "\n"), args)
    }
}

/// The scripts that may run, each with its arguments. `prebuild` and `postbuild` run around `build`, and get none.
fn run_by<'r>(request: &'r Request, package: &Package) -> Vec<(String, &'r [Arg])> {
    let mut scripts = Vec::new();
    for wanted in &request.scripts {
        let fits = |name: &&String| *name == wanted || glob::matches(wanted, name, glob::Case::Exact);
        let mut names = Vec::from_iter(package.scripts.keys().filter(fits).map(String::as_str));
        match wanted.as_str() {
            _ if !names.is_empty() => {}
            "restart" => names.extend(["restart", "stop", "start"]),
            // These have defaults, or are events, so what is around them runs without them.
            event if among("start install pack publish version", event) => names.push(event),
            _ => {}
        }
        for name in names {
            let around = |side| (request.hooks == Hooks::Run).then(|| (format!("{side}{name}"), &[][..]));
            scripts.extend(
                around("pre").into_iter().chain([(name.into(), &request.args[..])]).chain(around("post")),
            );
        }
    }
    scripts
}
