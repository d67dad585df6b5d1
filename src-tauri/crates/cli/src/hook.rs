//! `reins hook`: puts an agent's hook to the host. It runs for every tool call, so it starts no runtime and
//! parses no options; and it never starts a host, since a host that is gone must mean a denial.

use std::{
    io::{Read, Write},
    process::ExitCode,
    time::Duration,
};

use reins_host::{HOOK_ARGUMENT, HOOK_PATIENCE, hook_command};
use reins_types::{commands::Hook, wire::MAX_FRAME};

/// The call was not checked, which the hook's command turns into a refusal.
const FAILED: u8 = 2;

/// SQLite's only use of the system's maths library, which every hook call would otherwise have to load.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[unsafe(no_mangle)]
extern "C" fn log(value: f64) -> f64 {
    libm::log(value)
}

/// `None` unless this process was started as `reins hook DATA_FOLDER [SECONDS]`. The seconds are for an agent
/// that runs the call if its hook takes longer.
pub fn run_if_asked() -> Option<ExitCode> {
    let mut arguments = std::env::args_os().skip(1);
    let folder = arguments.next().filter(|word| word == HOOK_ARGUMENT).and(arguments.next())?;
    let seconds = arguments.next().and_then(|word| word.to_str()?.parse().ok());
    let patience = seconds.map_or(HOOK_PATIENCE, Duration::from_secs);
    let relay = || -> Result<ExitCode, Box<dyn std::error::Error>> {
        let mut input = String::new();
        std::io::stdin().take(MAX_FRAME as u64).read_to_string(&mut input)?;
        let reply = reins_client::call_once(folder.as_ref(), Hook { input }, patience)?;
        std::io::stdout().write_all(reply.as_bytes()).and_then(|()| std::io::stdout().flush())?;
        let Some(reason) = hook_command::denial_in(&reply) else { return Ok(ExitCode::SUCCESS) };
        writeln!(std::io::stderr(), "{reason}")?;
        Ok(hook_command::DENIED.into())
    };
    Some(relay().unwrap_or_else(|error| {
        crate::output::note(&error.to_string());
        FAILED.into()
    }))
}
