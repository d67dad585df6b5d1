//! The calls that have passed the agent's hook in this turn, and how to know them again when they run.

use std::{
    collections::VecDeque,
    path::{Path, PathBuf},
};

use reins_gate::Operation;

use super::{file_name, links::real};
use crate::Clearance;

const MAX_KEPT: usize = 256;

#[derive(Default)]
pub struct Cleared {
    commands: VecDeque<(String, Clearance)>,
    reads: VecDeque<PathBuf>,
    edits: VecDeque<PathBuf>,
}

/// A script without its quotes and spaces, and without the redirect that agents add to keep it off their input.
/// However an agent quotes a command into its own wrapper, this much of the command is still in there.
pub fn squeezed(script: &str) -> String {
    script.replace(|c: char| c.is_whitespace() || "'\"\\".contains(c), "").replace("</dev/null", "")
}

fn keep<T>(list: &mut VecDeque<T>, item: T) {
    if list.len() == MAX_KEPT {
        list.pop_front();
    }
    list.push_back(item);
}

impl Cleared {
    pub fn add(&mut self, call: Operation, cwd: &Path, clearance: &Clearance) {
        let files = |list: &mut VecDeque<PathBuf>, paths: &[String]| {
            for path in paths.iter().map(|path| real(&cwd.join(path))) {
                list.retain(|earlier| *earlier != path);
                if matches!(clearance, Clearance::Person { .. }) {
                    keep(list, path);
                }
            }
        };
        match call {
            Operation::Command { command } => keep(&mut self.commands, (command, clearance.clone())),
            Operation::Read { paths } => files(&mut self.reads, &paths),
            Operation::Search { path, .. } => files(&mut self.reads, &[path]),
            Operation::Edit { paths } => {
                files(&mut self.reads, &paths);
                files(&mut self.edits, &paths);
            }
            Operation::Tool { effects, .. } => {
                effects.into_iter().for_each(|effect| self.add(effect, cwd, clearance))
            }
            _ => {}
        }
    }

    /// The command that a shell's script carries: the longest that is in it, and of equals the latest.
    pub fn command(&self, script: &str) -> Option<(String, Clearance)> {
        if self.commands.is_empty() {
            return None;
        }
        let script = squeezed(script);
        let found = self.commands.iter().map(|entry| (squeezed(&entry.0), entry));
        let found = found.filter(|(text, _)| !text.is_empty() && script.contains(text));
        found.max_by_key(|(text, _)| text.len()).map(|(_, entry)| entry.clone())
    }

    /// The same, once, for a command that an agent without a hook has asked about over a chat's protocol.
    pub fn take_allowed(&mut self, script: &str) -> Option<(String, Clearance)> {
        let found = self.command(script).filter(|(_, clearance)| *clearance != Clearance::Unasked)?;
        self.commands.retain(|(text, _)| *text != found.0);
        Some(found)
    }

    pub fn covers_read(&self, path: &Path) -> bool {
        self.reads.iter().any(|allowed| allowed == path)
    }

    /// An edit also makes the folders above its file, and a temporary file beside it.
    pub fn covers_edit(&self, path: &Path) -> bool {
        self.edits.iter().any(|allowed| {
            allowed.starts_with(path)
                || allowed.parent() == path.parent() && file_name(path).contains(&*file_name(allowed))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_command_is_found_however_it_is_quoted() {
        let mut random = fastrand::Rng::with_seed(3);
        for _ in 0..5_000 {
            let letters = (0..random.usize(1..30))
                .map(|_| *random.choice(&['a', 'b', ' ', '\'', '"', '\\', '$', '|', '\n', 'é']).unwrap());
            let command = format!("run {}", String::from_iter(letters));
            let quoted = match random.u8(..3) {
                0 => format!("'{}'", command.replace('\'', "'\"'\"'")),
                1 => format!("'{}'", command.replace('\'', "'\\''")),
                _ => {
                    format!("\"{}\"", command.replace('\\', "\\\\").replace('"', "\\\"").replace('$', "\\$"))
                }
            };
            let mut cleared = Cleared::default();
            for (command, clearance) in
                [(command.as_str(), Clearance::Unasked), ("ru", Clearance::Rule), ("other", Clearance::Rule)]
            {
                cleared.add(Operation::Command { command: command.into() }, Path::new("/"), &clearance);
            }
            let script = format!("source s && eval {quoted} \\< /dev/null && pwd");
            assert_eq!(cleared.command(&script), Some((command, Clearance::Unasked)));
        }
    }
}
