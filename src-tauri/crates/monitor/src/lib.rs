//! Holds every program of a session to the rules, by what it does: each program that it starts and each file that
//! it opens or changes. It stops mistakes, not a program that was written to attack it.
//!
//! The monitor runs in the session's supervisor. There `linux` traps the system calls and works out what each would
//! do, and `decide` puts that to [`reins_gate::judge`]. The host, through a [`Link`], sends the [`Policy`] and hears
//! only of what must be asked or logged. On other systems there is no monitor, and [`availability`] says so.

#[cfg(target_os = "linux")]
mod decide;
mod link;
#[cfg(target_os = "linux")]
mod linux;
mod protocol;

pub use link::{Link, Reports};
pub use protocol::{
    Answer, Attempt, Clearance, Duty, FromMonitor, Outcome, Policy, RuleSet, Stamp, ToMonitor, Verb,
};

/// Call this first in `main`. If this process was started as a supervisor, or to stand in for a program, it does
/// that job and never returns.
pub fn supervise_if_asked() {
    #[cfg(target_os = "linux")]
    {
        linux::stand_in::run_if_asked();
        linux::password::ask_if_asked();
        reins_process::supervise_with(Some(Box::new(linux::Seccomp::default())));
    }
    #[cfg(not(target_os = "linux"))]
    reins_process::supervise_if_asked();
}

/// Whether a session that this process starts can be monitored. The error is a sentence that says why not.
pub fn availability() -> Result<(), String> {
    #[cfg(target_os = "linux")]
    return linux::availability();
    #[cfg(not(target_os = "linux"))]
    Err("The monitor needs Linux.".into())
}
