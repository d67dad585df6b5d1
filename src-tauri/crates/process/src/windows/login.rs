//! The user's environment and shells. Windows gives every program the whole environment, so no shell is asked for it.

use std::{path::PathBuf, process::Command};

use tokio::process::{Child, ChildStdout};

use crate::Environment;

/// This process's variables. Windows ignores the letter case of their names, so all are in upper case.
pub fn own_environment() -> Environment {
    let mut variables: Environment = std::env::vars_os()
        .filter_map(|(name, value)| Some((name.to_str()?.to_uppercase(), value.into_string().ok()?)))
        // These hold cmd's current folder on each drive.
        .filter(|(name, _)| !name.starts_with('='))
        .collect();
    // The agents keep their files there, whatever Git Bash has made of HOME.
    if let Some(home) = variables.get("USERPROFILE").cloned() {
        variables.insert("HOME".into(), home);
    }
    variables
}

pub async fn login_environment(inherited: &Environment) -> Environment {
    inherited.clone()
}

/// The shell that a new terminal runs.
pub fn user_shell(environment: &Environment) -> PathBuf {
    let mut found = ["pwsh", "powershell"].into_iter().filter_map(|name| find(name, environment));
    found.next().unwrap_or_else(|| "cmd".into())
}

/// The one that comes with Git, which is not itself on PATH.
pub fn posix_shell(environment: &Environment) -> PathBuf {
    let beside_git =
        |git: PathBuf| git.ancestors().map(|top| top.join(r"bin\sh.exe")).find(|sh| sh.is_file());
    find("git", environment).and_then(beside_git).unwrap_or_else(|| "sh".into())
}

/// Git Bash, which is where an agent's commands meet aliases.
pub(crate) fn agents_shell(environment: &Environment) -> Option<PathBuf> {
    Some(posix_shell(environment).with_file_name("bash.exe")).filter(|bash| bash.is_absolute())
}

pub(crate) fn start_probe(mut command: Command) -> Option<(ChildStdout, Child)> {
    crate::detach(&mut command);
    let mut shell = tokio::process::Command::from(command).kill_on_drop(true).spawn().ok()?;
    Some((shell.stdout.take()?, shell))
}

fn find(name: &str, environment: &Environment) -> Option<PathBuf> {
    which::which_in_global(name, environment.get("PATH")).ok()?.next()
}

/// An account has no shell of its own here.
pub const fn account_shell() -> Option<PathBuf> {
    None
}
