//! The environment that the user's own terminal would have, which a desktop launcher does not pass on.

use std::{
    env,
    path::{Path, PathBuf},
    process::Command,
};

use rustix::process::{Pid, Signal, kill_process_group};
use tokio::process::ChildStdout;

use crate::{
    Environment,
    aliases::is_named,
    probe::{self, MARK},
};

/// These describe the probing shell, not the user.
const SHELLS_OWN: [&str; 4] = ["_", "OLDPWD", "PWD", "SHLVL"];

/// This process's variables, without any that are not text.
pub fn own_environment() -> Environment {
    let variables = std::env::vars_os();
    variables
        .filter_map(|(name, value)| Some((name.into_string().ok()?, value.into_string().ok()?)))
        .collect()
}

/// The shell that a new terminal runs.
pub fn user_shell(environment: &Environment) -> PathBuf {
    environment.get("SHELL").map_or_else(|| posix_shell(environment), PathBuf::from)
}

/// The shell that the system's list of accounts gives this user, whatever `$SHELL` says. The list may be on a network.
pub fn account_shell() -> Option<PathBuf> {
    let (mut account, mut found) = (std::mem::MaybeUninit::<libc::passwd>::uninit(), std::ptr::null_mut());
    let mut strings = vec![0; 64 << 10];
    // SAFETY: each pointer is to live memory of the stated size. `found` stays null, or points to `account`, whose
    // strings are then within `strings`.
    let shell = unsafe {
        libc::getpwuid_r(
            libc::getuid(),
            account.as_mut_ptr(),
            strings.as_mut_ptr(),
            strings.len(),
            &raw mut found,
        );
        std::ffi::CStr::from_ptr(found.as_ref()?.pw_shell.as_ref()?)
    };
    shell.to_str().ok().map(PathBuf::from)
}

pub fn posix_shell(_: &Environment) -> PathBuf {
    "/bin/sh".into()
}

/// What `$SHELL` exports as an interactive login shell, or `inherited` if it does not tell in time.
pub async fn login_environment(inherited: &Environment) -> Environment {
    let inherited = without_app_image(inherited);
    let mut environment = match exports(&inherited).await {
        Some(probed) => with_inherited_path(probed, &inherited),
        None => inherited,
    };
    environment.retain(|name, _| !SHELLS_OWN.contains(&name.as_str()));
    environment
}

async fn exports(inherited: &Environment) -> Option<Environment> {
    // Written so that bash, zsh and fish read it alike.
    let mark = format!("/usr/bin/printf '\\000{MARK}\\000'");
    let args = ["-l", "-i", "-c", &format!("{mark}; /usr/bin/env -0; {mark}")];
    probe::ask(Path::new(inherited.get("SHELL")?), &args, inherited).await.filter(|found| !found.is_empty())
}

/// Agents run commands in bash or zsh, also for a user of another shell.
pub(crate) fn agents_shell(environment: &Environment) -> Option<PathBuf> {
    const SHELLS: [&str; 2] = ["zsh", "bash"];
    let own = Some(user_shell(environment)).filter(|shell| SHELLS.iter().any(|name| is_named(shell, name)));
    let find = |name: &&str| {
        env::split_paths(environment.get("PATH")?).map(|folder| folder.join(name)).find(|it| it.is_file())
    };
    own.or_else(|| SHELLS.iter().find_map(find))
}

pub(crate) fn start_probe(mut command: Command) -> Option<(ChildStdout, KillOnDrop)> {
    // An interactive shell takes over its controlling terminal, so it is given none.
    crate::detach(&mut command);
    super::start::die_with_parent(&mut command);
    let mut shell = tokio::process::Command::from(command).spawn().ok()?;
    let group = KillOnDrop(Pid::from_raw(shell.id()?.try_into().ok()?)?);
    Some((shell.stdout.take()?, group))
}

/// Ends the shell and its jobs. A daemon such as `ssh-agent` has left the group, and stays: the variables
/// point at it.
pub(crate) struct KillOnDrop(Pid);

impl Drop for KillOnDrop {
    fn drop(&mut self) {
        let _ = kill_process_group(self.0, Signal::KILL);
    }
}

/// Some systems' profiles replace `PATH`. What could be run where Reins was started is still found, last.
fn with_inherited_path(mut probed: Environment, inherited: &Environment) -> Environment {
    let mut folders = Vec::new();
    for folder in
        [&probed, inherited].into_iter().filter_map(|from| from.get("PATH")).flat_map(|path| path.split(':'))
    {
        if !folder.is_empty() && !folders.contains(&folder) {
            folders.push(folder);
        }
    }
    if !folders.is_empty() {
        probed.insert("PATH".into(), folders.join(":"));
    }
    probed
}

/// An AppImage points library, Python and GTK variables into its own mount, which breaks other programs.
fn without_app_image(inherited: &Environment) -> Environment {
    let mount =
        inherited.get("APPDIR").filter(|mount| !mount.is_empty() && inherited.contains_key("APPIMAGE"));
    let Some(mount) = mount else { return inherited.clone() };
    let inside = |entry: &str| Path::new(entry).starts_with(mount);
    let clean = |(name, value): (&String, &String)| {
        if !value.split(':').any(inside) {
            return Some((name.clone(), value.clone()));
        }
        let kept: Vec<_> = value.split(':').filter(|entry| !entry.is_empty() && !inside(entry)).collect();
        (!kept.is_empty()).then(|| (name.clone(), kept.join(":")))
    };
    inherited
        .iter()
        .filter(|(name, _)| !["APPIMAGE", "ARGV0", "OWD"].contains(&name.as_str()))
        .filter_map(clean)
        .collect()
}
