//! A program that is about to start, and what its arguments say of it.

use std::path::Path;

use super::{
    among, file_name,
    git::{GitCommand, is_git},
    kinds::{Kind, MULTI_CALL},
};

/// The gate reads no longer commands. What follows this many words is a list of files.
const MAX_WORDS: usize = 2_000;

/// How a program stands to the agent that starts it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Relation {
    SameProgram,
    /// It writes to the session's own terminal or pipe.
    SameOutput,
    /// It is Reins' own executable, such as the hook.
    Reins,
    Other,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Rights {
    Same,
    /// It will run outside the monitor.
    Gained,
}

pub struct Launch {
    /// The last name in the path that was given.
    pub name: String,
    /// The same, once links are followed.
    real_name: String,
    is_git: bool,
    pub args: Vec<String>,
    pub relation: Relation,
    pub rights: Rights,
}

/// Where a shell or an interpreter takes its program from.
#[derive(Debug, PartialEq, Eq)]
pub enum Source<'a> {
    Argument(&'a str),
    Input,
    File(&'a str),
}

impl Launch {
    pub fn new(path: &Path, real: &Path, args: Vec<String>) -> Self {
        // A program that starts itself again through /proc goes by the name in its arguments.
        let path = args.first().filter(|_| path.starts_with("/proc")).map_or(path, Path::new);
        let (name, real_name): (String, String) = (file_name(path).into(), file_name(real).into());
        let is_git = is_git(&name, real) || is_git(&real_name, real);
        Self { name, real_name, is_git, args, relation: Relation::Other, rights: Rights::Same }
    }

    /// What it will take itself to be called.
    fn called(&self) -> &str {
        self.args.first().and_then(|first| first.rsplit('/').next()).unwrap_or(&self.name)
    }

    fn operands(&self) -> &[String] {
        self.args.get(1..).unwrap_or_default()
    }

    pub fn kind(&self) -> Kind {
        if self.relation == Relation::Reins {
            return Kind::Reins;
        }
        if self.is_git {
            return Kind::Git;
        }
        let mut kinds = [&self.name, self.called(), &self.real_name].into_iter().map(Kind::of);
        let kind = kinds.find(|kind| *kind != Kind::Other).unwrap_or(Kind::Other);
        match self.source(kind) {
            // As `node /usr/bin/npx` is npx.
            Some(Source::File(script)) if Kind::of(&file_name(Path::new(script))) == Kind::Launcher => {
                Kind::Launcher
            }
            _ => kind,
        }
    }

    /// The text that a shell is given with `-c`.
    pub fn script(&self) -> Option<&str> {
        match self.source(self.kind()) {
            Some(Source::Argument(script)) if self.kind() == Kind::Shell => Some(script),
            _ => None,
        }
    }

    pub fn source(&self, kind: Kind) -> Option<Source<'_>> {
        let mut words = self.operands().iter().map(String::as_str);
        let has = |word: &str, letters: &str| {
            word.strip_prefix('-').is_some_and(|cluster| {
                cluster.len() <= 4 && !cluster.starts_with('-') && cluster.contains(|c| letters.contains(c))
            })
        };
        let (inline, valued) = match kind {
            Kind::Shell => ("c", "-o +o -O +O --rcfile --init-file"),
            Kind::Interpreter if self.name.starts_with("py") => ("c", "-W -X"),
            Kind::Interpreter if self.name.starts_with("php") => ("r", "-d -c"),
            Kind::Interpreter => ("eEp", "-r -I --require --import --loader --input-type"),
            _ => return None,
        };
        let mut is_inline = false;
        while let Some(word) = words.next() {
            if let Some(code) =
                ["--eval=", "--print=", "--command="].iter().find_map(|option| word.strip_prefix(option))
            {
                return Some(Source::Argument(code));
            } else if among(valued, word) {
                words.next();
            } else if has(word, inline)
                || among("--eval --print --command", word)
                || word == "eval" && !is_inline
            {
                is_inline = true;
                // As in `bash -eco pipefail SCRIPT`.
                if kind == Kind::Shell && has(word, "o") {
                    words.next();
                }
            } else if kind == Kind::Shell && has(word, "o") {
                words.next();
            } else if !is_inline
                && (word == "-" || word == "/dev/stdin" || kind == Kind::Shell && has(word, "s"))
            {
                return Some(Source::Input);
            } else if !is_inline && among("--test --run --version", word) {
                return Some(Source::File(word));
            } else if word == "--" && is_inline {
                return words.next().map(Source::Argument);
            } else if !word.starts_with(['-', '+']) {
                return Some(if is_inline { Source::Argument(word) } else { Source::File(word) });
            }
        }
        Some(Source::Input)
    }

    /// As a person would type it.
    pub fn command(&self) -> String {
        let first = self.args.first().filter(|_| self.called() == self.name).unwrap_or(&self.name);
        self.command_as(first)
    }

    fn command_as(&self, program: &str) -> String {
        let words = [program].into_iter().chain(self.operands().iter().take(MAX_WORDS).map(String::as_str));
        Vec::from_iter(words.map(quote)).join(" ")
    }

    /// The command under each name that a rule may know it by.
    pub fn spellings(&self) -> Vec<String> {
        let mut all = vec![self.command()];
        if self.real_name != self.name
            && !among(MULTI_CALL, &self.real_name)
            && !self.name.starts_with("git-")
        {
            all.push(self.command_as(&self.real_name));
        }
        if let Some(subcommand) = self.name.strip_prefix("git-") {
            all.push(format!("git {}", self.command_as(subcommand)));
        }
        all
    }

    pub fn git(&self) -> GitCommand<'_> {
        GitCommand::new(&self.name, self.operands())
    }
}

