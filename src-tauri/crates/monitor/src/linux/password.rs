//! Lets `sudo` ask for a password on its caller's terminal.
//!
//! Only a process's own children can share its controlling terminal, and they would share its filter too. So `sudo` runs
//! without one, and then turns to an askpass program. This executable serves as that.

use std::{
    env,
    fs::{self, File},
    io::{self, Read, Write},
    os::unix::{ffi::OsStrExt, fs::OpenOptionsExt},
    path::Path,
    process::{self, Command},
};

use rustix::{
    event::{PollFd, PollFlags, poll},
    termios::{LocalModes, OptionalActions, tcgetattr, tcsetattr},
};

use super::caller::Caller;

const TERMINAL: &str = "REINS_PASSWORD_TERMINAL";
/// The major number of the devices in /dev/pts.
const PSEUDO_TERMINALS: u32 = 136;

/// Leaves other programs, and a person's own askpass program, alone.
pub fn offer(command: &mut Command, caller: Caller) {
    let has = |wanted: &str| command.get_envs().any(|(name, _)| name == wanted);
    let (has_askpass, has_display) = (has("SUDO_ASKPASS"), has("DISPLAY"));
    if has_askpass || !Path::new(command.get_program()).ends_with("sudo") {
        return;
    }
    let Some(terminal) = foreground_terminal(caller) else { return };
    command.env("SUDO_ASKPASS", format!("/proc/{}/exe", process::id())).env(TERMINAL, terminal);
    // Unless this is set, sudo takes askpass programs to be unable to run.
    if !has_display {
        command.env("DISPLAY", "");
    }
}

fn foreground_terminal(caller: Caller) -> Option<String> {
    let stat = fs::read(caller.proc("stat")).ok()?;
    let stat = String::from_utf8_lossy(&stat);
    let fields = Vec::from_iter(stat.rsplit_once(") ")?.1.split(' '));
    let [_state, _parent, group, _session, device, foreground, ..] = fields[..] else { return None };
    let device = device.parse().ok()?;
    (group == foreground && libc::major(device) == PSEUDO_TERMINALS)
        .then(|| format!("/dev/pts/{}", libc::minor(device)))
}

/// If `sudo` has started this process to ask, does that and never returns.
pub fn ask_if_asked() {
    let mut args = env::args_os();
    let is_askpass = args.next().is_some_and(|name| Path::new(&name).starts_with("/proc"));
    let Some(terminal) = env::var_os(TERMINAL).filter(|_| is_askpass) else { return };
    let line = ask(Path::new(&terminal), args.next().unwrap_or_default().as_bytes());
    let told = line.and_then(|line| io::stdout().write_all(&line));
    process::exit(told.is_err().into())
}

fn ask(terminal: &Path, prompt: &[u8]) -> io::Result<Vec<u8>> {
    extern "C" fn interrupt(_: i32) {}
    for signal in [libc::SIGHUP, libc::SIGINT, libc::SIGQUIT, libc::SIGTERM] {
        // SAFETY: the handler does nothing. The signal only ends the wait, so that the echo is put back.
        unsafe { libc::signal(signal, interrupt as *const () as libc::sighandler_t) };
    }
    let mut terminal = File::options().read(true).write(true).custom_flags(libc::O_NOCTTY).open(terminal)?;
    let before = tcgetattr(&terminal)?;
    let mut silent = before.clone();
    silent.local_modes.remove(LocalModes::ECHO | LocalModes::ECHONL);
    tcsetattr(&terminal, OptionalActions::Drain, &silent)?;
    let line = terminal.write_all(prompt).and_then(|()| read_line(&terminal));
    tcsetattr(&terminal, OptionalActions::Drain, &before)?;
    terminal.write_all(b"\n")?;
    line
}

fn read_line(mut terminal: &File) -> io::Result<Vec<u8>> {
    let (mut line, mut byte) = (Vec::new(), [0]);
    while line.last() != Some(&b'\n') {
        poll(&mut [PollFd::new(terminal, PollFlags::IN)], None)?;
        terminal.read_exact(&mut byte)?;
        line.push(if byte[0] == b'\r' { b'\n' } else { byte[0] });
    }
    Ok(line)
}