fn quote(word: &str) -> String {
    let is_plain = !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || "-_./=:,+@%".contains(c));
    if is_plain { word.into() } else { format!("'{}'", word.replace('\'', r"'\''")) }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn launch(words: &[&str]) -> Launch {
        Launch::new(
            Path::new(words[0]),
            Path::new(words[0]),
            words.iter().map(|word| (*word).into()).collect(),
        )
    }

    #[test]
    fn inline_code_is_told_from_a_script() {
        let cases: &[(&[&str], Source)] = &[
            (&["bash", "--norc", "--noprofile", "-c", "ls"], Source::Argument("ls")),
            (&["bash", "-c", "-l", "ls"], Source::Argument("ls")),
            (&["bash", "-euo", "pipefail", "-lc", "--", "-x"], Source::Argument("-x")),
            (&["sh", "build.sh", "-c", "x"], Source::File("build.sh")),
            (&["bash", "-s", "one"], Source::Input),
            (&["python3.12", "-uc", "pass"], Source::Argument("pass")),
            (&["python3", "-m", "pytest", "-c", "x"], Source::File("pytest")),
            (&["python3", "-", "x"], Source::Input),
            (&["node", "--require", "x", "--eval=1"], Source::Argument("1")),
            (&["node", "--test"], Source::File("--test")),
            (&["perl", "-ne", "print"], Source::Argument("print")),
        ];
        for (words, source) in cases {
            let launch = launch(words);
            assert_eq!(launch.source(launch.kind()).as_ref(), Some(source), "{words:?}");
        }
    }

    #[test]
    fn a_shell_reads_the_command_back_as_the_same_words() {
        let mut random = fastrand::Rng::with_seed(4);
        let pieces = [
            "a", "-c", "-", "--", " ", "'", "\"", "$x", "*", "~", "\n", "\\", ";", "é", "[a]", "{a,b}", "#",
            "=",
        ];
        let words =
            Vec::from_iter((0..1_500).map(|_| {
                String::from_iter((0..random.usize(..5)).map(|_| *random.choice(&pieces).unwrap()))
            }));
        let words = Vec::from_iter(words.iter().map(String::as_str));
        let command = launch(&[&["printf", "%s\\0"], &words[..]].concat()).command();
        let printed = std::process::Command::new("bash").args(["-c", &command]).output().unwrap().stdout;
        assert_eq!(Vec::from_iter(str::from_utf8(&printed).unwrap().split_terminator('\0')), words);
        for (program, operands) in ["bash", "node", "git"].into_iter().cycle().zip(words.windows(4)) {
            let launch = launch(&[&[program], operands].concat());
            assert!(launch.script().is_none_or(|script| operands.contains(&script)));
            assert!(!launch.git().name.starts_with('-'));
        }
    }
}
